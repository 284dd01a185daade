/* Growing a safety overlay, and the public query for one. */
#include "grid/snapshot/safety.h"

#include "grid/snapshot/root.h"

#include <ashlar/safety.h>

ashlar_status ashlari_safety_add(ashlari_tree *overlays, ashlari_heap *heap, const int32_t chunk[3],
                                 const ashlar_box *cells, const ashlari_mask *own,
                                 uint64_t version) {
    const ashlari_slot slot = ashlari_tree_get(overlays, chunk);
    if (ashlari_is_tile(slot))
        return ashlari_tree_set(overlays, heap, chunk, ashlari_tile(version));
    const ashlari_safety *old = ashlari_branch_of(slot);
    ashlari_safety *grown = ashlari_object_create(heap, sizeof *grown, NULL);
    if (!grown) return ASHLAR_ERROR_MEMORY;
    grown->branch.solid = UINT64_MAX;
    grown->version = version;
    grown->cells = old ? ashlari_box_union(&old->cells, cells) : *cells;
    grown->own = old ? old->own : (ashlari_mask){{0}};
    if (own) ashlari_mask_add(&grown->own, own);
    const ashlar_status status = ashlari_tree_set(overlays, heap, chunk, ashlari_slot_of(grown));
    ashlari_release(grown);
    return status;
}

ashlar_status ashlar_snapshot_get_safety_overlay(const ashlar_snapshot *snapshot,
                                                 const int32_t chunk[3],
                                                 ashlar_safety_overlay *out_overlay) {
    if (!out_overlay) return ASHLAR_ERROR_ARGUMENT;
    *out_overlay = (ashlar_safety_overlay){.cells = ashlari_box_cube(0, -1)};
    if (!snapshot || !ashlari_is_chunk(chunk)) {
        /* Report everything as changed: an empty overlay would say that the collider is up to
         * date. */
        out_overlay->cells = ashlari_box_cube(-ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1);
        out_overlay->version = UINT64_MAX;
        memset(out_overlay->rows, 0xFF, sizeof out_overlay->rows);
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlari_slot slot =
        ashlari_grid_view(&snapshot->grid, chunk) == ASHLARI_UNKNOWN_TILE
            ? ashlari_tile(snapshot->version)
            : ashlari_tree_get(&snapshot->derived[ASHLARI_COLLIDERS].safety, chunk);
    if (ashlari_is_tile(slot)) {
        out_overlay->cells = ashlari_cells_of_chunk(chunk);
        out_overlay->version = ashlari_tile_value(slot);
        memset(out_overlay->rows, 0xFF, sizeof out_overlay->rows);
    } else if (slot != ASHLARI_ABSENT) {
        const ashlari_safety *safety = ashlari_branch_of(slot);
        out_overlay->cells = safety->cells;
        out_overlay->version = safety->version;
        memcpy(out_overlay->rows, safety->own.rows, sizeof out_overlay->rows);
    }
    return ASHLAR_OK;
}
