/* Kernel part: smooth lighting and ambient occlusion under varying light, sixteen faces at a time.
 *
 * Each corner of a face touches four cells of the slice in front. The sum of their samples gives
 * both the mean light of the open ones, and the occlusion, which is the number of opaque ones.
 *
 * With the world's light those samples only count the open cells, and the levels (levels.inl) are
 * added up beside them. The brightest channel then takes the place of the light. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SHADING_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SHADING_INL

#include "mesh/blocks/kernel/levels.inl"
#include "mesh/blocks/kernel/runs.inl"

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

/* The mean levels of a row of faces, by corner and pair of channels. Each is a byte, in twelfths,
 * which is exact. */
typedef struct row_means {
    uint16_t twelfths[4][2][16];
} row_means;

/* What the world's light needs beyond the game's. */
typedef struct color_workspace {
    _Alignas(64) row_means means[256]; /* Of the rows of one direction that have faces. */
    uint8_t places[256];               /* Of each row in `means`. */
    samples levels;
} color_workspace;

/* shade_corner() for four channels. The sides are at offsets `a` and `b` of both kinds of sample.
 */
ASHLARI_INLINE corner_shades shade_corner_in_color(const uint16_t *at, const uint16_t *levels,
                                                   ptrdiff_t a, ptrdiff_t b, ashlari_rows open_bits,
                                                   ashlari_rows out_pairs[2]) {
    const ashlari_rows sides = rows_add(rows_load(at + a), rows_load(at + b));
    const ashlari_rows sums =
        rows_add(rows_add(rows_load(at), sides), lanes_keep_if(rows_load(at + a + b), sides));
    const ashlari_rows cells[4] = {rows_load(levels), rows_load(levels + a), rows_load(levels + b),
                                   lanes_keep_if(rows_load(levels + a + b), sides)};
    ASHLARI_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        ashlari_rows total = rows_repeat(0);
        ASHLARI_UNROLL
        for (int i = 0; i < 4; i++)
            total = rows_add(total,
                             rows_and(rows_shift_right(cells[i], 4 * pair), rows_repeat(0x0F0F)));
        out_pairs[pair] = lanes_twelfths(total, rows_shift_right(sums, ASHLARI_OPEN_SHIFT));
    }
    const ashlari_rows both = lanes_max_bytes(out_pairs[0], out_pairs[1]);
    const ashlari_rows max = rows_shift_right(lanes_max_bytes(both, rows_shift_left(both, 8)), 8);
    const ashlari_rows light = rows_add(lanes_from_twelfths(rows_add(max, rows_shift_left(max, 4))),
                                        rows_repeat(ASHLARI_OPEN));
    const ashlari_rows open = rows_and(sums, open_bits);
    return (corner_shades){light, open, rows_add(open, light)};
}

/* Not zero where a channel differs between corners `a` and `b`, or between the other two. */
ASHLARI_INLINE ashlari_rows channels_differ(ashlari_rows pairs[4][2], int a, int b) {
    ashlari_rows differ = rows_repeat(0);
    ASHLARI_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        differ = rows_or(differ, rows_or(rows_xor(pairs[a][pair], pairs[b][pair]),
                                         rows_xor(pairs[a ^ 2][pair], pairs[b ^ 2][pair])));
    }
    return differ;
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
 * constant along `u` in bits 0 to 15, and along `v` in bits 16 to 31. `levels` is like
 * `at`. It and `out_means` are NULL with the game's light. */
