/* The public queries about places, clearance and tiles. */
#include "base/exact.h"
#include "collide/query/scan.h"
#include "nav/path/check.h"
#include "nav/tile/location.h"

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
    if (!location.near_unknown || ashlari_agent_fits(&agent, place.position)) *out_place = place;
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

static void measure_box(clearance_query *around, double width, double height) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double feet = around->feet.at[axis];
        cells.min[axis] = ashlari_max(ashlari_floor(axis == around->up ? feet : feet - width),
                                      -ASHLAR_CELL_LIMIT);
        cells.max[axis] = ashlari_min(ashlari_floor(feet + (axis == around->up ? height : width)),
                                      ASHLAR_CELL_LIMIT - 1);
    }
    if (!ashlari_box_is_empty(&cells))
        (void)ashlari_scan(around->probe, &cells, may_narrow, measure_cell, around);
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
