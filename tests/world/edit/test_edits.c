/* Edits against a dense array, and as transactions. */
#include "support/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ashlar_box bounds_of_difference(const model *a, const model *b) {
    ashlar_box bounds = {{0, 0, 0}, {-1, -1, -1}};
    bool any = false;
    const ashlar_material_id *left = a->materials;
    const ashlar_material_id *right = b->materials;
    EACH_POINT (cell, &a->cells) {
        if (*left++ == *right++) continue;
        for (int axis = 0; axis < 3; axis++) {
            if (!any || cell[axis] < bounds.min[axis]) bounds.min[axis] = cell[axis];
            if (!any || cell[axis] > bounds.max[axis]) bounds.max[axis] = cell[axis];
        }
        any = true;
    }
    return bounds;
}

static void assert_edit_reads(const model *dense, ashlar_edit *edit, test_random *random) {
    enum { SIDE = 18 };
    static ashlar_material_id read[SIDE * SIDE * SIDE];
    const ashlar_box box = model_random_box(dense, random, SIDE);
    assert_ok(ashlar_edit_read_cells(edit, &box, read, NULL));
    const ashlar_material_id *next = read;
    bool agrees = true;
    EACH_POINT (cell, &box) agrees &= *next++ == model_get(dense, cell);
    for (int i = 0; i < 100; i++) {
        const ashlar_box single = model_random_box(dense, random, 1);
        assert_ok(ashlar_edit_get_cell(edit, single.min, read));
        agrees &= read[0] == model_get(dense, single.min);
    }
    assert_true(agrees);
}

static void run_random_edits(uint64_t seed, const int32_t first_chunk[3], bool background,
                             ashlar_material_id max_material) {
    enum { STEPS = 40 };
    test_random random = {seed};
    test_random reads = {~seed};
    test_allocator counter;
    test_allocator_init(&counter);
    const ashlar_world_options *options =
        SIZED(ashlar_world_options, .allocator = &counter.allocator);
    ashlar_world *world = background ? new_air_world(options) : new_world(options);
    model *history[STEPS + 1] = {
        model_create(first_chunk, background ? ASHLAR_AIR : ASHLAR_UNKNOWN)};
    ashlar_snapshot *snapshots[STEPS + 1] = {take_snapshot(world)};
    for (int step = 1; step <= STEPS; step++) {
        history[step] = model_create(first_chunk, 0);
        *history[step] = *history[step - 1];
        ashlar_edit *edit;
        assert_ok(ashlar_edit_begin(
            world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
        for (int32_t n = random_int(&random, 1, 6); n > 0; n--) {
            model_edit_randomly(history[step], edit, &random, max_material);
            assert_edit_reads(history[step], edit, &reads);
        }
        if (step % 9 == 0) {
            ashlar_edit_cancel(edit);
            *history[step] = *history[step - 1];
        } else {
            const ashlar_edit_result result = commit_edit(edit);
            const ashlar_box expected = bounds_of_difference(history[step - 1], history[step]);
            assert_memory_equal(&result.changed_cells, &expected, sizeof expected);
        }
        snapshots[step] = take_snapshot(world);
        model_assert_equal(history[step], snapshots[step]);
    }
    ashlar_world_destroy(world);
    for (int step = 0; step <= STEPS; step++) {
        model_assert_equal(history[step], snapshots[step]);
        ashlar_snapshot_release(snapshots[step]);
        free(history[step]);
    }
    assert_int_equal(counter.live_bytes, 0);
}

TEST(random_edits_agree_with_a_dense_array_and_old_snapshots_never_change) {
    run_random_edits(1, AT(-2, -2, -2), false, 3);
    run_random_edits(2, AT(0, 0, 0), true, 1);
    run_random_edits(3, AT(-65537, 1021, 14), true, 40);
    run_random_edits(4, AT(ASHLAR_CHUNK_LIMIT - 4, -ASHLAR_CHUNK_LIMIT, 3), false,
                     ASHLAR_LAST_MATERIAL);
}

TEST(an_open_edit_reads_its_own_channels_and_the_cells_under_overlays) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                            .cells = {{14, 0, 0}, {15, 0, 0}}, .material = 9),
                                      &id));
    ashlar_edit_write_channel(edit, BOX(13, 0, 0, 14, 0, 0), ASHLAR_CHANNEL_LIGHT, "\3\4", NULL);
    commit_edit(edit);

    edit = begin_edit(world);
    ashlar_edit_set_cell(edit, AT(15, 0, 0), 2);
    ashlar_edit_write_channel(edit, BOX(15, 0, 0, 15, 0, 0), ASHLAR_CHANNEL_LIGHT, "\5", NULL);
    ashlar_material_id cells[3];
    assert_ok(ashlar_edit_read_cells(edit, BOX(14, 0, 0, 16, 0, 0), cells, NULL));
    assert_memory_equal(cells, ((ashlar_material_id[]){ASHLAR_AIR, 2, ASHLAR_UNKNOWN}),
                        sizeof cells);
    uint8_t light[4] = {9, 9, 9, 9};
    assert_ok(
        ashlar_edit_read_channel(edit, BOX(13, 0, 0, 16, 0, 0), ASHLAR_CHANNEL_LIGHT, light, NULL));
    assert_memory_equal(light, "\3\4\5", 4);
    for (int32_t x = 13; x <= 16; x++) {
        uint8_t one = 9;
        assert_ok(ashlar_edit_read_channel(edit, BOX(x, 0, 0, x, 0, 0), ASHLAR_CHANNEL_LIGHT, &one,
                                           NULL));
        assert_int_equal(one, light[x - 13]);
    }
    ashlar_snapshot *meanwhile = take_snapshot(world);
    assert_int_equal(cell_in(meanwhile, AT(15, 0, 0)), ASHLAR_AIR);
    assert_ok(ashlar_snapshot_read_channel(meanwhile, BOX(14, 0, 0, 15, 0, 0), ASHLAR_CHANNEL_LIGHT,
                                           light, NULL));
    assert_memory_equal(light, "\4", 2);
    ashlar_snapshot_release(meanwhile);

    /* A spoiled edit has no cells to show, and must not pass for air. */
    ashlar_edit_set_cell(edit, AT(16, 0, 0), 1);
    assert_int_equal(ashlar_edit_get_cell(edit, AT(0, 0, 0), cells), ASHLAR_ERROR_UNKNOWN_SPACE);
    assert_int_equal(cells[0], ASHLAR_UNKNOWN);
    assert_int_equal(ashlar_edit_read_cells(edit, BOX(13, 0, 0, 15, 0, 0), cells, NULL),
                     ASHLAR_ERROR_UNKNOWN_SPACE);
    for (int i = 0; i < 3; i++) assert_int_equal(cells[i], ASHLAR_UNKNOWN);
    for (int32_t count = 1; count <= 4; count += 3) {
        memset(light, 9, sizeof light);
        assert_int_equal(ashlar_edit_read_channel(edit, BOX(13, 0, 0, 12 + count, 0, 0),
                                                  ASHLAR_CHANNEL_LIGHT, light, NULL),
                         ASHLAR_ERROR_UNKNOWN_SPACE);
        assert_memory_equal(light, "\0\0\0", (size_t)count);
    }
    ashlar_world_destroy(world);
}

