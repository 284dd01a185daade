/* Viewers, tickets, requests, and the states of a chunk. */
#include "world/disk.h"

#include <math.h>
#include <string.h>

#define ORIGIN AT(0, 0, 0)

typedef struct stage {
    ashlar_world *world;
    disk store;
} stage;

static stage open_stage(ashlar_artifacts artifacts) {
    return (stage){new_world(SIZED(ashlar_world_options, .artifacts = artifacts,
                                   .stream = SIZED(ashlar_stream_options, .retry_delay = 3))),
                   disk_open(GROUND)};
}

static void close_stage(stage *on) {
    ashlar_world_destroy(on->world);
    disk_close(&on->store);
}

static void settle(stage *on) {
    stream_until_idle(on->world, &on->store);
}

static ashlar_request next_request(const stage *on) {
    assert_ok(ashlar_world_stream(on->world));
    return take_request(on->world);
}

static ashlar_chunk_state state_at_origin(const stage *on) {
    return explain(on->world, ORIGIN).state;
}

static bool is_loaded(const stage *on, const int32_t chunk[3]) {
    return chunk_info(on->world, chunk).form != ASHLAR_CHUNK_UNKNOWN;
}

static double distance_to_chunk(const double point[3], const int32_t chunk[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap =
            fmax(fmax(16.0 * chunk[axis] - point[axis], point[axis] - 16.0 * chunk[axis] - 16), 0);
        square += gap * gap;
    }
    return sqrt(square);
}

/* Beyond a radius, a thing may be there within the viewer's own chunk and the margin. */
static void assert_within(bool is_there, double distance, double radius, double slack) {
    if (distance < radius) assert_true(is_there);
    if (distance > radius + slack * sqrt(3)) assert_false(is_there);
}

TEST(viewers_get_all_that_is_within_each_radius_and_nothing_far_beyond) {
    stage on = open_stage(MESH_AND_COLLIDER);
    ashlar_viewer viewers[2];
    ashlar_viewer_id ids[2];
    for (int i = 0; i < 2; i++) {
        viewers[i] =
            *SIZED(ashlar_viewer, .data_radius = 70, .mesh_radius = 45, .collider_radius = 10);
        ids[i] = add_viewer(on.world, &viewers[i]);
    }
    test_random random = {1};
    for (int step = 0; step < 12; step++) {
        ashlar_viewer *moved = &viewers[step % 2];
        for (int axis = 0; axis < 3; axis++)
            moved->position[axis] = random_real(&random, -1, 1) * (axis == 1 ? 9 : 70);
        assert_ok(ashlar_world_set_viewer(on.world, ids[step % 2], moved));
        settle(&on);
        EACH_POINT (chunk, BOX(-13, -9, -13, 12, 8, 12)) {
            const double distance = fmin(distance_to_chunk(viewers[0].position, chunk),
                                         distance_to_chunk(viewers[1].position, chunk));
            assert_within(is_loaded(&on, chunk), distance, 70, 32);
            if (chunk[1] != 0) continue;
            assert_within(mesh_generation(on.world, chunk), distance, 45, 32);
            assert_within(collider_generation(on.world, chunk), distance, 10, 32);
        }
    }
    for (int i = 0; i < 2; i++) assert_ok(ashlar_world_remove_viewer(on.world, ids[i]));
    settle(&on);
    ashlar_snapshot *snapshot = take_snapshot(on.world);
    for (ashlar_subject subject = 0; subject <= ASHLAR_SUBJECT_SAFETY_OVERLAYS; subject++)
        assert_int_equal(count_changes(NULL, snapshot, subject, 0), 0);
    ashlar_snapshot_release(snapshot);
    assert_int_equal(on.store.saves, 0);
    close_stage(&on);
}

