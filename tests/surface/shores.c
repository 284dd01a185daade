/* Where liquids meet smooth ground, judged by looking at all that is drawn. */
#include "surface/parts.h"
#include "surface/scene.h"

#include <math.h>
#include <stdlib.h>

enum { SEA = MIRAGE + 1 /* Water at level 14. */, MAX_DRAWN = 1 << 14 };

/* Corners are in the order x, up, and the other horizontal axis. */
static struct {
    double corners[3][3];
    bool is_liquid;
} drawn[MAX_DRAWN];
static size_t drawn_count;

typedef struct coast {
    ashlar_world *world;
    int up;
} coast;

static coast new_coast(ashlar_mesher mesher, uint32_t lod, int up) {
    const ashlar_mesh_options *mesh =
        SIZED(ashlar_mesh_options, .mesher = mesher, .level = lod, .coarsest_level = lod,
              .flags = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT);
    const coast made = {new_air_world(SIZED(ashlar_world_options, .mesh = mesh,
                                            .up = up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y)),
                        up};
    set_material(made.world, WATER, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    set_material(made.world, SEA,
                 SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID, .liquid_level = 14));
    return made;
}

static void add_drawn(const coast *on, const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    const ashlar_mesh *mesh;
    assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
    if (!mesh) return;
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &layout));
    ashlar_vertex *vertices = malloc(layout.vertex_count * sizeof *vertices);
    uint32_t *indices = malloc(layout.index_count * sizeof *indices);
    assert_ok(ashlar_mesh_write_buffers(
        mesh, snapshot,
        SIZED(ashlar_buffers, .index_size = 4, .vertices = vertices, .indices = indices,
              .vertex_capacity = layout.vertex_count, .index_capacity = layout.index_count),
        NULL));
    const int axes[3] = {0, on->up, 3 - on->up};
    for (uint32_t i = 0; i < layout.index_count; i += 3, drawn_count++) {
        assert_true(drawn_count < MAX_DRAWN);
        drawn[drawn_count].is_liquid = i >= layout.index_starts[ASHLAR_PASS_LIQUID];
        for (uint32_t k = 0; k < 9; k++) {
            /* Swapping two axes would reverse the winding. */
            const ashlar_vertex *vertex = &vertices[indices[i + (on->up == 2 ? 2 - k / 3 : k / 3)]];
            drawn[drawn_count].corners[k / 3][k % 3] =
                16.0 * chunk[axes[k % 3]] + (double)vertex->position[axes[k % 3]];
        }
    }
    free(vertices);
    free(indices);
}

static void draw(const coast *on) {
    update_world(on->world);
    ashlar_snapshot *snapshot = take_snapshot(on->world);
    drawn_count = 0;
    EACH_POINT (chunk, BOX(-1, -1, -1, 0, 0, 0)) add_drawn(on, snapshot, chunk);
    ashlar_snapshot_release(snapshot);
}

/* The fronts that are seen from far along an axis. */
typedef struct sight {
    double ground;
    double liquid;
    int liquid_count;
} sight;

static sight look_along(int axis, const double point[3]) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    sight seen = {-INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < drawn_count; i++) {
        double area = 0;
        double depth = 0;
        int k = 0;
        for (; k < 3; k++) {
            const double *a = drawn[i].corners[(k + 1) % 3];
            const double *b = drawn[i].corners[(k + 2) % 3];
            const double weight =
                (a[u] - point[u]) * (b[v] - point[v]) - (a[v] - point[v]) * (b[u] - point[u]);
            if (weight <= 0) break;
            area += weight;
            depth += weight * drawn[i].corners[k][axis];
        }
        if (k < 3) continue;
        double *nearest = drawn[i].is_liquid ? &seen.liquid : &seen.ground;
        *nearest = fmax(*nearest, depth / area);
        seen.liquid_count += drawn[i].is_liquid;
    }
    return seen;
}

/* Ground that rises through height -0.5 at x = `start`, and a little along the other axis. It is
 * flooded up to height 0 in a later edit, which must reach the meshes of the dry chunks too. */
