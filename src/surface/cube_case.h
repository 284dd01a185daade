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
    ASHLARI_SEGMENT_SAME_SIDE = 2,      /* Both its ends lie on one side of its square. */
    ASHLARI_SEGMENT_BANK = 4 /* The ground in its square must meet a block: see bank.h. */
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

/* The loops of each case. Bit x + 2 * y + 4 * z of its index is set if that corner is inside. Each
 * hexadecimal digit, from the lowest up, is an index into ashlari_packed_edges, and a 0 ends a
 * loop.
 *
 * A loop starts at the apex of its triangle fan, which is on no face that the loop crosses twice. A
 * fan from such a face could put a diagonal in it, and the next cube could put the same one there.
 */
extern const uint64_t ashlari_packed_cases[256];
extern const uint8_t ashlari_packed_edges[13]; /* As in ashlari_cube_case::edges. */

/* A bit for each corner of a cube that is on `face`. */
ASHLARI_INLINE uint32_t ashlari_face_corners(ashlar_face face) {
    static const uint8_t corners[6] = {0x55, 0xAA, 0x33, 0xCC, 0x0F, 0xF0};
    return corners[face];
}

/* Whether the signs alternate around a face, so that two segments cross it. */
ASHLARI_INLINE bool ashlari_face_is_ambiguous(uint32_t signs, ashlar_face face) {
    const uint32_t odd_corners = 0x96;
    const uint32_t corners = ashlari_face_corners(face);
    const uint32_t differing = (signs ^ odd_corners) & corners;
    return differing == 0 || differing == corners;
}

/* Unpacks one case. */
void ashlari_cube_case_derive(uint32_t signs, ashlari_cube_case *out_case);

#endif
