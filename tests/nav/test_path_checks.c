/* A path check asks what the planner asked. Arguments set the number of seeds, and the first. */
#include "nav/referee.h"

#include <stdlib.h>
#include <string.h>

static ashlar_path_check check_from(const land *scene, const ashlar_path *path, uint32_t edge) {
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_path_check result;
    assert_ok(ashlar_snapshot_check_path(snapshot, path, edge, &result));
    ashlar_snapshot_release(snapshot);
    return result;
}

static bool passes(const land *scene, const ashlar_path *path) {
    const ashlar_outcome outcome = check_from(scene, path, 0).outcome;
    assert_true(outcome == ASHLAR_OUTCOME_MISS || outcome == ASHLAR_OUTCOME_HIT);
    return outcome == ASHLAR_OUTCOME_MISS;
}

static ashlar_path *plan(const land *scene, const double start[3], const double goal[3]) {
    ashlar_route route;
    update_world(scene->world);
    ashlar_path *path = land_plan(scene, start, goal, NULL, &route);
    assert_int_equal(route, ASHLAR_ROUTE_FOUND);
    assert_true(passes(scene, path));
    return path;
}

/* The path fails while `cells` hold `material`, and passes once they hold `usual` again. */
static void expect_break(const land *scene, const ashlar_path *path, const ashlar_box *cells,
                         ashlar_material_id material, ashlar_material_id usual) {
    land_fill(scene, cells, material);
    assert_false(passes(scene, path));
    land_fill(scene, cells, usual);
    assert_true(passes(scene, path));
}

static void rekey_door(const land *scene, ashlar_overlay_id id, uint16_t keys) {
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_overlay door = {.struct_size = sizeof door};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, id, &door));
    ashlar_snapshot_release(snapshot);
    door.door_keys = keys;
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_edit_set_overlay(edit, id, &door);
    commit_edit(edit);
}

TEST(a_climb_needs_its_ladder_and_a_dry_shaft) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 19, 11, 0), ASHLAR_AIR);
        land_fill(&scene, BOX(10, 0, 0, 19, 7, 0), ROCK);
        land_fill(&scene, BOX(9, 0, 0, 9, 7, 0), LADDER);
        land_set_profile(&scene, (ashlar_profile){.radius = 0.3, .height = 1.8, .climb_height = 9});
        const double ends[2][3] = {{2, 0, 0.5}, {17, 8, 0.5}};
        for (int i = 0; i < 2; i++) {
            ashlar_path *path = plan(&scene, ends[i], ends[!i]);
            expect_break(&scene, path, BOX(9, 0, 0, 9, 7, 0), ASHLAR_AIR, LADDER);
            expect_break(&scene, path, BOX(9, 4, 0, 9, 4, 0), ASHLAR_AIR, LADDER);
            expect_break(&scene, path, BOX(9, 7, 0, 9, 7, 0), WATER, LADDER);
            ashlar_path_destroy(path);
        }
    }
}

TEST(each_gait_notices_water_that_has_come_or_gone) {
    EACH_LAND (scene) {
        const ashlar_box *pool = BOX(8, 0, 0, 11, 3, 0);
        land_fill(&scene, BOX(0, 0, 0, 19, 7, 0), ASHLAR_AIR);
        for (uint32_t i = 0; i < 4; i++) {
            land_set_profile(&scene, (ashlar_profile){.gait = i / 2,
                                                      .flags = i % 2 ? ASHLAR_PROFILE_SWIMS : 0,
                                                      .radius = 0.3,
                                                      .height = 1.5});
            ashlar_path *path = plan(&scene, POINT(2, 1, 0.5), POINT(17, 1, 0.5));
            expect_break(&scene, path, pool, WATER, ASHLAR_AIR);
            ashlar_path_destroy(path);
        }
        land_fill(&scene, BOX(0, 0, 0, 19, 3, 0), WATER);
        for (uint32_t dives = 0; dives < 2; dives++) {
            land_set_profile(&scene, (ashlar_profile){.gait = dives ? ASHLAR_GAIT_DIVE : 0,
                                                      .flags = ASHLAR_PROFILE_SWIMS,
                                                      .radius = 0.3,
                                                      .height = 1.5});
            ashlar_path *path = plan(&scene, POINT(2, 3, 0.5), POINT(17, 3, 0.5));
            expect_break(&scene, path, pool, ASHLAR_AIR, WATER);
            expect_break(&scene, path, pool, ROCK, WATER);
            ashlar_path_destroy(path);
        }
    }
}

