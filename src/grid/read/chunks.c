/* The public queries about one chunk, in a snapshot or on its own. */
#include "base/sized.h"
#include "grid/read/material_set.h"
#include "grid/snapshot/dense.h"
#include "grid/snapshot/root.h"

/* Writes the view's lowest `capacity` materials in ascending order, and returns the number of
 * all. */
static size_t list_materials(ashlari_view view, ashlar_material_id *out_materials,
                             size_t capacity) {
    if (ashlari_view_is_uniform(view)) {
        if (capacity > 0) out_materials[0] = ashlari_view_material(view, 0);
        return view != ASHLARI_UNKNOWN_TILE;
    }
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    for (size_t i = 0; i < chunk->palette_size && i < capacity; i++)
        out_materials[i] = ashlari_chunk_palette(chunk)[i];
    if (chunk->palette_size) return chunk->palette_size;

    uint64_t raw_ids[ASHLARI_MATERIAL_SET_WORDS] = {0};
    for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++)
        ashlari_material_set_add(raw_ids, ashlari_view_material(view, i));
    return ashlari_material_set_list(raw_ids, out_materials, capacity);
}

ashlar_status ashlar_snapshot_get_chunk_info(const ashlar_snapshot *snapshot,
                                             const int32_t chunk[3], ashlar_chunk_info *out_info) {
    if (!ASHLARI_CAN_WRITE_SIZED(ashlar_chunk_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    const bool valid = snapshot && ashlari_is_chunk(chunk);
    const ashlari_view view =
        valid ? ashlari_grid_view(&snapshot->source, chunk) : ASHLARI_UNKNOWN_TILE;
    ashlar_chunk_info info = {.version = ashlari_view_version(view),
                              .material_count = (uint32_t)list_materials(view, NULL, 0),
                              .material = ASHLAR_UNKNOWN};
    if (!ashlari_view_is_uniform(view)) {
        const uint32_t bits = ashlari_view_chunk(view)->bits;
        info.form = bits == ASHLARI_RAW_BITS ? ASHLAR_CHUNK_RAW : ASHLAR_CHUNK_PALETTE;
        info.payload_bytes = 512 * bits;
    } else if (view != ASHLARI_UNKNOWN_TILE) {
        info.form = ASHLAR_CHUNK_UNIFORM;
        info.material = ashlari_view_material(view, 0);
    }
    for (uint32_t channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (ashlari_view_extra(view, channel)) info.channels |= 1U << channel;
    }
    ashlari_write_sized(out_info, &info, sizeof info);
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_snapshot_take_chunk(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                         ashlar_chunk **out_chunk) {
    if (out_chunk) *out_chunk = NULL;
    if (!snapshot || !ashlari_is_chunk(chunk) || !out_chunk) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = ashlari_grid_view(&snapshot->source, chunk);
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_view_take_chunk(view, snapshot->object.heap, out_chunk);
}

ashlar_status ashlar_snapshot_get_game_bytes(const ashlar_snapshot *snapshot,
                                             const int32_t chunk[3], const void **out_bytes,
                                             size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!snapshot || !ashlari_is_chunk(chunk) || !out_bytes || !out_size)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = ashlari_grid_view(&snapshot->source, chunk);
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_ERROR_UNKNOWN_SPACE;
    if (ashlari_is_tile(view)) return ASHLAR_OK;
    return ashlar_chunk_get_game_bytes(ashlari_view_chunk(view), out_bytes, out_size);
}

ashlar_status ashlar_chunk_get_game_bytes(const ashlar_chunk *chunk, const void **out_bytes,
                                          size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!chunk || !out_bytes || !out_size) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_blob *blob = chunk->extras[ASHLARI_GAME_BYTES];
    if (blob) {
        *out_bytes = blob->bytes;
        *out_size = (size_t)blob->size;
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_chunk_list_materials(const ashlar_chunk *chunk,
                                          ashlar_material_id *out_materials, size_t capacity,
                                          size_t *out_count) {
    if (out_count) *out_count = 0;
    if (!chunk || (!out_materials && capacity > 0) || !out_count) return ASHLAR_ERROR_ARGUMENT;
    *out_count = list_materials(ashlari_slot_of(chunk), out_materials, capacity);
    return *out_count <= capacity ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}

/* A chunk has no position, so it is read as if it lay here. */
static const int32_t ORIGIN[3] = {0, 0, 0};

/* As ashlari_dense_init(), for a box within one chunk. NULL is the whole chunk. */
static bool init_local(ashlari_dense *dense, const ashlar_box *cells, const int64_t strides[3]) {
    const ashlar_box whole = ashlari_cells_of_chunk(ORIGIN);
    return ashlari_dense_init(dense, cells ? cells : &whole, strides) &&
           ashlari_box_covers(&whole, &dense->cells);
}

ashlar_status ashlar_chunk_read_cells(const ashlar_chunk *chunk, const ashlar_box *cells,
                                      ashlar_material_id *out_materials, const int64_t strides[3]) {
    ashlari_dense dense;
    if (!chunk || !out_materials || !init_local(&dense, cells, strides))
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_dense_read_cells(&dense, ORIGIN, &dense.cells, ashlari_slot_of(chunk), out_materials);
    return ASHLAR_OK;
}

ashlar_status ashlar_chunk_read_channel(const ashlar_chunk *chunk, const ashlar_box *cells,
                                        ashlar_channel channel, void *out_values,
                                        const int64_t strides[3]) {
    ashlari_dense dense;
    if (!chunk || channel >= ASHLARI_CHANNEL_COUNT || !out_values ||
        !init_local(&dense, cells, strides))
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_dense_read_channel(&dense, ORIGIN, &dense.cells, chunk->extras[channel], out_values);
    return ASHLAR_OK;
}
