/* The beginning and the end of a simulation. */
#include "world/simulation.h"

#include "world/state/world.h"

#include <stdlib.h>
#include <string.h>

/* One call may publish several roots, but it allocates between any two, and so none escapes. */
static void *allocate(void *user, size_t size, size_t alignment) {
    simulation *game = user;
    if (game->in_call) {
        watch_catch_root(game);
        const simulation_plan *plan = &game->plan;
        const int64_t past = ++game->report.allocations - plan->first_refusal;
        if (plan->first_refusal > 0 &&
            (past == 0 || (past > 0 && plan->refusal_period && past % plan->refusal_period == 0)))
            return NULL;
    }
    return game->counter.allocator.allocate(&game->counter, size, alignment);
}

static void deallocate(void *user, void *memory, size_t size) {
    simulation *game = user;
    game->counter.allocator.deallocate(&game->counter, memory, size);
}

static void load_map(const truth *model, ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < MAP_CHUNKS; i++) truth_load(&model->chunks[i], edit);
    commit_edit(edit);
}

static void create_world(simulation *game) {
    const uint64_t seed = game->plan.seed;
    game->streams = seed / 2 % 4 != 0;
    game->by_hand = seed % 5 == 4;
    game->short_of_memory = seed % 3 == 2;
    ashlar_stream_options stream = {.struct_size = sizeof stream, .retry_delay = 1};
    stream.max_jobs_out = (uint32_t)random_int(&game->random, 0, 2) * 6;
    stream.flight_budget = (uint64_t)random_int(&game->random, 0, 2) << 14;
    if (game->short_of_memory) {
        stream.memory_budget = (uint64_t)random_int(&game->random, 1000, 2500) << 10;
        stream.essential_percent = 90;
    }
    /* The clock ticks about once for each slice of streaming's work. */
    const bool is_timed = seed % 7 % 2;
    const ashlar_clock clock = {count_ticks, &game->ticks};
    if (is_timed) stream.max_seconds = random_int(&game->random, 1, 12);
    test_allocator_init(&game->counter);
    game->allocator = (ashlar_allocator){allocate, deallocate, game};
    game->world = new_air_world(
        SIZED(ashlar_world_options, .simd = game->plan.simd, .artifacts = MESH_AND_COLLIDER,
              .bundle_policy = seed % 2, .allocator = &game->allocator,
              .clock = is_timed ? &clock : NULL, .stream = game->streams ? &stream : NULL));
    /* The map is small, so only slices this short split its work over many calls. */
    if (is_timed && game->streams)
        game->world->stream->slice_steps = (uint32_t)random_int(&game->random, 4, 40);
    unload(game->world, &map_chunks);
    game->watched = take_snapshot(game->world);
}

static void run_until_idle(simulation *game) {
    game->plan.first_refusal = 0;
    for (int frame = 0, idle = 0; idle < 8; frame++) {
        assert_true(frame < 4000);
        const uint64_t roots = game->report.roots;
        game->in_call = true;
        if (game->streams) assert_ok(ashlar_world_stream(game->world));
        game->in_call = false;
        watch_roots(game);
        const size_t requests = game->streams ? disk_serve(&game->store, game->world) : 0;
        game->in_call = true;
        assert_ok(ashlar_world_update(game->world, NULL, NULL));
        game->in_call = false;
        watch_roots(game);
        bool retries = false;
        for (int i = 0; i < MAP_CHUNKS; i++)
            retries |= explain(game->world, chunk_cells(game->model.chunks[i].at).min).state ==
                       ASHLAR_STATE_FAILED;
        const bool has_backlog = metrics_of(game->world).stream_backlog > 0;
        idle = requests || retries || has_backlog || game->report.roots != roots ? 0 : idle + 1;
    }
}

static void assert_viewers_are_served(const simulation *game) {
    for (int i = 0; i < 2; i++) {
        const ashlar_viewer *viewer = &game->viewers[i];
        ashlar_box near;
        for (int axis = 0; axis < 3; axis++) {
            near.min[axis] = ((int32_t)viewer->position[axis] >> 4) - 1;
            near.max[axis] = near.min[axis] + 2;
        }
        if (viewer->collider_radius > 0)
            assert_int_equal(count_waiting(game->world, &near, COLLIDER), 0);
        if (viewer->mesh_radius > 0 && !game->short_of_memory)
            assert_int_equal(count_waiting(game->world, &near, MESH), 0);
    }
}

static void remove_interests(simulation *game) {
    for (int i = 0; i < 2; i++) {
        if (game->viewer_ids[i])
            assert_ok(ashlar_world_remove_viewer(game->world, game->viewer_ids[i]));
    }
    if (game->ticket) assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
}

