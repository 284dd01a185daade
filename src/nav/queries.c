/* The public queries about places, clearance and tiles. */
#include "base/exact.h"
#include "collide/query/scan.h"
#include "nav/agent/clip.h"
#include "nav/agent/ground.h"
#include "nav/path/check.h"
#include "nav/tile/location.h"
#include "surface/terrain.h"

enum { MAX_REACH = 256 /* In cells: the limit of `max_distance`. */ };

ashlar_status ashlar_snapshot_find_place(const ashlar_snapshot *snapshot, uint32_t profile,
                                         const double point[3], double max_distance,
                                         ashlar_place *out_place) {
    if (out_place) *out_place = (ashlar_place){0};
    ashlari_agent agent;
    double cells[3];
    double reach;
    if (!out_place || !ashlari_agent_init(&agent, snapshot, profile) ||
        !ashlari_agent_read_point(&agent, point, cells) ||
        !ashlari_agent_read_length(&agent, max_distance, MAX_REACH, &reach))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_location location = ashlari_find_location(&agent, cells, reach);
    out_place->outcome = location.near_unknown ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_MISS;
    if (!location.exists) return ASHLAR_OK;
    const ashlari_settings *settings = &snapshot->settings;
    ashlar_place place = {.outcome = ASHLAR_OUTCOME_HIT,
                          .distance = location.distance / ASHLARI_UNITS * settings->cell_size};
    for (int axis = 0; axis < 3; axis++) {
        place.position[ashlari_nav_axis(settings->up, axis)] =
            (ASHLAR_CHUNK_SIZE * (double)location.chunk[axis] +
             location.position[axis] / ASHLARI_UNITS) *
            settings->cell_size;
    }
    /* A tile that is behind may still offer a place on which a block has landed. */
    if (location.near_unknown && !ashlari_agent_fits(&agent, place.position)) return ASHLAR_OK;
    if (agent.profile->column) {
        ashlari_put_on_ground(&agent, place.position);
        place.distance = vec3_length(vec3_sub(vec3_load(place.position), vec3_load(point)));
        if (place.distance > max_distance + settings->cell_size / ASHLARI_UNITS) return ASHLAR_OK;
    }
    *out_place = place;
    return ASHLAR_OK;
}

/* Lengths are in cells, and the axes are the world's. */
typedef struct clearance_query {
    const ashlari_shape_query *probe;
    int up;
    ashlari_vec3 feet;
    double knees; /* The height of a step. Anything lower is no obstacle. */
    double top;
    ashlari_vec3 half;
    ashlar_clearance found;
} clearance_query;

/* The clearance that would be left with `box`, which is relative to the feet, as an obstacle. */
static ashlar_clearance narrow(const clearance_query *around, const ashlari_aabb *box) {
    ashlar_clearance left = around->found;
    if (box->max.at[around->up] <= around->knees + ASHLARI_SLOP) return left;
    double square = 0;
    bool overhead = true;
    for (int axis = 0; axis < 3; axis++) {
        if (axis == around->up) continue;
        const double distance =
            ashlari_fmax(ashlari_fmax(box->min.at[axis], -box->max.at[axis]), 0);
        square += distance * distance;
        overhead &= distance < around->half.at[axis] - ASHLARI_SLOP;
    }
    if (box->min.at[around->up] < around->top - ASHLARI_SLOP)
        left.radius = ashlari_fmin(left.radius, sqrt(square));
    if (overhead)
        left.headroom = ashlari_fmin(left.headroom, ashlari_fmax(box->min.at[around->up], 0));
    return left;
}

static bool may_narrow(void *user, const int32_t corner[3], int32_t size, ashlari_view view) {
    (void)view;
    const clearance_query *around = user;
    const ashlari_aabb reach = ashlari_reach_of_cube(around->probe, corner, size, around->feet);
    const ashlar_clearance left = narrow(around, &reach);
    return left.radius < around->found.radius || left.headroom < around->found.headroom;
}

