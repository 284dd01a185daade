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

/* With no road to prefer, such a trip needs no search. */
TEST(a_trip_over_plain_ground_is_one_line_unless_a_wall_is_in_it) {
    const land scene = make_hall(1);
    set_material(scene.world, ROAD, SIZED(ashlar_material, .nav_cost = 1));
    land_fill(&scene, BOX(30, 0, 0, 99, 0, 39), ROCK);
    const trip straight = land_travel(&scene, POINT(14, 0, 5), POINT(44, 1, 30));
    assert_int_equal(straight.count, 2);
    assert_near(straight.length, sqrt(30 * 30 + 1 + 25 * 25), 1e-9);
    assert_int_equal(land_travel(&scene, POINT(14, 0, 5), POINT(14, 0, 5)).count, 1);
    assert_int_equal(land_travel(&scene, POINT(5, 0, 5), POINT(14, 0, 5)).count, 4);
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
        assert_ok(ashlar_path_create(search, &paths[1]));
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
    assert_ok(ashlar_path_create(search, &paths[1]));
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
                             SIZED(ashlar_search_options, .place_distance = 2));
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
                fabs(result.position[0] - 60) < 0.01);
    land_fill(&scene, BOX(0, 0, 20, 9, 1, 20), ROCK);
    assert_int_equal(check(&scene, path, 0).edge, 1);
    assert_int_equal(check(&scene, path, 2).edge, 2);
    land_fill(&scene, BOX(5, 1, 5, 5, 1, 5), ROCK);
    result = check(&scene, path, 0);
    assert_true(result.outcome == ASHLAR_OUTCOME_HIT && result.edge == 0);
    ashlar_path_destroy(path);
    ashlar_world_destroy(scene.world);
}

/* The planner keeps a walker's centre over the floor, even where its box would bridge a gap. */
TEST(a_check_finds_a_gap_however_narrow) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 19, 3, 9), ASHLAR_AIR);
        land_set_profile(&scene, (ashlar_profile){.half_extents = {0.3, 0.3}, .height = 1});
        update_world(scene.world);
        ashlar_path *paths[16];
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            const double start[3] = {(i % 2 ? 17 : 2) + (double)i / 31, 0, i % 4 < 2 ? 5 : 2};
            ashlar_route route;
            paths[i] = land_plan(&scene, start, POINT(i % 2 ? 2 : 17, 0, 5), NULL, &route);
        }
        land_fill(&scene, BOX(9, -3, 0, 11, -1, 9), ASHLAR_AIR);
        land_add_object(&scene, POINT(9.61, -1, 0), POINT(12, 0, 10));
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            assert_int_equal(check(&scene, paths[i], 0).outcome, ASHLAR_OUTCOME_HIT);
        land_add_object(&scene, POINT(9.002, -1, 0), POINT(9.7, 0, 10));
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            assert_int_equal(check(&scene, paths[i], 0).outcome, ASHLAR_OUTCOME_HIT);
        land_add_object(&scene, POINT(9, -1, 0), POINT(9.1, 0, 10));
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            land_carry_out(&scene, paths[i]);
            ashlar_path_destroy(paths[i]);
        }
    }
}

/* The floor is one box, so its brinks say nothing of the walkway on top of it. */
TEST(a_check_finds_a_gap_that_lies_beyond_a_step_up) {
    for (int tenths = 0; tenths < 5; tenths++) {
        land scene = land_create(ASHLAR_UP_Y, 1, 0);
        land_fill(&scene, BOX(0, -1, 0, 19, 4, 9), ASHLAR_AIR);
        land_add_object(&scene, POINT(0, -1, 0), POINT(20, 0, 10));
        land_set_profile(
            &scene, (ashlar_profile){.half_extents = {0.3, 0.3}, .height = 1, .step_height = 0.5});
        update_world(scene.world);
        ashlar_route route;
        ashlar_path *path = land_plan(&scene, POINT(2, 0, 5), POINT(17, 0, 5), NULL, &route);
        const double gap = 9 + tenths / 10.0;
        land_add_object(&scene, POINT(5, 0, 0), POINT(6, 0.5, 10));
        land_add_object(&scene, POINT(6, 0, 0), POINT(gap, 1, 10));
        land_add_object(&scene, POINT(gap + 0.7, 0, 0), POINT(14, 1, 10));
        land_add_object(&scene, POINT(14, 0, 0), POINT(15, 0.5, 10));
        assert_int_equal(check(&scene, path, 0).outcome, ASHLAR_OUTCOME_HIT);
        land_add_object(&scene, POINT(gap, 0, 0), POINT(gap + 0.2, 1, 10));
        assert_int_equal(check(&scene, path, 0).outcome, ASHLAR_OUTCOME_HIT);
        land_add_object(&scene, POINT(gap, 0, 0), POINT(gap + 0.7, 1, 10));
        assert_int_equal(check(&scene, path, 0).outcome, ASHLAR_OUTCOME_MISS);
        ashlar_path_destroy(path);
        ashlar_world_destroy(scene.world);
    }
}

