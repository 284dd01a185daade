/* The four corners of a block's face: their order, and the arithmetic of their shading.
 *
 * Corner 0 is the lowest on both axes of the face. The others follow counter-clockwise, as seen
 * from the front. */
#ifndef ASHLARI_MESH_BUFFERS_CORNERS_H
#define ASHLARI_MESH_BUFFERS_CORNERS_H

#include "base/platform/compiler.h"

#include <ashlar/mesh.h>
#include <stdbool.h>

/* The axis of the edge from corner 0 to corner 1. */
ASHLARI_INLINE int ashlari_first_edge_axis(int face) {
    return (face / 2 + 2 - (face & 1)) % 3;
}

/* The axis of the edge from corner 0 to corner 3. */
ASHLARI_INLINE int ashlari_last_edge_axis(int face) {
    return (face / 2 + 1 + (face & 1)) % 3;
}

/* Whether a corner is at the face's maximum on `axis`. False for the axis of its normal. */
ASHLARI_INLINE bool ashlari_corner_is_high(int face, int corner, int axis) {
    if (axis == ashlari_first_edge_axis(face)) return corner == 1 || corner == 2;
    return axis == ashlari_last_edge_axis(face) && corner >= 2;
}

/* A shading sample describes one cell: 0 for an opaque cube, and otherwise ASHLARI_OPEN plus the
 * cell's light. So a sum of up to four samples has their total light in its low ten bits, and the
 * number of open cells above them. */
enum { ASHLARI_OPEN_SHIFT = 10, ASHLARI_OPEN = 1 << ASHLARI_OPEN_SHIFT, ASHLARI_FULL_LIGHT = 255 };

#define ASHLARI_NO_SHADE ((ashlar_shade){{255, 255, 255, 255}, 0, 0, 0})

ASHLARI_INLINE uint8_t ashlari_brightest(ashlar_vertex_light light) {
    const uint8_t *c = light.channels;
    const uint8_t pairs[2] = {c[0] > c[1] ? c[0] : c[1], c[2] > c[3] ? c[2] : c[3]};
    return pairs[0] > pairs[1] ? pairs[0] : pairs[1];
}

/* The mean light of the open cells in a sum of samples, rounded. Meaningless if none is open. */
ASHLARI_INLINE uint16_t ashlari_mean_light(uint16_t sum) {
    const uint16_t count = sum >> ASHLARI_OPEN_SHIFT;
    const uint16_t twice = (uint16_t)(2 * (sum & (ASHLARI_OPEN - 1)) + count);
    /* 2^15 / count, since vector units can multiply but not divide. */
    const uint16_t reciprocal = count == 1 ? 32768 : count == 2 ? 16384 : count == 3 ? 10923 : 8192;
    return (uint16_t)((uint32_t)twice * reciprocal >> 16);
}

#endif
