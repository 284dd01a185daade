/* What the brushes do to the surface that is drawn. */
#include "surface/parts.h"
#include "surface/scene.h"

#include <math.h>

static void apply(ashlar_world *world, const ashlar_brush *brush) {
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_sculpt(edit, brush));
    commit_edit(edit);
}

enum { PLAIN_CELLS, STEPS, DISTANCES, GROUND_KINDS };

/* Ground whose top is near y = 0. */
static ashlar_world *new_ground(ashlar_mesher mesher, int kind) {
    ashlar_world *world = new_smooth_world(mesher);
    if (kind == DISTANCES) {
        apply(world,
              SIZED(ashlar_brush, .strength = 1, .center = {0, -3.8, 0}, .half_extents = {9, 4, 9},
                    .rotation = {0.02, 0, 0.03, 1}, .material = ROCK));
        return world;
    }
    fill_box(world, BOX(-9, -8, -9, 8, -1, 8), ROCK);
    if (kind == STEPS) fill_box(world, BOX(1, 0, -9, 8, 0, 8), ROCK);
    return world;
}

static triangle_mesh draw(ashlar_world *world) {
    triangle_mesh drawn;
    ashlar_snapshot_release(draw_world(world, &drawn));
    return drawn;
}

/* The first ground at or under `from`. */
static double height_at(const triangle_mesh *drawn, double x, double from, double z) {
    return from - first_entry(drawn, POINT(x, from, z), POINT(0, -1, 0), 99, NULL);
}

static double highest_after(ashlar_world *world, const ashlar_brush *brush, double x, double z) {
    apply(world, brush);
    triangle_mesh drawn = draw(world);
    const double height = height_at(&drawn, x, 20, z);
    triangle_mesh_clear(&drawn);
    return height;
}

TEST(a_shape_that_misses_the_surface_leaves_it_where_it_is) {
    test_random random = {1};
    for (int trial = 0; trial < 2 * GROUND_KINDS * seed_count; trial++) {
        const int kind = trial % GROUND_KINDS;
        ashlar_world *world = new_ground(ASHLAR_MESHER_MARCHING_CUBES, kind);
        triangle_mesh before = draw(world);
        const bool carves = trial % 2;
        const double gap = random_real(&random, 0.5, 1.5);
        const double top = kind == STEPS ? 1 : kind == DISTANCES ? 0.3 : 0;
        const double y = carves ? -gap - 2 : top + gap + 2;
        apply(world,
              SIZED(ashlar_brush, .strength = 1, .center = {random_real(&random, -1, 1), y, 0.4},
                    .radius = 2, .material = carves ? ASHLAR_AIR : ROCK));
        triangle_mesh after = draw(world);
        assert_true(after.count > before.count);
        for (int i = 0; i < 17; i++) {
            const double x = i * 0.5 - 4;
            const double height = height_at(&before, x, 20, 0.5);
            assert_near(height_at(&after, x, height + 0.2, 0.5), height, 0.04);
        }
        triangle_mesh_clear(&before);
        triangle_mesh_clear(&after);
        ashlar_world_destroy(world);
    }
}

TEST(no_mode_moves_a_crossing_outside_its_shape) {
    test_random random = {2};
    for (int trial = 0; trial < 4 * GROUND_KINDS * seed_count; trial++) {
        const int kind = trial % GROUND_KINDS;
        const uint32_t mode = (uint32_t)trial % 4;
        ashlar_world *world = new_ground(ASHLAR_MESHER_MARCHING_CUBES, kind);
        triangle_mesh before = draw(world);
        /* Painting is left out, and a soft fill takes its turn. */
        const ashlar_brush *brush = SIZED(
            ashlar_brush, .strength = 1, .mode = mode % 3, .radius = 3.3, .falloff = mode == 3,
            .center = {random_real(&random, -1, 1), random_real(&random, -2, 2), 0.2},
            .material = random_bits(&random) & 1 ? GRASS : ASHLAR_AIR);
        apply(world, brush);
        triangle_mesh after = draw(world);
        /* A hard fill closes a gap that is left with no sample in it, and rounds its crease with a
         * distance field. */
        const double margin = mode != 0 ? 0.02 : kind == DISTANCES ? 1.5 : 0.5;
        size_t outside = 0;
        for (size_t i = 0; i < before.count; i += 2) {
            double at[3];
            for (int axis = 0; axis < 3; axis++) at[axis] = before.corners[i].at[axis] / 1024.0;
            const double distance = hypot(hypot(at[0] - brush->center[0], at[1] - brush->center[1]),
                                          at[2] - brush->center[2]);
            if (distance < 3.3 + margin || distance > 5.5) continue;
            assert_true(triangle_mesh_distance(&after, at) <= (mode == 0 ? 0.04 : 0));
            outside++;
        }
        assert_true(outside > 0);
        triangle_mesh_clear(&before);
        triangle_mesh_clear(&after);
        ashlar_world_destroy(world);
    }
}

