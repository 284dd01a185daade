/* The resolved view of a chunk: what every kernel reads, whatever stands behind it. */
#ifndef ASHLARI_GRID_OVERLAY_VIEW_H
#define ASHLARI_GRID_OVERLAY_VIEW_H

#include "grid/chunk/chunk.h"

/* A slot that is never absent: backgrounds and overlays are applied, and unknown space is a tile.
 * It borrows from the root or halo that gave it. */
typedef ashlari_slot ashlari_view;

/* NULL for a tile. */
ASHLARI_INLINE const ashlar_chunk *ashlari_view_chunk(ashlari_view view) {
    return ashlari_is_tile(view) ? NULL : ashlari_branch_of(view);
}

ASHLARI_INLINE ashlar_material_id ashlari_view_material(ashlari_view view, uint32_t cell_index) {
    if (ashlari_is_tile(view)) return (ashlar_material_id)ashlari_tile_value(view);
    return ashlari_chunk_material(ashlari_branch_of(view), cell_index);
}

/* Whether all cells are the same, which ashlari_view_material() then gives for any index. */
ASHLARI_INLINE bool ashlari_view_is_uniform(ashlari_view view) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    return !chunk || (chunk->bits == 0 && !ashlari_chunk_is_patched(chunk));
}

ASHLARI_INLINE bool ashlari_view_is_air(ashlari_view view) {
    return view != ASHLARI_UNKNOWN_TILE && !ashlari_slot_has_solid(view);
}

ASHLARI_INLINE uint64_t ashlari_view_version(ashlari_view view) {
    if (!ashlari_is_tile(view)) return ashlari_view_chunk(view)->version;
    return view == ASHLARI_UNKNOWN_TILE ? 0 : ashlari_tile_value(view) + 1;
}

ASHLARI_INLINE ashlari_blob *ashlari_view_extra(ashlari_view view, uint32_t extra) {
    return ashlari_is_tile(view) ? NULL : ashlari_view_chunk(view)->extras[extra];
}

void ashlari_view_decode(ashlari_view view, ashlar_material_id *out_cells);

typedef bool ashlari_material_test(const void *user, ashlar_material_id material);

/* Whether any material of the view, air and unknown included, passes the test. Under overlays
 * it may be one that is hidden. */
bool ashlari_view_any(ashlari_view view, ashlari_material_test *test, const void *user);

/* Marks the cells whose material passes the test. */
void ashlari_view_select(ashlari_view view, ashlari_material_test *test, const void *user,
                         ashlari_mask *out_mask);

/* Mark the cells whose material, or value in a channel, differs. False if there are none. */
bool ashlari_views_compare_cells(ashlari_view a, ashlari_view b, ashlari_mask *out_changed);
bool ashlari_views_compare_channel(ashlari_view a, ashlari_view b, ashlar_channel channel,
                                   ashlari_mask *out_changed);

/* A reference to the chunk of a known view of the source. A tile's is made in `heap`. */
ashlar_status ashlari_view_take_chunk(ashlari_view view, ashlari_heap *heap,
                                      ashlar_chunk **out_chunk);

#endif
