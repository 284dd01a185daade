/* Undo and rollback, against what the snapshots themselves read. */
#include "support/mixed.h"

#include <string.h>

static void restore_world(ashlar_world *world, const ashlar_snapshot *snapshot) {
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_restore_world(edit, snapshot));
    commit_edit(edit);
}

static bool holds(const ashlar_box *box, const int32_t at[3]) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++)
        inside &= at[axis] >= box->min[axis] && at[axis] <= box->max[axis];
    return inside;
}

static ashlar_ray_hit cast_down(const ashlar_snapshot *snapshot, double x, double z) {
    ashlar_ray_hit hit;
    assert_ok(ashlar_snapshot_cast_ray(snapshot, &(ashlar_ray){{x, 31.5, z}, {0.125, -1, 0.25}, 60},
                                       SIZED(ashlar_ray_options, .flags = ASHLAR_RAY_PASS_UNKNOWN),
                                       &hit));
    hit.version = 0;
    return hit;
}

TEST(any_snapshot_of_a_history_comes_back) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        mixed scene = mixed_begin(seed, AT(-1, -1, -1), NULL);
        ashlar_snapshot *history[24] = {take_snapshot(scene.world)};
        mixed_furnish(&scene, 12);
        for (size_t step = 1; step < COUNT_OF(history); step++) {
            for (int i = 0; i < 4; i++) mixed_change(&scene);
            history[step] = take_snapshot(scene.world);
            const ashlar_snapshot *wanted = history[random_int(&scene.random, 0, (int32_t)step)];
            /* What the edit did before is undone too. */
            ashlar_edit *edit = mixed_edit(&scene);
            mixed_change_cells(&scene, edit);
            mixed_change_overlay(&scene, edit);
            assert_ok(ashlar_edit_restore_world(edit, wanted));
            commit_edit(edit);
            ashlar_snapshot *restored = take_snapshot(scene.world);
            assert_same_worlds(restored, wanted, &scene.chunks);
            EACH_POINT (at, BOX(-8, 0, -8, 7, 0, 7)) {
                const ashlar_ray_hit hits[2] = {cast_down(restored, 2 * at[0], 2 * at[2]),
                                                cast_down(wanted, 2 * at[0], 2 * at[2])};
                assert_memory_equal(&hits[0], &hits[1], sizeof hits[0]);
            }
            ashlar_snapshot_release(restored);
            restore_world(scene.world, history[step]);
        }
        for (size_t i = 0; i < COUNT_OF(history); i++) ashlar_snapshot_release(history[i]);
        ashlar_world_destroy(scene.world);
    }
}

enum { SIDE = 16 * MIXED_CHUNKS, CELLS = SIDE * SIDE * SIDE };

typedef struct reading {
    ashlar_material_id cells[CELLS];
    uint8_t channels[2][CELLS];
} reading;

static void check_region(const mixed *scene, ashlar_snapshot *const states[3],
                         const ashlar_box *region) {
    enum { THEN, BEFORE, AFTER };
    static reading read[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(ashlar_snapshot_read_cells(states[i], &scene->cells, read[i].cells, NULL));
        for (ashlar_channel c = 0; c < 2; c++)
            assert_ok(ashlar_snapshot_read_channel(states[i], &scene->cells, c, read[i].channels[c],
                                                   NULL));
    }
    size_t i = 0;
    bool right = true;
    EACH_POINT (cell, &scene->cells) {
        const bool known =
            read[THEN].cells[i] != ASHLAR_UNKNOWN && read[BEFORE].cells[i] != ASHLAR_UNKNOWN;
        const reading *wanted = &read[known && holds(region, cell) ? THEN : BEFORE];
        right &= read[AFTER].cells[i] == wanted->cells[i] &&
                 read[AFTER].channels[0][i] == wanted->channels[0][i] &&
                 read[AFTER].channels[1][i] == wanted->channels[1][i];
        i++;
    }
    assert_true(right);
    EACH_POINT (chunk, &scene->chunks) {
        const void *bytes[3];
        size_t sizes[3];
        bool whole = holds(region, AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2])) &&
                     holds(region, AT(16 * chunk[0] + 15, 16 * chunk[1] + 15, 16 * chunk[2] + 15));
        for (int k = 0; k < 3; k++)
            whole &=
                ashlar_snapshot_get_game_bytes(states[k], chunk, &bytes[k], &sizes[k]) == ASHLAR_OK;
        assert_int_equal(sizes[AFTER], sizes[whole ? THEN : BEFORE]);
        assert_memory_equal(bytes[AFTER], bytes[whole ? THEN : BEFORE], sizes[AFTER]);
    }
}

