/* Kernel part: ambient occlusion under uniform light, a whole slice at a time.
 *
 * This is the usual per-vertex occlusion of block worlds (Lysenko, "Ambient occlusion for
 * Minecraft-like worlds", 2013). Merging needs to know only where it changes, which bit masks tell.
 * Its values are looked up afterwards, once for each quad. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_OCCLUSION_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_OCCLUSION_INL

#include "mesh/blocks/kernel/occlusion_table.h"
#include "mesh/blocks/kernel/opacity.inl"
#include "mesh/blocks/kernel/runs.inl"

/* The opaque cubes in front of each slice of faces, at [slice][half][row + 1]. A padded row has 18
 * bits, so it is stored as two overlapping halves, which begin at columns -1 and 7. The 3x3 cells
 * in front of any face are then within one 64-bit load. */
typedef struct occluders {
    uint16_t rows[16][2][32];
} occluders;

/* A number from 0 to 3 for each face of a slice, as two bit planes. */
typedef struct two_bits {
    ashlari_rows low;
    ashlari_rows high;
} two_bits;

/* The occlusion of one corner: a + b + across, or 3 if both sides `a` and `b` are opaque. */
ASHLARI_INLINE two_bits occlude_corner(ashlari_rows a, ashlari_rows b, ashlari_rows across) {
    const ashlari_rows both = rows_and(a, b);
    const ashlari_rows one = rows_xor(a, b);
    return (two_bits){rows_or(both, rows_xor(one, across)), rows_or(both, rows_and(one, across))};
}

ASHLARI_INLINE ashlari_rows differ(two_bits a, two_bits b) {
    return rows_or(rows_xor(a.low, b.low), rows_xor(a.high, b.high));
}

/* Makes nine shifted copies of a slice, filled in from its padding. A cell's bit in `out[b][r]` is
 * set if the cell at bit + b - 1 and row + r - 1 is an opaque cube. */
ASHLARI_INLINE void shift_occluders(const padded_opacity *opacity, int axis, size_t padded_slice,
                                    ashlari_rows out[3][3]) {
    static const uint16_t end_rows[2][16] = {{0xFFFF}, {[15] = 0xFFFF}};
    const slice_padding padding = padding_of(opacity, axis, padded_slice);
    const ashlari_rows middle = opacity->opaque[axis].slices[padded_slice];
    out[0][1] = rows_or(rows_shift_left(middle, 1),
                        rows_shift_right(lanes_from_bits((uint16_t)padding.columns[0]), 15));
    out[1][1] = middle;
    out[2][1] = rows_or(rows_shift_right(middle, 1),
                        rows_shift_left(lanes_from_bits((uint16_t)padding.columns[1]), 15));
    ASHLARI_UNROLL
    for (int b = 0; b < 3; b++) {
        out[b][0] = rows_or(
            rows_previous(out[b][1]),
            rows_and(rows_repeat((uint16_t)(padding.rows[0] >> b)), rows_load(end_rows[0])));
        out[b][2] =
            rows_or(rows_next(out[b][1]), rows_and(rows_repeat((uint16_t)(padding.rows[1] >> b)),
                                                   rows_load(end_rows[1])));
    }
}

/* Finds where occlusion is constant across the faces of one direction, and keeps their occluders
 * for write_occlusion(). Only the slices with a bit in `slices` are written. */
ASHLARI_INLINE void occlude_direction(const padded_opacity *opacity, uint32_t flags, int face,
                                      uint32_t slices, occluders *restrict out_near,
                                      flat_shades *restrict out_flat) {
    ASHLARI_ASSERT(slices >> 16 == 0);
    if (!(flags & ASHLAR_MESH_OCCLUSION)) {
        memset(out_near, 0, sizeof *out_near);
        memset(out_flat, 0xFF, sizeof *out_flat);
        return;
    }
    for (; slices; slices &= slices - 1) {
        const size_t slice = ashlari_lowest_bit(slices);
        ashlari_rows at[3][3];
        shift_occluders(opacity, face / 2, slice + (face & 1 ? 2 : 0), at);
        two_bits corners[2][2];
        ASHLARI_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const size_t b = i % 2 * 2;
            const size_t r = i / 2 * 2;
            corners[i % 2][i / 2] = occlude_corner(at[b][1], at[1][r], at[b][r]);
            rows_store(out_near->rows[slice][i % 2] + r, rows_shift_right(at[b][r], b ? 6 : 0));
        }
        const ashlari_rows along_bits =
            rows_or(differ(corners[0][0], corners[1][0]), differ(corners[0][1], corners[1][1]));
        const ashlari_rows along_rows =
            rows_or(differ(corners[0][0], corners[0][1]), differ(corners[1][0], corners[1][1]));
        rows_store(out_flat->along_bits + 16 * slice, rows_xor(along_bits, rows_repeat(0xFFFF)));
        rows_store(out_flat->along_rows + 16 * slice, rows_xor(along_rows, rows_repeat(0xFFFF)));
    }
}

/* Looks up the shade of each quad. All faces of a quad have the same, so its first is used. */
ASHLARI_INLINE void write_occlusion(const occluders *near, uint8_t light, int face,
                                    const ashlar_quad *quads, size_t count,
                                    ashlar_shade *restrict out_shades) {
    const int axis = face / 2;
    const uint16_t *table =
        ashlari_occlusion_tables[ashlari_first_edge_axis(face) != bit_axis(axis)];
    const uint64_t lights = light * (uint64_t)0x01010101;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *cell = quads[i].cell;
        const size_t bit = cell[bit_axis(axis)];
        ASHLARI_ASSERT(cell[0] < 16 && cell[1] < 16 && cell[2] < 16);
        const uint64_t nine =
            ashlari_load64(near->rows[cell[axis]][bit / 8] + cell[row_axis(axis)]) >> bit % 8 &
            0x000700070007U;
        /* The multiply moves the three rows of three bits together, into the top nine bits. */
        const uint64_t index = nine * (ashlari_bit(55) | ashlari_bit(42) | ashlari_bit(29)) >> 55;
        ashlari_store64(out_shades + i, lights | (uint64_t)table[index] << 32);
    }
}

#endif
