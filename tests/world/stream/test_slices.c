/* Streaming by blocks and in slices: what it wants, what it skips, and its time budget. */
#include "world/disk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ashlar_mesh_options with_lods = {.struct_size = sizeof with_lods, .coarsest_level = 2};

static double ticks;
static const ashlar_clock ticking = {count_ticks, &ticks};

/* With a budget of one tick, each call does one slice of each stage. */
static ashlar_world *world_with_budget(double seconds, const ashlar_mesh_options *mesh) {
    return new_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER, .mesh = mesh,
                           .clock = &ticking,
                           .stream = SIZED(ashlar_stream_options, .max_seconds = seconds)));
}

static bool is_loaded(const ashlar_world *world, const int32_t chunk[3]) {
    return chunk_info(world, chunk).form != ASHLAR_CHUNK_UNKNOWN;
}

/* Whether `chunk` is within the viewer's data radius of the cube of `cube` chunks around it. */
static bool reaches(const ashlar_viewer *viewer, const int32_t chunk[3], int32_t cube) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap =
            16 * fmax(fabs(chunk[axis] - floor(viewer->position[axis] / 16)) - cube, 0);
        if (axis == 1 && viewer->vertical_radius > 0 && gap >= viewer->vertical_radius)
            return false;
        square += gap * gap;
    }
    return square < viewer->data_radius * viewer->data_radius;
}

TEST(exactly_the_chunks_that_came_in_range_and_have_not_left_the_margin_are_loaded) {
    enum { HALF = 14 };
    static bool expected[2 * HALF][2 * HALF][2 * HALF];
    disk store = disk_open(GROUND);
    for (int seconds = 0; seconds < 2; seconds++) {
        test_random random = {5 + (uint64_t)seconds};
        ashlar_world *world = world_with_budget(seconds, NULL);
        ashlar_viewer viewers[2] = {{.struct_size = sizeof *viewers},
                                    {.struct_size = sizeof *viewers}};
        const ashlar_viewer_id ids[2] = {add_viewer(world, &viewers[0]),
                                         add_viewer(world, &viewers[1])};
        memset(expected, 0, sizeof expected);
        for (int step = 0; step < 8; step++) {
            ashlar_viewer *moved = &viewers[step % 2];
            for (int axis = 0; axis < 3; axis++)
                moved->position[axis] = random_real(&random, -60, 60);
            moved->data_radius = random_real(&random, 1, 90);
            moved->vertical_radius = random_int(&random, 0, 2) * 20;
            moved->margin = random_int(&random, 1, 2) * 16;
            assert_ok(ashlar_world_set_viewer(world, ids[step % 2], moved));
            stream_until_idle(world, &store);
            uint32_t count = 0;
            EACH_POINT (chunk, BOX(-HALF, -HALF, -HALF, HALF - 1, HALF - 1, HALF - 1)) {
                bool *wanted = &expected[chunk[2] + HALF][chunk[1] + HALF][chunk[0] + HALF];
                const int32_t margins[2] = {*wanted * (int32_t)viewers[0].margin / 16,
                                            *wanted * (int32_t)viewers[1].margin / 16};
                *wanted = reaches(&viewers[0], chunk, 1 + margins[0]) ||
                          reaches(&viewers[1], chunk, 1 + margins[1]);
                if (*wanted) assert_true(is_loaded(world, chunk));
                count += *wanted;
            }
            assert_int_equal(metrics_of(world).wanted_chunks, count);
            ashlar_snapshot *snapshot = take_snapshot(world);
            assert_int_equal(count_changes(NULL, snapshot, ASHLAR_SUBJECT_CHUNKS, 0), count);
            ashlar_snapshot_release(snapshot);
        }
        ashlar_world_destroy(world);
    }
    disk_close(&store);
}

TEST(a_ticket_may_be_longer_than_a_row_of_blocks) {
    ashlar_world *world = world_with_budget(1, NULL);
    const ashlar_ticket_id ticket = add_ticket(world, BOX(-1001, 3, 3, 1000, 4, 4), 0);
    for (uint32_t expected = 2002 * 4;; expected = 0) {
        do assert_ok(ashlar_world_stream(world));
        while (metrics_of(world).stream_backlog > 0);
        assert_int_equal(metrics_of(world).wanted_chunks, expected);
        if (expected == 0) break;
        assert_ok(ashlar_world_remove_ticket(world, ticket));
    }
    ashlar_world_destroy(world);
}

/* Streams until idle, and returns the most chunks and meshes that any call added or removed. */
static size_t settle_and_find_largest_call(ashlar_world *world, disk *store) {
    size_t largest = 0;
    for (bool is_idle = false; !is_idle;) {
        ashlar_snapshot *before = take_snapshot(world);
        assert_ok(ashlar_world_stream(world));
        ashlar_snapshot *after = take_snapshot(world);
        const size_t count = count_changes(before, after, ASHLAR_SUBJECT_CHUNKS, 0) +
                             count_changes(before, after, ASHLAR_SUBJECT_MESHES, 0);
        if (count > largest) largest = count;
        ashlar_snapshot_release(before);
        ashlar_snapshot_release(after);
        disk_serve(store, world);
        update_world(world);
        is_idle = metrics_of(world).stream_backlog == 0;
    }
    return largest;
}

