/* Light in a world that streams: what is loaded for the sky, and what is shown meanwhile. */
#include "grid/sky/validate.h"
#include "world/disk.h"
#include "world/state/world.h"
#include "world/stream/validate.h"

enum { NO_ROOF = INT32_MIN, TALL = 1 << 20, EYE = 4 };

/* The disk's ground, with an endless roof at one height of chunks. */
typedef struct scene {
    ashlar_world *world;
    disk store;
    int32_t roof;
    bool answers_runs;
    int32_t slow_from; /* Loads at or above this height are handed back. */
    ashlar_viewer viewer;
    ashlar_viewer_id viewer_id;
    size_t loads;
    int32_t highest; /* Of those loads. */
} scene;

static scene begin_with(int32_t sky_height, int32_t roof, double height, uint64_t memory_budget) {
    scene made = {.store = disk_open(GROUND),
                  .roof = roof,
                  .slow_from = INT32_MAX,
                  .viewer = *SIZED(ashlar_viewer, .position = {8, height, 8}, .mesh_radius = 8),
                  .highest = INT32_MIN};
    made.world = new_world(
        SIZED(ashlar_world_options, .light = SIZED(ashlar_light_options, .sky_height = sky_height),
              .stream = SIZED(ashlar_stream_options, .memory_budget = memory_budget)));
    made.viewer_id = add_viewer(made.world, &made.viewer);
    return made;
}

static scene begin(int32_t sky_height, int32_t roof, double height) {
    return begin_with(sky_height, roof, height, 0);
}

static void end(scene *play) {
    assert_valid(ashlari_sky_validate(play->world->root));
    assert_valid(ashlari_stream_validate(play->world));
    ashlar_world_destroy(play->world);
    disk_close(&play->store);
}

static void answer_request(scene *play, const ashlar_request *request) {
    const int32_t height = request->chunk[1];
    const bool is_load = request->kind == ASHLAR_REQUEST_LOAD;
    ashlar_chunk *saved = disk_read(&play->store, request->chunk);
    ashlar_chunk_release(saved);
    if (is_load && height >= play->slow_from) {
        assert_ok(ashlar_world_cancel_request(play->world, request->id));
        return;
    }
    play->loads += is_load;
    if (is_load) play->highest = ashlari_max(play->highest, height);
    if (is_load && !saved && height == play->roof) {
        assert_ok(ashlar_world_complete_request(play->world, request->id, play->store.mixed, NULL));
    } else if (is_load && !saved && play->answers_runs) {
        const uint32_t count = height < play->roof ? (uint32_t)(play->roof - height) : UINT32_MAX;
        assert_ok(ashlar_world_complete_with_air(play->world, request->id, count, NULL));
    } else {
        disk_answer(&play->store, play->world, request);
    }
}

/* Returns whether anything happened. */
static bool run_frame(scene *play) {
    const size_t done = play->loads + play->store.saves;
    assert_ok(ashlar_world_set_viewer(play->world, play->viewer_id, &play->viewer));
    assert_ok(ashlar_world_stream(play->world));
    for (ashlar_request request; (request = take_request(play->world)).kind;)
        answer_request(play, &request);
    return update_world(play->world).jobs_run || play->loads + play->store.saves != done ||
           metrics_of(play->world).stream_backlog;
}

/* Returns the frames that it took. */
static int settle(scene *play) {
    int frames = 0;
    for (int idle = 0; idle < 4; frames++) {
        assert_true(frames < 500);
        idle = run_frame(play) ? 0 : idle + 1;
    }
    return frames - 4;
}

/* -1 if it is unknown. */
static int sky_at(const scene *play, const int32_t cell[3]) {
    ashlar_light light;
    ashlar_light_state state;
    assert_ok(ashlar_snapshot_get_light(play->world->root, cell, &light, &state));
    return state == ASHLAR_LIGHT_UNKNOWN ? -1 : light.sky;
}

static bool is_loaded(const scene *play, const int32_t chunk[3]) {
    return ashlari_grid_view(&play->world->root->grid, chunk) != ASHLARI_UNKNOWN_TILE;
}

TEST(deep_underground_nothing_is_loaded_for_the_sky) {
    scene play = begin(TALL, NO_ROOF, -8000);
    settle(&play);
    assert_int_equal(play.loads, metrics_of(play.world).wanted_chunks);
    assert_int_equal(count_waiting(play.world, ONLY(0, -500, 0), MESH), 0);
    assert_int_equal(sky_at(&play, AT(8, -8000, 8)), 0);
    end(&play);
}

