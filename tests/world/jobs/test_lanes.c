/* What waits for what: meshes and navmesh tiles, and the parts of a tick. */
#include "world/host.h"
#include "world/jobs/validate.h"

enum { NAVIGATION = ASHLAR_ARTIFACT_NAVIGATION };

static ashlar_world *new_walker_world(void) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_profile(edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8));
    ashlar_edit_fill_box(edit, BOX(0, 0, 0, 159, 3, 15), 1);
    commit_edit(edit);
    update_world(world);
    return world;
}

static ashlar_viewer_id add_viewer_at(ashlar_world *world, double x) {
    ashlar_viewer_id viewer;
    assert_ok(ashlar_world_add_viewer(world, SIZED(ashlar_viewer, .position = {x, 8, 8}), &viewer));
    return viewer;
}

/* Puts a cell in the middle of each of these chunks along x. */
static void place(ashlar_world *world, uint32_t flags, const int32_t *chunks, size_t count,
                  ashlar_material_id material) {
    ashlar_edit *edit = begin_edit_with(world, flags);
    for (size_t i = 0; i < count; i++)
        ashlar_edit_set_cell(edit, AT(16 * chunks[i] + 8, 4, 8), material);
    commit_edit(edit);
    assert_valid(ashlari_schedule_validate(world));
}

TEST(meshes_are_published_before_any_tile_is_taken_and_while_tiles_are_held) {
    const uint32_t flags[] = {0, ASHLAR_EDIT_TICK, ASHLAR_EDIT_PIECEMEAL};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        ashlar_world *world = new_walker_world();
        const size_t faces = faces_now(world);
        place(world, flags[i], (const int32_t[]){1, 2, 7}, 3, 1);
        ashlar_job *job;
        while (job_info(job = take_job(world)).artifacts == MESH) run_and_finish(job);
        assert_int_equal(job_info(job).artifacts, NAVIGATION);
        assert_int_equal(faces_now(world), faces + 12);
        place(world, flags[i], (const int32_t[]){1, 2, 7}, 3, ASHLAR_AIR);
        assert_ok(ashlar_world_update(world, NULL, NULL));
        assert_int_equal(faces_now(world), faces);
        assert_int_not_equal(count_waiting(world, BOX(0, 0, 0, 9, 0, 0), NAVIGATION), 0);
        run_and_finish(job);
        assert_int_equal(update_world(world).jobs_left, 0);
        ashlar_world_destroy(world);
    }
}

TEST(an_update_waits_for_the_artifacts_that_it_names_and_for_no_distant_tile) {
    for (ashlar_artifacts named = 0; named <= MESH; named++) {
        ashlar_world *world = new_walker_world();
        add_viewer_at(world, 120);
        place(world, 0, (const int32_t[]){1, 4, 7}, 3, 1);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_world_update(
            world,
            SIZED(ashlar_update_options, .until_current = ONLY(7, 0, 0), .until_artifacts = named),
            &result));
        assert_int_equal(result.jobs_run, named ? 3 : 4);
        assert_int_equal(count_waiting(world, ONLY(7, 0, 0), NAVIGATION), named != 0);
        assert_refused(
            ashlar_world_update(world, SIZED(ashlar_update_options, .until_artifacts = 64), NULL));
        assert_refused(
            ashlar_world_update(world, SIZED(ashlar_update_options, .reserved = 1), NULL));
        ashlar_world_destroy(world);
    }
}

TEST(an_update_that_awaits_one_chunk_of_a_tick_runs_only_its_jobs) {
    for (int has_viewer = 0; has_viewer < 2; has_viewer++) {
        ashlar_world *world = new_walker_world();
        if (has_viewer) add_viewer_at(world, 120);
        place(world, ASHLAR_EDIT_TICK, (const int32_t[]){1, 4, 7}, 3, 1);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_world_update(
            world, SIZED(ashlar_update_options, .until_current = ONLY(7, 0, 0)), &result));
        assert_true(result.jobs_run == 2 && result.jobs_left == 4);
        assert_int_equal(count_waiting(world, ONLY(7, 0, 0), MESH | NAVIGATION), 0);
        ashlar_job *job = take_job(world);
        assert_int_equal(job_info(job).artifacts, MESH);
        run_and_finish(job);
        ashlar_world_destroy(world);
    }
}

TEST(an_update_that_awaits_a_mesh_builds_no_tile_even_if_one_is_overdue) {
    ashlar_world *world = new_walker_world();
    for (int tick = 0; tick < 24; tick++) {
        place(world, ASHLAR_EDIT_TICK, (const int32_t[]){7}, 1, tick % 2 ? ASHLAR_AIR : 1);
        assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 1), NULL));
        place(world, 0, (const int32_t[]){1}, 1, tick % 2 ? ASHLAR_AIR : 1);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_world_update(
            world,
            SIZED(ashlar_update_options, .until_current = ONLY(1, 0, 0), .until_artifacts = MESH),
            &result));
        assert_true(result.jobs_run == 1 && result.meshes_published == 1);
    }
    ashlar_world_destroy(world);
}

