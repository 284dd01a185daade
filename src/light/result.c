#include "light/result.h"

#include <string.h>

#define FOUR_TIMES(rows) rows, rows, rows, rows
const ashlari_mask ashlari_constant_planes[2] = {
    {{0}}, {{FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(0xFFFF))))}}};

uint16_t ashlari_light_at(ashlari_slot light, uint32_t cell_index) {
    if (ashlari_is_tile(light)) return (uint16_t)ashlari_tile_value(light);
    const ashlari_light_leaf *leaf = ashlari_branch_of(light);
    const size_t count = (leaf->branch.object.size - sizeof *leaf) / sizeof(ashlari_mask);
    uint32_t bits = 1U << ASHLARI_PLANE_OF_ONES; /* The cell's, in each source. */
    for (size_t i = 0; i < count; i++)
        bits |= (uint32_t)ashlari_mask_get(&leaf->stored[i], cell_index)
                << (ASHLARI_FIRST_STORED_PLANE + i);
    uint32_t packed = 0;
    ASHLARI_UNROLL
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++)
        packed |= (bits >> leaf->sources[plane] & 1) << plane;
    return (uint16_t)packed;
}

void ashlari_light_row(ashlari_slot light, uint32_t row, uint16_t out_values[16]) {
    static const uint16_t cells[16] = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                       0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    uint16_t values[16] = {0};
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++) {
        const uint16_t bits = ashlari_light_plane(light, plane / 4, plane % 4)[row];
        for (int x = 0; bits && x < 16; x++) values[x] |= bits & cells[x] ? cells[plane] : 0;
    }
    memcpy(out_values, values, sizeof values);
}

ashlar_box ashlari_light_compare(ashlari_slot a, ashlari_slot b) {
    ashlari_mask changed = {{0}};
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++) {
        const uint16_t *first = ashlari_light_plane(a, plane / 4, plane % 4);
        const uint16_t *second = ashlari_light_plane(b, plane / 4, plane % 4);
        if (first == second) continue;
        for (size_t row = 0; row < 256; row++) changed.rows[row] |= first[row] ^ second[row];
    }
    return ashlari_mask_bounds(&changed);
}
