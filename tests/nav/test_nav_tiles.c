/* Tiles as derived data, and the queries about places. */
#include "nav/tile/tile.h"
#include "nav/trip.h"

#include <math.h>

static const ashlar_profile walker = {
    .struct_size = sizeof walker, .radius = 0.25, .height = 1.75, .step_height = 1};

static land make_cave(void) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(2, 4, 2, 45, 9, 13), ASHLAR_AIR);
    land_set_profile(&scene, walker);
    update_world(scene.world);
    return scene;
}

static void set_profile(ashlar_world *world, uint32_t index, const ashlar_profile *profile) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_profile(edit, index, profile);
    commit_edit(edit);
}

static ashlar_tile_state state_of(const ashlar_world *world, uint32_t profile,
                                  const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_nav_tile *tile;
    ashlar_tile_state state;
    assert_ok(ashlar_snapshot_get_nav_tile(snapshot, profile, chunk, &tile, &state));
    assert_int_equal(tile != NULL, state == ASHLAR_TILE_CURRENT || state == ASHLAR_TILE_BEHIND);
    ashlar_snapshot_release(snapshot);
    return state;
}

TEST(an_edit_rebuilds_only_the_tiles_within_each_profiles_reach) {
    const land scene = make_cave();
    land_fill(&scene, BOX(19, 6, 8, 19, 6, 8), ROCK);
    assert_int_equal(state_of(scene.world, 0, AT(1, 0, 0)), ASHLAR_TILE_BEHIND);
    assert_int_equal(update_world(scene.world).jobs_run, 1);
    set_profile(scene.world, 5, SIZED(ashlar_profile, .gait = ASHLAR_GAIT_FLY, .radius = 3.5));
    assert_int_equal(state_of(scene.world, 5, AT(1, 0, 0)), ASHLAR_TILE_MISSING);
    assert_int_equal(state_of(scene.world, 0, AT(1, 0, 0)), ASHLAR_TILE_CURRENT);
    update_world(scene.world);
    land_fill(&scene, BOX(19, 6, 8, 19, 6, 8), ASHLAR_AIR);
    assert_int_equal(state_of(scene.world, 0, AT(0, 0, 0)), ASHLAR_TILE_CURRENT);
    assert_int_equal(state_of(scene.world, 5, AT(0, 0, 0)), ASHLAR_TILE_BEHIND);
    assert_int_equal(update_world(scene.world).jobs_run, 2);
    assert_int_equal(state_of(scene.world, 5, AT(9, 9, 9)), ASHLAR_TILE_NEEDLESS);
    set_profile(scene.world, 0, &walker);
    assert_int_equal(update_world(scene.world).jobs_run, 0);
    ashlar_world_destroy(scene.world);
}

TEST(a_tile_looks_for_steep_flights_only_where_there_is_more_than_cubes) {
    for (int has_object = 0; has_object < 2; has_object++) {
        ashlar_world *world =
            new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NAVIGATION));
        fill_box(world, BOX(2, 7, 2, 29, 7, 13), ROCK);
        set_profile(world, 0, &walker);
        if (has_object)
            land_add_object(&(land){world, .cell_size = 1}, POINT(8, 8, 8), POINT(9, 9, 9));
        update_world(world);
        set_cell(world, AT(17, 8, 8), ROCK);
        assert_int_equal(update_world(world).jobs_run, 1 + has_object);
        ashlar_world_destroy(world);
    }
}

/* Loaded air, with no background, in which no chunk needs a tile. */
static ashlar_world *make_sky(ashlar_gait gait) {
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NAVIGATION));
    load_air(world, BOX(-3, -3, -3, 3, 3, 3));
    set_profile(world, 0, SIZED(ashlar_profile, .gait = gait, .radius = 0.3, .height = 1.8));
    update_world(world);
    return world;
}

static void assert_all_derived(ashlar_world *world) {
    update_world(world);
    EACH_POINT (chunk, BOX(-2, -2, -2, 2, 2, 2)) {
        const ashlar_tile_state state = state_of(world, 0, chunk);
        assert_true(state == ASHLAR_TILE_CURRENT || state == ASHLAR_TILE_NEEDLESS);
    }
}

TEST(a_change_that_a_needless_tile_would_not_read_never_leaves_it_missing) {
    for (ashlar_gait gait = 0; gait <= ASHLAR_GAIT_FLY; gait++) {
        ashlar_world *world = make_sky(gait);
        set_cell(world, AT(8, 8, 8), ROCK);
        assert_all_derived(world);
        set_cell(world, AT(8, 13, 8), ROCK);
        assert_all_derived(world);
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_game_bytes(edit, AT(-2, 0, 0), "nest", 4);
        commit_edit(edit);
        assert_all_derived(world);
        ashlar_world_destroy(world);
    }
}