TEST(a_door_needs_its_floor_its_key_and_its_name_on_the_path) {
    for (int of_air = 0; of_air < 2; of_air++) {
        EACH_LAND (scene) {
            const ashlar_box *doorway = BOX(8, 0, 0, 10, 1, 0);
            land_fill(&scene, BOX(0, 0, 0, 19, 1, 0), ASHLAR_AIR);
            if (of_air) land_fill(&scene, doorway, ROCK);
            const ashlar_overlay_id door =
                land_add_door(&scene, doorway, of_air ? ASHLAR_AIR : WOOD, 1, true);
            land_set_profile(&scene,
                             (ashlar_profile){.radius = 0.3, .height = 1.8, .door_keys = 1});
            ashlar_path *path = plan(&scene, POINT(2, 0, 0.5), POINT(17, 0, 0.5));
            expect_break(&scene, path, BOX(9, -4, 0, 9, -1, 0), ASHLAR_AIR, ROCK);
            rekey_door(&scene, door, 2);
            assert_false(passes(&scene, path));
            ashlar_path_destroy(path);
            rekey_door(&scene, door, 1);
            land_switch_door(&scene, door, false);
            path = plan(&scene, POINT(2, 0, 0.5), POINT(17, 0, 0.5));
            land_switch_door(&scene, door, true);
            const ashlar_path_check result = check_from(&scene, path, 0);
            assert_int_equal(result.outcome, ASHLAR_OUTCOME_HIT);
            assert_near(result.position[0] / scene.cell_size - scene.shift, 7.7, 1e-3);
            ashlar_path_destroy(path);
        }
    }
}

TEST(a_wall_that_is_built_under_a_shut_door_reaches_the_tiles) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 19, 1, 0), ASHLAR_AIR);
        land_add_door(&scene, BOX(8, 0, 0, 8, 1, 0), WOOD, 1, true);
        land_set_profile(&scene, (ashlar_profile){.radius = 0.3, .height = 1.8, .door_keys = 1});
        update_world(scene.world);
        land_fill(&scene, BOX(8, 0, 0, 8, 1, 0), ROCK);
        assert_int_equal(land_travel(&scene, POINT(2, 0, 0.5), POINT(17, 0, 0.5)).route,
                         ASHLAR_ROUTE_NO_PATH);
    }
}

TEST(a_walk_passes_over_new_steps_unless_they_are_too_steep_or_lead_into_a_door) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 19, 4, 0), ASHLAR_AIR);
        land_set_profile(&scene, (ashlar_profile){.radius = 0.3,
                                                  .height = 1.8,
                                                  .step_height = 0.5,
                                                  .max_slope = 0.4,
                                                  .door_keys = 1});
        ashlar_path *path = plan(&scene, POINT(2, 0, 0.5), POINT(17, 0, 0.5));
        land_fill(&scene, BOX(5, 0, 0, 14, 0, 0), SLAB);
        land_fill(&scene, BOX(7, 0, 0, 12, 0, 0), ROCK);
        assert_true(passes(&scene, path));
        expect_break(&scene, path, BOX(6, 0, 0, 6, 0, 0), ROCK, SLAB);
        expect_break(&scene, path, BOX(13, 0, 0, 13, 0, 0), ROCK, SLAB);
        land_add_door(&scene, BOX(9, 2, 0, 9, 2, 0), WOOD, 1, true);
        assert_false(passes(&scene, path));
        ashlar_path_destroy(path);
    }
}

