/* Far places, large uniform regions and backgrounds. */
#include "support/support.h"

#include <string.h>

TEST(scattered_chunks_survive_as_the_window_grows_moves_and_shrinks) {
    enum { COUNT = 60 };
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    const int64_t empty = counter.live_bytes;
    test_random random = {2};
    int32_t chunks[COUNT][3];
    int32_t cells[COUNT][3];
    ashlar_material_id expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            chunks[i][axis] = random_int(&random, -ASHLAR_CHUNK_LIMIT, ASHLAR_CHUNK_LIMIT - 1) /
                              (1 << random_int(&random, 0, 23));
        }
        chunks[i][i % 3] = chunks[i][i % 3] / 64 * 64 + i; /* No two alike. */
        if (i < 2)
            chunks[i][0] = chunks[i][1] = chunks[i][2] =
                i ? ASHLAR_CHUNK_LIMIT - 1 : -ASHLAR_CHUNK_LIMIT;
        for (int axis = 0; axis < 3; axis++) cells[i][axis] = 16 * chunks[i][axis] + 15 * (i & 1);
        expected[i] = ASHLAR_UNKNOWN;
    }
    for (int round = 0; round < 600 + COUNT; round++) {
        const int i = round < 600 ? random_int(&random, 0, COUNT - 1) : round - 600;
        const int32_t *at = chunks[i];
        const ashlar_box *box = BOX(at[0], at[1], at[2], at[0], at[1], at[2]);
        /* Phases of mostly loading and of mostly unloading. */
        expected[i] = round < 600 && random_int(&random, 0, 9) < (round / 150 % 2 ? 1 : 8)
                          ? 1 + round
                          : ASHLAR_UNKNOWN;
        if (expected[i] == ASHLAR_UNKNOWN) {
            unload(world, box);
        } else {
            load_air(world, box);
            set_cell(world, cells[i], expected[i]);
        }
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_material_id read[COUNT];
        assert_ok(ashlar_snapshot_get_cell_batch(snapshot, &cells[0][0], COUNT, read));
        assert_memory_equal(read, expected, sizeof read);
        for (int k = 0; k < COUNT; k++) assert_int_equal(cell_in(snapshot, cells[k]), expected[k]);
        ashlar_snapshot_release(snapshot);
    }
    update_world(world);
    assert_in_range(counter.live_bytes, empty, empty + 512);
    ashlar_world_destroy(world);
}

TEST(content_far_from_the_origin_needs_no_deeper_tree) {
    int64_t bytes[2];
    for (int far = 0; far < 2; far++) {
        test_allocator counter;
        test_allocator_init(&counter);
        ashlar_world *world =
            new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
        const int32_t at = far ? 1 << 24 : 1;
        load_air(world, BOX(0, 0, 0, 0, 0, 0));
        load_air(world, BOX(at - 1, 0, 0, at, 0, 0));
        if (far) unload(world, BOX(0, 0, 0, 0, 0, 0));
        bytes[far] = counter.live_bytes;
        ashlar_world_destroy(world);
    }
    assert_int_equal(bytes[0], bytes[1]);
}

TEST(a_vast_uniform_region_is_a_few_tiles) {
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .byte_budget = 200000));
    load_air(world,
             BOX(-(1 << 20), -(1 << 20), -(1 << 20), (1 << 20) - 1, (1 << 20) - 1, (1 << 20) - 1));
    set_cell(world, AT(123456, -654321, 5), 9);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_int_equal(cell_in(snapshot, AT(123456, -654321, 5)), 9);
    assert_int_equal(cell_in(snapshot, AT((1 << 24) - 1, 0, 0)), ASHLAR_AIR);
    assert_int_equal(cell_in(snapshot, AT(1 << 24, 0, 0)), ASHLAR_UNKNOWN);
    assert_int_equal(count_faces(snapshot), 6);
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_info(snapshot, &info));
    assert_memory_equal(&info.solid_chunks, BOX(7716, -40896, 0, 7716, -40896, 0),
                        sizeof(ashlar_box));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(an_edit_with_a_vast_surface_is_refused_at_once) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .byte_budget = 1 << 20));
    for (int kind = 0; kind < 3; kind++) {
        ashlar_edit *edit = begin_edit(world);
        if (kind == 0) ashlar_edit_fill_box(edit, BOX(1, 1, 1, 1 << 28, 1 << 28, 1 << 28), 1);
        if (kind == 1) ashlar_edit_fill_sphere(edit, POINT(0, 0, 0), 1e8, 1);
        if (kind == 2)
            ashlar_edit_fill_box(edit, BOX(0, 0, 0, (1 << 28) - 1, (1 << 28) - 1, (1 << 28) - 1),
                                 1);
        ashlar_error error;
        assert_int_equal(ashlar_edit_commit(edit, NULL, &error), ASHLAR_ERROR_LIMIT);
        assert_non_null(strstr(error.message, "background"));
    }
    ashlar_world_destroy(world);
}

