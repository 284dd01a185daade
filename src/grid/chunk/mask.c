/* Boxes and bounds in a chunk's bit mask, and its conversion to bricks. */
#include "grid/chunk/mask.h"

static inline bool is_local(const ashlar_box *box) {
    const ashlar_box chunk = ashlari_box_cube(0, 15);
    return ashlari_box_covers(&chunk, box);
}

bool ashlari_mask_touches(const ashlari_mask *mask, const ashlar_box *local) {
    ASHLARI_ASSERT(is_local(local));
    uint32_t any = 0;
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) any |= mask->rows[y + 16 * z];
    }
    return (any & ashlari_bit_span(local->min[0], local->max[0])) != 0;
}

void ashlari_mask_fill(ashlari_mask *mask, const ashlar_box *local, bool value) {
    ASHLARI_ASSERT(is_local(local));
    const uint32_t span = ashlari_bit_span(local->min[0], local->max[0]);
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) {
            uint16_t *row = &mask->rows[y + 16 * z];
            *row = (uint16_t)(value ? *row | span : *row & ~span);
        }
    }
}

ashlar_box ashlari_mask_bounds(const ashlari_mask *mask) {
    uint32_t used[3] = {0};
    uint16_t columns[16] = {0};
    for (uint32_t z = 0; z < 16; z++) {
        uint16_t slice = 0;
        for (uint32_t y = 0; y < 16; y++) {
            columns[y] |= mask->rows[16 * z + y];
            slice |= mask->rows[16 * z + y];
        }
        used[0] |= slice;
        used[2] |= (uint32_t)(slice != 0) << z;
    }
    for (uint32_t y = 0; y < 16; y++) used[1] |= (uint32_t)(columns[y] != 0) << y;
    ashlar_box bounds = ashlari_box_none();
    for (int axis = 0; axis < 3 && used[0]; axis++) {
        bounds.min[axis] = (int32_t)ashlari_lowest_bit(used[axis]);
        bounds.max[axis] = (int32_t)ashlari_highest_bit(used[axis]);
    }
    return bounds;
}

ashlar_box ashlari_mask_cells(const ashlari_mask *mask, const int32_t chunk[3]) {
    ashlar_box cells = ashlari_mask_bounds(mask);
    if (ashlari_box_is_empty(&cells)) return cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] += 16 * chunk[axis];
        cells.max[axis] += 16 * chunk[axis];
    }
    return cells;
}

ashlar_box ashlari_children_bounds(uint64_t children) {
    ASHLARI_ASSERT(children != 0);
    const uint64_t slice = (children | children >> 16 | children >> 32 | children >> 48) & 0xFFFF;
    const uint64_t row = (slice | slice >> 4 | slice >> 8 | slice >> 12) & 0xF;
    const uint64_t along[3] = {row, slice, children};
    ashlar_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = (int32_t)(ashlari_lowest_bit(along[axis]) >> 2 * axis);
        bounds.max[axis] = (int32_t)(ashlari_highest_bit(along[axis]) >> 2 * axis);
    }
    return bounds;
}

uint64_t ashlari_mask_to_bricks(const ashlari_mask *mask, uint64_t out_bricks[64]) {
    uint64_t summary = 0;
    for (uint32_t brick = 0; brick < 64; brick++) {
        const uint16_t *rows = &mask->rows[(brick >> 2 & 3) * 4 + (brick >> 4) * 64];
        uint64_t bits = 0;
        for (size_t z = 0; z < 4; z++) {
            const uint64_t nibbles =
                ashlari_load64(rows + 16 * z) >> (brick & 3) * 4 & 0x000F000F000F000FU;
            bits |= ((nibbles | nibbles >> 12 | nibbles >> 24 | nibbles >> 36) & 0xFFFF) << 16 * z;
        }
        out_bricks[brick] = bits;
        summary |= (uint64_t)(bits != 0) << brick;
    }
    return summary;
}