TEST(a_check_passes_a_path_that_starts_a_hair_from_the_corner_that_it_grazes) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 19, 3, 19), ASHLAR_AIR);
        land_fill(&scene, BOX(0, 0, 5, 9, 3, 9), ROCK);
        land_set_profile(&scene, (ashlar_profile){.half_extents = {0.25, 0.25}, .height = 1});
        update_world(scene.world);
        for (int hairs = 1; hairs <= 12; hairs++) {
            ashlar_route route;
            ashlar_path *path = land_plan(&scene, POINT(10.25 - hairs * 1e-4, 0, 10.25),
                                          POINT(5, 0, 2), NULL, &route);
            assert_int_equal(check(&scene, path, 0).outcome, ASHLAR_OUTCOME_MISS);
            ashlar_path_destroy(path);
        }
    }
}

/* A corridor through a wall at x = 8, in which a door of air is shut. */
static land make_hatch(ashlar_overlay_id *out_hatch) {
    land scene = land_create(ASHLAR_UP_Z, 0.3, 0);
    land_fill(&scene, BOX(0, 0, 0, 40, 2, 1), ASHLAR_AIR);
    land_fill(&scene, BOX(8, 0, 0, 8, 2, 1), ROCK);
    *out_hatch = land_add_door(&scene, BOX(8, 0, 0, 8, 2, 1), ASHLAR_AIR, 1, true);
    land_set_profile(&scene, (ashlar_profile){.radius = 0.3, .height = 1.8, .door_keys = 1});
    update_world(scene.world);
    return scene;
}

TEST(a_check_passes_a_door_of_air_open_or_shut_and_sees_what_lies_beyond) {
    ashlar_overlay_id hatch;
    const land scene = make_hatch(&hatch);
    ashlar_route route;
    ashlar_path *path = land_plan(&scene, POINT(2, 0, 1), POINT(38, 0, 1), NULL, &route);
    for (int shut = 0; shut < 2; shut++) {
        land_switch_door(&scene, hatch, shut);
        assert_int_equal(check(&scene, path, 0).outcome, ASHLAR_OUTCOME_MISS);
        for (int32_t x = 9; x < 30; x += 16) {
            land_fill(&scene, BOX(x, 0, 0, x, 2, 1), ROCK);
            const ashlar_path_check result = check(&scene, path, 0);
            assert_true(result.outcome == ASHLAR_OUTCOME_HIT && result.edge == 2);
            land_fill(&scene, BOX(x, 0, 0, x, 2, 1), ASHLAR_AIR);
        }
    }
    ashlar_path_destroy(path);
    ashlar_world_destroy(scene.world);
}

TEST(a_check_leaves_a_door_of_air_at_a_waypoint_and_grazes_the_next_wall) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(2, 0, 2, 12, 2, 12), ASHLAR_AIR);
    land_fill(&scene, BOX(2, 0, 2, 7, 2, 10), ROCK);
    land_fill(&scene, BOX(9, 0, 2, 12, 2, 12), ROCK);
    land_add_door(&scene, BOX(9, 0, 2, 12, 2, 12), ASHLAR_AIR, 1, true);
    land_set_profile(&scene, (ashlar_profile){.radius = 0.5, .height = 1.5, .door_keys = 1});
    for (int i = 0; i < 8; i++)
        assert_int_equal(land_travel(&scene, POINT(8.6 + i / 16.0, 0, 3), POINT(3, 0, 11.5)).route,
                         ASHLAR_ROUTE_FOUND);
    ashlar_world_destroy(scene.world);
}

