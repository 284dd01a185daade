/* Addressing a caller's strided 3D array, which has an element for each cell of a box. */
#ifndef ASHLARI_GRID_SNAPSHOT_DENSE_H
#define ASHLARI_GRID_SNAPSHOT_DENSE_H

#include "grid/overlay/view.h"

typedef struct ashlari_dense {
    ashlar_box cells;
    ptrdiff_t strides[3]; /* In elements. */
} ashlari_dense;

/* False if the box is invalid, or no array could be that large. `strides` may be NULL. */
bool ashlari_dense_init(ashlari_dense *dense, const ashlar_box *cells, const int64_t strides[3]);

/* The array offset of the cell at `x`, `y` and `z` in `chunk`. */
static inline ptrdiff_t ashlari_dense_offset(const ashlari_dense *dense, const int32_t chunk[3],
                                             int32_t x, int32_t y, int32_t z) {
    const int32_t local[3] = {x, y, z};
    ptrdiff_t offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        offset += (chunk[axis] * 16 + local[axis] - dense->cells.min[axis]) * dense->strides[axis];
    }
    return offset;
}

/* Copies the box `local` of `chunk`, which `dense` covers, from `view` into the array. */
void ashlari_dense_read_cells(const ashlari_dense *dense, const int32_t chunk[3],
                              const ashlar_box *local, ashlari_view view,
                              ashlar_material_id *out_materials);

/* The same for a channel, which may be NULL. */
void ashlari_dense_read_channel(const ashlari_dense *dense, const int32_t chunk[3],
                                const ashlar_box *local, const ashlari_blob *channel,
                                uint8_t *out_values);

#endif