TEST(the_vertical_radius_follows_the_up_axis_and_lengths_are_in_world_units) {
    for (ashlar_up up = ASHLAR_UP_Y; up <= ASHLAR_UP_Z; up++) {
        stage on = {new_world(SIZED(ashlar_world_options, .up = up, .cell_size = 0.25,
                                    .stream = SIZED(ashlar_stream_options, .retry_delay = 0))),
                    disk_open(GROUND)};
        add_viewer(on.world, SIZED(ashlar_viewer, .position = {41, 1, 1}, .data_radius = 16,
                                   .vertical_radius = 4));
        settle(&on);
        assert_true(is_loaded(&on, AT(14, 1, 1)) && !is_loaded(&on, AT(15, 0, 0)));
        assert_int_equal(is_loaded(&on, AT(10, 2, 0)), up == ASHLAR_UP_Z);
        assert_int_equal(is_loaded(&on, AT(10, 0, 2)), up == ASHLAR_UP_Y);
        close_stage(&on);
    }
}

TEST(a_server_loads_nothing_for_meshes) {
    stage on = open_stage(COLLIDER);
    add_viewer(on.world, SIZED(ashlar_viewer, .mesh_radius = 100, .collider_radius = 8));
    settle(&on);
    assert_int_equal(on.store.loads, 5 * 5 * 5);
    assert_true(faces_now(on.world) == 0 && collider_generation(on.world, ORIGIN));
    assert_int_equal(count_waiting(on.world, BOX(-1, -1, -1, 1, 1, 1), COLLIDER), 0);
    close_stage(&on);
}

static ashlar_outcome place_near(const stage *on, double x) {
    ashlar_snapshot *snapshot = take_snapshot(on->world);
    ashlar_place place;
    assert_ok(ashlar_snapshot_find_place(snapshot, 0, POINT(x, 4, 8), 2, &place));
    ashlar_snapshot_release(snapshot);
    return place.outcome;
}

TEST(navigation_follows_its_radius_and_leaves_nothing_behind) {
    stage on = open_stage(ASHLAR_ARTIFACT_NAVIGATION);
    ashlar_viewer viewer =
        *SIZED(ashlar_viewer, .data_radius = 90, .navigation_radius = 8, .vertical_radius = 16);
    const ashlar_viewer_id id = add_viewer(on.world, &viewer);
    settle(&on);
    ashlar_edit *edit = begin_edit(on.world);
    ashlar_edit_set_profile(edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8));
    commit_edit(edit);
    uint64_t bytes = 0;
    for (int32_t x = 8; x < 2000; x += 64) {
        viewer.position[0] = x;
        assert_ok(ashlar_world_set_viewer(on.world, id, &viewer));
        settle(&on);
        assert_int_equal(place_near(&on, x), ASHLAR_OUTCOME_HIT);
        assert_int_equal(place_near(&on, x - 64), ASHLAR_OUTCOME_UNKNOWN);
        if (x == 8 + 2 * 64) bytes = metrics_of(on.world).resident_bytes;
    }
    assert_true(metrics_of(on.world).resident_bytes < bytes + (16 << 10));
    close_stage(&on);
}

TEST(a_chunk_passes_through_every_state) {
    stage on = open_stage(MESH);
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_UNLOADED);
    const ashlar_ticket_id data = add_ticket(on.world, ONLY(0, 0, 0), 0);
    ashlar_request request = next_request(&on);
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_LOADING);
    assert_ok(ashlar_world_cancel_request(on.world, request.id));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_CANCELLED);
    assert_int_equal(take_request(on.world).kind, ASHLAR_REQUEST_NONE);
    assert_ok(ashlar_world_fail_request(on.world, next_request(&on).id));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_FAILED);
    while (!(request = next_request(&on)).kind) assert_false(is_loaded(&on, ORIGIN));
    assert_int_equal(disk_answer(&on.store, on.world, &request), ASHLAR_ENDING_WAITING);
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_DECODED);
    assert_ok(ashlar_world_stream(on.world));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_PUBLISHED);

    const ashlar_ticket_id meshed = add_ticket(on.world, ONLY(0, 0, 0), MESH);
    assert_ok(ashlar_world_stream(on.world));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_DERIVING);
    settle(&on);
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_PUBLISHED);
    set_cell(on.world, ORIGIN, 2);
    assert_ok(ashlar_world_remove_ticket(on.world, data));
    assert_ok(ashlar_world_remove_ticket(on.world, meshed));
    request = next_request(&on);
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_EVICTING);
    assert_int_equal(disk_answer(&on.store, on.world, &request), ASHLAR_ENDING_PUBLISHED);
    assert_ok(ashlar_world_stream(on.world));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_UNLOADED);
    close_stage(&on);
}

