/* Edits that copy a caller's data: cells, channels and game bytes. */
#include "grid/snapshot/dense.h"
#include "base/error.h"
#include "world/edit/draft.h"

/* Up to this many cells of a chunk, writing each run of them beats encoding the chunk again. */
enum { FEW_CELLS = 1024 };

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

static ashlar_status write_runs(ashlar_edit *edit, const ashlari_dense *dense,
                                const ashlar_material_id *materials, const int32_t chunk[3],
                                const ashlar_box *local) {
    const ptrdiff_t step = dense->strides[0];
    const int32_t width = local->max[0] - local->min[0] + 1;
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) {
            const ashlar_material_id *from =
                materials + ashlari_dense_offset(dense, chunk, local->min[0], y, z);
            for (int32_t first = 0, end = 0; first < width; first = end) {
                const ashlar_material_id material = from[first * step];
                while (end < width && from[end * step] == material) end++;
                if (material == ASHLAR_UNKNOWN) continue;
                const int32_t index = local->min[0] + first + 16 * y + 256 * z;
                ASHLARI_TRY(ashlari_draft_fill_run(edit, chunk, (uint32_t)index,
                                                   (uint32_t)(end - first), material));
            }
        }
    }
    return ASHLAR_OK;
}

static ashlar_status write_cells_in(ashlar_edit *edit, const ashlari_dense *dense,
                                    const ashlar_material_id *materials, const int32_t chunk[3]) {
    const ashlari_view view = ashlari_grid_view(&edit->root->source, chunk);
    if (ashlari_is_tile(view) &&
        !differs_from(dense, materials, chunk, ashlari_view_material(view, 0))) {
        return ASHLAR_OK;
    }
    if (view == ASHLARI_UNKNOWN_TILE) return ashlari_edit_meet_unknown(edit, chunk);
    const ashlar_box local = ashlari_box_in_chunk(&dense->cells, chunk);
    if (ashlari_box_volume(&local) <= FEW_CELLS)
        return write_runs(edit, dense, materials, chunk, &local);
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlari_view_decode(view, cells);
    for (int32_t z = local.min[2]; z <= local.max[2]; z++) {
        for (int32_t y = local.min[1]; y <= local.max[1]; y++) {
            const ashlar_material_id *from =
                materials + ashlari_dense_offset(dense, chunk, local.min[0], y, z);
            ashlar_material_id *to = &cells[local.min[0] + 16 * y + 256 * z];
            for (int32_t i = 0; i <= local.max[0] - local.min[0]; i++) {
                const ashlar_material_id value = from[i * dense->strides[0]];
                to[i] = value == ASHLAR_UNKNOWN ? to[i] : value;
            }
        }
    }
    return ashlari_draft_set_cells(edit, chunk, cells);
}

ashlar_status ashlar_edit_write_cells(ashlar_edit *edit, const ashlar_box *cells,
                                      const ashlar_material_id *materials,
                                      const int64_t strides[3]) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    ashlari_dense dense;
    if (!materials || !ashlari_dense_init(&dense, cells, strides))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_ARRAY);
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
    uint8_t *own;
    ASHLARI_TRY(ashlari_draft_open_channel(edit, chunk, channel, &own));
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

static ashlar_status set_channel(ashlar_edit *edit, const int32_t cell[3], ashlar_channel channel,
                                 uint8_t value) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    const ashlar_box single = ashlari_box_at(chunk);
    ASHLARI_TRY(ashlari_edit_check_chunks_unpredicted(edit, &single));
    if (ashlari_grid_view(&edit->root->source, chunk) == ASHLARI_UNKNOWN_TILE)
        return ashlari_edit_meet_unknown(edit, chunk);
    uint8_t *own;
    ASHLARI_TRY(ashlari_edit_fail_on(edit, ashlari_draft_open_channel(edit, chunk, channel, &own)));
    own[ashlari_cell_index(cell)] = value;
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_write_channel(ashlar_edit *edit, const ashlar_box *cells,
                                        ashlar_channel channel, const void *values,
                                        const int64_t strides[3]) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (values && channel < ASHLARI_CHANNEL_COUNT && ashlari_is_one_cell(cells, strides))
        return set_channel(edit, cells->min, channel, *(const uint8_t *)values);
    ashlari_dense dense;
    if (!values || !ashlari_dense_init(&dense, cells, strides))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_ARRAY);
    if (channel >= ASHLARI_CHANNEL_COUNT)
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHANNEL);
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
    ashlari_blob *blob = size ? ashlari_blob_create(ashlari_edit_heap(edit), bytes, size) : NULL;
    if (size && !blob) return ashlari_edit_fail_on(edit, ASHLAR_ERROR_MEMORY);
    return ashlari_edit_fail_on(edit, ashlari_draft_set_game_bytes(edit, chunk, blob));
}
