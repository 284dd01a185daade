/* Contact generation: fills in an ashlar_touch for a body and an obstacle.
 *
 * A floor of many boxes has internal edges, whose normals would snag a sliding body (ghost
 * collisions). So a face that another obstacle covers is buried, and adds nothing to a normal. */
#ifndef ASHLARI_COLLIDE_QUERY_CONTACT_H
#define ASHLARI_COLLIDE_QUERY_CONTACT_H

#include "collide/query/shape_query.h"

ASHLARI_INLINE uint64_t ashlari_surface_mix(uint64_t surface, uint64_t name) {
    surface = (surface ^ name) * 0x9E3779B97F4A7C15U;
    return surface ^ surface >> 29;
}

/* Adds one plane to the id of a surface. The id is a hash of the planes that a contact lies in: one
 * for a face, two for an edge and three for a corner. */
ASHLARI_INLINE uint64_t ashlari_surface_add(uint64_t surface, const ashlari_obstacle *obstacle,
                                            int axis, bool positive) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3);
    const float side = positive ? obstacle->part.max[axis] : obstacle->part.min[axis];
    const int64_t plane = (int64_t)obstacle->cell[axis] * 65536 + (int32_t)(side * 65536);
    const uint64_t name = (uint64_t)(plane * 16 + 2 * axis + positive + 1) +
                          (ashlari_obstacle_is_unknown(obstacle) ? 8 : 0);
    return ashlari_surface_mix(surface, name);
}

ASHLARI_INLINE void ashlari_touch_set_obstacle(ashlar_touch *touch,
                                               const ashlari_obstacle *obstacle) {
    touch->overlay = obstacle->part.overlay;
    memcpy(touch->cell, obstacle->cell, sizeof touch->cell);
    touch->material = obstacle->part.material;
    touch->box = obstacle->part.box;
    touch->reserved = 0;
}

/* The contact of a sweep that hits `obstacle` at time `t`. */
void ashlari_describe_impact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                             ashlari_vec3 start, ashlari_vec3 motion, double t,
                             ashlar_touch *out_touch);

/* What a sweep gives for a body that plainly rests on the top of a box or a run, with its centre at
 * `center`. */
void ashlari_describe_top(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                          const double center[3], int up, ashlar_touch *out_touch);

/* The contact of a body at rest. Its distance is left in cells. Returns false if the obstacle is
 * buried where the body meets it. The normal then lacks its buried components, and in an overlap it
 * may be zero. */
bool ashlari_describe_contact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                              ashlari_vec3 position, ashlar_touch *out_touch);

#endif
