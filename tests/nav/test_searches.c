/* How a search ends, what it offers, and checking its path later. */
#include "nav/trip.h"

#include <math.h>
#include <string.h>

static const ashlar_profile walker = {.radius = 0.3, .height = 1.8, .step_height = 1};

/* A hall with `walls` across it, each with a gap at alternate ends. */
static land make_hall(int32_t walls) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(0, 0, 0, 99, 9, 39), ASHLAR_AIR);
    for (int32_t i = 0; i < walls; i++)
        land_fill(&scene, BOX(10 + 9 * i, 0, i % 2 ? 2 : 0, 10 + 9 * i, 9, i % 2 ? 39 : 37), ROCK);
    land_set_profile(&scene, walker);
    update_world(scene.world);
    return scene;
}

static ashlar_path_check check(const land *scene, const ashlar_path *path, uint32_t first_edge) {
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_path_check result;
    assert_ok(ashlar_snapshot_check_path(snapshot, path, first_edge, &result));
    ashlar_snapshot_release(snapshot);
    return result;
}

TEST(a_winding_path_is_pulled_tight) {
    const land scene = make_hall(9);
    const trip made = land_travel(&scene, POINT(5, 0, 39), POINT(95, 0, 39));
    assert_int_equal(made.count, 4 + 2 * 7);
    assert_near(made.length, hypot(6.3, 0.7) + 8 * hypot(7.4, 36.6) + 7 * 1.6 + hypot(13.3, 0.7),
                0.05);
    ashlar_world_destroy(scene.world);
}

TEST(slices_of_any_size_give_the_same_path) {
    const land scene = make_hall(9);
    ashlar_route route;
    ashlar_path *paths[2] = {land_plan(&scene, POINT(5, 0, 5), POINT(95, 0, 5), NULL, &route)};
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_search *search;
    assert_ok(ashlar_search_create(scene.world, &search));
    ashlar_world_destroy(scene.world);
    for (uint32_t budget = 1; budget < 9; budget += 3) {
        int calls = 0;
        assert_ok(ashlar_search_begin(search, snapshot, 0, POINT(5, 0, 5), POINT(95, 0, 5), NULL));
        for (route = ASHLAR_ROUTE_UNFINISHED; route == ASHLAR_ROUTE_UNFINISHED; calls++)
            assert_ok(ashlar_search_run(search, budget, &route));
        assert_true(route == ASHLAR_ROUTE_FOUND && calls > 10);
        assert_ok(ashlar_search_get_path(search, &paths[1]));
        const ashlar_waypoint *waypoints[2];
        size_t counts[2];
        for (int i = 0; i < 2; i++)
            assert_ok(ashlar_path_get_waypoints(paths[i], &waypoints[i], &counts[i]));
        assert_int_equal(counts[0], counts[1]);
        assert_memory_equal(waypoints[0], waypoints[1], counts[0] * sizeof(ashlar_waypoint));
        ashlar_path_destroy(paths[1]);
    }
    assert_ok(ashlar_search_begin(
        search, snapshot, 0, POINT(5, 0, 5), POINT(95, 0, 5),
        SIZED(ashlar_search_options, .flags = ASHLAR_SEARCH_PARTIAL, .max_nodes = 30)));
    assert_int_equal(ashlar_search_run(search, 0, &route), ASHLAR_ERROR_LIMIT);
    assert_int_equal(route, ASHLAR_ROUTE_UNFINISHED);
    assert_ok(ashlar_search_get_path(search, &paths[1]));
    ashlar_path_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_path_get_info(paths[1], &info));
    assert_true(info.partial && info.length > 4);
    for (int i = 0; i < 2; i++) ashlar_path_destroy(paths[i]);
    ashlar_search_destroy(search);
    ashlar_snapshot_release(snapshot);
}

TEST(a_goal_on_an_island_gets_a_quick_no_or_a_partial_path) {
    land scene = make_hall(9);
    land_fill(&scene, BOX(93, 5, 14, 97, 5, 18), ROCK);
    /* This has 1,600 tiles, none of which the search has time for. */
    land_fill(&scene, BOX(-640, 0, 0, -1, 2, 639), ASHLAR_AIR);
    for (int drop = 0; drop < 2; drop++) {
        land_set_profile(&scene,
                         (ashlar_profile){.radius = 0.3, .height = 1.8, .drop_height = 8 * drop});
        update_world(scene.world);
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        ashlar_search *search;
        ashlar_route route;
        assert_ok(ashlar_search_create(scene.world, &search));
        assert_ok(ashlar_search_begin(search, snapshot, 0, POINT(5, 0, 5), POINT(95, 6, 16), NULL));
        assert_ok(ashlar_search_run(search, 300, &route));
        assert_int_equal(route, ASHLAR_ROUTE_NO_PATH);
        ashlar_search_destroy(search);
        ashlar_snapshot_release(snapshot);
    }
    const trip made =
        land_travel_as_is(&scene, POINT(5, 0, 5), POINT(95, 6, 16),
                          SIZED(ashlar_search_options, .flags = ASHLAR_SEARCH_PARTIAL));
    assert_true(made.route == ASHLAR_ROUTE_NO_PATH && made.partial);
    assert_memory_equal(made.end, POINT(95, 0, 16), sizeof made.end);
    ashlar_world_destroy(scene.world);
}