TEST(a_capsule_and_a_rounded_box_have_their_shapes) {
    ashlar_world *world = new_smooth_world(ASHLAR_MESHER_MARCHING_CUBES);
    apply(world, SIZED(ashlar_brush, .strength = 1, .center = {-6, 0, 0}, .stroke = {12, 0, 0},
                       .radius = 3, .material = ROCK));
    apply(world, SIZED(ashlar_brush, .strength = 1, .center = {0, 0, 14}, .half_extents = {2, 1, 2},
                       .radius = 3, .material = ROCK));
    triangle_mesh drawn = draw(world);
    for (size_t i = 0; i < drawn.count; i++) {
        const int32_t *at = drawn.corners[i].at;
        const double x = fabs(at[0] / 1024.0);
        const double y = fabs(at[1] / 1024.0);
        const double z = at[2] / 1024.0;
        assert_near(z < 6 ? hypot(hypot(fmax(x - 6, 0), y), z)
                          : hypot(hypot(fmax(x - 2, 0), fmax(y - 1, 0)), fmax(fabs(z - 14) - 2, 0)),
                    3, 0.07);
    }
    assert_near(height_at(&drawn, 5.5, 9, 0.5), 2.96, 0.05);
    assert_near(height_at(&drawn, 0, 9, 14), 4, 0.05);
    triangle_mesh_clear(&drawn);
    ashlar_world_destroy(world);
}

TEST(weak_dabs_add_up_to_a_full_one_and_fade_toward_the_edge) {
    ashlar_world *world = new_ground(ASHLAR_MESHER_MARCHING_CUBES, DISTANCES);
    ashlar_brush brush = {
        .struct_size = sizeof brush, .radius = 4, .strength = 0.2, .material = ROCK};
    double height = 0.3;
    for (int i = 0; i < 3; i++) {
        const double next = highest_after(world, &brush, 0.5, 0.5);
        assert_true(next > height && next < height + 1);
        height = next;
    }
    brush.strength = 0;
    assert_true(highest_after(world, &brush, 0.5, 0.5) == height);
    brush.strength = 0.9;
    apply(world, &brush);
    assert_near(highest_after(world, &brush, 0.5, 0.5), 3.94, 0.1);
    ashlar_world_destroy(world);

    double rims[2];
    for (int soft = 0; soft < 2; soft++) {
        world = new_ground(ASHLAR_MESHER_MARCHING_CUBES, DISTANCES);
        brush.falloff = 3 * soft;
        rims[soft] = highest_after(world, &brush, 2.5, 0.5);
        ashlar_world_destroy(world);
    }
    assert_true(rims[1] > 0.5 && rims[1] < rims[0] - 0.5);
}

TEST(smoothing_turns_a_step_into_a_slope) {
    ashlar_world *world = new_ground(ASHLAR_MESHER_MARCHING_CUBES, STEPS);
    for (int i = 0; i < 4; i++)
        apply(world, SIZED(ashlar_brush, .strength = 1, .mode = ASHLAR_BRUSH_SMOOTH,
                           .center = {1, 0, 0}, .radius = 7));
    triangle_mesh drawn = draw(world);
    for (int i = -3; i < 5; i++) {
        const double rise = height_at(&drawn, i + 0.5, 9, 0.5) - height_at(&drawn, i - 0.5, 9, 0.5);
        assert_true(rise > -0.03 && rise < 0.4);
    }
    assert_near(height_at(&drawn, 1, 9, 0.5), 0.5, 0.05);
    triangle_mesh_clear(&drawn);
    ashlar_world_destroy(world);
}

