/* The forms that a mesh may take, and those that are refused. */
#include "import/voxelize/reference.h"

#include <math.h>
#include <string.h>

static const ashlar_voxelize_options fill = {.struct_size = sizeof fill,
                                             .flags = ASHLAR_VOXELIZE_FILL};

static ashlar_material_id cell_of(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_material_id material = cell_in(snapshot, cell);
    ashlar_snapshot_release(snapshot);
    return material;
}

static void check_refusal(const ashlar_triangle_soup *mesh, const ashlar_voxelize_options *options,
                          ashlar_status status, const char *cause) {
    ashlar_world *world = new_air_world(NULL);
    const uint64_t version = world_info(world).version;
    ashlar_error error;
    assert_int_equal(mesh_voxelize(world, mesh, 1, options, &error), status);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    assert_int_equal(world_info(world).version, version);
    ashlar_world_destroy(world);
}

static void check_mesh_refusal(const test_triangle_mesh *mesh,
                               const ashlar_voxelize_options *options, ashlar_status status,
                               const char *cause) {
    const ashlar_triangle_soup described = mesh_describe(mesh);
    check_refusal(&described, options, status, cause);
}

static test_triangle_mesh cube(void) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-5, -5, -5), POINT(5, 5, 5));
    return mesh;
}

/* 1.1 / 0.1 is a little over 11, and more so from a float. */
TEST(indexed_floats_at_any_stride_land_on_the_grid_that_they_were_meant_for) {
    const float corners[4][3] = {
        {0, 1.1F, 0}, {0, 1.1F, 0.3F}, {0.7F, 1.1F, 0.3F}, {0.7F, 1.1F, 0}};
    char bytes[1 + 4 * 17];
    for (int i = 0; i < 4; i++) memcpy(bytes + 1 + 17 * i, corners[i], sizeof corners[i]);
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.1));
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_voxelize(edit,
                                   SIZED(ashlar_triangle_soup, .positions = bytes + 1,
                                         .position_stride = 17, .vertex_count = 4,
                                         .indices = indices, .triangle_count = 2),
                                   7, NULL));
    const ashlar_box changed = commit_edit(edit).changed_cells;
    assert_triple(changed.min, 0, 10, 0);
    assert_triple(changed.max, 6, 10, 2);
    assert_int_equal(cell_of(world, AT(3, 10, 1)), 7);
    ashlar_world_destroy(world);
}

TEST(air_carves_and_other_cells_are_left_alone) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-8, -8, -8, 8, 8, 8), 3);
    const test_triangle_mesh mesh = cube();
    ashlar_triangle_soup described = mesh_describe(&mesh);
    described.materials = NULL;
    assert_ok(mesh_voxelize(world, &described, ASHLAR_AIR, &fill, NULL));
    for (int32_t y = -8; y <= 8; y++) {
        assert_int_equal(cell_of(world, AT(0, y, 0)), y >= -5 && y < 5 ? ASHLAR_AIR : 3);
    }
    ashlar_world_destroy(world);
}

TEST(only_the_cells_that_are_set_must_be_known) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(0, 0, 0), POINT(16, 16, 16));
    mesh_add_triangle(&mesh, POINT(0, 0, 0), POINT(9, 16, 0), POINT(0, 16, 9));
    mesh_add_triangle(&mesh, POINT(0, 0, 0), POINT(0, 16, 9), POINT(9, 16, 0));
    const ashlar_triangle_soup described = mesh_describe(&mesh);
    assert_ok(mesh_voxelize(world, &described, 1, &fill, NULL));
    assert_int_equal(mesh_voxelize(world, &described, 1,
                                   SIZED(ashlar_voxelize_options, .offset = {0, 1, 0}), NULL),
                     ASHLAR_ERROR_UNKNOWN_SPACE);
    ashlar_world_destroy(world);
}

TEST(an_empty_mesh_is_closed_and_sets_nothing) {
    ashlar_world *world = new_world(NULL);
    const uint64_t version = world_info(world).version;
    assert_ok(mesh_voxelize(world, SIZED(ashlar_triangle_soup, .positions = NULL), 1, &fill, NULL));
    assert_int_equal(world_info(world).version, version);
    ashlar_world_destroy(world);
}

TEST(a_mesh_may_reach_to_one_cell_from_the_ends_of_the_world) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(5, 5, 5), POINT(-5, -5, -5));
    const ashlar_triangle_soup described = mesh_describe(&mesh);
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        const int32_t far = sign * (ASHLAR_CELL_LIMIT - 6);
        ashlar_voxelize_options options = fill;
        for (int axis = 0; axis < 3; axis++) options.offset[axis] = far;
        ashlar_world *world = new_air_world(NULL);
        assert_ok(mesh_voxelize(world, &described, FILLING, &options, NULL));
        const int32_t last = sign < 0 ? -ASHLAR_CELL_LIMIT : ASHLAR_CELL_LIMIT - 1;
        assert_int_not_equal(cell_of(world, AT(far, last, far)), ASHLAR_AIR);
        assert_int_equal(cell_of(world, AT(far, far, far)), FILLING);
        ashlar_world_destroy(world);
        options.offset[1] += sign;
        check_refusal(&described, &options, ASHLAR_ERROR_ARGUMENT, "beyond the range of cells");
    }
}