TEST(a_goal_radius_ends_the_path_early_and_ends_snap_to_places) {
    const land scene = make_hall(0);
    trip made = land_travel_as_is(&scene, POINT(50, 1, 5), POINT(103, 0, 5),
                                  SIZED(ashlar_search_options, .goal_radius = 5));
    assert_true(made.route == ASHLAR_ROUTE_FOUND && !made.partial);
    assert_near(made.end[0], 98, 1e-3);
    assert_int_equal(land_travel_as_is(&scene, POINT(50, 1, 5), POINT(103, 0, 5),
                                       SIZED(ashlar_search_options, .goal_radius = 3))
                         .route,
                     ASHLAR_ROUTE_NO_PATH);
    assert_int_equal(land_travel_as_is(&scene, POINT(50, 2, 5), POINT(60, 0, 5), NULL).route,
                     ASHLAR_ROUTE_NO_PATH);
    made = land_travel_as_is(&scene, POINT(50, 2, 5), POINT(101, 0, 5),
                             SIZED(ashlar_search_options, .snap_distance = 2));
    assert_near(made.end[0], 99.7, 1e-3);
    ashlar_world_destroy(scene.world);
}

TEST(space_that_is_not_loaded_is_unknown_rather_than_no_path) {
    const land scene = make_hall(0);
    unload(scene.world, BOX(3, 0, 0, 3, 0, 2));
    assert_int_equal(land_travel_as_is(&scene, POINT(5, 0, 5), POINT(95, 0, 5), NULL).route,
                     ASHLAR_ROUTE_UNKNOWN);
    assert_int_equal(land_travel(&scene, POINT(5, 0, 5), POINT(95, 0, 5)).route,
                     ASHLAR_ROUTE_UNKNOWN);
    assert_int_equal(land_travel(&scene, POINT(5, 0, 5), POINT(55, 0, 5)).route,
                     ASHLAR_ROUTE_UNKNOWN);
    const trip made =
        land_travel_as_is(&scene, POINT(5, 0, 5), POINT(55, 0, 5),
                          SIZED(ashlar_search_options, .flags = ASHLAR_SEARCH_PARTIAL));
    assert_true(made.route == ASHLAR_ROUTE_UNKNOWN && made.partial && made.end[0] == 32);
    ashlar_world_destroy(scene.world);
}

TEST(between_an_edit_and_its_rebuild_no_path_goes_through_the_new_wall) {
    const land scene = make_hall(0);
    land_fill(&scene, BOX(40, 8, 2, 40, 8, 2), ROCK);
    assert_int_equal(land_travel_as_is(&scene, POINT(5, 0, 5), POINT(95, 0, 5), NULL).count, 2);
    land_fill(&scene, BOX(40, 0, 0, 40, 9, 12), ROCK);
    const trip around = land_travel_as_is(&scene, POINT(5, 0, 5), POINT(95, 0, 5), NULL);
    assert_true(around.route == ASHLAR_ROUTE_FOUND && around.count > 2);
    land_fill(&scene, BOX(40, 0, 0, 40, 9, 39), ROCK);
    assert_int_equal(land_travel_as_is(&scene, POINT(5, 0, 5), POINT(95, 0, 5), NULL).route,
                     ASHLAR_ROUTE_UNKNOWN);
    assert_int_equal(land_travel(&scene, POINT(5, 0, 5), POINT(95, 0, 5)).route,
                     ASHLAR_ROUTE_NO_PATH);
    land_fill(&scene, BOX(40, 0, 0, 40, 1, 0), ASHLAR_AIR);
    assert_int_equal(land_travel_as_is(&scene, POINT(5, 0, 5), POINT(95, 0, 5), NULL).route,
                     ASHLAR_ROUTE_UNKNOWN);
    assert_int_equal(land_travel(&scene, POINT(5, 0, 5), POINT(95, 0, 5)).route,
                     ASHLAR_ROUTE_FOUND);
    ashlar_world_destroy(scene.world);
}