/* The allocations of an edit that writes 8 cells, and their light, in each of 1,000 chunks. */
static int64_t count_allocations(bool chunk_by_chunk) {
    enum { CHUNKS = 1000, CELLS = 8 };
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    ashlar_edit *edit = begin_edit(world);
    const int64_t before = counter.requests;
    for (int32_t i = 0; i < CHUNKS * CELLS; i++) {
        const int32_t chunk = chunk_by_chunk ? i / CELLS : i % CHUNKS;
        const int32_t y = chunk_by_chunk ? i % CELLS : i / CHUNKS;
        ashlar_edit_set_cell(edit, AT(16 * chunk, y, 0), 1 + y % 2);
        ashlar_edit_write_channel(edit, BOX(16 * chunk, y, 0, 16 * chunk, y, 0),
                                  ASHLAR_CHANNEL_LIGHT, "\1", NULL);
    }
    const int64_t count = counter.requests - before;
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
    return count;
}

TEST(the_order_of_writes_does_not_change_how_often_chunks_are_copied) {
    const int64_t scattered = count_allocations(false);
    assert_int_equal(scattered, count_allocations(true));
    assert_in_range(scattered, 3000, 3500); /* Two widths of planes, and a channel. */
}

/* Writes 20 MB of drafts that end as tiles but for one cell in each sixteenth, and returns the
 * peak. */
