/* Jobs, batches and the two policies. */
#include "world/host.h"

#include <math.h>

#define STRICT SIZED(ashlar_world_options, .bundle_policy = ASHLAR_POLICY_STRICT)

static ashlar_world *new_tunnel_world(const ashlar_world_options *options) {
    ashlar_world *world = new_solid_world(options);
    fill_box(world, BOX(10, 8, 8, 14, 8, 8), ASHLAR_AIR);
    update_world(world);
    assert_int_equal(faces_now(world), 22);
    return world;
}

TEST(the_sky_never_shows_through_a_wall_whichever_job_is_held_back) {
    for (int held = 0; held < 4; held++) {
        ashlar_world *world = new_tunnel_world(held < 2 ? NULL : STRICT);
        set_cell(world, AT(15, 8, 8), ASHLAR_AIR);
        ashlar_job *jobs[2] = {take_job(world), take_job(world)};
        assert_no_job(world);
        const uint64_t version = version_now(world);
        assert_int_equal(run_and_finish(jobs[!(held % 2)]), ASHLAR_ENDING_WAITING);
        assert_int_equal(version_now(world), version);
        assert_int_equal(faces_now(world), 22);
        assert_int_equal(run_and_finish(jobs[held % 2]), ASHLAR_ENDING_PUBLISHED);
        assert_int_equal(faces_now(world), 26);
        ashlar_world_destroy(world);
    }
}

TEST(a_second_edit_is_not_lost_to_the_job_of_the_first) {
    for (int strict = 0; strict < 2; strict++) {
        ashlar_world *world = new_solid_world(strict ? STRICT : NULL);
        set_cell(world, AT(4, 4, 4), 2);
        update_world(world);
        set_cell(world, AT(4, 4, 4), ASHLAR_AIR);
        ashlar_job *job = take_job(world);
        set_cell(world, AT(5, 4, 4), ASHLAR_AIR);
        assert_int_equal(job_info(job).cancelled, strict);
        assert_int_equal(run_and_finish(job),
                         strict ? ASHLAR_ENDING_STALE : ASHLAR_ENDING_PUBLISHED_BEHIND);
        assert_int_equal(faces_now(world), strict ? 0 : 6);
        assert_int_equal(update_world(world).jobs_run, 1);
        assert_int_equal(faces_now(world), 10);
        ashlar_world_destroy(world);
    }
}

TEST(a_late_job_never_overwrites_a_newer_result) {
    ashlar_world *world = new_tunnel_world(NULL);
    set_cell(world, AT(9, 8, 8), ASHLAR_AIR);
    ashlar_job *late = take_job(world);
    set_cell(world, AT(8, 8, 8), ASHLAR_AIR);
    set_cell(world, AT(7, 8, 8), ASHLAR_AIR);
    const uint64_t newest = version_now(world);
    ashlar_job *merged = take_job(world);
    assert_no_job(world);
    assert_int_equal(job_info(merged).generation, newest);
    assert_int_equal(run_and_finish(merged), ASHLAR_ENDING_WAITING);
    assert_int_equal(run_and_finish(late), ASHLAR_ENDING_PUBLISHED_BEHIND);
    assert_int_equal(mesh_generation(world, AT(0, 0, 0)), newest);
    assert_int_equal(faces_now(world), 34);
    assert_int_equal(metrics_of(world).jobs_left, 0);
    ashlar_world_destroy(world);
}

TEST(batches_do_not_pile_up_behind_a_stuck_job_and_others_pass_it) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_job *stuck = NULL;
    for (int32_t x = 0; x < 200; x++) {
        set_cell(world, AT(2 + x % 12, 8, 8), (ashlar_material_id)(1 + x));
        if (!stuck) stuck = take_job(world);
        assert_ok(ashlar_world_update(world, NULL, NULL));
    }
    assert_true(metrics_of(world).jobs_left <= 2);
    assert_int_equal(faces_now(world), 0);
    set_cell(world, AT(100, 8, 8), 1);
    assert_ok(ashlar_world_update(world, NULL, NULL));
    assert_int_equal(faces_now(world), 6);
    run_and_finish(stuck);
    update_world(world);
    assert_int_equal(faces_now(world), 6 + 50);
    ashlar_world_destroy(world);
}

