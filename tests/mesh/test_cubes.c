/* Face and greedy meshes against a rule for each cell, on every set of kernels. */
#include "support/model.h"

#include <stdlib.h>
#include <string.h>

enum { GLASS = 2, SLAB = 3 };

static bool is_opaque(ashlar_material_id material, bool see_through) {
    return material != ASHLAR_AIR && !(see_through && (material == GLASS || material == SLAB));
}

static ashlar_mesh *build(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                          ashlar_mesher mesher) {
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .mesher = mesher);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    assert_ok(ashlar_mesh_build(halo, options, &mesh));
    ashlar_halo_destroy(halo);
    return mesh;
}

/* The quad that covers each face of each cell, counted from 1. */
typedef uint16_t cover[6][16][16][16];

static void paint_quads(const ashlar_quad *quads, size_t count, cover owners) {
    memset(owners, 0, sizeof(cover));
    for (size_t i = 0; i < count; i++) {
        const ashlar_quad *quad = &quads[i];
        const int axis = quad->face / 2;
        assert_true(quad->face < 6 && quad->width > 0 && quad->height > 0);
        EACH_POINT (step, BOX(0, 0, 0, quad->width - 1, quad->height - 1, 0)) {
            int at[3] = {quad->cell[0], quad->cell[1], quad->cell[2]};
            at[(axis + 1) % 3] += step[0];
            at[(axis + 2) % 3] += step[1];
            assert_true((at[0] | at[1] | at[2]) < 16 && !owners[quad->face][at[0]][at[1]][at[2]]);
            owners[quad->face][at[0]][at[1]][at[2]] = (uint16_t)(i + 1);
        }
    }
}

static void assert_no_two_merge(const ashlar_quad *quads, size_t count, cover owners) {
    for (size_t i = 0; i < 2 * count; i++) {
        const ashlar_quad *quad = &quads[i / 2];
        const int axis = (quad->face / 2 + 1 + (int)(i % 2)) % 3;
        uint8_t after[3] = {quad->cell[0], quad->cell[1], quad->cell[2]};
        after[axis] += i % 2 ? quad->height : quad->width;
        const uint16_t owner =
            after[axis] < 16 ? owners[quad->face][after[0]][after[1]][after[2]] : 0;
        if (!owner) continue;
        const ashlar_quad *next = &quads[owner - 1];
        assert_false(next->material == quad->material && !memcmp(next->cell, after, 3) &&
                     (i % 2 ? next->width == quad->width : next->height == quad->height));
    }
}

static void check_mesh(const model *dense, bool see_through, const int32_t chunk[3],
                       const ashlar_mesh *mesh, ashlar_mesher mesher) {
    static cover owners;
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    paint_quads(quads, count, owners);
    size_t faces = 0;
    EACH_POINT (at, BOX(0, 0, 0, 15, 15, 15)) {
        int32_t cell[3] = {16 * chunk[0] + at[0], 16 * chunk[1] + at[1], 16 * chunk[2] + at[2]};
        const ashlar_material_id material = model_get(dense, cell);
        for (int face = 0; face < 6; face++) {
            int32_t beside[3] = {cell[0], cell[1], cell[2]};
            beside[face / 2] += face & 1 ? 1 : -1;
            const bool shown = is_opaque(material, see_through) &&
                               !is_opaque(model_get(dense, beside), see_through);
            const uint16_t owner = owners[face][at[0]][at[1]][at[2]];
            if ((owner ? quads[owner - 1].material : ASHLAR_AIR) !=
                (shown ? material : ASHLAR_AIR)) {
                fail_msg("face %d of cell %d %d %d is wrong", face, cell[0], cell[1], cell[2]);
            }
            faces += shown;
        }
    }
    if (mesher == ASHLAR_MESHER_FACES) assert_int_equal(count, faces);
    if (mesher == ASHLAR_MESHER_GREEDY) assert_no_two_merge(quads, count, owners);
}

static void assert_same_quads(const ashlar_mesh *a, const ashlar_mesh *b) {
    const ashlar_quad *quads[2];
    size_t counts[2];
    assert_ok(ashlar_mesh_get_quads(a, &quads[0], &counts[0]));
    assert_ok(ashlar_mesh_get_quads(b, &quads[1], &counts[1]));
    assert_int_equal(counts[0], counts[1]);
    if (counts[0]) assert_memory_equal(quads[0], quads[1], counts[0] * sizeof(ashlar_quad));
}

