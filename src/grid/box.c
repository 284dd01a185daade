#include "grid/box.h"

ashlar_status ashlar_cell_split(const int32_t cell[3], int32_t out_chunk[3], int32_t out_local[3]) {
    if (!ashlari_is_cell(cell)) return ASHLAR_ERROR_ARGUMENT;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t value = cell[axis]; /* An output may be `cell` itself. */
        if (out_chunk) out_chunk[axis] = value >> 4;
        if (out_local) out_local[axis] = value & 15;
    }
    return ASHLAR_OK;
}

uint32_t ashlari_box_subtract(const ashlar_box *box, const ashlar_box *hole, ashlar_box out[6]) {
    if (!ashlari_boxes_overlap(box, hole)) {
        out[0] = *box;
        return 1;
    }
    uint32_t count = 0;
    ashlar_box rest = *box;
    for (int axis = 0; axis < 3; axis++) {
        if (rest.min[axis] < hole->min[axis]) {
            out[count] = rest;
            out[count++].max[axis] = hole->min[axis] - 1;
            rest.min[axis] = hole->min[axis];
        }
        if (rest.max[axis] > hole->max[axis]) {
            out[count] = rest;
            out[count++].min[axis] = hole->max[axis] + 1;
            rest.max[axis] = hole->max[axis];
        }
    }
    return count;
}
