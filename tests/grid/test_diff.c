#include "support/model.h"

#include <stdlib.h>

static ashlar_change_kind expected_kind(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                        const int32_t chunk[3]) {
    ashlar_chunk_info old = {.struct_size = sizeof old};
    ashlar_chunk_info now = {.struct_size = sizeof now};
    if (before) assert_ok(ashlar_snapshot_get_chunk_info(before, chunk, &old));
    assert_ok(ashlar_snapshot_get_chunk_info(after, chunk, &now));
    if (old.version == now.version) return 0;
    if (old.form == ASHLAR_CHUNK_UNKNOWN) return ASHLAR_CHANGE_LOADED;
    return now.form == ASHLAR_CHUNK_UNKNOWN ? ASHLAR_CHANGE_UNLOADED : ASHLAR_CHANGE_EDITED;
}

static bool holds(const ashlar_box *box, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < box->min[axis] || at[axis] > box->max[axis]) return false;
    }
    return true;
}

static void check_diff(const ashlar_snapshot *before, const ashlar_snapshot *after,
                       const ashlar_box *chunks) {
    ashlar_diff *diff;
    const ashlar_change *changes;
    size_t count;
    assert_ok(ashlar_diff_create(before, after, ASHLAR_SUBJECT_CHUNKS, &diff));
    assert_ok(ashlar_diff_get_changes(diff, &changes, &count));
    EACH_POINT (chunk, chunks) {
        ashlar_change_kind listed = 0;
        for (size_t i = 0; i < count; i++) {
            if (!holds(&changes[i].chunks, chunk)) continue;
            assert_int_equal(listed, 0);
            listed = changes[i].kind;
        }
        assert_int_equal(listed, expected_kind(before, after, chunk));
    }
    ashlar_diff_destroy(diff);
}

TEST(a_diff_lists_each_changed_chunk_once_whatever_the_windows_and_backgrounds) {
    enum { STEPS = 60 };
    test_random random = {3};
    ashlar_world *world = new_world(NULL);
    model *dense = model_create(AT(-2, 3, 14), ASHLAR_UNKNOWN);
    ashlar_snapshot *snapshots[STEPS];
    for (int step = 0; step < STEPS; step++) {
        ashlar_edit *edit;
        assert_ok(ashlar_edit_begin(
            world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
        for (int i = 0; i < 3; i++) model_edit_randomly(dense, edit, &random, 3);
        const int32_t far = 1 << (step / 4 % 12 * 2);
        if (step % 4 == 1) ashlar_edit_load_box(edit, BOX(far, 0, 0, far, 0, 0), 1);
        if (step % 4 == 3) ashlar_edit_unload(edit, BOX(far, 0, 0, far, 0, 0));
        if (step % 7 == 5)
            ashlar_edit_add_background(edit, BOX(-9, 0, 0, random_int(&random, -3, 2), 5, 99),
                                       step % 3);
        if (step % 20 == 19) ashlar_edit_clear_backgrounds(edit);
        commit_edit(edit);
        snapshots[step] = take_snapshot(world);
    }
    for (int i = 0; i < 4 * STEPS; i++) {
        const ashlar_snapshot *before =
            i < STEPS ? NULL : snapshots[random_int(&random, 0, STEPS - 1)];
        check_diff(before, snapshots[i % STEPS], BOX(-3, 2, 13, 2, 7, 18));
        check_diff(before, snapshots[i % STEPS], BOX(0, 0, 0, 70, 0, 0));
    }
    for (int step = 0; step < STEPS; step++) ashlar_snapshot_release(snapshots[step]);
    free(dense);
    ashlar_world_destroy(world);
}

TEST(snapshots_of_two_worlds_are_refused) {
    ashlar_world *worlds[2] = {new_world(NULL), new_world(NULL)};
    ashlar_snapshot *snapshots[2] = {take_snapshot(worlds[0]), take_snapshot(worlds[1])};
    ashlar_diff *diff;
    assert_refused(ashlar_diff_create(snapshots[0], snapshots[1], ASHLAR_SUBJECT_CHUNKS, &diff));
    assert_null(diff);
    for (int i = 0; i < 2; i++) {
        ashlar_snapshot_release(snapshots[i]);
        ashlar_world_destroy(worlds[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_lists_each_changed_chunk_once_whatever_the_windows_and_backgrounds),
        cmocka_unit_test(snapshots_of_two_worlds_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