/* Chunk A is (0,0,0), and B is (1,0,0). */
TEST(under_the_strict_policy_a_border_wall_blocks_at_once_and_shows_in_one_root) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER,
                                              .bundle_policy = ASHLAR_POLICY_STRICT));
    fill_box(world, BOX(12, 4, 8, 19, 4, 8), 1);
    update_world(world);
    const uint64_t shown = mesh_generation(world, AT(0, 0, 0));
    set_cell(world, AT(13, 4, 8), 2);
    ashlar_job *late = take_job(world);
    assert_triple(job_info(late).chunk, 0, 0, 0);
    assert_ok(ashlar_job_run(late));
    assert_int_equal(sweep_now(world, POINT(14, 6, 8.5), 4).outcome, ASHLAR_OUTCOME_MISS);

    fill_box(world, BOX(16, 5, 8, 16, 7, 8), 1);
    const uint64_t walled = version_now(world);
    assert_near(sweep_now(world, POINT(14, 6, 8.5), 4).t, 1.75 / 4, 0);
    const ashlar_safety_overlay safety = safety_now(world, AT(1, 0, 0));
    assert_true(safety_cell_count(&safety) == 3 && safety.version == walled);
    assert_int_equal(finish_job(late), ASHLAR_ENDING_STALE);
    assert_int_equal(metrics_of(world).stale_dropped, 1);

    ashlar_job *jobs[2] = {take_job(world), take_job(world)};
    assert_int_equal(run_and_finish(jobs[0]), ASHLAR_ENDING_WAITING);
    assert_true(version_now(world) == walled && mesh_generation(world, AT(0, 0, 0)) == shown);
    assert_int_equal(faces_now(world), 34);
    assert_int_equal(run_and_finish(jobs[1]), ASHLAR_ENDING_PUBLISHED);
    assert_int_equal(version_now(world), walled + 1);
    EACH_POINT (chunk, BOX(0, 0, 0, 1, 0, 0)) {
        assert_true(mesh_generation(world, chunk) == walled &&
                    collider_generation(world, chunk) == walled);
        assert_int_equal(safety_now(world, chunk).version, 0);
    }
    assert_int_equal(faces_now(world), 46);
    ashlar_world_destroy(world);
}

/* Each face adds its position along its normal, which over a closed surface sums to the volume on
 * every axis. A face that is missing or left over breaks that. */
static int64_t closed_volume(const ashlar_snapshot *snapshot) {
    int64_t volumes[3] = {0};
    EACH_POINT (chunk, BOX(-2, -2, -2, 1, 1, 1)) {
        const ashlar_mesh *mesh;
        const ashlar_quad *quads;
        size_t count;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
        assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
        for (const ashlar_quad *quad = quads; count-- > 0; quad++) {
            const int axis = quad->face / 2;
            const int64_t plane = 1000 + 16 * chunk[axis] + quad->cell[axis] + quad->face % 2;
            volumes[axis] += (quad->face % 2 ? -plane : plane) * quad->width * quad->height;
        }
    }
    assert_true(volumes[0] == volumes[1] && volumes[1] == volumes[2]);
    return volumes[0];
}

/* A cell that is still solid, a few steps on from the last, around the corner of eight chunks. */
static void wander(const ashlar_world *world, test_random *random, int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    while (cell_in(snapshot, cell) == ASHLAR_AIR) {
        int32_t *along = &cell[random_int(random, 0, 2)];
        *along += *along < -5 ? 1 : *along > 4 ? -1 : 2 * random_int(random, 0, 1) - 1;
    }
    ashlar_snapshot_release(snapshot);
}

