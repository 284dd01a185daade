/* A shape in cells, prepared for tests against axis-aligned boxes.
 *
 * Every body is a convex core grown by a radius. All tests are relative to the body's position, so
 * they are as precise far from the origin as near it. */
#ifndef ASHLARI_COLLIDE_NARROW_BODY_H
#define ASHLARI_COLLIDE_NARROW_BODY_H

#include "collide/narrow/hull.h"

typedef struct ashlari_aabb {
    ashlari_vec3 min;
    ashlari_vec3 max;
} ashlari_aabb;

typedef enum ashlari_body_kind {
    ASHLARI_BODY_BOX,     /* Axis-aligned; also a point. */
    ASHLARI_BODY_ROUND,   /* A sphere, or a capsule along an axis: its core is a flat box. */
    ASHLARI_BODY_CAPSULE, /* Any other capsule. */
    ASHLARI_BODY_HULL     /* Oriented boxes too. */
} ashlari_body_kind;

/* A direction that may part the body from a box, and how far the body extends against it. */
typedef struct ashlari_sat_axis {
    ashlari_vec3 normal; /* From the box to the body. */
    double extent;
} ashlari_sat_axis;

/* The axes, the faces, and the outline's edges as seen along each axis. */
enum { ASHLARI_MAX_SAT_AXES = 6 + ASHLARI_MAX_HULL_FACES + 3 * 2 * ASHLAR_MAX_HULL_POINTS };

typedef struct ashlari_body {
    ashlari_body_kind kind;
    uint32_t sat_axis_count;
    ashlari_aabb aabb;
    ashlari_vec3 core; /* Half extents of a box or a round body; half the axis of a capsule. */
    double radius;
    ashlari_vec3 center; /* A point well inside. */
    /* All that the separating-axis test of the core needs. The first six are a box's faces. */
    ashlari_sat_axis sat_axes[ASHLARI_MAX_SAT_AXES];
    ashlari_hull hull;
} ashlari_body;

/* False if the shape is invalid. */
bool ashlari_body_init(ashlari_body *body, const ashlar_shape *shape, double cell_size);
void ashlari_body_init_point(ashlari_body *body);

/* Whether the body's bounds may hold many cubes of `size` cells that the body is far from, so that
 * it pays to test such a cube as a whole before its cells. */
ASHLARI_INLINE bool ashlari_body_is_much_larger(const ashlari_body *body, int32_t size) {
    if (body->kind == ASHLARI_BODY_BOX) return false;
    const ashlari_vec3 width = vec3_sub(body->aabb.max, body->aabb.min);
    return width.at[0] + width.at[1] + width.at[2] > 6 * size;
}

/* A cube of cells, relative to `position`, and wider by more than any test of it rounds. */
ASHLARI_INLINE ashlari_aabb ashlari_aabb_of_cube(const int32_t corner[3], int32_t size,
                                                 ashlari_vec3 position) {
    ashlari_aabb cube;
    for (int axis = 0; axis < 3; axis++) {
        const double min = corner[axis] - position.at[axis];
        cube.min.at[axis] = min - ASHLARI_SLOP / 4;
        cube.max.at[axis] = min + size + ASHLARI_SLOP / 4;
    }
    return cube;
}

/* The gap between the body and `box` along a side's normal. */
ASHLARI_INLINE double ashlari_sat_separation(const ashlari_sat_axis *sat_axis,
                                             const ashlari_aabb *box) {
    double furthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double along = sat_axis->normal.at[axis];
        furthest += ashlari_fmax(along * box->min.at[axis], along * box->max.at[axis]);
    }
    return -furthest - sat_axis->extent;
}

ASHLARI_INLINE ashlari_aabb ashlari_aabb_translate(const ashlari_aabb *box, ashlari_vec3 by,
                                                   double scale) {
    return (ashlari_aabb){vec3_move(box->min, by, scale), vec3_move(box->max, by, scale)};
}

/* Bit n of `corner` picks the high side on axis n. */
ASHLARI_INLINE ashlari_vec3 ashlari_aabb_corner(const ashlari_aabb *box, int corner) {
    ashlari_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = corner >> axis & 1 ? box->max.at[axis] : box->min.at[axis];
    return point;
}

#endif