/* A step is 4 cells, so a flight is too steep if its fifth riser is within the run of 9 cells from
 * its first: with treads of 2 cells, but not of 3. It may rise along the path or across it. */
TEST(a_flight_of_fine_steps_is_too_steep_in_any_direction) {
    for (int side = 0; side < 4; side++) {
        for (int32_t tread = 2; tread <= 3; tread++) {
            land scene = land_create(ASHLAR_UP_Y, 0.125, -7);
            land_fill(&scene, BOX(-30, 0, -30, 29, 29, 29), ASHLAR_AIR);
            land_set_profile(
                &scene, (ashlar_profile){
                            .radius = 2, .height = 14, .step_height = 4, .max_slope = 4.0 / 9});
            ashlar_path *path = plan(&scene, POINT(-27, 0, 0.5), POINT(27, 0, 0.5));
            const int axis = side / 2 * 2;
            for (int32_t layer = 0; layer < 5; layer++) {
                /* A stepped pyramid, whose other three sides have treads of 3 cells. */
                const int32_t reach = 22 - 3 * layer;
                ashlar_box cells = {{-reach, layer, -reach}, {reach, layer, reach}};
                const int32_t riser = tread * (layer - 2) + (axis == 0 ? -10 : 2);
                if (side % 2) cells.min[axis] = riser;
                if (side % 2 == 0) cells.max[axis] = -riser;
                land_fill(&scene, &cells, ROCK);
            }
            assert_int_equal(passes(&scene, path), tread == 3);
            ashlar_path_destroy(path);
            ashlar_world_destroy(scene.world);
        }
    }
}

/* A diagonal ridge is built across a path. Along each axis alone, it is within the limit. */
TEST(a_diagonal_slope_of_fine_steps_is_judged_by_its_gradient) {
    static const double gradients[][2] = {{0.62, 0.62}, {0.75, -0.95}};
    for (size_t i = 0; i < COUNT_OF(gradients); i++) {
        const double *gradient = gradients[i];
        const bool is_steep = gradient[0] * gradient[0] + gradient[1] * gradient[1] > 1;
        land scene = land_create(i ? ASHLAR_UP_Z : ASHLAR_UP_Y, 0.125, 0);
        land_fill(&scene, BOX(-32, 0, -16, 31, 23, 15), ASHLAR_AIR);
        land_set_profile(&scene, (ashlar_profile){.radius = 2, .height = 8, .step_height = 4});
        ashlar_path *path = plan(&scene, POINT(-28, 0, 0.5), POINT(28, 0, 0.5));
        ashlar_edit *edit = begin_edit(scene.world);
        EACH_POINT (at, BOX(-32, 0, -16, 31, 0, 15)) {
            const double along = gradient[0] * at[0] + gradient[1] * at[2];
            const int32_t top = (int32_t)(12.01 - (along < 0 ? -along : along)) - 1;
            const ashlar_box column = land_cells(&scene, BOX(at[0], 0, at[2], at[0], top, at[2]));
            if (top >= 0) assert_ok(ashlar_edit_fill_box(edit, &column, ROCK));
        }
        commit_edit(edit);
        assert_int_equal(passes(&scene, path), !is_steep);
        ashlar_path_destroy(path);

        /* The tiles must agree: a path that crosses a steep ridge would fail its check. */
        update_world(scene.world);
        ashlar_route route;
        path = land_plan(&scene, POINT(-28, 0, 0.5), POINT(28, 0, 0.5), NULL, &route);
        assert_true(path ? passes(&scene, path) : is_steep);
        if (!is_steep) land_carry_out(&scene, path);
        ashlar_path_destroy(path);
        ashlar_world_destroy(scene.world);
    }
}