TEST(a_surface_that_is_not_closed_is_not_filled) {
    test_triangle_mesh mesh = cube();
    mesh.count--;
    check_mesh_refusal(&mesh, &fill, ASHLAR_ERROR_CORRUPT, "has no other face");
    mesh_add_triangle(&mesh, POINT(-5, -5, 5), POINT(-5, 5, 5), POINT(5, 5, 5));
    check_mesh_refusal(&mesh, &fill, ASHLAR_ERROR_CORRUPT, "wind opposite ways");

    mesh = cube();
    mesh_add_triangle(&mesh, mesh.corners[0][0], mesh.corners[0][1], mesh.corners[0][2]);
    check_mesh_refusal(&mesh, &fill, ASHLAR_ERROR_CORRUPT, "an odd number of faces");

    for (int axis = 0; axis < 3; axis++) {
        mesh = cube();
        mesh.corners[4][1][axis] += 0x1p-20;
        check_mesh_refusal(&mesh, &fill, ASHLAR_ERROR_CORRUPT, "has no other face");
    }
    mesh.count = 1;
    check_mesh_refusal(&mesh, &fill, ASHLAR_ERROR_CORRUPT, "triangle 0 from vertex 0 to 1");
}

TEST(faulty_arguments_are_named) {
    test_triangle_mesh mesh = cube();
    const ashlar_triangle_soup good = mesh_describe(&mesh);
#define CHECK_FIELD(field, value, status, cause)                                                   \
    do {                                                                                           \
        ashlar_triangle_soup bad = good;                                                           \
        bad.field = value;                                                                         \
        check_refusal(&bad, NULL, status, cause);                                                  \
    } while (0)
    CHECK_FIELD(struct_size, 4, ASHLAR_ERROR_ARGUMENT, "struct_size");
    CHECK_FIELD(position_type, 2, ASHLAR_ERROR_ARGUMENT, "position_type");
    CHECK_FIELD(positions, NULL, ASHLAR_ERROR_ARGUMENT, "positions is NULL");
    CHECK_FIELD(position_stride, 23, ASHLAR_ERROR_ARGUMENT, "position_stride");
    CHECK_FIELD(position_stride, SIZE_MAX - 23, ASHLAR_ERROR_ARGUMENT, "position_stride");
    CHECK_FIELD(vertex_count, 35, ASHLAR_ERROR_ARGUMENT, "triangle 11 uses vertex 35");
    CHECK_FIELD(vertex_count, ASHLAR_MAX_VOXELIZE_VERTICES + 1, ASHLAR_ERROR_LIMIT, "vertices");
    CHECK_FIELD(triangle_count, SIZE_MAX, ASHLAR_ERROR_LIMIT, "triangles");
    check_refusal(NULL, NULL, ASHLAR_ERROR_ARGUMENT, "NULL");
    check_refusal(&good, SIZED(ashlar_voxelize_options, .flags = 2), ASHLAR_ERROR_ARGUMENT, "flag");
    check_refusal(&good, SIZED(ashlar_voxelize_options, .reserved = 1), ASHLAR_ERROR_ARGUMENT,
                  "field");
    assert_refused(ashlar_edit_voxelize(NULL, &good, 1, NULL));
    ashlar_world *world = new_air_world(NULL);
    assert_refused(mesh_voxelize(world, &good, ASHLAR_UNKNOWN, NULL, NULL));
    ashlar_world_destroy(world);

    const double bad_values[] = {NAN, INFINITY, -1e300, 0x1p30};
    for (size_t i = 0; i < COUNT_OF(bad_values); i++) {
        mesh.corners[2][1][2] = bad_values[i];
        check_refusal(&good, NULL, ASHLAR_ERROR_ARGUMENT, "vertex 7 ");
    }
    mesh = cube();
    mesh.materials[3] = ASHLAR_UNKNOWN;
    check_refusal(&good, NULL, ASHLAR_ERROR_ARGUMENT, "triangle 3 ");
}

TEST(a_mesh_in_the_wrong_units_is_refused) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(0, 0, 0), POINT(1e5, 1e5, 1e5));
    check_mesh_refusal(&mesh, NULL, ASHLAR_ERROR_LIMIT, "use larger cells");
    mesh.corners[0][0][0] = -2e7;
    check_mesh_refusal(&mesh, NULL, ASHLAR_ERROR_LIMIT, "cells apart");
}

TEST(any_allocation_may_fail) {
    test_triangle_mesh mesh = {0};
    mesh_add_box(&mesh, POINT(-1, -17, -1), POINT(17, 17, 17));
    const ashlar_triangle_soup described = mesh_describe(&mesh);
    ashlar_status status = ASHLAR_ERROR_MEMORY;
    for (int64_t n = 1; status != ASHLAR_OK; n++) {
        test_allocator counter;
        test_allocator_init(&counter);
        ashlar_world *world =
            new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
        counter.refuse = counter.requests + n;
        status = mesh_voxelize(world, &described, FILLING, &fill, NULL);
        assert_true(status == ASHLAR_ERROR_MEMORY || (status == ASHLAR_OK && n > 10));
        assert_int_equal(cell_of(world, AT(8, 8, 8)), status == ASHLAR_OK ? FILLING : ASHLAR_AIR);
        ashlar_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indexed_floats_at_any_stride_land_on_the_grid_that_they_were_meant_for),
        cmocka_unit_test(air_carves_and_other_cells_are_left_alone),
        cmocka_unit_test(only_the_cells_that_are_set_must_be_known),
        cmocka_unit_test(an_empty_mesh_is_closed_and_sets_nothing),
        cmocka_unit_test(a_mesh_may_reach_to_one_cell_from_the_ends_of_the_world),
        cmocka_unit_test(a_surface_that_is_not_closed_is_not_filled),
        cmocka_unit_test(faulty_arguments_are_named),
        cmocka_unit_test(a_mesh_in_the_wrong_units_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
