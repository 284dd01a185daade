/* The field that the smooth meshers contour: one sample at the centre of each cell, in and around
 * one chunk. Points are counted from the sample of the chunk's lowest cell. */
#ifndef ASHLARI_SURFACE_FIELD_H
#define ASHLARI_SURFACE_FIELD_H

#include "grid/snapshot/halo.h"

enum {
    ASHLARI_MAX_DENSITY = 127,
    ASHLARI_FIELD_MARGIN = 4,
    ASHLARI_FIELD_SIDE = 16 + 2 * ASHLARI_FIELD_MARGIN,
    ASHLARI_FIELD_ROWS = ASHLARI_FIELD_SIDE * ASHLARI_FIELD_SIDE
};

/* The cell gives the sign. The channel gives the magnitude where it agrees, so this is never 0. */
ASHLARI_INLINE int8_t ashlari_density_resolve(bool inside, int8_t stored) {
    if (inside) return (int8_t)(stored > 0 ? stored : ASHLARI_MAX_DENSITY);
    return (int8_t)(stored < 0 && stored > INT8_MIN ? stored : -ASHLARI_MAX_DENSITY);
}

typedef struct ashlari_field {
    const ashlari_material_table *materials;
    int32_t reach;          /* It holds the points from -reach to 16 + reach. */
    ashlari_view views[27]; /* In the order of ashlari_side_index(). */
    uint32_t inside[ASHLARI_FIELD_ROWS];
    int8_t values[ASHLARI_FIELD_ROWS * ASHLARI_FIELD_SIDE];
} ashlari_field;

/* The place, among 27, of the neighbour at offsets from -1 to 1. */
ASHLARI_INLINE int32_t ashlari_side_index(int32_t x, int32_t y, int32_t z) {
    return 13 + x + 3 * y + 9 * z;
}

ASHLARI_INLINE int32_t ashlari_field_row_index(int32_t y, int32_t z) {
    return y + ASHLARI_FIELD_MARGIN + (z + ASHLARI_FIELD_MARGIN) * ASHLARI_FIELD_SIDE;
}

/* Bit x is set if the point is inside, for x from 0 to 16. */
ASHLARI_INLINE uint32_t ashlari_field_row(const ashlari_field *field, int32_t y, int32_t z) {
    return field->inside[ashlari_field_row_index(y, z)] >> ASHLARI_FIELD_MARGIN & 0x1FFFF;
}

ASHLARI_INLINE bool ashlari_field_is_inside(const ashlari_field *field, const int32_t at[3]) {
    return ashlari_field_row(field, at[1], at[2]) >> at[0] & 1;
}

ASHLARI_INLINE const int8_t *ashlari_field_sample(const ashlari_field *field, const int32_t at[3]) {
    return field->values + ashlari_field_row_index(at[1], at[2]) * ASHLARI_FIELD_SIDE + at[0] +
           ASHLARI_FIELD_MARGIN;
}

/* From one sample to the next along `axis`. */
ASHLARI_INLINE ptrdiff_t ashlari_field_step(int axis) {
    return axis == 0 ? 1 : axis == 1 ? ASHLARI_FIELD_SIDE : ASHLARI_FIELD_ROWS;
}

ASHLARI_INLINE ashlari_view ashlari_field_view(const ashlari_field *field, const int32_t at[3]) {
    return field->views[ashlari_side_index(at[0] >> 4, at[1] >> 4, at[2] >> 4)];
}

/* A quick test, by whole chunks, of the chunk at `offset` from the halo's own. */
bool ashlari_field_may_have_surface(const ashlar_halo *halo, const int32_t offset[3]);

/* Reads the field of that chunk. Returns how many edges between the points from 0 to 16 join inside
 * to outside; with none, the values are not read. */
uint32_t ashlari_field_read(ashlari_field *field, const ashlar_halo *halo, const int32_t offset[3],
                            int32_t reach);

#endif
