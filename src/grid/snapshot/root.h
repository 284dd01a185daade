/* A root: one state of everything. It is immutable from the moment that it is published. */
#ifndef ASHLARI_GRID_SNAPSHOT_ROOT_H
#define ASHLARI_GRID_SNAPSHOT_ROOT_H

#include "base/simd/dispatch.h"
#include "grid/material/table.h"
#include "grid/overlay/overlay.h"
#include "grid/overlay/prediction.h"
#include "grid/snapshot/grid.h"
#include "grid/snapshot/ledger.h"

#include <ashlar/diff.h>

/* What is fixed when a world is created. */
typedef struct ashlari_settings {
    double cell_size;
    ashlar_up up;
    ashlar_simd simd;
    bool streams;
} ashlari_settings;

/* The kinds of derived data, as places in a root's `derived`. world/derive/kind.h explains them. */
enum {
    ASHLARI_MESHES,
    ASHLARI_COLLIDERS,
    ASHLARI_NAVIGATION, /* And one more for each further profile. */
    ASHLARI_KIND_COUNT = ASHLARI_NAVIGATION + ASHLAR_MAX_PROFILES
};

/* The state of one kind of derived data. */
typedef struct ashlari_derived {
    ashlari_tree results; /* Its leaves have a type that only later layers know. */
    ashlari_tree safety;  /* See grid/snapshot/safety.h. */
    ashlari_tree graphs;  /* For navigation: each tile again, linked to those around it. */
} ashlari_derived;

struct ashlar_snapshot {
    ashlari_object object;
    uint64_t version;
    ashlari_settings settings;
    ashlari_material_table *materials;
    ashlari_grid grid;   /* What queries and halos see: the source with overlays applied. */
    ashlari_grid source; /* What is edited, read back and saved. Its bounds are not kept. */
    ashlari_overlays overlays;
    /* The chunks that a save holds. In a world that streams, the edited ones count too, since they
     * are saved before they go. world/edit/saved.h keeps it. */
    ashlari_chunk_set saved;
    /* For each chunk that was deleted on purpose, a tile with the version at which it was. Only
     * these are ever erased from a store. */
    ashlari_tree deleted;
    ashlari_ledger *ledger;
    uint64_t receipts_collected; /* Of those that the ledger has posted. */
    uint64_t last_discard;       /* The version at which a chunk that was not saved last went. */
    ashlari_predictions predictions;
    ashlari_object *history; /* The latest entry of world/edit/history.h, or NULL. */
    ashlari_tree levels;     /* Tiles of the detail that viewers have chosen. */
    ashlari_derived derived[ASHLARI_KIND_COUNT];
};

/* A root in which all is unknown, or NULL. */
ashlar_snapshot *ashlari_root_create(ashlari_heap *heap, const ashlari_settings *settings);

/* A root that shares all with `base` and may be changed until it is published, or NULL. */
ashlar_snapshot *ashlari_root_fork(const ashlar_snapshot *base);

/* False for NaN too. */
static inline bool ashlari_is_cell_size(double size) {
    return size >= 0x1p-20 && size <= 0x1p20;
}

#endif
