/* What an update rebuilds, and when it shows. */
#include "support/model.h"

#include <stdlib.h>

static size_t faces_in(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const size_t faces = count_faces(snapshot);
    ashlar_snapshot_release(snapshot);
    return faces;
}

static ashlar_update_result run_one_job(ashlar_world *world) {
    ashlar_update_result result = {.struct_size = sizeof result};
    assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 1), &result));
    return result;
}

static ashlar_world *new_rock_world(void) {
    ashlar_world *world = new_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, 1);
    commit_edit(edit);
    return world;
}

TEST(an_edit_rebuilds_only_the_chunks_whose_footprint_it_reaches) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-32, -32, -32, 31, 31, 31), 1);
    update_world(world);
    const int32_t cells[][3] = {{8, 8, 8}, {1, 14, 1}, {0, 8, 8}, {15, 0, 8}, {0, 0, 0}};
    const uint32_t jobs[] = {1, 1, 2, 3, 4};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        set_cell(world, cells[i], ASHLAR_AIR);
        assert_int_equal(update_world(world).jobs_run, jobs[i]);
    }
    set_cell(world, cells[0], ASHLAR_AIR);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), "a", 1);
    ashlar_edit_set_material(edit, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE));
    commit_edit(edit);
    assert_int_equal(update_world(world).jobs_run, 0);
    ashlar_world_destroy(world);
}

TEST(no_snapshot_shows_the_sky_through_a_wall) {
    ashlar_world *world = new_rock_world();
    fill_box(world, BOX(10, 8, 8, 14, 8, 8), ASHLAR_AIR);
    update_world(world);
    assert_int_equal(faces_in(world), 22);
    set_cell(world, AT(15, 8, 8), ASHLAR_AIR);
    assert_int_equal(faces_in(world), 22);
    assert_int_equal(run_one_job(world).jobs_left, 1);
    assert_int_equal(faces_in(world), 22);
    assert_int_equal(run_one_job(world).meshes_published, 2);
    assert_int_equal(faces_in(world), 26);
    ashlar_world_destroy(world);
}

TEST(an_edit_during_a_rebuild_is_not_lost) {
    ashlar_world *world = new_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_box(edit, BOX(-2, -2, -2, 2, 2, 2), 1);
    commit_edit(edit);
    update_world(world);
    set_cell(world, AT(15, 4, 4), ASHLAR_AIR);
    run_one_job(world);
    set_cell(world, AT(14, 4, 4), ASHLAR_AIR);
    assert_int_equal(run_one_job(world).jobs_left, 1);
    assert_int_equal(faces_in(world), 6);
    update_world(world);
    assert_int_equal(faces_in(world), 10);
    ashlar_world_destroy(world);
}

TEST(a_mesh_waits_for_its_neighbors_and_goes_with_them) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    set_cell(world, AT(0, 0, 0), 1);
    update_world(world);
    assert_int_equal(faces_in(world), 0);
    load_air(world, BOX(-1, -1, -1, 1, 1, 1));
    update_world(world);
    assert_int_equal(faces_in(world), 6);

    ashlar_snapshot *before = take_snapshot(world);
    unload(world, BOX(0, 1, 0, 0, 1, 0));
    update_world(world);
    ashlar_snapshot *after = take_snapshot(world);
    ashlar_diff *diff;
    const ashlar_change *changes;
    size_t count;
    assert_ok(ashlar_diff_create(before, after, ASHLAR_SUBJECT_MESHES, &diff));
    assert_ok(ashlar_diff_get_changes(diff, &changes, &count));
    assert_int_equal(count, 1);
    assert_int_equal(changes[0].kind, ASHLAR_CHANGE_REMOVED);
    ashlar_diff_destroy(diff);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
    ashlar_world_destroy(world);
}

TEST(redefining_a_background_material_rebuilds_the_faces_around_a_cave) {
    ashlar_world *world = new_rock_world();
    fill_box(world, BOX(0, 0, 0, 15, 15, 15), ASHLAR_AIR);
    update_world(world);
    assert_int_equal(faces_in(world), 6 * 256);
    set_material(world, 1, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE));
    update_world(world);
    assert_int_equal(faces_in(world), 0);
    ashlar_world_destroy(world);
}

static ashlar_world *new_flat_world(void) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, BOX(-999999, -999999, -999999, 999999, -1, 999999), 1);
    commit_edit(edit);
    return world;
}

TEST(a_background_is_meshed_beside_content_however_that_came_about) {
    ashlar_world *world = new_flat_world();
    set_cell(world, AT(8, -8, 8), ASHLAR_AIR);
    update_world(world);
    assert_int_equal(faces_in(world), 5 * 256 + 6);
    set_cell(world, AT(8, -8, 8), 1);
    update_world(world);
    assert_int_equal(faces_in(world), 0);
    unload(world, BOX(-ASHLAR_CHUNK_LIMIT, -ASHLAR_CHUNK_LIMIT, -ASHLAR_CHUNK_LIMIT,
                      ASHLAR_CHUNK_LIMIT - 1, ASHLAR_CHUNK_LIMIT - 1, ASHLAR_CHUNK_LIMIT - 1));
    assert_int_equal(update_world(world).jobs_run, 0);
    ashlar_world_destroy(world);
}

TEST(a_distant_background_rebuilds_nothing) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(8, 8, 8), 1);
    update_world(world);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, BOX(9, 0, 0, 9, 0, 0), 2);
    commit_edit(edit);
    set_material(world, 2, SIZED(ashlar_material, .name = "rock"));
    assert_int_equal(update_world(world).jobs_run, 0);
    ashlar_world_destroy(world);
}

