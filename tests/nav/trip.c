#include "nav/trip.h"

#include "nav/tile/validate.h"

#include <math.h>
#include <string.h>

static int axis_in(const land *scene, int axis) {
    return scene->up == ASHLAR_UP_Y || axis == 0 ? axis : 3 - axis;
}

static void define_shape(const land *scene, ashlar_material_id id, ashlar_material material) {
    const ashlar_material given = material;
    for (uint32_t i = 0; i < given.box_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            material.boxes[i].min[axis_in(scene, axis)] = given.boxes[i].min[axis];
            material.boxes[i].max[axis_in(scene, axis)] = given.boxes[i].max[axis];
        }
    }
    const uint8_t *top = given.collision_boxes[0].max;
    for (int axis = 0; axis < 3; axis++)
        material.collision_boxes[0].max[axis_in(scene, axis)] = top[axis];
    material.struct_size = sizeof material;
    set_material(scene->world, id, &material);
}

land land_create(ashlar_up up, double cell_size, int32_t shift) {
    const land scene = {.world =
                            new_world(SIZED(ashlar_world_options, .up = up, .cell_size = cell_size,
                                            .artifacts = ASHLAR_ARTIFACT_NAVIGATION)),
                        .up = up,
                        .cell_size = cell_size,
                        .shift = shift,
                        .pace = 0.2};
    ashlar_edit *edit = begin_edit(scene.world);
    ashlar_edit_add_background(edit, NULL, ROCK);
    commit_edit(edit);
    define_shape(&scene, SLAB,
                 (ashlar_material){.box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}});
    define_shape(&scene, STAIR,
                 (ashlar_material){.box_count = 2,
                                   .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}});
    define_shape(&scene, PANE,
                 (ashlar_material){.box_count = 1, .boxes = {{{0, 0, 4}, {16, 16, 8}}}});
    define_shape(&scene, HIGH_SLAB,
                 (ashlar_material){.box_count = 1, .boxes = {{{0, 12, 0}, {16, 16, 16}}}});
    define_shape(&scene, MUD, (ashlar_material){.nav_cost = 5});
    define_shape(&scene, ROAD, (ashlar_material){.nav_cost = 0.25F});
    define_shape(&scene, WATER,
                 (ashlar_material){.pass = ASHLAR_PASS_LIQUID, .nav_flags = ASHLAR_NAV_SWIM});
    define_shape(&scene, LAVA,
                 (ashlar_material){.pass = ASHLAR_PASS_LIQUID, .nav_flags = ASHLAR_NAV_SWIM});
    define_shape(&scene, FENCE,
                 (ashlar_material){.collision_box_count = 1,
                                   .collision_boxes = {{{6, 0, 0}, {10, 24, 16}}}});
    define_shape(&scene, SEA,
                 (ashlar_material){
                     .pass = ASHLAR_PASS_LIQUID, .nav_flags = ASHLAR_NAV_SWIM, .liquid_level = 12});
    define_shape(
        &scene, KELP,
        (ashlar_material){.pass = ASHLAR_PASS_CUTOUT, .layers = ASHLAR_LAYER_RAY, .liquid = SEA});
    define_shape(&scene, LADDER,
                 (ashlar_material){.layers = ASHLAR_LAYER_RAY, .nav_flags = ASHLAR_NAV_CLIMB});
    return scene;
}

land land_next(const land *last) {
    if (!last) return land_create(ASHLAR_UP_Y, 1, 0);
    ashlar_world_destroy(last->world);
    if (last->shift == 0) return land_create(ASHLAR_UP_Z, 1, -5);
    return last->shift == -5 ? land_create(ASHLAR_UP_Y, 0.3, (1 << 20) + 11) : (land){0};
}

ashlar_box land_cells(const land *scene, const ashlar_box *cells) {
    ashlar_box turned;
    for (int axis = 0; axis < 3; axis++) {
        turned.min[axis_in(scene, axis)] = cells->min[axis] + scene->shift;
        turned.max[axis_in(scene, axis)] = cells->max[axis] + scene->shift;
    }
    return turned;
}

