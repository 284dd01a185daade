/* A patch is a chunk with overlays on it.
 *
 * To the tree it is a leaf like any other: an ashlar_chunk whose occupancy covers both the source
 * chunk and the overlays. It has no planes, but refers to those two, so creating one encodes
 * nothing. Read its cells through grid/overlay/view.h. */
#ifndef ASHLARI_GRID_OVERLAY_PATCH_H
#define ASHLARI_GRID_OVERLAY_PATCH_H

#include "grid/overlay/list.h"

/* Stored in the leaf's payload, after the bricks. */
typedef struct ashlari_patch {
    ashlari_slot source; /* A known tile, or a chunk that is not itself a patch. */
    const ashlari_overlay_list *list;
    int32_t chunk[3];
} ashlari_patch;

ASHLARI_INLINE const ashlari_patch *ashlari_leaf_patch(const ashlar_chunk *leaf) {
    ASHLARI_ASSERT(ashlari_chunk_is_patched(leaf));
    return (const void *)(leaf->payload + 64);
}

/* Converts a cell's index to world coordinates. */
static inline void ashlari_patch_get_cell(const ashlari_patch *patch, uint32_t cell_index,
                                          int32_t out_cell[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_cell[axis] = 16 * patch->chunk[axis] + (int32_t)(cell_index >> 4 * axis & 15);
}

/* Creates the leaf for `chunk`, which retains `source` and `list`. NULL if memory ran out. */
ashlar_chunk *ashlari_patch_create(ashlari_heap *heap, const int32_t chunk[3], ashlari_slot source,
                                   const ashlari_overlay_list *list);

/* Sets the bits of the cells that `overlay`, which is in the patch's list, overlaps. */
void ashlari_patch_mark(const ashlari_patch *patch, const ashlari_overlay *overlay, bool value,
                        ashlari_mask *mask);

/* The box of the cell with this index, in its chunk's own coordinates. */
static inline ashlar_box ashlari_local_cell(uint32_t cell_index) {
    const int32_t index = (int32_t)cell_index;
    return ashlari_box_at((const int32_t[3]){index & 15, index >> 4 & 15, index >> 8});
}

/* The sorts of overlay for which ashlari_overlay_replaces_cells() can be true. */
static inline uint32_t ashlari_sorts_replacing_cells(uint32_t keys) {
    return keys ? ASHLARI_CELL_OVERLAYS | ASHLARI_DOORS : ASHLARI_CELL_OVERLAYS;
}

/* These take a result for the source, and correct it where overlays replace cells. The one with the
 * highest id wins. `keys` are those of an agent, or 0. */
ashlar_material_id ashlari_patch_apply_to_cell(const ashlari_patch *patch, uint32_t keys,
                                               uint32_t cell_index, ashlar_material_id material);
void ashlari_patch_apply_to_selection(const ashlari_patch *patch, uint32_t keys,
                                      ashlari_material_test *test, const void *user,
                                      ashlari_mask *mask);
void ashlari_patch_apply_to_cells(const ashlari_patch *patch, uint32_t keys,
                                  ashlar_material_id *cells);

#endif
