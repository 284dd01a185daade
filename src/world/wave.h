/* Rebuilding meshes: a wave pins one root, builds its dirty meshes, and publishes them together.
 *
 * Each mesh is a job in three steps. The writer takes it, which leases its halo; any thread runs
 * it; the writer finishes it. */
#ifndef ASHLARI_WORLD_WAVE_H
#define ASHLARI_WORLD_WAVE_H

#include "base/array.h"
#include "grid/halo.h"

#include <ashlar/mesh.h>

typedef struct ashlari_wave {
    const ashlar_snapshot *pinned; /* NULL while there is no wave. */
    ashlari_array members;
    size_t finished;
} ashlari_wave;

void ashlari_wave_clear(ashlari_wave *wave);

uint32_t ashlari_jobs_left(const ashlar_world *world);

#endif
