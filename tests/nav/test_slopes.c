/* Navigation on a smooth surface. The references are the height function that the ground is made
 * from, sweeps on its triangles, and the mover. Points here have Y up. */
#include "nav/trip.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEGREES (3.14159265358979323846 / 180)

/* Dual contouring is slow under the sanitizers, so only the hills have it unless there are more. */
static int rounds = 2;
static int first_round;

/* A ramp between two plateaus if `waves` is 0, and otherwise hills. */
typedef struct relief {
    double slope;
    double heading;
    int waves;
    double phases[3][3];
} relief;

static double height_of(const relief *ground, double x, double z) {
    const double along = x * cos(ground->heading) + z * sin(ground->heading);
    double height = ground->waves ? 0 : fmin(fmax(ground->slope * along, -4), 4);
    for (int i = 0; i < ground->waves; i++) {
        const double *phase = ground->phases[i];
        height += ground->slope * sin(phase[0] * x + phase[1] * z + phase[2]);
    }
    return height;
}

/* An island of 32 by 32 cells around the origin, where eight chunks meet. Little else is
 * loaded, which spares the test the tiles around it. */
static land make_island(int variant, const relief *ground) {
    land scene = {.up = variant & 1 ? ASHLAR_UP_Z : ASHLAR_UP_Y,
                  .cell_size = variant & 1 ? 0.5 : 1,
                  .pace = 0.2};
    scene.world = new_world(SIZED(
        ashlar_world_options, .up = scene.up, .cell_size = scene.cell_size,
        .artifacts = ASHLAR_ARTIFACT_NAVIGATION,
        .surface = variant & 2 ? ASHLAR_SURFACE_DUAL_CONTOURING : ASHLAR_SURFACE_MARCHING_CUBES));
    const int up = variant & 1 ? 2 : 1;
    const ashlar_box around = land_cells(&scene, BOX(-2, -3, -2, 1, 2, 1));
    load_air(scene.world, &around);
    ashlar_edit *edit = begin_edit(scene.world);
    EACH_POINT (chunk, BOX(-1, -1, -1, 0, 0, 0)) {
        ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
        int8_t density[ASHLAR_CHUNK_CELLS];
        for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
            double at[3];
            for (int axis = 0; axis < 3; axis++)
                at[axis] = 16 * chunk[axis] + (i >> 4 * axis & 15) + 0.5;
            const double depth = height_of(ground, at[0], at[3 - up]) - at[up];
            cells[i] = depth > 0 ? ROCK : ASHLAR_AIR;
            density[i] =
                (int8_t)copysign(fmin(fmax(round(fabs(depth) * 50), 1), 127), depth > 0 ? 1 : -1);
        }
        ashlar_chunk *made;
        assert_ok(ashlar_chunk_create(
            scene.world, SIZED(ashlar_chunk_content, .cells = cells, .density = density), &made));
        ashlar_edit_load_chunk(edit, chunk, made);
        ashlar_chunk_release(made);
    }
    commit_edit(edit);
    return scene;
}

static relief random_hills(test_random *random) {
    relief ground = {.slope = random_real(random, 1, 1.8), .waves = 3};
    for (int i = 0; i < 9; i++)
        ground.phases[i / 3][i % 3] = random_real(random, -0.5, 0.5) * (i % 3 == 2 ? 12 : 1);
    return ground;
}

static int up_in(const land *scene) {
    return scene->up == ASHLAR_UP_Y ? 1 : 2;
}

/* In cells: how far the surface is above a point that is near it. */
static double depth_of(const land *scene, const ashlar_snapshot *snapshot, const double point[3]) {
    const ashlar_shape grain = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 1e-4 * scene->cell_size};
    double above[3] = {point[0], point[1], point[2]};
    double down[3] = {0};
    above[up_in(scene)] += scene->cell_size;
    down[up_in(scene)] = -2 * scene->cell_size;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, &grain, above, down, NULL, &hit));
    return 1 - 2 * hit.t;
}

