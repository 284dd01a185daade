/* Gauges by a clock that the test turns, and the explanation of a cell. */
#include "world/disk.h"

#include <string.h>

typedef struct fake_clock {
    double seconds;
    double tick; /* What each reading adds. */
} fake_clock;

static double read_clock(void *user) {
    fake_clock *clock = user;
    return clock->seconds += clock->tick;
}

static ashlar_world *new_timed_world(fake_clock *clock) {
    return new_air_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER,
                               .clock = &(ashlar_clock){read_clock, clock}));
}

static void assert_ages(const ashlar_world *world, double dirty, double safety) {
    assert_near(metrics_of(world).dirty_age, dirty, 0);
    assert_near(metrics_of(world).safety_overlay_age, safety, 0);
}

TEST(ages_are_those_of_the_oldest_change_that_does_not_show) {
    fake_clock clock = {1000, 0};
    ashlar_world *world = new_timed_world(&clock);
    set_cell(world, AT(8, 8, 8), 1);
    clock.seconds = 1002;
    set_cell(world, AT(9, 8, 8), 1);
    assert_ages(world, 2, 2);
    finish_job(take_job(world));
    ashlar_job *job = take_job(world);
    clock.seconds = 1003;
    set_cell(world, AT(10, 8, 8), 1);
    clock.seconds = 1007;
    assert_ages(world, 7, 7);
    assert_true(metrics_of(world).jobs_left == 2 && metrics_of(world).jobs_out == 1);
    run_and_finish(job);
    assert_ages(world, 4, 4);
    assert_near(metrics_of(world).artifact_lag.p50, 7, 0);
    publish_bundle(world, build_bundle(world, AT(0, 0, 0), COLLIDER));
    assert_ages(world, 4, 0);
    update_world(world);
    assert_ages(world, 0, 0);
    ashlar_world_destroy(world);
}

TEST(percentiles_are_of_the_last_256_samples_of_each_kind) {
    fake_clock clock = {0};
    ashlar_world *world = new_timed_world(&clock);
    for (int i = 0; i < 300 + 256; i++) {
        const double seconds = i < 300 ? 9999 : 1 + i * 77 % 256;
        set_cell(world, AT(8, 8, 8), (ashlar_material_id)(1 + i % 2));
        ashlar_job *job = take_job(world);
        clock.tick = seconds;
        assert_ok(ashlar_job_run(job));
        clock.tick = 0;
        finish_job(job);
    }
    ashlar_world_metrics metrics = metrics_of(world);
    assert_true(metrics.mesh_rebuild.p50 == 128 && metrics.mesh_rebuild.p99 == 254);
    assert_true(metrics.artifact_lag.p50 == 3 * 128 && metrics.artifact_lag.p99 == 3 * 254);
    clock.tick = 0.5;
    for (int i = 0; i < 256; i++) {
        remove_overlay(world, add_overlay(world, OBJECT(1, 2, 2, 2, 3, 3, 3)));
        update_world(world);
    }
    metrics = metrics_of(world);
    assert_true(metrics.mesh_rebuild.p50 == 128 && metrics.collider_rebuild.p99 == 0.5);
    assert_true(metrics.navigation_rebuild.p99 == 0);
    ashlar_world_destroy(world);
}

TEST(streaming_is_counted_and_resident_bytes_are_what_the_allocator_gave) {
    test_allocator counter;
    test_allocator_init(&counter);
    disk store = disk_open(GROUND);
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator,
                        .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    add_ticket(world, BOX(0, 0, 0, 7, 0, 0), 0);
    assert_ok(ashlar_world_stream(world));
    for (int i = 0; i < 3; i++) {
        const ashlar_request request = take_request(world);
        if (i < 2) disk_answer(&store, world, &request);
    }
    assert_ok(ashlar_world_stream(world));
    const ashlar_world_metrics metrics = metrics_of(world);
    assert_true(metrics.wanted_chunks == 8 && metrics.unknown_share == 0.75);
    assert_true(metrics.requests_out == 1 && metrics.loads_queued == 5 &&
                metrics.bytes_in_flight > 0);
    assert_int_equal(metrics.resident_bytes, counter.live_bytes);

    const int64_t requests = counter.requests;
    explain(world, AT(0, 0, 0));
    metrics_of(world);
    assert_int_equal(counter.requests, requests);
    assert_refused(ashlar_world_get_metrics(world, &(ashlar_world_metrics){0}));
    assert_refused(ashlar_world_explain_cell(world, AT(0, ASHLAR_CELL_LIMIT, 0),
                                             SIZED(ashlar_explanation, .state = 0)));
    ashlar_world_destroy(world);
    disk_close(&store);
}