TEST(a_check_names_the_first_edge_that_is_blocked_or_has_lost_its_floor) {
    const land scene = make_hall(1);
    ashlar_route route;
    ashlar_path *path = land_plan(&scene, POINT(5, 0, 5), POINT(95, 0, 38.31), NULL, &route);
    assert_int_equal(check(&scene, path, 0).outcome, ASHLAR_OUTCOME_MISS);
    unload(scene.world, BOX(5, 0, 2, 5, 0, 2));
    ashlar_path_check result = check(&scene, path, 0);
    assert_int_equal(result.outcome, ASHLAR_OUTCOME_UNKNOWN);
    assert_int_equal(result.edge, 2);
    land_fill(&scene, BOX(60, -3, 0, 62, -1, 39), ASHLAR_AIR);
    result = check(&scene, path, 0);
    assert_true(result.outcome == ASHLAR_OUTCOME_HIT && result.edge == 2 &&
                fabs(result.position[0] - 60.3) < 0.01);
    land_fill(&scene, BOX(0, 0, 20, 9, 1, 20), ROCK);
    assert_int_equal(check(&scene, path, 0).edge, 1);
    assert_int_equal(check(&scene, path, 2).edge, 2);
    land_fill(&scene, BOX(5, 1, 5, 5, 1, 5), ROCK);
    result = check(&scene, path, 0);
    assert_true(result.outcome == ASHLAR_OUTCOME_HIT && result.edge == 0);
    ashlar_path_destroy(path);
    ashlar_world_destroy(scene.world);
}

TEST(bad_input_is_refused_and_forgets_the_last_answer) {
    const land scene = make_hall(0);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_search *search;
    ashlar_route route;
    const double *start = POINT(5, 0, 5);
    assert_ok(ashlar_search_create(scene.world, &search));
    assert_int_equal(ashlar_search_run(search, 0, &route), ASHLAR_ERROR_STATE);
    assert_ok(ashlar_search_begin(search, snapshot, 0, start, start, NULL));
    assert_refused(ashlar_search_begin(search, snapshot, 1, start, start, NULL));
    assert_refused(ashlar_search_begin(search, snapshot, 99, start, start, NULL));
    assert_refused(ashlar_search_begin(search, snapshot, 0, POINT(NAN, 0, 0), start, NULL));
    assert_refused(ashlar_search_begin(search, snapshot, 0, start, POINT(0, 2e9, 0), NULL));
    assert_refused(ashlar_search_begin(search, snapshot, 0, start, NULL, NULL));
    assert_refused(ashlar_search_begin(search, snapshot, 0, start, start,
                                       SIZED(ashlar_search_options, .goal_radius = -1)));
    assert_refused(ashlar_search_begin(search, snapshot, 0, start, start,
                                       SIZED(ashlar_search_options, .flags = 4)));
    assert_int_equal(ashlar_search_run(search, 0, &route), ASHLAR_ERROR_STATE);
    assert_int_equal(route, ASHLAR_ROUTE_NONE);
    ashlar_search_destroy(search);
    ashlar_snapshot_release(snapshot);

    const ashlar_profile profiles[] = {
        {.height = 2},
        {.radius = 1},
        {.radius = NAN, .height = 2},
        {.radius = 16, .height = 2},
        {.radius = 1, .half_extents = {1, 1}, .height = 2},
        {.half_extents = {1, 0}, .height = 2},
        {.radius = 1, .height = 2, .step_height = 2},
        {.radius = 1, .height = 2, .drop_height = 65},
        {.radius = 1, .height = 2, .step_height = 1, .max_slope = 0.01},
        {.radius = 1, .height = 2, .jump_cost = -1},
        {.gait = ASHLAR_GAIT_FLY, .radius = 1, .step_height = 1},
        {.gait = 3, .radius = 1}};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        ashlar_profile profile = profiles[i];
        profile.struct_size = sizeof profile;
        ashlar_error error;
        ashlar_edit *edit = begin_edit(scene.world);
        ashlar_edit_set_profile(edit, 1, &profile);
        assert_refused(ashlar_edit_commit(edit, NULL, &error));
        assert_non_null(strstr(error.message, "invalid profile"));
    }
    ashlar_world_destroy(scene.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_winding_path_is_pulled_tight),
        cmocka_unit_test(slices_of_any_size_give_the_same_path),
        cmocka_unit_test(a_goal_on_an_island_gets_a_quick_no_or_a_partial_path),
        cmocka_unit_test(a_goal_radius_ends_the_path_early_and_ends_snap_to_places),
        cmocka_unit_test(space_that_is_not_loaded_is_unknown_rather_than_no_path),
        cmocka_unit_test(between_an_edit_and_its_rebuild_no_path_goes_through_the_new_wall),
        cmocka_unit_test(a_check_names_the_first_edge_that_is_blocked_or_has_lost_its_floor),
        cmocka_unit_test(bad_input_is_refused_and_forgets_the_last_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
