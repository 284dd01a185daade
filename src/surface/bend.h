/* A bend is an extra vertex on a segment. Two chunks may share the segment's face, so the vertex
 * must not depend on which of them asks. */
#ifndef ASHLARI_SURFACE_BEND_H
#define ASHLARI_SURFACE_BEND_H

#include "surface/points.h"

typedef enum ashlari_bend { ASHLARI_STRAIGHT, ASHLARI_BOWED, ASHLARI_CREASED } ashlari_bend;

/* Orders points by position, so that both chunks take a segment's ends in the same order. */
static inline bool ashlari_comes_first(const ashlar_vertex *a, const ashlar_vertex *b) {
    int axis = 0;
    while (axis < 2 && a->position[axis] == b->position[axis]) axis++;
    return a->position[axis] < b->position[axis];
}

/* Decides whether a segment bends on its way to the crossing `end`, and where. It is
 * ASHLARI_CREASED if a crease or the rim of a bank passes through its square, and otherwise
 * ASHLARI_BOWED if it would lie along one side of the square. */
ashlari_bend ashlari_find_bend(const ashlari_hermite_data *points,
                               const ashlari_contour_segment *segment, uint32_t end,
                               float out_position[3]);

#endif