TEST(a_late_tile_of_an_old_profile_is_never_published) {
    for (int removes = 0; removes < 2; removes++) {
        land scene = make_cave();
        land_fill(&scene, BOX(24, 6, 8, 24, 6, 8), ROCK);
        ashlar_job *job;
        assert_ok(ashlar_world_take_job(scene.world, &job));
        assert_ok(ashlar_job_run(job));
        land_fill(&scene, BOX(8, 6, 8, 8, 6, 8), ROCK);
        set_profile(scene.world, 0,
                    removes ? NULL : SIZED(ashlar_profile, .radius = 7, .height = 2));
        assert_ok(ashlar_job_finish(job, NULL));
        if (!removes) assert_int_equal(state_of(scene.world, 0, AT(1, 0, 0)), ASHLAR_TILE_MISSING);
        update_world(scene.world);
        land_set_profile(&scene, walker);
        assert_int_equal(state_of(scene.world, 0, AT(1, 0, 0)), ASHLAR_TILE_MISSING);
        assert_int_equal(land_travel(&scene, POINT(4, 4, 4), POINT(40, 4, 4)).route,
                         ASHLAR_ROUTE_FOUND);
        ashlar_world_destroy(scene.world);
    }
}

TEST(a_tile_built_by_hand_is_published_in_a_bundle_with_its_versions) {
    const land scene = make_cave();
    land_fill(&scene, BOX(24, 4, 8, 24, 9, 8), ROCK);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_nav_tile *tile;
    ashlar_bundle *bundle;
    ashlar_ending ending;
    assert_ok(ashlar_world_get_footprint(scene.world, ASHLAR_ARTIFACT_NAVIGATION, &footprint));
    assert_ok(ashlar_halo_create(snapshot, AT(1, 0, 0), &footprint, &halo));
    assert_refused(ashlar_nav_tile_build(halo, 1, &tile));
    assert_ok(ashlar_nav_tile_build(halo, 0, &tile));
    assert_ok(
        ashlar_bundle_create(halo,
                             SIZED(ashlar_bundle_content, .artifacts = ASHLAR_ARTIFACT_NAVIGATION,
                                   .tiles = (const ashlar_nav_tile *[]){tile}, .tile_count = 1),
                             &bundle));
    assert_ok(ashlar_world_publish_bundles(scene.world, &bundle, 1, &ending));
    assert_int_equal(ending, ASHLAR_ENDING_PUBLISHED);
    assert_int_equal(update_world(scene.world).jobs_run, 0);
    assert_true(land_travel(&scene, POINT(4, 4, 8.5), POINT(40, 4, 8.5)).count > 2);

    ashlar_nav_tile_info info = {.struct_size = sizeof info};
    const ashlar_lease *inputs;
    size_t count;
    uint64_t version;
    assert_ok(ashlar_nav_tile_get_info(tile, &info));
    assert_ok(ashlar_nav_tile_get_inputs(tile, &inputs, &count));
    assert_ok(ashlar_snapshot_get_profile(snapshot, 0, NULL, &version));
    assert_true(info.profile_version == version && version != 0 && info.region_count == 4);
    assert_true(count == 27 && inputs[0].version == chunk_info(scene.world, AT(1, 0, 0)).version);
    ashlar_nav_tile_release(tile);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

TEST(polygons_cover_the_floor_less_the_radius_and_face_up) {
    for (ashlar_up up = 0; up < 2; up++) {
        land scene = land_create(up, 1, 0);
        land_fill(&scene, BOX(2, 4, 2, 13, 9, 11), ASHLAR_AIR);
        land_fill(&scene, BOX(6, 4, 6, 7, 4, 7), ROCK);
        land_set_profile(&scene, walker);
        update_world(scene.world);
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        const ashlar_nav_tile *tile;
        ashlar_tile_state tile_state;
        ashlar_nav_polygon polygons[8];
        size_t count;
        assert_ok(ashlar_snapshot_get_nav_tile(snapshot, 0, AT(0, 0, 0), &tile, &tile_state));
        assert_int_equal(ashlar_nav_tile_list_polygons(tile, polygons, 2, &count),
                         ASHLAR_ERROR_LIMIT);
        assert_ok(ashlar_nav_tile_list_polygons(tile, polygons, 8, &count));
        const int axis = up == ASHLAR_UP_Y ? 1 : 2;
        double areas[2] = {0};
        for (size_t i = 0; i < count; i++) {
            float (*corners)[3] = polygons[i].corners;
            const int u = (axis + 1) % 3;
            const int v = (axis + 2) % 3;
            areas[corners[0][axis] == 5] +=
                (corners[1][u] - corners[0][u]) * (corners[3][v] - corners[0][v]) -
                (corners[1][v] - corners[0][v]) * (corners[3][u] - corners[0][u]);
        }
        assert_true(areas[1] == 2.5 * 2.5 && areas[0] == 11.5 * 9.5 - areas[1]);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(scene.world);
    }
}

TEST(a_fliers_polygons_are_the_sides_of_the_room_less_the_radius) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(2, 4, 2, 13, 9, 11), ASHLAR_AIR);
    land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.5});
    update_world(scene.world);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    const ashlar_nav_tile *tile;
    ashlar_tile_state tile_state;
    ashlar_nav_polygon polygons[6];
    size_t count;
    assert_ok(ashlar_snapshot_get_nav_tile(snapshot, 0, AT(0, 0, 0), &tile, &tile_state));
    assert_ok(ashlar_nav_tile_list_polygons(tile, polygons, 6, &count));
    /* Faces that wind outward enclose a positive volume. */
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        float (*corners)[3] = polygons[i].corners;
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3;
            const int v = (axis + 2) % 3;
            volume += corners[0][axis] / 3.0 *
                      ((corners[1][u] - corners[0][u]) * (corners[3][v] - corners[0][v]) -
                       (corners[1][v] - corners[0][v]) * (corners[3][u] - corners[0][u]));
        }
    }
    assert_near(volume, 11 * 5 * 9, 1e-3);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

