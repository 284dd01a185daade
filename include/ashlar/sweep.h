/** @file
 *  Shape queries: sweeps (shape casts), overlap tests, closest points, contacts and depenetration.
 *  shape.h defines the shapes, and mover.h builds a character controller on these queries.
 *
 *  **Touching is not hitting**: a body slides along a floor that it rests on, and passes through a
 *  gap that it fits exactly. A penetration of less than 2^-20 cell counts as touching. Internal
 *  faces and edges between solids never give a normal, so there are no ghost collisions.
 *
 *  In a smooth world they meet the triangles of the level 0 mesh, and all that is under those is
 *  solid. Blocks stay boxes there.
 *
 *  The queries read the cells directly, so they see an edit as soon as it commits. A body must stay
 *  within the range of cell coordinates (ASHLAR_CELL_LIMIT). Lengths are in world units. Results
 *  are deterministic. Every call here is thread-safe, and never allocates. */
#ifndef ASHLAR_SWEEP_H
#define ASHLAR_SWEEP_H

#include "ray.h"
#include "shape.h"

/** Bits of ashlar_sweep_options::flags. */
enum {
    /** Treat unknown space as air, and set ASHLAR_HIT_PROVISIONAL if the body met any. */
    ASHLAR_SWEEP_PASS_UNKNOWN = 1 << 0,
    /** Resume unfinished sweeps. The output must hold the results of an earlier call with the same
     *  arguments. The unfinished ones continue, and the others are left alone. For sweeps only. */
    ASHLAR_SWEEP_RESUME = 1 << 1
};

/** Options for every query in sweep.h. */
typedef struct ashlar_sweep_options {
    uint32_t struct_size;
    ashlar_layers layers; /**< The layers that block the body. 0 means ASHLAR_LAYER_BODY. */
    uint32_t flags;
    /** Limits the work of a sweep, which ends as unfinished once it has visited this many cells and
     *  segments of its motion. The budget is checked after each segment. A segment is three cells
     *  long, or longer in empty space. 0 means no limit. */
    uint32_t visit_budget;
    const ashlar_overlay_id *ignored; /**< Overlays to ignore, such as the body's own object. */
    size_t ignored_count;
} ashlar_sweep_options;

enum {
    /** The value of ashlar_touch::box for a contact with the surface of a smooth world. */
    ASHLAR_TOUCH_TRIANGLE = 255
};

/** A contact: where a body touches, overlaps or is nearest to one solid box or triangle. */
typedef struct ashlar_touch {
    double point[3]; /**< On the solid. */
    /** The unit normal, from the solid toward the body. It is zero in an overlap where other solids
     *  block the way out. */
    double normal[3];
    /** The separation along the normal: negative for an overlap, and 0 in the hit of a sweep. */
    double distance;
    /** Identifies the surface. It is the same all over one flat face or straight edge, across
     *  cells, chunks and snapshots. */
    uint64_t surface;
    ashlar_overlay_id overlay;   /**< The door or object that it belongs to, or 0. */
    int32_t cell[3];             /**< For a triangle, a solid cell that it is drawn for. */
    ashlar_material_id material; /**< ASHLAR_UNKNOWN for unknown space. */
    uint8_t box; /**< Which box of a partial shape, 0 for a cube, or ASHLAR_TOUCH_TRIANGLE. */
    uint8_t reserved;
} ashlar_touch;

/** The result of a query in sweep.h. A miss or an unfinished sweep has no `touch`. */
typedef struct ashlar_sweep_hit {
    ashlar_outcome outcome;
    uint32_t flags; /**< ASHLAR_HIT_PROVISIONAL, and ASHLAR_HIT_STARTED_INSIDE for an overlap. */
    double t; /**< The time of impact: the fraction of the motion that is free, from 0 to 1. */
    ashlar_touch touch;
    uint64_t reserved;
} ashlar_sweep_hit;