/* Far more boxes lie around the body than a check keeps at hand. */
TEST(a_giant_is_checked_over_a_floor_of_many_boxes) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(0, 0, 0, 39, 9, 25), ASHLAR_AIR);
    EACH_POINT (at, BOX(0, 0, 0, 39, 0, 25)) {
        if ((at[0] + at[2]) % 2) set_cell(scene.world, at, SLAB);
    }
    land_set_profile(&scene,
                     (ashlar_profile){.half_extents = {12, 12}, .height = 6, .step_height = 1});
    ashlar_path *path = plan(&scene, POINT(13, 0.5, 12.5), POINT(27, 0.5, 12.5));
    expect_break(&scene, path, BOX(35, 5, 24, 35, 5, 24), WATER, ASHLAR_AIR);
    ashlar_path_destroy(path);
    ashlar_world_destroy(scene.world);
}

enum { ROUNDS = 6, PATHS = 12, EDITS = 3, SWIMS = ASHLAR_PROFILE_SWIMS };

static const ashlar_profile profiles[] = {
    {.radius = 0.3, .height = 1.8, .step_height = 0.5, .jump_height = 2, .drop_height = 4},
    {.radius = 0.3, .height = 1.5, .step_height = 0.5, .climb_height = 9, .door_keys = ROOM_KEY},
    {.radius = 0.25, .height = 1.5, .step_height = 0.5, .climb_height = 9, .flags = SWIMS},
    {.radius = 0.5,
     .height = 2,
     .step_height = 1,
     .drop_height = 3,
     .jump_height = 2,
     .flags = SWIMS,
     .door_keys = ROOM_KEY},
    {.half_extents = {0.25, 0.5},
     .height = 1,
     .step_height = 0.5,
     .max_slope = 0.4,
     .drop_height = 2,
     .jump_height = 1},
    {.half_extents = {0.8, 0.3},
     .height = 1.25,
     .step_height = 1,
     .max_slope = 0.7,
     .door_keys = ROOM_KEY},
    {.gait = ASHLAR_GAIT_FLY, .radius = 0.5, .height = 1, .door_keys = ROOM_KEY},
    {.gait = ASHLAR_GAIT_FLY, .half_extents = {0.6, 0.3}, .height = 0.7, .flags = SWIMS},
    {.gait = ASHLAR_GAIT_DIVE, .radius = 0.3, .height = 0.6, .door_keys = ROOM_KEY}};

static uint64_t seed_count = 6 * COUNT_OF(profiles);
static uint64_t first_seed;

typedef struct trial {
    room place;
    uint64_t seed;
    test_random random;
    int passed; /* Checks after an edit. */
    int refused;
    int refused_by_both;
    uint32_t actions; /* A bit for each that a path had. */
} trial;

static ashlar_box random_box(trial *run, int32_t wide, int32_t high) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t length = random_int(&run->random, 1, axis == 1 ? high : wide);
        box.min[axis] =
            random_int(&run->random, 0, (axis == 1 ? ROOM_HEIGHT : ROOM_WIDTH) - length);
        if (axis == 1) box.min[1] = random_int(&run->random, -3, box.min[1]);
        if (box.min[axis] < 0) box.min[axis] = 0;
        box.max[axis] = box.min[axis] + length - 1;
    }
    return box;
}

static void fill_cells(room *place, const ashlar_box *box, ashlar_material_id material) {
    land_fill(&place->scene, box, material);
    EACH_POINT (at, box) place->cells[at[0]][at[1]][at[2]] = material;
}

/* Adds a door, or opens, shuts or rekeys one. */
static void edit_door(trial *run) {
    static const ashlar_material_id materials[] = {ROCK, ROCK, ASHLAR_AIR, ASHLAR_AIR, WATER};
    room *place = &run->place;
    const size_t index = (size_t)random_int(&run->random, 0, ROOM_DOORS - 1);
    room_door *door = &place->doors[index < place->door_count ? index : place->door_count++];
    door->shut = random_int(&run->random, 0, 2);
    door->keys = random_int(&run->random, 0, 3) ? ROOM_KEY : 2 * ROOM_KEY;
    if (door->id) {
        land_switch_door(&place->scene, door->id, door->shut);
        rekey_door(&place->scene, door->id, door->keys);
        return;
    }
    door->cells = random_box(run, 4, 4);
    door->material = materials[random_int(&run->random, 0, COUNT_OF(materials) - 1)];
    door->id = land_add_door(&place->scene, &door->cells, door->material, door->keys, door->shut);
}

