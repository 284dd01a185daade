/* Edits that copy a caller's data: cells, channels and game bytes. */
#include "grid/snapshot/dense.h"
#include "base/error.h"
#include "world/edit/draft.h"

#define BAD_ARRAY "the array or box is NULL, or the box or strides are out of range"

/* Whether the array would change a uniform chunk of `material`. */
static bool differs_from(const ashlari_dense *dense, const ashlar_material_id *materials,
                         const int32_t chunk[3], ashlar_material_id material) {
    const ashlar_box local = ashlari_box_in_chunk(&dense->cells, chunk);
    for (int32_t z = local.min[2]; z <= local.max[2]; z++) {
        for (int32_t y = local.min[1]; y <= local.max[1]; y++) {
            const ashlar_material_id *from =
                materials + ashlari_dense_offset(dense, chunk, local.min[0], y, z);
            int differs = 0;
            for (int32_t i = 0; i <= local.max[0] - local.min[0]; i++) {
                const ashlar_material_id value = from[i * dense->strides[0]];
                differs |= (value != material) & (value != ASHLAR_UNKNOWN);
            }
            if (differs) return true;
        }
    }
    return false;
}

static ashlar_status check_chunks(ashlar_edit *edit, const ashlar_box *chunks) {
    ASHLARI_TRY(ashlari_edit_fail_on(edit, ashlari_edit_check_size(ashlari_box_volume(chunks))));
    return ashlari_edit_check_chunks_unpredicted(edit, chunks);
}

static ashlar_status write_cells_in(ashlar_edit *edit, const ashlari_dense *dense,
                                    const ashlar_material_id *materials, const int32_t chunk[3]) {
    const ashlari_view view = ashlari_grid_view(&edit->root->source, chunk);
    if (ashlari_is_tile(view) &&
        !differs_from(dense, materials, chunk, ashlari_view_material(view, 0))) {
        return ASHLAR_OK;
    }
    if (view == ASHLARI_UNKNOWN_TILE) return ashlari_edit_meet_unknown(edit, chunk);
    ashlari_draft *draft;
    ASHLARI_TRY(ashlari_draft_open(edit, chunk, &draft));
    const ashlar_box local = ashlari_box_in_chunk(&dense->cells, chunk);
    for (int32_t z = local.min[2]; z <= local.max[2]; z++) {
        for (int32_t y = local.min[1]; y <= local.max[1]; y++) {
            const ashlar_material_id *from =
                materials + ashlari_dense_offset(dense, chunk, local.min[0], y, z);
            ashlar_material_id *to = &ashlari_draft_cells(draft)[local.min[0] + 16 * y + 256 * z];
            for (int32_t i = 0; i <= local.max[0] - local.min[0]; i++) {
                const ashlar_material_id value = from[i * dense->strides[0]];
                to[i] = value == ASHLAR_UNKNOWN ? to[i] : value;
            }
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_write_cells(ashlar_edit *edit, const ashlar_box *cells,
                                      const ashlar_material_id *materials,
                                      const int64_t strides[3]) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    ashlari_dense dense;
    if (!materials || !ashlari_dense_init(&dense, cells, strides))
        return ashlari_edit_reject(edit, __func__, BAD_ARRAY);
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_TRY(check_chunks(edit, &chunks));
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ASHLARI_TRY(ashlari_edit_fail_on(edit, write_cells_in(edit, &dense, materials, chunk)));
    }
    return ASHLAR_OK;
}

static ashlar_status write_channel_in(ashlar_edit *edit, const ashlari_dense *dense,
                                      ashlar_channel channel, const uint8_t *values,
                                      const int32_t chunk[3]) {
    if (ashlari_grid_view(&edit->root->source, chunk) == ASHLARI_UNKNOWN_TILE) {
        return ashlari_edit_meet_unknown(edit, chunk);
    }
    ashlari_draft *draft;
    uint8_t *own;
    ASHLARI_TRY(ashlari_draft_open(edit, chunk, &draft));
    ASHLARI_TRY(ashlari_draft_open_channel(draft, channel, &own));
    const ashlar_box local = ashlari_box_in_chunk(&dense->cells, chunk);
    for (int32_t z = local.min[2]; z <= local.max[2]; z++) {
        for (int32_t y = local.min[1]; y <= local.max[1]; y++) {
            const uint8_t *from = values + ashlari_dense_offset(dense, chunk, local.min[0], y, z);
            uint8_t *to = &own[local.min[0] + 16 * y + 256 * z];
            for (int32_t i = 0; i <= local.max[0] - local.min[0]; i++)
                to[i] = from[i * dense->strides[0]];
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_write_channel(ashlar_edit *edit, const ashlar_box *cells,
                                        ashlar_channel channel, const void *values,
                                        const int64_t strides[3]) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    ashlari_dense dense;
    if (!values || !ashlari_dense_init(&dense, cells, strides))
        return ashlari_edit_reject(edit, __func__, BAD_ARRAY);
    if (channel >= ASHLARI_CHANNEL_COUNT)
        return ashlari_edit_reject(edit, __func__, "there is no such channel");
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_TRY(check_chunks(edit, &chunks));
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ASHLARI_TRY(
            ashlari_edit_fail_on(edit, write_channel_in(edit, &dense, channel, values, chunk)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_set_game_bytes(ashlar_edit *edit, const int32_t chunk[3],
                                         const void *bytes, size_t size) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!ashlari_is_chunk(chunk) || (!bytes && size > 0)) {
        return ashlari_edit_reject(edit, __func__,
                                   "the chunk or the bytes are NULL, or the chunk is out of range");
    }
    if (size > ASHLAR_MAX_GAME_BYTES) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT, "a chunk holds %d game bytes at most",
                                 ASHLAR_MAX_GAME_BYTES);
    }
    if (ashlari_grid_view(&edit->root->source, chunk) == ASHLARI_UNKNOWN_TILE) {
        return ashlari_edit_meet_unknown(edit, chunk);
    }
    const ashlar_box single = ashlari_box_at(chunk);
    ASHLARI_TRY(check_chunks(edit, &single));
    ashlari_draft *draft;
    ASHLARI_TRY(ashlari_edit_fail_on(edit, ashlari_draft_open(edit, chunk, &draft)));
    ashlari_blob *blob = size ? ashlari_blob_create(ashlari_edit_heap(edit), bytes, size) : NULL;
    if (size && !blob) return ashlari_edit_fail_on(edit, ASHLAR_ERROR_MEMORY);
    ashlari_release(draft->extras[ASHLARI_GAME_BYTES]);
    draft->extras[ASHLARI_GAME_BYTES] = blob;
    return ASHLAR_OK;
}