TEST(a_run_of_air_brings_the_highest_sky_for_one_load_a_stack) {
    scene play = begin(TALL, NO_ROOF, EYE);
    play.answers_runs = true;
    assert_in_range(settle(&play), 1, 4);
    assert_int_equal(sky_at(&play, AT(8, EYE, 8)), 15);
    /* Seven chunks a side are wanted, and the lower four layers are not air. */
    assert_in_range(play.loads, 7 * 7 * 5, 7 * 7 * 7);
    assert_false(is_loaded(&play, AT(0, 5, 0)));
    end(&play);
}

TEST(without_runs_it_climbs_in_few_frames_and_keeps_no_chunk) {
    scene play = begin(16 * 40, NO_ROOF, EYE);
    while (sky_at(&play, AT(8, EYE, 8)) < 0) {
        assert_int_equal(mesh_generation(play.world, AT(0, 0, 0)), 0);
        assert_true(run_frame(&play) && play.world->stream->calls < 16);
    }
    settle(&play);
    assert_true(mesh_generation(play.world, AT(0, 0, 0)) > 0);
    assert_true(play.loads == (size_t)7 * 7 * 43 && play.highest == 39);
    assert_int_equal(metrics_of(play.world).wanted_chunks, 7 * 7 * 7);
    assert_false(is_loaded(&play, AT(0, 20, 0)));
    end(&play);
}

TEST(a_cave_waits_for_its_roof_and_loads_little_beyond_it) {
    scene play = begin(TALL, 9, EYE);
    play.slow_from = 9;
    settle(&play);
    assert_int_equal(sky_at(&play, AT(8, EYE, 8)), -1);
    assert_int_equal(mesh_generation(play.world, AT(0, 0, 0)), 0);
    assert_int_equal(count_waiting(play.world, ONLY(0, 0, 0), MESH), 1);
    const ashlar_explanation told = explain(play.world, AT(8, 0, 8));
    assert_true(told.incomplete & MESH && told.missing_chunk[1] == 9);
    play.slow_from = INT32_MAX;
    settle(&play);
    assert_int_equal(sky_at(&play, AT(8, EYE, 8)), 0);
    assert_true(mesh_generation(play.world, AT(0, 0, 0)) > 0 && play.highest < 2 * 9);
    assert_false(is_loaded(&play, AT(0, 9, 0)));
    end(&play);
}

TEST(a_roof_that_is_dug_open_lets_the_sun_in_once_the_sky_is_known) {
    scene play = begin(16 * 12, 3, EYE);
    play.slow_from = 4;
    settle(&play);
    const uint64_t dark = mesh_generation(play.world, AT(0, 0, 0));
    assert_true(dark > 0 && sky_at(&play, AT(8, EYE, 8)) == 0);
    fill_box(play.world, BOX(8, 48, 8, 8, 51, 8), ASHLAR_AIR);
    settle(&play);
    assert_int_equal(sky_at(&play, AT(8, EYE, 8)), -1);
    assert_int_equal(mesh_generation(play.world, AT(0, 0, 0)), dark);
    play.slow_from = INT32_MAX;
    while (run_frame(&play)) assert_true(mesh_generation(play.world, AT(0, 0, 0)) >= dark);
    assert_true(mesh_generation(play.world, AT(0, 0, 0)) > dark);
    assert_true(sky_at(&play, AT(8, EYE, 8)) == 15 && sky_at(&play, AT(5, EYE, 8)) == 12);
    end(&play);
}

TEST(a_run_of_air_hides_neither_a_saved_chunk_nor_a_door) {
    scene play = begin(TALL, NO_ROOF, 3000);
    play.answers_runs = true;
    settle(&play);
    set_cell(play.world, AT(8, 3000, 8), 1);
    play.viewer.position[0] = 4000;
    settle(&play);
    assert_int_equal(play.store.saves, 1);
    const ashlar_overlay_id door = add_overlay(play.world, DOOR(1, 2, 900, 2, 2, 900, 2));
    play.viewer = *SIZED(ashlar_viewer, .position = {8, EYE, 8}, .mesh_radius = 8);
    settle(&play);
    assert_true(sky_at(&play, AT(8, EYE, 8)) == 14 && sky_at(&play, AT(2, EYE, 2)) == 14);
    assert_false(is_loaded(&play, AT(0, 3000 / 16, 0)) || is_loaded(&play, AT(0, 900 / 16, 0)));
    switch_overlay(play.world, door, false);
    settle(&play);
    assert_true(sky_at(&play, AT(8, EYE, 8)) == 14 && sky_at(&play, AT(2, EYE, 2)) == 15);
    end(&play);
}