static void assert_same_state(ashlar_world *const worlds[2], const ashlar_box *chunks) {
    ashlar_snapshot *const roots[2] = {take_snapshot(worlds[0]), take_snapshot(worlds[1])};
    for (ashlar_subject subject = 0; subject <= ASHLAR_SUBJECT_SAFETY_OVERLAYS; subject++)
        assert_int_equal(count_changes(NULL, roots[0], subject, 0),
                         count_changes(NULL, roots[1], subject, 0));
    assert_int_equal(count_faces(roots[0]), count_faces(roots[1]));
    EACH_POINT (chunk, chunks) {
        uint8_t lods[2][27];
        for (int i = 0; i < 2; i++)
            assert_ok(ashlar_snapshot_get_levels(roots[i], chunk, &with_lods, lods[i]));
        assert_memory_equal(lods[0], lods[1], 27);
        assert_int_equal(!mesh_generation(worlds[0], chunk), !mesh_generation(worlds[1], chunk));
    }
    for (int i = 0; i < 2; i++) ashlar_snapshot_release(roots[i]);
}

TEST(a_budget_bounds_each_call_and_ends_in_the_same_state) {
    /* A start, a step, a smaller radius, a teleport, and then the viewer is removed. */
    static const double moves[][2] = {{0, 120}, {40, 120}, {40, 60}, {9000, 120}, {9000, 0}};
    disk store = disk_open(GROUND);
    ashlar_world *const worlds[2] = {world_with_budget(0, &with_lods),
                                     world_with_budget(1, &with_lods)};
    ashlar_viewer_id ids[2];
    for (int i = 0; i < 2; i++) ids[i] = add_viewer(worlds[i], SIZED(ashlar_viewer));
    for (size_t move = 0; move < COUNT_OF(moves); move++) {
        const ashlar_viewer *viewer =
            SIZED(ashlar_viewer, .position = {moves[move][0]}, .mesh_radius = moves[move][1],
                  .collider_radius = 16, .vertical_radius = 48, .detail_distance = 32);
        size_t largest[2];
        for (int i = 0; i < 2; i++) {
            assert_ok(viewer->mesh_radius > 0 ? ashlar_world_set_viewer(worlds[i], ids[i], viewer)
                                              : ashlar_world_remove_viewer(worlds[i], ids[i]));
            assert_true(metrics_of(worlds[i]).stream_backlog > 0);
            largest[i] = settle_and_find_largest_call(worlds[i], &store);
        }
        assert_true(largest[1] < 400 && (move == 1 || largest[0] > 1000));
        const int32_t x = (int32_t)moves[move][0] / 16;
        assert_same_state(worlds, BOX(x - 11, 0, -11, x + 11, 0, 11));
    }
    for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
    disk_close(&store);
}

TEST(a_budget_takes_fewer_chunks_at_a_time_for_wide_meshes) {
    disk store = disk_open(GROUND);
    size_t largest[2];
    for (int i = 0; i < 2; i++) {
        ashlar_world *world = world_with_budget(1, SIZED(ashlar_mesh_options, .span = i ? 64 : 16));
        add_viewer(world, SIZED(ashlar_viewer, .data_radius = 48));
        largest[i] = settle_and_find_largest_call(world, &store);
        ashlar_world_destroy(world);
    }
    assert_in_range(largest[1], 1, largest[0] / 4);
    disk_close(&store);
}

TEST(the_players_surroundings_are_ready_long_before_the_rest_is_even_wanted) {
    disk store = disk_open(GROUND);
    ashlar_world *world = world_with_budget(1, &with_lods);
    add_viewer(world, SIZED(ashlar_viewer, .mesh_radius = 1536, .collider_radius = 8,
                            .detail_distance = 32));
    for (int frame = 0; count_waiting(world, BOX(-1, -1, -1, 1, 1, 1), MESH_AND_COLLIDER);
         frame++) {
        assert_true(frame < 8);
        assert_ok(ashlar_world_stream(world));
        for (int i = 0; i < 64; i++) {
            const ashlar_request request = take_request(world);
            disk_answer(&store, world, &request);
        }
        update_world(world);
    }
    assert_true(metrics_of(world).wanted_chunks < 150000 && metrics_of(world).stream_backlog > 0);
    ashlar_world_destroy(world);
    disk_close(&store);
}

