/** @file
 *  Rays, the policies that say what a touch means, and the cells along a ray.
 *
 *  Which cell comes next is decided exactly for the doubles given, after they are divided by the
 *  cell size. Denormals count as zero. Everything here may be called from any thread, needs no
 *  world, and never allocates. */
#ifndef ASHLAR_TRAVERSAL_H
#define ASHLAR_TRAVERSAL_H

#include "space.h"

/** The points `origin + t * direction` for t from 0 to `end`, in world units.
 *
 *  The origin lies strictly within the range of cells, and a ray that leaves it ends there. */
typedef struct ashlar_ray {
    double origin[3];
    double direction[3]; /**< Any finite length. Zero asks about the origin alone. */
    double end;          /**< 0 or more; may be INFINITY. A segment is `to - from` with end 1. */
} ashlar_ray;

/** What counts where a ray passes exactly through an edge or a vertex. */
typedef uint32_t ashlar_contact;
enum {
    /** Step the tied axes one by one in this order. No ray slips between two cells. */
    ASHLAR_CONTACT_XYZ = 0,
    ASHLAR_CONTACT_XZY = 1,
    ASHLAR_CONTACT_YXZ = 2,
    ASHLAR_CONTACT_YZX = 3,
    ASHLAR_CONTACT_ZXY = 4,
    ASHLAR_CONTACT_ZYX = 5,
    ASHLAR_CONTACT_INTERIOR = 6,  /**< Only cells that are crossed for a positive length. */
    ASHLAR_CONTACT_SUPERCOVER = 7 /**< Every cell that is touched. */
};

/** Which side counts for a ray that lies in a grid plane, or in a face of a partial shape. */
typedef uint32_t ashlar_plane;
enum {
    ASHLAR_PLANE_HIGH = 0,
    ASHLAR_PLANE_LOW = 1,
    ASHLAR_PLANE_BOTH = 2,
    /** Stop only where all sides are full cubes. For casts with ASHLAR_CONTACT_INTERIOR. */
    ASHLAR_PLANE_BETWEEN = 3
};

/** Which ends are closed (as if the ray ran a hair further). The others are open (a hair less). */
typedef uint32_t ashlar_ends;
enum {
    ASHLAR_ENDS_OPEN_CLOSED = 0,
    ASHLAR_ENDS_OPEN_OPEN = 1,
    ASHLAR_ENDS_CLOSED_CLOSED = 2,
    ASHLAR_ENDS_CLOSED_OPEN = 3
};

/** For ashlar_traversal_begin(). */
typedef struct ashlar_traversal_options {
    uint32_t struct_size;
    ashlar_contact contact;
    ashlar_plane plane;
    ashlar_ends ends;
    double cell_size; /**< From 2^-20 to 2^20. 0 means 1. */
} ashlar_traversal_options;

/** One cell along a ray. Times are rounded; the order of the cells is exact. */
typedef struct ashlar_visit {
    double enter; /**< 0 for a cell that holds the origin. */
    double exit;  /**< At most the ray's end. Equal to `enter` for a mere touch. */
    int32_t cell[3];
    ashlar_face face; /**< The face crossed to enter it; none if the ray starts inside. */
    uint8_t reserved[3];
} ashlar_visit;

/** An iterator over the cells along a ray. The caller owns the storage, and may copy or drop it at
 *  any time. */
typedef struct ashlar_traversal {
    uint64_t opaque[48];
} ashlar_traversal;

/** Where a traversal stands, for debugging. */
typedef struct ashlar_traversal_state {
    uint32_t struct_size;
    uint32_t finished; /**< 1 once every cell has been given. */
    int32_t cell[3];   /**< The cell that the ray runs through after the last crossing. */
    int32_t step[3];   /**< -1, 0 or 1. */
    double next[3];    /**< When each axis next meets a boundary; INFINITY if it never does. */
    double spacing[3]; /**< The time between two boundaries on each axis, likewise. */
    double end;
} ashlar_traversal_state;

/** Starts a traversal. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_traversal_begin(ashlar_traversal *traversal, const ashlar_ray *ray,
                                                const ashlar_traversal_options *options);

/** Gives the next cells, each once, by entry time. Fewer than `capacity` means that it is over. */
ASHLAR_API ashlar_status ashlar_traversal_next(ashlar_traversal *traversal,
                                               ashlar_visit *out_visits, size_t capacity,
                                               size_t *out_count);

/** Reads the iterator's state. */
ASHLAR_API ashlar_status ashlar_traversal_get_state(const ashlar_traversal *traversal,
                                                    ashlar_traversal_state *out_state);

#endif