TEST(the_wait_after_a_failure_doubles_ten_times_and_a_success_ends_it) {
    stage on = open_stage(MESH);
    add_ticket(on.world, ONLY(0, 0, 0), 0);
    ashlar_request request = next_request(&on);
    for (uint32_t failures = 0; failures < 13; failures++) {
        assert_int_equal(request.failures, failures);
        assert_ok(ashlar_world_fail_request(on.world, request.id));
        assert_ok(ashlar_world_fail_request(on.world, request.id));
        uint32_t calls = 1;
        while (!(request = next_request(&on)).kind) assert_true(++calls < 5000);
        assert_int_equal(calls, 3U << (failures < 10 ? failures : 10));
    }
    disk_answer(&on.store, on.world, &request);
    assert_ok(ashlar_world_stream(on.world));
    unload(on.world, ONLY(0, 0, 0));
    request = take_request(on.world);
    assert_true(request.kind == ASHLAR_REQUEST_LOAD && request.failures == 0);
    close_stage(&on);
}

TEST(a_late_load_is_dropped_as_stale) {
    for (int variant = 0; variant < 4; variant++) {
        stage on = open_stage(MESH);
        add_ticket(on.world, ONLY(0, 0, 0), 0);
        const ashlar_request late = next_request(&on);
        const bool decoded = variant & 1;
        if (decoded)
            assert_int_equal(disk_answer(&on.store, on.world, &late), ASHLAR_ENDING_WAITING);
        ashlar_edit *edit = begin_edit(on.world);
        if (variant & 2) ashlar_edit_load_chunk(edit, ORIGIN, on.store.rock);
        ashlar_edit_load_box(edit, ONLY(0, 0, 0), ASHLAR_AIR);
        ashlar_edit_set_cell(edit, AT(1, 1, 1), 9);
        commit_edit(edit);

        uint32_t needed;
        assert_ok(ashlar_world_check_request(on.world, late.id, &needed));
        assert_false(needed);
        if (!decoded)
            assert_int_equal(disk_answer(&on.store, on.world, &late), ASHLAR_ENDING_STALE);
        settle(&on);
        const ashlar_world_metrics metrics = metrics_of(on.world);
        assert_true(metrics.stale_dropped == 1 && metrics.bytes_in_flight == 0);
        assert_int_equal(explain(on.world, AT(1, 1, 1)).stored, 9);
        close_stage(&on);
    }
}

TEST(a_load_that_was_not_wanted_for_a_while_does_not_undo_what_came_since) {
    stage on = open_stage(MESH);
    ashlar_ticket_id ticket = add_ticket(on.world, ONLY(0, 0, 0), 0);
    const ashlar_request late = next_request(&on);
    assert_ok(ashlar_world_remove_ticket(on.world, ticket));
    assert_ok(ashlar_world_stream(on.world));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_CANCELLED);
    ticket = add_ticket(on.world, ONLY(0, 0, 0), 0);
    settle(&on);
    set_cell(on.world, ORIGIN, 9);
    assert_ok(ashlar_world_remove_ticket(on.world, ticket));
    settle(&on);
    add_ticket(on.world, ONLY(0, 0, 0), 0);
    assert_ok(ashlar_world_stream(on.world));
    for (int answer = 0; answer < 2; answer++) {
        ashlar_ending ending;
        assert_ok(ashlar_world_complete_request(on.world, late.id, on.store.mixed, &ending));
        assert_int_equal(ending, answer ? ASHLAR_ENDING_STALE : ASHLAR_ENDING_CANCELLED);
    }
    settle(&on);
    assert_int_equal(explain(on.world, ORIGIN).stored, 9);
    close_stage(&on);
}

