/* The marching cubes case table: the contour loops of one cube, for each pattern of signs at its
 * corners. See contour.h for the terms. */
#ifndef ASHLARI_SURFACE_CUBE_CASE_H
#define ASHLARI_SURFACE_CUBE_CASE_H

#include "surface/field.h"

/* Three edges start at each of a chunk's 17^3 samples. ashlari_edge_index() numbers them. */
enum { ASHLARI_UNIT_EDGES = 3 * 17 * 17 * 17 };

ASHLARI_INLINE int32_t ashlari_edge_index(int32_t x, int32_t y, int32_t z, int axis) {
    return 3 * (x + 17 * (y + 17 * z)) + axis;
}

/* Bits of ashlari_contour_segment::flags. */
enum {
    ASHLARI_SEGMENT_COMPLEX_SQUARE = 1, /* Its square has another segment, or a subdivided side. */
    ASHLARI_SEGMENT_SAME_SIDE = 2       /* Both its ends lie on one side of its square. */
};

enum { ASHLARI_MAX_CUBE_CORNERS = 3 * 5 }; /* Of the triangles in one regular cube. */

/* The loops of a regular cube, one after another. Each array of 12 has an entry for each segment,
 * which describes the edge where it starts and the face that it crosses. */
typedef struct ashlari_cube_case {
    /* The triangles of marching cubes: a fan for each loop, as entries of `offsets`. The unused
     * corners repeat the first, so that they can be read without counting. */
    uint16_t corners[ASHLARI_MAX_CUBE_CORNERS];
    uint8_t corner_count;
    uint8_t loop_lengths[5]; /* Ended by 0. */
    uint8_t edges[12];       /* axis + 3 * the edge's low corner. */
    uint16_t offsets[12];    /* ashlari_edge_index() relative to the cube, at LOD 0. */
    ashlar_face faces[12];
    uint8_t flags[12];
} ashlari_cube_case;

/* Computes one case. Bit x + 2 * y + 4 * z of `signs` is set if that corner is inside. */
void ashlari_cube_case_derive(uint32_t signs, ashlari_cube_case *out_case);

#endif
