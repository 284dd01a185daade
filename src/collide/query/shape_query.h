/* Shape queries: sweeps, overlaps, distances and depenetration of one body against a snapshot.
 *
 * The grid is its own broad phase. A query takes the cells in the body's AABB, skips the empty ones
 * by their occupancy masks (scan.h), and hands each box of each remaining cell to the narrow phase.
 * For a large body it merges cubes into runs first, and in a smooth world it adds the triangles
 * there (collide/obstacle). sweep.inl does so for a body in motion, and nearby.h for one at rest.
 * contact.h turns the obstacle that is found into a contact whose normal ignores internal edges,
 * and depenetrate.h finds a way out of an overlap. cast.h is the way in for the rest of the
 * library.
 *
 * Lengths are in cells unless a comment says otherwise. Nothing here allocates. */
#ifndef ASHLARI_COLLIDE_QUERY_SHAPE_QUERY_H
#define ASHLARI_COLLIDE_QUERY_SHAPE_QUERY_H

#include "collide/obstacle/obstacle_set.h"

#include <ashlar/sweep.h>

/* What all the tests of one call share: the body, and what it collides with. */
typedef struct ashlari_shape_query {
    const ashlar_snapshot *snapshot;
    ashlari_filter filter;
    const ashlari_obstacle_set *set; /* What was gathered around the body, or NULL. */
    ashlari_terrain *terrain;        /* See ashlari_shape_query_run(). NULL in a world of blocks. */
    uint32_t visit_budget;
    bool pass_unknown;
    bool resume;
    /* The caller knows that the body's centre is not under the smooth surface, which saves a test.
     */
    bool is_above_ground;
    /* How far above its cell an obstacle may reach, as a vector. It is zero, and `meets_tall_boxes`
     * is false, unless some material on the filter's layers has a tall box. */
    bool meets_tall_boxes;
    ashlari_vec3 overhang;
    ashlari_body body;
} ashlari_shape_query;

/* Sets every field but the body. False if the snapshot or the options are invalid. */
bool ashlari_shape_query_init(ashlari_shape_query *query, const ashlar_snapshot *snapshot,
                              const ashlar_sweep_options *options);

/* The same for a caller that has checked its filter, and has no other options. */
void ashlari_shape_query_begin(ashlari_shape_query *query, const ashlar_snapshot *snapshot,
                               ashlar_layers layers, const ashlar_overlay_id *ignored,
                               size_t ignored_count);

typedef bool ashlari_shape_job(ashlari_shape_query *query, void *user);

/* Calls `job`, and returns its result. Queries must be made from within such a job: in a smooth
 * world they need a terrain reader, which is too large for the stack of every caller. */
bool ashlari_shape_query_run(ashlari_shape_query *query, ashlari_shape_job *job, void *user);

/* Calls `job` from within another, for a body at rest. In a smooth world it first gathers what is
 * within `margin`, because contacts there read each triangle several times, and triangles are dear
 * to make. */
bool ashlari_shape_query_run_near(ashlari_shape_query *query, ashlari_vec3 position, double margin,
                                  ashlari_shape_job *job, void *user);

/* Whether the body's centre is under the smooth surface. A body can be so without touching any
 * triangle. See ashlari_find_ground(). */
bool ashlari_is_under_ground(const ashlari_shape_query *query, ashlari_vec3 position,
                             ashlari_obstacle *out_ground);

/* Converts a caller's position to cells. False if it is invalid, or puts the body outside the range
 * of cells. */
bool ashlari_shape_query_read_position(const ashlari_shape_query *query, const double position[3],
                                       ashlari_vec3 *out_position);

/* Converts a caller's length to cells. False unless it is from 0 to ASHLAR_MAX_SHAPE_REACH
 * cells. */
bool ashlari_shape_query_read_length(const ashlari_shape_query *query, double length,
                                     double *out_length);

/* Whether the body is within the range of cells at `position`. */
bool ashlari_shape_query_fits_range(const ashlari_shape_query *query, ashlari_vec3 position);

/* The body's AABB at `position`, grown by `margin`. */
ASHLARI_INLINE ashlari_aabb ashlari_shape_query_bounds(const ashlari_shape_query *query,
                                                       ashlari_vec3 position, double margin) {
    ashlari_aabb bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min.at[axis] = position.at[axis] + (query->body.aabb.min.at[axis] - margin);
        bounds.max.at[axis] = position.at[axis] + (query->body.aabb.max.at[axis] + margin);
    }
    return bounds;
}

/* The cells that come within `margin` of the body's AABB. */
ashlar_box ashlari_shape_query_cells(const ashlari_shape_query *query, ashlari_vec3 position,
                                     double margin);

/* The AABB of all that the cube of `size` cells at `corner` may hold, relative to `position`. */
ASHLARI_INLINE ashlari_aabb ashlari_reach_of_cube(const ashlari_shape_query *query,
                                                  const int32_t corner[3], int32_t size,
                                                  ashlari_vec3 position) {
    ashlari_aabb reach = ashlari_aabb_of_cube(corner, size, position);
    reach.max = vec3_add(reach.max, query->overhang);
    return reach;
}

ASHLARI_INLINE void ashlari_sweep_hit_clear(ashlar_sweep_hit *hit, ashlar_outcome outcome,
                                            double t) {
    /* In two parts, since compilers clear the whole with a slow string instruction. */
    memset(hit, 0, 64);
    memset((char *)hit + 64, 0, sizeof *hit - 64);
    hit->outcome = outcome;
    hit->t = t;
}

#endif