static ashlar_explanation assert_reason(const ashlar_world *world, const char *words) {
    const ashlar_explanation found = explain(world, AT(15, 2, 8));
    if (!strstr(found.summary, words)) fail_msg("\"%s\" lacks \"%s\"", found.summary, words);
    return found;
}

TEST(an_explanation_follows_a_wall_from_unloaded_to_shown) {
    disk store = disk_open(GROUND);
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER,
                        .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    assert_int_equal(assert_reason(world, "no viewer or ticket wants it").stored, ASHLAR_UNKNOWN);
    add_ticket(world, ONLY(0, 0, 0), 0);
    assert_ok(ashlar_world_stream(world));
    assert_reason(world, "its load waits");
    const ashlar_request request = take_request(world);
    assert_reason(world, "has not answered");
    disk_answer(&store, world, &request);
    assert_reason(world, "lands in the next");
    stream_until_idle(world, &store);
    assert_int_equal(assert_reason(world, "wants its mesh").wanted, 0);

    add_ticket(world, ONLY(0, 0, 0), MESH_AND_COLLIDER);
    stream_until_idle(world, &store);
    unload(world, ONLY(0, 1, 0));
    const ashlar_explanation found = assert_reason(world, "until chunk (0, 1, 0) is loaded");
    assert_true(found.incomplete == MESH_AND_COLLIDER &&
                found.halo_versions[1 + ASHLAR_FACE_POS_Y] == 0);
    assert_triple(found.missing_chunk, 0, 1, 0);
    stream_until_idle(world, &store);
    assert_reason(world, "published and current");
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(an_explanation_gives_the_versions_and_overlays_that_decide_a_cell) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER));
    assert_reason(world, "is air");
    fill_box(world, BOX(15, 2, 8, 16, 2, 8), 1);
    const uint64_t built = version_now(world);
    const uint64_t neighbor = chunk_info(world, AT(1, 0, 0)).version;
    update_world(world);
    set_cell(world, AT(16, 2, 8), ASHLAR_AIR);
    ashlar_explanation found = assert_reason(world, "a rebuild is due");
    const int east = 1 + ASHLAR_FACE_POS_X;
    assert_true(found.snapshot_version == version_now(world) && found.dirty == MESH_AND_COLLIDER);
    assert_true(found.mesh_generation == built && found.collider_generation == built);
    assert_true(found.mesh_versions[east] == neighbor && found.collider_versions[east] == neighbor);
    assert_int_equal(found.halo_versions[east], chunk_info(world, AT(1, 0, 0)).version);
    assert_true(found.halo_versions[0] == found.mesh_versions[0] && !found.in_safety_overlay);

    const ashlar_overlay_id hole = add_overlay(world, DOOR(ASHLAR_AIR, 15, 2, 8, 15, 2, 8));
    const ashlar_overlay_id crate = add_overlay(world, OBJECT(1, 15, 2, 8, 15.5, 3, 9));
    found = assert_reason(world, "an overlay replaces");
    assert_true(found.stored == 1 && found.seen == ASHLAR_AIR && found.in_safety_overlay);
    assert_true(found.overlay == hole && found.overlay_count == 2);
    switch_overlay(world, hole, false);
    set_material(world, 1, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE));
    update_world(world);
    assert_int_equal(assert_reason(world, "invisible").overlay, crate);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ages_are_those_of_the_oldest_change_that_does_not_show),
        cmocka_unit_test(percentiles_are_of_the_last_256_samples_of_each_kind),
        cmocka_unit_test(streaming_is_counted_and_resident_bytes_are_what_the_allocator_gave),
        cmocka_unit_test(an_explanation_follows_a_wall_from_unloaded_to_shown),
        cmocka_unit_test(an_explanation_gives_the_versions_and_overlays_that_decide_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
