/* A shape in cells, prepared for tests against axis-aligned boxes.
 *
 * Every body is a convex core grown by a radius. All tests are relative to the body's position, so
 * they are as precise far from the origin as near it. */
#ifndef ASHLARI_COLLIDE_NARROW_BODY_H
#define ASHLARI_COLLIDE_NARROW_BODY_H

#include "collide/narrow/hull.h"

/* A penetration up to this deep is a touch. */
#define ASHLARI_SLOP 0x1p-20

typedef struct ashlari_bounds {
    ashlari_vec3 low;
    ashlari_vec3 high;
} ashlari_bounds;

typedef enum ashlari_body_kind {
    ASHLARI_BODY_BOX,     /* Axis-aligned; also a point. */
    ASHLARI_BODY_ROUND,   /* A sphere, or a capsule along an axis: its core is a flat box. */
    ASHLARI_BODY_CAPSULE, /* Any other capsule. */
    ASHLARI_BODY_HULL     /* Oriented boxes too. */
} ashlari_body_kind;

/* A direction that may part the body from a box, and how far the body extends against it. */
typedef struct ashlari_side {
    ashlari_vec3 normal; /* From the box to the body. */
    double reach;
} ashlari_side;

/* The axes, the faces, and the outline's edges as seen along each axis. */
enum { ASHLARI_MAX_SIDES = 6 + ASHLARI_MAX_HULL_FACES + 3 * 2 * ASHLAR_MAX_HULL_POINTS };

typedef struct ashlari_body {
    ashlari_body_kind kind;
    uint32_t side_count;
    ashlari_bounds bounds;
    ashlari_vec3 core; /* Half extents of a box or a round body; half the axis of a capsule. */
    double radius;
    ashlari_vec3 center; /* A point well inside. */
    /* All that the separating-axis test of the core needs. The first six are a box's faces. */
    ashlari_side sides[ASHLARI_MAX_SIDES];
    ashlari_hull hull;
} ashlari_body;

/* False if the shape is invalid. */
bool ashlari_body_init(ashlari_body *body, const ashlar_shape *shape, double cell_size);
void ashlari_body_init_point(ashlari_body *body);

/* Whether the body's bounds may hold many cubes of `size` cells that the body is far from, so that
 * it pays to test such a cube as a whole before its cells. */
ASHLARI_INLINE bool ashlari_body_dwarfs(const ashlari_body *body, int32_t size) {
    if (body->kind == ASHLARI_BODY_BOX) return false;
    const ashlari_vec3 width = vec3_sub(body->bounds.high, body->bounds.low);
    return width.at[0] + width.at[1] + width.at[2] > 6 * size;
}

/* A cube of cells, relative to `position`, and wider by more than any test of it rounds. */
ASHLARI_INLINE ashlari_bounds ashlari_bounds_around(const int32_t corner[3], int32_t size,
                                                    ashlari_vec3 position) {
    ashlari_bounds cube;
    for (int axis = 0; axis < 3; axis++) {
        const double low = corner[axis] - position.at[axis];
        cube.low.at[axis] = low - ASHLARI_SLOP / 4;
        cube.high.at[axis] = low + size + ASHLARI_SLOP / 4;
    }
    return cube;
}

/* The gap between the body and `box` along a side's normal. */
ASHLARI_INLINE double ashlari_side_gap(const ashlari_side *side, const ashlari_bounds *box) {
    double furthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double along = side->normal.at[axis];
        furthest += ashlari_fmax(along * box->low.at[axis], along * box->high.at[axis]);
    }
    return -furthest - side->reach;
}

ASHLARI_INLINE ashlari_bounds ashlari_bounds_move(const ashlari_bounds *box, ashlari_vec3 by,
                                                  double scale) {
    return (ashlari_bounds){vec3_move(box->low, by, scale), vec3_move(box->high, by, scale)};
}

/* Bit n of `corner` picks the high side on axis n. */
ASHLARI_INLINE ashlari_vec3 ashlari_bounds_corner(const ashlari_bounds *box, int corner) {
    ashlari_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = corner >> axis & 1 ? box->high.at[axis] : box->low.at[axis];
    return point;
}

#endif