TEST(a_region_comes_back_and_all_else_stays) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        mixed scene = mixed_begin(seed, AT(-1, -2, 5), NULL);
        mixed_furnish(&scene, 12);
        ashlar_snapshot *states[3] = {take_snapshot(scene.world)};
        for (int i = 0; i < 30; i++) mixed_change(&scene);
        states[1] = take_snapshot(scene.world);
        ashlar_box region = seed % 5 ? mixed_random_box(&scene, SIDE) : scene.cells;
        region.min[0] = scene.cells.min[0];
        ashlar_edit *edit = mixed_edit(&scene);
        assert_ok(ashlar_edit_restore_region(edit, states[0], &region, 0));
        commit_edit(edit);
        states[2] = take_snapshot(scene.world);
        check_region(&scene, states, &region);
        assert_same_overlays(states[1], states[2]);
        for (int i = 0; i < 3; i++) ashlar_snapshot_release(states[i]);
        ashlar_world_destroy(scene.world);
    }
}

TEST(the_bounds_of_an_edit_undo_it_and_its_meshes) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(0, 0, 0, 19, 3, 19), 1);
    set_cell(world, AT(100, 0, 0), 1);
    ashlar_snapshot *before = take_snapshot(world);
    const uint64_t untouched = chunk_info(world, AT(6, 0, 0)).version;
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_fill_sphere(edit, POINT(16, 4, 16), 3, ASHLAR_AIR);
    const ashlar_edit_result dug = commit_edit(edit);
    set_cell(world, AT(0, 9, 0), 2);
    update_world(world);

    edit = begin_edit(world);
    assert_ok(ashlar_edit_restore_region(edit, before, &dug.changed_cells, 0));
    const ashlar_edit_result undone = commit_edit(edit);
    assert_memory_equal(&undone.changed_cells, &dug.changed_cells, sizeof dug.changed_cells);
    assert_true(chunk_info(world, AT(1, 0, 1)).version > dug.version);
    assert_int_equal(chunk_info(world, AT(6, 0, 0)).version, untouched);
    update_world(world);
    ashlar_snapshot *after = take_snapshot(world);
    assert_int_equal(count_faces(after), 2 * 20 * 20 + 4 * 20 * 4 + 6 + 6);
    ashlar_snapshot_release(after);

    restore_world(world, before);
    after = take_snapshot(world);
    assert_int_equal(chunk_info(world, AT(6, 0, 0)).version, untouched);
    /* A second time there is nothing to do. */
    restore_world(world, before);
    ashlar_snapshot *again = take_snapshot(world);
    assert_ptr_equal(again, after);
    ashlar_snapshot_release(again);
    ashlar_snapshot_release(after);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

TEST(a_vast_region_costs_its_surface) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_snapshot *empty = take_snapshot(world);
    fill_box(world, BOX(0, 0, 0, 65535, 65535, 65535), 1);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_restore_region(edit, empty, BOX(0, 0, 0, 16383, 65535, 70000), 0));
    assert_ok(ashlar_edit_restore_region(edit, empty, BOX(20000, 1, 1, 20040, 40, 40), 0));
    commit_edit(edit);
    ashlar_snapshot *after = take_snapshot(world);
    assert_int_equal(cell_in(after, AT(16383, 9, 9)), ASHLAR_AIR);
    assert_int_equal(cell_in(after, AT(16384, 9, 9)), 1);
    assert_int_equal(cell_in(after, AT(20040, 40, 1)), ASHLAR_AIR);
    assert_int_equal(cell_in(after, AT(20040, 40, 0)), 1);
    ashlar_snapshot_release(after);
    ashlar_snapshot_release(empty);
    ashlar_world_destroy(world);
}