static void assert_same_chunk(const ashlar_snapshot *const roots[2], const int32_t chunk[3]) {
    const ashlar_quad *quads[2];
    const ashlar_collider_box *boxes[2];
    size_t quad_counts[2];
    size_t box_counts[2];
    for (int i = 0; i < 2; i++) {
        const ashlar_mesh *mesh;
        const ashlar_collider *collider;
        assert_ok(ashlar_snapshot_get_mesh(roots[i], chunk, &mesh));
        assert_ok(ashlar_snapshot_get_collider(roots[i], chunk, &collider));
        assert_ok(ashlar_mesh_get_quads(mesh, &quads[i], &quad_counts[i]));
        assert_ok(ashlar_collider_get_boxes(collider, &boxes[i], &box_counts[i]));
    }
    assert_true(quad_counts[0] == quad_counts[1] && box_counts[0] == box_counts[1]);
    if (quad_counts[0])
        assert_memory_equal(quads[0], quads[1], quad_counts[0] * sizeof(ashlar_quad));
    if (box_counts[0])
        assert_memory_equal(boxes[0], boxes[1], box_counts[0] * sizeof(ashlar_collider_box));
}

/* The same answer everywhere: history leaves no trace, and nor does the instruction set. */
static void assert_equals_a_new_world(const simulation *game) {
    ashlar_world *fresh = new_air_world(
        SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER, .simd = ASHLAR_SIMD_PORTABLE));
    load_map(&game->model, fresh);
    /* Boxes name their objects, so the ids that are gone are used up too. */
    ashlar_edit *edit = begin_edit(fresh);
    for (ashlar_overlay_id id = 0; id < MAX_EDITS;) {
        ashlar_edit_add_overlay(edit, DOOR(1, 0, 0, 0, 0, 0, 0), &id);
        int slot = 0;
        while (slot < TRUTH_OVERLAYS && game->model.ids[slot] != id) slot++;
        assert_ok(slot < TRUTH_OVERLAYS
                      ? ashlar_edit_set_overlay(edit, id, &game->model.overlays[slot])
                      : ashlar_edit_remove_overlay(edit, id));
    }
    commit_edit(edit);
    update_world(fresh);
    const ashlar_snapshot *const roots[2] = {game->watched, take_snapshot(fresh)};
    for (int i = 0; i < MAP_CHUNKS; i++) {
        truth_assert_stored(&game->model.chunks[i], roots[0]);
        assert_same_chunk(roots, game->model.chunks[i].at);
    }
    assert_int_equal(count_changes(NULL, roots[0], ASHLAR_SUBJECT_SAFETY_OVERLAYS, 0), 0);
    ashlar_snapshot_release(roots[1]);
    ashlar_world_destroy(fresh);
}

/* With nothing wanted and no overlays, all is on the disk, and the budgeted memory is as at the
 * start. */
static void assert_nothing_is_left(simulation *game, int64_t bytes_at_first) {
    enum { EMPTY_TABLES = 4 * 16 * sizeof(void *) };
    assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
    run_until_idle(game);
    for (int i = 0; i < TRUTH_OVERLAYS; i++) {
        if (game->model.ids[i]) remove_overlay(game->world, game->model.ids[i]);
    }
    watch_roots(game);
    run_until_idle(game);
    const ashlar_world_metrics metrics = metrics_of(game->world);
    assert_true(game->known == 0 && metrics.unsaved_chunks == 0 && metrics.wanted_chunks == 0);
    assert_true(metrics.jobs_left == 0 && metrics.requests_out == 0 &&
                metrics.bytes_in_flight == 0);
    assert_in_range(metrics.resident_bytes, 1, bytes_at_first + EMPTY_TABLES);
}

static void wind_down(simulation *game, int64_t bytes_at_first) {
    host_drain(game);
    run_until_idle(game);
    if (game->streams) {
        assert_viewers_are_served(game);
        remove_interests(game);
        game->ticket = add_ticket(game->world, &map_chunks, MESH_AND_COLLIDER);
        run_until_idle(game);
    }
    assert_int_equal(metrics_of(game->world).jobs_left, 0);
    assert_equals_a_new_world(game);
    if (game->streams) assert_nothing_is_left(game, bytes_at_first);
}

simulation_report simulate(const simulation_plan *plan) {
    simulation *game = calloc(1, sizeof *game);
    assert_non_null(game);
    game->plan = *plan;
    game->random.state = plan->seed;
    truth_init(&game->model);
    game->store = disk_open(GROUND);
    load_map(&game->model, game->store.saved);
    create_world(game);
    const int64_t bytes_at_first = game->counter.live_bytes;
    if (!game->streams) load_map(&game->model, game->world);
    watch_roots(game);

    for (int step = 0; step < plan->steps; step++) host_step(game);
    simulation_report report = game->report;
    memcpy(report.endings, metrics_of(game->world).endings, sizeof report.endings);
    wind_down(game, bytes_at_first);

    ashlar_snapshot_release(game->watched);
    ashlar_world_destroy(game->world);
    disk_close(&game->store);
    assert_int_equal(game->counter.live_bytes, 0);
    free(game);
    return report;
}