ASHLARI_INLINE uint32_t shade_row(const uint16_t *at, const uint16_t *levels, ptrdiff_t u,
                                  ptrdiff_t v, ashlari_rows open_bits, ashlari_rows all_open,
                                  uint64_t out_shades[16], row_means *out_means) {
    corner_shades c[4];
    ashlari_rows pairs[4][2];
    ASHLARI_UNROLL
    for (int i = 0; i < 4; i++) {
        const ptrdiff_t a = i == 1 || i == 2 ? u : -u;
        const ptrdiff_t b = i >= 2 ? v : -v;
        if (levels) {
            c[i] = shade_corner_in_color(at, levels, a, b, open_bits, pairs[i]);
            rows_store(out_means->twelfths[i][0], pairs[i][0]);
            rows_store(out_means->twelfths[i][1], pairs[i][1]);
        } else {
            c[i] = shade_corner(rows_load(at), rows_add(rows_load(at + a), rows_load(at + b)),
                                rows_load(at + a + b), open_bits);
        }
    }
    const ashlari_rows slope_low = lanes_subtract(c[0].brightness, c[1].brightness);
    const ashlari_rows slope_high = lanes_subtract(c[3].brightness, c[2].brightness);
    /* Negative where corners 0 and 2 are the darker pair. This chooses the quad's diagonal. */
    const ashlari_rows twist = lanes_subtract(slope_low, slope_high);
    lanes_store_words(out_shades, pack_lights(c[0].light, c[1].light),
                      pack_lights(c[2].light, c[3].light), pack_occlusion(c, twist, all_open));
    const ashlari_rows along_u = rows_or(slope_low, twist);
    const ashlari_rows along_v = rows_or(twist, rows_xor(c[0].brightness, c[3].brightness));
    if (!levels) return lanes_zero_bits(along_u, along_v);
    return lanes_zero_bits(rows_or(along_u, channels_differ(pairs, 0, 1)),
                           rows_or(along_v, channels_differ(pairs, 0, 3)));
}

/* Shades the faces of one direction. `rows` has a bit for each row with faces, and only those rows
 * are written. `out_shades` gets an ashlar_shade at bit + 16 * row + 256 * slice. `color` is NULL
 * with the game's light. */
ASHLARI_INLINE void shade_direction(const samples *from, color_workspace *color, uint32_t flags,
                                    int face, const uint16_t rows[16],
                                    uint64_t *restrict out_shades, flat_shades *restrict out_flat) {
    const int axis = face / 2;
    const size_t row_step = axis == 1 ? SAMPLE_ROW : SAMPLE_LAYER;
    const size_t slice_step = axis == 1 ? SAMPLE_LAYER : SAMPLE_ROW;
    const uint16_t *cells = axis == 0 ? from->along_z : from->along_x;
    const uint16_t *levels = !color      ? NULL
                             : axis == 0 ? color->levels.along_z
                                         : color->levels.along_x;
    const size_t first = (face & 1 ? 2 : 0) * slice_step + row_step + 1;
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
    size_t place = 0;
    for (uint64_t bits = words[0]; bits; place++) {
        const size_t row = firsts[listed] + ashlari_lowest_bit(bits);
        const uint64_t rest = bits & (bits - 1);
        bits = ashlari_if_zero(rest, words[listed + 1], rest);
        listed += rest == 0;
        ASHLARI_ASSERT(row < 256);
        const size_t at = first + row / 16 * slice_step + row % 16 * row_step;
        if (color) color->places[row] = (uint8_t)place;
        const uint32_t flat =
            shade_row(cells + at, color ? levels + at : NULL, bits_first ? 1 : (ptrdiff_t)row_step,
                      bits_first ? (ptrdiff_t)row_step : 1, open_bits, all_open,
                      out_shades + 16 * row, color ? &color->means[place] : NULL);
        out_flat->along_bits[row] = (uint16_t)(bits_first ? flat : flat >> 16);
        out_flat->along_rows[row] = (uint16_t)(bits_first ? flat >> 16 : flat);
    }
}

/* Looks up the four lights of each quad. All of its faces have the same, so its first is used. */
ASHLARI_INLINE void write_lights(const color_workspace *color, int face, const ashlar_quad *quads,
                                 size_t count, ashlar_vertex_light *restrict out_lights) {
    const int axis = face / 2;
    uint8_t *bytes = (uint8_t *)out_lights;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *cell = quads[i].cell;
        const row_means *means =
            &color->means[color->places[16 * cell[axis] + cell[row_axis(axis)]]];
        const size_t bit = cell[bit_axis(axis)];
        ASHLARI_UNROLL
        for (size_t k = 0; k < 8; k++)
            memcpy(bytes + 16 * i + 2 * k, &means->twelfths[k / 2][k % 2][bit], sizeof(uint16_t));
    }
    /* From twelfths of a level to 0 to 255. In a loop of its own, this is vectorised. */
    for (uint8_t *quad = bytes; quad < bytes + 16 * count; quad += 16) {
        for (size_t k = 0; k < 16; k++) quad[k] = (uint8_t)((uint16_t)(17 * quad[k] + 6) / 12);
    }
}

#endif
