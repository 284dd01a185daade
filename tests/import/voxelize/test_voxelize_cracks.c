/* Filling closed surfaces that have T-junctions. */
#include "import/voxelize/reference.h"

#include <math.h>
#include <string.h>

static const ashlar_voxelize_options fill = {.struct_size = sizeof fill,
                                             .flags = ASHLAR_VOXELIZE_FILL};

static double to_subcell(double value) {
    return round(value * 0x1p20) * 0x1p-20;
}

/* Splits one triangle in two at a point of an edge, and leaves its neighbour whole. */
static void split(test_triangle_mesh *mesh, size_t triangle, int edge, double along) {
    double (*corners)[3] = mesh->corners[triangle];
    double *end = corners[(edge + 1) % 3], point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = corners[edge][axis] + along * (end[axis] - corners[edge][axis]);
    }
    mesh_add_triangle(mesh, point, end, corners[(edge + 2) % 3]);
    memcpy(end, point, sizeof point);
}

static void split_at_random(test_triangle_mesh *mesh, test_random *random, size_t count,
                            bool in_halves) {
    while (mesh->count < count) {
        const size_t triangle = (size_t)random_int(random, 0, (int32_t)mesh->count - 1);
        const int edge = random_int(random, 0, 2);
        split(mesh, triangle, edge, in_halves ? 0.5 : random_real(random, 0.2, 0.8));
    }
}

static void turn_at_random(test_triangle_mesh *mesh, test_random *random) {
    for (int axis = 0; axis < 3; axis++) {
        const double angle = random_real(random, 0, 6);
        for (size_t i = 0; i < 3 * mesh->count; i++) {
            double *corner = mesh->corners[i / 3][i % 3];
            const double u = corner[axis], v = corner[(axis + 1) % 3];
            corner[axis] = u * cos(angle) - v * sin(angle);
            corner[(axis + 1) % 3] = u * sin(angle) + v * cos(angle);
        }
    }
}

/* As a file with this many decimals would. */
static void round_corners(test_triangle_mesh *mesh, int decimals) {
    const double scale = pow(10, decimals);
    for (size_t i = 0; i < 9 * mesh->count; i++) {
        double *value = &mesh->corners[i / 9][i / 3 % 3][i % 3];
        *value = to_subcell(round(*value * scale) / scale);
    }
}

/* Holds `cells` against the reference, and returns how many are filled. */
static int check_fill(const test_triangle_mesh *mesh, const ashlar_box *cells) {
    ashlar_world *world = new_air_world(NULL);
    const ashlar_triangle_soup described = mesh_describe(mesh);
    ashlar_error error;
    if (mesh_voxelize(world, &described, FILLING, &fill, &error)) fail_msg("%s", error.message);
    ashlar_snapshot *snapshot = take_snapshot(world);
    int filled = 0;
    EACH_POINT (at, cells) {
        assert_int_equal(cell_in(snapshot, at), mesh_expect(mesh, at, true));
        filled += cell_in(snapshot, at) == FILLING;
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return filled;
}

static ashlar_error refusal_of(const test_triangle_mesh *mesh) {
    ashlar_world *world = new_air_world(NULL);
    const ashlar_triangle_soup described = mesh_describe(mesh);
    ashlar_error error;
    assert_int_equal(mesh_voxelize(world, &described, FILLING, &fill, &error),
                     ASHLAR_ERROR_CORRUPT);
    assert_non_null(strstr(error.message, "not closed"));
    ashlar_world_destroy(world);
    return error;
}

static test_triangle_mesh cube(void) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-4, -4, -4), POINT(4, 4, 4));
    return mesh;
}

TEST(a_cube_is_filled_however_its_faces_are_divided) {
    test_random random = {1};
    for (int round = 0; round < 40; round++) {
        test_triangle_mesh mesh = cube();
        split_at_random(&mesh, &random, 13 + 2 * (size_t)round, round % 2);
        round_corners(&mesh, 9);
        assert_int_equal(check_fill(&mesh, BOX(-5, -5, -5, 4, 4, 4)), 6 * 6 * 6);
    }
}

TEST(vertices_that_rounding_took_off_their_edges_still_close_them) {
    test_random random = {2};
    for (int round = 0; round < 40; round++) {
        test_triangle_mesh mesh = cube();
        if (round % 4 == 0) mesh_add_box(&mesh, POINT(-4, -4, -4), POINT(4, 4, 4));
        split_at_random(&mesh, &random, MAX_TRIANGLES, round % 3 == 0);
        turn_at_random(&mesh, &random);
        round_corners(&mesh, 5 + round % 3);
        assert_true(check_fill(&mesh, BOX(-8, -8, -8, 7, 7, 7)) > 150);
    }
}