enum { GAME_BYTES, LIGHT, DENSITY, DOOR_STATE, SIDE_DATA_KINDS };

static void attach(ashlar_world *world, int kind) {
    const uint8_t value = 42;
    ashlar_overlay_id id;
    ashlar_edit *edit = begin_edit(world);
    if (kind == GAME_BYTES) ashlar_edit_set_game_bytes(edit, ORIGIN, &value, 1);
    if (kind == LIGHT)
        ashlar_edit_write_channel(edit, ONLY(1, 2, 3), ASHLAR_CHANNEL_LIGHT, &value, NULL);
    if (kind == DENSITY)
        ashlar_edit_write_channel(edit, ONLY(1, 2, 3), ASHLAR_CHANNEL_DENSITY, &value, NULL);
    if (kind == DOOR_STATE) ashlar_edit_add_overlay(edit, DOOR(value, 1, 2, 3, 1, 2, 3), &id);
    commit_edit(edit);
}

static uint8_t read_attached(const ashlar_world *world, int kind) {
    if (kind == DOOR_STATE) return (uint8_t)explain(world, AT(1, 2, 3)).seen;
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint8_t value = 0;
    const void *bytes;
    size_t size;
    assert_ok(ashlar_snapshot_get_game_bytes(snapshot, ORIGIN, &bytes, &size));
    if (size == 1) memcpy(&value, bytes, size);
    if (kind != GAME_BYTES) {
        const ashlar_channel channel =
            kind == LIGHT ? ASHLAR_CHANNEL_LIGHT : ASHLAR_CHANNEL_DENSITY;
        assert_ok(ashlar_snapshot_read_channel(snapshot, ONLY(1, 2, 3), channel, &value, NULL));
    }
    ashlar_snapshot_release(snapshot);
    return value;
}

TEST(side_data_on_a_clean_chunk_survives_eviction) {
    for (int variant = 0; variant < 3 * SIDE_DATA_KINDS; variant++) {
        const int kind = variant % SIDE_DATA_KINDS;
        const int returns =
            variant / SIDE_DATA_KINDS; /* Late, with the save queued, or with it out. */
        stage on = open_stage(MESH);
        ashlar_ticket_id ticket = add_ticket(on.world, ONLY(0, 0, 0), 0);
        settle(&on);
        attach(on.world, kind);
        assert_ok(ashlar_world_remove_ticket(on.world, ticket));
        assert_ok(ashlar_world_stream(on.world));
        if (returns > 0) {
            const ashlar_request save = returns == 2 ? take_request(on.world) : (ashlar_request){0};
            ticket = add_ticket(on.world, ONLY(0, 0, 0), 0);
            settle(&on);
            assert_int_equal(read_attached(on.world, kind), 42);
            if (save.kind) disk_answer(&on.store, on.world, &save);
            assert_ok(ashlar_world_remove_ticket(on.world, ticket));
        }
        settle(&on);
        assert_false(is_loaded(&on, ORIGIN));
        add_ticket(on.world, ONLY(0, 0, 0), 0);
        settle(&on);
        assert_int_equal(read_attached(on.world, kind), 42);
        assert_int_equal(on.store.saves, kind != DOOR_STATE);
        close_stage(&on);
    }
}

TEST(an_edited_chunk_stays_until_a_save_of_its_last_edit_is_confirmed) {
    stage on = open_stage(MESH);
    load_air(on.world, ONLY(0, 0, 0));
    ashlar_request save = next_request(&on);
    ashlar_chunk_release(save.content);
    assert_ok(ashlar_world_fail_request(on.world, save.id));
    assert_int_equal(state_at_origin(&on), ASHLAR_STATE_FAILED);
    while (!(save = next_request(&on)).kind) assert_true(is_loaded(&on, ORIGIN));
    set_cell(on.world, ORIGIN, 9);
    assert_int_equal(next_request(&on).kind, ASHLAR_REQUEST_NONE);
    assert_refused(ashlar_world_complete_request(on.world, save.id, on.store.rock, NULL));
    assert_int_equal(disk_answer(&on.store, on.world, &save), ASHLAR_ENDING_PUBLISHED_BEHIND);
    save = next_request(&on);
    assert_true(explain(on.world, ORIGIN).unsaved && is_loaded(&on, ORIGIN));
    assert_int_equal(disk_answer(&on.store, on.world, &save), ASHLAR_ENDING_PUBLISHED);
    settle(&on);
    assert_false(is_loaded(&on, ORIGIN));
    assert_int_equal(explain(on.store.saved, ORIGIN).stored, 9);
    close_stage(&on);
}

