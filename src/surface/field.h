/* The signed density field of smooth terrain, copied out for one chunk and a margin around it.
 *
 * There is one sample at the centre of each cell. It is positive inside the solid, which is the
 * opaque cubes, and negative outside; the surface is where it interpolates to zero. Coordinates are
 * relative to the sample of the chunk's lowest cell, so the chunk's surface lies between 0 and 16.
 */
#ifndef ASHLARI_SURFACE_FIELD_H
#define ASHLARI_SURFACE_FIELD_H

#include "base/assertion.h"
#include "grid/snapshot/halo.h"

enum {
    ASHLARI_MAX_DENSITY = 127,
    ASHLARI_FIELD_MARGIN = 4,
    ASHLARI_FIELD_SIDE = 16 + 2 * ASHLARI_FIELD_MARGIN,
    ASHLARI_FIELD_ROWS = ASHLARI_FIELD_SIDE * ASHLARI_FIELD_SIDE
};

/* A cell's sample. Its material decides the sign. The stored density gives the magnitude if it has
 * that sign too; otherwise the sample saturates. So a sample is never 0. */
ASHLARI_INLINE int8_t ashlari_density_resolve(bool inside, int8_t stored) {
    if (inside) return (int8_t)(stored > 0 ? stored : ASHLARI_MAX_DENSITY);
    return (int8_t)(stored < 0 && stored > INT8_MIN ? stored : -ASHLARI_MAX_DENSITY);
}

/* What a cell is to the surface. The ground is built up to blocks: see bank.h. */
typedef enum ashlari_role {
    ASHLARI_ROLE_OPEN, /* Air, liquids, and whatever else leaves the ground as it is. */
    ASHLARI_ROLE_BLOCK,
    ASHLARI_ROLE_GROUND
} ashlari_role;

/* The role in a mesh of a material with this look and pass. */
ASHLARI_INLINE ashlari_role ashlari_role_for(uint32_t look, ashlar_pass pass) {
    if (look == ASHLARI_LOOK_OPAQUE) return ASHLARI_ROLE_GROUND;
    return look & (ASHLARI_LOOK_CUBES | ASHLARI_LOOK_SHAPE) && pass != ASHLAR_PASS_LIQUID
               ? ASHLARI_ROLE_BLOCK
               : ASHLARI_ROLE_OPEN;
}

ASHLARI_INLINE ashlari_role ashlari_role_of(const ashlari_traits *traits) {
    if (traits->opaque_cube) return ASHLARI_ROLE_GROUND;
    return ashlari_role_for(traits->look, traits->pass);
}

typedef struct ashlari_field {
    const ashlari_material_table *materials;
    int32_t reach;                       /* Samples from -reach to 16 + reach are valid. */
    ashlari_view views[27];              /* In the order of ashlari_neighbor_index(). */
    uint32_t inside[ASHLARI_FIELD_ROWS]; /* The signs: bit x + ASHLARI_FIELD_MARGIN of each row. */
    int8_t values[ASHLARI_FIELD_ROWS * ASHLARI_FIELD_SIDE];
    /* The edges between samples 0 to 16 that the surface crosses, for each row that has any: bit
     * x + 17 * axis is the edge that starts at sample x. A zero follows the last. */
    uint64_t crossed[17 * 17 + 1];
    uint8_t crossed_rows[17 * 17][2]; /* The y and z of each. */
    uint32_t crossed_count;           /* Of edges. */
    /* Whether any sample from 0 to 16 is a block. Only then is their mask set, in
     * which such a sample is bit x of row y + 17 * z. */
    bool has_blocks;
    uint32_t blocks[17 * 17];
} ashlari_field;

/* The index, in a 3x3x3 array, of the neighbour at offsets from -1 to 1. */
ASHLARI_INLINE int32_t ashlari_neighbor_index(int32_t x, int32_t y, int32_t z) {
    ASHLARI_ASSERT(x >= -1 && x <= 1 && y >= -1 && y <= 1 && z >= -1 && z <= 1);
    return 13 + x + 3 * y + 9 * z;
}

ASHLARI_INLINE int32_t ashlari_field_row_index(int32_t y, int32_t z) {
    return y + ASHLARI_FIELD_MARGIN + (z + ASHLARI_FIELD_MARGIN) * ASHLARI_FIELD_SIDE;
}

/* The signs of one row: bit x is set if the sample is inside, for x from 0 to 16. */
ASHLARI_INLINE uint32_t ashlari_field_row(const ashlari_field *field, int32_t y, int32_t z) {
    ASHLARI_ASSERT(y >= 0 && y <= 16 && z >= 0 && z <= 16);
    return field->inside[ashlari_field_row_index(y, z)] >> ASHLARI_FIELD_MARGIN & 0x1FFFF;
}

ASHLARI_INLINE bool ashlari_field_is_inside(const ashlari_field *field, const int32_t at[3]) {
    ASHLARI_ASSERT(at[0] >= 0 && at[0] <= 16);
    return ashlari_field_row(field, at[1], at[2]) >> at[0] & 1;
}

ASHLARI_INLINE const int8_t *ashlari_field_sample(const ashlari_field *field, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++)
        ASHLARI_ASSERT(at[axis] >= -field->reach && at[axis] <= 16 + field->reach);
    return field->values + ashlari_field_row_index(at[1], at[2]) * ASHLARI_FIELD_SIDE + at[0] +
           ASHLARI_FIELD_MARGIN;
}

/* The offset in `values` from one sample to the next along `axis`. */
ASHLARI_INLINE ptrdiff_t ashlari_field_step(int axis) {
    return axis == 0 ? 1 : axis == 1 ? ASHLARI_FIELD_SIDE : ASHLARI_FIELD_ROWS;
}

/* The chunk that holds a sample's cell. */
ASHLARI_INLINE ashlari_view ashlari_field_view(const ashlari_field *field, const int32_t at[3]) {
    return field->views[ashlari_neighbor_index(at[0] >> 4, at[1] >> 4, at[2] >> 4)];
}

/* False if the chunk at `offset` from the halo's own certainly has no surface. It looks only at
 * which materials the eight chunks that hold its samples have. */
bool ashlari_field_may_have_surface(const ashlar_halo *halo, const int32_t offset[3]);

/* Reads the field of the chunk at `offset`, with `reach` samples of margin. False if the surface
 * crosses no edge between samples 0 to 16; `values` is then left unset. */
bool ashlari_field_read(ashlari_field *field, const ashlar_halo *halo, const int32_t offset[3],
                        int32_t reach);

#endif
