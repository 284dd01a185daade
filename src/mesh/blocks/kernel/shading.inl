/* Kernel part: smooth lighting and ambient occlusion under varying light, sixteen faces at a time.
 *
 * Each corner of a face touches four cells of the slice in front. The sum of their samples gives
 * both the mean light of the open ones, and the occlusion, which is the number of opaque ones. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SHADING_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SHADING_INL

#include "mesh/blocks/kernel/runs.inl"
#include "mesh/blocks/kernel/samples.inl"

/* One corner of each of sixteen faces. */
typedef struct corner_shades {
    ashlari_rows light;      /* The mean light, plus ASHLARI_OPEN. */
    ashlari_rows open;       /* Open cells times ASHLARI_OPEN; 0 without occlusion. */
    ashlari_rows brightness; /* Their sum: it compares by occlusion first, then by light. */
} corner_shades;

/* `front` is the samples in front of the faces, and `sides` the sum of the two beside the corner.
 * Light does not pass between two opaque sides, so the cell diagonally `across` then counts as
 * opaque too. `open_bits` masks the count of a sum, or is 0 without occlusion. */
ASHLARI_INLINE corner_shades shade_corner(ashlari_rows front, ashlari_rows sides,
                                          ashlari_rows across, ashlari_rows open_bits) {
    const ashlari_rows sums = rows_add(rows_add(front, sides), lanes_keep_if(across, sides));
    const ashlari_rows light = lanes_mean_light(sums, rows_shift_right(sums, ASHLARI_OPEN_SHIFT));
    const ashlari_rows open = rows_and(sums, open_bits);
    return (corner_shades){light, open, rows_add(open, light)};
}

/* Packs ashlar_shade::occlusion in the low byte: for each corner, 4 minus its open cells, in two
 * bits. The sign of `twist` goes in bit 8, as ashlar_shade::diagonal. */
ASHLARI_INLINE ashlari_rows pack_occlusion(const corner_shades c[4], ashlari_rows twist,
                                           ashlari_rows all_open) {
    const ashlari_rows low = rows_add(c[0].open, rows_shift_left(c[1].open, 2));
    const ashlari_rows high = rows_add(c[2].open, rows_shift_left(c[3].open, 2));
    const ashlari_rows open = rows_add(rows_shift_right(low, ASHLARI_OPEN_SHIFT),
                                       rows_shift_right(high, ASHLARI_OPEN_SHIFT - 4));
    return rows_or(lanes_subtract(all_open, open),
                   rows_and(rows_shift_right(twist, 7), rows_repeat(1 << 8)));
}

/* Packs two corners' lights as two bytes, without their ASHLARI_OPEN. */
ASHLARI_INLINE ashlari_rows pack_lights(ashlari_rows low, ashlari_rows high) {
    return rows_add(lanes_subtract(low, rows_repeat(ASHLARI_OPEN)), rows_shift_left(high, 8));
}

/* Shades a row of faces. `at` points to the samples in front of them, `u` is the offset from corner
 * 0 towards corner 1, and `v` from corner 0 towards corner 3. Returns the faces whose shade is
 * constant along `u` in bits 0 to 15, and along `v` in bits 16 to 31. */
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
    /* Negative where corners 0 and 2 are the darker pair. This chooses the quad's diagonal. */
    const ashlari_rows twist = lanes_subtract(slope_low, slope_high);
    lanes_store_words(out_shades, pack_lights(c[0].light, c[1].light),
                      pack_lights(c[2].light, c[3].light), pack_occlusion(c, twist, all_open));
    return lanes_zero_bits(rows_or(slope_low, twist),
                           rows_or(twist, rows_xor(c[0].brightness, c[3].brightness)));
}

/* Shades the faces of one direction. `rows` has a bit for each row with faces, and only those rows
 * are written. `out_shades` gets an ashlar_shade at bit + 16 * row + 256 * slice. */
ASHLARI_INLINE void shade_direction(const samples *from, uint32_t flags, int face,
                                    const uint16_t rows[16], uint64_t *restrict out_shades,
                                    flat_shades *restrict out_flat) {
    const int axis = face / 2;
    const size_t row_step = axis == 1 ? SAMPLE_ROW : SAMPLE_LAYER;
    const size_t slice_step = axis == 1 ? SAMPLE_LAYER : SAMPLE_ROW;
    const uint16_t *first = (axis == 0 ? from->along_z : from->along_x) +
                            (face & 1 ? 2 : 0) * slice_step + row_step + 1;
    const bool bits_first = ashlari_first_edge_axis(face) == bit_axis(axis);
    const bool occluded = flags & ASHLAR_MESH_OCCLUSION;
    const ashlari_rows open_bits = rows_repeat(occluded ? 7 * ASHLARI_OPEN : 0);
    const ashlari_rows all_open = rows_repeat(occluded ? 4 * 0x55 : 0);

    /* One flat loop over all rows, for the same reason as in write_listed(). */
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
        ASHLARI_ASSERT(row < 256);
        const uint32_t flat =
            shade_row(first + row / 16 * slice_step + row % 16 * row_step,
                      bits_first ? 1 : (ptrdiff_t)row_step, bits_first ? (ptrdiff_t)row_step : 1,
                      open_bits, all_open, out_shades + 16 * row);
        out_flat->along_bits[row] = (uint16_t)(bits_first ? flat : flat >> 16);
        out_flat->along_rows[row] = (uint16_t)(bits_first ? flat >> 16 : flat);
    }
}

#endif
