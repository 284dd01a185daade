/* What smooth meshes keep of a shape, and what their vertices carry. */
#include "mesh/lod_octants.h"
#include "mesh/triangle_mesh.h"

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846
#define MARCHING ASHLAR_MESHER_MARCHING_CUBES
#define DUAL ASHLAR_MESHER_DUAL_CONTOURING

/* All within `span` cells of the origin. */
static triangle_mesh surface_of(const ashlar_world *world, ashlar_mesher mesher, uint32_t span,
                                uint8_t lod) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    lod_octants octants;
    memset(octants.lods, lod, sizeof octants.lods);
    triangle_mesh all = {0};
    for (int which = 0; which < 8; which++) {
        ashlar_mesh *mesh = lod_octants_build(
            &octants, snapshot,
            SIZED(ashlar_mesh_options, .mesher = mesher, .span = span, .level = lod), which);
        triangle_mesh_add(&all, mesh);
        ashlar_mesh_release(mesh);
    }
    ashlar_snapshot_release(snapshot);
    return all;
}

static ashlar_world *ball_world(const ashlar_world_options *options, const double center[3],
                                double radius) {
    ashlar_world *world = new_air_world(options);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_sculpt_sphere(edit, center, radius, 1));
    commit_edit(edit);
    return world;
}

static ashlar_mesh *mesh_at_origin(const ashlar_world *world, const ashlar_mesh_options *options) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_mesh *mesh = build_at(snapshot, AT(0, 0, 0), options, NULL);
    ashlar_snapshot_release(snapshot);
    return mesh;
}

/* The error is of second order, so it falls by four as the radius doubles. */
TEST(the_volume_of_a_sphere_converges) {
    for (int radius = 4; radius <= 32; radius *= 2) {
        ashlar_world *world = ball_world(NULL, POINT(0.3, -0.2, 0.9), radius);
        for (ashlar_mesher mesher = MARCHING; mesher <= DUAL; mesher++) {
            triangle_mesh all = surface_of(world, mesher, 64, 0);
            assert_near(triangle_mesh_volume(&all) / (4 * PI / 3 * pow(radius, 3)), 1,
                        0.7 / radius / radius);
            assert_int_equal(triangle_mesh_count_split_normals(&all), 0);
            for (size_t i = 0; i < all.count; i++) {
                const triangle_mesh_corner *c = &all.corners[i];
                const double outward = ((c->at[0] / 1024.0 - 0.3) * c->normal[0] +
                                        (c->at[1] / 1024.0 + 0.2) * c->normal[1] +
                                        (c->at[2] / 1024.0 - 0.9) * c->normal[2]);
                assert_near(outward, radius, 0.1 + 0.002 * radius);
            }
            triangle_mesh_clear(&all);
        }
        ashlar_world_destroy(world);
    }
}

/* By the matrix of the unit quaternion, which the brush does not use. */
static void turn(const double q[4], const double from[3], double out[3]) {
    const double size = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        out[i] = from[i] + 2 / size *
                               (-(q[j] * q[j] + q[k] * q[k]) * from[i] +
                                (q[i] * q[j] - q[k] * q[3]) * from[j] +
                                (q[i] * q[k] + q[j] * q[3]) * from[k]);
    }
}

static double worst_corner(const triangle_mesh *all, const double center[3],
                           const double rotation[4], double half) {
    double worst = 0;
    EACH_POINT (at, BOX(0, 0, 0, 1, 1, 1)) {
        double corner[3];
        turn(rotation,
             POINT(half * (2 * at[0] - 1), half * (2 * at[1] - 1), half * (2 * at[2] - 1)), corner);
        for (int axis = 0; axis < 3; axis++) corner[axis] += center[axis];
        worst = fmax(worst, triangle_mesh_distance(all, corner));
    }
    return worst;
}

