/* Copying cells and channels from a snapshot to a caller's strided array. */
#include "grid/snapshot/dense.h"

#include "grid/snapshot/root.h"

#include <ashlar/snapshot.h>
#include <math.h>
#include <string.h>

/* Up to this many cells, reading each beats decoding the chunk. */
enum { FEW_CELLS = 512 };

bool ashlari_dense_init(ashlari_dense *dense, const ashlar_box *cells, const int64_t strides[3]) {
    if (!ashlari_is_cell_box(cells)) return false;
    dense->cells = *cells;
    const double max_offset = (double)(PTRDIFF_MAX / 4);
    double packed = 1;
    double last_offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double stride = strides ? (double)strides[axis] : packed;
        const double length = (double)cells->max[axis] - cells->min[axis] + 1;
        last_offset += fabs(stride) * (length - 1);
        if (fabs(stride) > max_offset || last_offset > max_offset) return false;
        dense->strides[axis] = strides ? (ptrdiff_t)strides[axis] : (ptrdiff_t)packed;
        packed *= length;
    }
    return true;
}

void ashlari_dense_read_cells(const ashlari_dense *dense, const int32_t chunk[3],
                              const ashlar_box *local, ashlari_view view,
                              ashlar_material_id *out_materials) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    const bool decoded = ashlari_box_volume(local) > FEW_CELLS;
    if (decoded) ashlari_view_decode(view, cells);
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) {
            ptrdiff_t to = ashlari_dense_offset(dense, chunk, local->min[0], y, z);
            if (decoded && dense->strides[0] == 1) {
                const size_t count = (size_t)(local->max[0] - local->min[0]) + 1;
                memcpy(&out_materials[to], &cells[local->min[0] + 16 * y + 256 * z],
                       count * sizeof *cells);
                continue;
            }
            for (int32_t x = local->min[0]; x <= local->max[0]; x++, to += dense->strides[0]) {
                const uint32_t index = (uint32_t)(x + 16 * y + 256 * z);
                out_materials[to] = decoded ? cells[index] : ashlari_view_material(view, index);
            }
        }
    }
}

void ashlari_dense_read_channel(const ashlari_dense *dense, const int32_t chunk[3],
                                const ashlar_box *local, const ashlari_blob *channel,
                                uint8_t *out_values) {
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) {
            ptrdiff_t to = ashlari_dense_offset(dense, chunk, local->min[0], y, z);
            for (int32_t x = local->min[0]; x <= local->max[0]; x++, to += dense->strides[0])
                out_values[to] = ashlari_channel_get(channel, (uint32_t)(x + 16 * y + 256 * z));
        }
    }
}

ashlar_status ashlar_snapshot_read_cells(const ashlar_snapshot *snapshot, const ashlar_box *cells,
                                         ashlar_material_id *out_materials,
                                         const int64_t strides[3]) {
    ashlari_dense dense;
    if (!snapshot || !out_materials || !ashlari_dense_init(&dense, cells, strides)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        const ashlar_box local = ashlari_box_in_chunk(cells, chunk);
        ashlari_dense_read_cells(&dense, chunk, &local, ashlari_grid_view(&snapshot->source, chunk),
                                 out_materials);
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_read_channel(const ashlar_snapshot *snapshot, const ashlar_box *cells,
                                           ashlar_channel channel, void *out_values,
                                           const int64_t strides[3]) {
    ashlari_dense dense;
    if (!snapshot || channel >= ASHLARI_CHANNEL_COUNT || !out_values ||
        !ashlari_dense_init(&dense, cells, strides)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        const ashlari_blob *values =
            ashlari_view_extra(ashlari_grid_view(&snapshot->source, chunk), channel);
        const ashlar_box local = ashlari_box_in_chunk(cells, chunk);
        ashlari_dense_read_channel(&dense, chunk, &local, values, out_values);
    }
    return ASHLAR_OK;
}
