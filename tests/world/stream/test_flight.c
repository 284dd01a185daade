/* A viewer that flies, and one that shuttles. `test_flight CELLS` flies that far. */
#include "world/disk.h"

#include <stdlib.h>

enum {
    BUDGET = 3 << 20,
    FLIGHT_BUDGET = 256 << 10,
    LATENCY = 3,
    MAX_REQUESTS = FLIGHT_BUDGET / 256
};

static int32_t flight_length = 8000;

/* A host whose loads take some frames, and whose renderer holds the last frame's snapshot. */
typedef struct flight {
    ashlar_world *world;
    disk store;
    ashlar_viewer viewer;
    ashlar_viewer_id viewer_id;
    ashlar_snapshot *drawn;
    uint32_t jobs_a_frame;
    size_t frame;
    size_t request_counts[LATENCY];
    ashlar_request requests[LATENCY][MAX_REQUESTS];
    ashlar_world_metrics peak;
} flight;

static flight *take_off(terrain kind, uint32_t jobs_a_frame) {
    flight *trip = calloc(1, sizeof *trip);
    assert_non_null(trip);
    /* The hard limit is as low as the memory budget allows, and no call may fail for it. */
    trip->world = new_world(
        SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER, .byte_budget = BUDGET / 3 * 4,
              .stream = SIZED(ashlar_stream_options, .flight_budget = FLIGHT_BUDGET)));
    trip->store = disk_open(kind);
    trip->viewer = *SIZED(ashlar_viewer, .position = {0, 8, 8}, .mesh_radius = 64,
                          .collider_radius = 24, .vertical_radius = kind == GROUND ? 16 : 0);
    trip->viewer_id = add_viewer(trip->world, &trip->viewer);
    trip->jobs_a_frame = jobs_a_frame;
    return trip;
}

static void answer_due(flight *trip, size_t slot) {
    for (size_t i = 0; i < trip->request_counts[slot]; i++)
        disk_answer(&trip->store, trip->world, &trip->requests[slot][i]);
    trip->request_counts[slot] = 0;
}

#define KEEP_PEAK(field)                                                                           \
    if (now.field > trip->peak.field) trip->peak.field = now.field

static void note_peaks(flight *trip) {
    const ashlar_world_metrics now = metrics_of(trip->world);
    KEEP_PEAK(resident_bytes);
    KEEP_PEAK(wanted_chunks);
    KEEP_PEAK(jobs_left);
    KEEP_PEAK(loads_queued);
    KEEP_PEAK(unsaved_chunks);
    assert_true(now.resident_bytes <= BUDGET);
    assert_true(now.jobs_left <= now.wanted_chunks && now.loads_queued <= now.wanted_chunks);
    assert_true(now.wanted_chunks <= 13 * 13 * 13 && now.unsaved_chunks <= 40);
}

static void run_frame(flight *trip, double x) {
    trip->viewer.position[0] = x;
    assert_ok(ashlar_world_set_viewer(trip->world, trip->viewer_id, &trip->viewer));
    const size_t slot = trip->frame++ % LATENCY;
    answer_due(trip, slot);
    assert_ok(ashlar_world_stream(trip->world));
    note_peaks(trip);
    for (ashlar_request request; (request = take_request(trip->world)).kind;) {
        assert_true(trip->request_counts[slot] < MAX_REQUESTS);
        trip->requests[slot][trip->request_counts[slot]++] = request;
    }
    assert_true(metrics_of(trip->world).bytes_in_flight <= FLIGHT_BUDGET);
    assert_ok(ashlar_world_update(
        trip->world, SIZED(ashlar_update_options, .max_jobs = trip->jobs_a_frame), NULL));
    note_peaks(trip);
    ashlar_snapshot_release(trip->drawn);
    trip->drawn = take_snapshot(trip->world);
}

/* With the viewer gone, next to nothing is left. */
static void land(flight *trip) {
    for (size_t slot = 0; slot < LATENCY; slot++) answer_due(trip, slot);
    ashlar_snapshot_release(trip->drawn);
    assert_ok(ashlar_world_remove_viewer(trip->world, trip->viewer_id));
    stream_until_idle(trip->world, &trip->store);
    assert_true(metrics_of(trip->world).resident_bytes < 32 << 10);
    ashlar_world_destroy(trip->world);
    disk_close(&trip->store);
    free(trip);
}

static void fly(terrain kind, uint32_t jobs_a_frame, int32_t length) {
    flight *trip = take_off(kind, jobs_a_frame);
    for (int frame = 0; frame < 60; frame++) run_frame(trip, 0);
    size_t digs = 0;
    for (int32_t x = 0; x < length; x += 8) {
        run_frame(trip, x);
        if (jobs_a_frame == 0)
            assert_int_equal(count_waiting(trip->world, ONLY(x / 16, 0, 0), COLLIDER), 0);
        if (x % 256) continue;
        set_cell(trip->world, AT(x + 8, 2, 8), 9);
        digs++;
    }
    print_message("%d cells: at most %llu bytes, %u chunks wanted, %u jobs and %u loads queued\n",
                  length, (unsigned long long)trip->peak.resident_bytes, trip->peak.wanted_chunks,
                  trip->peak.jobs_left, trip->peak.loads_queued);
    assert_int_equal(trip->store.saves + metrics_of(trip->world).unsaved_chunks, digs);
    land(trip);
}

TEST(a_flying_viewer_keeps_its_ground_within_the_budget) {
    fly(GROUND, 0, flight_length);
}

TEST(so_does_one_that_wants_more_than_fits) {
    fly(RUBBLE, 0, flight_length / 4);
}

TEST(queues_stay_bounded_for_a_host_that_cannot_keep_up) {
    fly(RUBBLE, 2, flight_length / 4);
}

TEST(shuttling_across_a_border_loads_and_rebuilds_nothing_twice) {
    for (terrain kind = GROUND; kind <= RUBBLE; kind++) {
        flight *trip = take_off(kind, 0);
        for (int frame = 0; frame < 400; frame++) run_frame(trip, frame / 40 % 2 ? -0.5 : 0.5);
        const size_t loads = trip->store.loads;
        const uint64_t version = version_now(trip->world);
        for (int frame = 0; frame < 1000; frame++)
            run_frame(trip, frame / (1 + frame / 100) % 2 ? -0.5 : 0.5);
        assert_int_equal(trip->store.loads, loads);
        assert_int_equal(version_now(trip->world), version);
        land(trip);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) flight_length = (int32_t)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flying_viewer_keeps_its_ground_within_the_budget),
        cmocka_unit_test(so_does_one_that_wants_more_than_fits),
        cmocka_unit_test(queues_stay_bounded_for_a_host_that_cannot_keep_up),
        cmocka_unit_test(shuttling_across_a_border_loads_and_rebuilds_nothing_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
