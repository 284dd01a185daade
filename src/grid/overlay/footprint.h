/* Which chunks a footprint reaches, and whether a change falls in it. */
#ifndef ASHLARI_GRID_OVERLAY_FOOTPRINT_H
#define ASHLARI_GRID_OVERLAY_FOOTPRINT_H

#include "grid/overlay/patch.h"

#include <ashlar/halo.h>

/* The cells that differ between two views of a chunk. */
typedef struct ashlari_changes {
    ashlari_mask cells;
    ashlari_mask channels[ASHLARI_CHANNEL_COUNT];
    ashlari_mask overlays; /* Set only with `any_overlay`. */
    bool any_cell;
    bool any_overlay;
    uint32_t changed_channels; /* A bit for each. */
} ashlari_changes;

void ashlari_changes_find(ashlari_view before, ashlari_view after, ashlari_changes *out_changes);

bool ashlari_footprint_is_valid(const ashlar_footprint *footprint);

/* The bounds of the offsets from a chunk to those that it reads. */
static inline ashlar_box ashlari_footprint_offsets(const ashlar_footprint *footprint) {
    ashlar_box offsets;
    for (int axis = 0; axis < 3; axis++) {
        offsets.min[axis] = -(int32_t)((footprint->below[axis] + 15) / 16);
        offsets.max[axis] = (int32_t)((footprint->above[axis] + 15) / 16);
    }
    return offsets;
}

/* The most chunks that it reads past its own on any side. */
static inline int32_t ashlari_footprint_reach(const ashlar_footprint *footprint) {
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    int32_t reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = ashlari_max(reach, ashlari_max(-offsets.min[axis], offsets.max[axis]));
    return reach;
}

/* Whether it reads the chunk at `offset`, which is within those bounds. */
static inline bool ashlari_footprint_reads(const ashlar_footprint *footprint,
                                           const int32_t offset[3]) {
    const int away = (offset[0] != 0) + (offset[1] != 0) + (offset[2] != 0);
    return away <= 1 + (footprint->neighbors >= 18) + (footprint->neighbors >= 26);
}

/* The cells that it reads there, counted from that chunk's corner. */
ashlar_box ashlari_footprint_part(const ashlar_footprint *footprint, const int32_t offset[3]);

/* Marks those of `changes`, anywhere in their chunk, that are of a kind which it reads. */
void ashlari_footprint_select(const ashlar_footprint *footprint, const ashlari_changes *changes,
                              ashlari_mask *out_mask);

/* A footprint that reads all that either does. */
ashlar_footprint ashlari_footprint_union(const ashlar_footprint *a, const ashlar_footprint *b);

/* Whether it reads any cell of `mask` in the chunk at `offset`. */
bool ashlari_footprint_sees(const ashlar_footprint *footprint, const int32_t offset[3],
                            const ashlari_mask *mask);

#endif
