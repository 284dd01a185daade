/* Kernel part: a chunk's bit planes as sixteen slices, turned to face each axis.
 *
 *   axis   slice   row   bit
 *    z       z      y     x     (as stored)
 *    y       y      z     x
 *    x       x      y     z
 */
#ifndef ASHLARI_MESH_SLICES_H
#define ASHLARI_MESH_SLICES_H

#include "base/rows.h"
#include "grid/halo.h"

ASHLARI_INLINE int row_axis(int axis) {
    return axis == 1 ? 2 : 1;
}

ASHLARI_INLINE int bit_axis(int axis) {
    return axis == 0 ? 2 : 0;
}

static void turn_slices(const ashlari_rows stored[16], int axis, ashlari_rows out[16]) {
    if (axis == 1) {
        rows_swap_rows_and_matrices(stored, out);
        return;
    }
    ashlari_rows slices[16];
    ASHLARI_UNROLL
    for (int i = 0; i < 16; i++) slices[i] = stored[i];
    if (axis == 0) rows_swap_bits_and_matrices(slices, 16);
    ASHLARI_UNROLL
    for (int i = 0; i < 16; i++) out[i] = slices[i];
}

static bool is_opaque_cube(const void *rules, ashlar_material_id material) {
    return ashlari_traits_of(rules, material)->opaque_cube;
}

static bool is_see_through(const void *rules, ashlar_material_id material) {
    return material != ASHLAR_AIR && !is_opaque_cube(rules, material);
}

/* Whether the occupancy of a mixed chunk is also its opaque cubes. */
ASHLARI_INLINE bool is_all_opaque(ashlari_view view, const ashlari_rules *rules) {
    return rules->all_opaque || !ashlari_view_any(view, is_see_through, rules);
}

/* The opaque cubes of a mixed chunk, in stored slices. */
static void load_opaque(ashlari_view view, const ashlari_rules *rules, ashlari_rows out[16]) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (!is_all_opaque(view, rules)) {
        ashlari_mask mask;
        ashlari_view_select(view, is_opaque_cube, rules, &mask);
        for (size_t z = 0; z < 16; z++) out[z] = rows_load(mask.rows + 16 * z);
        return;
    }
    const bool has_air = chunk->palette_size == 0 || ashlari_chunk_palette(chunk)[0] == ASHLAR_AIR;
    for (uint32_t z = 0; z < 16; z++) out[z] = rows_repeat(has_air ? 0 : 0xFFFF);
    for (size_t plane = 0; plane < chunk->bits && has_air; plane++) {
        ASHLARI_UNROLL
        for (uint32_t z = 0; z < 16; z++)
            out[z] = rows_or(out[z], rows_load(ashlari_chunk_slice(chunk, z) + 16 * plane));
    }
}

/* The sixteen cells of a brick at `depth` on `axis`, as four bits in each of four rows. */
ASHLARI_INLINE uint64_t side_of_brick(uint64_t brick, int axis, uint32_t depth) {
    const uint64_t nibbles = 0x000F000F000F000FU;
    if (axis == 1) return brick >> 4 * depth & nibbles;
    uint64_t side = brick >> 16 * depth & 0xFFFF;
    if (axis == 0) {
        side = brick >> depth & 0x1111111111111111U;
        side = (side | side >> 15 | side >> 30 | side >> 45) & 0xFFFF;
    }
    return (side | side << 12 | side << 24 | side << 36) & nibbles;
}

/* The first or last slice of some bricks, turned to face `axis`. It reads a quarter of them. */
ASHLARI_INLINE ashlari_rows side_of_bricks(const uint64_t bricks[64], int axis, uint32_t depth) {
    uint16_t rows[16];
    ASHLARI_UNROLL
    for (uint32_t row = 0; row < 4; row++) {
        uint64_t word = 0;
        ASHLARI_UNROLL
        for (uint32_t bit = 0; bit < 4; bit++) {
            const uint32_t index =
                depth << 2 * axis | row << 2 * row_axis(axis) | bit << 2 * bit_axis(axis);
            word |= side_of_brick(bricks[index], axis, depth) << 4 * bit;
        }
        ashlari_store64(rows + (size_t)4 * row, word);
    }
    return rows_load(rows);
}

/* The opaque cubes of the slice just outside `face`, turned to face its axis. */
ASHLARI_INLINE ashlari_rows load_border(const ashlar_halo *halo, int face) {
    const int axis = face / 2;
    const int32_t sign = face & 1 ? 1 : -1;
    const ashlari_view view =
        ashlari_halo_view(halo, axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
    if (ashlari_view_is_uniform(view)) {
        return rows_repeat(is_opaque_cube(halo->rules, ashlari_view_material(view, 0)) ? 0xFFFF
                                                                                       : 0);
    }
    if (is_all_opaque(view, halo->rules)) {
        return side_of_bricks(ashlari_view_chunk(view)->payload, axis, face & 1 ? 0 : 3);
    }
    ashlari_rows stored[16];
    ashlari_rows turned[16];
    load_opaque(view, halo->rules, stored);
    turn_slices(stored, axis, turned);
    return turned[face & 1 ? 0 : 15];
}

/* For each axis, sixteen stored slices: the cells whose material differs from that of the cell
 * before. The first cell of each line is not meaningful. `chunk` is NULL if it is uniform. */
static void find_seams(const ashlar_chunk *chunk, ashlari_rows seams[48]) {
    const size_t size = chunk ? (size_t)16 * chunk->bits : 0;
    for (uint32_t z = 0; z < 16; z++) {
        ashlari_rows along[3] = {rows_repeat(0), rows_repeat(0), rows_repeat(0)};
        for (size_t at = 0; at < size; at += 16) {
            const ashlari_rows rows = rows_load(ashlari_chunk_slice(chunk, z) + at);
            const ashlari_rows before = rows_load(ashlari_chunk_slice(chunk, z - (z > 0)) + at);
            along[0] = rows_or(along[0], rows_xor(rows, rows_shift_left(rows, 1)));
            along[1] = rows_or(along[1], rows_xor(rows, rows_previous(rows)));
            along[2] = rows_or(along[2], rows_xor(rows, before));
        }
        for (uint32_t axis = 0; axis < 3; axis++) seams[16 * axis + z] = along[axis];
    }
}

/* Gathers the palette index, or raw id, of each cell of a stored slice at y + 16 * x. `count` is a
 * power of two, and no less than the chunk's bits. */
ASHLARI_INLINE void unpack_slice(const ashlar_chunk *chunk, uint32_t z, int count, uint16_t *out) {
    ashlari_rows planes[16];
    ASHLARI_UNROLL
    for (int plane = 0; plane < count; plane++) {
        planes[plane] = plane < chunk->bits
                            ? rows_load(ashlari_chunk_slice(chunk, z) + (size_t)16 * (size_t)plane)
                            : rows_repeat(0);
    }
    rows_swap_bits_and_matrices(planes, count);
    const ashlari_rows field = rows_repeat((uint16_t)((1 << count) - 1));
    ASHLARI_UNROLL
    for (int x = 0; x < 16; x++) {
        rows_store(out + (size_t)16 * (size_t)x,
                   rows_and(rows_shift_right(planes[x % count], x - x % count), field));
    }
}

#endif
