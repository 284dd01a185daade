/* Light against a plain flood, through random edits; and what an edit costs and when it shows.
 * `test_light COUNT` plays that many random worlds. */
#include "light/reference.h"
#include "light/validate.h"
#include "world/host.h"
#include "world/jobs/validate.h"

#include <stdlib.h>
#include <string.h>

enum {
    STONE = 1,
    ORE,
    GLASS,
    WATER,
    FOG,
    SMOKE,
    LAMP,
    TORCH,
    EMBER,
    SLAB,
    TOP_SLAB,
    STAIR,
    PANEL,
    COUNT
};
enum { SKY = 32 };

static const reference_optics optics[COUNT] = {
    [STONE] = {.opacity = 15},
    [ORE] = {.opacity = 15},
    [WATER] = {.opacity = 1},
    [FOG] = {.opacity = 3, .emission = {0, 2, 0}},
    [SMOKE] = {.opacity = 14},
    [LAMP] = {.opacity = 15, .emission = {15, 9, 0}},
    [TORCH] = {.opacity = 0, .emission = {0, 6, 14}},
    [EMBER] = {.opacity = 2, .emission = {5, 1, 5}},
    [SLAB] = {0, {0}, 1, {{{0, 0, 0}, {16, 8, 16}}}},
    [TOP_SLAB] = {0, {0}, 1, {{{0, 8, 0}, {16, 16, 16}}}},
    [STAIR] = {1, {0}, 2, {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}},
    [PANEL] = {0, {0, 0, 7}, 1, {{{0, 0, 0}, {16, 16, 3}}}},
};

static int world_count = 3;

static void define_materials(ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    for (int id = ORE; id < COUNT; id++) {
        ashlar_material material = {.struct_size = sizeof material,
                                    .box_count = optics[id].box_count};
        memcpy(material.boxes, optics[id].boxes, sizeof optics[id].boxes);
        memcpy(material.emission, optics[id].emission, 3);
        if (id == GLASS) material.pass = ASHLAR_PASS_TRANSLUCENT;
        if (id == WATER) material.pass = ASHLAR_PASS_LIQUID;
        if (id == TORCH) material.opacity = ASHLAR_OPACITY_NONE;
        /* The others have their defaults. */
        if (id == FOG || id == SMOKE || id == EMBER || id == STAIR)
            material.opacity = optics[id].opacity;
        assert_ok(ashlar_edit_set_material(edit, (ashlar_material_id)id, &material));
    }
    commit_edit(edit);
}

static ashlar_world *new_lit_world(ashlar_world_options options) {
    options.struct_size = sizeof options;
    options.light = SIZED(ashlar_light_options, .sky_height = SKY);
    if (!options.artifacts) options.artifacts = ASHLAR_ARTIFACT_LIGHT;
    ashlar_world *world = new_air_world(&options);
    define_materials(world);
    return world;
}

typedef struct reading {
    ashlar_light light;
    ashlar_light_state state;
} reading;

static reading light_now(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    reading found;
    assert_ok(ashlar_snapshot_get_light(snapshot, cell, &found.light, &found.state));
    ashlar_snapshot_release(snapshot);
    return found;
}

#define assert_light(world, cell, expected_state, ...)                                             \
    do {                                                                                           \
        const reading found = light_now(world, cell);                                              \
        assert_int_equal(found.state, ASHLAR_LIGHT_##expected_state);                              \
        assert_memory_equal(&found.light, (&(ashlar_light){__VA_ARGS__}), sizeof found.light);     \
    } while (0)

/* Random worlds. Edits fall in 2 x 2 x 2 chunks around the origin, and a few in the layers above.
 */

typedef struct game {
    ashlar_world *world;
    test_random random;
    int up;
    ashlar_overlay_id door;
    ashlar_job *held[2];
} game;

static ashlar_box random_box(game *play, int32_t max_side) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = random_int(&play->random, -16, 15);
        box.max[axis] = box.min[axis] + random_int(&play->random, 0, max_side - 1);
        if (box.max[axis] > 15) box.max[axis] = 15;
    }
    if (random_int(&play->random, 0, 5) == 0) box.max[play->up] = box.min[play->up] += 20;
    return box;
}

