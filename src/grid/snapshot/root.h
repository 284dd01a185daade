/* A root is one state of the whole world, and a snapshot is a reference to a root.
 *
 * Everything in a root is a persistent data structure. An edit forks the current root, which copies
 * only this struct, changes the fork by copy-on-write, and publishes it. From then on it is
 * immutable, so any number of threads read it without locks (multiversion concurrency control). */
#ifndef ASHLARI_GRID_SNAPSHOT_ROOT_H
#define ASHLARI_GRID_SNAPSHOT_ROOT_H

#include "base/simd/dispatch.h"
#include "grid/material/table.h"
#include "grid/overlay/overlay.h"
#include "grid/overlay/prediction.h"
#include "grid/snapshot/grid.h"
#include "grid/snapshot/ledger.h"
#include "grid/tree/tolerances.h"

#include <ashlar/diff.h>
#include <ashlar/world.h>

/* The settings that are chosen when a world is created. Only the surface can change: a save, a
 * delta or a restore may bring another. */
typedef struct ashlari_settings {
    double cell_size;
    ashlar_up up;
    ashlar_simd simd;
    bool streams;
    /* The world came from a save that names no surface, and its options name no mesher. Its own
     * saves name none either, so that a tool or a server does not decide for the game. */
    bool surface_is_a_guess;
    uint8_t surface; /* An ashlar_surface, and never the default. */
    bool has_light;
    int32_t sky_height; /* In cells along the up axis, and a multiple of the size of a chunk. */
} ashlari_settings;

/* Whether queries meet triangles where the cells are opaque cubes. */
ASHLARI_INLINE bool ashlari_is_smooth(const ashlari_settings *settings) {
    return settings->surface > ASHLAR_SURFACE_CELLS;
}

/* The kinds of derived data, as places in a root's `derived`. world/derive/kind.h explains them. */
enum {
    ASHLARI_MESHES,
    ASHLARI_COLLIDERS,
    ASHLARI_LIGHT,
    ASHLARI_NAVIGATION, /* And one more for each further profile. */
    ASHLARI_KIND_COUNT = ASHLARI_NAVIGATION + ASHLAR_MAX_PROFILES
};

/* The state of one kind of derived data. */
typedef struct ashlari_derived {
    ashlari_tree results; /* Its leaves have a type that only later layers know. */
    ashlari_tree safety;  /* See grid/snapshot/safety.h. */
    ashlari_tree graphs;  /* For navigation: each tile again, linked to those around it. */
} ashlari_derived;

/* Where direct sunlight falls, in a world with light. grid/sky/sky.h explains it. */
typedef struct ashlari_sky {
    ashlari_tree covers;
    ashlari_tree profiles;
    bool is_replica; /* Its covers come from deltas. */
} ashlari_sky;

struct ashlar_snapshot {
    ashlari_object object;
    uint64_t version;
    ashlari_settings settings;
    ashlari_material_table *materials;
    ashlari_grid grid;   /* What queries and halos see: the source with overlays applied. */
    ashlari_grid source; /* What is edited, read back and saved. Its `bounds` are unused. */
    ashlari_overlays overlays;
    /* The chunks that a save holds. In a world that streams, the edited ones count too, since they
     * are saved before they go. world/history/saved.h keeps it. */
    ashlari_chunk_set saved;
    /* For each chunk that was deleted on purpose, a tile with the version at which it was. Only
     * these are ever erased from a store. */
    ashlari_tree deleted;
    /* The chunks that ashlar_edit_load_box() or streaming fills after unsaved ones were unloaded,
     * until they are written. They yield to what an older snapshot saves there later. */
    ashlari_tree placeholders;
    ashlari_ledger *ledger;
    uint64_t receipts_collected; /* Of those that the ledger has posted. */
    uint64_t last_discard;       /* The version at which a chunk that was not saved last went. */
    ashlari_predictions predictions;
    ashlari_object *history; /* The latest entry of world/history/history.h, or NULL. */
    ashlari_object *inbox;   /* What capped deltas have left: io/delta/inbox.h, or NULL. */
    ashlari_tree lods;       /* Tiles with the LOD that viewers have chosen for each chunk. */
    ashlari_sky sky;
    ashlari_derived derived[ASHLARI_KIND_COUNT];
};

/* A root in which all space is unknown, or NULL if memory ran out. */
ashlar_snapshot *ashlari_root_create(ashlari_heap *heap, const ashlari_settings *settings);

/* A copy that shares everything with `base`, and may be changed until it is published. NULL if
 * memory ran out. */
ashlar_snapshot *ashlari_root_fork(const ashlar_snapshot *base);

/* False for NaN too. */
static inline bool ashlari_is_cell_size(double size) {
    return size >= ASHLARI_MIN_CELL_SIZE && size <= ASHLARI_MAX_CELL_SIZE;
}

#endif