TEST(the_nearest_place_and_the_clearance_are_measured_to_the_shapes) {
    const land scene = make_cave();
    land_fill(&scene, BOX(20, 4, 7, 21, 4, 8), ROCK);
    land_fill(&scene, BOX(20, 7, 7, 20, 7, 7), HIGH_SLAB);
    land_fill(&scene, BOX(24, 6, 11, 24, 6, 11), PANE);
    update_world(scene.world);
    land_fill(&scene, BOX(40, 4, 7, 40, 9, 7), ROCK);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_place place;
    assert_ok(ashlar_snapshot_find_place(snapshot, 0, POINT(19.5, 5, 8), 9, &place));
    assert_true(place.outcome == ASHLAR_OUTCOME_HIT && place.distance == 0.25);
    assert_memory_equal(place.position, POINT(19.75, 5, 8), sizeof place.position);
    assert_ok(ashlar_snapshot_find_place(snapshot, 0, POINT(8, -20, 8), 23.9, &place));
    assert_int_equal(place.outcome, ASHLAR_OUTCOME_MISS);
    assert_ok(ashlar_snapshot_find_place(snapshot, 0, POINT(8, -20, 8), 24, &place));
    assert_int_equal(place.outcome, ASHLAR_OUTCOME_HIT);
    assert_ok(ashlar_snapshot_find_place(snapshot, 0, POINT(40.5, 4, 7.5), 0.1, &place));
    assert_int_equal(place.outcome, ASHLAR_OUTCOME_UNKNOWN);

    ashlar_clearance clearance;
    assert_ok(ashlar_snapshot_get_clearance(snapshot, 0, POINT(21, 5, 7.25), 20, &clearance));
    assert_true(clearance.radius == 5 && clearance.headroom == 2.75);
    assert_ok(ashlar_snapshot_get_clearance(snapshot, 0, POINT(19, 4, 8), 20, &clearance));
    assert_true(clearance.radius == 6 && clearance.headroom == 6);
    assert_ok(ashlar_snapshot_get_clearance(snapshot, 0, POINT(19, 4, 8), 3, &clearance));
    assert_true(clearance.radius == 3 && clearance.headroom == 3);
    assert_refused(ashlar_snapshot_get_clearance(snapshot, 0, POINT(19, 4, 8), 257, &clearance));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

/* Items that have tumbled to rest on the floor at y = 4, each with a size of its own. */
static void drop_items(ashlar_world *world, int count) {
    test_random random = {1};
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < count; i++) {
        ashlar_overlay item = {
            .struct_size = sizeof item, .kind = ASHLAR_OVERLAY_OBJECT, .material = ROCK};
        for (int axis = 0; axis < 3; axis++) {
            item.min[axis] = axis == 1 ? 4 : random_int(&random, 1024, 14 * 1024) / 1024.0;
            item.max[axis] = item.min[axis] + random_int(&random, 256, 400) / 1024.0;
        }
        ashlar_overlay_id id;
        ashlar_edit_add_overlay(edit, &item, &id);
    }
    commit_edit(edit);
}