TEST(loads_are_sorted_again_when_the_viewer_moves) {
    ashlar_world *world = world_with_budget(1, NULL);
    add_ticket(world, BOX(-20, -20, -20, 20, 20, 20), 0);
    const ashlar_viewer_id id = add_viewer(world, SIZED(ashlar_viewer));
    for (int32_t x = 15; x >= -15; x -= 30) {
        assert_ok(ashlar_world_set_viewer(world, id, SIZED(ashlar_viewer, .position = {16 * x})));
        do assert_ok(ashlar_world_stream(world));
        while (metrics_of(world).stream_backlog > 0);
        const ashlar_request first = take_request(world);
        assert_triple(first.chunk, x, 0, 0);
    }
    ashlar_world_destroy(world);
}

static size_t largest_dirty_group(const ashlar_world *world) {
    static ashlar_dirty_chunk dirty[4096];
    size_t count;
    size_t largest = 0;
    assert_ok(ashlar_world_list_dirty(world, dirty, COUNT_OF(dirty), &count));
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i > 0 && dirty[i].group == dirty[i - 1].group ? run + 1 : 1;
        if (run > largest) largest = run;
    }
    return largest;
}

TEST(a_budget_keeps_a_swap_of_every_lod_from_becoming_one_batch) {
    disk store = disk_open(GROUND);
    size_t faces[2];
    for (int seconds = 0; seconds < 2; seconds++) {
        ashlar_world *world = world_with_budget(1000 * seconds, &with_lods);
        ashlar_viewer viewer =
            *SIZED(ashlar_viewer, .mesh_radius = 180, .vertical_radius = 1, .detail_distance = 1);
        const ashlar_viewer_id id = add_viewer(world, &viewer);
        stream_until_idle(world, &store);
        viewer.detail_distance = 1000;
        assert_ok(ashlar_world_set_viewer(world, id, &viewer));
        size_t largest = 0;
        do {
            assert_ok(ashlar_world_stream(world));
            /* What waits for jobs is no backlog, or a host might call for ever. */
            assert_int_equal(metrics_of(world).stream_backlog, 0);
            if (largest_dirty_group(world) > largest) largest = largest_dirty_group(world);
            update_world(world);
        } while (metrics_of(world).stream_backlog > 0);
        assert_true(seconds ? largest < 520 : largest > 1000);
        faces[seconds] = faces_now(world);
        ashlar_world_destroy(world);
    }
    assert_int_equal(faces[0], faces[1]);
    disk_close(&store);
}

/* Answers every load with `content`, and returns how many jobs that took. */
static uint32_t fill_with(ashlar_world *world, const ashlar_chunk *content) {
    add_viewer(world, SIZED(ashlar_viewer, .mesh_radius = 1));
    assert_ok(ashlar_world_stream(world));
    for (ashlar_request request; (request = take_request(world)).kind;)
        assert_ok(ashlar_world_complete_request(world, request.id, content, NULL));
    assert_ok(ashlar_world_stream(world));
    const uint32_t jobs = metrics_of(world).jobs_left;
    update_world(world);
    assert_int_equal(count_waiting(world, BOX(-1, -1, -1, 1, 1, 1), MESH), 0);
    return jobs;
}

TEST(solid_rock_takes_no_jobs_but_the_same_of_slabs_is_drawn) {
    disk store = disk_open(GROUND);
    for (int slabs = 0; slabs < 2; slabs++) {
        ashlar_world *world = world_with_budget(0, NULL);
        if (slabs)
            set_material(
                world, 1,
                SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
        assert_int_equal(fill_with(world, store.rock), slabs ? 27 : 0);
        assert_int_equal(mesh_generation(world, AT(0, 0, 0)) != 0, slabs);
        set_cell(world, AT(8, 8, 8), ASHLAR_AIR);
        update_world(world);
        assert_true(slabs || faces_now(world) == 6);
        ashlar_world_destroy(world);
    }
    disk_close(&store);
}

TEST(a_budget_needs_a_clock_and_a_finite_time) {
    static const double times[] = {0.002, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        ashlar_world *world;
        ashlar_error error;
        assert_refused(ashlar_world_create(
            SIZED(ashlar_world_options, .clock = i > 0 ? &ticking : NULL,
                  .stream = SIZED(ashlar_stream_options, .max_seconds = times[i])),
            &world, &error));
        assert_non_null(strstr(error.message, "max_seconds"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            exactly_the_chunks_that_came_in_range_and_have_not_left_the_margin_are_loaded),
        cmocka_unit_test(a_ticket_may_be_longer_than_a_row_of_blocks),
        cmocka_unit_test(a_budget_bounds_each_call_and_ends_in_the_same_state),
        cmocka_unit_test(a_budget_takes_fewer_chunks_at_a_time_for_wide_meshes),
        cmocka_unit_test(the_players_surroundings_are_ready_long_before_the_rest_is_even_wanted),
        cmocka_unit_test(loads_are_sorted_again_when_the_viewer_moves),
        cmocka_unit_test(a_budget_keeps_a_swap_of_every_lod_from_becoming_one_batch),
        cmocka_unit_test(solid_rock_takes_no_jobs_but_the_same_of_slabs_is_drawn),
        cmocka_unit_test(a_budget_needs_a_clock_and_a_finite_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