TEST(no_path_goes_through_a_new_wall_in_or_beyond_a_door_of_air) {
    for (int x = 8; x < 30; x += 17) {
        ashlar_overlay_id hatch;
        const land scene = make_hatch(&hatch);
        land_fill(&scene, BOX(x + 5, 2, 0, x + 5, 2, 0), ROCK);
        assert_int_equal(land_travel_as_is(&scene, POINT(2, 0, 1), POINT(38, 0, 1), NULL).route,
                         ASHLAR_ROUTE_FOUND);
        update_world(scene.world);
        land_add_object(&scene, POINT(x + 0.25, 0, 0), POINT(x + 0.5, 3, 2));
        assert_int_equal(land_travel_as_is(&scene, POINT(2, 0, 1), POINT(38, 0, 1), NULL).route,
                         ASHLAR_ROUTE_UNKNOWN);
        ashlar_world_destroy(scene.world);
    }
}

TEST(a_tunnel_of_which_only_one_end_is_rebuilt_is_unknown_from_both) {
    for (ashlar_gait gait = 0; gait <= ASHLAR_GAIT_FLY; gait++) {
        land scene = land_create(ASHLAR_UP_Y, 1, 0);
        land_fill(&scene, BOX(2, 4, 4, 12, 6, 5), ASHLAR_AIR);
        land_fill(&scene, BOX(20, 4, 4, 29, 6, 5), ASHLAR_AIR);
        land_set_profile(&scene, (ashlar_profile){.gait = gait, .radius = 0.3, .height = 1.8});
        update_world(scene.world);
        ashlar_edit *edit;
        assert_ok(ashlar_edit_begin(
            scene.world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_PIECEMEAL), &edit));
        ashlar_edit_fill_box(edit, BOX(13, 4, 4, 19, 6, 5), ASHLAR_AIR);
        commit_edit(edit);
        assert_ok(
            ashlar_world_update(scene.world, SIZED(ashlar_update_options, .max_jobs = 1), NULL));
        const double ends[2][3] = {{4, 4 + gait, 5}, {27, 4 + gait, 5}};
        for (int i = 0; i < 2; i++)
            assert_int_equal(land_travel_as_is(&scene, ends[i], ends[!i], NULL).route,
                             ASHLAR_ROUTE_UNKNOWN);
        assert_int_equal(land_travel(&scene, ends[0], ends[1]).route, ASHLAR_ROUTE_FOUND);
        ashlar_world_destroy(scene.world);
    }
}

TEST(an_end_that_snaps_out_of_a_missing_tile_and_through_a_wall_is_unknown) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(4, 2, 4, 14, 5, 8), ASHLAR_AIR);
    land_fill(&scene, BOX(30, 2, 4, 30, 5, 8), ASHLAR_AIR);
    land_fill(&scene, BOX(32, 2, 4, 40, 5, 8), ASHLAR_AIR);
    land_set_profile(&scene, walker);
    unload(scene.world, BOX(3, 1, 1, 3, 1, 1));
    update_world(scene.world);
    const double ends[2][3] = {{32.35, 2, 6}, {8, 2, 6}};
    for (int i = 0; i < 2; i++)
        assert_int_equal(land_travel_as_is(&scene, ends[i], ends[!i], NULL).route,
                         ASHLAR_ROUTE_UNKNOWN);
    ashlar_world_destroy(scene.world);
}

TEST(a_partial_path_is_there_before_the_first_slice_and_up_to_a_new_wall) {
    const land scene = make_hall(1);
    const ashlar_search_options *partial =
        SIZED(ashlar_search_options, .flags = ASHLAR_SEARCH_PARTIAL);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_search *search;
    ashlar_path *path;
    assert_ok(ashlar_search_create(scene.world, &search));
    assert_ok(ashlar_search_begin(search, snapshot, 0, POINT(5, 0, 5), POINT(95, 0, 5), partial));
    assert_ok(ashlar_path_create(search, &path));
    assert_non_null(path);
    land_carry_out(&scene, path);
    ashlar_path_destroy(path);
    ashlar_search_destroy(search);
    ashlar_snapshot_release(snapshot);

    land_fill(&scene, BOX(24, 0, 16, 24, 9, 31), ROCK);
    const trip made = land_travel_as_is(&scene, POINT(20, 0, 24), POINT(28, 0, 24), partial);
    assert_true(made.route == ASHLAR_ROUTE_UNKNOWN && made.partial && made.end[0] < 24);
    ashlar_world_destroy(scene.world);
}

