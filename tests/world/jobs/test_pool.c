/* The worker pool, and hosts with threads of their own. `cmake/run threads` watches these. */
#include "world/disk.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Cells that the readers watch, on the borders of chunks far apart. */
static const int32_t pair[2][3] = {{15, 8, 15}, {-17, 15, 0}};

typedef struct shared {
    test_allocator counter;
    atomic_long ticks;
    ashlar_world *world;
    atomic_bool stop;
    atomic_int edits_seen;
    atomic_int faults;
} shared;

static double read_clock(void *user) {
    return (double)++((shared *)user)->ticks;
}

static void open_world(shared *state, ashlar_bundle_policy policy,
                       const ashlar_stream_options *stream) {
    test_allocator_init(&state->counter);
    state->world =
        new_world(SIZED(ashlar_world_options, .allocator = &state->counter.allocator,
                        .clock = &(ashlar_clock){read_clock, state}, .artifacts = MESH_AND_COLLIDER,
                        .bundle_policy = policy, .stream = stream));
}

static void fill_field(ashlar_world *world) {
    load_air(world, BOX(-1, -1, -1, 8, 1, 8));
    fill_box(world, BOX(1, 4, 1, 126, 4, 126), 1);
}

enum { FIELD_FACES = 2 * 126 * 126 + 4 * 126 };

/* NULL in a build that has no pool. */
static ashlar_pool *try_pool(ashlar_world *world, uint32_t thread_count, uint32_t queue_size) {
    ashlar_pool *pool;
    const ashlar_status status = ashlar_pool_create(
        world, SIZED(ashlar_pool_options, .thread_count = thread_count, .queue_size = queue_size),
        &pool, NULL);
    assert_int_equal(status, TESTS_HAVE_POOL ? ASHLAR_OK : ASHLAR_ERROR_UNSUPPORTED);
    assert_int_equal(pool != NULL, TESTS_HAVE_POOL);
    return pool;
}

/* The material of a watched cell in its mesh, where nothing else is as high. */
static ashlar_material_id top_material(const ashlar_snapshot *snapshot, const int32_t cell[3]) {
    const ashlar_mesh *mesh;
    const ashlar_quad *quads;
    size_t count;
    ashlar_snapshot_get_mesh(snapshot, AT(cell[0] >> 4, cell[1] >> 4, cell[2] >> 4), &mesh);
    ashlar_mesh_get_quads(mesh, &quads, &count);
    for (size_t i = 0; i < count; i++) {
        if (quads[i].cell[1] == cell[1]) return quads[i].material;
    }
    return ASHLAR_AIR;
}

static ashlar_material_id cast_down_at(const ashlar_snapshot *snapshot, const int32_t cell[3]) {
    ashlar_ray_hit hit;
    ashlar_snapshot_cast_ray(
        snapshot, &(ashlar_ray){{cell[0] + 0.5, 20, cell[2] + 0.5}, {0, -1, 0}, 30}, NULL, &hit);
    return hit.material;
}

/* Every edit gives both cells one material, higher than the last, so no snapshot may show two. */
static void *read_pairs(void *user) {
    shared *state = user;
    ashlar_snapshot *used = NULL;
    for (ashlar_material_id shown = 0; !state->stop;) {
        ashlar_snapshot *snapshot;
        ashlar_diff *diff;
        ashlar_world_take_snapshot(state->world, &snapshot);
        const ashlar_material_id meshed = top_material(snapshot, pair[0]);
        const ashlar_material_id hit = cast_down_at(snapshot, pair[0]);
        state->faults += meshed != top_material(snapshot, pair[1]) ||
                         hit != cast_down_at(snapshot, pair[1]) || meshed < shown || meshed > hit;
        state->faults +=
            ashlar_diff_create(used, snapshot, ASHLAR_SUBJECT_COLLIDERS, &diff) != ASHLAR_OK;
        ashlar_diff_destroy(diff);
        ashlar_snapshot_release(used);
        used = snapshot;
        state->edits_seen += meshed != shown;
        shown = meshed;
        sched_yield();
    }
    ashlar_snapshot_release(used);
    return NULL;
}

