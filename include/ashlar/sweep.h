/** @file
 *  Sweeping shapes, and asking what they touch.
 *
 *  **Touching is not hitting**: a body slides along a floor that it rests on, and passes a gap that
 *  it exactly fits. A penetration of less than 2^-20 cell is a touch. Faces and edges that are
 *  buried between solids never give a normal. These queries read the cells themselves, so they see
 *  an edit as soon as it commits. A body must stay within the range of cells.
 *
 *  Everything here is in world units, may be called from any thread, and never allocates. */
#ifndef ASHLAR_SWEEP_H
#define ASHLAR_SWEEP_H

#include "ray.h"
#include "shape.h"

/** Bits of ashlar_sweep_options::flags. */
enum {
    /** Treat unknown space as air, and mark the result provisional if the body met any. */
    ASHLAR_SWEEP_PASS_UNKNOWN = 1 << 0,
    /** The results are those of an earlier call with the same arguments. Go on with the unfinished
     *  ones, and leave the others alone. For sweeps only. */
    ASHLAR_SWEEP_RESUME = 1 << 1
};

/** For every query in sweep.h. */
typedef struct ashlar_sweep_options {
    uint32_t struct_size;
    ashlar_layers layers; /**< What stops the body. 0 is ASHLAR_LAYER_BODY. */
    uint32_t flags;
    /** A sweep ends as unfinished once it has visited this many cells and stretches of its way. It
     *  checks after each stretch, which is three cells of motion, or more of clear space. 0 is no
     *  limit. */
    uint32_t visit_budget;
    const ashlar_overlay_id *ignored; /**< Overlays to treat as off: a body's own object, say. */
    size_t ignored_count;
} ashlar_sweep_options;

/** Where a body touches, overlaps or is nearest to one solid box. */
typedef struct ashlar_touch {
    double point[3]; /**< On the solid. */
    /** A unit vector from the solid to the body, or zero in an overlap whose way out is buried. */
    double normal[3];
    /** The gap along the normal. It is negative for an overlap, and 0 in a sweep's hit. */
    double distance;
    /** The same for all of one flat face or straight edge, across cells, chunks and snapshots. */
    uint64_t surface;
    ashlar_overlay_id overlay; /**< The door or object that it belongs to, or 0. */
    int32_t cell[3];
    ashlar_material_id material; /**< ASHLAR_UNKNOWN for unknown space. */
    uint8_t box;                 /**< Which box of a partial shape; 0 for a cube. */
    uint8_t reserved;
} ashlar_touch;

/** The result of a query in sweep.h. A miss or an unfinished sweep has no `touch`. */
typedef struct ashlar_sweep_hit {
    ashlar_outcome outcome;
    uint32_t flags; /**< ASHLAR_HIT_PROVISIONAL, and ASHLAR_HIT_STARTED_INSIDE for an overlap. */
    double t;       /**< The share of the motion that is free, from 0 to 1. */
    ashlar_touch touch;
    uint64_t reserved;
} ashlar_sweep_hit;

/** Sweeps `shape` from `start` along `motion`, and reports the first thing that it would enter.
 *
 *  `t` is when the body first touches that. If it starts deeper than a touch in a solid, the
 *  outcome is ASHLAR_OUTCOME_OVERLAP, and `touch` is a way out as from ashlar_snapshot_push_out(),
 *  sought within the body's own width and two cells more. Unknown space stops it with
 *  ASHLAR_OUTCOME_UNKNOWN, but a solid wins a tie. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_sweep(const ashlar_snapshot *snapshot,
                                               const ashlar_shape *shape, const double start[3],
                                               const double motion[3],
                                               const ashlar_sweep_options *options,
                                               ashlar_sweep_hit *out_hit);

/** Sweeps one shape `count` times; `starts` and `motions` hold x, y and z for each. If some are
 *  invalid, it returns ASHLAR_ERROR_ARGUMENT; those have ASHLAR_OUTCOME_NONE and the rest are
 *  answered. */
ASHLAR_API ashlar_status ashlar_snapshot_sweep_batch(const ashlar_snapshot *snapshot,
                                                     const ashlar_shape *shape,
                                                     const double *starts, const double *motions,
                                                     size_t count,
                                                     const ashlar_sweep_options *options,
                                                     ashlar_sweep_hit *out_hits);

/** Tests whether `shape` fits at `position`: a miss if it does, an overlap with the deepest solid
 *  box, or else unknown. */
ASHLAR_API ashlar_status ashlar_snapshot_overlap(const ashlar_snapshot *snapshot,
                                                 const ashlar_shape *shape,
                                                 const double position[3],
                                                 const ashlar_sweep_options *options,
                                                 ashlar_sweep_hit *out_hit);

/** Finds what is nearest to `shape`, or to the point alone if that is NULL, within `max_distance`,
 *  which is ASHLAR_MAX_SHAPE_REACH cells at most: a hit, an overlap, unknown space, or a miss. */
ASHLAR_API ashlar_status ashlar_snapshot_find_nearest(const ashlar_snapshot *snapshot,
                                                      const ashlar_shape *shape,
                                                      const double position[3], double max_distance,
                                                      const ashlar_sweep_options *options,
                                                      ashlar_sweep_hit *out_hit);

/** Finds the surfaces within `margin` of `shape`, each once at its nearest or deepest, and in that
 *  order. If there are more than `capacity`, which is at least 1, the furthest are left out.
 *  `margin` is ASHLAR_MAX_SHAPE_REACH cells at most. */
ASHLAR_API ashlar_status ashlar_snapshot_find_touches(const ashlar_snapshot *snapshot,
                                                      const ashlar_shape *shape,
                                                      const double position[3], double margin,
                                                      const ashlar_sweep_options *options,
                                                      ashlar_touch *out_touches, size_t capacity,
                                                      size_t *out_count);

/** Depenetration: finds a short way out for a body on which a block or a door has landed.
 *
 *  The outcome is as from ashlar_snapshot_overlap(). Moving by `normal` times `-distance` leaves
 *  the body clear of every solid and of unknown space. That straight way leads only through the
 *  blocks and objects that the body already overlaps, so it never crosses an intact wall. If it
 *  finds no such way within `max_distance`, which is ASHLAR_MAX_SHAPE_REACH cells at most, `normal`
 *  is zero. Of equally short ways it takes the one that leads up. */
ASHLAR_API ashlar_status ashlar_snapshot_push_out(const ashlar_snapshot *snapshot,
                                                  const ashlar_shape *shape,
                                                  const double position[3], double max_distance,
                                                  const ashlar_sweep_options *options,
                                                  ashlar_sweep_hit *out_hit);

#endif
