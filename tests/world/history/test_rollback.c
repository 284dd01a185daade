/* Restoring a streaming world, whose snapshot lacks chunks that have been edited since. */
#include "world/disk.h"

#include <string.h>

typedef struct game {
    disk store;
    ashlar_world *world;
    ashlar_ticket_id ticket;
    ashlar_snapshot *checkpoint; /* It holds only chunk (0, 0, 0). */
} game;

static void visit(game *play, int32_t first, int32_t last) {
    if (play->ticket) assert_ok(ashlar_world_remove_ticket(play->world, play->ticket));
    play->ticket = add_ticket(play->world, BOX(first, 0, 0, last, 0, 0), 0);
    stream_until_idle(play->world, &play->store);
}

static game start(uint64_t memory_budget) {
    game play = {.store = disk_open(GROUND),
                 .world = new_world(SIZED(
                     ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE,
                     .stream = SIZED(ashlar_stream_options, .memory_budget = memory_budget)))};
    visit(&play, 0, 0);
    play.checkpoint = take_snapshot(play.world);
    return play;
}

static void finish(game *play) {
    ashlar_snapshot_release(play->checkpoint);
    ashlar_world_destroy(play->world);
    disk_close(&play->store);
}

static void build_wall(game *play, int32_t first, int32_t last) {
    visit(play, first, last);
    fill_box(play->world, BOX(16 * first, 8, 0, 16 * last + 15, 8, 0), 7);
}

/* Of the wall's chunks, once they have been saved, evicted and loaded again. */
static int count_walls(game *play, int32_t first, int32_t last) {
    visit(play, -9, -9);
    visit(play, first, last);
    ashlar_snapshot *snapshot = take_snapshot(play->world);
    int count = 0;
    for (int32_t x = first; x <= last; x++) {
        count += cell_in(snapshot, AT(16 * x, 8, 0)) == 7;
        assert_int_equal(cell_in(snapshot, AT(16 * x, 0, 0)), 1); /* The generator's floor. */
    }
    ashlar_snapshot_release(snapshot);
    return count;
}

static ashlar_status restore(const game *play, ashlar_error *error) {
    ashlar_edit *edit = begin_edit(play->world);
    ashlar_edit_restore_world(edit, play->checkpoint);
    return ashlar_edit_commit(edit, NULL, error);
}

TEST(an_edit_is_undone_whole_whether_it_is_unsaved_saved_or_evicted) {
    for (int stage = 0; stage < 4; stage++) {
        game play = start(0);
        build_wall(&play, 0, 3);
        if (stage > 0) assert_ok(ashlar_world_request_saves(play.world));
        if (stage > 0) stream_until_idle(play.world, &play.store);
        if (stage > 1) visit(&play, 9, 9);
        if (stage > 2) build_wall(&play, 2, 5);
        assert_ok(restore(&play, NULL));
        assert_int_equal(count_walls(&play, 0, 5), 0);
        finish(&play);
    }
}

TEST(a_region_is_restored_in_chunks_that_were_loaded_since) {
    game play = start(0);
    build_wall(&play, 0, 3);
    ashlar_edit *edit = begin_edit(play.world);
    ashlar_edit_restore_region(edit, play.checkpoint, BOX(0, 0, 0, 47, 15, 15), 0);
    commit_edit(edit);
    assert_int_equal(count_walls(&play, 0, 3), 1);
    finish(&play);
}

TEST(a_forgotten_snapshot_holds_little_memory_and_is_then_refused_whole) {
    enum { BUDGET = 256 << 10, STEPS = 40 };
    game play = start(BUDGET);
    for (int32_t step = 0; step < STEPS; step++) {
        build_wall(&play, 10 * step, 10 * step + 9);
        assert_in_range(metrics_of(play.world).resident_bytes, 1, BUDGET / 2);
        if (step != 4 && step != STEPS - 1) continue;
        ashlar_error error;
        assert_int_equal(restore(&play, &error), ASHLAR_ERROR_UNKNOWN_SPACE);
        assert_non_null(strstr(error.message, step == 4 ? "what it held before" : "too old"));
        assert_int_equal(count_walls(&play, 0, 9), 10);
    }
    const uint64_t held = metrics_of(play.world).resident_bytes;
    ashlar_snapshot_release(play.checkpoint);
    play.checkpoint = take_snapshot(play.world);
    build_wall(&play, -3, 3);
    assert_ok(restore(&play, NULL));
    assert_int_equal(count_walls(&play, -3, 3), 4);
    assert_true(metrics_of(play.world).resident_bytes < held + BUDGET / 8);
    finish(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_is_undone_whole_whether_it_is_unsaved_saved_or_evicted),
        cmocka_unit_test(a_region_is_restored_in_chunks_that_were_loaded_since),
        cmocka_unit_test(a_forgotten_snapshot_holds_little_memory_and_is_then_refused_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
