#include "surface/scene.h"

#include <math.h>

int seed_count = 1;

ashlar_world *new_smooth_world(ashlar_mesher mesher) {
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .mesh = SIZED(ashlar_mesh_options, .mesher = mesher)));
    set_material(world, WATER, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    set_material(world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    set_material(world, SLAB,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    set_material(world, MIRAGE, SIZED(ashlar_material, .layers = ASHLAR_LAYER_SIGHT));
    return world;
}

static ashlar_box random_box(test_random *random, int32_t size) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = random_int(random, -6, 3);
        box.max[axis] = box.min[axis] + random_int(random, 0, size - 1);
    }
    return box;
}

/* Cells and densities at random, which give every case of marching cubes. */
static void add_noise(ashlar_edit *edit, test_random *random) {
    EACH_POINT (cell, BOX(-3, -2, -2, 2, 2, 2)) {
        const uint8_t density = (uint8_t)random_bits(random);
        const ashlar_box one = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
        assert_ok(ashlar_edit_set_cell(edit, cell, random_bits(random) & 1 ? GRASS : ASHLAR_AIR));
        assert_ok(ashlar_edit_write_channel(edit, &one, ASHLAR_CHANNEL_DENSITY, &density, NULL));
    }
}

ashlar_world *new_scene(ashlar_mesher mesher, test_random *random, uint32_t contents) {
    ashlar_world *world = new_smooth_world(mesher);
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < 6; i++) {
        double center[3];
        double half[3];
        double rotation[4] = {0, 0, 0, 1};
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = random_real(random, -4, 4);
            half[axis] = random_real(random, 1.5, 4);
            rotation[axis] = random_real(random, -1, 1);
        }
        const ashlar_material_id material = i < 4 ? ROCK + i / 2 : ASHLAR_AIR;
        assert_ok(i % 2 ? ashlar_edit_sculpt_sphere(edit, center, half[0] + 1, material)
                        : ashlar_edit_sculpt_box(edit, center, half, rotation, material));
    }
    if (contents & WITH_NOISE) add_noise(edit, random);
    for (int i = 0; contents & WITH_BLOCKS && i < 9; i++) {
        const ashlar_box cells = random_box(random, 4);
        assert_ok(ashlar_edit_fill_box(edit, &cells, (ashlar_material_id)(WATER + i % 3)));
    }
    for (int i = 0; contents & WITH_DOOR && i < 2; i++) {
        ashlar_overlay_id id;
        assert_ok(ashlar_edit_add_overlay(edit,
                                          SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                                .cells = random_box(random, 6),
                                                .material = i ? ROCK : ASHLAR_AIR),
                                          &id));
    }
    commit_edit(edit);
    return world;
}

ashlar_snapshot *draw_world(ashlar_world *world, triangle_mesh *out_drawn) {
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    *out_drawn = (triangle_mesh){0};
    triangle_mesh_add_published(out_drawn, snapshot);
    return snapshot;
}

void get_corners(const triangle_mesh *drawn, size_t first, double out_corners[3][3]) {
    for (size_t i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            out_corners[i][axis] = drawn->corners[first + i].at[axis] / 1024.0;
    }
}

static double triple(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Moller and Trumbore's test. */
double first_entry(const triangle_mesh *drawn, const double origin[3], const double direction[3],
                   double end, double out_normal[3]) {
    double first = INFINITY;
    for (size_t i = 0; i < drawn->count; i += 3) {
        double corners[3][3];
        get_corners(drawn, i, corners);
        double a[3];
        double b[3];
        double s[3];
        for (int k = 0; k < 3; k++) {
            a[k] = corners[1][k] - corners[0][k];
            b[k] = corners[2][k] - corners[0][k];
            s[k] = origin[k] - corners[0][k];
        }
        const double determinant = triple(a, direction, b);
        if (determinant <= 0) continue;
        const double u = triple(s, direction, b) / determinant;
        if (u < -1e-12 || u > 1 + 1e-12) continue;
        const double v = triple(direction, s, a) / determinant;
        const double t = triple(b, s, a) / determinant;
        if (v < -1e-12 || u + v > 1 + 1e-12 || t < 0 || t > end || t >= first) continue;
        first = t;
        const double n[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                             a[0] * b[1] - a[1] * b[0]};
        for (int k = 0; out_normal && k < 3; k++)
            out_normal[k] = n[k] / sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    }
    return first;
}