TEST(a_traveller_leaves_nothing_behind) {
    scene play = begin(TALL, 20, EYE);
    play.answers_runs = true;
    uint64_t bytes[2] = {0};
    for (int chunk = 0; chunk < 32; chunk++) {
        play.viewer.position[0] += 16;
        for (int frame = 0; frame < 3; frame++) run_frame(&play);
        const uint64_t now = metrics_of(play.world).resident_bytes;
        if (now > bytes[chunk / 16]) bytes[chunk / 16] = now;
    }
    assert_true(bytes[1] < bytes[0] + bytes[0] / 16);
    play.viewer.mesh_radius = 0;
    settle(&play);
    const ashlari_sky *sky = &play.world->root->sky;
    assert_true(!sky->covers.top && !sky->profiles.top && play.world->stream->towers.count == 0);
    end(&play);
}

TEST(a_viewer_that_wants_too_much_gets_the_nearest_lit) {
    scene play = begin_with(16 * 30, NO_ROOF, EYE, 700 << 10);
    play.viewer.mesh_radius = 130;
    play.answers_runs = true;
    settle(&play);
    assert_true(metrics_of(play.world).unknown_share > 0.1);
    assert_true(metrics_of(play.world).resident_bytes <= 700 << 10);
    assert_int_equal(count_waiting(play.world, BOX(-1, 0, -1, 1, 0, 1), MESH), 0);
    assert_int_equal(sky_at(&play, AT(8, EYE, 8)), 15);
    end(&play);
}

TEST(only_a_load_can_be_answered_with_air_and_only_once) {
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .stream = SIZED(ashlar_stream_options, .retry_delay = 1)));
    const ashlar_ticket_id ticket = add_ticket(world, BOX(0, 0, 0, 0, 9, 0), 0);
    assert_ok(ashlar_world_stream(world));
    ashlar_request request = take_request(world);
    ashlar_ending ending;
    assert_refused(ashlar_world_complete_with_air(world, request.id, 0, &ending));
    assert_ok(ashlar_world_complete_with_air(world, request.id, 7, &ending));
    assert_int_equal(ending, ASHLAR_ENDING_WAITING);
    assert_ok(ashlar_world_complete_with_air(world, request.id, UINT32_MAX, &ending));
    assert_int_equal(ending, ASHLAR_ENDING_STALE);
    assert_ok(ashlar_world_stream(world));
    assert_int_equal(count_waiting(world, BOX(0, 0, 0, 0, 6, 0), 0), 0);
    assert_int_equal(count_waiting(world, BOX(0, 7, 0, 0, 9, 0), 0), 3);
    set_cell(world, AT(0, 0, 0), 1);
    assert_ok(ashlar_world_remove_ticket(world, ticket));
    assert_ok(ashlar_world_stream(world));
    request = take_request(world);
    assert_int_equal(request.kind, ASHLAR_REQUEST_SAVE);
    assert_refused(ashlar_world_complete_with_air(world, request.id, 1, NULL));
    ashlar_chunk_release(request.content);
    ashlar_world_destroy(world);
}

TEST(a_restore_moves_the_shadow_of_a_roof_that_is_evicted) {
    scene play = begin(16 * 24, NO_ROOF, 16 * 12);
    play.answers_runs = true;
    settle(&play);
    ashlar_snapshot *pasts[2];
    for (int i = 0; i < 2; i++) {
        set_cell(play.world, AT(8, 16 * 12, 8), i == 0 ? ASHLAR_AIR : 1);
        pasts[i] = take_snapshot(play.world);
    }
    play.viewer.position[1] = EYE;
    for (int round = 0; round < 3; round++) {
        settle(&play);
        assert_false(is_loaded(&play, AT(0, 12, 0)));
        assert_int_equal(sky_at(&play, AT(8, EYE, 8)), round == 1 ? 15 : 14);
        ashlar_edit *edit = begin_edit(play.world);
        assert_ok(ashlar_edit_restore_world(edit, pasts[round % 2]));
        commit_edit(edit);
    }
    for (int i = 0; i < 2; i++) ashlar_snapshot_release(pasts[i]);
    end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_underground_nothing_is_loaded_for_the_sky),
        cmocka_unit_test(a_run_of_air_brings_the_highest_sky_for_one_load_a_stack),
        cmocka_unit_test(without_runs_it_climbs_in_few_frames_and_keeps_no_chunk),
        cmocka_unit_test(a_cave_waits_for_its_roof_and_loads_little_beyond_it),
        cmocka_unit_test(a_roof_that_is_dug_open_lets_the_sun_in_once_the_sky_is_known),
        cmocka_unit_test(a_run_of_air_hides_neither_a_saved_chunk_nor_a_door),
        cmocka_unit_test(a_traveller_leaves_nothing_behind),
        cmocka_unit_test(a_viewer_that_wants_too_much_gets_the_nearest_lit),
        cmocka_unit_test(only_a_load_can_be_answered_with_air_and_only_once),
        cmocka_unit_test(a_restore_moves_the_shadow_of_a_roof_that_is_evicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
