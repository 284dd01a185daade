/* A view is the one way in which meshers and queries read a chunk, however it is stored.
 *
 * It is a tagged word with three cases: a tile (all cells are one material, or unknown), a chunk
 * with its own cells (grid/chunk/chunk.h), or a patch (a chunk with overlays,
 * grid/overlay/patch.h). A patch looks like a chunk with no planes, so reading an ordinary chunk
 * pays nothing for overlays. */
#ifndef ASHLARI_GRID_OVERLAY_VIEW_H
#define ASHLARI_GRID_OVERLAY_VIEW_H

#include "grid/overlay/patch.h"

/* A slot that is never absent: backgrounds have been applied, and unknown space is a tile. It is
 * borrowed from the root or halo that it came from. */
typedef ashlari_slot ashlari_view;

/* NULL for a tile. */
ASHLARI_INLINE const ashlar_chunk *ashlari_view_chunk(ashlari_view view) {
    return ashlari_is_tile(view) ? NULL : ashlari_branch_of(view);
}

/* The slow path of ashlari_view_material(). */
ashlar_material_id ashlari_view_patched_material(const ashlar_chunk *leaf, uint32_t cell_index);

ASHLARI_INLINE ashlar_material_id ashlari_view_material(ashlari_view view, uint32_t cell_index) {
    ASHLARI_ASSERT(view != ASHLARI_ABSENT);
    if (ashlari_is_tile(view)) return (ashlar_material_id)ashlari_tile_value(view);
    const ashlar_chunk *chunk = ashlari_branch_of(view);
    const uint32_t bits = chunk->bits;
    if (ASHLARI_UNLIKELY(bits == 0)) {
        return ashlari_chunk_is_patched(chunk) ? ashlari_view_patched_material(chunk, cell_index)
                                               : chunk->material;
    }
    return ashlari_chunk_read_planes(chunk, cell_index);
}

/* A faster ashlari_view_material() for a view that is not a patch, and a cell of the world. */
ASHLARI_INLINE ashlar_material_id ashlari_view_stored_material(ashlari_view view,
                                                               const int32_t cell[3]) {
    ASHLARI_ASSERT(view != ASHLARI_ABSENT);
    if (ashlari_is_tile(view)) return (ashlar_material_id)ashlari_tile_value(view);
    const ashlar_chunk *chunk = ashlari_branch_of(view);
    ASHLARI_ASSERT(!ashlari_chunk_is_patched(chunk));
    if (ASHLARI_UNLIKELY(chunk->bits == 0)) return chunk->material;
    return ashlari_chunk_read_at(chunk, cell[0] & 15, cell[1] & 15, cell[2] & 15);
}

/* Whether the view is stored as one material, which ashlari_view_material() then gives for any
 * index. False for every patch. */
ASHLARI_INLINE bool ashlari_view_is_uniform(ashlari_view view) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    return !chunk || (chunk->bits == 0 && !ashlari_chunk_is_patched(chunk));
}

ASHLARI_INLINE uint64_t ashlari_view_version(ashlari_view view) {
    if (!ashlari_is_tile(view)) return ashlari_view_chunk(view)->version;
    return ashlari_tile_version(view);
}

ASHLARI_INLINE ashlari_blob *ashlari_view_extra(ashlari_view view, uint32_t extra) {
    ASHLARI_ASSERT(extra < ASHLARI_EXTRA_COUNT);
    return ashlari_is_tile(view) ? NULL : ashlari_view_chunk(view)->extras[extra];
}

/* NULL if the view has no overlays. */
ASHLARI_INLINE const ashlari_patch *ashlari_view_patch(ashlari_view view) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    return chunk && ashlari_chunk_is_patched(chunk) ? ashlari_leaf_patch(chunk) : NULL;
}

/* The view's patch if an enabled overlay overlaps the cell, and else NULL. */
ASHLARI_INLINE const ashlari_patch *ashlari_view_patch_at(ashlari_view view, uint32_t cell_index) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return ASHLARI_UNLIKELY(patch) && ashlari_mask_get(&patch->list->covered, cell_index) ? patch
                                                                                          : NULL;
}

static inline const ashlari_overlay_list *ashlari_view_overlays(ashlari_view view) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return patch ? patch->list : NULL;
}

static inline ashlari_view ashlari_view_source(ashlari_view view) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return patch ? patch->source : view;
}

/* The source if no overlay replaces any of its cells, and else the view itself. */
ashlari_view ashlari_view_cells(ashlari_view view);

/* The same for an agent who has `keys`: see ashlari_overlay_replaces_cells(). The functions whose
 * names end in "with_keys" read a view as that agent does. */
static inline ashlari_view ashlari_view_cells_with_keys(ashlari_view view, uint32_t keys) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    return patch && !(patch->list->sorts & ashlari_sorts_replacing_cells(keys)) ? patch->source
                                                                                : view;
}

static inline ashlar_material_id ashlari_view_material_with_keys(ashlari_view view, uint32_t keys,
                                                                 uint32_t cell_index) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    const ashlar_material_id stored = ashlari_view_material(ashlari_view_source(view), cell_index);
    return patch ? ashlari_patch_apply_to_cell(patch, keys, cell_index, stored) : stored;
}

void ashlari_view_select_with_keys(ashlari_view view, uint32_t keys, ashlari_material_test *test,
                                   const void *user, ashlari_mask *out_mask);

/* A view with the same cells and extras that is not a patch, for kernels that read whole bit
 * planes. The caller releases it. It is absent if memory ran out. */
ashlari_view ashlari_view_flatten(ashlari_heap *heap, ashlari_view view);

/* Writes the materials of all 4096 cells. */
void ashlari_view_decode(ashlari_view view, ashlar_material_id *out_cells);

/* Whether any material in the view passes the test, air and unknown included. For a patch it is
 * conservative: it also tries objects, and cells that overlays hide. */
bool ashlari_view_any(ashlari_view view, ashlari_material_test *test, const void *user);

/* Marks the cells whose material passes the test. */
void ashlari_view_select(ashlari_view view, ashlari_material_test *test, const void *user,
                         ashlari_mask *out_mask);

/* Returns a new reference to a view's chunk, which for a tile is created in `heap`. The view must
 * be known, and not a patch. */
ashlar_status ashlari_view_take_chunk(ashlari_view view, ashlari_heap *heap,
                                      ashlar_chunk **out_chunk);

#endif
