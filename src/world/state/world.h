/* The world: the published root, and the writer's own state. */
#ifndef ASHLARI_WORLD_STATE_WORLD_H
#define ASHLARI_WORLD_STATE_WORLD_H

#include "base/shared.h"
#include "world/state/edits.h"
#include "world/state/residents.h"
#include "world/state/stats.h"
#include "world/state/tasks.h"

struct ashlar_world {
    ashlari_heap *heap;
    ashlari_ledger *ledger;      /* That of every root, for calls on any thread. */
    const ashlar_snapshot *root; /* For the writer. `published` holds the reference. */
    uint64_t last_version;
    /* When the world last learned of saved chunks that it did not hold. Older roots lack them. */
    uint64_t last_discovery;
    ashlar_overlay_id last_overlay;
    ashlari_derive_options derive;
    ashlari_schedule schedule;
    ashlari_interests interests;
    ashlari_stream *stream; /* NULL in a world that does not. */
    ashlari_stats stats;
    ashlari_edits edits;
    ashlari_shared published; /* The root, for other threads. */
};

static inline uint64_t ashlari_world_next_version(ashlar_world *world) {
    return ++world->last_version;
}

/* An open edit holds a fork of the root, so nothing else may publish meanwhile. */
static inline ashlar_status ashlari_world_check_writable(const ashlar_world *world) {
    if (!world) return ASHLAR_ERROR_ARGUMENT;
    return world->edits.open ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static inline ashlar_status ashlari_world_check_streams(const ashlar_world *world) {
    return world && !world->stream ? ASHLAR_ERROR_STATE : ashlari_world_check_writable(world);
}

/* Makes `root`, whose reference it takes, the current one. */
void ashlari_world_publish(ashlar_world *world, const ashlar_snapshot *root);

/* Whether a ticket holds `chunk`. */
bool ashlari_is_kept(const ashlar_world *world, const int32_t chunk[3]);

/* The kinds of derived data that `chunk` is to have. */
ashlari_kinds ashlari_wanted_kinds(const ashlar_world *world, const int32_t chunk[3]);

/* Visits the chunks whose prediction has begun, ended or been replaced from one root to the next,
 * with their slot in the later one. Their confirmed content may have changed though that slot has
 * not. */
ashlar_status ashlari_diff_confirmations(const ashlar_snapshot *before,
                                         const ashlar_snapshot *after,
                                         ashlari_diff_visitor *visitor, void *user);

#endif
