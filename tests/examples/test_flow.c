/* The sandbox's sand and water. */
#include "sandbox/game/blocks.h"
#include "sandbox/game/flow.h"
#include "support/support.h"

#include <string.h>

/* Two chunks on top of one another. */
#define UPPER BOX(0, 0, 0, 0, 0, 0)
#define LOWER BOX(0, -1, 0, 0, -1, 0)
static const ashlar_box CELLS = {{0, -16, 0}, {15, 15, 15}};

static bool is_at(const void *blocked, const ashlar_snapshot *now, const int32_t cell[3],
                  ashlar_material_id material) {
    (void)now;
    (void)material;
    return blocked && memcmp(blocked, cell, 3 * sizeof *cell) == 0;
}

static flow running;
static int32_t center[3];

/* Ends `edit`, which must not have skipped unknown cells, and tells whether anything changed. */
static bool tick_in(ashlar_world *world, ashlar_edit *edit, const int32_t *blocked) {
    ashlar_snapshot *now = take_snapshot(world);
    running.user = blocked;
    assert_ok(flow_tick(&running, center, now, edit));
    ashlar_snapshot_release(now);
    const ashlar_box changed = commit_edit(edit).changed_cells;
    now = take_snapshot(world);
    assert_ok(flow_notice(&running, now));
    ashlar_snapshot_release(now);
    return changed.min[0] <= changed.max[0];
}

/* The number of cells of `material` in the layers from `low` to `high`. */
static int count_in(const ashlar_world *world, ashlar_material_id material, int low, int high) {
    static ashlar_material_id cells[16][32][16];
    ashlar_snapshot *now = take_snapshot(world);
    assert_ok(ashlar_snapshot_read_cells(now, &CELLS, &cells[0][0][0], NULL));
    ashlar_snapshot_release(now);
    int count = 0;
    for (int z = 0; z < 16; z++) {
        for (int y = low; y <= high; y++) {
            for (int x = 0; x < 16; x++) count += cells[z][y + 16][x] == material;
        }
    }
    return count;
}

/* Runs until nothing moves, and checks after each tick that nothing is lost or made. */
static void settle(ashlar_world *world, const int32_t *blocked) {
    const int sand = count_in(world, SAND, -16, 15);
    const int water = count_in(world, WATER, -16, 15);
    for (uint32_t tick = 0; tick_in(world, begin_edit_with(world, ASHLAR_EDIT_TICK), blocked);
         tick++) {
        assert_int_equal(count_in(world, SAND, -16, 15), sand);
        assert_int_equal(count_in(world, WATER, -16, 15), water);
        assert_true(tick < 400);
    }
}

static ashlar_world *new_room(void) {
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    load_air(world, UPPER);
    running = (flow){.is_blocked = is_at};
    memset(center, 0, sizeof center);
    return world;
}

static void close_room(ashlar_world *world) {
    ashlar_snapshot_release(running.seen);
    ashlar_world_destroy(world);
}

TEST(sand_and_water_wait_at_the_edge_of_loaded_space_and_go_on_when_it_arrives) {
    ashlar_world *world = new_room();
    fill_box(world, BOX(0, 4, 0, 2, 7, 2), WATER);
    fill_box(world, BOX(0, 8, 0, 2, 15, 2), SAND);
    fill_box(world, BOX(13, 8, 6, 15, 15, 8), WATER);
    settle(world, NULL);
    assert_int_equal(count_in(world, SAND, 0, 6), 72);
    assert_int_equal(count_in(world, WATER, 0, 6), 108);
    load_air(world, LOWER);
    settle(world, NULL);
    assert_int_equal(count_in(world, SAND, -16, -10), 72);
    assert_int_equal(count_in(world, WATER, -16, -10), 108);
    close_room(world);
}

TEST(water_spreads_out_and_sand_heaps_up) {
    for (int is_sand = 0; is_sand < 2; is_sand++) {
        ashlar_world *world = new_room();
        fill_box(world, BOX(8, 2, 8, 8, 15, 8), is_sand ? SAND : WATER);
        settle(world, NULL);
        assert_int_equal(count_in(world, WATER, 0, 0), is_sand ? 0 : 14);
        assert_int_equal(count_in(world, SAND, 1, 2) > 0, is_sand);
        assert_int_equal(count_in(world, SAND, 3, 15), 0);
        close_room(world);
    }
}

TEST(a_column_falls_one_cell_a_tick_across_a_chunk_border) {
    ashlar_world *world = new_room();
    load_air(world, LOWER);
    fill_box(world, BOX(8, -2, 8, 8, 2, 8), SAND);
    tick_in(world, begin_edit(world), NULL);
    assert_int_equal(count_in(world, SAND, -3, 1), 5);
    assert_int_equal(count_in(world, SAND, 1, 1), 1);
    close_room(world);
}