static int64_t fill_in_parts(uint64_t byte_budget) {
    enum { CHUNKS = 4000 };
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .allocator = &counter.allocator, .byte_budget = byte_budget));
    ashlar_edit *edit = begin_edit(world);
    int64_t peak = 0;
    for (int32_t x = 0; x < 16 * CHUNKS; x += 16) {
        ashlar_edit_set_cell(edit, AT(x, 0, 0), 1);
        ashlar_edit_write_channel(edit, BOX(x, 0, 0, x, 0, 0), ASHLAR_CHANNEL_DENSITY, "", NULL);
        if (x % 256) ashlar_edit_set_cell(edit, AT(x, 0, 0), ASHLAR_AIR);
        if (counter.live_bytes > peak) peak = counter.live_bytes;
    }
    for (int32_t x = 0; x < 16 * CHUNKS; x += 256) ashlar_edit_set_cell(edit, AT(x + 1, 0, 0), 2);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (int32_t x = 0; x < 16 * CHUNKS; x += 16) {
        assert_int_equal(cell_in(snapshot, AT(x, 0, 0)), x % 256 ? ASHLAR_AIR : 1);
        assert_int_equal(cell_in(snapshot, AT(x + 1, 0, 0)), x % 256 ? ASHLAR_AIR : 2);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return peak;
}

TEST(the_memory_of_a_huge_edit_follows_what_it_holds_and_not_what_it_touched) {
    assert_in_range(fill_in_parts(0), 1, 10 << 20);
    assert_in_range(fill_in_parts(3 << 20), 1, 3 << 20);
}

TEST(a_sphere_has_exactly_the_cells_whose_centres_it_contains_in_doubles) {
    test_random random = {11};
    ashlar_world *world = new_air_world(NULL);
    for (int trial = 0; trial < 150; trial++) {
        const int32_t base = trial % 3 == 0 ? ASHLAR_CELL_LIMIT - 64 : -16;
        const ashlar_box near = {{base, 8, -8}, {base + 19, 23, 7}};
        /* The surface passes through a cell's centre, from close by or from far away. */
        const double distance = trial % 5 == 0 ? 80 : 9;
        double center[3];
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t on = random_int(&random, near.min[axis], near.max[axis]);
            const double offset = random_real(&random, axis == 0 ? 0 : -distance, distance);
            center[axis] = on + 0.5 - (trial % 2 ? offset : round(offset));
            squared += (on + 0.5 - center[axis]) * (on + 0.5 - center[axis]);
        }
        const double radius = sqrt(squared);
        ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_SKIP_UNKNOWN);
        ashlar_edit_clear_backgrounds(edit);
        ashlar_edit_load_box(edit, BOX(base / 16, 0, -1, base / 16 + 1, 1, 0), ASHLAR_AIR);
        ashlar_edit_fill_sphere(edit, center, radius, 1);
        ashlar_material_id read[20 * 16 * 16];
        assert_ok(ashlar_edit_read_cells(edit, &near, read, NULL));
        const ashlar_material_id *next = read;
        bool agrees = true;
        EACH_POINT (cell, &near) {
            double sum = 0;
            for (int axis = 0; axis < 3; axis++)
                sum += (cell[axis] + 0.5 - center[axis]) * (cell[axis] + 0.5 - center[axis]);
            agrees &= *next++ == (sum <= radius * radius);
        }
        assert_true(agrees);
        ashlar_edit_cancel(edit);
    }
    ashlar_world_destroy(world);
}

TEST(a_sphere_is_in_world_units) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.25));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_fill_sphere(edit, POINT(1.125, 0.125, 0.125), 0.5, 1);
    const ashlar_edit_result result = commit_edit(edit);
    assert_memory_equal(&result.changed_cells, BOX(2, -2, -2, 6, 2, 2), sizeof(ashlar_box));
    ashlar_world_destroy(world);
}

static void assert_unchanged(const ashlar_world *world, const ashlar_snapshot *before) {
    ashlar_snapshot *after = take_snapshot(world);
    assert_ptr_equal(after, before);
    ashlar_snapshot_release(after);
}