TEST(digging_on_every_tick_does_not_starve_the_meshes) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        test_random random = {seed};
        ashlar_world *world = new_solid_world(NULL);
        int32_t cell[3] = {0};
        ashlar_job *out[2][32] = {{0}};
        for (int64_t tick = 0; tick < 600; tick++) {
            wander(world, &random, cell);
            set_cell(world, cell, ASHLAR_AIR);
            ashlar_job **due = out[tick % 2];
            for (size_t i = 0; due[i]; i++) {
                run_and_finish(due[i]);
                ashlar_snapshot *snapshot = take_snapshot(world);
                assert_in_range(closed_volume(snapshot), 0, tick);
                ashlar_snapshot_release(snapshot);
            }
            do assert_ok(ashlar_world_take_job(world, due));
            while (*due++);
            /* Each tick digs one cell, so the volume tells which tick is shown. */
            ashlar_snapshot *snapshot = take_snapshot(world);
            assert_true(tick + 1 - closed_volume(snapshot) <= 6);
            ashlar_snapshot_release(snapshot);
        }
        ashlar_world_destroy(world);
        for (int k = 0; k < 2; k++) {
            for (size_t i = 0; out[k][i]; i++)
                assert_int_equal(run_and_finish(out[k][i]), ASHLAR_ENDING_CANCELLED);
        }
    }
}

TEST(a_cancelled_job_keeps_its_memory_until_it_ends_and_its_work_is_done_again) {
    ashlar_world *world = new_tunnel_world(NULL);
    for (int32_t x = 9; x <= 15; x += 6) {
        set_cell(world, AT(x, 8, 8), ASHLAR_AIR);
        const size_t faces = faces_now(world);
        ashlar_job *job = take_job(world);
        const uint64_t bytes = metrics_of(world).resident_bytes;
        ashlar_job_cancel(job);
        assert_true(job_info(job).cancelled && metrics_of(world).resident_bytes == bytes);
        assert_int_equal(run_and_finish(job), ASHLAR_ENDING_CANCELLED);
        assert_true(metrics_of(world).resident_bytes < bytes);
        assert_int_equal(finish_job(take_job(world)), ASHLAR_ENDING_CANCELLED);
        assert_int_equal(faces_now(world), faces);
        update_world(world);
        assert_int_equal(faces_now(world), faces + 4);
    }
    ashlar_world_destroy(world);
}

TEST(a_job_ends_as_what_it_lacked) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    load_air(world, ONLY(0, 0, 0));
    set_cell(world, AT(8, 8, 8), 1);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_HALO_INCOMPLETE);

    load_air(world, BOX(-1, -1, -1, 1, 1, 1));
    ashlar_job *job = take_job(world);
    ashlar_ending ending;
    counter.refuse = counter.requests + 1;
    assert_int_equal(ashlar_job_run(job), ASHLAR_ERROR_MEMORY);
    assert_int_equal(ashlar_job_finish(job, &ending), ASHLAR_ERROR_MEMORY);
    assert_int_equal(ending, ASHLAR_ENDING_FAILED);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_PUBLISHED);

    set_cell(world, AT(9, 8, 8), 1);
    unload(world, ONLY(0, 0, 0));
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_SOURCE_PENDING);
    const ashlar_world_metrics metrics = metrics_of(world);
    const uint64_t endings[16] = {[ASHLAR_ENDING_PUBLISHED] = 1,
                                  [ASHLAR_ENDING_SOURCE_PENDING] = 1,
                                  [ASHLAR_ENDING_HALO_INCOMPLETE] = 1,
                                  [ASHLAR_ENDING_FAILED] = 1};
    assert_memory_equal(metrics.endings, endings, sizeof endings);
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_mesh_goes_with_an_unload_and_a_late_job_does_not_bring_it_back) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(-1, -1, -1, 1, 1, 1));
    set_cell(world, AT(8, 8, 8), 1);
    update_world(world);
    set_cell(world, AT(9, 8, 8), 1);
    ashlar_job *late = take_job(world);
    unload(world, ONLY(1, 0, 0));
    assert_int_equal(faces_now(world), 0);
    load_air(world, ONLY(1, 0, 0));
    assert_int_equal(run_and_finish(late), ASHLAR_ENDING_HALO_INCOMPLETE);
    assert_int_equal(faces_now(world), 0);
    update_world(world);
    assert_int_equal(faces_now(world), 10);
    ashlar_world_destroy(world);
}