TEST(edits_that_take_the_whole_budget_do_not_starve_navigation) {
    ashlar_world *world = new_walker_world();
    place(world, 0, (const int32_t[]){1}, 1, 1);
    int ticks = 0;
    for (; count_waiting(world, ONLY(1, 0, 0), NAVIGATION) > 0 && ticks < 100; ticks++) {
        place(world, ASHLAR_EDIT_TICK, (const int32_t[]){7}, 1, ticks % 2 ? ASHLAR_AIR : 1);
        assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 1), NULL));
    }
    assert_in_range(ticks, 16, 20);
    ashlar_world_destroy(world);
}

TEST(a_chunk_that_waits_for_a_mesh_and_a_tile_is_listed_once) {
    ashlar_world *world = new_walker_world();
    place(world, 0, (const int32_t[]){1}, 1, 1);
    const ashlar_artifacts expected[] = {MESH | NAVIGATION, NAVIGATION};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ashlar_dirty_chunk dirty;
        size_t count;
        assert_ok(ashlar_world_list_dirty(world, &dirty, 1, &count));
        assert_true(count == 1 && dirty.artifacts == expected[i]);
        run_and_finish(take_job(world));
    }
    assert_no_job(world);
    ashlar_world_destroy(world);
}

TEST(the_parts_of_a_tick_go_outward_from_the_viewer_and_follow_it) {
    ashlar_world *world = new_air_world(NULL);
    const ashlar_viewer_id viewer = add_viewer_at(world, 200);
    place(world, ASHLAR_EDIT_TICK, (const int32_t[]){0, 3, 6, 9, 10}, 5, 1);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_WAITING);
    assert_int_equal(run_and_finish(take_job(world)), ASHLAR_ENDING_PUBLISHED);
    assert_true(faces_now(world) == 12 && mesh_generation(world, AT(9, 0, 0)) > 0);
    const int32_t order[] = {6, 0, 3};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        ashlar_job *job = take_job(world);
        assert_triple(job_info(job).chunk, order[i], 0, 0);
        assert_int_equal(run_and_finish(job), ASHLAR_ENDING_PUBLISHED);
        assert_ok(ashlar_world_set_viewer(world, viewer, SIZED(ashlar_viewer, .position = {0})));
    }
    ashlar_world_destroy(world);
}

enum { SIDE = 6, PLACES = SIDE * SIDE * SIDE };

static const int32_t *place_at(int index, int32_t scale, int32_t shift, int32_t out_at[3]) {
    for (int axis = 0; axis < 3; axis++, index /= SIDE)
        out_at[axis] = (index % SIDE - 2) * scale + shift;
    return out_at;
}

/* The reference: a flood through faces, edges and corners. */
static void flood(int parts[PLACES], int from, int part) {
    parts[from] = part;
    int32_t own[3];
    int32_t at[3];
    place_at(from, 1, 0, own);
    for (int i = 0; i < PLACES; i++) {
        place_at(i, 1, 0, at);
        bool touches = parts[i] < 0;
        for (int axis = 0; axis < 3; axis++)
            touches &= at[axis] >= own[axis] - 1 && at[axis] <= own[axis] + 1;
        if (touches) flood(parts, i, part);
    }
}

TEST(the_meshes_of_a_tick_appear_together_exactly_if_they_touch) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        test_random random = {seed};
        const int32_t span = seed % 2 ? 32 : 16;
        ashlar_world *world = new_air_world(SIZED(
            ashlar_world_options, .mesh = SIZED(ashlar_mesh_options, .span = (uint32_t)span)));
        int parts[PLACES] = {0};
        int32_t at[3];
        ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_TICK);
        for (int i = 0; i < 20; i++) {
            const int index = random_int(&random, 0, PLACES - 1);
            parts[index] = -1;
            ashlar_edit_set_cell(edit, place_at(index, span, 8, at), 1);
        }
        commit_edit(edit);
        for (int i = 0; i < PLACES; i++) {
            if (parts[i] < 0) flood(parts, i, 1 + i);
        }
        uint64_t shown[PLACES] = {0};
        while (metrics_of(world).jobs_left > 0) {
            if (run_and_finish(take_job(world)) == ASHLAR_ENDING_WAITING) continue;
            for (int i = 0; i < PLACES; i++) {
                if (parts[i] && !shown[i] && mesh_generation(world, place_at(i, span / 16, 0, at)))
                    shown[i] = version_now(world);
            }
        }
        for (int i = 0; i < PLACES; i++) {
            for (int k = 0; parts[i] && k < i; k++)
                assert_true(shown[i] && (shown[i] == shown[k]) == (parts[i] == parts[k]));
        }
        ashlar_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_are_published_before_any_tile_is_taken_and_while_tiles_are_held),
        cmocka_unit_test(an_update_waits_for_the_artifacts_that_it_names_and_for_no_distant_tile),
        cmocka_unit_test(an_update_that_awaits_one_chunk_of_a_tick_runs_only_its_jobs),
        cmocka_unit_test(an_update_that_awaits_a_mesh_builds_no_tile_even_if_one_is_overdue),
        cmocka_unit_test(edits_that_take_the_whole_budget_do_not_starve_navigation),
        cmocka_unit_test(a_chunk_that_waits_for_a_mesh_and_a_tile_is_listed_once),
        cmocka_unit_test(the_parts_of_a_tick_go_outward_from_the_viewer_and_follow_it),
        cmocka_unit_test(the_meshes_of_a_tick_appear_together_exactly_if_they_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