TEST(a_region_that_one_side_lacks_fails_the_edit) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 1, 0, 0));
    ashlar_snapshot *before = take_snapshot(world);
    set_cell(world, AT(1, 1, 1), 5);
    unload(world, BOX(1, 0, 0, 1, 0, 0));
    load_air(world, BOX(-1, 0, 0, -1, 0, 0));
    const ashlar_box *regions[] = {BOX(0, 0, 0, 16, 5, 5), BOX(-1, 0, 0, 5, 5, 5), NULL};
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        ashlar_edit *edit = begin_edit(world);
        ashlar_error error;
        assert_int_equal(ashlar_edit_restore_region(edit, before, regions[i], 0),
                         ASHLAR_ERROR_UNKNOWN_SPACE);
        assert_int_equal(ashlar_edit_commit(edit, NULL, &error), ASHLAR_ERROR_UNKNOWN_SPACE);
        assert_non_null(strstr(error.message, i == 0 ? "(1, 0, 0)" : "1, 0, 0) is not loaded"));
        assert_int_equal(chunk_info(world, AT(0, 0, 0)).material_count, 2);
    }
    /* Unknown on both sides is no difference. */
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_restore_region(edit, before, BOX(0, -99, 0, 15, 99, 15), 0));
    commit_edit(edit);
    assert_int_equal(chunk_info(world, AT(0, 0, 0)).material, ASHLAR_AIR);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

static const ashlar_overlay *door_at(ashlar_overlay *door, int32_t x) {
    *door =
        (ashlar_overlay){sizeof *door, ASHLAR_OVERLAY_CELLS, {{x, 0, 0}, {x, 1, 0}}, .material = 1};
    return door;
}

static int32_t place_of_door(const ashlar_snapshot *snapshot, ashlar_overlay_id id) {
    ashlar_overlay door = {.struct_size = sizeof door};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, id, &door));
    return door.kind ? door.cells.min[0] : -1;
}