static void play_frame(shared *state, disk *store, ashlar_pool *pool, int frame) {
    ashlar_edit *edit = begin_edit(state->world);
    ashlar_edit_set_cell(edit, pair[0], (ashlar_material_id)(2 + frame));
    /* Doors and cells land together too. */
    ashlar_edit_set_overlay(edit, 1, DOOR((ashlar_material_id)(2 + frame), -17, 15, 0, -17, 15, 0));
    commit_edit(edit);
    assert_ok(ashlar_world_set_viewer(state->world, 1,
                                      SIZED(ashlar_viewer, .position = {frame % 100 * 4},
                                            .mesh_radius = 20, .collider_radius = 8)));
    assert_ok(ashlar_world_stream(state->world));
    disk_serve(store, state->world);
    const ashlar_update_options *few = SIZED(ashlar_update_options, .max_jobs = 40);
    assert_ok(!pool       ? ashlar_world_update(state->world, few, NULL)
              : frame % 8 ? ashlar_pool_poll(pool, NULL)
                          : ashlar_pool_update(pool, few, NULL));
}

/* The readers prove nothing unless they keep finding new meshes while the writer runs. Each frame
 * takes a material id, which limits how long the writer can wait for them. */
enum { MIN_EDITS_SEEN = 100, MIN_FRAMES = 300, MAX_FRAMES = 60000 };

TEST(readers_see_whole_edits_beside_a_streaming_writer_and_its_workers) {
    for (ashlar_bundle_policy policy = 0; policy <= ASHLAR_POLICY_STRICT; policy++) {
        shared both = {0};
        disk store = disk_open(GROUND);
        open_world(&both, policy, SIZED(ashlar_stream_options, .max_jobs_out = 32));
        assert_int_equal(add_viewer(both.world, SIZED(ashlar_viewer, .margin = 0)), 1);
        assert_int_equal(add_overlay(both.world, DOOR(ASHLAR_AIR, -17, 15, 0, -17, 15, 0)), 1);
        add_ticket(both.world, BOX(-2, 0, 0, 0, 0, 0), MESH_AND_COLLIDER);
        stream_until_idle(both.world, &store);
        ashlar_pool *pool = try_pool(both.world, 3, 0);
        pthread_t readers[2];
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            assert_int_equal(pthread_create(&readers[i], NULL, read_pairs, &both), 0);
        int frame = 0;
        for (; frame < MAX_FRAMES && (frame < MIN_FRAMES || both.edits_seen < MIN_EDITS_SEEN);
             frame++) {
            play_frame(&both, &store, pool, frame);
            if (frame >= MIN_FRAMES) sched_yield();
        }
        both.stop = true;
        for (size_t i = 0; i < COUNT_OF(readers); i++) pthread_join(readers[i], NULL);
        assert_true(both.edits_seen >= MIN_EDITS_SEEN);
        assert_int_equal(both.faults, 0);

        ashlar_pool_destroy(pool);
        stream_until_idle(both.world, &store);
        ashlar_snapshot *snapshot = take_snapshot(both.world);
        assert_int_equal(top_material(snapshot, pair[1]), 1 + frame);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(both.world);
        disk_close(&store);
        assert_int_equal(both.counter.live_bytes, 0);
    }
}

typedef struct assignment {
    shared *state;
    ashlar_job *jobs[16];
    ashlar_snapshot *snapshot;
} assignment;

static void *run_assignment(void *user) {
    assignment *own = user;
    for (size_t i = 0; i < COUNT_OF(own->jobs); i++)
        own->state->faults += ashlar_job_run(own->jobs[i]) != ASHLAR_OK;
    own->state->faults += cast_down_at(own->snapshot, AT(8, 4, 8)) != 1;
    while (!own->state->stop) sched_yield();
    for (size_t i = 0; i < COUNT_OF(own->jobs); i++) {
        ashlar_ending ending;
        own->state->faults += ashlar_job_finish(own->jobs[i], &ending) != ASHLAR_OK ||
                              ending != ASHLAR_ENDING_CANCELLED;
    }
    ashlar_snapshot_release(own->snapshot);
    return NULL;
}