TEST(an_edit_in_a_background_is_saved_and_comes_back) {
    stage on = open_stage(MESH);
    ashlar_edit *edit = begin_edit(on.world);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_set_cell(edit, AT(8, 8, 8), 9);
    commit_edit(edit);
    settle(&on);
    assert_false(is_loaded(&on, ORIGIN));
    add_viewer(on.world, SIZED(ashlar_viewer, .mesh_radius = 40));
    settle(&on);
    assert_true(on.store.loads == 1 && on.store.saves == 1 && faces_now(on.world) == 6);
    close_stage(&on);
}

TEST(an_autosave_or_a_saved_snapshot_cleans_what_it_holds) {
    stage on = open_stage(MESH);
    add_ticket(on.world, BOX(0, 0, 0, 3, 0, 0), 0);
    settle(&on);
    fill_box(on.world, BOX(0, 9, 0, 40, 9, 0), 2);
    settle(&on);
    assert_true(on.store.saves == 0 && metrics_of(on.world).unsaved_chunks == 3);
    assert_ok(ashlar_world_request_saves(on.world));
    assert_int_equal(metrics_of(on.world).saves_queued, 3);
    const ashlar_request save = take_request(on.world);
    assert_ok(ashlar_world_request_saves(on.world));
    disk_answer(&on.store, on.world, &save);
    settle(&on);
    assert_true(on.store.saves == 3 && metrics_of(on.world).unsaved_chunks == 0);

    fill_box(on.world, BOX(0, 9, 0, 40, 9, 0), 3);
    ashlar_snapshot *saved = take_snapshot(on.world);
    set_cell(on.world, ORIGIN, 4);
    assert_ok(ashlar_world_confirm_saved(on.world, saved));
    assert_true(metrics_of(on.world).unsaved_chunks == 1 && explain(on.world, ORIGIN).unsaved);
    ashlar_snapshot_release(saved);
    saved = take_snapshot(on.store.saved);
    assert_refused(ashlar_world_confirm_saved(on.world, saved));
    ashlar_snapshot_release(saved);
    close_stage(&on);
}

TEST(a_leased_chunk_outlives_its_eviction) {
    stage on = open_stage(MESH);
    const ashlar_ticket_id ticket = add_ticket(on.world, ONLY(0, 0, 0), MESH);
    settle(&on);
    ashlar_bundle *bundle = build_bundle(on.world, ORIGIN, MESH);
    assert_int_equal(publish_bundle(on.world, build_bundle(on.world, AT(1, 0, 0), MESH)),
                     ASHLAR_ENDING_CANCELLED);
    assert_ok(ashlar_world_remove_ticket(on.world, ticket));
    settle(&on);
    const uint64_t leased = metrics_of(on.world).resident_bytes;
    assert_int_equal(publish_bundle(on.world, bundle), ASHLAR_ENDING_STALE);
    /* Five chunks of ground, each with its cells and their occupancy. */
    assert_true(metrics_of(on.world).resident_bytes + (uint64_t)5 * 1024 < leased);
    close_stage(&on);
}

