/* Obstacles: the convex parts that the solid world is cut into for shape queries.
 *
 * Each has a type, and the functions here choose the narrow phase for it, which in turn chooses by
 * the kind of body. So code above this folder deals with no pair of shapes by itself. Every type
 * has an AABB, a cell and a material. Lengths are in cells. */
#ifndef ASHLARI_COLLIDE_OBSTACLE_OBSTACLE_H
#define ASHLARI_COLLIDE_OBSTACLE_OBSTACLE_H

#include "collide/narrow/triangle.h"
#include "grid/snapshot/obstacles.h"

#include <ashlar/sweep.h>

typedef enum ashlari_obstacle_type {
    ASHLARI_OBSTACLE_BOX, /* One box of one cell. */
    /* A box of full cubes whose lowest is `cell`. They are all unknown or all solid, and the
     * materials of solid ones have not been looked up. See runs.h. */
    ASHLARI_OBSTACLE_RUN,
    ASHLARI_OBSTACLE_TRIANGLE, /* Of the smooth surface. `cell` is the solid that it is drawn for.
                                */
    /* The solid under that surface, which is an obstacle only to a body whose centre is in it. Its
     * corners are those of the nearest triangle, or all zero. See ground.h. */
    ASHLARI_OBSTACLE_GROUND
} ashlari_obstacle_type;

typedef struct ashlari_obstacle {
    int32_t cell[3];
    ashlari_obstacle_type type;
    ashlari_cell_obstacle part; /* Its `min` and `max` are the AABB, from the corner of `cell`. */
    float corners[3][3];        /* Of a triangle, from there too. Not set for a box or a run. */
} ashlari_obstacle;

/* False ends the visit. */
typedef bool ashlari_obstacle_visitor(void *user, const ashlari_obstacle *obstacle);

ASHLARI_INLINE bool ashlari_obstacle_is_unknown(const ashlari_obstacle *obstacle) {
    return obstacle->part.material == ASHLAR_UNKNOWN;
}

/* Relative to `position`. */
ASHLARI_INLINE ashlari_aabb ashlari_obstacle_aabb(const ashlari_obstacle *obstacle,
                                                  ashlari_vec3 position) {
    ashlari_aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = obstacle->cell[axis];
        box.min.at[axis] = corner + obstacle->part.min[axis] - position.at[axis];
        box.max.at[axis] = corner + obstacle->part.max[axis] - position.at[axis];
    }
    return box;
}

ASHLARI_INLINE ashlari_vec3 ashlari_obstacle_origin(const ashlari_obstacle *obstacle) {
    return (ashlari_vec3){{obstacle->cell[0], obstacle->cell[1], obstacle->cell[2]}};
}

/* Relative to `position`. The normal comes from the exact corners, so it does not depend on that.
 */
ASHLARI_INLINE ashlari_local_triangle ashlari_obstacle_triangle(const ashlari_obstacle *obstacle,
                                                                ashlari_vec3 position) {
    ASHLARI_ASSERT(obstacle->type >= ASHLARI_OBSTACLE_TRIANGLE);
    const ashlari_vec3 origin = vec3_sub(ashlari_obstacle_origin(obstacle), position);
    ashlari_vec3 corners[3];
    ASHLARI_UNROLL
    for (int i = 0; i < 3; i++) {
        const float *corner = obstacle->corners[i];
        corners[i] = (ashlari_vec3){{corner[0], corner[1], corner[2]}};
    }
    return (ashlari_local_triangle){
        {vec3_add(origin, corners[0]), vec3_add(origin, corners[1]), vec3_add(origin, corners[2])},
        vec3_normalize(
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])))};
}

/* When a body that moves from `start` hits the obstacle: a time from 0 to 1, ASHLARI_TOI_INSIDE or
 * ASHLARI_TOI_NEVER. An impact after `limit` may be reported as the last. */
double ashlari_obstacle_toi(const ashlari_body *body, const ashlari_obstacle *obstacle,
                            ashlari_vec3 start, ashlari_vec3 motion, double limit);

/* The signed distance, and the direction in which it is measured, as if the obstacle stood alone.
 * Beyond `max_distance` the distance may be too small, but it is still beyond. */
ashlari_separation ashlari_obstacle_separation(const ashlari_body *body,
                                               const ashlari_obstacle *obstacle,
                                               ashlari_vec3 position, double max_distance);

/* How far a body that is inside a box or a triangle must move along the unit vector `direction` to
 * be out of it. */
double ashlari_obstacle_depth_along(const ashlari_body *body, const ashlari_obstacle *obstacle,
                                    ashlari_vec3 position, ashlari_vec3 direction);

#endif
