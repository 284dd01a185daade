/* The store as the host of a world that streams. */
#include "io/store/fake_disk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GROUND = 1, BROKEN_X = 1000 };

typedef struct game {
    session open;
    ashlar_ticket_id ticket;
    uint32_t generated;
} game;

/* A floor at y = 0 in each chunk. */
static ashlar_status generate(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk) {
    if (chunk[0] == BROKEN_X) return ASHLAR_ERROR_LIMIT;
    ((game *)user)->generated++;
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) cells[i] = i / 16 % 16 ? ASHLAR_AIR : GROUND;
    return ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), out_chunk);
}

static game start(fake_disk *disk, const ashlar_allocator *allocator) {
    game made = {0};
    made.open.world = new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE,
                                      .allocator = allocator,
                                      .stream = SIZED(ashlar_stream_options, .retry_delay = 1)));
    assert_ok(fake_disk_open(disk, made.open.world, 0, &made.open.store, NULL));
    return made;
}

static ashlar_status serve(game *playing, uint32_t max_loads, uint32_t *out_answered,
                           ashlar_error *error) {
    return ashlar_store_serve(
        playing->open.store, playing->open.world,
        SIZED(ashlar_serve_options, .max_loads = max_loads, .generate = generate, .user = playing),
        out_answered, error);
}

static void settle(game *playing) {
    for (int frame = 0; frame < 6; frame++) {
        assert_ok(ashlar_world_stream(playing->open.world));
        assert_ok(serve(playing, 0, NULL, NULL));
    }
}

/* Wants chunks `first` to `last` along x, and nothing else. */
static void want(game *playing, int32_t first, int32_t last) {
    ashlar_world *world = playing->open.world;
    if (playing->ticket) assert_ok(ashlar_world_remove_ticket(world, playing->ticket));
    assert_ok(ashlar_world_add_ticket(world, BOX(first, 0, 0, last, 0, 0), 0, &playing->ticket));
    assert_ok(ashlar_world_stream(world));
}

static void visit(game *playing, int32_t first, int32_t last) {
    want(playing, first, last);
    settle(playing);
}

static plain_chunk *read_chunk(const game *playing, int32_t x) {
    plain_chunk *plain = malloc(sizeof *plain);
    ashlar_snapshot *snapshot = take_snapshot(playing->open.world);
    plain_chunk_read(snapshot, AT(x, 0, 0), plain);
    ashlar_snapshot_release(snapshot);
    return plain;
}

static void assert_chunk_is(const game *playing, int32_t x, const plain_chunk *expected) {
    plain_chunk *plain = read_chunk(playing, x);
    assert_true(memcmp(plain, expected, sizeof *plain) == 0);
    free(plain);
}

TEST(side_data_on_a_clean_chunk_survives_eviction_and_quitting) {
    for (uint32_t trial = 0; trial < 6; trial++) {
        fake_disk *disk = fake_disk_create();
        game playing = start(disk, NULL);
        visit(&playing, 0, 0);
        ashlar_edit *edit = begin_edit(playing.open.world);
        if (trial % 3 == 2) ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), "chest", 5);
        if (trial % 3 < 2)
            ashlar_edit_write_channel(edit, BOX(1, 2, 3, 2, 2, 3), trial % 3, "ab", NULL);
        commit_edit(edit);
        plain_chunk *edited = read_chunk(&playing, 0);
        assert_true(edited->game_byte_count || edited->channels[trial % 3 % 2][0x321] == 'a');

        /* In the later trials it is wanted again while its save is queued. */
        want(&playing, 9, 9);
        if (trial < 3) {
            settle(&playing);
            assert_int_equal(cell_of(playing.open.world, AT(0, 0, 0)), ASHLAR_UNKNOWN);
        }
        visit(&playing, 0, 0);
        assert_chunk_is(&playing, 0, edited);
        if (trial >= 3) visit(&playing, 9, 9);
        session_close(&playing.open);

        fake_disk_lose_power(disk, NULL);
        playing = start(disk, NULL);
        visit(&playing, 0, 0);
        assert_chunk_is(&playing, 0, edited);
        assert_int_equal(playing.generated, 0);
        free(edited);
        session_close(&playing.open);
        fake_disk_destroy(disk);
    }
}