/* Triangles 0 and 1 share their diagonal. Each divides it, at all but the same point. */
TEST(two_sides_may_divide_an_edge_a_subcell_apart) {
    for (int axis = 0; axis < 3; axis++) {
        test_triangle_mesh mesh = cube();
        split(&mesh, 0, 2, 0.5);
        split(&mesh, 1, 0, 0.5);
        mesh.corners[1][1][axis] += 0x1p-20;
        mesh.corners[13][0][axis] += 0x1p-20;
        assert_true(check_fill(&mesh, BOX(-6, -6, -6, 5, 5, 5)) >= 6 * 6 * 6);
    }
}

/* Rounding is a large part of the distance to the corner, so it turns the short edge there. */
TEST(t_junctions_may_be_very_close_to_corners) {
    test_random random = {6};
    for (int round = 0; round < 100; round++) {
        test_triangle_mesh mesh = cube();
        for (int i = 0; i <= round % 10; i++) {
            const size_t triangle = (size_t)random_int(&random, 0, (int32_t)mesh.count - 1);
            const int edge = random_int(&random, 0, 2);
            const double along = pow(10, random_real(&random, -6.5, -4));
            split(&mesh, triangle, edge, i % 2 ? along : 1 - along);
        }
        turn_at_random(&mesh, &random);
        round_corners(&mesh, 5);
        assert_true(check_fill(&mesh, BOX(-8, -8, -8, 7, 7, 7)) > 150);
        mesh_add_triangle(&mesh, mesh.corners[0][0], POINT(9, 1, 0), POINT(9, 0, 1));
        refusal_of(&mesh);
    }
}

/* A cone without its base. Each edge of the rim is shorter than the widest crack. */
TEST(a_hole_with_very_short_edges_is_refused) {
    for (int doublings = 0; doublings < 4; doublings++) {
        const double radius = 0x1p-13 * (1 << doublings);
        test_triangle_mesh mesh = {0};
        double rim[MAX_TRIANGLES][3] = {{0}};
        for (int i = 0; i < MAX_TRIANGLES; i++) {
            rim[i][0] = to_subcell(radius * cos(i * 6.283185307179586 / MAX_TRIANGLES));
            rim[i][2] = to_subcell(radius * sin(i * 6.283185307179586 / MAX_TRIANGLES));
        }
        for (int i = 0; i < MAX_TRIANGLES; i++) {
            mesh_add_triangle(&mesh, rim[i], POINT(0, 4, 0), rim[(i + 1) % MAX_TRIANGLES]);
        }
        refusal_of(&mesh);
    }
}

/* The diagonals of the top and bottom run through the centres of columns, and so do the cracks. */
TEST(a_fill_does_not_leak_through_a_crack) {
    const double heights[] = {15, 15.25, 15.75, 16};
    for (int round = 0; round < 128; round++) {
        test_triangle_mesh mesh = {0};
        mesh_add_box(&mesh, POINT(0, -16, 0), POINT(4, heights[round % 4], 4));
        mesh_add_box(&mesh, POINT(0, 50, 0), POINT(4, 52, 4));
        const size_t triangle = 4 + (size_t)round / 4 % 4;
        const int diagonal = triangle % 2 ? 0 : 2;
        split(&mesh, triangle, diagonal, 0.5);
        double *moved = mesh.corners[triangle][(diagonal + 1) % 3];
        moved[0] += round & 16 ? 0x1p-18 : -0x1p-18;
        if (round & 32) moved[1] += round & 64 ? 0x1p-18 : -0x1p-18;
        memcpy(mesh.corners[24][0], moved, sizeof(double[3]));
        assert_true(check_fill(&mesh, BOX(0, -20, 0, 3, 54, 3)) >= 2 * 2 * 29);
    }
}

TEST(a_hole_or_a_flipped_face_among_t_junctions_is_refused) {
    test_random random = {3};
    for (int round = 0; round < 200; round++) {
        test_triangle_mesh mesh = cube();
        split_at_random(&mesh, &random, 40, round % 3 == 0);
        if (round % 2) turn_at_random(&mesh, &random);
        round_corners(&mesh, 6);
        const test_triangle_mesh whole = mesh;
        memcpy(mesh.corners[39][0], whole.corners[39][1], sizeof(double[3]));
        memcpy(mesh.corners[39][1], whole.corners[39][0], sizeof(double[3]));
        refusal_of(&mesh);
        mesh.count--;
        refusal_of(&mesh);
    }
}

