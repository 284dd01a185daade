/* The order of streaming's work, and its budgets for work, bytes in flight and memory. */
#include "world/disk.h"

#include <stdlib.h>

#define STREAMING(...)                                                                             \
    new_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER,                          \
                    .stream = SIZED(ashlar_stream_options, __VA_ARGS__)))
#define PLAYER(x, radius)                                                                          \
    SIZED(ashlar_viewer, .position = {x, 8, 8}, .mesh_radius = (radius), .collider_radius = 8)

static int32_t squared_length(const int32_t chunk[3]) {
    return chunk[0] * chunk[0] + chunk[1] * chunk[1] + chunk[2] * chunk[2];
}

static bool is_within(const int32_t chunk[3], int32_t reach) {
    return abs(chunk[0]) <= reach && abs(chunk[1]) <= reach && abs(chunk[2]) <= reach;
}

/* Checks that the core comes first, and that each part goes outward in rings a chunk wide. */
typedef struct order {
    int32_t core_reach;
    int32_t core_count;
    int32_t count;
    int32_t ring;
} order;

static void assert_next(order *so_far, const int32_t chunk[3]) {
    if (so_far->count == so_far->core_count) so_far->ring = 0;
    assert_int_equal(is_within(chunk, so_far->core_reach), so_far->count++ < so_far->core_count);
    assert_true(squared_length(chunk) >= so_far->ring * so_far->ring);
    while ((so_far->ring + 1) * (so_far->ring + 1) <= squared_length(chunk)) so_far->ring++;
}

static void load_all(ashlar_world *world, disk *store) {
    do assert_ok(ashlar_world_stream(world));
    while (disk_serve(store, world));
}

TEST(colliders_and_their_cells_come_first_then_the_nearest_and_a_dig_before_all) {
    disk store = disk_open(RUBBLE);
    ashlar_world *world = STREAMING(.flight_budget = 1 << 30);
    add_viewer(world, PLAYER(8, 60));
    assert_ok(ashlar_world_stream(world));
    order loads = {2, 125, 0, 0};
    for (ashlar_request request; (request = take_request(world)).kind;) {
        assert_next(&loads, request.chunk);
        disk_answer(&store, world, &request);
    }
    assert_ok(ashlar_world_stream(world));
    set_cell(world, AT(56, 8, 8), 2);
    ashlar_job *dig = take_job(world);
    assert_triple(job_info(dig).chunk, 3, 0, 0);
    assert_int_equal(run_and_finish(dig), ASHLAR_ENDING_PUBLISHED);
    order jobs = {1, 27, 0, 0};
    while (metrics_of(world).jobs_left > 0) {
        ashlar_job *job = take_job(world);
        assert_next(&jobs, job_info(job).chunk);
        assert_int_equal(run_and_finish(job), ASHLAR_ENDING_PUBLISHED);
    }
    assert_true(loads.count > 800 && jobs.count > 400);
    ashlar_world_destroy(world);
    disk_close(&store);
}

static size_t take_jobs(ashlar_world *world, ashlar_job **out_jobs) {
    size_t count = 0;
    do assert_ok(ashlar_world_take_job(world, &out_jobs[count]));
    while (out_jobs[count] && ++count < 64);
    return count;
}

