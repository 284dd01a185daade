/* Kernel part: the shades of a slice's faces, sixteen at a time.
 *
 * Two visible faces side by side agree at the corners that they share. So they can merge exactly
 * when the shade of each is even in that direction, and no face is compared with another. */
#ifndef ASHLARI_MESH_SHADING_H
#define ASHLARI_MESH_SHADING_H

#include "mesh/samples.h"

/* Only the rows that have faces are written. */
typedef struct slice_shades {
    uint64_t shades[256];   /* An ashlar_shade at bit + 16 * row. */
    uint16_t even_bits[16]; /* The faces whose shade does not change along the bits, */
    uint16_t even_rows[16]; /* and along the rows. */
} slice_shades;

typedef struct corner_shades {
    ashlari_rows light;
    ashlari_rows occlusion; /* Times ASHLARI_OPEN. */
    ashlari_rows darkness;  /* Tells both, and orders by occlusion first. */
} corner_shades;

/* `front` is the samples before the faces, less ASHLARI_OPEN. Light does not pass between two
 * opaque `sides`, so the cell `across` the corner then counts as opaque too. */
ASHLARI_INLINE corner_shades shade_corner(ashlari_rows front, ashlari_rows sides,
                                          ashlari_rows across, ashlari_rows most_occlusion) {
    const ashlari_rows sums = rows_add(rows_add(front, sides), lanes_keep_if(across, sides));
    const ashlari_rows light = lanes_mean_light(sums);
    const ashlari_rows occlusion = rows_without(most_occlusion, sums);
    return (corner_shades){light, occlusion, lanes_subtract(occlusion, light)};
}

/* `at` is the samples before a row of faces. `u` leads from corner 0 to 1, and `v` from 0 to 3.
 * Gives the faces that are even along `u`, and in the upper half those that are along `v`. */
ASHLARI_INLINE uint32_t shade_row(const uint16_t *at, ptrdiff_t u, ptrdiff_t v,
                                  ashlari_rows most_occlusion, uint64_t out_shades[16]) {
    const ashlari_rows front = rows_and(rows_load(at), rows_repeat(ASHLARI_FULL_LIGHT));
    corner_shades c[4];
    ASHLARI_UNROLL
    for (int i = 0; i < 4; i++) {
        const ptrdiff_t a = i == 1 || i == 2 ? u : -u;
        const ptrdiff_t b = i >= 2 ? v : -v;
        c[i] = shade_corner(front, rows_add(rows_load(at + a), rows_load(at + b)),
                            rows_load(at + a + b), most_occlusion);
    }
    const ashlari_rows slope_low = lanes_subtract(c[1].darkness, c[0].darkness);
    const ashlari_rows slope_high = lanes_subtract(c[2].darkness, c[3].darkness);
    /* Its sign is set where corners 0 and 2 are the darker pair. */
    const ashlari_rows twist = lanes_subtract(slope_low, slope_high);
    const ashlari_rows occlusion =
        rows_or(rows_or(rows_shift_right(c[0].occlusion, ASHLARI_OPEN_SHIFT),
                        rows_shift_right(c[1].occlusion, ASHLARI_OPEN_SHIFT - 2)),
                rows_or(rows_shift_right(c[2].occlusion, ASHLARI_OPEN_SHIFT - 4),
                        rows_shift_right(c[3].occlusion, ASHLARI_OPEN_SHIFT - 6)));
    const ashlari_rows diagonal = rows_and(rows_shift_right(twist, 7), rows_repeat(1 << 8));
    lanes_store_words(out_shades, rows_or(c[0].light, rows_shift_left(c[1].light, 8)),
                      rows_or(c[2].light, rows_shift_left(c[3].light, 8)),
                      rows_or(occlusion, diagonal));
    return lanes_zero_bits(rows_or(slope_low, slope_high),
                           rows_or(twist, rows_xor(c[0].darkness, c[3].darkness)));
}

static void shade_slice(const samples *from, uint32_t flags, int face, size_t slice,
                        ashlari_rows faces, slice_shades *restrict out) {
    const int axis = face / 2;
    const ptrdiff_t row_step = axis == 1 ? SAMPLE_ROW : SAMPLE_LAYER;
    const size_t slice_step = axis == 1 ? SAMPLE_LAYER : SAMPLE_ROW;
    const uint16_t *first = (axis == 0 ? from->along_z : from->along_x) +
                            (slice + (face & 1 ? 2 : 0)) * slice_step + row_step + 1;
    const bool bits_first = ashlari_first_edge_axis(face) == bit_axis(axis);
    uint16_t *even_u = bits_first ? out->even_bits : out->even_rows;
    uint16_t *even_v = bits_first ? out->even_rows : out->even_bits;
    const ashlari_rows most_occlusion =
        rows_repeat(flags & ASHLAR_MESH_OCCLUSION ? 3 * ASHLARI_OPEN : 0);
    rows_store(even_u, rows_repeat(0));
    rows_store(even_v, rows_repeat(0));
    for (uint32_t rows = rows_in_use(faces); rows; rows &= rows - 1) {
        const ptrdiff_t row = ashlari_lowest_bit(rows);
        const uint32_t even =
            shade_row(first + row * row_step, bits_first ? 1 : row_step, bits_first ? row_step : 1,
                      most_occlusion, out->shades + 16 * row);
        even_u[row] = (uint16_t)even;
        even_v[row] = (uint16_t)(even >> 16);
    }
}

#endif