TEST(a_world_can_be_destroyed_with_jobs_a_pool_snapshots_and_an_edit_still_out) {
    for (int round = 0; round < 20; round++) {
        shared both = {0};
        open_world(&both, (ashlar_bundle_policy)round % 2, NULL);
        fill_field(both.world);
        assignment assignments[2];
        pthread_t threads[2];
        for (size_t k = 0; k < 2; k++) {
            assignments[k] = (assignment){.state = &both, .snapshot = take_snapshot(both.world)};
            for (size_t i = 0; i < COUNT_OF(assignments[k].jobs); i++)
                assignments[k].jobs[i] = take_job(both.world);
            assert_int_equal(pthread_create(&threads[k], NULL, run_assignment, &assignments[k]), 0);
        }
        ashlar_pool *pool = try_pool(both.world, 2, 0);
        if (pool) assert_ok(ashlar_pool_poll(pool, NULL));
        ashlar_job_cancel(assignments[0].jobs[round % 16]);
        set_cell(both.world, AT(15, 5, 15), 2);
        ashlar_edit_set_cell(begin_edit(both.world), AT(0, 0, 0), 1);
        ashlar_world_destroy(both.world);
        both.stop = true;
        ashlar_pool_destroy(pool);
        for (size_t k = 0; k < 2; k++) pthread_join(threads[k], NULL);
        assert_true(both.faults == 0 && both.counter.live_bytes == 0);
    }
}

TEST(any_pool_builds_the_same_as_none_within_the_same_budget) {
    if (!TESTS_HAVE_POOL) skip();
    const uint32_t shapes[][2] = {{0, 0}, {1, 1}, {4, 3}, {8, 65536}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        shared both = {0};
        open_world(&both, ASHLAR_POLICY_LAGGING, NULL);
        fill_field(both.world);
        ashlar_pool *pool = try_pool(both.world, shapes[i][0], shapes[i][1]);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_pool_update(pool, SIZED(ashlar_update_options, .max_jobs = 10), &result));
        assert_true(result.jobs_run == 10 && result.jobs_left == 54 && faces_now(both.world) == 0);
        assert_int_equal(metrics_of(both.world).jobs_out, 0);
        assert_ok(ashlar_pool_update(pool, NULL, &result));
        assert_true(result.jobs_run == 54 && result.jobs_left == 0 &&
                    result.meshes_published == 64);
        assert_int_equal(faces_now(both.world), FIELD_FACES);

        fill_box(both.world, BOX(1, 5, 1, 126, 5, 126), 1);
        do assert_ok(ashlar_pool_poll(pool, &result));
        while (result.jobs_left > 0 && sched_yield() == 0);
        assert_int_equal(faces_now(both.world), FIELD_FACES + 4 * 126);
        ashlar_pool_destroy(pool);
        ashlar_world_destroy(both.world);
        assert_int_equal(both.counter.live_bytes, 0);
    }
}

TEST(a_pool_that_ends_or_runs_out_of_memory_leaves_its_work_queued) {
    if (!TESTS_HAVE_POOL) skip();
    for (int64_t nth = 0; nth < 190; nth += 7) {
        shared both = {0};
        open_world(&both, ASHLAR_POLICY_LAGGING, NULL);
        fill_field(both.world);
        ashlar_pool *pool = try_pool(both.world, 2, 0);
        if (nth > 0) both.counter.refuse = both.counter.requests + nth;
        assert_int_equal(nth ? ashlar_pool_update(pool, NULL, NULL) : ashlar_pool_poll(pool, NULL),
                         nth ? ASHLAR_ERROR_MEMORY : ASHLAR_OK);
        ashlar_edit *edit = begin_edit(both.world);
        assert_int_equal(ashlar_pool_poll(pool, NULL), ASHLAR_ERROR_STATE);
        ashlar_pool_destroy(pool);
        ashlar_edit_cancel(edit);
        assert_int_equal(update_world(both.world).jobs_run, 64);
        assert_int_equal(faces_now(both.world), FIELD_FACES);
        ashlar_world_destroy(both.world);
        assert_int_equal(both.counter.live_bytes, 0);
    }
}

