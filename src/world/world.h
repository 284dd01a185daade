/* The world: the published root, and the writer's own state. */
#ifndef ASHLARI_WORLD_WORLD_H
#define ASHLARI_WORLD_WORLD_H

#include "world/edit.h"
#include "world/wave.h"

struct ashlar_world {
    ashlari_heap *heap;
    /* Readers hold this to load `root` and count it, so that no release comes between the two. The
     * writer holds it to store, and reads without it. */
    ashlari_atomic root_lock;
    const ashlar_snapshot *root;
    uint64_t last_version;
    ashlar_mesh_options mesh_options;
    ashlari_wave wave;
    uint64_t dirty_count; /* Chunks that the root marks dirty. */
    ashlar_edit edit;
};

static inline uint64_t ashlari_world_next_version(ashlar_world *world) {
    return ++world->last_version;
}

/* Makes `root`, whose reference it takes, the current one. */
void ashlari_world_publish(ashlar_world *world, const ashlar_snapshot *root);

#endif
