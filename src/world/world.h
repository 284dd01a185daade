/* The world: the published root, and the writer's own state. */
#ifndef ASHLARI_WORLD_WORLD_H
#define ASHLARI_WORLD_WORLD_H

#include "world/edit.h"
#include "world/resident.h"
#include "world/schedule.h"
#include "world/stats.h"

struct ashlar_world {
    ashlari_heap *heap;
    /* Readers hold this to load `root` and count it, so that no release comes between the two. The
     * writer holds it to store, and reads without it. */
    ashlari_atomic root_lock;
    const ashlar_snapshot *root;
    uint64_t last_version;
    ashlar_overlay_id last_overlay;
    ashlari_recipe recipe;
    ashlari_schedule schedule;
    ashlari_interests interests;
    ashlari_stream *stream; /* NULL in a world that does not. */
    ashlari_stats stats;
    ashlar_edit edit;
};

static inline uint64_t ashlari_world_next_version(ashlar_world *world) {
    return ++world->last_version;
}

/* An open edit holds a fork of the root, so nothing else may publish meanwhile. */
static inline ashlar_status ashlari_world_check_writable(const ashlar_world *world) {
    if (!world) return ASHLAR_ERROR_ARGUMENT;
    return world->edit.root ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static inline ashlar_status ashlari_world_check_streams(const ashlar_world *world) {
    return world && !world->stream ? ASHLAR_ERROR_STATE : ashlari_world_check_writable(world);
}

/* Makes `root`, whose reference it takes, the current one. */
void ashlari_world_publish(ashlar_world *world, const ashlar_snapshot *root);

#endif
