/* A patch is a chunk with overlays on it.
 *
 * To the tree it is a leaf like any other: an ashlar_chunk whose occupancy covers both the source
 * chunk and the overlays. It has no planes, but refers to those two, so creating one encodes
 * nothing. Read its cells through grid/overlay/view.h. */
#ifndef ASHLARI_GRID_OVERLAY_PATCH_H
#define ASHLARI_GRID_OVERLAY_PATCH_H

#include "grid/chunk/select.h"
#include "grid/overlay/overlay.h"

/* Stored in the leaf's payload, after the bricks. */
typedef struct ashlari_patch {
    ashlari_slot source; /* A known tile, or a chunk that is not itself a patch. */
    const ashlari_overlay_list *list;
    int32_t chunk[3];
    ashlari_mask covered; /* The cells that any enabled overlay overlaps. */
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

/* Whether the material of any enabled overlay, objects included, passes the test. */
bool ashlari_patch_any_overlay(const ashlari_patch *patch, ashlari_material_test *test,
                               const void *user);

/* These take a result for the source, and correct it where overlays replace cells. */
void ashlari_patch_apply_to_selection(const ashlari_patch *patch, ashlari_material_test *test,
                                      const void *user, ashlari_mask *mask);
void ashlari_patch_apply_to_cells(const ashlari_patch *patch, ashlar_material_id *cells);

#endif