TEST(an_edit_that_touches_unknown_cells_fails_whole) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    ashlar_snapshot *before = take_snapshot(world);
    const ashlar_material_id two[2] = {1, 1};
    for (int kind = 0; kind < 7; kind++) {
        ashlar_edit *edit = begin_edit(world);
        assert_ok(ashlar_edit_set_cell(edit, AT(1, 1, 1), 5));
        if (kind == 0) ashlar_edit_set_cell(edit, AT(16, 0, 0), 1);
        if (kind == 1) ashlar_edit_fill_box(edit, BOX(15, 0, 0, 16, 0, 0), ASHLAR_AIR);
        if (kind == 2) ashlar_edit_fill_sphere(edit, POINT(15.5, 8.5, 8.5), 1, 1);
        if (kind == 3) ashlar_edit_replace(edit, BOX(15, 0, 0, 16, 0, 0), 1, 2);
        if (kind == 4) ashlar_edit_write_cells(edit, BOX(15, 0, 0, 16, 0, 0), two, NULL);
        if (kind == 5)
            ashlar_edit_write_channel(edit, BOX(15, 0, 0, 16, 0, 0), ASHLAR_CHANNEL_LIGHT, two,
                                      NULL);
        if (kind == 6) ashlar_edit_set_game_bytes(edit, AT(1, 0, 0), two, 2);
        assert_int_equal(ashlar_edit_set_cell(edit, AT(2, 2, 2), 5), ASHLAR_ERROR_UNKNOWN_SPACE);
        ashlar_error error;
        assert_int_equal(ashlar_edit_commit(edit, NULL, &error), ASHLAR_ERROR_UNKNOWN_SPACE);
        assert_non_null(strstr(error.message, "(1, 0, 0)"));
        assert_unchanged(world, before);
    }
    /* These only come near. */
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_fill_sphere(edit, POINT(15.5, 8.5, 8.5), 0.99, 1);
    ashlar_edit_write_cells(edit, BOX(15, 0, 0, 16, 0, 0),
                            (const ashlar_material_id[2]){1, ASHLAR_UNKNOWN}, NULL);
    commit_edit(edit);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

TEST(a_bad_argument_spoils_the_edit_and_is_named) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_snapshot *before = take_snapshot(world);
    const ashlar_material_id one = 1;
    for (int kind = 0; kind < 12; kind++) {
        ashlar_edit *edit = begin_edit(world);
        assert_ok(ashlar_edit_set_cell(edit, AT(1, 1, 1), 5));
        if (kind == 0) ashlar_edit_set_cell(edit, NULL, 1);
        if (kind == 1) ashlar_edit_set_cell(edit, AT(INT32_MIN, 0, 0), 1);
        if (kind == 2) ashlar_edit_set_cell(edit, AT(0, 0, 0), ASHLAR_UNKNOWN);
        if (kind == 3) ashlar_edit_fill_box(edit, BOX(1, 0, 0, 0, 0, 0), 1);
        if (kind == 4) ashlar_edit_fill_sphere(edit, POINT(NAN, 0, 0), 1, 1);
        if (kind == 5) ashlar_edit_fill_sphere(edit, POINT(0, 0, 0), -1, 1);
        if (kind == 6)
            ashlar_edit_write_cells(edit, BOX(0, 0, 0, 3, 0, 0), &one,
                                    (const int64_t[3]){INT64_MIN, 0, 0});
        if (kind == 7) ashlar_edit_write_channel(edit, BOX(0, 0, 0, 0, 0, 0), 2, &one, NULL);
        if (kind == 8) ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), NULL, 1);
        if (kind == 9) ashlar_edit_load_box(edit, BOX(0, 0, 0, ASHLAR_CHUNK_LIMIT, 0, 0), 1);
        if (kind == 10) ashlar_edit_load_chunk(edit, AT(0, 0, 0), NULL);
        if (kind == 11) ashlar_edit_unload(edit, NULL);
        ashlar_error error;
        assert_refused(ashlar_edit_commit(edit, NULL, &error));
        assert_non_null(strstr(error.message, "ashlar_edit_"));
        assert_unchanged(world, before);
    }
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

TEST(a_world_has_one_edit_at_a_time) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit *second;
    assert_int_equal(ashlar_edit_begin(world, NULL, &second), ASHLAR_ERROR_STATE);
    assert_int_equal(ashlar_world_update(world, NULL, NULL), ASHLAR_ERROR_STATE);
    assert_refused(ashlar_edit_commit(second, NULL, NULL));
    commit_edit(edit);
    assert_int_equal(ashlar_edit_set_cell(edit, AT(0, 0, 0), 1), ASHLAR_ERROR_STATE);
    assert_int_equal(ashlar_edit_commit(edit, NULL, NULL), ASHLAR_ERROR_STATE);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_agree_with_a_dense_array_and_old_snapshots_never_change),
        cmocka_unit_test(an_open_edit_reads_its_own_channels_and_the_cells_under_overlays),
        cmocka_unit_test(the_order_of_writes_does_not_change_how_often_chunks_are_copied),
        cmocka_unit_test(the_memory_of_a_huge_edit_follows_what_it_holds_and_not_what_it_touched),
        cmocka_unit_test(a_sphere_has_exactly_the_cells_whose_centres_it_contains_in_doubles),
        cmocka_unit_test(a_sphere_is_in_world_units),
        cmocka_unit_test(an_edit_that_touches_unknown_cells_fails_whole),
        cmocka_unit_test(a_bad_argument_spoils_the_edit_and_is_named),
        cmocka_unit_test(a_world_has_one_edit_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