TEST(a_large_batch_is_whole_whatever_is_published_or_fails_while_it_runs) {
    for (int run = 0; TESTS_HAVE_POOL && run < 4; run++) {
        shared host = {0};
        open_world(&host, ASHLAR_POLICY_LAGGING, NULL);
        load_air(host.world, BOX(-1, -1, -1, 18, 4, 18));
        fill_box(host.world, BOX(1, 4, 1, 286, 4, 286), 1);
        /* Batches of one rank take turns, so this one is published in the middle of the other. */
        const bool has_second = run % 2;
        if (has_second) fill_box(host.world, BOX(1, 40, 1, 126, 40, 126), 1);
        ashlar_pool *pool = try_pool(host.world, 1, 0);
        if (run >= 2) {
            host.counter.refuse = host.counter.requests + 500;
            /* With a second batch, the refusal may fall on a head start that is dropped anyway. */
            const ashlar_status status = ashlar_pool_update(pool, NULL, NULL);
            assert_true(status == ASHLAR_ERROR_MEMORY || (has_second && status == ASHLAR_OK));
        }
        assert_ok(ashlar_pool_update(pool, NULL, NULL));
        assert_int_equal(faces_now(host.world), 2 * 286 * 286 + 4 * 286 + has_second * FIELD_FACES);
        assert_int_equal(safety_now(host.world, AT(0, 0, 0)).version, 0);
        ashlar_pool_destroy(pool);
        ashlar_world_destroy(host.world);
        assert_int_equal(host.counter.live_bytes, 0);
    }
}

typedef struct gate {
    pthread_t writer;
    atomic_bool has_worker;
    atomic_bool is_open;
} gate;

/* A clock that holds up every worker until the gate opens. */
static double wait_at_gate(void *user) {
    gate *held = user;
    while (!pthread_equal(pthread_self(), held->writer) && !held->is_open) {
        held->has_worker = true;
        sched_yield();
    }
    return 0;
}

TEST(the_mesh_of_an_edit_passes_the_navmesh_tiles_that_wait_for_a_worker) {
    if (!TESTS_HAVE_POOL) return;
    gate held = {.writer = pthread_self()};
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .clock = &(ashlar_clock){wait_at_gate, &held}));
    fill_field(world);
    update_world(world);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_profile(edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8));
    commit_edit(edit);
    ashlar_pool *pool = try_pool(world, 1, 0);
    assert_ok(ashlar_pool_poll(pool, NULL));
    while (!held.has_worker) sched_yield();
    set_cell(world, AT(8, 5, 8), 1);
    assert_ok(ashlar_pool_poll(pool, NULL));
    ashlar_update_result result = {.struct_size = sizeof result};
    const ashlar_status status = ashlar_pool_update(
        pool, SIZED(ashlar_update_options, .until_current = ONLY(0, 0, 0), .until_artifacts = MESH),
        &result);
    held.is_open = true;
    assert_ok(status);
    assert_true(result.jobs_run == 1 && result.meshes_published == 1);
    ashlar_pool_destroy(pool);
    ashlar_world_destroy(world);
}

TEST(a_writer_that_awaits_a_mesh_builds_it_and_no_tile_while_the_workers_are_busy) {
    if (!TESTS_HAVE_POOL) return;
    gate held = {.writer = pthread_self()};
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .clock = &(ashlar_clock){wait_at_gate, &held}));
    fill_field(world);
    update_world(world);
    ashlar_pool *pool = try_pool(world, 1, 0);
    set_cell(world, AT(72, 5, 72), 1);
    assert_ok(ashlar_pool_poll(pool, NULL));
    while (!held.has_worker) sched_yield();
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_profile(edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8));
    ashlar_edit_set_cell(edit, AT(8, 5, 8), 1);
    commit_edit(edit);
    ashlar_update_result result = {.struct_size = sizeof result};
    const ashlar_status status = ashlar_pool_update(
        pool, SIZED(ashlar_update_options, .until_current = ONLY(0, 0, 0), .until_artifacts = MESH),
        &result);
    held.is_open = true;
    assert_ok(status);
    assert_true(result.jobs_run == 1 && result.meshes_published == 1);
    ashlar_pool_destroy(pool);
    ashlar_world_destroy(world);
}