TEST(meshes_leave_a_share_of_the_jobs_to_colliders_and_edits_need_none) {
    disk store = disk_open(RUBBLE);
    ashlar_world *world = STREAMING(.max_jobs_out = 8);
    const ashlar_viewer_id viewer = add_viewer(world, SIZED(ashlar_viewer, .mesh_radius = 40));
    load_all(world, &store);
    ashlar_job *jobs[80];
    assert_int_equal(take_jobs(world, jobs), 6);
    assert_ok(ashlar_world_set_viewer(world, viewer, PLAYER(0, 40)));
    assert_ok(ashlar_world_stream(world));
    assert_int_equal(take_jobs(world, jobs + 6), 2);
    assert_true(job_info(jobs[6]).artifacts & job_info(jobs[7]).artifacts & COLLIDER);
    set_cell(world, AT(40, 8, 8), 2);
    assert_int_equal(take_jobs(world, jobs + 8), 1);
    for (size_t i = 0; i < 9; i++) run_and_finish(jobs[i]);
    update_world(world);
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(loads_for_meshes_leave_a_share_of_the_bytes_in_flight) {
    const uint64_t budget = 64 << 10;
    ashlar_world *world = STREAMING(.flight_budget = budget);
    add_viewer(world, SIZED(ashlar_viewer, .mesh_radius = 40));
    assert_ok(ashlar_world_stream(world));
    while (take_request(world).kind) continue;
    assert_in_range(metrics_of(world).bytes_in_flight, budget / 2, budget / 4 * 3);
    add_viewer(world, SIZED(ashlar_viewer, .position = {1000}, .collider_radius = 8));
    assert_ok(ashlar_world_stream(world));
    for (ashlar_request request; (request = take_request(world)).kind;)
        assert_true(request.chunk[0] > 50);
    assert_in_range(metrics_of(world).bytes_in_flight, budget / 8 * 7, budget);
    ashlar_world_destroy(world);
}

TEST(a_flight_budget_too_small_for_one_chunk_still_loads_and_saves) {
    disk store = disk_open(RUBBLE);
    ashlar_world *world = STREAMING(.flight_budget = 1);
    const ashlar_ticket_id ticket = add_ticket(world, ONLY(0, 0, 0), MESH);
    stream_until_idle(world, &store);
    assert_int_equal(count_waiting(world, ONLY(0, 0, 0), MESH), 0);
    fill_box(world, BOX(-1, -1, -1, 0, 0, 0), 2);
    assert_ok(ashlar_world_remove_ticket(world, ticket));
    stream_until_idle(world, &store);
    assert_int_equal(store.saves, 8);
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(a_viewer_that_wants_too_much_gets_what_is_nearest_and_comes_to_rest) {
    for (uint64_t budget = 1 << 20; budget < 4 << 20; budget += 700 << 10) {
        disk store = disk_open(RUBBLE);
        ashlar_world *world = STREAMING(.memory_budget = budget);
        const ashlar_viewer_id viewer = add_viewer(world, PLAYER(8, 100));
        for (int32_t x = 0; x < 12; x += 4) {
            assert_ok(ashlar_world_set_viewer(world, viewer, PLAYER(16 * x, 100)));
            stream_until_idle(world, &store);
            assert_in_range(metrics_of(world).resident_bytes, budget / 2, budget);
            assert_true(metrics_of(world).unknown_share > 0.2);
            assert_int_equal(
                count_waiting(world, BOX(x - 1, -1, -1, x + 1, 1, 1), MESH_AND_COLLIDER), 0);
            if (budget > 2 << 20)
                assert_int_equal(count_waiting(world, BOX(x - 2, 0, -2, x + 2, 0, 2), MESH), 0);
        }
        ashlar_world_destroy(world);
        disk_close(&store);
    }
}

TEST(a_full_world_finds_room_for_a_ticket_and_saves_what_it_sheds) {
    disk store = disk_open(RUBBLE);
    ashlar_world *world = STREAMING(.memory_budget = 2 << 20);
    add_viewer(world, SIZED(ashlar_viewer, .mesh_radius = 100));
    stream_until_idle(world, &store);
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(
        world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
    ashlar_edit_fill_box(edit, BOX(-200, 8, 8, 200, 8, 8), 2);
    commit_edit(edit);
    const uint32_t edited = metrics_of(world).unsaved_chunks;
    const ashlar_box *kept = BOX(100, 0, 0, 104, 4, 4);
    add_ticket(world, kept, MESH_AND_COLLIDER);
    stream_until_idle(world, &store);
    assert_int_equal(count_waiting(world, kept, MESH_AND_COLLIDER), 0);
    assert_true(store.saves > 0 && store.saves + metrics_of(world).unsaved_chunks == edited);
    assert_true(metrics_of(world).resident_bytes <= 2 << 20);
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(under_pressure_jobs_that_only_draw_are_cancelled_first) {
    disk store = disk_open(RUBBLE);
    ashlar_world *world = STREAMING(.memory_budget = 4 << 20);
    add_viewer(world, PLAYER(8, 40));
    load_all(world, &store);
    ashlar_job *jobs[80];
    const size_t count = take_jobs(world, jobs);
    static const char hoard[3 << 20];
    ashlar_chunk *pressure;
    assert_ok(ashlar_chunk_create(
        world, SIZED(ashlar_chunk_content, .game_bytes = hoard, .game_byte_count = sizeof hoard),
        &pressure));
    assert_no_job(world);
    assert_ok(ashlar_world_stream(world));
    assert_int_equal(count, 64);
    for (size_t i = 0; i < count; i++) {
        const bool core = job_info(jobs[i]).artifacts & COLLIDER;
        assert_int_equal(run_and_finish(jobs[i]),
                         core ? ASHLAR_ENDING_PUBLISHED : ASHLAR_ENDING_CANCELLED);
    }
    stream_until_idle(world, &store);
    assert_int_equal(count_waiting(world, BOX(-1, -1, -1, 1, 1, 1), COLLIDER), 0);
    assert_int_equal(mesh_generation(world, AT(2, 0, 0)), 0);
    ashlar_chunk_release(pressure);
    stream_until_idle(world, &store);
    assert_int_equal(count_waiting(world, BOX(-2, -2, -2, 2, 2, 2), MESH), 0);
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(a_ticket_lifts_meshes_that_were_waiting_for_room) {
    disk store = disk_open(RUBBLE);
    ashlar_world *world = STREAMING(.max_jobs_out = 2);
    add_viewer(world, SIZED(ashlar_viewer, .mesh_radius = 40));
    load_all(world, &store);
    ashlar_job *first = take_job(world);
    assert_no_job(world);
    add_ticket(world, ONLY(-2, 2, 2), MESH);
    assert_ok(ashlar_world_stream(world));
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_PUBLISHED);
    run_and_finish(first);
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(a_viewer_that_goes_back_after_a_failure_gets_all_that_it_had) {
    disk store = disk_open(GROUND);
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .allocator = &counter.allocator, .artifacts = MESH_AND_COLLIDER,
              .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    const ashlar_viewer_id viewer = add_viewer(world, PLAYER(8, 8));
    for (int64_t nth = 1; nth < 20; nth++) {
        assert_ok(ashlar_world_set_viewer(world, viewer, PLAYER(8, 8)));
        stream_until_idle(world, &store);
        assert_int_equal(count_waiting(world, BOX(-1, -1, -1, 1, 1, 1), MESH_AND_COLLIDER), 0);
        assert_ok(ashlar_world_set_viewer(world, viewer, PLAYER(900, 8)));
        counter.refuse = counter.requests + nth;
        (void)ashlar_world_stream(world);
        assert_true(counter.requests >= counter.refuse);
    }
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(a_world_recovers_from_a_radius_whose_records_alone_fill_its_byte_budget) {
    disk store = disk_open(GROUND);
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .byte_budget = 1 << 20, .artifacts = MESH_AND_COLLIDER,
              .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    const ashlar_viewer_id viewer = add_viewer(world, PLAYER(8, 30));
    stream_until_idle(world, &store);
    assert_ok(ashlar_world_set_viewer(world, viewer, PLAYER(8, 800)));
    for (int frame = 0; frame < 3; frame++)
        assert_int_equal(ashlar_world_stream(world), ASHLAR_ERROR_MEMORY);
    assert_ok(ashlar_world_set_viewer(world, viewer, PLAYER(8, 30)));
    stream_until_idle(world, &store);
    assert_int_equal(count_waiting(world, BOX(-1, -1, -1, 1, 1, 1), MESH_AND_COLLIDER), 0);
    assert_true(metrics_of(world).wanted_chunks <= 9 * 9 * 9);
    ashlar_world_destroy(world);
    disk_close(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            colliders_and_their_cells_come_first_then_the_nearest_and_a_dig_before_all),
        cmocka_unit_test(meshes_leave_a_share_of_the_jobs_to_colliders_and_edits_need_none),
        cmocka_unit_test(loads_for_meshes_leave_a_share_of_the_bytes_in_flight),
        cmocka_unit_test(a_flight_budget_too_small_for_one_chunk_still_loads_and_saves),
        cmocka_unit_test(a_viewer_that_wants_too_much_gets_what_is_nearest_and_comes_to_rest),
        cmocka_unit_test(a_full_world_finds_room_for_a_ticket_and_saves_what_it_sheds),
        cmocka_unit_test(under_pressure_jobs_that_only_draw_are_cancelled_first),
        cmocka_unit_test(a_ticket_lifts_meshes_that_were_waiting_for_room),
        cmocka_unit_test(a_viewer_that_goes_back_after_a_failure_gets_all_that_it_had),
        cmocka_unit_test(a_world_recovers_from_a_radius_whose_records_alone_fill_its_byte_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