void land_point(const land *scene, const double point[3], double out_point[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_point[axis_in(scene, axis)] = (point[axis] + scene->shift) * scene->cell_size;
}

void land_fill(const land *scene, const ashlar_box *cells, ashlar_material_id material) {
    const ashlar_box turned = land_cells(scene, cells);
    fill_box(scene->world, &turned, material);
}

void land_set_profile(land *scene, ashlar_profile profile) {
    double *lengths[] = {&profile.radius,      &profile.half_extents[0], &profile.half_extents[1],
                         &profile.height,      &profile.step_height,     &profile.jump_height,
                         &profile.drop_height, &profile.climb_height};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) *lengths[i] *= scene->cell_size;
    profile.struct_size = sizeof profile;
    scene->profile = profile;
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_edit_set_profile(edit, 0, &profile);
    commit_edit(edit);
}

static ashlar_overlay_id add_overlay(const land *scene, const ashlar_overlay *overlay) {
    ashlar_overlay_id id;
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_edit_add_overlay(edit, overlay, &id);
    commit_edit(edit);
    return id;
}

ashlar_overlay_id land_add_door(const land *scene, const ashlar_box *cells,
                                ashlar_material_id material, uint16_t keys, bool shut) {
    const ashlar_overlay_id door = add_overlay(
        scene, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                     .cells = land_cells(scene, cells), .material = material, .door_keys = keys));
    land_switch_door(scene, door, shut);
    return door;
}

ashlar_overlay_id land_add_object(const land *scene, const double min[3], const double max[3]) {
    ashlar_overlay object = {
        .struct_size = sizeof object, .kind = ASHLAR_OVERLAY_OBJECT, .material = WOOD};
    land_point(scene, min, object.min);
    land_point(scene, max, object.max);
    return add_overlay(scene, &object);
}

void land_switch_door(const land *scene, ashlar_overlay_id door, bool shut) {
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_overlay overlay = {.struct_size = sizeof overlay};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, door, &overlay));
    ashlar_snapshot_release(snapshot);
    overlay.flags = shut == (overlay.material == ASHLAR_AIR) ? ASHLAR_OVERLAY_OFF : 0;
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_edit_set_overlay(edit, door, &overlay);
    commit_edit(edit);
}

ashlar_path *land_plan(const land *scene, const double start[3], const double goal[3],
                       const ashlar_search_options *options, ashlar_route *out_route) {
    double ends[2][3];
    land_point(scene, start, ends[0]);
    land_point(scene, goal, ends[1]);
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    const ashlari_fault fault = ashlari_navigation_validate(snapshot);
    if (fault) fail_msg("%s", fault);
    ashlar_search *search;
    ashlar_path *path;
    assert_ok(ashlar_search_create(scene->world, &search));
    assert_ok(ashlar_search_begin(search, snapshot, 0, ends[0], ends[1], options));
    assert_ok(ashlar_search_run(search, 0, out_route));
    assert_ok(ashlar_path_create(search, &path));
    ashlar_search_destroy(search);
    ashlar_snapshot_release(snapshot);
    return path;
}

typedef struct traveller {
    const land *scene;
    ashlar_snapshot *snapshot;
    ashlar_shape body;
    int up;
    double lift;
    double centre[3];
} traveller;

static traveller make_traveller(const land *scene) {
    const ashlar_profile *profile = &scene->profile;
    traveller agent = {
        .scene = scene, .snapshot = take_snapshot(scene->world), .up = axis_in(scene, 1)};
    const double half_height = profile->height > 0 ? profile->height / 2 : profile->radius;
    agent.lift = profile->gait == ASHLAR_GAIT_WALK ? half_height : 0;
    if (profile->radius > 0) {
        agent.body = (ashlar_shape){.kind = ASHLAR_SHAPE_CAPSULE, .radius = profile->radius};
        agent.body.half_axis[agent.up] = half_height - profile->radius;
    } else {
        agent.body =
            (ashlar_shape){.kind = ASHLAR_SHAPE_BOX, .half_extents = {profile->half_extents[0]}};
        agent.body.half_extents[agent.up] = half_height;
        agent.body.half_extents[3 - agent.up] = profile->half_extents[1];
    }
    return agent;
}