TEST(a_chunk_that_was_emptied_before_its_first_mesh_waits_for_its_neighbor) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_viewer_id viewer;
    assert_ok(ashlar_world_add_viewer(world, SIZED(ashlar_viewer, .position = {0}), &viewer));
    set_cell(world, AT(15, 8, 8), 1);
    update_world(world);
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_PIECEMEAL),
                                &edit));
    ashlar_edit_set_cell(edit, AT(16, 8, 8), 1);
    commit_edit(edit);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_PUBLISHED);
    assert_int_equal(faces_now(world), 5);
    set_cell(world, AT(16, 8, 8), ASHLAR_AIR);
    ashlar_job *held = take_job(world);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_WAITING);
    run_and_finish(held);
    assert_int_equal(faces_now(world), 6);
    ashlar_world_destroy(world);
}

TEST(a_dig_comes_before_a_bulk_load_which_goes_outward_from_the_viewer) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_PIECEMEAL),
                                &edit));
    ashlar_edit_fill_box(edit, BOX(1, 4, 4, 158, 4, 4), 1);
    commit_edit(edit);
    ashlar_viewer_id viewer;
    assert_ok(
        ashlar_world_add_viewer(world, SIZED(ashlar_viewer, .position = {300, 0, 0}), &viewer));
    set_cell(world, AT(-500, 4, 4), 1);
    const int32_t order[] = {-32, 9, 8, 7, 0, 1, 2, 3, 4, 5, 6};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (i == 4)
            assert_ok(
                ashlar_world_set_viewer(world, viewer, SIZED(ashlar_viewer, .position = {0})));
        ashlar_job *job = take_job(world);
        assert_triple(job_info(job).chunk, order[i], 0, 0);
        assert_int_equal(run_and_finish(job), ASHLAR_ENDING_PUBLISHED);
    }
    assert_no_job(world);
    ashlar_world_destroy(world);
}

TEST(a_dig_passes_a_large_edit_that_has_begun) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(1, 4, 1, 158, 4, 158), 1);
    assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 5), NULL));
    set_cell(world, AT(-500, 4, 4), 1);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_PUBLISHED);
    assert_int_equal(faces_now(world), 6);
    assert_int_equal(update_world(world).jobs_run, 95);
    ashlar_world_destroy(world);
}

TEST(a_world_derives_only_what_it_is_asked_for) {
    const ashlar_artifacts choices[] = {ASHLAR_ARTIFACT_NONE, COLLIDER, MESH};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .artifacts = choices[i]));
        set_cell(world, AT(8, 8, 8), 1);
        assert_int_equal(sweep_now(world, POINT(0, 8.5, 8.5), 20).outcome, ASHLAR_OUTCOME_HIT);
        assert_int_equal(safety_now(world, AT(0, 0, 0)).version != 0, choices[i] == COLLIDER);
        assert_int_equal(update_world(world).jobs_run, i > 0);
        assert_int_equal(faces_now(world), choices[i] == MESH ? 6 : 0);
        assert_int_equal(collider_generation(world, AT(0, 0, 0)) != 0, choices[i] == COLLIDER);
        ashlar_world_destroy(world);
    }
}

TEST(the_inside_of_a_large_region_that_the_game_draws_is_meshed) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 1, SIZED(ashlar_material, .flags = ASHLAR_MATERIAL_CUSTOM));
    set_cell(world, AT(-200, 0, 0), 2);
    fill_box(world, BOX(0, 0, 0, 63, 63, 63), 1);
    update_world(world);
    assert_true(mesh_generation(world, AT(1, 2, 1)) > 0);
    ashlar_world_destroy(world);
}

static double read_and_advance(void *seconds) {
    return ++*(double *)seconds;
}