static void edit_randomly(game *play, int fills) {
    test_random *random = &play->random;
    ashlar_edit *edit =
        begin_edit_with(play->world, random_int(random, 0, 3) ? 0 : ASHLAR_EDIT_TICK);
    while (fills-- > 0) {
        const int32_t choice = random_int(random, -5, COUNT - 1);
        const ashlar_material_id material = choice < 0 ? choice & 1 : (ashlar_material_id)choice;
        const bool is_small =
            material == LAMP || material == TORCH || random_int(random, 0, 2) == 0;
        ashlar_box box = random_box(play, is_small ? 1 : 14);
        if (random_int(random, 0, 30) == 0) {
            for (int axis = 0; axis < 3; axis++) box.max[axis] = (box.min[axis] &= ~15) + 15;
        }
        assert_ok(ashlar_edit_fill_box(edit, &box, material));
    }
    commit_edit(edit);
}

static void move_door(game *play) {
    const ashlar_overlay *door =
        SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = random_box(play, 6),
              .material = (ashlar_material_id)random_int(&play->random, 0, COUNT - 1));
    if (play->door) remove_overlay(play->world, play->door);
    play->door = add_overlay(play->world, door);
}

/* Jobs stay out over later edits, and some are cancelled. */
static void run_some_jobs(game *play) {
    for (int32_t steps = random_int(&play->random, 0, 6); steps > 0; steps--) {
        ashlar_job **job = &play->held[random_int(&play->random, 0, 1)];
        if (!*job) {
            assert_ok(ashlar_world_take_job(play->world, job));
            continue;
        }
        if (random_int(&play->random, 0, 7) == 0) ashlar_job_cancel(*job);
        run_and_finish(*job);
        *job = NULL;
        assert_valid(ashlari_schedule_validate(play->world));
    }
}

static void settle(game *play) {
    for (int i = 0; i < 2; i++) {
        if (play->held[i]) run_and_finish(play->held[i]);
        play->held[i] = NULL;
    }
    assert_int_equal(update_world(play->world).jobs_left, 0);
}

static ashlar_material_id *read_with_overlays(const ashlar_snapshot *snapshot,
                                              const ashlar_box *cells) {
    ashlar_material_id *materials =
        malloc((reference_index(cells, cells->max) + 1) * sizeof *materials);
    const ashlar_footprint all = {.below = {32, 32, 32}, .above = {32, 32, 32}, .neighbors = 26};
    ashlar_halo *halo;
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &all, &halo));
    assert_ok(ashlar_halo_read_cells(halo, cells, materials, NULL));
    ashlar_halo_destroy(halo);
    return materials;
}

/* Whatever is said to be current must be right. Returns how many chunks are not. */
static int check_light(const game *play) {
    ashlar_snapshot *snapshot = take_snapshot(play->world);
    assert_valid(ashlari_light_validate(snapshot));
    reference_scene scene = {*BOX(-30, -30, -30, 29, 29, 29), NULL, optics, play->up, SKY};
    scene.cells.max[play->up] = 47;
    ashlar_material_id *materials = read_with_overlays(snapshot, &scene.cells);
    scene.materials = materials;
    ashlar_light *expected = reference_light(&scene);
    ashlar_box chunks = *BOX(-1, -1, -1, 0, 0, 0);
    chunks.max[play->up] = 1;
    int behind = 0;
    EACH_POINT (chunk, &chunks) {
        const ashlar_box cells = {{16 * chunk[0], 16 * chunk[1], 16 * chunk[2]},
                                  {16 * chunk[0] + 15, 16 * chunk[1] + 15, 16 * chunk[2] + 15}};
        ashlar_light lights[ASHLAR_CHUNK_CELLS];
        ashlar_light_state state;
        assert_ok(ashlar_snapshot_read_light(snapshot, &cells, lights, NULL, &state));
        assert_int_not_equal(state, ASHLAR_LIGHT_UNKNOWN);
        behind += state == ASHLAR_LIGHT_BEHIND;
        for (int32_t row = 0; state == ASHLAR_LIGHT_CURRENT && row < 256; row++) {
            const int32_t *first =
                AT(cells.min[0], cells.min[1] + row % 16, cells.min[2] + row / 16);
            if (memcmp(&lights[16 * row], &expected[reference_index(&scene.cells, first)], 64) != 0)
                fail_msg("wrong light in the row from %d %d %d", first[0], first[1], first[2]);
        }
    }
    free(expected);
    free(materials);
    ashlar_snapshot_release(snapshot);
    return behind;
}

static bool is_long_run(void) {
    return world_count > 3;
}

/* Edits so small that the old light bounds their reach. `count` is a multiple of 5. */
static void edit_few_cells(game *play, int count) {
    for (int step = 0; step < count; step++) {
        const int32_t material = random_int(&play->random, -8, COUNT - 1);
        const ashlar_box cells = random_box(play, 1 + step % 2);
        fill_box(play->world, &cells, (ashlar_material_id)(material < 0 ? material & 1 : material));
        if (step % 5) settle(play);
        if (is_long_run() && step % 10 == 9) check_light(play);
    }
}