TEST(dual_contouring_keeps_the_corners_of_a_turned_cube) {
    test_random random = {4};
    for (int round = 0; round < 20; round++) {
        double rotation[4] = {0, round == 1 ? tan(PI / 8) : 0, 0, 1};
        double center[3];
        for (int i = 0; round > 1 && i < 4; i++) rotation[i] = random_real(&random, -1, 1);
        for (int axis = 0; axis < 3; axis++) center[axis] = random_real(&random, -8, 8);
        const double half = random_real(&random, 6, 9);
        ashlar_world *world = new_air_world(NULL);
        ashlar_edit *edit = begin_edit(world);
        assert_ok(ashlar_edit_sculpt_box(edit, center, POINT(half, half, half), rotation, 1));
        commit_edit(edit);

        triangle_mesh rounded = surface_of(world, MARCHING, 32, 0);
        assert_true(worst_corner(&rounded, center, rotation, half) > 0.4);
        triangle_mesh_clear(&rounded);
        for (uint8_t lod = 0; lod < 2; lod++) {
            triangle_mesh sharp = surface_of(world, DUAL, 32, lod);
            assert_near(worst_corner(&sharp, center, rotation, half), 0, lod ? 0.125 : 0.0625);
            assert_near(triangle_mesh_volume(&sharp) / pow(2 * half, 3), 1, 0.005);
            assert_int_equal(triangle_mesh_match_edges(&sharp).unmatched, 0);
            triangle_mesh_clear(&sharp);
        }
        ashlar_world_destroy(world);
    }
}

/* The cells make stairs four long, whose own normals are 14 degrees off, or far more. */
TEST(coarse_normals_without_density_follow_the_slope) {
    ashlar_world *world = new_air_world(NULL);
    for (int32_t x = -20; x < 40; x += 4)
        fill_box(world, BOX(x, -20, -20, x + 3, 5 + x / 4, 40), 1);
    ashlar_mesh *mesh =
        mesh_at_origin(world, SIZED(ashlar_mesh_options, .mesher = MARCHING, .level = 1));
    triangle_mesh all = {0};
    triangle_mesh_add(&all, mesh);
    assert_true(all.count > 0);
    for (size_t i = 0; i < all.count; i++)
        assert_near(atan2f(-all.corners[i].normal[0], all.corners[i].normal[1]), atan(0.25), 0.15);
    triangle_mesh_clear(&all);
    ashlar_mesh_release(mesh);
    ashlar_world_destroy(world);
}

typedef struct triangles {
    const ashlar_vertex *vertices;
    const uint32_t *indices;
    size_t vertex_count;
    size_t index_count;
} triangles;

static triangles triangles_of(const ashlar_mesh *mesh) {
    triangles lent;
    assert_ok(ashlar_mesh_get_triangles(mesh, &lent.vertices, &lent.vertex_count, &lent.indices,
                                        &lent.index_count));
    assert_true(lent.index_count > 0);
    return lent;
}

/* Rock up to y = 5, with these densities at y = 5 and y = 6. */
static double height_for(int8_t below, int8_t above, ashlar_mesher mesher, uint32_t lod) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_fill_box(edit, BOX(-20, -20, -20, 35, 5, 35), 1));
    assert_ok(ashlar_edit_write_channel(edit, BOX(-20, 5, -20, 35, 6, 35), ASHLAR_CHANNEL_DENSITY,
                                        (const int8_t[2]){below, above},
                                        (const int64_t[3]){0, 1, 0}));
    commit_edit(edit);
    ashlar_mesh *mesh =
        mesh_at_origin(world, SIZED(ashlar_mesh_options, .mesher = mesher, .level = lod));
    const ashlar_mesh_info info = info_of(mesh);
    assert_true(info.bounds_min[1] == info.bounds_max[1]);
    ashlar_mesh_release(mesh);
    ashlar_world_destroy(world);
    return info.bounds_min[1];
}

TEST(cells_give_the_sign_and_an_agreeing_density_the_magnitude) {
    for (uint32_t lod = 0; lod <= 3; lod += 3) {
        for (ashlar_mesher mesher = MARCHING; mesher <= DUAL; mesher++) {
            assert_near(height_for(0, 0, mesher, lod), 6, 0);
            assert_near(height_for(10, -30, mesher, lod), 5.75, 0);
            assert_near(height_for(-10, 30, mesher, lod), 6, 0);
            assert_near(height_for(127, -128, mesher, lod), 6, 0);
            assert_near(height_for(-5, -43, mesher, lod), 5.5 + 127.0 / 170, 0.001);
        }
    }
}