static void check_model(const model *dense, bool see_through) {
    ashlar_simd simds[3];
    ashlar_snapshot *snapshots[3] = {0};
    const size_t simd_count = available_simds(simds);
    for (size_t i = 0; i < simd_count; i++) {
        ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .simd = simds[i]));
        ashlar_edit *edit = begin_edit(world);
        if (see_through) {
            ashlar_edit_set_material(edit, GLASS,
                                     SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
            ashlar_edit_set_material(
                edit, SLAB,
                SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
        }
        ashlar_edit_write_cells(edit, &dense->cells, dense->materials, NULL);
        commit_edit(edit);
        snapshots[i] = take_snapshot(world);
        ashlar_world_destroy(world);
    }
    EACH_POINT (chunk, &dense->chunks) {
        const ashlar_mesher mesher = (chunk[0] + 2 * chunk[1] + 3 * chunk[2]) % 5
                                         ? ASHLAR_MESHER_GREEDY
                                         : ASHLAR_MESHER_FACES;
        ashlar_mesh *portable = build(snapshots[0], chunk, mesher);
        check_mesh(dense, see_through, chunk, portable, mesher);
        for (size_t i = 1; i < simd_count; i++) {
            ashlar_mesh *other = build(snapshots[i], chunk, mesher);
            assert_same_quads(portable, other);
            ashlar_mesh_release(other);
        }
        ashlar_mesh_release(portable);
    }
    for (size_t i = 0; i < simd_count; i++) ashlar_snapshot_release(snapshots[i]);
}

TEST(random_boxes_and_noise_give_exactly_the_visible_faces) {
    const ashlar_material_id most[] = {1, 2, 3, 4, 9, 30, 300, ASHLAR_LAST_MATERIAL};
    for (size_t round = 0; round < COUNT_OF(most); round++) {
        test_random random = {round};
        model *dense = model_create(AT(-2, -1, 1000), ASHLAR_AIR);
        for (int i = 0; i < 400; i++) {
            const ashlar_box box = model_random_box(dense, &random, i < 20 ? 48 : i < 26 ? 24 : 6);
            const ashlar_material_id material =
                i % 3 ? random_int(&random, 1, most[round]) : ASHLAR_AIR;
            EACH_POINT (cell, &box) {
                const bool noise = i >= 20 && i < 26;
                *model_at(dense, cell) =
                    noise ? random_int(&random, 0, 3) ? random_int(&random, 1, most[round]) : 0
                          : material;
            }
        }
        check_model(dense, round % 2);
        free(dense);
    }
}

TEST(a_checkerboard_gives_the_most_quads_there_can_be) {
    model *dense = model_create(AT(0, 0, 0), ASHLAR_AIR);
    EACH_POINT (cell, BOX(0, 0, 0, 31, 31, 31))
        *model_at(dense, cell) = (cell[0] + cell[1] + cell[2]) & 1;
    check_model(dense, false);
    free(dense);
}

TEST(a_box_is_six_quads_that_wind_outward_and_the_mesh_records_its_inputs) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-15, 2, 3, -12, 8, 4), 7);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh;
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_snapshot_get_mesh(snapshot, AT(-1, 0, 0), &mesh));
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    assert_int_equal(count, 6);
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    assert_triple(info.origin, -16, 0, 0);
    assert_int_equal(info.source_version, chunk_info(world, AT(-1, 0, 0)).version);

    const float low[3] = {1, 2, 3};
    const float high[3] = {5, 9, 5};
    for (int face = 0; face < 6; face++) {
        float corners[12];
        float p[4][3];
        assert_int_equal(info.quad_starts[face], face);
        assert_ok(ashlar_quad_get_corners(&quads[face], corners));
        memcpy(p, corners, sizeof p);
        const int a = face / 2;
        const int b = (a + 1) % 3;
        const int c = (a + 2) % 3;
        float twice_area = 0;
        for (int i = 0; i < 4; i++) {
            assert_true(p[i][a] == (face & 1 ? high[a] : low[a]));
            assert_true((p[i][b] == low[b] || p[i][b] == high[b]) &&
                        (p[i][c] == low[c] || p[i][c] == high[c]));
            twice_area += p[i][b] * p[(i + 1) % 4][c] - p[i][c] * p[(i + 1) % 4][b];
        }
        assert_true(twice_area ==
                    (face & 1 ? 2.0F : -2.0F) * (high[b] - low[b]) * (high[c] - low[c]));
    }
    const ashlar_lease *inputs;
    assert_ok(ashlar_mesh_get_inputs(mesh, &inputs, &count));
    assert_int_equal(count, 7);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(inputs[i].version, chunk_info(world, inputs[i].chunk).version);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_halo_that_is_too_small_or_incomplete_is_refused) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_footprint footprints[2] = {{{1, 0, 1}, {1, 1, 1}, 26, 0, 0, 0},
                                            {{1, 1, 1}, {1, 1, 1}, 6, 0, 0, 0}};
    for (int i = 0; i < 2; i++) {
        ashlar_halo *halo;
        ashlar_mesh *mesh;
        assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprints[i], &halo));
        assert_int_equal(ashlar_mesh_build(halo, NULL, &mesh),
                         i ? ASHLAR_ERROR_UNKNOWN_SPACE : ASHLAR_ERROR_ARGUMENT);
        ashlar_halo_destroy(halo);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_boxes_and_noise_give_exactly_the_visible_faces),
        cmocka_unit_test(a_checkerboard_gives_the_most_quads_there_can_be),
        cmocka_unit_test(a_box_is_six_quads_that_wind_outward_and_the_mesh_records_its_inputs),
        cmocka_unit_test(a_halo_that_is_too_small_or_incomplete_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