static void sweep_to(traveller *agent, const double target[3]) {
    const double motion[3] = {target[0] - agent->centre[0], target[1] - agent->centre[1],
                              target[2] - agent->centre[2]};
    ashlar_sweep_hit hit;
    assert_ok(
        ashlar_snapshot_sweep(agent->snapshot, &agent->body, agent->centre, motion, NULL, &hit));
    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_MISS);
    memcpy(agent->centre, target, sizeof agent->centre);
}

static void stride_to(traveller *agent, const double from[3], const double to[3]) {
    /* The mover stops a hair from its waypoint, which matters to a body that fits exactly. */
    double corner[3];
    for (int axis = 0; axis < 3; axis++)
        corner[axis] = axis == agent->up ? 0 : from[axis] - agent->centre[axis];
    ashlar_sweep_hit hit;
    assert_ok(
        ashlar_snapshot_sweep(agent->snapshot, &agent->body, agent->centre, corner, NULL, &hit));
    for (int axis = 0; axis < 3; axis++) agent->centre[axis] += hit.t * corner[axis];
    const double top = fmax(fmax(from[agent->up], to[agent->up]), agent->centre[agent->up]);
    for (int leg = 0; leg < 3; leg++) {
        memcpy(corner, leg == 0 ? agent->centre : leg == 1 ? from : to, sizeof corner);
        corner[agent->up] = top;
        sweep_to(agent, corner);
    }
    sweep_to(agent, to);
}

/* As a game does it: a little on each tick, always toward the waypoint, and with some gravity. */
static void walk_to(traveller *agent, const double to[3]) {
    const double cell = agent->scene->cell_size;
    const double step = agent->scene->profile.step_height;
    const double slope = agent->scene->profile.max_slope;
    const ashlar_move_options *options =
        SIZED(ashlar_move_options, .step_height = step, .snap_distance = step,
              .slope_cosine = slope > 0 ? 1 / hypot(1, slope) : 0);
    const int across = 3 - agent->up;
    /* Waypoints are as high as the agent's box stands, and a round foot may stand lower. */
    double down[3] = {0};
    down[agent->up] = -step;
    ashlar_sweep_hit floor;
    assert_ok(
        ashlar_snapshot_sweep(agent->snapshot, &agent->body, agent->centre, down, NULL, &floor));
    agent->centre[agent->up] -= step * floor.t;
    double left = hypot(to[0] - agent->centre[0], to[across] - agent->centre[across]);
    const double pace = agent->scene->pace * cell;
    bool falls = false;
    for (int ticks = (int)(2 * left / pace) + 40; left > 5e-4 * cell || falls; ticks--) {
        if (ticks == 0)
            fail_msg("stuck at %g %g %g, on the way to %g %g %g", agent->centre[0],
                     agent->centre[1], agent->centre[2], to[0], to[1], to[2]);
        const double share = fmin(pace / left, 1);
        double motion[3];
        for (int axis = 0; axis < 3; axis++)
            motion[axis] = (to[axis] - agent->centre[axis]) * share;
        motion[agent->up] = -0.05 * cell;
        ashlar_move_result moved = {.struct_size = sizeof moved};
        assert_ok(ashlar_snapshot_move(agent->snapshot, &agent->body, agent->centre, motion,
                                       options, &moved));
        assert_false(moved.flags & ASHLAR_MOVED_OUT_OF_SOLID);
        memcpy(agent->centre, moved.position, sizeof agent->centre);
        left = hypot(to[0] - agent->centre[0], to[across] - agent->centre[across]);
        /* A round foot can miss a narrow step, and is then still in the air above its waypoint. */
        falls = !(moved.flags & ASHLAR_MOVED_GROUNDED) &&
                agent->centre[agent->up] > to[agent->up] + step;
    }
    assert_true(fabs(agent->centre[agent->up] - to[agent->up]) <= step + 2e-3 * cell);
}