static void make_beach(const coast *on, double slope, double start, ashlar_material_id liquid) {
    ashlar_edit *edit = begin_edit(on->world);
    EACH_POINT (at, BOX(-14, -7, -5, 13, 3, 4)) {
        const double depth = slope * (at[0] + 0.5 - start + 0.3 * at[2]) - 1 - at[1];
        const int32_t cell[3] = {at[0], at[on->up], at[3 - on->up]};
        const ashlar_box one = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
        const uint8_t density =
            (uint8_t)(int8_t)fmin(fmax(floor(depth * 32) + (depth > 0), -127), 127);
        assert_ok(ashlar_edit_set_cell(edit, cell, depth > 0 ? ROCK : ASHLAR_AIR));
        assert_ok(ashlar_edit_write_channel(edit, &one, ASHLAR_CHANNEL_DENSITY, &density, NULL));
    }
    commit_edit(edit);
    draw(on);
    const double dry = look_along(1, POINT(start + 0.21, 0, 0.37)).ground;
    ashlar_snapshot *snapshot = take_snapshot(on->world);
    edit = begin_edit(on->world);
    EACH_POINT (at, BOX(-14, -7, -5, 13, -1, 4)) {
        const int32_t cell[3] = {at[0], at[on->up], at[3 - on->up]};
        if (cell_in(snapshot, cell) == ASHLAR_AIR)
            assert_ok(ashlar_edit_set_cell(edit, cell, liquid));
    }
    commit_edit(edit);
    ashlar_snapshot_release(snapshot);
    draw(on);
    assert_true(look_along(1, POINT(start + 0.21, 0, 0.37)).ground == dry);
}

TEST(water_lies_level_and_once_over_all_of_a_beach_that_is_under_it) {
    test_random random = {1};
    for (int trial = 0; trial < 4 * seed_count; trial++) {
        const coast on = new_coast(ASHLAR_MESHER_MARCHING_CUBES + trial % 2, 0, 1 + trial / 2 % 2);
        const ashlar_material_id liquid = trial % 3 ? SEA : WATER;
        const double level = liquid == SEA ? -0.125 : 0;
        make_beach(&on, trial % 4 < 3 ? random_real(&random, 0.12, 0.2) : 0.7, -3, liquid);
        int wet = 0;
        for (int i = 0; i < 150; i++) {
            const sight seen =
                look_along(1, POINT(random_real(&random, -6, 3), 0, random_real(&random, -2, 2)));
            assert_true(seen.liquid <= level + 1e-9);
            if (seen.ground > level - 0.05) continue;
            assert_near(seen.liquid, level, 0.04);
            assert_int_equal(seen.liquid_count, 1);
            wet++;
        }
        assert_in_range(wet, 20, 140);
        ashlar_world_destroy(on.world);
    }
}

/* Looks along `axis` at each step of a line along x, and checks that what is seen never jumps. */
static void check_closed(int axis, const double from[3], double length) {
    int liquids = 0;
    double last = 0;
    const int steps = (int)(length * 16);
    for (int i = 0; i < steps; i++) {
        const sight seen = look_along(axis, POINT(from[0] + i / 16.0, from[1], from[2]));
        const double nearest = fmax(seen.ground, seen.liquid);
        if (i > 0) assert_near(nearest, last, 0.11);
        last = nearest;
        liquids += seen.liquid > seen.ground;
    }
    assert_in_range(liquids, 1, steps - 1);
}

TEST(no_gap_shows_on_a_flat_beach_or_at_a_coarse_level) {
    for (uint32_t trial = 0; trial < 4; trial++) {
        const coast on = new_coast(ASHLAR_MESHER_MARCHING_CUBES + trial % 2, trial % 3, 1);
        make_beach(&on, trial == 0 ? 0.02 : 0.2, -3, SEA);
        check_closed(1, POINT(-7.003, 0, 0.37), 14);
        ashlar_world_destroy(on.world);
    }
}

TEST(a_pool_and_a_waterfall_leave_no_gap_and_stay_behind_their_walls) {
    EACH_MESHER(mesher) {
        const coast on = new_coast(mesher, 0, 1);
        fill_box(on.world, BOX(-6, -4, -3, 2, -1, 1), ROCK);
        fill_box(on.world, BOX(-2, -2, -2, 1, -1, 1), WATER);
        draw(&on);
        check_closed(1, POINT(-4.003, 0, -0.37), 6.4);
        check_closed(2, POINT(-4.003, -0.87, 0), 4);
        for (int i = 0; i < 20; i++) {
            const sight seen = look_along(1, POINT(-3.503 + i / 10.0, 0, -0.37));
            assert_near(fmax(seen.ground, seen.liquid), 0, 0.04);
        }
        assert_int_equal(look_along(1, POINT(2.6, 0, -0.37)).liquid_count, 0);
        assert_int_equal(look_along(2, POINT(-2.2, -0.87, 0)).liquid_count, 1);
        assert_int_equal(look_along(2, POINT(-2.2, -2.1, 0)).liquid_count, 1);
        ashlar_world_destroy(on.world);
    }
}

int run_shores(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_lies_level_and_once_over_all_of_a_beach_that_is_under_it),
        cmocka_unit_test(no_gap_shows_on_a_flat_beach_or_at_a_coarse_level),
        cmocka_unit_test(a_pool_and_a_waterfall_leave_no_gap_and_stay_behind_their_walls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
