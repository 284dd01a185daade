#include "light/result.h"

#include <string.h>

#define FOUR_TIMES(rows) rows, rows, rows, rows
const ashlari_mask ashlari_constant_planes[2] = {
    {{0}}, {{FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(0xFFFF))))}}};

uint16_t ashlari_light_at(ashlari_slot light, uint32_t cell_index) {
    if (ashlari_is_tile(light)) return (uint16_t)ashlari_tile_value(light);
    uint32_t packed = 0;
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++) {
        const uint32_t row = ashlari_light_plane(light, plane / 4, plane % 4)[cell_index >> 4];
        packed |= (row >> (cell_index & 15) & 1) << plane;
    }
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

/* Planes that differ mostly do so at once, in the middle or at an end. */
static bool are_equal(const ashlari_mask *a, const ashlari_mask *b) {
    return a == b || (ashlari_load64(a->rows + 134) == ashlari_load64(b->rows + 134) &&
                      memcmp(a, b, sizeof *a) == 0);
}

static bool holds(ashlari_slot light, const uint8_t *sources, const ashlari_mask *const *stored,
                  uint32_t count) {
    if (!ashlari_is_branch(light)) return false;
    const ashlari_light_leaf *leaf = ashlari_branch_of(light);
    bool same = memcmp(leaf->sources, sources, sizeof leaf->sources) == 0;
    for (uint32_t i = 0; same && i < count; i++) same = are_equal(&leaf->stored[i], stored[i]);
    return same;
}

ashlari_slot ashlari_light_encode(ashlari_heap *heap,
                                  const ashlari_mask *const planes[ASHLARI_LIGHT_PLANES],
                                  ashlari_slot old) {
    const ashlari_mask *distinct[ASHLARI_FIRST_STORED_PLANE + ASHLARI_LIGHT_PLANES] = {
        &ashlari_constant_planes[0], &ashlari_constant_planes[1]};
    uint32_t count = ASHLARI_FIRST_STORED_PLANE;
    uint8_t sources[ASHLARI_LIGHT_PLANES];
    uint32_t packed = 0;
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++) {
        uint32_t source = 0;
        while (source < count && !are_equal(planes[plane], distinct[source])) source++;
        if (source == count) distinct[count++] = planes[plane];
        sources[plane] = (uint8_t)source;
        packed |= (source & 1) << plane;
    }
    const ashlari_mask *const *stored = distinct + ASHLARI_FIRST_STORED_PLANE;
    count -= ASHLARI_FIRST_STORED_PLANE;
    if (count == 0) return ashlari_light_tile(packed);
    if (holds(old, sources, stored, count)) {
        ashlari_slot_retain(old);
        return old;
    }
    ashlari_light_leaf *leaf =
        ashlari_content_create(heap, sizeof *leaf + count * sizeof(ashlari_mask), NULL);
    if (!leaf) return ASHLARI_ABSENT;
    leaf->branch.solid = UINT64_MAX;
    memcpy(leaf->sources, sources, sizeof sources);
    for (uint32_t i = 0; i < count; i++) leaf->stored[i] = *stored[i];
    return ashlari_slot_of(leaf);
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