TEST(a_door_keeps_its_state_though_no_chunk_changed) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    for (uint32_t flags = 0; flags <= ASHLAR_OVERLAY_OFF; flags++) {
        visit(&playing, 0, 0);
        ashlar_overlay door = *SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .flags = flags);
        ashlar_overlay_id id = 1;
        ashlar_edit *edit = begin_edit(playing.open.world);
        assert_ok(flags ? ashlar_edit_set_overlay(edit, id, &door)
                        : ashlar_edit_add_overlay(edit, &door, &id));
        commit_edit(edit);
        visit(&playing, 9, 9);
        session_flush(&playing.open);
        assert_int_equal(store_info(playing.open.store).pack_count, 0);
        const game next = start(disk, NULL);
        assert_worlds_equal(playing.open.world, next.open.world, NULL);
        session_close(&playing.open);
        playing = next;
    }
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(evicting_one_end_of_an_edit_saves_all_of_it_and_nothing_generated) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    visit(&playing, 0, 5);
    fill_box(playing.open.world, BOX(8, 5, 5, 40, 5, 5), 7);
    visit(&playing, 1, 5);
    session_close(&playing.open);
    playing = start(disk, NULL);
    visit(&playing, 0, 5);
    assert_int_equal(cell_of(playing.open.world, AT(8, 5, 5)), 7);
    assert_int_equal(cell_of(playing.open.world, AT(40, 5, 5)), 7);
    assert_int_equal(playing.generated, 3);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(a_background_answers_for_nothing_that_was_saved_generated_or_unloaded_in_it) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    ashlar_edit *edit = begin_edit(playing.open.world);
    ashlar_edit_add_background(edit, NULL, 5);
    ashlar_edit_unload(edit, BOX(1, 0, 0, 2, 0, 0));
    commit_edit(edit);
    visit(&playing, 0, 1);
    set_cell(playing.open.world, AT(0, 0, 0), 7);
    session_flush(&playing.open);
    session_close(&playing.open);

    playing = start(disk, NULL);
    assert_int_equal(cell_of(playing.open.world, AT(0, 0, 0)), ASHLAR_UNKNOWN);
    visit(&playing, 0, 3);
    const ashlar_material_id expected[] = {7, GROUND, GROUND, 5};
    for (int32_t x = 0; x < 4; x++)
        assert_int_equal(cell_of(playing.open.world, AT(16 * x, 0, 0)), expected[x]);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(each_flush_notes_what_has_become_unknown_in_a_background_since_the_last) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    for (int32_t x = 0; x < 3; x++) {
        visit(&playing, x, x);
        session_flush(&playing.open);
        if (x > 0) set_cell(playing.open.world, AT(16 * x, 0, 0), 7);
        ashlar_edit *edit = begin_edit(playing.open.world);
        if (x == 0) ashlar_edit_add_background(edit, NULL, 5);
        if (x > 0) ashlar_edit_unload(edit, BOX(x, 0, 0, x, 0, 0));
        commit_edit(edit);
        disk->capacity = x == 2 ? fake_disk_used_bytes(disk) : 0;
        assert_int_equal(ashlar_store_flush(playing.open.store, playing.open.world, NULL, NULL),
                         x == 2 ? ASHLAR_ERROR_DISK_FULL : ASHLAR_OK);
        disk->capacity = 0;
        session_flush(&playing.open);
        const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
        assert_int_equal(cell_of(reader.world, AT(16 * x, 0, 0)), ASHLAR_UNKNOWN);
        assert_int_equal(cell_of(reader.world, AT(16 * x + 16, 0, 0)), 5);
        session_close(&reader);
    }
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(a_background_that_a_later_release_adds_hides_nothing_that_was_saved) {
    for (int flushes = 0; flushes < 2; flushes++) {
        fake_disk *disk = fake_disk_create();
        game playing = start(disk, NULL);
        visit(&playing, 0, 1);
        fill_box(playing.open.world, BOX(15, 9, 0, 16, 9, 0), 7);
        session_flush(&playing.open);
        session_close(&playing.open);

        playing = start(disk, NULL);
        visit(&playing, 1, 1);
        set_cell(playing.open.world, AT(16, 9, 0), 8);
        ashlar_edit *edit = begin_edit(playing.open.world);
        ashlar_edit_add_background(edit, NULL, 5);
        commit_edit(edit);
        if (flushes) {
            session_flush(&playing.open);
            assert_int_equal(cell_of(playing.open.world, AT(15, 9, 0)), ASHLAR_UNKNOWN);
        }
        visit(&playing, 0, 2);
        assert_int_equal(cell_of(playing.open.world, AT(15, 9, 0)), 7);
        assert_int_equal(cell_of(playing.open.world, AT(16, 9, 0)), 8);
        assert_int_equal(cell_of(playing.open.world, AT(32, 9, 0)), 5);
        session_close(&playing.open);
        fake_disk_destroy(disk);
    }
}

