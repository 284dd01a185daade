/* Which cells triangles set. */
#include "import/voxelize/reference.h"

#include <math.h>

static const ashlar_voxelize_options fill = {.struct_size = sizeof fill,
                                             .flags = ASHLAR_VOXELIZE_FILL};

static ashlar_snapshot *voxelized(const test_triangle_mesh *mesh,
                                  const ashlar_voxelize_options *options) {
    ashlar_world *world = new_air_world(NULL);
    const ashlar_triangle_soup described = mesh_describe(mesh);
    assert_ok(mesh_voxelize(world, &described, FILLING, options, NULL));
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

/* Holds `cells` against the reference, and returns how many are filled. */
static int check_cells(const test_triangle_mesh *mesh, const ashlar_voxelize_options *options,
                       const ashlar_box *cells) {
    ashlar_snapshot *snapshot = voxelized(mesh, options);
    int filled = 0;
    EACH_POINT (at, cells) {
        const int32_t *by = options->offset;
        const int found = cell_in(snapshot, AT(at[0] + by[0], at[1] + by[1], at[2] + by[2]));
        const int expected = mesh_expect(mesh, at, options->flags & ASHLAR_VOXELIZE_FILL);
        if (found != expected) {
            fail_msg("cell %d %d %d is %d, not %d", at[0], at[1], at[2], found, expected);
        }
        filled += found == FILLING;
    }
    ashlar_snapshot_release(snapshot);
    return filled;
}

/* Nothing but `solid` is set, and all of that is but `hollow`, which may be NULL. */
static void check_box(const test_triangle_mesh *mesh, const ashlar_voxelize_options *options,
                      const ashlar_box *solid, const ashlar_box *hollow) {
    ashlar_snapshot *snapshot = voxelized(mesh, options);
    EACH_POINT (at, BOX(-20, -20, -20, 20, 20, 20)) {
        bool in_solid = true, in_hollow = hollow != NULL;
        for (int axis = 0; axis < 3; axis++) {
            in_solid &= at[axis] >= solid->min[axis] && at[axis] <= solid->max[axis];
            in_hollow = in_hollow && at[axis] >= hollow->min[axis] && at[axis] <= hollow->max[axis];
        }
        assert_int_equal(cell_in(snapshot, at) != ASHLAR_AIR, in_solid && !in_hollow);
    }
    ashlar_snapshot_release(snapshot);
}

/* Coarse lattices make ties of every kind, and the finest makes none. */
static void random_point(test_random *random, int32_t reach, int32_t steps, double out_point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out_point[axis] = (double)random_int(random, -reach * steps, reach * steps) / steps;
    }
}

static const int32_t lattices[] = {1, 2, 4, 1 << 20};

/* Now at the origin, and now near the ends of the world, with chunk borders anywhere. */
static void random_offset(test_random *random, int32_t out_offset[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int32_t far = (ASHLAR_CELL_LIMIT - 1024) * random_int(random, -1, 1);
        out_offset[axis] = far + random_int(random, -4, 4);
    }
}

TEST(a_triangle_in_a_grid_plane_sets_the_cells_behind_it) {
    test_triangle_mesh floor = {0}, ceiling = {0};
    mesh_add_triangle(&floor, POINT(-2, 0, -3), POINT(-2, 0, 3), POINT(2, 0, 3));
    mesh_add_triangle(&floor, POINT(-2, 0, -3), POINT(2, 0, 3), POINT(2, 0, -3));
    check_box(&floor, NULL, BOX(-2, -1, -3, 1, -1, 2), NULL);
    mesh_add_triangle(&ceiling, POINT(-2, 0, -3), POINT(2, 0, 3), POINT(-2, 0, 3));
    mesh_add_triangle(&ceiling, POINT(-2, 0, -3), POINT(2, 0, -3), POINT(2, 0, 3));
    check_box(&ceiling, NULL, BOX(-2, 0, -3, 1, 0, 2), NULL);
}

TEST(a_box_on_the_grid_keeps_its_size) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-16, 0, -3), POINT(16, 16, 5));
    check_box(&mesh, NULL, BOX(-16, 0, -3, 15, 15, 4), BOX(-15, 1, -2, 14, 14, 3));
    check_box(&mesh, &fill, BOX(-16, 0, -3, 15, 15, 4), NULL);
}