static void play_world(int seed) {
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    game play = {.random = {(uint64_t)seed}, .up = 1 + seed % 2};
    play.world = new_lit_world((ashlar_world_options){
        .up = play.up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y,
        .simd = simds[simd_count - 1 - (size_t)seed % simd_count],
        .artifacts = seed % 4 < 2 ? ASHLAR_ARTIFACT_LIGHT : MESH_AND_COLLIDER,
        .bundle_policy = seed % 5 == 4 ? ASHLAR_POLICY_STRICT : ASHLAR_POLICY_LAGGING});
    ashlar_box roof = *BOX(-16, -16, -16, 15, 15, 15);
    roof.min[play.up] = roof.max[play.up] = random_int(&play.random, 8, SKY - 1);
    fill_box(play.world, &roof, seed % 3 ? STONE : WATER);
    edit_randomly(&play, 40);
    settle(&play);
    for (int step = 0; step < 24; step++) {
        if (step % 8 == 3) move_door(&play);
        edit_randomly(&play, step % 4 ? 1 : 3);
        assert_valid(ashlari_schedule_validate(play.world));
        if (step < 12) {
            settle(&play);
        } else {
            run_some_jobs(&play);
        }
        if (is_long_run() && step % 4 == 3) check_light(&play);
    }
    settle(&play);
    edit_few_cells(&play, is_long_run() ? 100 : 30);
    assert_int_equal(check_light(&play), 0);
    ashlar_world_destroy(play.world);
}

TEST(light_equals_a_plain_flood_after_random_edits) {
    for (int seed = 0; seed < world_count; seed++) play_world(seed);
}

/* Single cases, most of them in a dark room. */

static ashlar_world *new_room(ashlar_world_options options) {
    ashlar_world *world = new_lit_world(options);
    fill_box(world, BOX(-2, -2, -2, 33, 9, 17), STONE);
    fill_box(world, BOX(0, 0, 0, 31, 7, 15), ASHLAR_AIR);
    update_world(world);
    return world;
}

TEST(light_is_behind_until_an_update) {
    ashlar_world *world = new_room((ashlar_world_options){0});
    assert_light(world, AT(4, 12, 4), CURRENT, 15, 0, 0, 0);
    ashlar_snapshot *before = take_snapshot(world);
    set_cell(world, AT(1, 1, 1), LAMP);
    assert_light(world, AT(4, 1, 1), BEHIND, 0, 0, 0, 0);
    assert_light(world, AT(20, 1, 1), CURRENT, 0, 0, 0, 0);
    assert_int_equal(explain(world, AT(4, 1, 1)).dirty, ASHLAR_ARTIFACT_LIGHT);
    assert_int_equal(update_world(world).jobs_run, 1);
    assert_light(world, AT(4, 1, 1), CURRENT, 0, 12, 6, 0);
    assert_light(world, AT(1, 1, 1), CURRENT, 0, 15, 9, 0);
    ashlar_snapshot *after = take_snapshot(world);
    assert_int_equal(count_changes(before, after, ASHLAR_SUBJECT_LIGHT, 0), 1);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
    ashlar_world_destroy(world);
}

TEST(light_is_unknown_beside_and_below_unknown_space) {
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .light = SIZED(ashlar_light_options, .sky_height = 64)));
    load_air(world, BOX(-1, -1, -1, 1, 2, 1));
    set_cell(world, AT(0, 0, 0), STONE);
    update_world(world);
    assert_light(world, AT(0, 1, 0), UNKNOWN, 0, 0, 0, 0);
    load_air(world, BOX(-1, 3, -1, 1, 3, 1));
    update_world(world);
    assert_light(world, AT(0, 1, 0), CURRENT, 15, 0, 0, 0);
    assert_light(world, AT(16, 1, 0), UNKNOWN, 0, 0, 0, 0);
    unload(world, ONLY(1, 0, 1));
    assert_light(world, AT(0, 1, 0), UNKNOWN, 0, 0, 0, 0);
    ashlar_world_destroy(world);
}

TEST(a_change_that_light_cannot_tell_takes_no_job) {
    ashlar_world *world = new_room((ashlar_world_options){0});
    set_cell(world, AT(5, 8, 5), ORE);
    set_cell(world, AT(5, 5, 5), GLASS);
    add_overlay(world, OBJECT(STONE, 1, 1, 1, 4, 4, 4));
    set_material(world, ORE, SIZED(ashlar_material, .textures = {7}));
    assert_no_job(world);
    set_material(world, GLASS, SIZED(ashlar_material, .emission = {0, 9, 0}));
    update_world(world);
    assert_light(world, AT(5, 5, 7), CURRENT, 0, 0, 7, 0);
    ashlar_world_destroy(world);
}

