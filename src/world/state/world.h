/* The world object: the published root, and everything that only the writer sees.
 *
 * This folder holds the world's data, and the folders after it hold the code that works on it:
 * jobs, dirty marking, streaming and edits. Each of them can so reach any part of the world without
 * including another. Other threads use only `heap`, `ledger` and `published`. */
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
    uint64_t last_version; /* One counter gives out the versions of roots, chunks and overlays. */
    /* When the world last learned of saved chunks that it did not hold. Older roots lack them. */
    uint64_t last_discovery;
    ashlar_overlay_id last_overlay;
    bool surface_is_fixed; /* The options named a surface. */
    bool was_given_mesher; /* They had mesh options. */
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

/* ASHLAR_ERROR_STATE while an edit is open. Its commit would undo whatever was published meanwhile.
 */
static inline ashlar_status ashlari_world_check_writable(const ashlar_world *world) {
    if (!world) return ASHLAR_ERROR_ARGUMENT;
    return world->edits.open ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static inline ashlar_status ashlari_world_check_streams(const ashlar_world *world) {
    return world && !world->stream ? ASHLAR_ERROR_STATE : ashlari_world_check_writable(world);
}

/* Makes `root` the current one for all threads, and takes over its reference. */
void ashlari_world_publish(ashlar_world *world, const ashlar_snapshot *root);

/* Whether a ticket holds `chunk`. */
bool ashlari_is_kept(const ashlar_world *world, const int32_t chunk[3]);

/* The kinds of derived data that viewers and tickets want for `chunk`; all, without streaming. */
ashlari_kinds ashlari_wanted_kinds(const ashlar_world *world, const int32_t chunk[3]);

/* Those that they want for any of a few `chunks`. */
ashlari_kinds ashlari_kinds_wanted_among(const ashlar_world *world, const ashlar_box *chunks);

/* The tower of the block at `at` in a world that streams, or NULL. */
ashlari_tower *ashlari_tower_find(const ashlar_world *world, const int32_t at[3]);

/* These have streaming look again at what must be loaded for the sky: in the tower of the block at
 * `at`, which exists, and in any towers of `chunks`. */
void ashlari_tower_outdate(ashlar_world *world, const int32_t at[3]);
void ashlari_towers_outdate(ashlar_world *world, const ashlar_box *chunks);

/* Visits the chunks whose prediction has begun, ended or been replaced from one root to the next,
 * with their slot in the later one. Their confirmed content may have changed though that slot has
 * not. */
ashlar_status ashlari_diff_confirmations(const ashlar_snapshot *before,
                                         const ashlar_snapshot *after,
                                         ashlari_diff_visitor *visitor, void *user);

#endif