/* A sealed hall of 75 chunks, under a sky with no end. The table has a cheap solid, the road. */
static land make_hangar(void) {
    land scene = land_create(ASHLAR_UP_Z, 1, 0);
    ashlar_edit *edit = begin_edit(scene.world);
    ashlar_edit_clear_backgrounds(edit);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    commit_edit(edit);
    land_fill(&scene, BOX(0, 0, 0, 79, 39, 79), ROCK);
    land_fill(&scene, BOX(1, 1, 1, 78, 38, 78), ASHLAR_AIR);
    land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.5});
    update_world(scene.world);
    return scene;
}

TEST(a_flier_does_not_search_the_whole_sky) {
    const land scene = make_hangar();
    ashlar_search_options options = {.struct_size = sizeof options, .max_nodes = 20000};
    assert_int_equal(
        land_travel_as_is(&scene, POINT(-500, -200, -300), POINT(900, 400, 600), &options).route,
        ASHLAR_ROUTE_FOUND);
    assert_int_equal(
        land_travel_as_is(&scene, POINT(-10, 20, 20), POINT(40, 20, 40), &options).route,
        ASHLAR_ROUTE_NO_PATH);
    options.flags = ASHLAR_SEARCH_PARTIAL;
    const trip made = land_travel_as_is(&scene, POINT(-10, 20, 20), POINT(70, 20, 40), &options);
    assert_true(made.route == ASHLAR_ROUTE_NO_PATH && made.partial);
    assert_memory_equal(made.end, POINT(80.5, 20, 40), sizeof made.end);
    ashlar_world_destroy(scene.world);
}

TEST(a_flier_goes_around_a_background_that_is_far_larger_than_the_content) {
    const land scene = make_hangar();
    ashlar_edit *edit = begin_edit(scene.world);
    ashlar_edit_add_background(edit, BOX(-6, -12, -12, -6, 12, 12), ROCK);
    commit_edit(edit);
    assert_int_equal(land_travel(&scene, POINT(-40, 8, 8), POINT(-150, 8, 8)).route,
                     ASHLAR_ROUTE_FOUND);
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
        cmocka_unit_test(a_trip_over_plain_ground_is_one_line_unless_a_wall_is_in_it),
        cmocka_unit_test(slices_of_any_size_give_the_same_path),
        cmocka_unit_test(a_goal_on_an_island_gets_a_quick_no_or_a_partial_path),
        cmocka_unit_test(a_goal_radius_ends_the_path_early_and_ends_snap_to_places),
        cmocka_unit_test(space_that_is_not_loaded_is_unknown_rather_than_no_path),
        cmocka_unit_test(between_an_edit_and_its_rebuild_no_path_goes_through_the_new_wall),
        cmocka_unit_test(a_check_names_the_first_edge_that_is_blocked_or_has_lost_its_floor),
        cmocka_unit_test(a_check_finds_a_gap_however_narrow),
        cmocka_unit_test(a_check_finds_a_gap_that_lies_beyond_a_step_up),
        cmocka_unit_test(a_check_passes_a_path_that_starts_a_hair_from_the_corner_that_it_grazes),
        cmocka_unit_test(a_check_passes_a_door_of_air_open_or_shut_and_sees_what_lies_beyond),
        cmocka_unit_test(a_check_leaves_a_door_of_air_at_a_waypoint_and_grazes_the_next_wall),
        cmocka_unit_test(no_path_goes_through_a_new_wall_in_or_beyond_a_door_of_air),
        cmocka_unit_test(a_tunnel_of_which_only_one_end_is_rebuilt_is_unknown_from_both),
        cmocka_unit_test(an_end_that_snaps_out_of_a_missing_tile_and_through_a_wall_is_unknown),
        cmocka_unit_test(a_partial_path_is_there_before_the_first_slice_and_up_to_a_new_wall),
        cmocka_unit_test(a_flier_does_not_search_the_whole_sky),
        cmocka_unit_test(a_flier_goes_around_a_background_that_is_far_larger_than_the_content),
        cmocka_unit_test(bad_input_is_refused_and_forgets_the_last_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