TEST(overlays_that_reach_a_region_come_back_under_their_ids) {
    enum { REMOVED, MOVED_OUT, MOVED_IN, FAR, ADDED, LATER };
    ashlar_world *world = new_air_world(NULL);
    ashlar_overlay door;
    ashlar_overlay_id ids[6];
    const int32_t places[] = {1, 2, 50, 60, -1};
    ashlar_edit *edit = begin_edit(world);
    for (int i = REMOVED; i <= FAR; i++)
        ashlar_edit_add_overlay(edit, door_at(&door, places[i]), &ids[i]);
    commit_edit(edit);
    ashlar_snapshot *before = take_snapshot(world);
    edit = begin_edit(world);
    ashlar_edit_remove_overlay(edit, ids[REMOVED]);
    ashlar_edit_set_overlay(edit, ids[MOVED_OUT], door_at(&door, 40));
    ashlar_edit_set_overlay(edit, ids[MOVED_IN], door_at(&door, 3));
    ashlar_edit_set_overlay(edit, ids[FAR], door_at(&door, 61));
    ashlar_edit_add_overlay(edit, door_at(&door, 4), &ids[ADDED]);
    commit_edit(edit);

    edit = begin_edit(world);
    ashlar_edit_restore_region(edit, before, BOX(0, 0, 0, 9, 0, 0), ASHLAR_RESTORE_OVERLAYS);
    ashlar_edit_add_overlay(edit, door_at(&door, 7), &ids[LATER]);
    commit_edit(edit);
    ashlar_snapshot *after = take_snapshot(world);
    for (int i = REMOVED; i <= ADDED; i++)
        assert_int_equal(place_of_door(after, ids[i]), i == FAR ? 61 : places[i]);
    assert_true(ids[LATER] > ids[ADDED]);
    ashlar_snapshot_release(after);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

/* Answers the saves, and gives the material of the last one's first cell. */
static int save_all(ashlar_world *world) {
    int saved = -1;
    assert_ok(ashlar_world_request_saves(world));
    assert_ok(ashlar_world_stream(world));
    for (;;) {
        ashlar_request request;
        assert_ok(ashlar_world_take_request(world, &request));
        if (request.kind != ASHLAR_REQUEST_SAVE) return saved;
        ashlar_world *disk = new_world(NULL);
        ashlar_edit *edit = begin_edit(disk);
        ashlar_edit_load_chunk(edit, AT(0, 0, 0), request.content);
        commit_edit(edit);
        ashlar_snapshot *snapshot = take_snapshot(disk);
        saved = cell_in(snapshot, AT(0, 0, 0));
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(disk);
        ashlar_chunk_release(request.content);
        assert_ok(ashlar_world_complete_request(world, request.id, NULL, NULL));
    }
}

TEST(a_rollback_to_the_background_is_saved_by_streaming) {
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    ashlar_ticket_id ticket;
    assert_ok(ashlar_world_add_ticket(world, BOX(0, 0, 0, 0, 0, 0), 0, &ticket));
    ashlar_snapshot *before = take_snapshot(world);
    set_cell(world, AT(0, 0, 0), 7);
    assert_int_equal(save_all(world), 7);
    restore_world(world, before);
    assert_int_equal(save_all(world), ASHLAR_AIR);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

TEST(bad_arguments_spoil_the_edit) {
    ashlar_world *worlds[2] = {new_air_world(NULL), new_air_world(NULL)};
    ashlar_snapshot *own = take_snapshot(worlds[0]);
    ashlar_snapshot *foreign = take_snapshot(worlds[1]);
    assert_refused(ashlar_edit_restore_world(NULL, own));
    assert_refused(ashlar_edit_restore_region(NULL, own, NULL, 0));
    for (int i = 0; i < 6; i++) {
        ashlar_edit *edit = begin_edit(worlds[0]);
        const ashlar_snapshot *given = i >= 4 ? own : i % 2 ? foreign : NULL;
        assert_refused(i < 2 ? ashlar_edit_restore_world(edit, given)
                             : ashlar_edit_restore_region(edit, given, BOX(i == 4, 0, 0, 0, 0, 0),
                                                          i == 5 ? 2 : 0));
        assert_refused(ashlar_edit_commit(edit, NULL, NULL));
        assert_int_equal(ashlar_edit_restore_world(edit, own), ASHLAR_ERROR_STATE);
    }
    ashlar_snapshot_release(own);
    ashlar_snapshot_release(foreign);
    for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
}

TEST(a_refused_allocation_changes_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    mixed scene = mixed_begin(3, AT(-1, -1, -1),
                              SIZED(ashlar_world_options, .allocator = &counter.allocator));
    mixed_furnish(&scene, 8);
    ashlar_snapshot *wanted = take_snapshot(scene.world);
    mixed_furnish(&scene, 8);
    ashlar_snapshot *before = take_snapshot(scene.world);
    const int64_t live_bytes = counter.live_bytes;
    int64_t refusals = 0;
    for (;; refusals++) {
        ashlar_edit *edit = mixed_edit(&scene);
        counter.refuse = counter.requests + refusals + 1;
        ashlar_edit_restore_region(edit, wanted, BOX(-9, -9, -9, 20, 20, 20),
                                   ASHLAR_RESTORE_OVERLAYS);
        ashlar_edit_restore_world(edit, wanted);
        const ashlar_status status = ashlar_edit_commit(edit, NULL, NULL);
        if (status == ASHLAR_OK) break;
        assert_int_equal(status, ASHLAR_ERROR_MEMORY);
        assert_int_equal(counter.live_bytes, live_bytes);
    }
    assert_true(refusals > 30 && counter.requests < counter.refuse);
    ashlar_snapshot *after = take_snapshot(scene.world);
    assert_same_worlds(after, wanted, &scene.chunks);
    ashlar_snapshot_release(after);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(wanted);
    ashlar_world_destroy(scene.world);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_snapshot_of_a_history_comes_back),
        cmocka_unit_test(a_region_comes_back_and_all_else_stays),
        cmocka_unit_test(the_bounds_of_an_edit_undo_it_and_its_meshes),
        cmocka_unit_test(a_vast_region_costs_its_surface),
        cmocka_unit_test(a_region_that_one_side_lacks_fails_the_edit),
        cmocka_unit_test(overlays_that_reach_a_region_come_back_under_their_ids),
        cmocka_unit_test(a_rollback_to_the_background_is_saved_by_streaming),
        cmocka_unit_test(bad_arguments_spoil_the_edit),
        cmocka_unit_test(a_refused_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
