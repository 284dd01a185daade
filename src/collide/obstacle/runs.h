/* Lists the boxes in a region with their full cubes merged into runs, whatever their materials. A
 * floor is then one obstacle however small its cells are, and buried cubes vanish into the runs
 * above them.
 *
 * Queries use a run as a bounding volume that happens to be tight. What they report is always one
 * of its cells, so their results do not depend on how cubes were merged. */
#ifndef ASHLARI_COLLIDE_OBSTACLE_RUNS_H
#define ASHLARI_COLLIDE_OBSTACLE_RUNS_H

#include "collide/narrow/distance.h"
#include "collide/obstacle/bricks.h"
#include "collide/obstacle/obstacle.h"

typedef struct ashlari_box_walk {
    const ashlar_snapshot *snapshot;
    const ashlari_filter *filter;
    ashlari_scan_test *matters; /* Culls chunks. It may be NULL. */
    ashlari_obstacle_visitor *visit;
    void *user;
    bool met_passable; /* Set if a cell or an object may be a liquid. */
} ashlari_box_walk;

/* Visits the runs, and the boxes that are not full cubes, that may reach into `touched`. False if
 * that was ended. */
bool ashlari_visit_boxes(ashlari_box_walk *walk, const ashlar_box *touched);

/* How many cells long a run is. */
ASHLARI_INLINE int32_t ashlari_run_length(const ashlari_obstacle *run, int axis) {
    ASHLARI_ASSERT(run->type == ASHLARI_OBSTACLE_RUN && run->part.max[axis] >= 1);
    return (int32_t)run->part.max[axis];
}

ASHLARI_INLINE bool ashlari_run_is_single(const ashlari_obstacle *run) {
    return (ashlari_run_length(run, 0) | ashlari_run_length(run, 1) | ashlari_run_length(run, 2)) ==
           1;
}

/* The cell of a run that is nearest to `point`, as a run of its own. `point` is from the run's
 * lowest corner. Of two that are as near, it takes the lower. */
ASHLARI_INLINE ashlari_obstacle ashlari_run_cell_at(const ashlari_obstacle *run,
                                                    ashlari_vec3 point) {
    ashlari_obstacle single = *run;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t length = ashlari_run_length(run, axis);
        const double within = ashlari_fmin(ashlari_fmax(point.at[axis], 1), length);
        single.cell[axis] += -ashlari_floor(-within) - 1;
        single.part.max[axis] -= (float)(length - 1);
    }
    return single;
}

/* The cell of a run at which a body is nearest, or deepest, as a run of its own. `box` is the run's
 * AABB relative to the body, and `nearest` its distance. */
ashlari_obstacle ashlari_run_cell_met(const ashlari_obstacle *run, const ashlari_body *body,
                                      const ashlari_aabb *box, const ashlari_distance *nearest);

/* Cuts a run of several cells in two across its longest axis. The half that is nearer to `point`,
 * which is from the run's lowest corner, comes first. */
void ashlari_run_halve(const ashlari_obstacle *run, ashlari_vec3 point,
                       ashlari_obstacle out_halves[2]);

/* Turns a run of one cell into that cell's box, with its material. */
ASHLARI_INLINE void ashlari_run_to_box(const ashlar_snapshot *snapshot, ashlari_obstacle *single) {
    ASHLARI_ASSERT(ashlari_run_is_single(single));
    single->type = ASHLARI_OBSTACLE_BOX;
    single->part.material = ashlari_grid_material(&snapshot->grid, single->cell);
}

#endif