TEST(vertices_carry_material_texture_and_shade) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 2, SIZED(ashlar_material, .textures = {10, 11, 12, 13, 14, 15}));
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_fill_box(edit, BOX(-20, -20, -20, 35, 3, 35), 1));
    assert_ok(ashlar_edit_fill_box(edit, BOX(10, -20, -20, 35, 30, 35), 2));
    assert_ok(ashlar_edit_write_channel(edit, BOX(-20, 4, -20, 9, 30, 35), ASHLAR_CHANNEL_LIGHT,
                                        &(uint8_t){77}, (const int64_t[3]){0}));
    commit_edit(edit);
    for (uint32_t trial = 0; trial < 4; trial++) {
        const uint32_t flags = trial / 2 ? ASHLAR_MESH_LIGHT | ASHLAR_MESH_OCCLUSION : 0;
        ashlar_mesh *mesh = mesh_at_origin(
            world, SIZED(ashlar_mesh_options, .mesher = MARCHING + trial % 2, .flags = flags));
        const triangles lent = triangles_of(mesh);
        for (size_t i = 0; i < lent.vertex_count; i++) {
            const ashlar_vertex *vertex = &lent.vertices[i];
            const bool on_floor = vertex->position[0] < 8;
            const bool on_wall = vertex->position[1] > 6;
            assert_int_equal(vertex->light, flags ? 77 : 255);
            if (flags && vertex->position[0] > 9.25F && vertex->position[1] < 4.75F)
                assert_true(vertex->ambient < 200);
            if (!on_floor && !on_wall) continue;
            assert_int_equal(vertex->ambient, 255);
            assert_int_equal(vertex->material, on_floor ? 1 : 2);
            assert_int_equal(vertex->texture, on_floor ? 0 : 10);
            assert_near(on_floor ? vertex->normal[1] : -vertex->normal[0], 1, 0);
            assert_near(vertex->uv[0], vertex->position[on_floor ? 0 : 2], 0);
            assert_near(vertex->uv[1], on_floor ? vertex->position[2] : -vertex->position[1], 0);
        }
        ashlar_mesh_release(mesh);
    }
    ashlar_world_destroy(world);
}

/* A skirt's top is on the sphere, its hem is that deep in it, and it faces out of its mesh. */
TEST(skirts_hang_in_the_border_and_never_collide) {
    ashlar_world *world = ball_world(NULL, POINT(0.5, 0.5, 0.5), 12);
    for (ashlar_mesher mesher = MARCHING; mesher <= DUAL; mesher++) {
        ashlar_mesh *bare = mesh_at_origin(world, SIZED(ashlar_mesh_options, .mesher = mesher));
        ashlar_mesh *mesh =
            mesh_at_origin(world, SIZED(ashlar_mesh_options, .mesher = mesher, .skirt_depth = 3));
        const triangles lent = triangles_of(mesh);
        const size_t first = lent.index_count - info_of(mesh).skirt_index_count;
        assert_int_equal(first, triangles_of(bare).index_count);
        double areas[3] = {0};
        for (size_t i = first; i < lent.index_count; i += 3) {
            const float *a = lent.vertices[lent.indices[i]].position;
            const float *b = lent.vertices[lent.indices[i + 1]].position;
            const float *c = lent.vertices[lent.indices[i + 2]].position;
            assert_near(hypot(hypot(c[0] - 0.5, c[1] - 0.5), c[2] - 0.5), 9, 0.05);
            for (int u = 0, v = 1; u < 3; u++, v = (v + 1) % 3)
                areas[3 - u - v] +=
                    ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])) / 2;
        }
        for (int axis = 0; axis < 3; axis++) assert_near(areas[axis], -PI / 4 * (144 - 81), 0.5);

        ashlar_triangle_collider *collider;
        const ashlar_collider_triangle *solid;
        size_t count;
        assert_ok(ashlar_triangle_collider_create(mesh, &collider));
        assert_ok(ashlar_triangle_collider_get_triangles(collider, &solid, &count));
        assert_int_equal(3 * count, first);
        ashlar_triangle_collider_destroy(collider);
        ashlar_mesh_release(mesh);
        ashlar_mesh_release(bare);
    }
    ashlar_world_destroy(world);
}

