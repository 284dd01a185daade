/* The distance between a body and one box, which is given relative to it. */
#ifndef ASHLARI_COLLIDE_NARROW_DISTANCE_H
#define ASHLARI_COLLIDE_NARROW_DISTANCE_H

#include "collide/narrow/body.h"

typedef struct ashlari_distance {
    double distance; /* Negative for an overlap: minus the shortest move that would end it. */
    /* From the box's nearest point to the core's. Zero if the core touches or enters the box. */
    ashlari_vec3 offset;
    ashlari_vec3 point; /* That point of the box, unless `offset` is zero. */
} ashlari_distance;

ashlari_distance ashlari_distance_to_box(const ashlari_body *body, const ashlari_aabb *box);

/* The unit vector from `box` to the body along which `gap` was measured. */
ashlari_vec3 ashlari_distance_normal(const ashlari_body *body, const ashlari_aabb *box,
                                     const ashlari_distance *gap);

/* The gap along a unit vector from the box to the body. None is wider than their distance. */
double ashlari_separation_along(const ashlari_body *body, const ashlari_aabb *box,
                                ashlari_vec3 normal);

/* The distance from a segment to a box, with no radius and no depth. */
ashlari_distance ashlari_segment_distance(ashlari_vec3 from, ashlari_vec3 to,
                                          const ashlari_aabb *box);

/* The point of `box`, on the faces that `normal` leans on, where the body meets it. */
ashlari_vec3 ashlari_contact_point(const ashlari_body *body, const ashlari_aabb *box,
                                   ashlari_vec3 normal);

#endif
