/* The narrow phase: exact tests between one convex body and one axis-aligned box or one triangle.
 *
 * A body is a convex core (a box, a segment or a hull) grown by a radius. Overlaps are measured
 * with the separating axis test (SAT). Against a box, the candidate axes depend on the body alone
 * and are found once, here. distance.h has the tests of a box at rest, time_of_impact.h those in
 * motion, and triangle.h all those of a triangle.
 *
 * Lengths are in cells. Obstacles are given relative to the body's position, so tests are as
 * precise far from the origin as near it. */
#ifndef ASHLARI_COLLIDE_NARROW_BODY_H
#define ASHLARI_COLLIDE_NARROW_BODY_H

#include "collide/narrow/hull.h"

typedef struct ashlari_aabb {
    ashlari_vec3 min;
    ashlari_vec3 max;
} ashlari_aabb;

typedef struct ashlari_separation {
    double distance;     /* In an overlap it is negative: minus the penetration depth. */
    ashlari_vec3 normal; /* A unit vector from the obstacle to the body. */
} ashlari_separation;

/* Kinds up to ASHLARI_BODY_ROUND have an axis-aligned core and take fast paths. Append new ones. */
typedef enum ashlari_body_kind {
    ASHLARI_BODY_BOX,     /* Axis-aligned; also a point. */
    ASHLARI_BODY_ROUND,   /* A sphere, or a capsule along an axis: its core is a flat box. */
    ASHLARI_BODY_CAPSULE, /* Any other capsule. */
    ASHLARI_BODY_HULL     /* Oriented boxes too. */
} ashlari_body_kind;

/* A candidate separating axis. Each has a sign, so its opposite is another. */
typedef struct ashlari_sat_axis {
    ashlari_vec3 normal; /* From the box to the body. */
    double extent;       /* How far the body reaches against the normal. */
} ashlari_sat_axis;

/* The six faces of a box, the hull's faces, and its silhouette edges as seen along x, y and z. */
enum { ASHLARI_MAX_SAT_AXES = 6 + ASHLARI_MAX_HULL_FACES + 3 * 2 * ASHLAR_MAX_HULL_POINTS };

typedef struct ashlari_body {
    ashlari_body_kind kind;
    uint32_t sat_axis_count;
    ashlari_aabb aabb;
    ashlari_vec3 core; /* Half extents of a box or a round body, or half the axis of a capsule. */
    double radius;
    ashlari_vec3 center; /* A point well inside. */
    /* The first six are the normals of a box's faces, in the order of ashlar_face. They may be
     * `own_axes`, so a body must not be copied. */
    ashlari_sat_axis *sat_axes;
    const ashlari_hull *hull;         /* Set only for that kind. */
    ashlari_sat_axis own_axes[6 + 6]; /* Enough for any other: a capsule adds six. */
} ashlari_body;

/* What a hull or an oriented box needs besides. It is kept apart because it is large, and callers
 * that have no such body are short of stack. */
typedef struct ashlari_hull_storage {
    ashlari_hull hull;
    ashlari_sat_axis sat_axes[ASHLARI_MAX_SAT_AXES];
} ashlari_hull_storage;

/* Prepares a caller's shape, converting it to cells. False if the shape is invalid, or needs
 * `storage` and that is NULL. */
bool ashlari_body_init_any(ashlari_body *body, ashlari_hull_storage *storage,
                           const ashlar_shape *shape, double cell_size);

/* The same for an axis-aligned box, a sphere or a capsule. */
static inline bool ashlari_body_init(ashlari_body *body, const ashlar_shape *shape,
                                     double cell_size) {
    return ashlari_body_init_any(body, NULL, shape, cell_size);
}

void ashlari_body_init_cube(ashlari_body *body, double half_width);
void ashlari_body_init_point(ashlari_body *body);

ASHLARI_INLINE bool ashlari_body_is_point(const ashlari_body *body) {
    return body->kind == ASHLARI_BODY_BOX && body->core.at[0] == 0;
}

/* How far the body reaches against the unit vector `normal`. */
ASHLARI_INLINE double ashlari_body_extent(const ashlari_body *body, ashlari_vec3 normal) {
    if (body->kind == ASHLARI_BODY_HULL)
        return ashlari_hull_support(body->hull, vec3_scale(normal, -1));
    if (body->kind == ASHLARI_BODY_CAPSULE)
        return body->radius + fabs(vec3_dot(normal, body->core));
    double extent = body->radius;
    for (int axis = 0; axis < 3; axis++) extent += fabs(normal.at[axis]) * body->core.at[axis];
    return extent;
}

/* True if the body's AABB may hold many cubes of `size` cells that the body itself is far from. It
 * then pays to test such a cube as a whole before its cells. */
ASHLARI_INLINE bool ashlari_body_is_much_larger(const ashlari_body *body, int32_t size) {
    if (body->kind == ASHLARI_BODY_BOX) return false;
    const ashlari_vec3 width = vec3_sub(body->aabb.max, body->aabb.min);
    return width.at[0] + width.at[1] + width.at[2] > 6 * size;
}

/* The AABB of a cube of cells, relative to `position`. It is padded so that a test that culls the
 * cube never rounds away a hit on one of its cells. */
ASHLARI_INLINE ashlari_aabb ashlari_aabb_of_cube(const int32_t corner[3], int32_t size,
                                                 ashlari_vec3 position) {
    ASHLARI_ASSERT(size > 0);
    ashlari_aabb cube;
    for (int axis = 0; axis < 3; axis++) {
        const double min = corner[axis] - position.at[axis];
        cube.min.at[axis] = min - ASHLARI_SLOP / 4;
        cube.max.at[axis] = min + size + ASHLARI_SLOP / 4;
    }
    return cube;
}

/* The gap between the body and `box` when both are projected on an axis. Negative if they overlap
 * there. */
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

ASHLARI_INLINE ashlari_aabb ashlari_aabb_grow(const ashlari_aabb *box, double margin) {
    const ashlari_vec3 by = {{margin, margin, margin}};
    return (ashlari_aabb){vec3_sub(box->min, by), vec3_add(box->max, by)};
}

/* Bit n of `corner` chooses the maximum on axis n. */
ASHLARI_INLINE ashlari_vec3 ashlari_aabb_corner(const ashlari_aabb *box, int corner) {
    ASHLARI_ASSERT(corner >= 0 && corner < 8);
    ashlari_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = corner >> axis & 1 ? box->max.at[axis] : box->min.at[axis];
    return point;
}

#endif