TEST(flattening_cuts_and_fills_to_a_plane_and_spares_blocks) {
    ashlar_world *world = new_ground(ASHLAR_MESHER_MARCHING_CUBES, PLAIN_CELLS);
    fill_box(world, BOX(-9, -1, -9, 8, -1, 8), GRASS);
    set_cell(world, AT(4, 0, 4), GLASS);
    apply(world, SIZED(ashlar_brush, .strength = 1, .mode = ASHLAR_BRUSH_FLATTEN,
                       .center = {0, 0.3, 0}, .half_extents = {7, 7, 7}, .normal = {-1, 2, 0}));
    triangle_mesh drawn;
    ashlar_snapshot *snapshot = draw_world(world, &drawn);
    for (int x = -5; x <= 5; x++) assert_near(height_at(&drawn, x, 9, 0), 0.3 + x / 2.0, 0.04);
    assert_int_equal(cell_in(snapshot, AT(5, 2, 0)), GRASS);
    assert_int_equal(cell_in(snapshot, AT(4, 0, 4)), GLASS);
    ashlar_snapshot_release(snapshot);
    triangle_mesh_clear(&drawn);

    fill_box(world, BOX(-6, -2, -6, -5, -1, 6), WATER);
    apply(world, SIZED(ashlar_brush, .strength = 1, .mode = ASHLAR_BRUSH_FLATTEN,
                       .center = {-5, -4, 0}, .radius = 3));
    snapshot = take_snapshot(world);
    assert_int_equal(cell_in(snapshot, AT(-5, -3, 0)), WATER);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(painting_changes_materials_and_no_position) {
    EACH_MESHER(mesher) {
        ashlar_world *world = new_ground(mesher, DISTANCES);
        triangle_mesh before = draw(world);
        const double strength = mesher == ASHLAR_MESHER_MARCHING_CUBES ? 1 : 0.5;
        apply(world, SIZED(ashlar_brush, .mode = ASHLAR_BRUSH_PAINT, .radius = 5, .material = GRASS,
                           .strength = strength));
        triangle_mesh after;
        ashlar_snapshot *snapshot = draw_world(world, &after);
        assert_int_equal(after.count, before.count);
        for (size_t i = 0; i < after.count; i++)
            assert_memory_equal(after.corners[i].at, before.corners[i].at, 3 * sizeof(int32_t));
        double counts[2] = {0};
        EACH_POINT (cell, BOX(-6, -6, -6, 5, 5, 5)) {
            const ashlar_material_id material = cell_in(snapshot, cell);
            const bool is_within = hypot(hypot(cell[0] + 0.5, cell[1] + 0.5), cell[2] + 0.5) < 5;
            assert_true(is_within || material != GRASS);
            if (is_within && material != ASHLAR_AIR) counts[material == GRASS]++;
        }
        assert_near(counts[1] / (counts[0] + counts[1]), strength, strength == 1 ? 0 : 0.1);
        triangle_mesh_clear(&before);
        triangle_mesh_clear(&after);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* Moving everything by half a chunk moves the borders, and must change nothing else. */
TEST(a_brush_does_not_depend_on_chunks_or_on_earlier_commits) {
    enum { SIDE = 16 };
    static int8_t densities[2][SIDE * SIDE * SIDE];
    for (int32_t shift = 0; shift <= 8; shift += 8) {
        ashlar_world *world = new_smooth_world(ASHLAR_MESHER_MARCHING_CUBES);
        fill_box(world, BOX(shift - 8, shift - 8, shift - 8, shift + 7, shift - 1, shift + 7),
                 ROCK);
        ashlar_edit *edit = begin_edit(world);
        for (uint32_t mode = 0; mode < 3; mode++) {
            assert_ok(ashlar_edit_sculpt(edit, SIZED(ashlar_brush, .mode = mode, .radius = 3 + mode,
                                                     .center = {shift + 0.25, shift + 1, shift},
                                                     .strength = 0.75, .material = ROCK)));
            if (shift) commit_edit(edit);
            if (shift) edit = begin_edit(world);
        }
        commit_edit(edit);
        ashlar_snapshot *snapshot = take_snapshot(world);
        assert_ok(ashlar_snapshot_read_channel(
            snapshot, BOX(shift - 8, shift - 8, shift - 8, shift + 7, shift + 7, shift + 7),
            ASHLAR_CHANNEL_DENSITY, densities[shift / 8], NULL));
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
    assert_memory_equal(densities[0], densities[1], sizeof densities[0]);
}

TEST(bad_brushes_are_refused) {
    static const ashlar_brush bad[] = {{.mode = 4},
                                       {.strength = 1.5},
                                       {.strength = NAN},
                                       {.falloff = -1},
                                       {.normal = {INFINITY}},
                                       {.stroke = {1}, .half_extents = {1}},
                                       {.mode = ASHLAR_BRUSH_PAINT},
                                       {.mode = ASHLAR_BRUSH_SMOOTH, .material = WATER},
                                       {.stroke = {0, ASHLAR_MAX_BRUSH_REACH + 1}}};
    ashlar_world *world = new_smooth_world(ASHLAR_MESHER_MARCHING_CUBES);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ashlar_brush brush = bad[i];
        brush.struct_size = sizeof brush;
        ashlar_edit *edit = begin_edit(world);
        assert_int_equal(ashlar_edit_sculpt(edit, &brush),
                         i + 1 < COUNT_OF(bad) ? ASHLAR_ERROR_ARGUMENT : ASHLAR_ERROR_LIMIT);
        ashlar_edit_cancel(edit);
    }
    ashlar_world_destroy(world);
}

int run_brushes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_that_misses_the_surface_leaves_it_where_it_is),
        cmocka_unit_test(no_mode_moves_a_crossing_outside_its_shape),
        cmocka_unit_test(a_capsule_and_a_rounded_box_have_their_shapes),
        cmocka_unit_test(weak_dabs_add_up_to_a_full_one_and_fade_toward_the_edge),
        cmocka_unit_test(smoothing_turns_a_step_into_a_slope),
        cmocka_unit_test(flattening_cuts_and_fills_to_a_plane_and_spares_blocks),
        cmocka_unit_test(painting_changes_materials_and_no_position),
        cmocka_unit_test(a_brush_does_not_depend_on_chunks_or_on_earlier_commits),
        cmocka_unit_test(bad_brushes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
