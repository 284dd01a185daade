/* The signed distance, the nearest points and the contact point of a body and one box, which is
 * given relative to the body. */
#ifndef ASHLARI_COLLIDE_NARROW_DISTANCE_H
#define ASHLARI_COLLIDE_NARROW_DISTANCE_H

#include "collide/narrow/body.h"

typedef struct ashlari_distance {
    double distance; /* In an overlap it is negative: minus the penetration depth. */
    /* From the nearest point of the box to that of the core. Zero if the core touches or enters the
     * box. */
    ashlari_vec3 offset;
    ashlari_vec3 point; /* The nearest point of the box. Valid unless `offset` is zero. */
} ashlari_distance;

ashlari_distance ashlari_distance_to_box(const ashlari_body *body, const ashlari_aabb *box);

/* The unit vector from `box` to the body along which `result` was measured. */
ashlari_vec3 ashlari_distance_normal(const ashlari_body *body, const ashlari_aabb *box,
                                     const ashlari_distance *result);

/* The gap between the two when projected on `normal`, a unit vector from the box to the body. It
 * never exceeds their distance. */
double ashlari_separation_along(const ashlari_body *body, const ashlari_aabb *box,
                                ashlari_vec3 normal);

/* The distance from a line segment to a box. It is zero, not negative, if they intersect. */
ashlari_distance ashlari_segment_distance(ashlari_vec3 from, ashlari_vec3 to,
                                          const ashlari_aabb *box);

/* Where the body meets `box`, on the face, edge or corner that `normal` points out of. */
ashlari_vec3 ashlari_contact_point(const ashlari_body *body, const ashlari_aabb *box,
                                   ashlari_vec3 normal);

#endif