static void assert_mesh_is_fresh(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *fresh;
    const ashlar_mesh *shown;
    assert_ok(ashlar_mesh_get_footprint(NULL, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    const ashlar_status status = ashlar_mesh_build(halo, NULL, &fresh);
    assert_true(status == ASHLAR_OK || status == ASHLAR_ERROR_UNKNOWN_SPACE);
    assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &shown));
    const ashlar_quad *quads[2];
    size_t counts[2];
    assert_ok(ashlar_mesh_get_quads(fresh, &quads[0], &counts[0]));
    assert_ok(ashlar_mesh_get_quads(shown, &quads[1], &counts[1]));
    assert_int_equal(counts[0], counts[1]);
    if (counts[0]) assert_memory_equal(quads[0], quads[1], counts[0] * sizeof(ashlar_quad));
    ashlar_mesh_release(fresh);
    ashlar_halo_destroy(halo);
}

TEST(after_any_edits_incremental_meshes_equal_meshes_built_from_nothing) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        test_random random = {seed};
        ashlar_world *world = seed == 0   ? new_world(NULL)
                              : seed == 1 ? new_air_world(NULL)
                                          : new_rock_world();
        model *dense = model_create(AT(-2, -2, -2), ASHLAR_UNKNOWN);
        for (int step = 0; step < 120; step++) {
            ashlar_edit *edit;
            assert_ok(ashlar_edit_begin(
                world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
            model_edit_randomly(dense, edit, &random, 3);
            if (step % 11 == 0)
                ashlar_edit_set_material(
                    edit, 1 + step % 3,
                    SIZED(ashlar_material, .pass = step % 2 * ASHLAR_PASS_NONE));
            if (step == 80) ashlar_edit_add_background(edit, NULL, 2);
            commit_edit(edit);
            for (int32_t n = random_int(&random, 0, 9); n > 0; n--) run_one_job(world);
            if (step % 3) continue;
            update_world(world);
            ashlar_snapshot *snapshot = take_snapshot(world);
            EACH_POINT (chunk, BOX(-3, -3, -3, 2, 2, 2)) assert_mesh_is_fresh(snapshot, chunk);
            ashlar_snapshot_release(snapshot);
        }
        free(dense);
        ashlar_world_destroy(world);
    }
}

static uint32_t update_until(ashlar_world *world, const ashlar_box *chunks) {
    ashlar_update_result result = {.struct_size = sizeof result};
    assert_ok(
        ashlar_world_update(world, SIZED(ashlar_update_options, .until_current = chunks), &result));
    return result.jobs_run;
}

TEST(an_update_stops_once_the_chunks_that_it_awaits_are_current) {
    for (uint32_t span = 16; span <= 64; span *= 2) {
        ashlar_world *world = new_air_world(
            SIZED(ashlar_world_options, .mesh = SIZED(ashlar_mesh_options, .span = span)));
        /* Each is an edit of one job, and none is in the lowest chunk of a wide mesh. */
        for (int32_t i = 0; i < 6; i++) set_cell(world, AT(128 * i + 56, 56, 56), 1);
        update_world(world);
        for (int32_t i = 0; i < 6; i++) set_cell(world, AT(128 * i + 56, 57, 56), 1);
        assert_int_equal(update_until(world, BOX(0, -9, 0, 50, -5, 3)), 0);
        assert_int_equal(update_until(world, BOX(11, 3, 3, 11, 3, 3)), 2);
        assert_int_equal(faces_in(world), 2 * 10 + 4 * 6);
        assert_int_equal(update_until(world, BOX(11, 3, 3, 11, 3, 3)), 0);
        assert_int_equal(update_until(world, BOX(0, 0, 0, 27, 3, 3)), 2);
        assert_int_equal(faces_in(world), 4 * 10 + 2 * 6);
        assert_int_equal(update_world(world).jobs_run, 2);
        ashlar_world_destroy(world);
    }
}

TEST(an_update_awaits_a_whole_batch_and_refuses_a_bad_box) {
    ashlar_world *world = new_rock_world();
    fill_box(world, BOX(1, 8, 8, 62, 8, 8), ASHLAR_AIR);
    assert_refused(ashlar_world_update(
        world, SIZED(ashlar_update_options, .until_current = BOX(1, 0, 0, 0, 0, 0)), NULL));
    assert_refused(
        ashlar_world_update(world, SIZED(ashlar_update_options, .reserved_pointer = world), NULL));
    assert_int_equal(
        ashlar_world_update(
            world, SIZED(ashlar_update_options, .until_current = BOX(0, 0, 0, 256, 255, 63)), NULL),
        ASHLAR_ERROR_LIMIT);
    assert_int_equal(faces_in(world), 0);
    update_until(world, BOX(0, 0, 0, 0, 0, 0));
    assert_int_equal(faces_in(world), 4 * 62 + 2);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_rebuilds_only_the_chunks_whose_footprint_it_reaches),
        cmocka_unit_test(no_snapshot_shows_the_sky_through_a_wall),
        cmocka_unit_test(an_edit_during_a_rebuild_is_not_lost),
        cmocka_unit_test(a_mesh_waits_for_its_neighbors_and_goes_with_them),
        cmocka_unit_test(redefining_a_background_material_rebuilds_the_faces_around_a_cave),
        cmocka_unit_test(a_background_is_meshed_beside_content_however_that_came_about),
        cmocka_unit_test(a_distant_background_rebuilds_nothing),
        cmocka_unit_test(after_any_edits_incremental_meshes_equal_meshes_built_from_nothing),
        cmocka_unit_test(an_update_stops_once_the_chunks_that_it_awaits_are_current),
        cmocka_unit_test(an_update_awaits_a_whole_batch_and_refuses_a_bad_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
