/* Kernel part: the shades of faces, sixteen at a time, where the light varies. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SHADING_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SHADING_INL

#include "mesh/blocks/kernel/runs.inl"
#include "mesh/blocks/kernel/samples.inl"

typedef struct corner_shades {
    ashlari_rows light;      /* Plus ASHLARI_OPEN. */
    ashlari_rows open;       /* How many cells are, times ASHLARI_OPEN; 0 without occlusion. */
    ashlari_rows brightness; /* Tells both, and orders by occlusion first. */
} corner_shades;

/* `front` is the samples before the faces. Light does not pass between two opaque `sides`, so the
 * cell `across` the corner then counts as opaque too. */
ASHLARI_INLINE corner_shades shade_corner(ashlari_rows front, ashlari_rows sides,
                                          ashlari_rows across, ashlari_rows open_bits) {
    const ashlari_rows sums = rows_add(rows_add(front, sides), lanes_keep_if(across, sides));
    const ashlari_rows light = lanes_mean_light(sums, rows_shift_right(sums, ASHLARI_OPEN_SHIFT));
    const ashlari_rows open = rows_and(sums, open_bits);
    return (corner_shades){light, open, rows_add(open, light)};
}

/* Two bits for each corner of four less its open cells, and the diagonal above them. */
ASHLARI_INLINE ashlari_rows pack_occlusion(const corner_shades c[4], ashlari_rows twist,
                                           ashlari_rows all_open) {
    const ashlari_rows low = rows_add(c[0].open, rows_shift_left(c[1].open, 2));
    const ashlari_rows high = rows_add(c[2].open, rows_shift_left(c[3].open, 2));
    const ashlari_rows open = rows_add(rows_shift_right(low, ASHLARI_OPEN_SHIFT),
                                       rows_shift_right(high, ASHLARI_OPEN_SHIFT - 4));
    return rows_or(lanes_subtract(all_open, open),
                   rows_and(rows_shift_right(twist, 7), rows_repeat(1 << 8)));
}

ASHLARI_INLINE ashlari_rows pack_lights(ashlari_rows low, ashlari_rows high) {
    return rows_add(lanes_subtract(low, rows_repeat(ASHLARI_OPEN)), rows_shift_left(high, 8));
}

/* `at` is the samples before a row of faces. `u` leads from corner 0 to 1, and `v` from 0 to 3.
 * Gives the faces that are even along `u`, and in the upper half those that are along `v`. */
ASHLARI_INLINE uint32_t shade_row(const uint16_t *at, ptrdiff_t u, ptrdiff_t v,
                                  ashlari_rows open_bits, ashlari_rows all_open,
                                  uint64_t out_shades[16]) {
    corner_shades c[4];
    ASHLARI_UNROLL
    for (int i = 0; i < 4; i++) {
        const ptrdiff_t a = i == 1 || i == 2 ? u : -u;
        const ptrdiff_t b = i >= 2 ? v : -v;
        c[i] = shade_corner(rows_load(at), rows_add(rows_load(at + a), rows_load(at + b)),
                            rows_load(at + a + b), open_bits);
    }
    const ashlari_rows slope_low = lanes_subtract(c[0].brightness, c[1].brightness);
    const ashlari_rows slope_high = lanes_subtract(c[3].brightness, c[2].brightness);
    /* It is negative where corners 0 and 2 are the darker pair. */
    const ashlari_rows twist = lanes_subtract(slope_low, slope_high);
    lanes_store_words(out_shades, pack_lights(c[0].light, c[1].light),
                      pack_lights(c[2].light, c[3].light), pack_occlusion(c, twist, all_open));
    return lanes_zero_bits(rows_or(slope_low, twist),
                           rows_or(twist, rows_xor(c[0].brightness, c[3].brightness)));
}

/* `rows` has a bit for each row with faces, and only those are written. `out_shades` gets an
 * ashlar_shade at bit + 16 * row + 256 * slice. */
ASHLARI_INLINE void shade_direction(const samples *from, uint32_t flags, int face,
                                    const uint16_t rows[16], uint64_t *restrict out_shades,
                                    even_faces *restrict out_even) {
    const int axis = face / 2;
    const size_t row_step = axis == 1 ? SAMPLE_ROW : SAMPLE_LAYER;
    const size_t slice_step = axis == 1 ? SAMPLE_LAYER : SAMPLE_ROW;
    const uint16_t *first = (axis == 0 ? from->along_z : from->along_x) +
                            (face & 1 ? 2 : 0) * slice_step + row_step + 1;
    const bool bits_first = ashlari_first_edge_axis(face) == bit_axis(axis);
    const bool occluded = flags & ASHLAR_MESH_OCCLUSION;
    const ashlari_rows open_bits = rows_repeat(occluded ? 7 * ASHLARI_OPEN : 0);
    const ashlari_rows all_open = rows_repeat(occluded ? 4 * 0x55 : 0);

    /* One loop over all rows, as in write_listed(). */
    uint64_t words[5] = {0};
    size_t firsts[5] = {0};
    size_t listed = 0;
    for (size_t word = 0; word < 4; word++) {
        words[listed] = ashlari_load64(rows + 4 * word);
        firsts[listed] = 64 * word;
        listed += words[listed] != 0;
    }
    listed = 0;
    for (uint64_t bits = words[0]; bits;) {
        const size_t row = firsts[listed] + ashlari_lowest_bit(bits);
        const uint64_t rest = bits & (bits - 1);
        bits = ashlari_if_zero(rest, words[listed + 1], rest);
        listed += rest == 0;
        const uint32_t even =
            shade_row(first + row / 16 * slice_step + row % 16 * row_step,
                      bits_first ? 1 : (ptrdiff_t)row_step, bits_first ? (ptrdiff_t)row_step : 1,
                      open_bits, all_open, out_shades + 16 * row);
        out_even->along_bits[row] = (uint16_t)(bits_first ? even : even >> 16);
        out_even->along_rows[row] = (uint16_t)(bits_first ? even >> 16 : even);
    }
}

#endif
