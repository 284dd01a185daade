#include "frozen/image.h"

#include <stdlib.h>

image image_create(const ashlar_snapshot *snapshot, const ashlar_freeze_options *options,
                   ashlar_simd simd) {
    image made = {0};
    size_t written;
    ashlar_error error;
    assert_ok(ashlar_snapshot_freeze(snapshot, options, NULL, 0, &made.size, NULL));
    made.words = malloc(made.size);
    assert_ok(ashlar_snapshot_freeze(snapshot, options, made.words, made.size, &written, NULL));
    assert_int_equal(written, made.size);
    if (ashlar_frozen_open(made.words, made.size, SIZED(ashlar_frozen_options, .simd = simd),
                           &made.frozen, &error) != ASHLAR_OK)
        fail_msg("%s", error.message);
    return made;
}

void image_destroy(image *made) {
    ashlar_frozen_close(made->frozen);
    free(made->words);
}

static uint32_t child_of(uint32_t x, uint32_t y, uint32_t z) {
    return (x & 3) + 4 * (y & 3) + 16 * (z & 3);
}

static bool bit_at(const uint32_t *words, uint32_t offset, uint32_t bit) {
    return words[offset + bit / 32] >> bit % 32 & 1;
}

static uint32_t walk_tree(const uint32_t *words, const int32_t cell[3], bool *out_occupied) {
    int32_t shift = 4 + 2 * (int32_t)words[12];
    uint32_t at[3];
    uint32_t entry = words[11];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = (uint32_t)(cell[axis] >> shift) - words[13 + axis];
        if (at[axis] > 3) entry = 0;
    }
    *out_occupied = true;
    for (; entry != 0 && entry % 2 == 0 && shift >= 4; shift -= 2) {
        const uint32_t child = child_of(at[0], at[1], at[2]);
        *out_occupied &= bit_at(words, entry, child);
        entry = words[entry + 2 + child];
        for (int axis = 0; axis < 3; axis++) at[axis] = (uint32_t)(cell[axis] >> (shift - 2));
    }
    return entry;
}

uint32_t shader_find(const uint32_t *words, const int32_t cell[3]) {
    bool occupied;
    uint32_t entry = walk_tree(words, cell, &occupied);
    for (uint32_t i = words[23]; entry == 0 && i-- > 0;) {
        const int32_t *background = (const int32_t *)words + words[22] + (size_t)8 * i;
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &=
                cell[axis] >> 4 >= background[axis] && cell[axis] >> 4 <= background[3 + axis];
        if (inside) entry = 2 * (uint32_t)background[6] + 1;
    }
    return entry ? entry : 2 * 65535 + 1;
}

static uint32_t index_of(const int32_t cell[3]) {
    return (cell[0] & 15) + 16 * (cell[1] & 15) + 256 * (cell[2] & 15);
}

uint32_t shader_material(const uint32_t *words, const int32_t cell[3]) {
    const uint32_t leaf = shader_find(words, cell);
    if (leaf % 2) return leaf / 2;
    const uint32_t bits = words[leaf + 3] & 0xFFFF;
    const uint32_t i = index_of(cell);
    uint32_t value = 0;
    for (uint32_t plane = 0; plane < bits; plane++)
        value |= (uint32_t)bit_at(words, words[leaf + 5] + 8 * (i / 256 * bits + plane), i % 256)
                 << plane;
    return bits == 16 ? value : words[words[leaf + 4] + value / 2] >> value % 2 * 16 & 0xFFFF;
}

uint32_t shader_channel(const uint32_t *words, const int32_t cell[3], uint32_t channel) {
    const uint32_t leaf = shader_find(words, cell);
    const uint32_t entry = leaf % 2 ? 0 : words[leaf + 6 + channel];
    if (entry == 0 || entry % 2) return entry / 2;
    return words[entry + index_of(cell) / 4] >> index_of(cell) % 4 * 8 & 0xFF;
}

bool shader_is_occupied(const uint32_t *words, const int32_t cell[3]) {
    bool occupied;
    const uint32_t leaf = walk_tree(words, cell, &occupied);
    if (!occupied || leaf == 0 || leaf % 2) return occupied;
    const uint32_t brick = child_of(cell[0] >> 2, cell[1] >> 2, cell[2] >> 2);
    return bit_at(words, leaf, brick) &&
           bit_at(words, leaf + 12 + 2 * brick, child_of(cell[0], cell[1], cell[2]));
}
