/* Sutherland-Hodgman clipping, which finds the part of a face that a body touches. */
#ifndef ASHLARI_COLLIDE_NARROW_POLYGON_H
#define ASHLARI_COLLIDE_NARROW_POLYGON_H

#include "collide/narrow/hull.h"

/* A face of a box or a triangle, and one more corner for each plane of a hull. */
enum { ASHLARI_MAX_POLYGON_CORNERS = 4 + ASHLARI_MAX_HULL_FACES };

typedef struct ashlari_polygon {
    uint32_t count;
    ashlari_vec3 corners[ASHLARI_MAX_POLYGON_CORNERS];
} ashlari_polygon;

/* Keeps what is behind `plane`, moved out by `margin`. If that would leave nothing, the plane is
 * moved further, and the extra distance is returned. */
double ashlari_polygon_clip(ashlari_polygon *polygon, const ashlari_plane *plane, double margin);

/* The mean of the corners. */
ashlari_vec3 ashlari_polygon_middle(const ashlari_polygon *polygon);

#endif