TEST(a_chunk_that_replaces_one_that_failed_to_load_is_asked_to_be_saved_at_once) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    want(&playing, BROKEN_X, BROKEN_X);
    assert_int_equal(serve(&playing, 0, NULL, NULL), ASHLAR_ERROR_LIMIT);
    load_air(playing.open.world, BOX(BROKEN_X, 0, 0, BROKEN_X, 0, 0));
    assert_ok(ashlar_world_request_saves(playing.open.world));
    ashlar_request request;
    assert_ok(ashlar_world_take_request(playing.open.world, &request));
    assert_int_equal(request.kind, ASHLAR_REQUEST_SAVE);
    assert_int_equal(request.failures, 0);
    ashlar_chunk_release(request.content);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(a_snapshot_of_a_streaming_world_writes_no_chunk_twice) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    for (int round = 0; round < 2; round++) {
        visit(&playing, 0, 3);
        ashlar_snapshot *snapshot = take_snapshot(playing.open.world);
        assert_ok(ashlar_store_save(playing.open.store, snapshot, NULL, NULL));
        ashlar_snapshot_release(snapshot);
        assert_int_equal(store_info(playing.open.store).save_count, 1);
        assert_int_equal(playing.generated, round ? 0 : 4);
        session_close(&playing.open);
        playing = start(disk, NULL);
    }
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(a_failed_request_is_reported_and_holds_up_no_other) {
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, NULL);
    ashlar_error error;
    uint32_t answered;
    want(&playing, 0, 4);
    assert_ok(serve(&playing, 2, &answered, NULL));
    assert_int_equal(answered, 2);
    settle(&playing);
    set_cell(playing.open.world, AT(0, 9, 0), 7);

    disk->capacity = fake_disk_used_bytes(disk);
    want(&playing, 10, 12);
    assert_int_equal(serve(&playing, 0, &answered, &error), ASHLAR_ERROR_DISK_FULL);
    assert_string_equal(error.message, "cannot write 0000000000000000.pack: the disk is full");
    assert_int_equal(answered, 3);
    assert_ok(ashlar_world_stream(playing.open.world));
    assert_int_equal(cell_of(playing.open.world, AT(0, 9, 0)), 7);
    disk->capacity = 0;
    settle(&playing);

    fake_disk_find(disk, "0000000000000001.pack")->bytes[5] ^= 1;
    want(&playing, 0, 1);
    assert_int_equal(serve(&playing, 0, &answered, &error), ASHLAR_ERROR_CORRUPT);
    assert_ok(ashlar_world_stream(playing.open.world));
    assert_int_equal(cell_of(playing.open.world, AT(0, 0, 0)), ASHLAR_UNKNOWN);
    assert_int_equal(cell_of(playing.open.world, AT(16, 0, 0)), GROUND);

    want(&playing, BROKEN_X, BROKEN_X);
    assert_int_equal(serve(&playing, 0, &answered, &error), ASHLAR_ERROR_LIMIT);
    assert_string_equal(error.message, "cannot generate chunk (1000, 0, 0): over a limit");
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(a_wanderer_whose_disk_and_memory_fail_loses_no_edit) {
    enum { LENGTH = 24 };
    test_allocator counter;
    test_allocator_init(&counter);
    test_random random = {1};
    fake_disk *disk = fake_disk_create();
    game playing = start(disk, &counter.allocator);
    ashlar_material_id truth[LENGTH] = {0};
    int failures = 0;
    for (uint16_t round = 2; round < 400; round++) {
        const int32_t first = random_int(&random, 0, LENGTH - 3);
        want(&playing, first, first + 2);
        disk->fault = FAULT_TEAR;
        disk->fault_at = round % 2 ? disk->operations + random_int(&random, 1, 14) : 0;
        counter.refuse = round % 2 ? 0 : counter.requests + random_int(&random, 1, 25);
        failures += serve(&playing, 0, NULL, NULL) != ASHLAR_OK;
        disk->fault_at = counter.refuse = 0;
        settle(&playing);
        for (int32_t x = first; x < first + 3; x++) {
            assert_int_equal(cell_of(playing.open.world, AT(16 * x, 9, 0)), truth[x]);
            if (random_int(&random, 0, 1))
                set_cell(playing.open.world, AT(16 * x, 9, 0), truth[x] = round);
        }
        if (round % 40) continue;
        session_flush(&playing.open);
        session_close(&playing.open);
        fake_disk_lose_power(disk, &random);
        playing = start(disk, &counter.allocator);
    }
    assert_true(failures > 100);
    session_close(&playing.open);
    assert_int_equal(counter.live_bytes, 0);
    fake_disk_destroy(disk);
}

