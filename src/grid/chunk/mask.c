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

/* Exchanges the bits of `b` under `mask` with those of `a` that lie `shift` higher: a delta swap.
 */
ASHLARI_INLINE void swap_bits(uint64_t *a, uint64_t *b, uint32_t shift, uint64_t mask) {
    const uint64_t differ = (*a >> shift ^ *b) & mask;
    *a ^= differ << shift;
    *b ^= differ;
}

/* Transposes four words as a 4 x 4 matrix of fields that are `width` bits wide. The masks select
 * the even fields, and the even pairs of them. */
ASHLARI_INLINE void transpose(uint64_t words[4], uint32_t width, uint64_t fields, uint64_t pairs) {
    swap_bits(&words[0], &words[1], width, fields);
    swap_bits(&words[2], &words[3], width, fields);
    swap_bits(&words[0], &words[2], 2 * width, pairs);
    swap_bits(&words[1], &words[3], 2 * width, pairs);
}

uint64_t ashlari_mask_to_bricks(const ashlari_mask *mask, uint64_t out_bricks[64]) {
    uint64_t summary = 0;
    for (uint32_t first = 0; first < 64; first += 4) {
        /* Four bricks along x come from four words, one for each z. The first transposition trades
         * z for y as the number of the word, and the second trades y for the brick. */
        const uint16_t *rows = &mask->rows[(first & 12) + (first >> 4) * 64];
        uint64_t words[4];
        for (size_t z = 0; z < 4; z++) words[z] = ashlari_load64(rows + 16 * z);
        transpose(words, 16, 0x0000FFFF0000FFFFU, 0x00000000FFFFFFFFU);
        transpose(words, 4, 0x0F0F0F0F0F0F0F0FU, 0x00FF00FF00FF00FFU);
        for (uint32_t x = 0; x < 4; x++) {
            out_bricks[first + x] = words[x];
            summary |= (uint64_t)(words[x] != 0) << (first + x);
        }
    }
    return summary;
}