TEST(an_area_is_ready_when_it_is_loaded_and_derived) {
    stage on = open_stage(MESH_AND_COLLIDER);
    const ashlar_box *area = BOX(0, 0, 0, 1, 0, 1);
    assert_int_equal(count_waiting(on.world, area, 0), 4);
    add_ticket(on.world, area, 0);
    settle(&on);
    assert_true(count_waiting(on.world, area, 0) == 0 &&
                count_waiting(on.world, area, COLLIDER) == 4);
    add_ticket(on.world, area, COLLIDER);
    assert_ok(ashlar_world_stream(on.world));
    update_world(on.world);
    assert_int_equal(count_waiting(on.world, area, COLLIDER), 4);
    settle(&on);
    assert_true(count_waiting(on.world, area, COLLIDER) == 0 &&
                count_waiting(on.world, area, MESH) == 4);
    set_cell(on.world, AT(8, 8, 8), 1);
    assert_int_equal(count_waiting(on.world, area, COLLIDER), 1);
    close_stage(&on);
}

TEST(what_is_no_longer_wanted_goes_without_a_job_and_cancels_its_own) {
    stage on = open_stage(MESH_AND_COLLIDER);
    add_ticket(on.world, BOX(-1, -1, -1, 9, 1, 1), 0);
    add_ticket(on.world, ONLY(0, 0, 0), MESH);
    const ashlar_ticket_id built = add_ticket(on.world, BOX(1, 0, 0, 3, 0, 0), MESH_AND_COLLIDER);
    settle(&on);
    const ashlar_ticket_id queued = add_ticket(on.world, BOX(4, 0, 0, 8, 0, 0), MESH_AND_COLLIDER);
    assert_ok(ashlar_world_stream(on.world));
    ashlar_job *job = take_job(on.world);
    assert_ok(ashlar_job_run(job));
    assert_ok(ashlar_world_remove_ticket(on.world, built));
    assert_ok(ashlar_world_remove_ticket(on.world, queued));
    assert_ok(ashlar_world_stream(on.world));
    assert_true(job_info(job).cancelled);
    assert_int_equal(finish_job(job), ASHLAR_ENDING_CANCELLED);
    assert_int_equal(metrics_of(on.world).jobs_left, 0);
    ashlar_snapshot *snapshot = take_snapshot(on.world);
    for (ashlar_subject subject = ASHLAR_SUBJECT_MESHES; subject <= ASHLAR_SUBJECT_SAFETY_OVERLAYS;
         subject++)
        assert_int_equal(count_changes(NULL, snapshot, subject, 0),
                         subject == ASHLAR_SUBJECT_MESHES);
    ashlar_snapshot_release(snapshot);
    close_stage(&on);
}

TEST(a_mesh_that_is_wanted_again_does_not_come_and_go_with_late_jobs) {
    stage on = open_stage(MESH);
    add_ticket(on.world, BOX(-1, -1, -1, 1, 1, 1), 0);
    const ashlar_ticket_id ticket = add_ticket(on.world, ONLY(0, 0, 0), MESH);
    settle(&on);
    set_cell(on.world, AT(8, 8, 8), 1);
    ashlar_job *built = take_job(on.world);
    assert_ok(ashlar_world_remove_ticket(on.world, ticket));
    assert_ok(ashlar_world_stream(on.world));
    set_cell(on.world, AT(9, 8, 8), 1);
    ashlar_job *empty = take_job(on.world);
    add_ticket(on.world, ONLY(0, 0, 0), MESH);
    assert_ok(ashlar_world_stream(on.world));
    assert_int_equal(run_and_finish(built), ASHLAR_ENDING_CANCELLED);
    assert_int_equal(run_and_finish(empty), ASHLAR_ENDING_CANCELLED);
    assert_int_equal(faces_now(on.world), 0);
    settle(&on);
    assert_int_equal(faces_now(on.world), 256 + 10);
    close_stage(&on);
}