/* The chunks that wait for light after one cell is set. */
static size_t count_outdated(ashlar_world *world, const int32_t cell[3],
                             ashlar_material_id material) {
    set_cell(world, cell, material);
    const uint32_t count = count_waiting(world, BOX(-2, -2, -2, 3, 2, 2), ASHLAR_ARTIFACT_LIGHT);
    update_world(world);
    return count;
}

TEST(an_edit_outdates_only_the_light_that_it_can_reach) {
    ashlar_world *world = new_room((ashlar_world_options){0});
    assert_int_equal(count_outdated(world, AT(15, 1, 1), STONE), 0);
    assert_int_equal(count_outdated(world, AT(15, 13, 1), STONE), 1);
    assert_light(world, AT(15, 10, 1), CURRENT, 14, 0, 0, 0);
    assert_int_equal(count_outdated(world, AT(7, 6, 7), EMBER), 1);
    /* Its own, the six at its faces, and the one at an edge that is just 14 steps away. */
    assert_int_equal(count_outdated(world, AT(6, 6, 7), LAMP), 8);
    ashlar_world_destroy(world);
}

TEST(only_meshes_whose_light_changes_are_rebuilt_and_all_land_with_it) {
    ashlar_world *world = new_room((ashlar_world_options){.artifacts = MESH});
    fill_box(world, BOX(4, 0, 0, 4, 7, 15), STONE);
    update_world(world);
    ashlar_snapshot *before = take_snapshot(world);
    set_cell(world, AT(10, 4, 7), TORCH);
    const uint64_t edited = version_now(world);
    int jobs = 0;
    for (; version_now(world) == edited; jobs++) run_and_finish(take_job(world));
    assert_no_job(world);
    assert_light(world, AT(17, 4, 7), CURRENT, 0, 0, 0, 7);
    ashlar_snapshot *after = take_snapshot(world);
    /* The end of the room is within reach, but behind the wall. */
    assert_true(jobs > 2);
    assert_true(mesh_generation(world, AT(1, -1, 0)) >= edited);
    assert_true(mesh_generation(world, AT(-1, 0, 0)) < edited);
    assert_int_not_equal(count_changes(before, after, ASHLAR_SUBJECT_LIGHT, 0), 0);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
    ashlar_world_destroy(world);
}

TEST(a_door_shuts_light_out) {
    ashlar_world *world = new_room((ashlar_world_options){0});
    fill_box(world, BOX(15, 0, 0, 15, 7, 15), STONE);
    fill_box(world, BOX(15, 0, 4, 15, 1, 4), ASHLAR_AIR);
    set_cell(world, AT(13, 0, 4), LAMP);
    const ashlar_overlay_id door = add_overlay(world, DOOR(STONE, 15, 0, 4, 15, 1, 4));
    update_world(world);
    assert_light(world, AT(17, 0, 4), CURRENT, 0, 0, 0, 0);
    switch_overlay(world, door, false);
    update_world(world);
    assert_light(world, AT(17, 0, 4), CURRENT, 0, 11, 5, 0);
    ashlar_world_destroy(world);
}

TEST(a_cell_in_a_liquid_dims_the_sun_as_the_liquid_does) {
    ashlar_world *world = new_lit_world((ashlar_world_options){0});
    set_material(world, 20,
                 SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT, .liquid = WATER));
    fill_box(world, BOX(-20, 0, -20, 20, 3, 20), 20);
    update_world(world);
    assert_light(world, AT(0, 1, 0), CURRENT, 12, 0, 0, 0);
    ashlar_world_destroy(world);
}

