/** @file
 *  Ray casts and line of sight.
 *
 *  Casts read the cells themselves, so they see an edit as soon as it commits. Of several cells met
 *  at once, a solid one comes before an unknown one, and one whose face is open before a buried
 *  one. Everything here may be called from any thread, and never allocates. */
#ifndef ASHLAR_RAY_H
#define ASHLAR_RAY_H

#include "overlay.h"
#include "traversal.h"

/** Bits of ashlar_ray_options::flags. */
enum {
    /** Treat unknown space as air, and mark the result provisional if the ray met any. */
    ASHLAR_RAY_PASS_UNKNOWN = 1 << 0
};

/** For casts and lines of sight. The defaults are watertight, and right for picking. */
typedef struct ashlar_ray_options {
    uint32_t struct_size;
    ashlar_contact contact;
    ashlar_plane plane;
    ashlar_ends ends;
    ashlar_layers layers; /**< What stops the ray. 0 is ASHLAR_LAYER_RAY. */
    uint32_t flags;
    /** The most cells and empty regions to visit for each ray in one call. 0: no limit. Only an
     *  ::ashlar_cast can go on after that. */
    uint32_t visit_budget;
    uint32_t reserved;
    /** Overlays to treat as off. An ::ashlar_cast borrows them. */
    const ashlar_overlay_id *ignored;
    size_t ignored_count;
} ashlar_ray_options;

/** Bits of a result's `flags`. */
enum {
    ASHLAR_HIT_STARTED_INSIDE = 1 << 0, /**< The origin is in what was hit; there is no face. */
    ASHLAR_HIT_PROVISIONAL = 1 << 1     /**< Unknown space was passed on the way. */
};

/** What a ray met. A miss has only `outcome`, `flags` and `t`, which is then the ray's end.
 *  An unfinished cast has those too, with a `t` before which nothing more stops the ray. */
typedef struct ashlar_ray_hit {
    ashlar_outcome outcome;
    uint32_t flags;
    double t;        /**< Where along the ray, in multiples of its direction. */
    double distance; /**< From the origin, in world units. */
    double point[3]; /**< On the face, in world units. */
    int32_t cell[3];
    int32_t front_cell[3];     /**< Before the face, to put a block in; with no face, `cell`. */
    uint64_t version;          /**< Of the chunk that was hit. */
    ashlar_overlay_id overlay; /**< The door or object that was hit, or 0. */
    ashlar_material_id material;
    ashlar_face face;
    uint8_t box; /**< Which box of a partial shape; 0 for a cube. */
    uint32_t reserved;
} ashlar_ray_hit;

/** Finds the first thing along `ray`. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_cast_ray(const ashlar_snapshot *snapshot,
                                                  const ashlar_ray *ray,
                                                  const ashlar_ray_options *options,
                                                  ashlar_ray_hit *out_hit);

/** Casts `count` rays, with the same results as one by one, but faster. If some are invalid, it
 *  returns ASHLAR_ERROR_ARGUMENT; those have ASHLAR_OUTCOME_NONE and the rest are answered. */
ASHLAR_API ashlar_status ashlar_snapshot_cast_ray_batch(const ashlar_snapshot *snapshot,
                                                        const ashlar_ray *rays, size_t count,
                                                        const ashlar_ray_options *options,
                                                        ashlar_ray_hit *out_hits);

/** A cast that can go on past a hit, or after its budget ran out. The caller owns the storage, and
 *  may copy or drop it at any time. It borrows its snapshot. */
typedef struct ashlar_cast {
    uint64_t opaque[160];
} ashlar_cast;

/** Starts a cast, in place of any in `cast`. If that fails, so does ashlar_cast_next(). `options`
 *  may be NULL. */
ASHLAR_API ashlar_status ashlar_cast_begin(ashlar_cast *cast, const ashlar_snapshot *snapshot,
                                           const ashlar_ray *ray,
                                           const ashlar_ray_options *options);

/** Gives the next hit along the ray, one for each cell. After ASHLAR_OUTCOME_UNFINISHED, call again
 *  to go on with a fresh budget. A miss or unknown space is the end, and is repeated. */
ASHLAR_API ashlar_status ashlar_cast_next(ashlar_cast *cast, ashlar_ray_hit *out_hit);

/** Whether two points see each other. */
typedef struct ashlar_sight {
    ashlar_outcome outcome; /**< ASHLAR_OUTCOME_MISS if they do. */
    uint32_t flags;
    int32_t cell[3]; /**< One cell that is in the way, or unknown. */
    ashlar_material_id material;
    uint16_t reserved;
} ashlar_sight;

/** Checks the line of sight between two points in world units. Swapping them changes nothing.
 *
 *  Any touch on the way blocks, but a point may lie on a surface that it looks away from. The
 *  policies are fixed (supercover, both sides, open ends) and must be 0 in `options`, whose layers
 *  default to ASHLAR_LAYER_SIGHT here. */
ASHLAR_API ashlar_status ashlar_snapshot_check_sight(const ashlar_snapshot *snapshot,
                                                     const double from[3], const double to[3],
                                                     const ashlar_ray_options *options,
                                                     ashlar_sight *out_sight);

/** Checks `count` pairs; `from` and `to` hold x, y and z for each. Invalid pairs are treated as in
 *  ashlar_snapshot_cast_ray_batch(). */
ASHLAR_API ashlar_status ashlar_snapshot_check_sight_batch(const ashlar_snapshot *snapshot,
                                                           const double *from, const double *to,
                                                           size_t count,
                                                           const ashlar_ray_options *options,
                                                           ashlar_sight *out_sights);

#endif