/* A closed surface with no handle has V - E + F = 2, if each point is there once. */
TEST(a_collider_is_the_welded_surface) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_sculpt_box(edit, POINT(16.2, 15.9, 16.1), POINT(7, 7, 7), NULL, 9));
    commit_edit(edit);
    ashlar_mesh *mesh =
        mesh_at_origin(world, SIZED(ashlar_mesh_options, .mesher = DUAL, .span = 32));
    ashlar_triangle_collider *collider;
    assert_ok(ashlar_triangle_collider_create(mesh, &collider));
    ashlar_world_destroy(world);

    const float *points;
    const ashlar_collider_triangle *solid;
    size_t point_count;
    size_t count;
    assert_ok(ashlar_triangle_collider_get_points(collider, &points, &point_count));
    assert_ok(ashlar_triangle_collider_get_triangles(collider, &solid, &count));
    const triangles lent = triangles_of(mesh);
    assert_int_equal(3 * count, lent.index_count);
    assert_true(point_count < lent.vertex_count);
    assert_int_equal(point_count - count / 2, 2);
    for (size_t i = 0; i < lent.index_count; i++) {
        assert_int_equal(solid[i / 3].material, 9);
        assert_memory_equal(points + (size_t)3 * solid[i / 3].points[i % 3],
                            lent.vertices[lent.indices[i]].position, 3 * sizeof(float));
    }
    assert_refused(ashlar_triangle_collider_get_points(collider, NULL, &count));
    assert_refused(ashlar_triangle_collider_get_triangles(collider, &solid, NULL));
    assert_refused(ashlar_triangle_collider_create(mesh, NULL));
    ashlar_triangle_collider_destroy(collider);
    ashlar_mesh_release(mesh);
}

TEST(only_smooth_meshes_make_colliders) {
    ashlar_world *world = ball_world(NULL, POINT(8, 8, 8), 3);
    ashlar_mesh *blocks = mesh_at_origin(world, NULL);
    ashlar_triangle_collider *collider;
    assert_refused(ashlar_triangle_collider_create(blocks, &collider));
    assert_ok(ashlar_triangle_collider_create(NULL, &collider));
    assert_null(collider);
    ashlar_mesh_release(blocks);
    ashlar_world_destroy(world);
}

TEST(water_and_shapes_stay_blocks_beside_the_surface) {
    ashlar_world *world = ball_world(NULL, POINT(5, 5, 5), 3);
    set_material(world, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    set_material(world, 3,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .mesher = MARCHING, .flags = ASHLAR_MESH_OCCLUSION);
    ashlar_mesh *dry = mesh_at_origin(world, options);
    fill_box(world, BOX(10, 4, 4, 13, 5, 5), 2);
    set_cell(world, AT(5, 12, 5), 3);
    ashlar_mesh *mesh = mesh_at_origin(world, options);
    const ashlar_mesh_info info = info_of(mesh);
    assert_int_equal(info.quad_starts[(size_t)6 * ASHLAR_PASS_LIQUID], 0);
    assert_int_equal(info.quad_starts[(size_t)6 * ASHLAR_MESH_PASSES], 6);
    assert_int_equal(info.facet_starts[ASHLAR_MESH_PASSES], 6);
    assert_near(info.bounds_max[0], 14, 0);
    assert_near(info.bounds_max[1], 12.5, 0);
    assert_near(info.bounds_min[2], 2, 0.1);
    const triangles lent = triangles_of(mesh);
    assert_int_equal(lent.index_count, triangles_of(dry).index_count);
    assert_memory_equal(lent.vertices, triangles_of(dry).vertices,
                        lent.vertex_count * sizeof *lent.vertices);
    ashlar_mesh_release(mesh);
    ashlar_mesh_release(dry);
    ashlar_world_destroy(world);
}

/* Or an edit there would leave it out of date. */
TEST(a_mesh_reads_nothing_outside_its_footprint) {
    test_random random = {9};
    for (uint32_t round = 0; round < 48; round++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = round % 4, .level = round / 4 % 3,
                  .flags = round / 12 % 2 * 3, .skirt_depth = round / 24 * 3);
        ashlar_world *world =
            new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
        ashlar_edit *edit = begin_edit(world);
        for (int i = 0; i < 6; i++) {
            double numbers[7];
            for (int k = 0; k < 7; k++) numbers[k] = random_real(&random, k < 3 ? -2 : -18, 18);
            assert_ok(ashlar_edit_sculpt_box(edit, numbers, POINT(6, 5, 7), numbers + 3, 1));
        }
        assert_ok(ashlar_edit_fill_box(edit, BOX(-8, -8, -8, 24, 3, 9), 2));
        commit_edit(edit);
        ashlar_mesh *before = mesh_at_origin(world, options);
        ashlar_footprint footprint;
        assert_ok(ashlar_mesh_get_footprint(options, &footprint));
        edit = begin_edit(world);
        for (int face = 0; face < 6; face++) {
            ashlar_box beyond = *BOX(-16, -16, -16, 31, 31, 31);
            if (face & 1) beyond.min[face / 2] = 16 + (int32_t)footprint.above[face / 2];
            if (!(face & 1)) beyond.max[face / 2] = -1 - (int32_t)footprint.below[face / 2];
            assert_ok(
                ashlar_edit_fill_box(edit, &beyond, (ashlar_material_id)random_int(&random, 0, 1)));
            for (ashlar_channel channel = 0; channel < 2; channel++)
                assert_ok(ashlar_edit_write_channel(edit, &beyond, channel, &(uint8_t){7},
                                                    (const int64_t[3]){0}));
        }
        commit_edit(edit);
        ashlar_mesh *after = mesh_at_origin(world, options);
        assert_non_null(before);
        assert_same_mesh(before, after);
        ashlar_mesh_release(before);
        ashlar_mesh_release(after);
        ashlar_world_destroy(world);
    }
}