static bool measure_cell(void *user, const int32_t cell[3], ashlari_view view) {
    clearance_query *around = user;
    if (!may_narrow(user, cell, 1, view)) return true;
    ashlari_obstacle obstacle = {.cell = {cell[0], cell[1], cell[2]}};
    ashlari_cell_obstacles obstacles =
        ashlari_obstacles_at(around->probe->snapshot, &around->probe->filter, view, cell);
    while (ashlari_cell_obstacles_next(&obstacles, &obstacle.part)) {
        const ashlari_aabb box = ashlari_obstacle_aabb(&obstacle, around->feet);
        around->found = narrow(around, &box);
    }
    return true;
}

/* The horizontal distance from the origin to the outline of a fragment. */
static double distance_to_outline(const ashlari_fragment *part, int up) {
    double nearest = DBL_MAX;
    for (int i = 0, last = part->count - 1; i < part->count; last = i++) {
        ashlari_vec3 from = part->corners[last];
        ashlari_vec3 along = vec3_sub(part->corners[i], from);
        from.at[up] = along.at[up] = 0;
        const double square = vec3_dot(along, along);
        const double share =
            square > 0 ? ashlari_fmin(ashlari_fmax(-vec3_dot(from, along), 0), square) / square : 0;
        nearest = ashlari_fmin(nearest, vec3_length(vec3_move(from, along, share)));
    }
    return nearest;
}

/* Keeps the part of a fragment that is over a rectangle around the origin. */
static bool clip_around(ashlari_fragment *part, int up, ashlari_vec3 half) {
    return ashlari_fragment_clip(part, 0, -half.at[0], half.at[0], part) &&
           ashlari_fragment_clip(part, 3 - up, -half.at[3 - up], half.at[3 - up], part);
}

static bool measure_triangle(void *user, const ashlari_triangle *triangle) {
    clearance_query *around = user;
    const int up = around->up;
    ashlari_fragment whole = {.count = 3};
    for (int i = 0; i < 9; i++) {
        whole.corners[i / 3].at[i % 3] = triangle->origin[i % 3] - around->feet.at[i % 3] +
                                         (double)triangle->corners[i / 3][i % 3];
    }
    ashlari_fragment high;
    ashlari_fragment part;
    ashlari_fragment_cut(&whole, up, around->knees + ASHLARI_SLOP, 1, &high);
    ashlari_fragment_cut(&high, up, around->top - ASHLARI_SLOP, -1, &part);
    double *radius = &around->found.radius;
    *radius = ashlari_fmin(*radius, distance_to_outline(&part, up));
    if (clip_around(&part, up, (ashlari_vec3){{ASHLARI_SLOP, ASHLARI_SLOP, ASHLARI_SLOP}}))
        *radius = 0;
    if (clip_around(&high, up, around->half)) {
        double heights[2];
        ashlari_fragment_range(&high, up, heights);
        around->found.headroom = ashlari_fmin(around->found.headroom, heights[0]);
    }
    return true;
}

/* Not inlined, so that only smooth worlds need its stack. */
static ASHLARI_NOINLINE void measure_surface(clearance_query *around, const ashlar_box *cells) {
    ashlari_terrain terrain;
    ashlari_terrain_open(&terrain, around->probe->snapshot, &around->probe->filter, 0);
    double corners[2][3];
    int32_t cell[3];
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        corners[0][axis] = cells->min[axis];
        corners[1][axis] = cells->max[axis] + 1.0;
        const double waist = axis == around->up ? (around->knees + around->top) / 2 : 0;
        cell[axis] = ashlari_floor(around->feet.at[axis]);
        offset[axis] = around->feet.at[axis] - cell[axis] + waist;
    }
    if (ashlari_terrain_contains(&terrain, cell, offset, NULL)) {
        around->found.radius = around->found.headroom = 0;
    } else {
        (void)ashlari_terrain_visit(&terrain, corners[0], corners[1], measure_triangle, around);
    }
}

