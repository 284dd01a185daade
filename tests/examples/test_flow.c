/* The sandbox's sand and water. */
#include "sandbox/game/blocks.h"
#include "sandbox/game/flow.h"
#include "support/support.h"

#include <string.h>

/* Two chunks on top of one another. */
#define UPPER BOX(0, 0, 0, 0, 0, 0)
#define LOWER BOX(0, -1, 0, 0, -1, 0)
static const ashlar_box CELLS = {{0, -16, 0}, {15, 15, 15}};

static bool is_at(const void *blocked, const int32_t cell[3], ashlar_material_id material) {
    (void)material;
    return blocked && memcmp(blocked, cell, 3 * sizeof *cell) == 0;
}

/* Ends `edit`, which must not have skipped unknown cells, and tells whether anything changed. */
static bool tick_in(ashlar_world *world, ashlar_edit *edit, uint32_t tick, const int32_t *blocked) {
    ashlar_snapshot *now = take_snapshot(world);
    assert_ok(flow_tick(&(flow){{{-40, -40, -40}, {40, 40, 40}}, tick, is_at, blocked}, now, edit));
    ashlar_snapshot_release(now);
    const ashlar_box changed = commit_edit(edit).changed_cells;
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
    for (uint32_t tick = 0; tick_in(world, begin_edit_with(world, ASHLAR_EDIT_TICK), tick, blocked);
         tick++) {
        assert_int_equal(count_in(world, SAND, -16, 15), sand);
        assert_int_equal(count_in(world, WATER, -16, 15), water);
        assert_true(tick < 400);
    }
}

static ashlar_world *new_room(void) {
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    load_air(world, UPPER);
    return world;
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
    ashlar_world_destroy(world);
}

TEST(water_spreads_out_and_sand_heaps_up) {
    for (int is_sand = 0; is_sand < 2; is_sand++) {
        ashlar_world *world = new_room();
        fill_box(world, BOX(8, 2, 8, 8, 15, 8), is_sand ? SAND : WATER);
        settle(world, NULL);
        assert_int_equal(count_in(world, WATER, 0, 0), is_sand ? 0 : 14);
        assert_int_equal(count_in(world, SAND, 1, 2) > 0, is_sand);
        assert_int_equal(count_in(world, SAND, 3, 15), 0);
        ashlar_world_destroy(world);
    }
}

TEST(a_column_falls_one_cell_a_tick_across_a_chunk_border) {
    ashlar_world *world = new_room();
    load_air(world, LOWER);
    fill_box(world, BOX(8, -2, 8, 8, 2, 8), SAND);
    tick_in(world, begin_edit(world), 0, NULL);
    assert_int_equal(count_in(world, SAND, -3, 1), 5);
    assert_int_equal(count_in(world, SAND, 1, 1), 1);
    ashlar_world_destroy(world);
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
    tick_in(world, edit, 0, NULL);
    assert_int_equal(count_in(world, GLASS, 11, 11), 1);
    assert_int_equal(count_in(world, SAND, 0, 15), 1);

    set_cell(world, AT(0, 11, 0), ASHLAR_AIR);
    settle(world, AT(0, 2, 0));
    assert_int_equal(count_in(world, SAND, 3, 3), 1);
    settle(world, NULL);
    assert_int_equal(count_in(world, SAND, 0, 0), 1);
    assert_int_equal(count_in(world, WATER, 1, 4), 4);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sand_and_water_wait_at_the_edge_of_loaded_space_and_go_on_when_it_arrives),
        cmocka_unit_test(water_spreads_out_and_sand_heaps_up),
        cmocka_unit_test(a_column_falls_one_cell_a_tick_across_a_chunk_border),
        cmocka_unit_test(sand_sinks_through_water_but_not_into_what_is_blocked_or_newly_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