/** Shape cast: sweeps `shape` from `start` along `motion`, and reports the first thing that it
 *  would penetrate. `t` is the time of impact, when the body first touches that.
 *
 *  If the body starts inside a solid, by more than a touch, the outcome is ASHLAR_OUTCOME_OVERLAP.
 *  `touch` then tells how to depenetrate it, as in ashlar_snapshot_push_out() with a maximum
 *  distance of the body's width plus two cells.
 *
 *  Unknown space stops the sweep with ASHLAR_OUTCOME_UNKNOWN, unless it hits a solid at the same
 *  time. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_sweep(const ashlar_snapshot *snapshot,
                                               const ashlar_shape *shape, const double start[3],
                                               const double motion[3],
                                               const ashlar_sweep_options *options,
                                               ashlar_sweep_hit *out_hit);

/** Sweeps one shape `count` times. `starts` and `motions` hold x, y and z for each sweep.
 *
 *  If some sweeps are invalid, the call returns ASHLAR_ERROR_ARGUMENT. Those get
 *  ASHLAR_OUTCOME_NONE, and the rest are still made. */
ASHLAR_API ashlar_status ashlar_snapshot_sweep_batch(const ashlar_snapshot *snapshot,
                                                     const ashlar_shape *shape,
                                                     const double *starts, const double *motions,
                                                     size_t count,
                                                     const ashlar_sweep_options *options,
                                                     ashlar_sweep_hit *out_hits);

/** Overlap test: finds whether `shape` fits at `position`.
 *
 *  The outcome is ASHLAR_OUTCOME_MISS if it fits. If it penetrates solids, the outcome is
 *  ASHLAR_OUTCOME_OVERLAP, with the deepest contact in `touch`. If it penetrates only unknown
 * space, the outcome is ASHLAR_OUTCOME_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_snapshot_overlap(const ashlar_snapshot *snapshot,
                                                 const ashlar_shape *shape,
                                                 const double position[3],
                                                 const ashlar_sweep_options *options,
                                                 ashlar_sweep_hit *out_hit);

/** Distance query: finds the closest point of the world to `shape`, or to the point `position` if
 *  `shape` is NULL.
 *
 *  It looks within `max_distance`, which may be ASHLAR_MAX_SHAPE_REACH cells at most. The outcome
 *  is a hit for a solid, an overlap if the shape penetrates one, unknown if unknown space is
 *  nearest, or a miss if nothing is in range. */
ASHLAR_API ashlar_status ashlar_snapshot_find_nearest(const ashlar_snapshot *snapshot,
                                                      const ashlar_shape *shape,
                                                      const double position[3], double max_distance,
                                                      const ashlar_sweep_options *options,
                                                      ashlar_sweep_hit *out_hit);

/** Lists contacts: the surfaces within `margin` of `shape`.
 *
 *  Each surface is listed once, at its nearest or deepest point. The list is sorted by distance,
 *  deepest first. If there are more than `capacity`, the furthest are left out. `capacity` must be
 *  at least 1, and `margin` may be ASHLAR_MAX_SHAPE_REACH cells at most. */
ASHLAR_API ashlar_status ashlar_snapshot_find_touches(const ashlar_snapshot *snapshot,
                                                      const ashlar_shape *shape,
                                                      const double position[3], double margin,
                                                      const ashlar_sweep_options *options,
                                                      ashlar_touch *out_touches, size_t capacity,
                                                      size_t *out_count);

/** Depenetrates a body: finds a short way out of the solids that it overlaps, such as a block or a
 *  door that has appeared on top of it.
 *
 *  The outcome is that of ashlar_snapshot_overlap(). Move the body by `normal` times `-distance`,
 *  and it is clear of every solid and of unknown space. The body passes only through
 *  blocks and objects that it already overlaps, so it never crosses an intact wall, nor one that it
 *  has only sunk into a little. Among equally short moves, the upward one is chosen.
 *
 *  If no such move is found within `max_distance`, `normal` is zero. `max_distance` may be
 *  ASHLAR_MAX_SHAPE_REACH cells at most. */
ASHLAR_API ashlar_status ashlar_snapshot_push_out(const ashlar_snapshot *snapshot,
                                                  const ashlar_shape *shape,
                                                  const double position[3], double max_distance,
                                                  const ashlar_sweep_options *options,
                                                  ashlar_sweep_hit *out_hit);

#endif
