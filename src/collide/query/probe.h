/* A body and what it collides with: what all the tests of one call share. */
#ifndef ASHLARI_COLLIDE_QUERY_PROBE_H
#define ASHLARI_COLLIDE_QUERY_PROBE_H

#include "collide/narrow/body.h"
#include "grid/overlay/obstacles.h"
#include "grid/snapshot/root.h"

#include <ashlar/sweep.h>

typedef struct ashlari_probe {
    const ashlar_snapshot *snapshot;
    ashlari_filter filter;
    uint32_t visit_budget;
    bool pass_unknown;
    bool resume;
    ashlari_body body;
} ashlari_probe;

/* One piece of one cell. */
typedef struct ashlari_obstacle {
    int32_t cell[3];
    ashlari_cell_obstacle piece;
} ashlari_obstacle;

/* Sets all but the body. False if the snapshot or the options are invalid. */
bool ashlari_probe_init(ashlari_probe *probe, const ashlar_snapshot *snapshot,
                        const ashlar_sweep_options *options);

/* Divides a position by the cell size. False unless the body is within the range of cells there. */
bool ashlari_probe_place(const ashlari_probe *probe, const double position[3],
                         ashlari_vec3 *out_position);

/* The same for a length, which is ASHLAR_MAX_SHAPE_REACH cells at most. */
bool ashlari_probe_length(const ashlari_probe *probe, double length, double *out_length);

/* Whether the body is within the range of cells at `position`. */
bool ashlari_probe_fits_range(const ashlari_probe *probe, ashlari_vec3 position);

/* The cells that come within `margin` of the body's bounds. */
ashlar_box ashlari_probe_cells(const ashlari_probe *probe, ashlari_vec3 position, double margin);

ASHLARI_INLINE ashlari_bounds ashlari_obstacle_bounds(const ashlari_obstacle *obstacle,
                                                      ashlari_vec3 position) {
    ashlari_bounds box;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = obstacle->cell[axis];
        box.low.at[axis] = corner + obstacle->piece.min[axis] - position.at[axis];
        box.high.at[axis] = corner + obstacle->piece.max[axis] - position.at[axis];
    }
    return box;
}

ASHLARI_INLINE bool ashlari_obstacle_is_unknown(const ashlari_obstacle *obstacle) {
    return obstacle->piece.material == ASHLAR_UNKNOWN;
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
