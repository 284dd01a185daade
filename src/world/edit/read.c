/* Reading an open edit. Its drafts are in its tree, so it is read as a snapshot is. */
#include "base/error.h"
#include "world/edit/edit.h"

#include <ashlar/snapshot.h>

/* A caller need only check the commit, and so may use what it read from an edit that has failed. It
 * gets this snapshot, in which all is unknown. */
static const ashlar_snapshot NOTHING = {0};

static const ashlar_snapshot *root_to_read(const ashlar_edit *edit) {
    return ashlari_edit_check(edit) == ASHLAR_OK ? edit->root : &NOTHING;
}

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
    const ashlar_status status =
        ashlar_snapshot_read_cells(root_to_read(edit), cells, out_materials, strides);
    ASHLARI_TRY(ashlari_edit_check(edit));
    return status == ASHLAR_OK ? status : ashlari_edit_reject(edit, __func__, ASHLARI_BAD_ARRAY);
}

/* No background has channels, so the tree alone answers. */
static uint8_t get_channel(const ashlar_snapshot *root, const int32_t cell[3],
                           ashlar_channel channel) {
    const int32_t chunk[3] = {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
    const ashlari_slot slot = ashlari_tree_get(&root->source.tree, chunk);
    const ashlari_view view = slot == ASHLARI_ABSENT ? ASHLARI_AIR_TILE : slot;
    return ashlari_channel_get(ashlari_view_extra(view, channel), ashlari_cell_index(cell));
}

ashlar_status ashlar_edit_read_channel(ashlar_edit *edit, const ashlar_box *cells,
                                       ashlar_channel channel, void *out_values,
                                       const int64_t strides[3]) {
    const ashlar_snapshot *root = root_to_read(edit);
    const bool is_channel = channel < ASHLARI_CHANNEL_COUNT;
    ashlar_status status = ASHLAR_OK;
    if (is_channel && out_values && ashlari_is_one_cell(cells, strides)) {
        *(uint8_t *)out_values = get_channel(root, cells->min, channel);
    } else {
        status = ashlar_snapshot_read_channel(root, cells, channel, out_values, strides);
    }
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (status == ASHLAR_OK) return status;
    return ashlari_edit_reject(edit, __func__,
                               is_channel ? ASHLARI_BAD_ARRAY : ASHLARI_BAD_CHANNEL);
}
