/* The corners of a face: their order, and their shade. */
#ifndef ASHLARI_MESH_BUFFERS_CORNERS_H
#define ASHLARI_MESH_BUFFERS_CORNERS_H

#include "base/platform/compiler.h"

#include <ashlar/mesh.h>
#include <stdbool.h>

/* The axis from corner 0 to corner 1, and that from corner 0 to corner 3. */
ASHLARI_INLINE int ashlari_first_edge_axis(int face) {
    return (face / 2 + 2 - (face & 1)) % 3;
}

ASHLARI_INLINE int ashlari_last_edge_axis(int face) {
    return (face / 2 + 1 + (face & 1)) % 3;
}

ASHLARI_INLINE bool ashlari_corner_is_high(int face, int corner, int axis) {
    if (axis == ashlari_first_edge_axis(face)) return corner == 1 || corner == 2;
    return axis == ashlari_last_edge_axis(face) && corner >= 2;
}

/* A sample is a cell as shading sees it: 0 for an opaque cube, and else this plus its light. A sum
 * of up to four holds both their light and how many are open. */
enum { ASHLARI_OPEN_SHIFT = 10, ASHLARI_OPEN = 1 << ASHLARI_OPEN_SHIFT, ASHLARI_FULL_LIGHT = 255 };

#define ASHLARI_NO_SHADE ((ashlar_shade){{255, 255, 255, 255}, 0, 0, 0})

/* The rounded mean light of a sum of samples, of which one at least is open. */
ASHLARI_INLINE uint16_t ashlari_mean_light(uint16_t sum) {
    const uint16_t count = sum >> ASHLARI_OPEN_SHIFT;
    const uint16_t twice = (uint16_t)(2 * (sum & (ASHLARI_OPEN - 1)) + count);
    /* 2^15 over the count. Vector units multiply, but do not divide. */
    const uint16_t share = count == 1 ? 32768 : count == 2 ? 16384 : count == 3 ? 10923 : 8192;
    return (uint16_t)((uint32_t)twice * share >> 16);
}

/* A face's ashlar_shade::occlusion, with its diagonal above, if the light is even. The index has a
 * bit for each opaque cube of the nine cells before the face: a + 3 * b, each counted from -1. In
 * table 0, `a` runs along the face's first edge; in table 1, `b` does. */
extern const uint16_t ashlari_occlusion_tables[2][512];

#endif
