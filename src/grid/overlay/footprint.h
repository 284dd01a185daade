/* A footprint is the input that a chunk's derived data depends on: the chunk, a margin of cells
 * around it, and some channels. These functions find which chunks it reads, and whether a change
 * falls inside it. */
#ifndef ASHLARI_GRID_OVERLAY_FOOTPRINT_H
#define ASHLARI_GRID_OVERLAY_FOOTPRINT_H

#include "grid/overlay/view.h"

#include <ashlar/halo.h>

/* The cells that differ between two views of a chunk. */
typedef struct ashlari_changes {
    ashlari_view views[2];  /* Before and after. */
    ashlar_box cell_bounds; /* Of `cells`, in the chunk's own coordinates. */
    ashlari_mask cells;
    ashlari_mask channels[ASHLARI_CHANNEL_COUNT]; /* Valid only for `changed_channels`. */
    ashlari_mask overlays;                        /* Valid only if `any_overlay` is set. */
    bool any_cell;
    bool any_overlay;
    uint32_t changed_channels; /* A bit for each channel. */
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

/* How far it reads past its own chunk on any side, in chunks. */
static inline int32_t ashlari_footprint_reach(const ashlar_footprint *footprint) {
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    int32_t reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = ashlari_max(reach, ashlari_max(-offsets.min[axis], offsets.max[axis]));
    return reach;
}

/* Whether it reads the chunk at `offset`, which must be within ashlari_footprint_offsets(). */
static inline bool ashlari_footprint_reads(const ashlar_footprint *footprint,
                                           const int32_t offset[3]) {
    const int away = (offset[0] != 0) + (offset[1] != 0) + (offset[2] != 0);
    return away <= 1 + (footprint->neighbors >= 18) + (footprint->neighbors >= 26);
}

/* The cells that it reads in the chunk at `offset`, in that chunk's coordinates. */
ashlar_box ashlari_footprint_part(const ashlar_footprint *footprint, const int32_t offset[3]);

/* Marks the changed cells whose kind of change (material, overlay or channel) the footprint reads,
 * wherever in their chunk they are. */
void ashlari_footprint_select(const ashlar_footprint *footprint, const ashlari_changes *changes,
                              ashlari_mask *out_mask);

/* A footprint that reads all that either does. */
ashlar_footprint ashlari_footprint_union(const ashlar_footprint *a, const ashlar_footprint *b);

/* Whether it reads any cell of `mask` in the chunk at `offset`. */
bool ashlari_footprint_sees(const ashlar_footprint *footprint, const int32_t offset[3],
                            const ashlari_mask *mask);

#endif
