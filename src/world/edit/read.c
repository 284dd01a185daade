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
    *out_material = ashlari_grid_material(&edit->root->source, cell);
    return ASHLAR_OK;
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
        int32_t chunk[3];
        ashlari_chunk_of(cells->min, chunk);
        const ashlari_view view = ashlari_grid_view(&edit->root->source, chunk);
        *(uint8_t *)out_values =
            ashlari_channel_get(ashlari_view_extra(view, channel), ashlari_cell_index(cells->min));
        return ASHLAR_OK;
    }
    if (ashlar_snapshot_read_channel(edit->root, cells, channel, out_values, strides) == ASHLAR_OK)
        return ASHLAR_OK;
    return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_ARRAY);
}