static ashlar_shape body_of(const land *scene) {
    const ashlar_profile *profile = &scene->profile;
    const int up = up_in(scene);
    ashlar_shape body = {.kind = ASHLAR_SHAPE_CAPSULE, .radius = profile->radius};
    if (profile->radius > 0) {
        body.half_axis[up] = profile->height / 2 - profile->radius;
    } else {
        body = (ashlar_shape){.kind = ASHLAR_SHAPE_BOX, .half_extents = {profile->half_extents[0]}};
        body.half_extents[up] = profile->height / 2;
        body.half_extents[3 - up] = profile->half_extents[1];
    }
    return body;
}

/* Drops the agent's own body at the start, and walks it to each waypoint as a game would. */
static void walk_along(const land *scene, const ashlar_snapshot *snapshot,
                       const ashlar_waypoint *waypoints, size_t count) {
    const ashlar_profile *profile = &scene->profile;
    const int up = up_in(scene);
    const double cell = scene->cell_size;
    const ashlar_shape body = body_of(scene);
    const ashlar_move_options *options =
        SIZED(ashlar_move_options, .step_height = profile->step_height,
              .snap_distance = profile->step_height,
              .slope_cosine = profile->max_slope > 0 ? 1 / hypot(1, profile->max_slope) : 0);
    double at[3];
    double down[3] = {0};
    memcpy(at, waypoints[0].position, sizeof at);
    at[up] += profile->height / 2 + 3 * cell;
    down[up] = -4 * cell;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, &body, at, down, NULL, &hit));
    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_HIT);
    at[up] += hit.t * down[up];
    for (const ashlar_waypoint *next = waypoints + 1; next < waypoints + count; next++) {
        const double *to = next->position;
        assert_int_equal(next->action, ASHLAR_ACTION_WALK);
        double left = hypot(to[0] - at[0], to[3 - up] - at[3 - up]);
        for (int ticks = (int)(left / (0.15 * cell)) + 10; left > 0.01 * cell; ticks--) {
            if (ticks == 0) fail_msg("stuck at %g %g %g", at[0], at[1], at[2]);
            double motion[3];
            for (int axis = 0; axis < 3; axis++)
                motion[axis] = (to[axis] - at[axis]) * fmin(0.2 * cell / left, 1);
            motion[up] = -0.25 * cell;
            ashlar_move_result moved = {.struct_size = sizeof moved};
            assert_ok(ashlar_snapshot_move(snapshot, &body, at, motion, options, &moved));
            memcpy(at, moved.position, sizeof at);
            left = hypot(to[0] - at[0], to[3 - up] - at[3 - up]);
        }
    }
}

/* Plans between two points of the ground, and holds a path that is found to its promises. */
static ashlar_route travel(const land *scene, const relief *ground, const double ends[2][2],
                           uint32_t flags) {
    double points[2][3];
    for (int i = 0; i < 2; i++)
        memcpy(points[i], POINT(ends[i][0], height_of(ground, ends[i][0], ends[i][1]), ends[i][1]),
               sizeof points[i]);
    ashlar_route route;
    ashlar_path *path = land_plan(
        scene, points[0], points[1],
        SIZED(ashlar_search_options, .flags = flags, .place_distance = 0.5 * scene->cell_size),
        &route);
    if (!path) return route;
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    const ashlar_waypoint *waypoints;
    size_t count;
    assert_ok(ashlar_path_get_waypoints(path, &waypoints, &count));
    for (size_t i = 0; i < count; i++)
        assert_near(depth_of(scene, snapshot, waypoints[i].position), 0, 5e-4);
    for (uint32_t edge = 0; edge < count && edge < 3; edge += 2) {
        ashlar_path_check check;
        assert_ok(ashlar_snapshot_check_path(snapshot, path, edge, &check));
        assert_int_equal(check.outcome, ASHLAR_OUTCOME_MISS);
    }
    walk_along(scene, snapshot, waypoints, count);
    ashlar_snapshot_release(snapshot);
    ashlar_path_destroy(path);
    return route;
}

static void define(land *scene, ashlar_profile profile) {
    land_set_profile(scene, profile);
    update_world(scene->world);
}