TEST(a_crack_that_rounding_cannot_explain_is_a_hole) {
    test_triangle_mesh mesh = cube();
    split(&mesh, 0, 2, 0.5);
    mesh.corners[0][0][0] = mesh.corners[12][0][0] = -4 + 0x1p-12;
    refusal_of(&mesh);
}

TEST(the_message_names_the_hole_and_not_a_t_junction) {
    test_random random = {4};
    test_triangle_mesh mesh = cube();
    split_at_random(&mesh, &random, 40, false);
    mesh_add_triangle(&mesh, POINT(9, 0, 0), POINT(9, 1, 0), POINT(9, 0, 1));
    assert_non_null(strstr(refusal_of(&mesh).message, "the edge of triangle 40 "));
}

/* A double cone. Each face above is divided on one side, so all the cracks meet at the apex. */
TEST(thousands_of_cracks_may_meet_at_a_vertex) {
    enum { SIDES = 3000, TOP = 2 * SIDES, BOTTOM };
    static float positions[2 * SIDES + 2][3] = {[TOP] = {0, 8, 0}, [BOTTOM] = {0, -8, 0}};
    static uint32_t indices[SIDES][9];
    for (uint32_t i = 0; i < SIDES; i++) {
        const double angle = i * 6.283185307179586 / SIDES;
        const double rim[3] = {8 * cos(angle), 0, 8 * sin(angle)};
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = (float)rim[axis];
            positions[SIDES + i][axis] = (float)(0.3 * rim[axis] + 0.7 * positions[TOP][axis]);
        }
        const uint32_t next = (i + 1) % SIDES, middle = SIDES + i;
        const uint32_t faces[9] = {i, middle, next, middle, TOP, next, i, next, BOTTOM};
        memcpy(indices[i], faces, sizeof faces);
    }
    const ashlar_triangle_soup mesh = {.struct_size = sizeof mesh,
                                       .positions = positions,
                                       .vertex_count = COUNT_OF(positions),
                                       .indices = &indices[0][0],
                                       .triangle_count = 3 * (size_t)SIDES};
    ashlar_world *world = new_air_world(NULL);
    assert_ok(mesh_voxelize(world, &mesh, FILLING, &fill, NULL));
    ashlar_snapshot *snapshot = take_snapshot(world);
    EACH_POINT (at, BOX(-9, -9, -9, 8, 8, 8)) {
        const double outside = hypot(at[0] + 0.5, at[2] + 0.5) + fabs(at[1] + 0.5) - 8;
        if (outside < 0) assert_int_equal(cell_in(snapshot, at), FILLING);
        if (outside > 1.25) assert_int_equal(cell_in(snapshot, at), ASHLAR_AIR);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(any_allocation_may_fail_while_cracks_are_sealed) {
    test_random random = {5};
    test_triangle_mesh mesh = cube();
    split_at_random(&mesh, &random, 40, false);
    turn_at_random(&mesh, &random);
    const ashlar_triangle_soup described = mesh_describe(&mesh);
    ashlar_status status = ASHLAR_ERROR_MEMORY;
    for (int64_t n = 1; status != ASHLAR_OK; n++) {
        test_allocator counter;
        test_allocator_init(&counter);
        ashlar_world *world =
            new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
        counter.refuse = counter.requests + n;
        status = mesh_voxelize(world, &described, FILLING, &fill, NULL);
        assert_true(status == ASHLAR_ERROR_MEMORY || status == ASHLAR_OK);
        ashlar_snapshot *snapshot = take_snapshot(world);
        assert_int_equal(cell_in(snapshot, AT(0, 0, 0)),
                         status == ASHLAR_OK ? FILLING : ASHLAR_AIR);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_is_filled_however_its_faces_are_divided),
        cmocka_unit_test(vertices_that_rounding_took_off_their_edges_still_close_them),
        cmocka_unit_test(two_sides_may_divide_an_edge_a_subcell_apart),
        cmocka_unit_test(t_junctions_may_be_very_close_to_corners),
        cmocka_unit_test(a_hole_with_very_short_edges_is_refused),
        cmocka_unit_test(a_fill_does_not_leak_through_a_crack),
        cmocka_unit_test(a_hole_or_a_flipped_face_among_t_junctions_is_refused),
        cmocka_unit_test(a_crack_that_rounding_cannot_explain_is_a_hole),
        cmocka_unit_test(the_message_names_the_hole_and_not_a_t_junction),
        cmocka_unit_test(thousands_of_cracks_may_meet_at_a_vertex),
        cmocka_unit_test(any_allocation_may_fail_while_cracks_are_sealed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