static void add_object(trial *run) {
    const ashlar_box box = random_box(run, 2, 1);
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = box.min[axis] + random_int(&run->random, 0, 1) / 4.0;
        ends[1][axis] = box.max[axis] + 1 - random_int(&run->random, 0, 2) / 4.0;
    }
    /* Off the lines of the planner's units, so that no cell size rounds them to the other side. */
    for (int i = 0; i < 6; i++) ends[i / 3][i % 3] += i < 3 ? 0x1p-14 : -0x1p-14;
    land_add_object(&run->place.scene, ends[0], ends[1]);
}

/* Replaces one material by another throughout a box. */
static void replace(trial *run, ashlar_box box, ashlar_material_id old, ashlar_material_id fresh) {
    ashlar_edit *edit = begin_edit(run->place.scene.world);
    EACH_POINT (at, &box) {
        ashlar_material_id *cell = &run->place.cells[at[0]][at[1]][at[2]];
        if (*cell != old) continue;
        const ashlar_box turned =
            land_cells(&run->place.scene, BOX(at[0], at[1], at[2], at[0], at[1], at[2]));
        ashlar_edit_fill_box(edit, &turned, *cell = fresh);
    }
    commit_edit(edit);
}

static void edit_randomly(trial *run) {
    static const ashlar_material_id parts[] = {SLAB, SLAB, STAIR, PANE, HIGH_SLAB, MUD};
    const int32_t kind = random_int(&run->random, 0, 13);
    if (kind < 2) {
        const ashlar_box box = random_box(run, 5, 4);
        fill_cells(&run->place, &box, kind ? ROCK : ASHLAR_AIR);
    } else if (kind < 5) {
        const ashlar_box box = random_box(run, 5, 1);
        fill_cells(&run->place, &box, parts[random_int(&run->random, 0, COUNT_OF(parts) - 1)]);
    } else if (kind < 7) {
        const ashlar_material_id material = kind == 5 ? WATER : LADDER;
        replace(run, random_box(run, 7, material == WATER ? 3 : 7), ASHLAR_AIR, material);
    } else if (kind < 10) {
        replace(run, random_box(run, 9, 3),
                kind == 7   ? WATER
                : kind == 8 ? LADDER
                            : ROCK,
                ASHLAR_AIR);
    } else if (kind < 13) {
        edit_door(run);
    } else {
        add_object(run);
    }
}

/* NULL if not even the start has a place. Half of the ends lie on the lines between patches. */
static ashlar_path *plan_randomly(trial *run) {
    const land *scene = &run->place.scene;
    const bool aligned = random_int(&run->random, 0, 1);
    double ends[2][3];
    for (int i = 0; i < 6; i++) {
        const int32_t size = i % 3 == 1 ? ROOM_HEIGHT - 2 : ROOM_WIDTH;
        ends[i / 3][i % 3] = aligned ? random_int(&run->random, 0, 4 * size) / 4.0
                                     : random_real(&run->random, 0, size);
    }
    const int32_t style = random_int(&run->random, 0, 3);
    ashlar_route route;
    return land_plan(
        scene, ends[0], ends[1],
        SIZED(ashlar_search_options, .place_distance = 9 * scene->cell_size,
              .flags = ASHLAR_SEARCH_PARTIAL | (style == 0 ? ASHLAR_SEARCH_SHOW_STEPS : 0),
              .corner_margin = style == 1 ? 0.2 * scene->cell_size : 0),
        &route);
}

static void check_fresh(trial *run, const ashlar_path *path) {
    const ashlar_waypoint *waypoints;
    size_t count;
    assert_ok(ashlar_path_get_waypoints(path, &waypoints, &count));
    for (uint32_t edge = 0; edge < count; edge++) {
        run->actions |= 1U << waypoints[edge].action;
        const ashlar_path_check result = check_from(&run->place.scene, path, edge);
        if (result.outcome != ASHLAR_OUTCOME_MISS)
            fail_msg("seed %d: edge %u of a fresh path fails", (int)run->seed, result.edge);
    }
}

