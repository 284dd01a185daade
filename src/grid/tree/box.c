/* Splitting and clipping integer boxes. */
#include "grid/tree/box.h"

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

void ashlari_box_halve(const ashlar_box *chunks, ashlar_box out_halves[2]) {
    ASHLARI_ASSERT(!ashlari_box_is_empty(chunks) && !ashlari_box_is_single(chunks));
    int cut_axis = 0;
    uint32_t widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t differing = (uint32_t)(chunks->min[axis] + ASHLAR_CHUNK_LIMIT) ^
                                   (uint32_t)(chunks->max[axis] + ASHLAR_CHUNK_LIMIT);
        if (differing > widest) {
            widest = differing;
            cut_axis = axis;
        }
    }
    out_halves[0] = out_halves[1] = *chunks;
    const int32_t step = 1 << ashlari_highest_bit(widest);
    out_halves[1].min[cut_axis] =
        ((chunks->max[cut_axis] + ASHLAR_CHUNK_LIMIT) & -step) - ASHLAR_CHUNK_LIMIT;
    out_halves[0].max[cut_axis] = out_halves[1].min[cut_axis] - 1;
}

void ashlari_box_avoid(ashlar_box *extent, const ashlar_box *obstacle, const int32_t at[3]) {
    ASHLARI_ASSERT(!ashlari_box_contains(obstacle, at));
    if (!ashlari_boxes_overlap(extent, obstacle)) return;
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < obstacle->min[axis]) {
            extent->max[axis] = obstacle->min[axis] - 1;
            return;
        }
        if (at[axis] > obstacle->max[axis]) {
            extent->min[axis] = obstacle->max[axis] + 1;
            return;
        }
    }
}
