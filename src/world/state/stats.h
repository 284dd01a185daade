/* The counters and timings behind ashlar_world_get_metrics(). */
#ifndef ASHLARI_WORLD_STATE_STATS_H
#define ASHLARI_WORLD_STATE_STATS_H

#include "world/derive/kind.h"

#include <ashlar/job.h>

enum { ASHLARI_SAMPLE_COUNT = 256 };

/* The latest times, in a ring. */
typedef struct ashlari_samples {
    uint64_t added;
    float seconds[ASHLARI_SAMPLE_COUNT];
} ashlari_samples;

typedef struct ashlari_stats {
    uint64_t endings[ASHLAR_ENDING_OVER_LIMIT + 1];
    uint64_t stale_loads;
    uint64_t published[ASHLARI_MAX_ARTIFACTS]; /* Results that were added, replaced or removed. */
    ashlari_samples lags;                      /* From a change until its result is published. */
    ashlari_samples builds[ASHLARI_MAX_ARTIFACTS];
} ashlari_stats;

static inline void ashlari_samples_add(ashlari_samples *samples, double seconds) {
    samples->seconds[samples->added++ % ASHLARI_SAMPLE_COUNT] = (float)seconds;
}

static inline void ashlari_stats_note_ending(ashlari_stats *stats, ashlar_ending ending) {
    ASHLARI_ASSERT(ending != ASHLAR_ENDING_NONE && ending != ASHLAR_ENDING_WAITING &&
                   ending <= ASHLAR_ENDING_OVER_LIMIT);
    stats->endings[ending]++;
}

static inline uint32_t ashlari_saturate(uint64_t count) {
    return count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

#endif
