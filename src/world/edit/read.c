/* Reading an open edit. Its drafts are in its tree, so it is read as a snapshot is. */
#include "base/error.h"
#include "world/edit/edit.h"

#include <ashlar/snapshot.h>

ashlar_status ashlar_edit_get_cell(ashlar_edit *edit, const int32_t cell[3],
                                   ashlar_material_id *out_material) {
    if (ASHLARI_UNLIKELY(ashlari_edit_check(edit) || !ashlari_is_cell(cell) || !out_material)) {
        if (out_material) *out_material = ASHLAR_UNKNOWN;
        ASHLARI_TRY(ashlari_edit_check(edit));
        return ashlari_edit_reject(edit, __func__,
                                   "the cell or out_material is NULL, or the cell is out of range");
    }
    return ashlar_snapshot_get_cell(edit->root, cell, out_material);
}

ashlar_status ashlar_edit_read_cells(ashlar_edit *edit, const ashlar_box *cells,
                                     ashlar_material_id *out_materials, const int64_t strides[3]) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (ashlar_snapshot_read_cells(edit->root, cells, out_materials, strides) == ASHLAR_OK)
        return ASHLAR_OK;
    return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_ARRAY);
}

ashlar_status ashlar_edit_read_channel(ashlar_edit *edit, const ashlar_box *cells,
                                       ashlar_channel channel, void *out_values,
                                       const int64_t strides[3]) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (channel >= ASHLARI_CHANNEL_COUNT)
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHANNEL);
    if (out_values && ashlari_is_one_cell(cells, strides)) {
        /* No background has channels, so the tree alone answers. */
        const int32_t chunk[3] = {cells->min[0] >> 4, cells->min[1] >> 4, cells->min[2] >> 4};
        const ashlari_slot slot = ashlari_tree_get(&edit->root->source.tree, chunk);
        const ashlari_view view = slot == ASHLARI_ABSENT ? ASHLARI_AIR_TILE : slot;
        *(uint8_t *)out_values =
            ashlari_channel_get(ashlari_view_extra(view, channel), ashlari_cell_index(cells->min));
        return ASHLAR_OK;
    }
    if (ashlar_snapshot_read_channel(edit->root, cells, channel, out_values, strides) == ASHLAR_OK)
        return ASHLAR_OK;
    return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_ARRAY);
}