TEST(a_load_that_equals_its_background_outlasts_it) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_chunk *air;
    assert_ok(ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = NULL), &air));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_chunk(edit, AT(0, 0, 0), air);
    commit_edit(edit);
    edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, 7);
    commit_edit(edit);
    assert_int_equal(chunk_info(world, AT(0, 0, 0)).material, ASHLAR_AIR);
    assert_int_equal(chunk_info(world, AT(1, 0, 0)).material, 7);
    ashlar_chunk_release(air);
    ashlar_world_destroy(world);
}

TEST(backgrounds_answer_only_where_nothing_is_loaded_and_the_later_wins) {
    ashlar_world *world = new_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_box(edit, BOX(0, 0, 0, 0, 0, 0), 7);
    ashlar_edit_add_background(edit, BOX(-9, -9, -9, 9, 9, 9), ASHLAR_AIR);
    ashlar_edit_add_background(edit, BOX(-99, -99, -99, 99, -1, 99), 2);
    ashlar_edit_set_cell(edit, AT(40, -3, 0), ASHLAR_AIR);
    ashlar_edit_unload(edit, BOX(5, 0, 0, 20, 0, 0));
    commit_edit(edit);

    ashlar_snapshot *snapshot = take_snapshot(world);
    const int32_t cells[][3] = {{0, 0, 0},   {16, 0, 0}, {16, -1, 0}, {40, -3, 0},
                                {41, -3, 0}, {80, 0, 0}, {0, 160, 0}};
    const ashlar_material_id expected[] = {
        7, ASHLAR_AIR, 2, ASHLAR_AIR, 2, ASHLAR_UNKNOWN, ASHLAR_UNKNOWN};
    ashlar_material_id read[COUNT_OF(cells)];
    assert_ok(ashlar_snapshot_get_cell_batch(snapshot, &cells[0][0], COUNT_OF(cells), read));
    assert_memory_equal(read, expected, sizeof read);
    ashlar_box box;
    assert_ok(ashlar_snapshot_get_background(snapshot, 1, &box, &read[0]));
    assert_true(read[0] == 2 && box.max[1] == -1);
    assert_refused(ashlar_snapshot_get_background(snapshot, 2, &box, &read[0]));
    ashlar_snapshot_release(snapshot);

    edit = begin_edit(world);
    ashlar_edit_clear_backgrounds(edit);
    commit_edit(edit);
    snapshot = take_snapshot(world);
    assert_int_equal(cell_in(snapshot, AT(41, -3, 0)), 2);
    assert_int_equal(cell_in(snapshot, AT(16, -1, 0)), ASHLAR_UNKNOWN);
    ashlar_snapshot_release(snapshot);

    edit = begin_edit(world);
    for (int32_t i = 0; i < ASHLAR_MAX_BACKGROUNDS; i++)
        assert_ok(ashlar_edit_add_background(edit, BOX(i, 0, 0, i, 0, 0), 1));
    assert_int_equal(ashlar_edit_add_background(edit, BOX(-1, 0, 0, -1, 0, 0), 1),
                     ASHLAR_ERROR_LIMIT);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_chunks_survive_as_the_window_grows_moves_and_shrinks),
        cmocka_unit_test(content_far_from_the_origin_needs_no_deeper_tree),
        cmocka_unit_test(a_vast_uniform_region_is_a_few_tiles),
        cmocka_unit_test(an_edit_with_a_vast_surface_is_refused_at_once),
        cmocka_unit_test(a_load_that_equals_its_background_outlasts_it),
        cmocka_unit_test(backgrounds_answer_only_where_nothing_is_loaded_and_the_later_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
