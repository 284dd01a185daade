/* Smooth meshes close, at one LOD and across every pairing of LODs. */
#include "mesh/lod_octants.h"
#include "mesh/triangle_mesh.h"

#include <math.h>

static const ashlar_mesher meshers[] = {ASHLAR_MESHER_MARCHING_CUBES,
                                        ASHLAR_MESHER_DUAL_CONTOURING};

static triangle_mesh stitch(const ashlar_snapshot *snapshot, ashlar_mesher mesher, uint32_t span,
                            const lod_octants *octants) {
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .mesher = mesher, .span = span,
                                               .coarsest_level = ASHLAR_MAX_LEVEL);
    triangle_mesh all = {0};
    for (int which = 0; which < 8; which++) {
        ashlar_mesh *mesh = lod_octants_build(octants, snapshot, options, which);
        if (mesh) assert_int_equal(info_of(mesh).level, octants->lods[which]);
        triangle_mesh_add(&all, mesh);
        ashlar_mesh_release(mesh);
    }
    return all;
}

static void assert_sound(const triangle_mesh *all) {
    const triangle_mesh_edges edges = triangle_mesh_match_edges(all);
    assert_int_equal(edges.unmatched, 0);
    assert_int_equal(edges.repeated, 0);
    assert_int_equal(triangle_mesh_count_t_junctions(all), 0);
    assert_near(triangle_mesh_share_against_normals(all), 0, 0);
}

static ashlar_snapshot *finish(ashlar_world *world, ashlar_edit *edit) {
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

/* White noise around the origin and along the axes, where meshes meet. Half has densities, which
 * agree with their cells or not. */
static ashlar_snapshot *noise_world(test_random *random, int32_t reach) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_edit *edit = begin_edit(world);
    const bool dense = random_int(random, 0, 1);
    const ashlar_box boxes[] = {*BOX(-4, -4, -4, 4, 4, 4), *BOX(-reach, -1, -1, reach, 1, 1),
                                *BOX(-1, -reach, -1, 1, reach, 1),
                                *BOX(-1, -1, -reach, 1, 1, reach)};
    assert_ok(ashlar_edit_fill_box(edit, BOX(-8, -8, -8, 8, 0, random_int(random, -8, 8)), 3));
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        EACH_POINT (at, &boxes[i]) {
            const int8_t density = (int8_t)(dense * random_int(random, -128, 127));
            assert_ok(ashlar_edit_set_cell(edit, at, (ashlar_material_id)random_int(random, 0, 1)));
            assert_ok(ashlar_edit_write_channel(edit, BOX(at[0], at[1], at[2], at[0], at[1], at[2]),
                                                ASHLAR_CHANNEL_DENSITY, &density, NULL));
        }
    }
    return finish(world, edit);
}

/* Spheres and turned boxes, added and carved, within 15 cells of the origin. */
static ashlar_snapshot *sculpted_world(test_random *random) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < 5; i++) {
        double numbers[10];
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            numbers[k] = k < 3   ? random_real(random, -5, 5)
                         : k < 6 ? random_real(random, 2, 5.5)
                                 : random_real(random, -1, 1);
        const ashlar_material_id material = i < 4 ? (ashlar_material_id)(1 + i) : ASHLAR_AIR;
        assert_ok(random_int(random, 0, 1)
                      ? ashlar_edit_sculpt_sphere(edit, numbers, 1.7 * numbers[3], material)
                      : ashlar_edit_sculpt_box(edit, numbers, numbers + 3, numbers + 6, material));
    }
    return finish(world, edit);
}

/* Boxes as an editor snaps them: to half cells, and square or turned by 45 degrees. Their edges lie
 * in the faces of cubes, and their faces pass through samples. */
static ashlar_snapshot *snapped_world(test_random *random, int count, bool turned) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < count; i++) {
        double center[3];
        double half[3];
        double rotation[4] = {0, 0, 0, 1};
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = random_int(random, -10, 10) / 2.0;
            half[axis] = random_int(random, 2, 11) / 2.0;
        }
        if (turned) rotation[random_int(random, 0, 2)] = sqrt(2) - 1;
        assert_ok(ashlar_edit_sculpt_box(edit, center, half, rotation, i != 2));
    }
    return finish(world, edit);
}