void land_carry_out(const land *scene, const ashlar_path *path) {
    const ashlar_waypoint *waypoints;
    size_t count;
    assert_ok(ashlar_path_get_waypoints(path, &waypoints, &count));
    traveller agent = make_traveller(scene);
    ashlar_path_check check;
    assert_ok(ashlar_snapshot_check_path(agent.snapshot, path, 0, &check));
    assert_int_equal(check.outcome, ASHLAR_OUTCOME_MISS);
    for (size_t i = 0; i < count; i++) {
        double ends[2][3];
        for (size_t k = 0; k < 2; k++) {
            memcpy(ends[k], waypoints[k || i == 0 ? i : i - 1].position, sizeof ends[k]);
            ends[k][agent.up] += agent.lift;
        }
        if (waypoints[i].door) {
            land_switch_door(scene, waypoints[i].door, false);
            ashlar_snapshot_release(agent.snapshot);
            agent.snapshot = take_snapshot(scene->world);
        }
        assert_int_equal(waypoints[i].action == ASHLAR_ACTION_START, i == 0);
        if (i == 0) {
            memcpy(agent.centre, ends[1], sizeof agent.centre);
        } else if (waypoints[i].action == ASHLAR_ACTION_WALK) {
            walk_to(&agent, ends[1]);
        } else if (scene->profile.gait == ASHLAR_GAIT_WALK) {
            stride_to(&agent, ends[0], ends[1]);
        } else {
            sweep_to(&agent, ends[1]);
        }
    }
    ashlar_snapshot_release(agent.snapshot);
    for (size_t i = 0; i < count; i++) {
        if (waypoints[i].door) land_switch_door(scene, waypoints[i].door, true);
    }
}

trip land_travel_as_is(const land *scene, const double start[3], const double goal[3],
                       const ashlar_search_options *options) {
    trip made = {0};
    ashlar_path *path = land_plan(scene, start, goal, options, &made.route);
    if (!path) return made;
    land_carry_out(scene, path);
    const ashlar_waypoint *waypoints;
    ashlar_path_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_path_get_info(path, &info));
    assert_ok(ashlar_path_get_waypoints(path, &waypoints, &made.count));
    made.partial = info.partial;
    made.length = info.length / scene->cell_size;
    for (size_t i = 1; i < made.count; i++) {
        made.actions |= 1U << waypoints[i].action;
        made.door_count += waypoints[i].door != 0;
    }
    for (int axis = 0; axis < 3; axis++)
        made.end[axis] =
            waypoints[made.count - 1].position[axis_in(scene, axis)] / scene->cell_size -
            scene->shift;
    ashlar_path_destroy(path);
    return made;
}

trip land_travel(const land *scene, const double start[3], const double goal[3]) {
    update_world(scene->world);
    const trip made = land_travel_as_is(
        scene, start, goal, SIZED(ashlar_search_options, .place_distance = scene->cell_size / 256));
    for (int axis = 0; axis < 3 && made.route == ASHLAR_ROUTE_FOUND; axis++)
        assert_near(made.end[axis], goal[axis], 1.0 / 256);
    return made;
}

bool land_change_blocks_path(const land *scene, const double start[3], const double goal[3],
                             const ashlar_box *cells, ashlar_material_id material) {
    update_world(scene->world);
    ashlar_route route;
    ashlar_path *path = land_plan(scene, start, goal, NULL, &route);
    assert_int_equal(route, ASHLAR_ROUTE_FOUND);
    land_fill(scene, cells, material);
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_path_check check;
    assert_ok(ashlar_snapshot_check_path(snapshot, path, 0, &check));
    ashlar_snapshot_release(snapshot);
    ashlar_path_destroy(path);
    return check.outcome == ASHLAR_OUTCOME_HIT;
}
