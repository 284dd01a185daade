/* Kernel part: the shades of faces in even light, a whole slice at a time, in bit masks. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_OCCLUSION_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_OCCLUSION_INL

#include "mesh/blocks/kernel/runs.inl"
#include "mesh/blocks/kernel/walls.inl"

/* The opaque cubes before each slice of faces, in rows from -1. The first half has the bits from -1
 * on, and the second those from 7 on, so that any nine cells are in one 64-bit load. */
typedef struct occluders {
    uint16_t rows[16][2][32];
} occluders;

/* A number from 0 to 3 for each face. */
typedef struct two_bits {
    ashlari_rows low;
    ashlari_rows high;
} two_bits;

ASHLARI_INLINE two_bits occlude_corner(ashlari_rows a, ashlari_rows b, ashlari_rows across) {
    const ashlari_rows both = rows_and(a, b);
    const ashlari_rows one = rows_xor(a, b);
    return (two_bits){rows_or(both, rows_xor(one, across)), rows_or(both, rows_and(one, across))};
}

ASHLARI_INLINE ashlari_rows differ(two_bits a, two_bits b) {
    return rows_or(rows_xor(a.low, b.low), rows_xor(a.high, b.high));
}

/* `out[b][r]` is the walls at bit + b - 1 and row + r - 1 from each cell of a slice. */
ASHLARI_INLINE void shift_walls(const walls *solid, int axis, size_t place,
                                ashlari_rows out[3][3]) {
    static const uint16_t end_rows[2][16] = {{0xFFFF}, {[15] = 0xFFFF}};
    const slice_rim rim = rim_of(solid, axis, place);
    const ashlari_rows middle = solid->opaque[axis].slices[place];
    out[0][1] = rows_or(rows_shift_left(middle, 1),
                        rows_shift_right(lanes_from_bits((uint16_t)rim.columns[0]), 15));
    out[1][1] = middle;
    out[2][1] = rows_or(rows_shift_right(middle, 1),
                        rows_shift_left(lanes_from_bits((uint16_t)rim.columns[1]), 15));
    ASHLARI_UNROLL
    for (int b = 0; b < 3; b++) {
        out[b][0] =
            rows_or(rows_previous(out[b][1]),
                    rows_and(rows_repeat((uint16_t)(rim.rows[0] >> b)), rows_load(end_rows[0])));
        out[b][2] =
            rows_or(rows_next(out[b][1]),
                    rows_and(rows_repeat((uint16_t)(rim.rows[1] >> b)), rows_load(end_rows[1])));
    }
}

/* Only `slices` are written. */
ASHLARI_INLINE void occlude_direction(const walls *solid, uint32_t flags, int face, uint32_t slices,
                                      occluders *restrict out_near, even_faces *restrict out_even) {
    if (!(flags & ASHLAR_MESH_OCCLUSION)) {
        memset(out_near, 0, sizeof *out_near);
        memset(out_even, 0xFF, sizeof *out_even);
        return;
    }
    for (; slices; slices &= slices - 1) {
        const size_t slice = ashlari_lowest_bit(slices);
        ashlari_rows at[3][3];
        shift_walls(solid, face / 2, slice + (face & 1 ? 2 : 0), at);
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
        rows_store(out_even->along_bits + 16 * slice, rows_xor(along_bits, rows_repeat(0xFFFF)));
        rows_store(out_even->along_rows + 16 * slice, rows_xor(along_rows, rows_repeat(0xFFFF)));
    }
}

/* A quad has the shade of any face in it. */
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
        const uint64_t nine =
            ashlari_load64(near->rows[cell[axis]][bit / 8] + cell[row_axis(axis)]) >> bit % 8 &
            0x000700070007U;
        /* The product has the three rows side by side at its top. */
        const uint64_t index = nine * (ashlari_bit(55) | ashlari_bit(42) | ashlari_bit(29)) >> 55;
        ashlari_store64(out_shades + i, lights | (uint64_t)table[index] << 32);
    }
}

#endif