static void measure_box(clearance_query *around, double width, double height) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double feet = around->feet.at[axis];
        cells.min[axis] = ashlari_max(ashlari_floor(axis == around->up ? feet : feet - width),
                                      -ASHLAR_CELL_LIMIT);
        cells.max[axis] = ashlari_min(ashlari_floor(feet + (axis == around->up ? height : width)),
                                      ASHLAR_CELL_LIMIT - 1);
    }
    if (ashlari_box_is_empty(&cells)) return;
    (void)ashlari_scan(around->probe, &cells, may_narrow, measure_cell, around);
    if (ashlari_is_smooth(&around->probe->snapshot->settings)) measure_surface(around, &cells);
}

ashlar_status ashlar_snapshot_get_clearance(const ashlar_snapshot *snapshot, uint32_t profile,
                                            const double position[3], double max_distance,
                                            ashlar_clearance *out_clearance) {
    if (out_clearance) *out_clearance = (ashlar_clearance){0};
    ashlari_agent agent;
    double cells[3];
    double reach;
    if (!out_clearance || !ashlari_agent_init(&agent, snapshot, profile) ||
        !ashlari_agent_read_point(&agent, position, cells) ||
        !ashlari_agent_read_length(&agent, max_distance, MAX_REACH, &reach))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_settings *settings = &snapshot->settings;
    const ashlar_shape body = ashlari_agent_body(&agent);
    const ashlar_sweep_options options = {.struct_size = sizeof options,
                                          .layers = agent.profile->layers};
    ashlari_shape_query probe;
    (void)ashlari_shape_query_init(&probe, snapshot, &options);
    clearance_query around = {.probe = &probe,
                              .up = ashlari_nav_axis(settings->up, ASHLARI_UP),
                              .feet = vec3_divide(vec3_load(position), settings->cell_size),
                              .knees = (double)agent.profile->step / ASHLARI_UNITS,
                              .half =
                                  vec3_divide(vec3_load(body.half_extents), settings->cell_size),
                              .found = {.radius = reach, .headroom = reach}};
    around.top = 2 * around.half.at[around.up];
    if (!agent.profile->walks) around.feet.at[around.up] -= around.half.at[around.up];
    measure_box(&around, ashlari_fmax(around.half.at[0], around.half.at[3 - around.up]), reach);
    /* The search doubles in width until it finds a wall, so that a near one is found cheaply. */
    for (int32_t width = 2; width / 2.0 < around.found.radius || width == 2; width *= 2)
        measure_box(&around, ashlari_fmin(width, around.found.radius), around.top);
    out_clearance->radius = around.found.radius * settings->cell_size;
    out_clearance->headroom = around.found.headroom * settings->cell_size;
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_get_nav_tile(const ashlar_snapshot *snapshot, uint32_t profile,
                                           const int32_t chunk[3], const ashlar_nav_tile **out_tile,
                                           ashlar_tile_state *out_state) {
    if (out_tile) *out_tile = NULL;
    if (out_state) *out_state = ASHLAR_TILE_MISSING;
    ashlari_agent agent;
    if (!ashlari_agent_init(&agent, snapshot, profile) || !ashlari_is_chunk(chunk) || !out_tile ||
        !out_state)
        return ASHLAR_ERROR_ARGUMENT;
    int32_t at[3];
    ashlari_tile_ref ref;
    ashlari_nav_swap(snapshot->settings.up, chunk, at);
    ashlari_tile_ref_init(&ref, &agent, at);
    *out_state = ref.state;
    if (ref.state == ASHLAR_TILE_CURRENT || ref.state == ASHLAR_TILE_BEHIND)
        *out_tile = ashlari_branch_of(ashlari_tree_get(&agent.derived->results, chunk));
    return ASHLAR_OK;
}