TEST(a_pool_refuses_bad_calls) {
    if (!TESTS_HAVE_POOL) skip();
    ashlar_world *world = new_world(NULL);
    ashlar_pool *pool;
    assert_refused(ashlar_pool_create(NULL, NULL, &pool, NULL));
    assert_refused(ashlar_pool_create(world, &(ashlar_pool_options){0}, &pool, NULL));
    assert_int_equal(
        ashlar_pool_create(world, SIZED(ashlar_pool_options, .thread_count = 257), &pool, NULL),
        ASHLAR_ERROR_LIMIT);
    assert_int_equal(
        ashlar_pool_create(world, SIZED(ashlar_pool_options, .queue_size = 65537), &pool, NULL),
        ASHLAR_ERROR_LIMIT);
    assert_refused(ashlar_pool_poll(NULL, NULL));
    assert_refused(ashlar_pool_update(NULL, NULL, NULL));
    ashlar_world_destroy(world);
}

TEST(a_pool_awaits_some_chunks_through_earlier_batches_and_no_others) {
    if (!TESTS_HAVE_POOL) skip();
    shared both = {0};
    open_world(&both, ASHLAR_POLICY_LAGGING, NULL);
    fill_field(both.world);
    update_world(both.world);
    ashlar_pool *pool = try_pool(both.world, 1, 0);
    const ashlar_update_options *dig =
        SIZED(ashlar_update_options, .until_current = BOX(0, 0, 0, 0, 0, 0));
    for (ashlar_material_id round = 2; round < 40; round++) {
        /* The second edit has to wait for the batch of the first, which the worker has. */
        set_cell(both.world, AT(8, 5, 8), round);
        assert_ok(ashlar_pool_poll(pool, NULL));
        set_cell(both.world, AT(8, 5, 8), round + 100);
        assert_ok(ashlar_pool_update(pool, dig, NULL));
        ashlar_snapshot *snapshot = take_snapshot(both.world);
        assert_int_equal(top_material(snapshot, AT(8, 5, 8)), round + 100);
        ashlar_snapshot_release(snapshot);

        /* Work elsewhere is not even begun. */
        fill_box(both.world, BOX(40, 4, 1, 126, 4, 126), round);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_pool_update(pool, dig, &result));
        assert_int_equal(result.jobs_run, 0);
        assert_true(result.jobs_left >= 48);
        assert_ok(ashlar_pool_update(pool, NULL, &result));
        assert_int_equal(result.jobs_left, 0);
    }
    ashlar_pool_destroy(pool);
    ashlar_world_destroy(both.world);
    assert_int_equal(both.counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readers_see_whole_edits_beside_a_streaming_writer_and_its_workers),
        cmocka_unit_test(a_world_can_be_destroyed_with_jobs_a_pool_snapshots_and_an_edit_still_out),
        cmocka_unit_test(any_pool_builds_the_same_as_none_within_the_same_budget),
        cmocka_unit_test(a_pool_that_ends_or_runs_out_of_memory_leaves_its_work_queued),
        cmocka_unit_test(a_large_batch_is_whole_whatever_is_published_or_fails_while_it_runs),
        cmocka_unit_test(the_mesh_of_an_edit_passes_the_navmesh_tiles_that_wait_for_a_worker),
        cmocka_unit_test(
            a_writer_that_awaits_a_mesh_builds_it_and_no_tile_while_the_workers_are_busy),
        cmocka_unit_test(a_pool_refuses_bad_calls),
        cmocka_unit_test(a_pool_awaits_some_chunks_through_earlier_batches_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