TEST(a_floor_with_a_thousand_dropped_items_has_a_tile_and_is_crossed) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(0, 4, 0, 19, 9, 15), ASHLAR_AIR);
    land_set_profile(&scene, walker);
    drop_items(scene.world, 1000);
    const trip made = land_travel(&scene, POINT(0.5, 4, 0.5), POINT(18.5, 4, 14.5));
    assert_int_equal(state_of(scene.world, 0, AT(0, 0, 0)), ASHLAR_TILE_CURRENT);
    assert_int_equal(made.route, ASHLAR_ROUTE_FOUND);
    assert_true(made.length < 1.05 * hypot(18, 14));
    ashlar_world_destroy(scene.world);
}

TEST(a_tile_that_is_built_in_pieces_may_run_out_of_memory) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    fill_box(world, BOX(0, 3, 0, 15, 3, 15), ROCK);
    set_profile(world, 0, &walker);
    drop_items(world, 60);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    assert_ok(ashlar_world_get_footprint(world, ASHLAR_ARTIFACT_NAVIGATION, &footprint));
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
    ashlar_nav_tile *tile = NULL;
    for (int64_t n = 1; !tile; n++) {
        counter.refuse = counter.requests + n;
        const ashlar_status status = ashlar_nav_tile_build(halo, 0, &tile);
        assert_int_equal(status,
                         counter.requests < counter.refuse ? ASHLAR_OK : ASHLAR_ERROR_MEMORY);
    }
    assert_true(tile->piece_count > 1);
    ashlar_nav_tile_release(tile);
    ashlar_halo_destroy(halo);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

/* Returns the length of a path, after as many tries of each call as it takes. */
static double plan_refusing(test_allocator *counter, ashlar_gait gait, int64_t refuse) {
    test_allocator_init(counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter->allocator,
                            .artifacts = ASHLAR_ARTIFACT_NAVIGATION));
    fill_box(world, BOX(2, 7, 2, 28, 7, 12), ROCK);
    fill_box(world, BOX(14, 8, 2, 14, 11, 9), ROCK);
    set_profile(world, 0, SIZED(ashlar_profile, .gait = gait, .radius = 0.3, .height = 1.8));
    counter->requests = 0;
    counter->refuse = refuse;
    if (ashlar_world_update(world, NULL, NULL) != ASHLAR_OK) update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_path *path = NULL;
    for (int tries = 0; !path; tries++) {
        ashlar_search *search;
        ashlar_route route;
        ashlar_status status = ashlar_search_create(world, &search);
        if (status == ASHLAR_OK)
            status =
                ashlar_search_begin(search, snapshot, 0, POINT(4, 9, 4), POINT(26, 9, 4), NULL);
        if (status == ASHLAR_OK) status = ashlar_search_run(search, 0, &route);
        if (status == ASHLAR_OK) status = ashlar_path_create(search, &path);
        assert_true(path || (status == ASHLAR_ERROR_MEMORY && tries == 0));
        ashlar_search_destroy(search);
    }
    ashlar_path_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_path_get_info(path, &info));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    ashlar_path_destroy(path);
    assert_int_equal(counter->live_bytes, 0);
    return info.length;
}

TEST(any_one_allocation_may_fail) {
    for (ashlar_gait gait = 0; gait <= ASHLAR_GAIT_FLY; gait++) {
        test_allocator counter;
        const double length = plan_refusing(&counter, gait, 0);
        const int64_t requests = counter.requests;
        assert_true(length > 22 && requests > 30);
        for (int64_t n = 1; n <= requests; n++)
            assert_true(plan_refusing(&counter, gait, n) == length);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_rebuilds_only_the_tiles_within_each_profiles_reach),
        cmocka_unit_test(a_change_that_a_needless_tile_would_not_read_never_leaves_it_missing),
        cmocka_unit_test(a_late_tile_of_an_old_profile_is_never_published),
        cmocka_unit_test(a_tile_built_by_hand_is_published_in_a_bundle_with_its_versions),
        cmocka_unit_test(polygons_cover_the_floor_less_the_radius_and_face_up),
        cmocka_unit_test(a_fliers_polygons_are_the_sides_of_the_room_less_the_radius),
        cmocka_unit_test(the_nearest_place_and_the_clearance_are_measured_to_the_shapes),
        cmocka_unit_test(a_tile_looks_for_steep_flights_only_where_there_is_more_than_cubes),
        cmocka_unit_test(a_floor_with_a_thousand_dropped_items_has_a_tile_and_is_crossed),
        cmocka_unit_test(a_tile_that_is_built_in_pieces_may_run_out_of_memory),
        cmocka_unit_test(any_one_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
