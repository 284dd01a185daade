/** @file
 *  Rays, the tie policies that decide which cells a ray touches, and voxel traversal (3D DDA).
 *
 *  A traversal lists every cell along a ray, and needs no world: call ashlar_traversal_begin(), and
 *  then ashlar_traversal_next() until it runs out. To find what a ray hits, see ray.h.
 *
 *  The order of the cells is exact, with no epsilon, for the input doubles after division by the
 *  cell size. Denormals count as zero. Every call here is thread-safe, and never allocates. */
#ifndef ASHLAR_TRAVERSAL_H
#define ASHLAR_TRAVERSAL_H

#include "space.h"

/** A ray or a segment: the points `origin + t * direction` for t from 0 to `end`, in world units.
 *
 *  The origin must be strictly within the range of cell coordinates (ASHLAR_CELL_LIMIT). A ray that
 *  leaves that range ends there. */
typedef struct ashlar_ray {
    double origin[3];
    /** Need not be normalized, but must be finite. Zero tests the origin alone. */
    double direction[3];
    /** The largest t: 0 or more, or INFINITY. For a segment, use the direction `to - from` and an
     *  end of 1. */
    double end;
} ashlar_ray;

/** A tie policy: which cells count where a ray passes exactly through an edge or a corner. */
typedef uint32_t ashlar_contact;
enum {
    /** Cross the tied axes one at a time, in the order of the name. This and the next five are
     *  watertight: no ray slips between two cells. */
    ASHLAR_CONTACT_XYZ = 0,
    ASHLAR_CONTACT_XZY = 1,
    ASHLAR_CONTACT_YXZ = 2,
    ASHLAR_CONTACT_YZX = 3,
    ASHLAR_CONTACT_ZXY = 4,
    ASHLAR_CONTACT_ZYX = 5,
    ASHLAR_CONTACT_INTERIOR = 6,  /**< Only cells that are crossed for a positive length. */
    ASHLAR_CONTACT_SUPERCOVER = 7 /**< Every cell that is touched. */
};

/** A tie policy: which side counts when a ray lies exactly in a grid plane, or in a face of a
 *  partial shape. */
typedef uint32_t ashlar_plane;
enum {
    ASHLAR_PLANE_HIGH = 0, /**< The side with the higher coordinate. */
    ASHLAR_PLANE_LOW = 1,  /**< The side with the lower coordinate. */
    ASHLAR_PLANE_BOTH = 2,
    /** Hit only where the cells on all sides are full cubes. For raycasts with
     *  ASHLAR_CONTACT_INTERIOR. */
    ASHLAR_PLANE_BETWEEN = 3
};

/** A tie policy: whether a cell counts if the ray only touches it with its start or its end. Each
 *  name gives the start first.
 *
 *  A *closed* end acts as if the ray were infinitesimally longer there, and an *open* end as if it
 *  were infinitesimally shorter. */
typedef uint32_t ashlar_ends;
enum {
    ASHLAR_ENDS_OPEN_CLOSED = 0,
    ASHLAR_ENDS_OPEN_OPEN = 1,
    ASHLAR_ENDS_CLOSED_CLOSED = 2,
    ASHLAR_ENDS_CLOSED_OPEN = 3
};

/** Options for ashlar_traversal_begin(). */
typedef struct ashlar_traversal_options {
    uint32_t struct_size;
    ashlar_contact contact;
    ashlar_plane plane;
    ashlar_ends ends;
    double cell_size; /**< From 2^-20 to 2^20. 0 means 1. */
} ashlar_traversal_options;

/** One cell along a ray. `enter` and `exit` are rounded, but the order of the cells is exact. */
typedef struct ashlar_visit {
    double enter; /**< The t at which the ray enters; 0 for a cell that contains the origin. */
    /** The t at which it leaves, at most the ray's end. Equal to `enter` if it only touches. */
    double exit;
    int32_t cell[3];
    ashlar_face face; /**< The face that it enters by; ASHLAR_FACE_NONE if it starts inside. */
    uint8_t reserved[3];
} ashlar_visit;

/** An iterator over the cells along a ray. The caller owns the storage, and may copy or discard it
 *  at any time. */
typedef struct ashlar_traversal {
    uint64_t opaque[48];
} ashlar_traversal;

/** The internal state of a traversal, for debugging. */
typedef struct ashlar_traversal_state {
    uint32_t struct_size;
    uint32_t finished; /**< 1 once every cell has been returned. */
    int32_t cell[3];   /**< The cell that the ray runs through after the last crossing. */
    int32_t step[3];   /**< The direction on each axis: -1, 0 or 1. */
    double next[3]; /**< The t of the next cell boundary on each axis; INFINITY if there is none. */
    double spacing[3]; /**< The t between two boundaries on each axis, or INFINITY. */
    double end;
} ashlar_traversal_state;

/** Starts iterating over the cells along `ray`. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_traversal_begin(ashlar_traversal *traversal, const ashlar_ray *ray,
                                                const ashlar_traversal_options *options);

/** Gets the next cells along the ray, each once, in the order of entry. The traversal is over when
 *  `out_count` is less than `capacity`. */
ASHLAR_API ashlar_status ashlar_traversal_next(ashlar_traversal *traversal,
                                               ashlar_visit *out_visits, size_t capacity,
                                               size_t *out_count);

/** Gets the iterator's internal state, for debugging. */
ASHLAR_API ashlar_status ashlar_traversal_get_state(const ashlar_traversal *traversal,
                                                    ashlar_traversal_state *out_state);

#endif
