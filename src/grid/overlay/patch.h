/* A chunk with overlays on it.
 *
 * To a tree it is a leaf like any other, whose occupancy covers both its source and its overlays.
 * In place of cells it refers to those two, so making one encodes nothing. */
#ifndef ASHLARI_GRID_OVERLAY_PATCH_H
#define ASHLARI_GRID_OVERLAY_PATCH_H

#include "grid/overlay/overlay.h"
#include "grid/overlay/view.h"

/* Follows the occupancy in the leaf's payload. */
typedef struct ashlari_patch {
    ashlari_view source; /* Never unknown. */
    const ashlari_overlay_list *list;
    int32_t chunk[3];
    ashlari_mask covered; /* The cells that an overlay which is on reaches into. */
} ashlari_patch;

/* NULL if the view has no overlays. */
ASHLARI_INLINE const ashlari_patch *ashlari_view_patch(ashlari_view view) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    return chunk && ashlari_chunk_is_patched(chunk) ? (const void *)(chunk->payload + 64) : NULL;
}

/* The view's patch if an overlay reaches into the cell, or else NULL. */
ASHLARI_INLINE const ashlari_patch *ashlari_view_patch_at(ashlari_view view, uint32_t cell_index) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return ASHLARI_UNLIKELY(patch) && ashlari_mask_get(&patch->covered, cell_index) ? patch : NULL;
}

static inline const ashlari_overlay_list *ashlari_view_overlays(ashlari_view view) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return patch ? patch->list : NULL;
}

static inline ashlari_view ashlari_view_source(ashlari_view view) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return patch ? patch->source : view;
}

static inline void ashlari_patch_get_cell(const ashlari_patch *patch, uint32_t cell_index,
                                          int32_t out_cell[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_cell[axis] = 16 * patch->chunk[axis] + (int32_t)(cell_index >> 4 * axis & 15);
}

/* The leaf for `chunk`, or NULL. */
ashlar_chunk *ashlari_patch_create(ashlari_heap *heap, const int32_t chunk[3], ashlari_view source,
                                   const ashlari_overlay_list *list);

/* As their namesakes for views. The first also tries the materials that are hidden, or objects'. */
bool ashlari_patch_any(const ashlari_patch *patch, ashlari_material_test *test, const void *user);
void ashlari_patch_select(const ashlari_patch *patch, ashlari_material_test *test, const void *user,
                          ashlari_mask *out_mask);
void ashlari_patch_decode(const ashlari_patch *patch, ashlar_material_id *out_cells);

/* The source, unless overlays change its cells. */
ashlari_view ashlari_view_cells(ashlari_view view);

/* A counted view with the same cells and channels and no patch, for kernels that read whole bit
 * planes. It is absent if memory ran out. */
ashlari_view ashlari_view_flatten(ashlari_heap *heap, ashlari_view view);

/* Marks the cells of the overlays that differ, and the source cells that differ under a door. False
 * if there are none. */
bool ashlari_views_compare_overlays(ashlari_view a, ashlari_view b, ashlari_mask *out_changed);

#endif