TEST(a_shell_that_faces_inward_is_a_cavity) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-18, -18, -18), POINT(18, 18, 18));
    mesh_add_box(&mesh, POINT(16, 16, 16), POINT(-16, -16, -16));
    check_box(&mesh, &fill, BOX(-18, -18, -18, 17, 17, 17), BOX(-16, -16, -16, 15, 15, 15));
}

TEST(parts_that_overlap_repeat_or_share_a_face_are_all_filled) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-9, -9, -9), POINT(9, 4, 9));
    mesh_add_box(&mesh, POINT(-9, -4, -9), POINT(9, 9, 9));
    mesh_add_box(&mesh, POINT(-9, -4, -9), POINT(9, 9, 9));
    mesh_add_box(&mesh, POINT(-9, 9, -9), POINT(9, 19, 9));
    check_box(&mesh, &fill, BOX(-9, -9, -9, 8, 18, 8), NULL);
}

TEST(a_triangle_with_no_area_sets_nothing) {
    test_triangle_mesh mesh = {0};
    mesh_add_triangle(&mesh, POINT(0.5, 0.5, 0.5), POINT(2.5, 1.5, 4.5), POINT(4.5, 2.5, 8.5));
    mesh_add_triangle(&mesh, POINT(0.5, 0.5, 0.5), POINT(0.5, 0.5, 0.5), POINT(0.5, 0.5, 0.5));
    check_box(&mesh, NULL, BOX(0, 0, 0, -1, -1, -1), NULL);
}

TEST(random_triangles_match_the_reference) {
    test_random random = {1};
    for (int round = 0; round < 600; round++) {
        const int32_t reach = round % 50 < 4 ? 18 : 1 + round % 5;
        test_triangle_mesh mesh = {0};
        for (int i = 0; i < 3; i++) {
            double p[3][3];
            for (int j = 0; j < 3; j++) random_point(&random, reach, lattices[round % 4], p[j]);
            const int flat = random_int(&random, 0, 8);
            if (flat < 3) p[1][flat] = p[2][flat] = p[0][flat];
            mesh_add_triangle(&mesh, p[0], p[1], p[2]);
        }
        ashlar_voxelize_options options = {.struct_size = sizeof options};
        random_offset(&random, options.offset);
        check_cells(&mesh, &options,
                    BOX(-reach - 2, -reach - 2, -reach - 2, reach + 1, reach + 1, reach + 1));
    }
}

/* Each passes through the origin or within a few 2^-20 of it, by its middle or by an edge, with
 * products that no double holds. */
TEST(large_triangles_that_graze_a_corner_match_the_reference) {
    test_random random = {2};
    for (int round = 0; round < 300; round++) {
        double p[3][3];
        for (int j = 0; j < 3; j++) random_point(&random, 100, 1 << 20, p[j]);
        for (int axis = 0; axis < 3; axis++) {
            const double miss = round % 4 < 2 ? 0 : random_int(&random, -1, 1) * 0x1p-20;
            p[2][axis] = miss - p[0][axis] - (round % 2 ? p[1][axis] : 0);
        }
        test_triangle_mesh mesh = {0};
        mesh_add_triangle(&mesh, p[0], p[1], p[2]);
        check_cells(&mesh, SIZED(ashlar_voxelize_options, .flags = 0), BOX(-2, -2, -2, 1, 1, 1));
    }
}

/* The first edge crosses x = 0 at z = 2^-49, and so clips a corner of cell (-1, 0, 0). */
TEST(an_edge_that_clips_a_corner_by_less_than_rounding_sets_its_cell) {
    const double n = 0x1p28, subcell = 0x1p-20;
    test_triangle_mesh mesh = {0};
    mesh_add_triangle(&mesh, POINT(-n * subcell, 0.5, -(n + 1) * subcell),
                      POINT((n - 1) * subcell, 0.5, n * subcell), POINT(9, 0.5, -9));
    assert_int_equal(mesh_expect(&mesh, AT(-1, 0, 0), false), 1);
    check_cells(&mesh, SIZED(ashlar_voxelize_options, .flags = 0), BOX(-2, 0, -2, 1, 0, 1));
    mesh.corners[0][2][0] = -9;
    mesh.corners[0][2][2] = 9;
    assert_int_equal(mesh_expect(&mesh, AT(0, 0, -1), false), ASHLAR_AIR);
    check_cells(&mesh, SIZED(ashlar_voxelize_options, .flags = 0), BOX(-2, 0, -2, 1, 0, 1));
}