TEST(overlays_are_meshed_and_objects_are_not) {
    ashlar_world *edited = ball_world(NULL, POINT(8, 8, 8), 6);
    ashlar_world *covered = ball_world(NULL, POINT(8, 8, 8), 6);
    fill_box(edited, BOX(6, 6, 6, 17, 9, 9), 4);
    ashlar_edit *edit = begin_edit(covered);
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                            .cells = {{6, 6, 6}, {17, 9, 9}}, .material = 4),
                                      &id));
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT,
                                            .min = {1, 1, 1}, .max = {20, 5, 5}, .material = 4),
                                      &id));
    commit_edit(edit);
    for (uint32_t trial = 0; trial < 8; trial++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = trial % 4, .span = 32, .level = trial / 4);
        ashlar_mesh *meshes[2] = {mesh_at_origin(edited, options),
                                  mesh_at_origin(covered, options)};
        assert_non_null(meshes[0]);
        assert_same_mesh(meshes[0], meshes[1]);
        for (int i = 0; i < 2; i++) ashlar_mesh_release(meshes[i]);
    }
    ashlar_world_destroy(edited);
    ashlar_world_destroy(covered);
}

TEST(a_build_without_memory_fails_and_leaks_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = ball_world(SIZED(ashlar_world_options, .allocator = &counter.allocator),
                                     POINT(14, 8, 2), 6);
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint8_t lods[27] = {[13] = 1};
    for (uint32_t trial = 0; trial < 8; trial++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = trial % 4, .span = 32, .coarsest_level = 1,
                  .skirt_depth = trial / 4);
        ashlar_footprint footprint;
        ashlar_halo *halo;
        assert_ok(ashlar_mesh_get_footprint(options, &footprint));
        assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
        const int64_t bytes = counter.live_bytes;
        for (int64_t nth = 1;; nth++) {
            ashlar_mesh *mesh;
            ashlar_triangle_collider *collider = NULL;
            counter.refuse = counter.requests + nth;
            ashlar_status status = ashlar_mesh_build_at_levels(halo, lods, options, &mesh);
            assert_int_equal(status == ASHLAR_OK, mesh != NULL);
            if (mesh && options->mesher >= MARCHING)
                status = ashlar_triangle_collider_create(mesh, &collider);
            ashlar_triangle_collider_destroy(collider);
            ashlar_mesh_release(mesh);
            assert_int_equal(counter.live_bytes, bytes);
            assert_int_equal(status,
                             counter.requests < counter.refuse ? ASHLAR_OK : ASHLAR_ERROR_MEMORY);
            if (status == ASHLAR_OK) break;
        }
        counter.refuse = 0;
        ashlar_halo_destroy(halo);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_volume_of_a_sphere_converges),
        cmocka_unit_test(dual_contouring_keeps_the_corners_of_a_turned_cube),
        cmocka_unit_test(coarse_normals_without_density_follow_the_slope),
        cmocka_unit_test(cells_give_the_sign_and_an_agreeing_density_the_magnitude),
        cmocka_unit_test(vertices_carry_material_texture_and_shade),
        cmocka_unit_test(skirts_hang_in_the_border_and_never_collide),
        cmocka_unit_test(a_collider_is_the_welded_surface),
        cmocka_unit_test(only_smooth_meshes_make_colliders),
        cmocka_unit_test(water_and_shapes_stay_blocks_beside_the_surface),
        cmocka_unit_test(a_mesh_reads_nothing_outside_its_footprint),
        cmocka_unit_test(overlays_are_meshed_and_objects_are_not),
        cmocka_unit_test(a_build_without_memory_fails_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
