/* Obstacles: the convex parts that the solid world is cut into for shape queries.
 *
 * Each has a type, and the functions here choose the narrow phase for it, which in turn chooses by
 * the kind of body. So code above this folder deals with no pair of shapes by itself. Every type
 * has an AABB, a cell and a material. Lengths are in cells. */
#ifndef ASHLARI_COLLIDE_OBSTACLE_OBSTACLE_H
#define ASHLARI_COLLIDE_OBSTACLE_OBSTACLE_H

#include "collide/narrow/body.h"
#include "grid/snapshot/obstacles.h"

typedef enum ashlari_obstacle_type {
    ASHLARI_OBSTACLE_BOX, /* One box of one cell. */
    /* A box of full cubes whose lowest is `cell`. They are all unknown or all solid, and the
     * materials of solid ones have not been looked up. See runs.h. */
    ASHLARI_OBSTACLE_RUN
} ashlari_obstacle_type;

typedef struct ashlari_obstacle {
    int32_t cell[3];
    ashlari_obstacle_type type;
    ashlari_cell_obstacle part; /* Its `min` and `max` are the AABB, from the corner of `cell`. */
} ashlari_obstacle;

/* False ends the visit. */
typedef bool ashlari_obstacle_visitor(void *user, const ashlari_obstacle *obstacle);

/* The boxes with which a cell stops a body. */
ASHLARI_INLINE ashlari_cell_obstacles ashlari_boxes_in_cell(const ashlar_snapshot *snapshot,
                                                            const ashlari_filter *filter,
                                                            ashlari_view view,
                                                            const int32_t cell[3]) {
    return ashlari_obstacles_at(snapshot, filter, view, cell);
}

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

/* When a body that moves from `start` hits the obstacle: a time from 0 to 1, ASHLARI_TOI_INSIDE or
 * ASHLARI_TOI_NEVER. An impact after `limit` may be reported as the last. */
double ashlari_obstacle_toi(const ashlari_body *body, const ashlari_obstacle *obstacle,
                            ashlari_vec3 start, ashlari_vec3 motion, double limit);

/* The signed distance, and the direction in which it is measured, as if the obstacle stood alone.
 * Beyond `max_distance` the distance may be too small, but it is still beyond. */
ashlari_separation ashlari_obstacle_separation(const ashlari_body *body,
                                               const ashlari_obstacle *obstacle,
                                               ashlari_vec3 position, double max_distance);

#endif
