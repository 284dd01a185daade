/* A sweep that ignores the obstacles which the body starts in. */
#include "collide/query/depenetrate_path.h"

#include "collide/narrow/distance.h"
#include "collide/narrow/time_of_impact.h"
#include "collide/query/scan.h"

typedef struct escape_path {
    const ashlari_probe *probe;
    ashlari_vec3 start;
    ashlari_vec3 motion;
    double graze;
    bool may_graze;
} escape_path;

/* Obstacles are shrunk by a graze, and the cracks between them must stay too narrow for the body.
 */
static double graze_depth(const ashlari_body *body) {
    double depth = ASHLARI_GRAZE;
    for (uint32_t i = 0; i < body->side_count; i++) {
        const ashlari_side *side = &body->sides[i];
        depth = ashlari_fmin(depth, (side->reach + vec3_dot(side->normal, body->center)) / 4);
    }
    return depth;
}

static ashlari_bounds shrink(ashlari_bounds box, double depth) {
    for (int axis = 0; axis < 3; axis++) {
        const double inset = ashlari_fmin(depth, (box.high.at[axis] - box.low.at[axis]) / 2);
        box.low.at[axis] += inset;
        box.high.at[axis] -= inset;
    }
    return box;
}

/* An object is one box, however many cells it is cut into. */
static ashlari_bounds whole_bounds(const escape_path *path, const ashlari_obstacle *obstacle) {
    const ashlar_overlay_id id = obstacle->piece.overlay;
    const ashlari_overlay *overlay =
        id ? ashlari_overlays_find(&path->probe->snapshot->overlays, id) : NULL;
    if (!overlay || overlay->given.kind != ASHLAR_OVERLAY_OBJECT)
        return ashlari_obstacle_bounds(obstacle, path->start);
    ashlari_bounds box;
    for (int axis = 0; axis < 3; axis++) {
        const double start = path->start.at[axis];
        box.low.at[axis] = (double)overlay->min[axis] / ASHLARI_OBJECT_STEPS - start;
        box.high.at[axis] = (double)overlay->max[axis] / ASHLARI_OBJECT_STEPS - start;
    }
    return box;
}

static bool blocks(const escape_path *path, const ashlari_obstacle *obstacle) {
    const ashlari_body *body = &path->probe->body;
    const ashlari_bounds box = whole_bounds(path, obstacle);
    const double t = ashlari_impact_with(body, &box, path->motion);
    if (t > 1) return false;
    if (t != ASHLARI_INSIDE && !path->may_graze) return true;
    const ashlari_bounds inner = shrink(box, path->graze);
    const double inner_t = ashlari_impact_with(body, &inner, path->motion);
    return inner_t != ASHLARI_INSIDE && inner_t <= 1;
}

static bool contains(const ashlari_body *body, const ashlari_bounds *cube) {
    for (int corner = 0; corner < 8; corner++) {
        const ashlari_vec3 point = ashlari_bounds_corner(cube, corner);
        if (ashlari_gap_measure(body, &(ashlari_bounds){point, point}).distance > -ASHLARI_GRAZE)
            return false;
    }
    return true;
}

/* Skipping the cubes inside the body makes a large one cost its surface, and not its volume. */
static bool may_block(void *user, const int32_t corner[3], int32_t size, ashlari_view view) {
    const escape_path *path = user;
    if (view == ASHLARI_UNKNOWN_TILE && path->probe->pass_unknown) return false;
    const ashlari_body *body = &path->probe->body;
    const ashlari_bounds cube = ashlari_bounds_around(corner, size, path->start);
    const double t = ashlari_impact_with(body, &cube, path->motion);
    return t == ASHLARI_INSIDE ? !contains(body, &cube) : t <= 1;
}

static bool cell_is_open(void *user, const int32_t cell[3], ashlari_view view) {
    const escape_path *path = user;
    ashlari_obstacle obstacle = {.cell = {cell[0], cell[1], cell[2]}};
    ashlari_cell_obstacles pieces =
        ashlari_cell_obstacles_of(&path->probe->filter, view, ashlari_cell_index(cell));
    while (ashlari_cell_obstacles_next(&pieces, &obstacle.piece)) {
        if (ashlari_obstacle_is_unknown(&obstacle) && path->probe->pass_unknown) continue;
        if (blocks(path, &obstacle)) return false;
    }
    return true;
}

bool ashlari_escape_path_is_open(const ashlari_probe *probe, ashlari_vec3 start,
                                 ashlari_vec3 motion, bool may_graze) {
    escape_path path = {probe, start, motion, graze_depth(&probe->body), may_graze};
    ashlar_box cells = ashlari_probe_cells(probe, start, 0);
    const ashlar_box at_end = ashlari_probe_cells(probe, vec3_add(start, motion), 0);
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = ashlari_min(cells.min[axis], at_end.min[axis]);
        cells.max[axis] = ashlari_max(cells.max[axis], at_end.max[axis]);
    }
    return ashlari_scan(probe, &cells, may_block, cell_is_open, &path);
}