TEST(every_pattern_of_a_cube_is_closed_and_holds_its_cells) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    for (int32_t signs = 0; signs < 256; signs++) {
        EACH_POINT (at, BOX(0, 0, 0, 1, 1, 1)) {
            const int32_t cell[3] = {3 * (signs % 8) - 13 + at[0], 3 * (signs / 8 % 8) - 13 + at[1],
                                     3 * (signs / 64) - 7 + at[2]};
            assert_ok(
                ashlar_edit_set_cell(edit, cell, signs >> (at[0] + 2 * at[1] + 4 * at[2]) & 1));
        }
    }
    ashlar_snapshot *snapshot = finish(world, edit);
    for (size_t m = 0; m < COUNT_OF(meshers); m++) {
        triangle_mesh all = stitch(snapshot, meshers[m], 16, &(lod_octants){{0}});
        assert_sound(&all);
        EACH_POINT (at, BOX(-13, -13, -1, 10, 10, 0)) {
            assert_int_equal(
                triangle_mesh_winding(&all, POINT(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5)),
                cell_in(snapshot, at));
        }
        triangle_mesh_clear(&all);
    }
    ashlar_snapshot_release(snapshot);
}

/* Sample (0, 0, 0) is on the lattice of every LOD. */
TEST(noise_is_manifold_across_every_pairing_of_levels) {
    test_random random = {1};
    for (int round = 0; round < PAIRINGS + 35; round++) {
        const uint32_t span = round < PAIRINGS ? 16 : 16U << round % 3;
        ashlar_snapshot *snapshot = noise_world(&random, (int32_t)span - 1);
        const lod_octants octants = lod_octants_for(round, &random);
        for (size_t m = 0; m < COUNT_OF(meshers); m++) {
            triangle_mesh all = stitch(snapshot, meshers[m], span, &octants);
            assert_sound(&all);

            assert_int_equal(triangle_mesh_winding(&all, POINT(0.5, 0.5, 0.5)),
                             cell_in(snapshot, AT(0, 0, 0)) != ASHLAR_AIR);
            triangle_mesh_clear(&all);
        }
        ashlar_snapshot_release(snapshot);
    }
}

TEST(sculpted_shapes_close_across_every_pairing_of_levels) {
    test_random random = {2};
    for (int round = 0; round < PAIRINGS + 15; round++) {
        ashlar_snapshot *snapshot = sculpted_world(&random);
        const lod_octants octants = lod_octants_for(round, &random);
        for (size_t m = 0; m < COUNT_OF(meshers); m++) {
            triangle_mesh all = stitch(snapshot, meshers[m], 16, &octants);
            assert_sound(&all);
            triangle_mesh_clear(&all);
        }
        ashlar_snapshot_release(snapshot);
    }
}

TEST(creases_on_the_grid_give_no_t_junction_and_no_triangle_without_area) {
    test_random random = {4};
    for (int round = 0; round < 100; round++) {
        const bool turned = round % 2;
        ashlar_snapshot *snapshot = snapped_world(&random, turned ? 4 : 1, turned);
        lod_octants octants;
        for (int i = 0; i < 8; i++) octants.lods[i] = (uint8_t)random_int(&random, 0, round % 3);
        triangle_mesh all = stitch(snapshot, ASHLAR_MESHER_DUAL_CONTOURING, 16, &octants);
        assert_sound(&all);
        triangle_mesh_clear(&all);
        ashlar_snapshot_release(snapshot);
    }
}