TEST(an_update_stops_at_its_time_budget_but_always_makes_progress) {
    double seconds = 0;
    const ashlar_clock clock = {read_and_advance, &seconds};
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .clock = &clock));
    fill_box(world, BOX(1, 4, 1, 158, 4, 158), 1);
    ashlar_update_result result = {.struct_size = sizeof result};
    assert_ok(
        ashlar_world_update(world, SIZED(ashlar_update_options, .max_seconds = 0.001), &result));
    assert_true(result.jobs_run == 1 && result.jobs_left == 99);
    const double began = seconds;
    assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .max_seconds = 30), &result));
    assert_in_range(seconds - began, 30, 36);
    assert_true(result.jobs_run > 1 && result.jobs_left > 0);
    const double invalid[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_refused(ashlar_world_update(
            world, SIZED(ashlar_update_options, .max_seconds = invalid[i]), NULL));
    ashlar_world_destroy(world);
    world = new_world(NULL);
    assert_refused(
        ashlar_world_update(world, SIZED(ashlar_update_options, .max_seconds = 1), NULL));
    ashlar_world_destroy(world);
}

TEST(jobs_refuse_bad_calls_and_wait_for_an_open_edit) {
    ashlar_world *world = new_tunnel_world(NULL);
    set_cell(world, AT(9, 8, 8), ASHLAR_AIR);
    ashlar_job *job = take_job(world);
    ashlar_job *other;
    ashlar_ending ending;
    assert_refused(ashlar_world_take_job(NULL, &other));
    assert_refused(ashlar_world_take_job(world, NULL));
    assert_refused(ashlar_job_run(NULL));
    assert_refused(ashlar_job_finish(NULL, &ending));
    assert_refused(ashlar_job_get_info(job, &(ashlar_job_info){0}));
    ashlar_job_cancel(NULL);

    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_job_run(job));
    assert_int_equal(ashlar_world_take_job(world, &other), ASHLAR_ERROR_STATE);
    assert_int_equal(ashlar_job_finish(job, &ending), ASHLAR_ERROR_STATE);
    assert_int_equal(ending, ASHLAR_ENDING_NONE);
    ashlar_edit_cancel(edit);
    assert_int_equal(run_and_finish(job), ASHLAR_ENDING_PUBLISHED);
    assert_string_equal(ashlar_ending_describe(ASHLAR_ENDING_HALO_INCOMPLETE), "halo incomplete");
    assert_string_equal(ashlar_ending_describe(99), "not an ending");
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_never_shows_through_a_wall_whichever_job_is_held_back),
        cmocka_unit_test(a_second_edit_is_not_lost_to_the_job_of_the_first),
        cmocka_unit_test(a_late_job_never_overwrites_a_newer_result),
        cmocka_unit_test(batches_do_not_pile_up_behind_a_stuck_job_and_others_pass_it),
        cmocka_unit_test(
            under_the_strict_policy_a_border_wall_blocks_at_once_and_shows_in_one_root),
        cmocka_unit_test(digging_on_every_tick_does_not_starve_the_meshes),
        cmocka_unit_test(a_cancelled_job_keeps_its_memory_until_it_ends_and_its_work_is_done_again),
        cmocka_unit_test(a_job_ends_as_what_it_lacked),
        cmocka_unit_test(a_mesh_goes_with_an_unload_and_a_late_job_does_not_bring_it_back),
        cmocka_unit_test(a_chunk_that_was_emptied_before_its_first_mesh_waits_for_its_neighbor),
        cmocka_unit_test(a_dig_comes_before_a_bulk_load_which_goes_outward_from_the_viewer),
        cmocka_unit_test(a_dig_passes_a_large_edit_that_has_begun),
        cmocka_unit_test(a_world_derives_only_what_it_is_asked_for),
        cmocka_unit_test(the_inside_of_a_large_region_that_the_game_draws_is_meshed),
        cmocka_unit_test(an_update_stops_at_its_time_budget_but_always_makes_progress),
        cmocka_unit_test(jobs_refuse_bad_calls_and_wait_for_an_open_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
