/* The density brushes. */
#include "support/support.h"

#include <math.h>

static int8_t density_in(const ashlar_snapshot *snapshot, const int32_t at[3]) {
    int8_t value;
    assert_ok(ashlar_snapshot_read_channel(snapshot, BOX(at[0], at[1], at[2], at[0], at[1], at[2]),
                                           ASHLAR_CHANNEL_DENSITY, &value, NULL));
    return value;
}

/* A sphere, with a box carved from it that is turned 30 degrees about Y. Cells are 0.5 wide. */
TEST(density_is_the_depth_and_cells_follow_its_sign) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.5));
    const double angle = asin(0.5);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_sculpt_sphere(edit, POINT(0.1, 0.2, 0.3), 7, 3));
    assert_ok(ashlar_edit_sculpt_box(edit, POINT(4, 0.1, 0), POINT(5, 2, 1),
                                     (const double[4]){0, 1e200 * tan(angle / 2), 0, 1e200},
                                     ASHLAR_AIR));
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    EACH_POINT (at, BOX(-20, -20, -20, 24, 20, 20)) {
        const double x = at[0] + 0.5 - 8;
        const double z = at[2] + 0.5;
        const double sphere = 14 - hypot(hypot(at[0] + 0.3, at[1] + 0.1), at[2] - 0.1);
        const double box =
            fmin(fmin(10 - fabs(x * cos(angle) - z * sin(angle)), 4 - fabs(at[1] + 0.3)),
                 2 - fabs(x * sin(angle) + z * cos(angle)));
        const double depth = fmin(sphere, -box) * ASHLAR_DENSITY_PER_CELL;
        const int8_t density = density_in(snapshot, at);
        assert_int_equal(cell_in(snapshot, at), depth > 0 ? 3 : ASHLAR_AIR);
        if (fabs(depth) > 126.5) {
            assert_int_equal(density, 0);
        } else {
            assert_true(density * depth > 0);
            assert_near(density, depth, fabs(depth) < 1 ? 1 : 0.501);
        }
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_liquid_carves_and_fills) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    fill_box(world, BOX(-16, -16, -16, 15, 15, 15), 1);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_sculpt_sphere(edit, POINT(0.5, 0.5, 0.5), 2.25, 2));
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_int_equal(cell_in(snapshot, AT(2, 0, 0)), 2);
    assert_int_equal(density_in(snapshot, AT(2, 0, 0)), -8);
    assert_int_equal(cell_in(snapshot, AT(3, 0, 0)), 1);
    assert_int_equal(density_in(snapshot, AT(3, 0, 0)), 24);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_large_brush_costs_its_surface_and_works_at_the_end_of_space) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_edit *edit = begin_edit(world);
    assert_ok(
        ashlar_edit_sculpt_sphere(edit, POINT(ASHLAR_CELL_LIMIT, 0, -ASHLAR_CELL_LIMIT), 80, 1));
    commit_edit(edit);
    const ashlar_chunk_info inner =
        chunk_info(world, AT(ASHLAR_CHUNK_LIMIT - 2, 1, -ASHLAR_CHUNK_LIMIT));
    assert_int_equal(inner.material, 1);
    assert_int_equal(inner.channels, 0);
    assert_int_equal(chunk_info(world, AT(ASHLAR_CHUNK_LIMIT - 1, 4, -ASHLAR_CHUNK_LIMIT)).channels,
                     1 << ASHLAR_CHANNEL_DENSITY);
    ashlar_world_destroy(world);
}

static ashlar_status try_sphere(ashlar_world *world, uint32_t flags, const double center[3],
                                double radius, ashlar_material_id material) {
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(world, SIZED(ashlar_edit_options, .flags = flags), &edit));
    const ashlar_status status = ashlar_edit_sculpt_sphere(edit, center, radius, material);
    assert_int_equal(ashlar_edit_commit(edit, NULL, NULL), status);
    return status;
}

static ashlar_status try_box(ashlar_world *world, const double half[3], const double rotation[4]) {
    ashlar_edit *edit = begin_edit(world);
    const ashlar_status status = ashlar_edit_sculpt_box(edit, POINT(8, 8, 8), half, rotation, 1);
    assert_int_equal(ashlar_edit_commit(edit, NULL, NULL), status);
    return status;
}

TEST(bad_brushes_change_nothing) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    assert_refused(ashlar_edit_sculpt_sphere(NULL, POINT(8, 8, 8), 1, 1));
    assert_refused(try_sphere(world, 0, NULL, 1, 1));
    assert_refused(try_sphere(world, 0, POINT(8, NAN, 8), 1, 1));
    assert_refused(try_sphere(world, 0, POINT(8, 8, 2e9), 1, 1));
    assert_refused(try_sphere(world, 0, POINT(8, 8, 8), -1, 1));
    assert_refused(try_sphere(world, 0, POINT(8, 8, 8), INFINITY, 1));
    assert_refused(try_sphere(world, 0, POINT(8, 8, 8), 1, ASHLAR_UNKNOWN));
    assert_int_equal(try_sphere(world, 0, POINT(8, 8, 8), 2049, 1), ASHLAR_ERROR_LIMIT);
    assert_int_equal(try_sphere(world, 0, POINT(8, 8, 8), 5, 1), ASHLAR_ERROR_UNKNOWN_SPACE);
    assert_refused(try_box(world, NULL, NULL));
    assert_refused(try_box(world, POINT(1, NAN, 1), NULL));
    assert_refused(try_box(world, POINT(1, 1, 1), (const double[4]){0}));
    assert_refused(try_box(world, POINT(1, 1, 1), (const double[4]){0, NAN, 0, 1}));
    assert_int_equal(chunk_info(world, AT(0, 0, 0)).material, ASHLAR_AIR);

    assert_ok(try_sphere(world, 0, POINT(8, 8, 8), 4.25, 1));
    assert_ok(try_sphere(world, ASHLAR_EDIT_SKIP_UNKNOWN, POINT(8, 8, 8), 40, 2));
    assert_int_equal(chunk_info(world, AT(0, 0, 0)).material, 2);
    assert_int_equal(chunk_info(world, AT(1, 0, 0)).form, ASHLAR_CHUNK_UNKNOWN);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(density_is_the_depth_and_cells_follow_its_sign),
        cmocka_unit_test(a_liquid_carves_and_fills),
        cmocka_unit_test(a_large_brush_costs_its_surface_and_works_at_the_end_of_space),
        cmocka_unit_test(bad_brushes_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