/* A second for each chunk that has been generated. */
static double count_generated(void *user) {
    return ((const game *)user)->generated;
}

static void start_with(game *playing, fake_disk *disk, const ashlar_stream_options *stream) {
    const ashlar_clock clock = {count_generated, playing};
    *playing =
        (game){.open.world = new_world(SIZED(ashlar_world_options, .clock = &clock,
                                             .artifacts = ASHLAR_ARTIFACT_NONE, .stream = stream))};
    assert_ok(fake_disk_open(disk, playing->open.world, 0, &playing->open.store, NULL));
}

static ashlar_status serve_for(game *playing, double seconds, uint32_t flags,
                               uint32_t *out_answered) {
    return ashlar_store_serve(playing->open.store, playing->open.world,
                              SIZED(ashlar_serve_options, .max_seconds = seconds, .flags = flags,
                                    .generate = generate, .user = playing),
                              out_answered, NULL);
}

TEST(serving_stops_when_its_time_is_spent_but_answers_one_request_at_least) {
    fake_disk *disk = fake_disk_create();
    game playing;
    uint32_t answered;
    start_with(&playing, disk, SIZED(ashlar_stream_options, .retry_delay = 1));
    want(&playing, 0, 19);
    assert_ok(serve_for(&playing, 2.5, 0, &answered));
    assert_int_equal(answered, 3);
    assert_ok(serve_for(&playing, 1e-300, 0, &answered));
    assert_int_equal(answered, 1);
    assert_ok(serve_for(&playing, 5, ASHLAR_SERVE_UNTIL_LOADED, &answered));
    assert_int_equal(answered, 5);
    const double wrong[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++)
        assert_int_equal(serve_for(&playing, wrong[i], 0, NULL), ASHLAR_ERROR_ARGUMENT);
    assert_int_equal(playing.generated, 9);
    session_close(&playing.open);

    playing = start(disk, NULL); /* It has no clock. */
    assert_int_equal(serve_for(&playing, 1, 0, NULL), ASHLAR_ERROR_ARGUMENT);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(one_call_loads_all_that_is_wanted_though_one_request_fills_the_flight_budget) {
    fake_disk *disk = fake_disk_create();
    game playing;
    uint32_t answered;
    start_with(&playing, disk, SIZED(ashlar_stream_options, .flight_budget = 1));
    want(&playing, 0, 19);
    assert_ok(serve_for(&playing, 0, 0, &answered));
    assert_int_equal(answered, 1);
    assert_ok(serve_for(&playing, 0, ASHLAR_SERVE_UNTIL_LOADED, &answered));
    assert_int_equal(answered, 19);
    for (int32_t x = 0; x < 20; x++)
        assert_int_equal(cell_of(playing.open.world, AT(16 * x, 0, 0)), GROUND);

    want(&playing, BROKEN_X, BROKEN_X);
    assert_int_equal(serve_for(&playing, 0, ASHLAR_SERVE_UNTIL_LOADED, NULL), ASHLAR_ERROR_LIMIT);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(serving_until_loaded_outlasts_the_time_budget_of_streaming) {
    fake_disk *disk = fake_disk_create();
    game playing;
    start_with(&playing, disk, SIZED(ashlar_stream_options, .max_seconds = 1e-300));
    ashlar_world *world = playing.open.world;
    ashlar_viewer_id id;
    assert_ok(ashlar_world_add_viewer(world, SIZED(ashlar_viewer, .data_radius = 48), &id));
    assert_ok(serve_for(&playing, 0, ASHLAR_SERVE_UNTIL_LOADED, NULL));
    ashlar_world_metrics metrics = {.struct_size = sizeof metrics};
    assert_ok(ashlar_world_get_metrics(world, &metrics));
    assert_true(metrics.wanted_chunks > 300 && metrics.unknown_share == 0);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

TEST(serving_until_loaded_ends_when_the_view_does_not_fit_in_memory) {
    fake_disk *disk = fake_disk_create();
    game playing;
    start_with(&playing, disk, SIZED(ashlar_stream_options, .memory_budget = 1 << 20));
    ashlar_world *world = playing.open.world;
    ashlar_viewer_id id;
    assert_ok(ashlar_world_add_viewer(world, SIZED(ashlar_viewer, .data_radius = 112), &id));
    /* The time is only there to end a call that would go on for ever. */
    assert_ok(serve_for(&playing, 10000, ASHLAR_SERVE_UNTIL_LOADED, NULL));
    ashlar_world_metrics metrics = {.struct_size = sizeof metrics};
    assert_ok(ashlar_world_get_metrics(world, &metrics));
    assert_true(metrics.unknown_share > 0.2 && playing.generated < metrics.wanted_chunks);
    assert_int_equal(cell_of(world, AT(0, 0, 0)), GROUND);
    const uint32_t generated = playing.generated;
    settle(&playing);
    assert_int_equal(playing.generated, generated);
    session_close(&playing.open);
    fake_disk_destroy(disk);
}

/* With Z up, all above the lowest layers is air. */
static uint32_t count_air(void *user, const ashlar_world *world, const int32_t chunk[3]) {
    (void)user;
    (void)world;
    return chunk[2] >= 0 ? UINT32_MAX : 0;
}

TEST(a_saved_roof_shades_the_ground_through_a_run_of_air) {
    fake_disk *disk = fake_disk_create();
    for (int32_t trip = 0; trip < 2; trip++) {
        game playing = {0};
        ashlar_world *world = playing.open.world =
            new_world(SIZED(ashlar_world_options, .up = ASHLAR_UP_Z,
                            .light = SIZED(ashlar_light_options, .sky_height = 1 << 24),
                            .stream = SIZED(ashlar_stream_options, .retry_delay = 1)));
        assert_ok(fake_disk_open(disk, world, 0, &playing.open.store, NULL));
        const int32_t height = trip == 0 ? 500 : 0;
        assert_ok(ashlar_world_add_ticket(world, BOX(0, 0, height, 0, 0, height),
                                          ASHLAR_ARTIFACT_LIGHT, &playing.ticket));
        uint32_t answered;
        assert_ok(ashlar_store_serve(playing.open.store, world,
                                     SIZED(ashlar_serve_options, .flags = ASHLAR_SERVE_UNTIL_LOADED,
                                           .generate = generate, .count_air = count_air,
                                           .user = &playing),
                                     &answered, NULL));
        assert_in_range(answered, 9, 3 * 9);
        assert_int_equal(playing.generated, trip * 9);
        if (trip == 0) fill_box(world, BOX(6, 6, 8000, 10, 10, 8000), GROUND);
        update_world(world);
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_light light;
        ashlar_light_state known;
        assert_ok(ashlar_snapshot_get_light(snapshot, AT(8, 8, 16 * height + 5), &light, &known));
        assert_true(known == ASHLAR_LIGHT_CURRENT && light.sky == (trip == 0 ? 15 : 12));
        ashlar_snapshot_release(snapshot);
        session_flush(&playing.open);
        session_close(&playing.open);
    }
    fake_disk_destroy(disk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(side_data_on_a_clean_chunk_survives_eviction_and_quitting),
        cmocka_unit_test(a_door_keeps_its_state_though_no_chunk_changed),
        cmocka_unit_test(evicting_one_end_of_an_edit_saves_all_of_it_and_nothing_generated),
        cmocka_unit_test(
            a_background_answers_for_nothing_that_was_saved_generated_or_unloaded_in_it),
        cmocka_unit_test(each_flush_notes_what_has_become_unknown_in_a_background_since_the_last),
        cmocka_unit_test(a_background_that_a_later_release_adds_hides_nothing_that_was_saved),
        cmocka_unit_test(
            a_chunk_that_replaces_one_that_failed_to_load_is_asked_to_be_saved_at_once),
        cmocka_unit_test(a_snapshot_of_a_streaming_world_writes_no_chunk_twice),
        cmocka_unit_test(a_failed_request_is_reported_and_holds_up_no_other),
        cmocka_unit_test(a_wanderer_whose_disk_and_memory_fail_loses_no_edit),
        cmocka_unit_test(serving_stops_when_its_time_is_spent_but_answers_one_request_at_least),
        cmocka_unit_test(
            one_call_loads_all_that_is_wanted_though_one_request_fills_the_flight_budget),
        cmocka_unit_test(serving_until_loaded_outlasts_the_time_budget_of_streaming),
        cmocka_unit_test(serving_until_loaded_ends_when_the_view_does_not_fit_in_memory),
        cmocka_unit_test(a_saved_roof_shades_the_ground_through_a_run_of_air),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