TEST(a_ramp_is_judged_by_its_gradient_whichever_way_it_faces) {
    for (int round = first_round; round < rounds; round++) {
        const bool is_steep = round % 2;
        const int heading = 45 + 57 * (round / 2);
        const relief ramp = {tan((is_steep ? 49 : 41) * DEGREES), heading * DEGREES, .waves = 0};
        land scene = make_island(round / 2 + is_steep, &ramp);
        const double ends[2][2] = {{-9 * cos(ramp.heading), -9 * sin(ramp.heading)},
                                   {9 * cos(ramp.heading), 9 * sin(ramp.heading)}};
        /* A slope needs no step, and a high step gets no walker up a cliff. */
        define(&scene, (ashlar_profile){.radius = 0.4, .height = 1.8, .step_height = is_steep});
        assert_int_equal(travel(&scene, &ramp, ends, 0) == ASHLAR_ROUTE_FOUND, !is_steep);
        define(&scene, (ashlar_profile){.radius = 1.2,
                                        .height = 3,
                                        .step_height = 0.3,
                                        .max_slope = is_steep ? 1.4 : 0.75});
        assert_int_equal(travel(&scene, &ramp, ends, 0) == ASHLAR_ROUTE_FOUND, is_steep);
        ashlar_world_destroy(scene.world);
    }
}

TEST(the_mover_follows_paths_over_hills) {
    static const ashlar_profile walkers[] = {
        {.radius = 0.3, .height = 1.8, .step_height = 0.5},
        {.half_extents = {0.3, 0.45}, .height = 1.8, .step_height = 0.5, .max_slope = 0.7},
        {.radius = 1, .height = 3, .step_height = 0.25, .max_slope = 0.8},
        {.radius = 0.2, .height = 0.9, .step_height = 0.1},
        {.half_extents = {1.1, 1.1}, .height = 2, .step_height = 1}};
    int found = 0;
    for (int round = first_round; round < rounds; round++) {
        test_random random = {(uint64_t)round + 1};
        const relief hills = random_hills(&random);
        land scene = make_island(3 * round, &hills);
        define(&scene, walkers[round % 5]);
        for (uint32_t i = 0; i < 4; i++) {
            double ends[2][2];
            for (int k = 0; k < 4; k++) ends[k / 2][k % 2] = random_real(&random, -13, 13);
            found += travel(&scene, &hills, ends, i ? 0 : ASHLAR_SEARCH_SHOW_STEPS) ==
                     ASHLAR_ROUTE_FOUND;
        }
        ashlar_world_destroy(scene.world);
    }
    print_message("%d of %d trips had a path\n", found, 4 * (rounds - first_round));
    assert_true(found >= 2 * (rounds - first_round));
}

static void sculpt(const land *scene, const double center[3], double radius,
                   ashlar_material_id material) {
    double point[3];
    land_point(scene, center, point);
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_edit_sculpt_sphere(edit, point, radius * scene->cell_size, material);
    commit_edit(edit);
}

static ashlar_outcome check_path(const land *scene, const ashlar_path *path) {
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_path_check check;
    assert_ok(ashlar_snapshot_check_path(snapshot, path, 0, &check));
    ashlar_snapshot_release(snapshot);
    return check.outcome;
}

TEST(a_pit_a_boulder_or_a_forbidden_patch_fails_a_path_and_the_next_goes_around) {
    const relief plain = {.slope = 0.2};
    const double ends[2][2] = {{-10, 0.3}, {10, 0.3}};
    for (int obstacle = 0; obstacle < 3; obstacle++) {
        land scene = make_island(obstacle % 2 + (rounds > 2 ? 2 : 0), &plain);
        define(&scene, (ashlar_profile){.radius = 0.3,
                                        .height = 1.8,
                                        .step_height = 0.5,
                                        .material_cost_count = 1,
                                        .material_costs = {{LAVA, 0, INFINITY}}});
        ashlar_route route;
        ashlar_path *path = land_plan(&scene, POINT(-10, -2, 0.3), POINT(10, 2, 0.3), NULL, &route);
        const ashlar_waypoint *waypoints;
        size_t count;
        assert_ok(ashlar_path_get_waypoints(path, &waypoints, &count));
        assert_int_equal(count, 2);
        assert_near(waypoints[1].position[0], 10 * scene.cell_size, 1e-9);
        if (obstacle < 2) sculpt(&scene, POINT(0, obstacle, 0), 3, obstacle ? ROCK : ASHLAR_AIR);
        if (obstacle == 2) land_fill(&scene, BOX(-1, -1, -2, 1, -1, 2), LAVA);
        assert_int_equal(check_path(&scene, path), ASHLAR_OUTCOME_HIT);
        update_world(scene.world);
        assert_int_equal(travel(&scene, &plain, ends, 0), ASHLAR_ROUTE_FOUND);
        ashlar_path_destroy(path);
        ashlar_world_destroy(scene.world);
    }
}