static double volume_of(double p[4][3]) {
    double volume = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        volume += (p[1][i] - p[0][i]) * ((p[2][j] - p[0][j]) * (p[3][k] - p[0][k]) -
                                         (p[2][k] - p[0][k]) * (p[3][j] - p[0][j]));
    }
    return volume / 6;
}

/* It may face either way. */
static void add_tetrahedron(test_triangle_mesh *mesh, test_random *random, int32_t reach,
                            int32_t steps) {
    double p[4][3];
    do {
        for (int j = 0; j < 4; j++) random_point(random, reach, steps, p[j]);
    } while (fabs(volume_of(p)) < 0.15 * reach * reach * reach);
    for (int j = 0; j < 4; j++) {
        mesh_add_triangle(mesh, p[(j + 1) % 4], p[(j + 2 + j % 2) % 4], p[(j + 3 - j % 2) % 4]);
    }
}

TEST(random_closed_parts_are_filled_where_they_wind) {
    test_random random = {3};
    int filled = 0;
    for (int round = 0; round < 160; round++) {
        const int32_t reach = round % 40 < 3 ? 14 : 5;
        test_triangle_mesh mesh = {0};
        for (int i = 0; i < 2; i++) add_tetrahedron(&mesh, &random, reach, lattices[round % 4]);
        ashlar_voxelize_options options = fill;
        random_offset(&random, options.offset);
        filled += check_cells(&mesh, &options,
                              BOX(-reach - 1, -reach - 1, -reach - 1, reach, reach, reach));
    }
    assert_true(filled > 1000);
}

/* The ridge and the apexes lie on the lines through cells' centres, and on the roofs of chunks. */
TEST(a_crossing_on_the_border_of_two_chunks_counts_once) {
    for (int flipped = 0; flipped < 2; flipped++) {
        const double p[4][3] = {{-6.5, 16, 0.5}, {7.5, 16, 0.5}, {0.5, 0, -7.5}, {0.5, 0, 8.5}};
        test_triangle_mesh mesh = {0};
        for (int j = 0; j < 4; j++) {
            const int odd = (j + flipped) % 2;
            mesh_add_triangle(&mesh, p[(j + 1) % 4], p[(j + 2 + odd) % 4], p[(j + 3 - odd) % 4]);
        }
        mesh_add_box(&mesh, POINT(-3, 50, -3), POINT(3, 53, 3));
        assert_true(check_cells(&mesh, &fill, BOX(-8, -2, -8, 8, 54, 8)) > 200);
    }
}

TEST(the_inside_of_a_large_solid_costs_no_cells) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-40.5, -100.5, -40.5), POINT(40.5, 100.5, 40.5));
    mesh_add_box(&mesh, POINT(-40.5, 200.5, -40.5), POINT(40.5, 300.5, 40.5));
    assert_true(check_cells(&mesh, &fill, BOX(-43, -110, 15, 43, 310, 15)) > 20000);
    ashlar_snapshot *snapshot = voxelized(&mesh, &fill);
    ashlar_chunk_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_chunk_info(snapshot, AT(0, 0, 0), &info));
    assert_int_equal(info.form, ASHLAR_CHUNK_UNIFORM);
    assert_int_equal(info.material, FILLING);
    ashlar_snapshot_release(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_in_a_grid_plane_sets_the_cells_behind_it),
        cmocka_unit_test(a_box_on_the_grid_keeps_its_size),
        cmocka_unit_test(a_shell_that_faces_inward_is_a_cavity),
        cmocka_unit_test(parts_that_overlap_repeat_or_share_a_face_are_all_filled),
        cmocka_unit_test(a_triangle_with_no_area_sets_nothing),
        cmocka_unit_test(random_triangles_match_the_reference),
        cmocka_unit_test(large_triangles_that_graze_a_corner_match_the_reference),
        cmocka_unit_test(an_edge_that_clips_a_corner_by_less_than_rounding_sets_its_cell),
        cmocka_unit_test(random_closed_parts_are_filled_where_they_wind),
        cmocka_unit_test(a_crossing_on_the_border_of_two_chunks_counts_once),
        cmocka_unit_test(the_inside_of_a_large_solid_costs_no_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