TEST(plain_air_and_rock_store_nothing_and_still_have_their_light) {
    ashlar_world *world = new_lit_world((ashlar_world_options){0});
    fill_box(world, BOX(0, 0, 0, 63, 15, 63), STONE);
    update_world(world);
    assert_light(world, AT(5, 5, 5), CURRENT, 0, 0, 0, 0);
    assert_light(world, AT(3, -5000, 30), CURRENT, 11, 0, 0, 0);
    assert_light(world, AT(30, -5000, 30), CURRENT, 0, 0, 0, 0);
    assert_light(world, AT(-5000, -5000, 30), CURRENT, 15, 0, 0, 0);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_int_equal(count_changes(NULL, snapshot, ASHLAR_SUBJECT_LIGHT, 0), 6 * 3 * 6 - 4 * 4);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_chunk_of_more_materials_than_a_palette_holds_is_lit) {
    ashlar_world *world = new_room((ashlar_world_options){0});
    ashlar_edit *edit = begin_edit(world);
    ashlar_material_id id = 100;
    EACH_POINT (cell, BOX(0, 2, 0, 15, 7, 15)) assert_ok(ashlar_edit_set_cell(edit, cell, id++));
    assert_ok(ashlar_edit_set_cell(edit, AT(3, 1, 3), TORCH));
    commit_edit(edit);
    update_world(world);
    assert_light(world, AT(5, 0, 3), CURRENT, 0, 0, 3, 11);
    assert_light(world, AT(3, 2, 3), CURRENT, 0, 0, 0, 0);
    ashlar_world_destroy(world);
}

TEST(a_job_that_runs_out_of_memory_is_done_again) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_room((ashlar_world_options){.allocator = &counter.allocator});
    add_overlay(world, DOOR(STONE, 1, 1, 1, 1, 1, 1));
    for (int64_t nth = 1;; nth++) {
        const bool is_on = nth % 2;
        set_cell(world, AT(15, 1, 1), is_on ? LAMP : ASHLAR_AIR);
        counter.refuse = counter.requests + nth;
        const ashlar_status status = ashlar_world_update(world, NULL, NULL);
        const bool was_refused = counter.requests >= counter.refuse;
        counter.refuse = 0;
        assert_true(status == ASHLAR_OK || (was_refused && status == ASHLAR_ERROR_MEMORY));
        assert_valid(ashlari_schedule_validate(world));
        update_world(world);
        assert_light(world, AT(17, 1, 1), CURRENT, 0, is_on ? 13 : 0, is_on ? 7 : 0, 0);
        if (!was_refused) break;
    }
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_job_lights_fewer_chunks_at_a_time_if_the_budget_is_small) {
    ashlar_world *world = new_lit_world((ashlar_world_options){.byte_budget = 700 << 10});
    fill_box(world, BOX(0, 0, 0, 63, 7, 63), STONE);
    set_cell(world, AT(31, 8, 31), LAMP);
    assert_int_equal(update_world(world).jobs_left, 0);
    assert_light(world, AT(33, 8, 33), CURRENT, 15, 11, 5, 0);
    assert_light(world, AT(3, -1, 30), CURRENT, 11, 0, 0, 0);
    ashlar_world_destroy(world);
}

static void assert_not_created(const ashlar_world_options *options, const char *words) {
    ashlar_world *world;
    ashlar_error error;
    assert_refused(ashlar_world_create(options, &world, &error));
    assert_non_null(strstr(error.message, words));
}

TEST(light_needs_the_height_of_its_sky) {
    assert_not_created(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_LIGHT),
                       "needs `light`");
    const int32_t heights[] = {0, 100, INT32_MIN};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        assert_not_created(SIZED(ashlar_world_options,
                                 .light = SIZED(ashlar_light_options, .sky_height = heights[i])),
                           "sky_height");
    }
    ashlar_world *world = new_air_world(NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    reading found;
    assert_int_equal(ashlar_snapshot_get_light(snapshot, AT(0, 0, 0), &found.light, &found.state),
                     ASHLAR_ERROR_STATE);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(int argc, char **argv) {
    if (argc > 1) world_count = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_equals_a_plain_flood_after_random_edits),
        cmocka_unit_test(light_is_behind_until_an_update),
        cmocka_unit_test(light_is_unknown_beside_and_below_unknown_space),
        cmocka_unit_test(a_change_that_light_cannot_tell_takes_no_job),
        cmocka_unit_test(an_edit_outdates_only_the_light_that_it_can_reach),
        cmocka_unit_test(only_meshes_whose_light_changes_are_rebuilt_and_all_land_with_it),
        cmocka_unit_test(a_door_shuts_light_out),
        cmocka_unit_test(a_cell_in_a_liquid_dims_the_sun_as_the_liquid_does),
        cmocka_unit_test(plain_air_and_rock_store_nothing_and_still_have_their_light),
        cmocka_unit_test(a_chunk_of_more_materials_than_a_palette_holds_is_lit),
        cmocka_unit_test(a_job_that_runs_out_of_memory_is_done_again),
        cmocka_unit_test(a_job_lights_fewer_chunks_at_a_time_if_the_budget_is_small),
        cmocka_unit_test(light_needs_the_height_of_its_sky),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
