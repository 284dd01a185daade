/** @file
 *  Collision shapes for sweeps and the mover: box, sphere, capsule and convex hull.
 *
 *  Fill in an ::ashlar_shape directly. Only a hull needs preparation, with ashlar_hull_init().
 *  Shapes are in world units, relative to the position that you pass to a query.
 *
 *  Every half extent and radius must be from 2^-16 to ASHLAR_MAX_SHAPE_REACH cells. No part of a
 *  shape may be further than that maximum from its position, on any axis. A hull must be at least
 *  2^-15 cell thick. */
#ifndef ASHLAR_SHAPE_H
#define ASHLAR_SHAPE_H

#include "base.h"

enum {
    ASHLAR_MAX_SHAPE_REACH = 256, /**< In cells from a shape's position. */
    ASHLAR_MAX_HULL_POINTS = 32   /**< For ashlar_hull_init(). */
};

/** A convex hull, prepared once for any number of queries. The caller owns the storage, and may
 *  copy or discard it at any time. */
typedef struct ashlar_hull {
    uint64_t opaque[512];
} ashlar_hull;

/** Computes the convex hull of 4 to ASHLAR_MAX_HULL_POINTS points, which must not be coplanar.
 *  `points` holds x, y and z for each. Any thread. */
ASHLAR_API ashlar_status ashlar_hull_init(ashlar_hull *hull, const double *points, size_t count,
                                          ashlar_error *error);

/** The type of a shape. Each value lists the fields of ::ashlar_shape that it uses. */
typedef uint32_t ashlar_shape_kind;
enum {
    ASHLAR_SHAPE_BOX = 1, /**< `half_extents` for an AABB, plus `rotation` for an oriented box. */
    ASHLAR_SHAPE_SPHERE = 2, /**< `radius`. */
    /** `radius`, around the segment from -`half_axis` to +`half_axis`. */
    ASHLAR_SHAPE_CAPSULE = 3,
    ASHLAR_SHAPE_HULL = 4 /**< `hull`, and `rotation`. */
};

/** The collision shape of a body. Fields that its kind does not use must be zero. */
typedef struct ashlar_shape {
    ashlar_shape_kind kind;
    uint32_t reserved;
    double half_extents[3];
    double half_axis[3];
    double radius;
    /** A quaternion x, y, z, w, which need not be normalized. All zeros means no rotation. */
    double rotation[4];
    const ashlar_hull *hull;
    const void *reserved_pointer;
} ashlar_shape;

#endif
