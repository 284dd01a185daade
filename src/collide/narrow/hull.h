/* The content of an ashlar_hull: a convex polyhedron as points, face planes and edges. */
#ifndef ASHLARI_COLLIDE_NARROW_HULL_H
#define ASHLARI_COLLIDE_NARROW_HULL_H

#include "base/assertion.h"
#include "base/vec3.h"
#include "collide/narrow/tolerances.h"

#include <ashlar/shape.h>
#include <stdbool.h>

enum { ASHLARI_MAX_HULL_FACES = 2 * ASHLAR_MAX_HULL_POINTS - 4, ASHLARI_MAX_HULL_EDGES = 180 };

/* The half-space of points p with dot(normal, p) <= offset. The normal is a unit vector. */
typedef struct ashlari_plane {
    ashlari_vec3 normal;
    double offset;
} ashlari_plane;

typedef struct ashlari_hull {
    uint32_t prepared;
    uint32_t point_count;
    uint32_t face_count;
    uint32_t edge_count;
    ashlari_vec3 points[ASHLAR_MAX_HULL_POINTS];
    ashlari_plane faces[ASHLARI_MAX_HULL_FACES];
    uint8_t edges[ASHLARI_MAX_HULL_EDGES][2];
} ashlari_hull;

/* Copies a caller's hull. False if it is NULL or was never prepared. */
bool ashlari_hull_read(const ashlar_hull *given, ashlari_hull *out_hull);

void ashlari_hull_of_box(ashlari_vec3 half_extents, ashlari_hull *out_hull);

/* The support function: the greatest dot(direction, p) of any point p in the hull. */
double ashlari_hull_support(const ashlari_hull *hull, ashlari_vec3 direction);

#endif