TEST(sand_sinks_through_water_but_not_into_what_is_blocked_or_newly_built) {
    ashlar_world *world = new_room();
    fill_box(world, BOX(0, 0, 0, 1, 15, 1), STONE);
    fill_box(world, BOX(0, 0, 0, 0, 15, 0), ASHLAR_AIR);
    fill_box(world, BOX(0, 0, 0, 0, 3, 0), WATER);
    fill_box(world, BOX(0, 12, 0, 0, 13, 0), SAND);
    /* In the same tick, the player builds under the sand and digs its top cell away. */
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_cell(edit, AT(0, 11, 0), GLASS);
    ashlar_edit_set_cell(edit, AT(0, 13, 0), ASHLAR_AIR);
    tick_in(world, edit, NULL);
    assert_int_equal(count_in(world, GLASS, 11, 11), 1);
    assert_int_equal(count_in(world, SAND, 0, 15), 1);

    set_cell(world, AT(0, 11, 0), ASHLAR_AIR);
    settle(world, AT(0, 2, 0));
    assert_int_equal(count_in(world, SAND, 3, 3), 1);
    settle(world, NULL);
    assert_int_equal(count_in(world, SAND, 0, 0), 1);
    assert_int_equal(count_in(world, WATER, 1, 4), 4);
    close_room(world);
}

TEST(sand_beyond_the_area_hangs_until_the_player_comes_near) {
    for (int side = 0; side < 6; side++) {
        ashlar_world *world = new_room();
        set_cell(world, AT(8, 8, 8), SAND);
        for (int32_t distance = 30; count_in(world, SAND, 8, 8) == 1; distance--) {
            assert_true(distance >= (side % 2 ? 24 : 23));
            center[side / 2] = 8 + (side % 2 ? distance : -distance);
            assert_int_equal(tick_in(world, begin_edit(world), NULL),
                             distance == (side % 2 ? 24 : 23));
        }
        close_room(world);
    }
}

TEST(what_has_come_to_rest_stays_at_rest_when_every_grain_is_asked) {
    ashlar_world *world = new_room();
    load_air(world, LOWER);
    uint32_t seed = 1;
    for (int round = 0; round < 12; round++) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++) {
            seed = seed * 1664525U + 1013904223U;
            at[axis] = (int32_t)(seed >> 16) % 13;
            center[axis] = (int32_t)(seed >> 29);
        }
        const ashlar_material_id material =
            (ashlar_material_id[]){WATER, SAND, ASHLAR_AIR}[round % 3];
        const int32_t y = material == ASHLAR_AIR ? -16 : at[1] - 16;
        fill_box(world, BOX(at[0], y, at[2], at[0] + 3, y + 3, at[2] + 3), material);
        settle(world, NULL);
        ashlar_snapshot_release(running.seen);
        running.seen = NULL;
        assert_false(tick_in(world, begin_edit(world), NULL));
    }
    close_room(world);
}

static int64_t count_dirty(const ashlar_snapshot *before, const ashlar_snapshot *now) {
    dirty_boxes dirty = dirty_make(center);
    dirty_inherit(&dirty, (dirty_boxes[]){dirty_make(center)});
    assert_ok(dirty_mark_changes(&dirty, before, now, 2));
    int64_t count = 0;
    for (const ashlar_box *box = dirty.boxes; box < dirty.boxes + DIRTY_TILES; box++) {
        if (box->min[0] > box->max[0]) continue;
        count += (int64_t)(box->max[0] - box->min[0] + 1) * (box->max[1] - box->min[1] + 1) *
                 (box->max[2] - box->min[2] + 1);
    }
    return count;
}

TEST(only_the_cells_around_a_change_are_dirty) {
    ashlar_world *world = new_room();
    fill_box(world, BOX(0, 0, 0, 15, 9, 15), WATER);
    ashlar_snapshot *before = take_snapshot(world);
    assert_int_equal(count_dirty(before, before), 0);
    set_cell(world, AT(2, 7, 2), SAND);
    set_cell(world, AT(14, 7, 14), SAND);
    ashlar_snapshot *now = take_snapshot(world);
    assert_int_equal(count_dirty(before, now), 2 * (5 * 2 * 5));
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(now);
    close_room(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sand_and_water_wait_at_the_edge_of_loaded_space_and_go_on_when_it_arrives),
        cmocka_unit_test(water_spreads_out_and_sand_heaps_up),
        cmocka_unit_test(a_column_falls_one_cell_a_tick_across_a_chunk_border),
        cmocka_unit_test(sand_sinks_through_water_but_not_into_what_is_blocked_or_newly_built),
        cmocka_unit_test(sand_beyond_the_area_hangs_until_the_player_comes_near),
        cmocka_unit_test(what_has_come_to_rest_stays_at_rest_when_every_grain_is_asked),
        cmocka_unit_test(only_the_cells_around_a_change_are_dirty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
