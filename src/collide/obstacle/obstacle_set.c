/* Fills a set of obstacles. */
#include "collide/obstacle/obstacle_set.h"

#include "collide/obstacle/ground.h"
#include "collide/obstacle/runs.h"

static bool add_obstacle(void *user, const ashlari_obstacle *obstacle) {
    ashlari_obstacle_set *set = user;
    if (set->count == ASHLARI_MAX_SET_OBSTACLES) return false;
    set->obstacles[set->count++] = *obstacle;
    return true;
}

bool ashlari_obstacle_set_fill(ashlari_obstacle_set *set, const ashlar_snapshot *snapshot,
                               const ashlari_filter *filter, ashlari_terrain *terrain,
                               const ashlari_aabb *bounds) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        /* The slop covers the rounding of the caller's sums. */
        const double min = bounds->min.at[axis] - ASHLARI_SLOP;
        const double max = bounds->max.at[axis] + ASHLARI_SLOP;
        if (!(min >= -ASHLAR_CELL_LIMIT && max < ASHLAR_CELL_LIMIT && min <= max &&
              max - min <= ASHLARI_MAX_SET_WIDTH))
            return false;
        cells.min[axis] = ashlari_floor(min);
        cells.max[axis] = ashlari_floor(max);
    }
    set->bounds = *bounds;
    /* Boxes are gathered by whole cells, so the set covers more than was asked for. */
    for (int axis = 0; axis < 3 && !terrain; axis++) {
        set->bounds.min.at[axis] = cells.min[axis] + ASHLARI_SLOP;
        set->bounds.max.at[axis] = cells.max[axis] + (1 - ASHLARI_SLOP);
    }
    set->count = 0;
    ashlari_box_walk walk = {snapshot, filter, .visit = add_obstacle, .user = set};
    const bool fits = ashlari_visit_boxes(&walk, &cells);
    set->has_passable = walk.met_passable;
    set->box_count = set->count;
    if (!terrain || !fits) return fits;
    const ashlari_aabb padded = ashlari_aabb_grow(bounds, ASHLARI_SLOP);
    return ashlari_visit_triangles(terrain, NULL, &padded, add_obstacle, set);
}
