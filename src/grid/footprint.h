/* Which chunks a footprint reaches, and whether a change falls in it. */
#ifndef ASHLARI_GRID_FOOTPRINT_H
#define ASHLARI_GRID_FOOTPRINT_H

#include "grid/view.h"

#include <ashlar/halo.h>

/* The cells that differ between two views of a chunk. */
typedef struct ashlari_changes {
    ashlari_mask cells;
    ashlari_mask channels[ASHLARI_CHANNEL_COUNT];
    bool any_cell;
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

/* Whether it reads the chunk at `offset`, which is within those bounds. */
static inline bool ashlari_footprint_reads(const ashlar_footprint *footprint,
                                           const int32_t offset[3]) {
    const int away = (offset[0] != 0) + (offset[1] != 0) + (offset[2] != 0);
    return away <= 1 + (footprint->neighbors >= 18) + (footprint->neighbors >= 26);
}

/* The cells that it reads there, counted from that chunk's corner. */
ashlar_box ashlari_footprint_part(const ashlar_footprint *footprint, const int32_t offset[3]);

/* Whether it reads any of `changes` to the chunk at `offset`. */
bool ashlari_footprint_sees(const ashlar_footprint *footprint, const int32_t offset[3],
                            const ashlari_changes *changes);

#endif