TEST(streaming_refuses_bad_calls) {
    stage on = open_stage(MESH);
    uint64_t id;
    const ashlar_viewer *invalid[] = {NULL,
                                      &(ashlar_viewer){0},
                                      SIZED(ashlar_viewer, .reserved = 1),
                                      SIZED(ashlar_viewer, .position = {NAN}),
                                      SIZED(ashlar_viewer, .position = {0, 0x1p30}),
                                      SIZED(ashlar_viewer, .mesh_radius = -1),
                                      SIZED(ashlar_viewer, .data_radius = NAN),
                                      SIZED(ashlar_viewer, .margin = INFINITY)};
    const ashlar_viewer_id viewer =
        add_viewer(on.world, SIZED(ashlar_viewer, .position = {0x1p30 - 1}, .mesh_radius = 1));
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        assert_refused(ashlar_world_add_viewer(on.world, invalid[i], &id));
        assert_refused(ashlar_world_set_viewer(on.world, viewer, invalid[i]));
    }
    assert_int_equal(
        ashlar_world_add_viewer(on.world, SIZED(ashlar_viewer, .mesh_radius = 1537), &id),
        ASHLAR_ERROR_LIMIT);
    assert_int_equal(ashlar_world_add_ticket(on.world, BOX(0, 0, 0, 999, 999, 999), 0, &id),
                     ASHLAR_ERROR_LIMIT);
    assert_refused(ashlar_world_add_ticket(on.world, NULL, 0, &id));
    assert_refused(ashlar_world_add_ticket(on.world, ONLY(0, 0, 0), 64, &id));
    assert_refused(ashlar_world_remove_ticket(on.world, viewer));
    assert_refused(ashlar_world_complete_request(on.world, 0, NULL, NULL));
    assert_refused(ashlar_world_fail_request(on.world, 1));
    assert_refused(ashlar_world_check_ready(on.world, ONLY(0, 0, 0), COLLIDER, &(uint32_t){0}));
    settle(&on);
    assert_int_equal(count_waiting(on.world, ONLY(ASHLAR_CHUNK_LIMIT - 1, 0, 0), MESH), 0);

    ashlar_edit *edit = begin_edit(on.world);
    assert_int_equal(ashlar_world_stream(on.world), ASHLAR_ERROR_STATE);
    assert_int_equal(ashlar_world_remove_viewer(on.world, viewer), ASHLAR_ERROR_STATE);
    ashlar_edit_cancel(edit);
    assert_ok(ashlar_world_remove_viewer(on.world, viewer));
    assert_refused(ashlar_world_remove_viewer(on.world, viewer));
    assert_int_equal(ashlar_world_stream(on.store.saved), ASHLAR_ERROR_STATE);
    assert_int_equal(ashlar_world_add_ticket(on.store.saved, ONLY(0, 0, 0), 0, &id),
                     ASHLAR_ERROR_STATE);
    close_stage(&on);
    assert_refused(
        ashlar_world_create(SIZED(ashlar_world_options,
                                  .stream = SIZED(ashlar_stream_options, .essential_percent = 91)),
                            &on.world, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viewers_get_all_that_is_within_each_radius_and_nothing_far_beyond),
        cmocka_unit_test(the_vertical_radius_follows_the_up_axis_and_lengths_are_in_world_units),
        cmocka_unit_test(a_server_loads_nothing_for_meshes),
        cmocka_unit_test(navigation_follows_its_radius_and_leaves_nothing_behind),
        cmocka_unit_test(a_chunk_passes_through_every_state),
        cmocka_unit_test(the_wait_after_a_failure_doubles_ten_times_and_a_success_ends_it),
        cmocka_unit_test(a_late_load_is_dropped_as_stale),
        cmocka_unit_test(a_load_that_was_not_wanted_for_a_while_does_not_undo_what_came_since),
        cmocka_unit_test(side_data_on_a_clean_chunk_survives_eviction),
        cmocka_unit_test(an_edited_chunk_stays_until_a_save_of_its_last_edit_is_confirmed),
        cmocka_unit_test(an_edit_in_a_background_is_saved_and_comes_back),
        cmocka_unit_test(an_autosave_or_a_saved_snapshot_cleans_what_it_holds),
        cmocka_unit_test(a_leased_chunk_outlives_its_eviction),
        cmocka_unit_test(an_area_is_ready_when_it_is_loaded_and_derived),
        cmocka_unit_test(what_is_no_longer_wanted_goes_without_a_job_and_cancels_its_own),
        cmocka_unit_test(a_mesh_that_is_wanted_again_does_not_come_and_go_with_late_jobs),
        cmocka_unit_test(streaming_refuses_bad_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
