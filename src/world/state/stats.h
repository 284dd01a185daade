/* What a world counts as it goes. */
#ifndef ASHLARI_WORLD_STATE_STATS_H
#define ASHLARI_WORLD_STATE_STATS_H

#include "grid/snapshot/root.h"

#include <ashlar/job.h>

enum { ASHLARI_SAMPLE_COUNT = 256 };

/* The latest times, in a ring. */
typedef struct ashlari_samples {
    uint64_t added;
    float seconds[ASHLARI_SAMPLE_COUNT];
} ashlari_samples;

typedef struct ashlari_stats {
    uint64_t endings[ASHLAR_ENDING_WAITING];
    uint64_t stale_loads;
    uint64_t meshes_published;
    ashlari_samples lags;
    ashlari_samples builds[3]; /* Of meshes, colliders and navigation. */
} ashlari_stats;

static inline void ashlari_samples_add(ashlari_samples *samples, double seconds) {
    samples->seconds[samples->added++ % ASHLARI_SAMPLE_COUNT] = (float)seconds;
}

static inline void ashlari_stats_note_ending(ashlari_stats *stats, ashlar_ending ending) {
    stats->endings[ending]++;
}

static inline void ashlari_stats_note_build(ashlari_stats *stats, uint32_t kind, double seconds) {
    ashlari_samples_add(&stats->builds[kind < 2 ? kind : 2], seconds);
}

static inline uint32_t ashlari_saturate(uint64_t count) {
    return count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

#endif
