/* A body and what it collides with: what all the tests of one call share. */
#ifndef ASHLARI_COLLIDE_QUERY_SHAPE_QUERY_H
#define ASHLARI_COLLIDE_QUERY_SHAPE_QUERY_H

#include "collide/narrow/body.h"
#include "grid/overlay/obstacles.h"
#include "grid/snapshot/root.h"

#include <ashlar/sweep.h>

typedef struct ashlari_shape_query {
    const ashlar_snapshot *snapshot;
    ashlari_filter filter;
    uint32_t visit_budget;
    bool pass_unknown;
    bool resume;
    ashlari_body body;
} ashlari_shape_query;

/* One piece of one cell. */
typedef struct ashlari_obstacle {
    int32_t cell[3];
    ashlari_cell_obstacle part;
} ashlari_obstacle;

/* Sets all but the body. False if the snapshot or the options are invalid. */
bool ashlari_shape_query_init(ashlari_shape_query *query, const ashlar_snapshot *snapshot,
                              const ashlar_sweep_options *options);

/* Divides a position by the cell size. False unless the body is within the range of cells there. */
bool ashlari_shape_query_read_position(const ashlari_shape_query *query, const double position[3],
                                       ashlari_vec3 *out_position);

/* The same for a length, which is ASHLAR_MAX_SHAPE_REACH cells at most. */
bool ashlari_shape_query_read_length(const ashlari_shape_query *query, double length,
                                     double *out_length);

/* Whether the body is within the range of cells at `position`. */
bool ashlari_shape_query_fits_range(const ashlari_shape_query *query, ashlari_vec3 position);

/* The cells that come within `margin` of the body's bounds. */
ashlar_box ashlari_shape_query_cells(const ashlari_shape_query *query, ashlari_vec3 position,
                                     double margin);

ASHLARI_INLINE ashlari_aabb ashlari_obstacle_aabb(const ashlari_obstacle *obstacle,
                                                  ashlari_vec3 position) {
    ashlari_aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = obstacle->cell[axis];
        box.min.at[axis] = corner + obstacle->part.min[axis] - position.at[axis];
        box.max.at[axis] = corner + obstacle->part.max[axis] - position.at[axis];
    }
    return box;
}

ASHLARI_INLINE bool ashlari_obstacle_is_unknown(const ashlari_obstacle *obstacle) {
    return obstacle->part.material == ASHLAR_UNKNOWN;
}

ASHLARI_INLINE void ashlari_sweep_hit_clear(ashlar_sweep_hit *hit, ashlar_outcome outcome,
                                            double t) {
    /* In parts, since for the whole of it compilers choose a slow string instruction. */
    memset(hit, 0, 64);
    memset((char *)hit + 64, 0, sizeof *hit - 64);
    hit->outcome = outcome;
    hit->t = t;
}

#endif
