/** @file
 *  The shapes of bodies, in world units, around the position that a query gives.
 *
 *  Every half extent and radius is from 2^-16 to ASHLAR_MAX_SHAPE_REACH cells, and no part of a
 *  shape lies further than that from its position on any axis. A hull is 2^-15 cell thick or
 *  more. */
#ifndef ASHLAR_SHAPE_H
#define ASHLAR_SHAPE_H

#include "base.h"

enum {
    ASHLAR_MAX_SHAPE_REACH = 256, /**< In cells from a shape's position. */
    ASHLAR_MAX_HULL_POINTS = 32   /**< For ashlar_hull_init(). */
};

/** A convex hull, prepared once. The caller owns the storage, and may copy or drop it at any
 *  time. */
typedef struct ashlar_hull {
    uint64_t opaque[512];
} ashlar_hull;

/** Prepares the hull of 4 to ASHLAR_MAX_HULL_POINTS points that do not lie in one plane. `points`
 *  holds x, y and z for each. Any thread. */
ASHLAR_API ashlar_status ashlar_hull_init(ashlar_hull *hull, const double *points, size_t count,
                                          ashlar_error *error);

/** Each kind names the fields of ::ashlar_shape that it uses. */
typedef uint32_t ashlar_shape_kind;
enum {
    ASHLAR_SHAPE_BOX = 1,     /**< `half_extents`, and `rotation` for an oriented one. */
    ASHLAR_SHAPE_SPHERE = 2,  /**< `radius`. */
    ASHLAR_SHAPE_CAPSULE = 3, /**< `radius`, around the segment from -`half_axis` to +that. */
    ASHLAR_SHAPE_HULL = 4     /**< `hull`, and `rotation`. */
};

/** The shape of a body. Fields that its kind does not name are zero. */
typedef struct ashlar_shape {
    ashlar_shape_kind kind;
    uint32_t reserved;
    double half_extents[3];
    double half_axis[3];
    double radius;
    double rotation[4]; /**< A quaternion x, y, z, w of any length. All zeros is no rotation. */
    const ashlar_hull *hull;
    const void *reserved_pointer;
} ashlar_shape;

#endif
