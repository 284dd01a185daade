/* From a body and an obstacle to a touch, whose normal leans on no buried face. */
#ifndef ASHLARI_COLLIDE_QUERY_CONTACT_H
#define ASHLARI_COLLIDE_QUERY_CONTACT_H

#include "collide/query/shape_query.h"

/* A surface is named by the planes that it lies in: one for a face, two for an edge. */
ASHLARI_INLINE uint64_t ashlari_surface_add(uint64_t surface, const ashlari_obstacle *obstacle,
                                            int axis, bool positive) {
    const float side = positive ? obstacle->part.max[axis] : obstacle->part.min[axis];
    const int64_t plane = (int64_t)obstacle->cell[axis] * 65536 + (int32_t)(side * 65536);
    const uint64_t name = (uint64_t)(plane * 16 + 2 * axis + positive + 1) +
                          (ashlari_obstacle_is_unknown(obstacle) ? 8 : 0);
    surface = (surface ^ name) * 0x9E3779B97F4A7C15U;
    return surface ^ surface >> 29;
}

ASHLARI_INLINE void ashlari_touch_set_obstacle(ashlar_touch *touch,
                                               const ashlari_obstacle *obstacle) {
    touch->overlay = obstacle->part.overlay;
    memcpy(touch->cell, obstacle->cell, sizeof touch->cell);
    touch->material = obstacle->part.material;
    touch->box = obstacle->part.box;
    touch->reserved = 0;
}

/* For a sweep that meets `obstacle` at `t`. */
void ashlari_describe_impact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                             ashlari_vec3 start, ashlari_vec3 motion, double t,
                             ashlar_touch *out_touch);

/* For a body at rest; the distance stays in cells. False if the obstacle is hidden from the body by
 * others. The normal is then what is left of it, which in an overlap may be zero. */
bool ashlari_describe_contact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                              ashlari_vec3 position, ashlar_touch *out_touch);

#endif