TEST(a_walker_steps_from_the_surface_onto_boxes_as_high_as_its_step) {
    const relief flat = {0};
    land scene = make_island(0, &flat);
    land_add_object(&scene, POINT(2, -1, -3), POINT(8, 0.5, 3));
    const double *crate = POINT(5, 0.5, 0);
    for (int can = 0; can < 2; can++) {
        define(&scene,
               (ashlar_profile){.radius = 0.3, .height = 1.8, .step_height = can ? 0.5 : 0.45});
        const trip made = land_travel_as_is(&scene, POINT(-5, 0, 0), crate,
                                            SIZED(ashlar_search_options, .place_distance = 0.1));
        assert_int_equal(made.route, can ? ASHLAR_ROUTE_FOUND : ASHLAR_ROUTE_NO_PATH);
    }
    define(&scene, (ashlar_profile){.radius = 0.3, .height = 1.8, .jump_height = 1});
    assert_true(land_travel_as_is(&scene, POINT(-5, 0, 0), crate, NULL).actions &
                1U << ASHLAR_ACTION_JUMP);
    ashlar_world_destroy(scene.world);
}

TEST(a_flier_keeps_above_the_hills_and_has_no_place_inside_them) {
    test_random random = {7};
    const relief hills = random_hills(&random);
    land scene = make_island(1, &hills);
    define(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.4});
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    for (int i = 0; i < rounds; i++) {
        double ends[2][3];
        for (int k = 0; k < 2; k++) {
            for (int axis = 0; axis < 3; axis += 2) ends[k][axis] = random_real(&random, -13, 13);
            ends[k][1] = height_of(&hills, ends[k][0], ends[k][2]) + 0.5;
        }
        assert_int_equal(land_travel_as_is(&scene, ends[0], ends[1],
                                           SIZED(ashlar_search_options, .place_distance = 1))
                             .route,
                         ASHLAR_ROUTE_FOUND);
        double buried[3];
        ashlar_place place;
        land_point(&scene, POINT(ends[0][0], ends[0][1] - 3, ends[0][2]), buried);
        assert_ok(ashlar_snapshot_find_place(snapshot, 0, buried, 0.5, &place));
        assert_int_equal(place.outcome, ASHLAR_OUTCOME_MISS);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

TEST(places_and_clearances_are_measured_on_the_surface) {
    const relief ramp = {.slope = 0.5, .heading = 30 * DEGREES};
    land scene = make_island(0, &ramp);
    define(&scene, (ashlar_profile){.radius = 0.3, .height = 1.8, .step_height = 1});
    sculpt(&scene, POINT(0, 8, 0), 3, ROCK);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_place place;
    assert_ok(ashlar_snapshot_find_place(snapshot, 0, POINT(0, 0, 0), 0.05, &place));
    assert_true(place.outcome == ASHLAR_OUTCOME_HIT && place.position[0] == 0);
    assert_near(depth_of(&scene, snapshot, place.position), 0, 5e-4);
    ashlar_clearance room;
    assert_ok(ashlar_snapshot_get_clearance(snapshot, 0, place.position, 10, &room));
    assert_near(room.radius, 2, 0.05);
    assert_near(room.headroom, 5, 0.15);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

int main(int argc, char **argv) {
    if (argc > 1) rounds = (int)strtol(argv[1], NULL, 10);
    if (argc > 2) first_round = (int)strtol(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_is_judged_by_its_gradient_whichever_way_it_faces),
        cmocka_unit_test(the_mover_follows_paths_over_hills),
        cmocka_unit_test(
            a_pit_a_boulder_or_a_forbidden_patch_fails_a_path_and_the_next_goes_around),
        cmocka_unit_test(a_walker_steps_from_the_surface_onto_boxes_as_high_as_its_step),
        cmocka_unit_test(a_flier_keeps_above_the_hills_and_has_no_place_inside_them),
        cmocka_unit_test(places_and_clearances_are_measured_on_the_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
