/** @file
 *  Raycasts and line-of-sight tests.
 *
 *  ashlar_snapshot_cast_ray() finds the first hit. To get every hit, or to spread a long raycast
 *  over frames, use ashlar_cast_begin() and ashlar_cast_next(). ashlar_snapshot_check_sight() tests
 *  whether two points see each other. traversal.h defines the ray, and the policies for exact ties.
 *
 *  Raycasts read the cells directly, so they see an edit as soon as it commits. If a ray reaches
 *  several cells at the same time, it prefers a solid cell to an unknown one, and an exposed face
 *  to a covered one. Results are deterministic. Every call here is thread-safe, and never
 *  allocates.
 *
 *  On smooth terrain (terrain.h), a ray hits the ground wherever it enters the front of a triangle.
 *  No ray slips between two. Of the tie policies only `ends` applies to them, and a ray that lies
 * in a triangle's plane passes it. */
#ifndef ASHLAR_RAY_H
#define ASHLAR_RAY_H

#include "overlay.h"
#include "traversal.h"

/** Bits of ashlar_ray_options::flags. */
enum {
    /** Treat unknown space as air, and set ASHLAR_HIT_PROVISIONAL if the ray passed through any. */
    ASHLAR_RAY_PASS_UNKNOWN = 1 << 0
};

/** Options for raycasts and line of sight. The defaults suit picking, and are watertight: no ray
 *  slips between two solid cells. */
typedef struct ashlar_ray_options {
    uint32_t struct_size;
    ashlar_contact contact;
    ashlar_plane plane;
    ashlar_ends ends;
    ashlar_layers layers; /**< The layers that block the ray. 0 means ASHLAR_LAYER_RAY. */
    uint32_t flags;
    /** Limits the work in one call: the most cells and empty regions to visit for each ray. 0 means
     *  no limit. A ray that runs out is unfinished, and only an ::ashlar_cast can be resumed. */
    uint32_t visit_budget;
    uint32_t reserved;
    /** Overlays to ignore. An ::ashlar_cast borrows this array. */
    const ashlar_overlay_id *ignored;
    size_t ignored_count;
} ashlar_ray_options;

/** Bits of a result's `flags`. */
enum {
    /** The query began inside what it hit, so there is no face. */
    ASHLAR_HIT_STARTED_INSIDE = 1 << 0,
    ASHLAR_HIT_PROVISIONAL = 1 << 1 /**< Unknown space on the way was treated as air. */
};

/** The result of a raycast.
 *
 *  After a miss, only `outcome`, `flags` and `t` are set, and `t` is the ray's end. An unfinished
 *  cast sets the same three, and there is no further hit before its `t`. */
typedef struct ashlar_ray_hit {
    ashlar_outcome outcome;
    uint32_t flags;
    double t;        /**< The hit is at `origin + t * direction`. */
    double distance; /**< From the origin, in world units. */
    double point[3]; /**< On the face, in world units. */
    int32_t cell[3];
    /** The cell in front of the face, where a new block would go. Equal to `cell` if there is no
     *  face. */
    int32_t front_cell[3];
    uint64_t version;          /**< The version of the chunk that was hit. */
    ashlar_overlay_id overlay; /**< The door or object that was hit, or 0. */
    ashlar_material_id material;
    ashlar_face face;  /**< On smooth ground, the direction that is nearest to the normal. */
    uint8_t box;       /**< Which box of a partial shape; 0 for a cube. */
    uint32_t reserved; /**< Holds what ashlar_ray_hit_get_normal() needs. */
} ashlar_ray_hit;

/** Gets the unit normal of the face or the triangle that a ray hit, or zeros if it hit none. It is
 *  exact along an axis, and otherwise within 0.002 degrees. */
ASHLAR_API ashlar_status ashlar_ray_hit_get_normal(const ashlar_ray_hit *hit, double out_normal[3]);

/** Raycast: finds the first thing that `ray` hits. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_cast_ray(const ashlar_snapshot *snapshot,
                                                  const ashlar_ray *ray,
                                                  const ashlar_ray_options *options,
                                                  ashlar_ray_hit *out_hit);

/** Runs `count` raycasts, faster than separate calls and with the same results.
 *
 *  If some rays are invalid, the call returns ASHLAR_ERROR_ARGUMENT. Those get ASHLAR_OUTCOME_NONE,
 *  and the rest are still cast. */
ASHLAR_API ashlar_status ashlar_snapshot_cast_ray_batch(const ashlar_snapshot *snapshot,
                                                        const ashlar_ray *rays, size_t count,
                                                        const ashlar_ray_options *options,
                                                        ashlar_ray_hit *out_hits);

/** A resumable raycast, which can continue past a hit or after its budget runs out. The caller owns
 *  the storage, and may copy or discard it at any time. It borrows its snapshot, so keep that
 *  alive. */
typedef struct ashlar_cast {
    uint64_t opaque[160];
} ashlar_cast;

/** Starts a resumable raycast, overwriting `cast`. If this fails, ashlar_cast_next() fails too.
 *  `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_cast_begin(ashlar_cast *cast, const ashlar_snapshot *snapshot,
                                           const ashlar_ray *ray,
                                           const ashlar_ray_options *options);

/** Finds the next hit along the ray. Each cell gives one hit at most, and smooth ground gives one
 *  each time that the ray enters it.
 *
 *  After ASHLAR_OUTCOME_UNFINISHED, call it again to continue with a fresh budget. A miss or
 *  unknown space ends the cast, and further calls repeat that result. */
ASHLAR_API ashlar_status ashlar_cast_next(ashlar_cast *cast, ashlar_ray_hit *out_hit);

/** The result of a line-of-sight test. */
typedef struct ashlar_sight {
    ashlar_outcome outcome; /**< ASHLAR_OUTCOME_MISS if the points see each other. */
    uint32_t flags;
    int32_t cell[3]; /**< One of the solid or unknown cells that block the line. */
    ashlar_material_id material;
    uint16_t reserved;
} ashlar_sight;

/** Tests the line of sight between two points in world units. The test is symmetric: swapping the
 *  points gives the same result.
 *
 *  Even grazing a solid blocks the line, but an end point may lie on a surface if the line leads
 *  away from it. The tie policies are fixed (supercover, both sides, open ends), so `contact`,
 *  `plane` and `ends` must be 0 in `options`. Here `layers` defaults to ASHLAR_LAYER_SIGHT. */
ASHLAR_API ashlar_status ashlar_snapshot_check_sight(const ashlar_snapshot *snapshot,
                                                     const double from[3], const double to[3],
                                                     const ashlar_ray_options *options,
                                                     ashlar_sight *out_sight);

/** Tests `count` lines of sight. `from` and `to` hold x, y and z for each. Invalid pairs are
 *  treated like invalid rays in ashlar_snapshot_cast_ray_batch(). */
ASHLAR_API ashlar_status ashlar_snapshot_check_sight_batch(const ashlar_snapshot *snapshot,
                                                           const double *from, const double *to,
                                                           size_t count,
                                                           const ashlar_ray_options *options,
                                                           ashlar_sight *out_sights);

#endif