/* Unlike the shapes above, this one is larger than the coarsest cube. */
TEST(a_ball_closes_and_has_one_normal_at_each_vertex) {
    test_random random = {3};
    for (int round = 0; round < PAIRINGS; round++) {
        ashlar_world *world = new_air_world(NULL);
        ashlar_edit *edit = begin_edit(world);
        double center[3];
        for (int axis = 0; axis < 3; axis++) center[axis] = random_real(&random, -3, 3);
        assert_ok(ashlar_edit_sculpt_sphere(edit, center, random_real(&random, 20, 26), 1));
        ashlar_snapshot *snapshot = finish(world, edit);
        const lod_octants octants = lod_octants_for(round, &random);
        for (size_t m = 0; m < COUNT_OF(meshers); m++) {
            triangle_mesh all = stitch(snapshot, meshers[m], 32, &octants);
            assert_sound(&all);
            if (round / 5 == round % 5)
                assert_int_equal(triangle_mesh_count_split_normals(&all), 0);
            assert_int_equal(triangle_mesh_winding(&all, center), 1);
            triangle_mesh_clear(&all);
        }
        ashlar_snapshot_release(snapshot);
    }
}

/* The edges in the plane of the samples at x = 0 that one side has and the other lacks. */
static size_t count_open_seam_edges(const triangle_mesh *all, size_t *out_seam_edges) {
    size_t open = 0;
    *out_seam_edges = 0;
    for (size_t i = 0; i < all->count; i++) {
        const int32_t *a = all->corners[i].at;
        const int32_t *b = all->corners[i - i % 3 + (i + 1) % 3].at;
        if (a[0] != TRIANGLE_MESH_UNIT / 2 || b[0] != TRIANGLE_MESH_UNIT / 2) continue;
        size_t triangles = 0;
        for (size_t k = 0; k < all->count; k++) {
            const int32_t *c = all->corners[k].at;
            const int32_t *d = all->corners[k - k % 3 + (k + 1) % 3].at;
            triangles += c[0] == b[0] && c[1] == b[1] && c[2] == b[2] && d[0] == a[0] &&
                         d[1] == a[1] && d[2] == a[2];
        }
        ++*out_seam_edges;
        open += triangles != 1;
    }
    return open;
}

/* The field is y - h, with h 4.25 at even z and 12.75 at odd z. Stride 2 sees only the first. */
TEST(a_seam_taller_than_any_skirt_is_stitched) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    EACH_POINT (at, BOX(0, -4, -4, 0, 19, 19)) {
        const int8_t density = (int8_t)(4 * ((at[2] & 1 ? 12.75 : 4.25) - at[1]));
        const ashlar_box *row = BOX(-20, at[1], at[2], 19, at[1], at[2]);
        assert_ok(ashlar_edit_fill_box(edit, row, density > 0));
        assert_ok(ashlar_edit_write_channel(edit, row, ASHLAR_CHANNEL_DENSITY, &density,
                                            (const int64_t[3]){0}));
    }
    ashlar_snapshot *snapshot = finish(world, edit);
    for (int trial = 0; trial < 4; trial++) {
        const bool stitched = trial < 2;
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = meshers[trial % 2], .span = 16,
                  .coarsest_level = 1, .skirt_depth = stitched ? 0 : 4);
        triangle_mesh all = {0};
        for (int which = 6; which < 8; which++) {
            ashlar_mesh *mesh = lod_octants_build(&(lod_octants){{0, 1, 0, 1, 0, 1, 0, 1}},
                                                  snapshot, options, which);
            triangle_mesh_add(&all, mesh);
            ashlar_mesh_release(mesh);
        }
        assert_near(triangle_mesh_distance(&all, POINT(0.5, 13.25, 1.5)), 0, 1e-9);
        assert_near(triangle_mesh_distance(&all, POINT(0.5, 4.75, 2.5)), 0, 1e-9);
        size_t seam_edges;
        const size_t open = count_open_seam_edges(&all, &seam_edges);
        assert_true(seam_edges >= (size_t)16 * 8);
        assert_int_equal(open, stitched ? 0 : seam_edges);
        triangle_mesh_clear(&all);
    }
    ashlar_snapshot_release(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_of_a_cube_is_closed_and_holds_its_cells),
        cmocka_unit_test(noise_is_manifold_across_every_pairing_of_levels),
        cmocka_unit_test(sculpted_shapes_close_across_every_pairing_of_levels),
        cmocka_unit_test(creases_on_the_grid_give_no_t_junction_and_no_triangle_without_area),
        cmocka_unit_test(a_ball_closes_and_has_one_normal_at_each_vertex),
        cmocka_unit_test(a_seam_taller_than_any_skirt_is_stitched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
