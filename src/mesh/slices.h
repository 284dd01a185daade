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

/* The opaque cubes of a mixed chunk, in the stored slices from `first` up to `end`. */
static void load_opaque(ashlari_view view, const ashlari_rules *rules, uint32_t first, uint32_t end,
                        ashlari_rows out[16]) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (!rules->all_opaque && ashlari_view_any(view, is_see_through, rules)) {
        ashlari_mask mask;
        ashlari_view_select(view, is_opaque_cube, rules, &mask);
        for (size_t z = first; z < end; z++) out[z] = rows_load(mask.rows + 16 * z);
        return;
    }
    if (chunk->palette_size > 0 && ashlari_chunk_palette(chunk)[0] != ASHLAR_AIR) {
        for (uint32_t z = first; z < end; z++) out[z] = rows_repeat(0xFFFF);
        return;
    }
    const size_t size = (size_t)16 * chunk->bits;
    const uint16_t *planes = ashlari_chunk_slice(chunk, first);
    for (uint32_t z = first; z < end; z++, planes += size) {
        ashlari_rows any = rows_load(planes);
        for (size_t at = 16; at < size; at += 16) any = rows_or(any, rows_load(planes + at));
        out[z] = any;
    }
}

/* The opaque cubes of the slice just outside `face`, turned to face its axis. */
static ashlari_rows load_border(const ashlar_halo *halo, int face) {
    const int axis = face / 2;
    const int32_t sign = face & 1 ? 1 : -1;
    const ashlari_view view =
        ashlari_halo_view(halo, axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
    if (ashlari_view_is_uniform(view)) {
        return rows_repeat(is_opaque_cube(halo->rules, ashlari_view_material(view, 0)) ? 0xFFFF
                                                                                       : 0);
    }
    const uint32_t nearest = face & 1 ? 0 : 15;
    ashlari_rows opaque[16];
    load_opaque(view, halo->rules, axis == 2 ? nearest : 0, axis == 2 ? nearest + 1 : 16, opaque);
    if (axis == 2) return opaque[nearest];
    if (axis == 1) {
        uint16_t rows[16];
        for (int z = 0; z < 16; z++)
            memcpy(&rows[z], (const char *)&opaque[z] + (size_t)2 * nearest, 2);
        return rows_load(rows);
    }
    ashlari_rows border = rows_repeat(0);
    for (int z = 15; z >= 0; z--) {
        const ashlari_rows bit =
            rows_and(rows_shift_right(opaque[z], (int)nearest), rows_repeat(1));
        border = rows_or(rows_add(border, border), bit);
    }
    return border;
}

/* For each axis, in stored slices: the cells whose material differs from that of the cell before.
 * The first cell of each line is not meaningful. `chunk` is NULL if it is uniform. */
static void find_seams(const ashlar_chunk *chunk, ashlari_rows seams[3][16]) {
    const size_t size = chunk ? (size_t)16 * chunk->bits : 0;
    for (uint32_t z = 0; z < 16; z++) {
        ashlari_rows along[3] = {rows_repeat(0), rows_repeat(0), rows_repeat(0)};
        for (size_t at = 0; at < size; at += 16) {
            const ashlari_rows plane = rows_load(ashlari_chunk_slice(chunk, z) + at);
            const ashlari_rows before = rows_load(ashlari_chunk_slice(chunk, z - (z > 0)) + at);
            along[0] = rows_or(along[0], rows_xor(plane, rows_shift_left(plane, 1)));
            along[1] = rows_or(along[1], rows_xor(plane, rows_previous(plane)));
            along[2] = rows_or(along[2], rows_xor(plane, before));
        }
        for (int axis = 0; axis < 3; axis++) seams[axis][z] = along[axis];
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