static void check_old(trial *run, const ashlar_path *path) {
    const char *fault = referee_find_fault(&run->place, path);
    if (passes(&run->place.scene, path)) {
        if (fault) fail_msg("seed %d: the check passes %s", (int)run->seed, fault);
        run->passed++;
    } else {
        run->refused++;
        run->refused_by_both += fault != NULL;
    }
}

/* The referee's tiles are built from nothing, so that they owe nothing to earlier states. */
static void rebuild_tiles(room *place) {
    ashlar_edit *edit = begin_edit(place->scene.world);
    ashlar_edit_set_profile(edit, 0, NULL);
    commit_edit(edit);
    land_set_profile(&place->scene, place->profile);
    update_world(place->scene.world);
}

static void play_round(trial *run) {
    ashlar_path *paths[PATHS];
    for (int i = 0; i < PATHS; i++) {
        paths[i] = plan_randomly(run);
        if (paths[i]) check_fresh(run, paths[i]);
    }
    for (int edit = 0; edit < EDITS; edit++) {
        edit_randomly(run);
        rebuild_tiles(&run->place);
        for (int i = 0; i < PATHS; i++) {
            if (paths[i]) check_old(run, paths[i]);
        }
    }
    for (int i = 0; i < PATHS; i++) ashlar_path_destroy(paths[i]);
}

TEST(a_check_passes_every_fresh_path_and_none_that_the_planner_would_not_allow) {
    static trial run;
    for (run.seed = first_seed; run.seed < first_seed + seed_count; run.seed++) {
        room *place = &run.place;
        memset(place, 0, sizeof *place);
        run.random.state = run.seed;
        const bool is_far = run.seed % 5 == 0;
        place->scene = land_create(run.seed % 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y, is_far ? 0.3 : 1,
                                   (is_far ? 1 << 20 : 0) + random_int(&run.random, -16, 15));
        place->profile = profiles[run.seed % COUNT_OF(profiles)];
        land_set_profile(&place->scene, place->profile);
        fill_cells(place, BOX(0, 0, 0, ROOM_WIDTH - 1, ROOM_HEIGHT - 1, ROOM_WIDTH - 1),
                   place->profile.gait == ASHLAR_GAIT_DIVE ? WATER : ASHLAR_AIR);
        for (int i = 0; i < 60; i++) edit_randomly(&run);
        update_world(place->scene.world);
        for (int round = 0; round < ROUNDS; round++) play_round(&run);
        ashlar_world_destroy(place->scene.world);
    }
    print_message("after edits, %d passed and %d were refused, %d of them by the referee too\n",
                  run.passed, run.refused, run.refused_by_both);
    assert_int_equal(run.actions, (2U << ASHLAR_ACTION_FLY) - 1);
    assert_true(run.passed > 50 * (int)seed_count && run.refused > 10 * (int)seed_count);
    /* The referee's samples miss a corner that is only clipped, but not much else. */
    assert_true(run.refused_by_both > 0.9 * run.refused);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_climb_needs_its_ladder_and_a_dry_shaft),
        cmocka_unit_test(each_gait_notices_water_that_has_come_or_gone),
        cmocka_unit_test(a_door_needs_its_floor_its_key_and_its_name_on_the_path),
        cmocka_unit_test(
            a_walk_passes_over_new_steps_unless_they_are_too_steep_or_lead_into_a_door),
        cmocka_unit_test(a_wall_that_is_built_under_a_shut_door_reaches_the_tiles),
        cmocka_unit_test(a_flight_of_fine_steps_is_too_steep_in_any_direction),
        cmocka_unit_test(a_diagonal_slope_of_fine_steps_is_judged_by_its_gradient),
        cmocka_unit_test(a_giant_is_checked_over_a_floor_of_many_boxes),
        cmocka_unit_test(a_check_passes_every_fresh_path_and_none_that_the_planner_would_not_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
