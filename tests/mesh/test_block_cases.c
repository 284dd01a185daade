/* Small block meshes whose right values are known, and the calls around them. */
#include "mesh/block_reference.h"
#include "mesh/lod/join.h"

#include <string.h>

typedef struct bench {
    block_model *blocks;
    ashlar_world *world;
    ashlar_snapshot *snapshot;
} bench;

static bench open_bench(uint32_t flags) {
    block_model *blocks = block_model_create(AT(0, 0, 0), &(test_random){1}, false);
    return (bench){
        blocks,
        block_model_world(blocks, SIZED(ashlar_world_options,
                                        .mesh = SIZED(ashlar_mesh_options, .flags = flags))),
        NULL};
}

static void close_bench(bench *b) {
    ashlar_snapshot_release(b->snapshot);
    ashlar_world_destroy(b->world);
    block_model_destroy(b->blocks);
}

static const ashlar_mesh *current_mesh(bench *b, const int32_t chunk[3]) {
    update_world(b->world);
    ashlar_snapshot_release(b->snapshot);
    b->snapshot = take_snapshot(b->world);
    const ashlar_mesh *mesh;
    assert_ok(ashlar_snapshot_get_mesh(b->snapshot, chunk, &mesh));
    return mesh;
}

static ashlar_mesh_info info_of(const ashlar_mesh *mesh) {
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    return info;
}

static const ashlar_shade *shades_of(const ashlar_mesh *mesh) {
    const ashlar_shade *shades;
    size_t count;
    assert_ok(ashlar_mesh_get_shades(mesh, &shades, &count));
    assert_int_equal(count, info_of(mesh).quad_starts[24]);
    return shades;
}

TEST(a_corner_neighbour_darkens_one_vertex_of_three_faces) {
    bench b = open_bench(ASHLAR_MESH_OCCLUSION);
    set_cell(b.world, AT(16, 16, 16), STONE);
    const ashlar_shade *shades = shades_of(current_mesh(&b, AT(1, 1, 1)));
    for (int face = 0; face < 6; face++) assert_int_equal(shades[face].occlusion, 0);
    set_cell(b.world, AT(15, 15, 15), STONE);
    shades = shades_of(current_mesh(&b, AT(1, 1, 1)));
    /* Corner 0 is the lowest, which on the three low faces is (16, 16, 16). */
    for (int face = 0; face < 6; face++) assert_int_equal(shades[face].occlusion, face & 1 ? 0 : 1);
    close_bench(&b);
}

TEST(glass_shows_the_stone_behind_it_and_no_face_within_itself) {
    bench b = open_bench(0);
    set_cell(b.world, AT(0, 0, 0), STONE);
    fill_box(b.world, BOX(1, 0, 0, 2, 0, 0), GLASS);
    const ashlar_mesh_info info = info_of(current_mesh(&b, AT(0, 0, 0)));
    const uint32_t *glass = info.quad_starts + 6 * ASHLAR_PASS_TRANSLUCENT;
    assert_int_equal(info.quad_starts[6], 6);
    assert_int_equal(glass[6] - glass[0], 5);
    assert_int_equal(info.quad_starts[24], 11);
    assert_int_equal(count_faces(b.snapshot), 6 + 9);
    close_bench(&b);
}

TEST(the_centre_of_a_quad_is_as_bright_whichever_corner_is_occluded) {
    for (int turn = 0; turn < 4; turn++) {
        bench b = open_bench(ASHLAR_MESH_OCCLUSION);
        set_cell(b.world, AT(0, 0, 0), STONE);
        set_cell(b.world, AT(turn & 1 ? 1 : -1, 1, turn & 2 ? 1 : -1), STONE);
        ashlar_vertex vertices[48];
        uint32_t indices[72] = {0};
        const ashlar_mesh *mesh = current_mesh(&b, AT(0, 0, 0));
        assert_ok(ashlar_mesh_write_buffers(mesh, b.snapshot,
                                            SIZED(ashlar_buffers, .vertices = vertices,
                                                  .indices = indices, .vertex_capacity = 48,
                                                  .index_capacity = 72),
                                            NULL));
        /* The centre is the middle of an edge of both triangles. */
        int edges = 0;
        int dark_corners = 0;
        for (int i = 0; i < 72; i++) {
            const ashlar_vertex *p = &vertices[indices[i]];
            const ashlar_vertex *q = &vertices[indices[i - i % 3 + (i + 1) % 3]];
            if (p->normal[1] != 1 || p->position[1] != 1) continue;
            dark_corners += p->ambient == 170;
            if (p->position[0] + q->position[0] != 1 || p->position[2] + q->position[2] != 1)
                continue;
            assert_int_equal(p->ambient + q->ambient, 2 * 255);
            edges++;
        }
        assert_int_equal(edges, 2);
        assert_int_equal(dark_corners, 1);
        close_bench(&b);
    }
}

TEST(a_slab_hides_the_floor_and_shares_no_face_with_a_stair) {
    bench b = open_bench(0);
    set_cell(b.world, AT(1, 0, 0), STONE);
    set_cell(b.world, AT(1, 1, 0), SLAB);
    ashlar_mesh_info info = info_of(current_mesh(&b, AT(0, 0, 0)));
    assert_int_equal(info.quad_starts[24], 5);
    assert_int_equal(info.facet_starts[4], 5);
    assert_true(info.bounds_max[1] == 1.5F);

    /* The slab loses one side. The stair has a bottom, a back, two treads, a riser, and two
     * rectangles on each flank. */
    set_cell(b.world, AT(2, 1, 0), STAIR);
    info = info_of(current_mesh(&b, AT(0, 0, 0)));
    assert_int_equal(info.facet_starts[4], 4 + 9);
    close_bench(&b);
}

TEST(a_door_is_meshed_and_shaded_as_the_cells_that_it_sets) {
    bench b = open_bench(ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT);
    bench plain = open_bench(ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT);
    const ashlar_box *door = BOX(15, 1, 2, 16, 2, 2);
    for (int i = 0; i < 2; i++) {
        ashlar_edit *edit = begin_edit(i ? plain.world : b.world);
        ashlar_edit_fill_box(edit, BOX(12, 0, 0, 20, 0, 5), STONE);
        ashlar_edit_write_channel(edit, BOX(14, 1, 0, 17, 3, 3), ASHLAR_CHANNEL_LIGHT,
                                  &(uint8_t){200}, (const int64_t[3]){0});
        if (i) ashlar_edit_fill_box(edit, door, GLASS_STEP);
        ashlar_overlay_id id;
        if (!i)
            ashlar_edit_add_overlay(edit,
                                    SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                          .cells = *door, .material = GLASS_STEP),
                                    &id);
        commit_edit(edit);
    }
    for (int x = 0; x < 2; x++)
        assert_same_blocks(current_mesh(&b, AT(x, 0, 0)), current_mesh(&plain, AT(x, 0, 0)));
    close_bench(&b);
    close_bench(&plain);
}

TEST(joined_meshes_keep_their_ranges_and_move_by_their_offsets) {
    bench b = open_bench(ASHLAR_MESH_OCCLUSION);
    const ashlar_material_id row[] = {STONE, GLASS, SLAB, FLOWER};
    for (int i = 0; i < 8; i++) set_cell(b.world, AT(2 * (i % 4), 0, 16 * (i / 4)), row[i % 4]);
    ashlari_mesh_part parts[3] = {{.mesh = current_mesh(&b, AT(0, 0, 0)), .offset = {0, 16, 0}},
                                  {0},
                                  {.offset = {48, 16, 32}}};
    assert_ok(ashlar_snapshot_get_mesh(b.snapshot, AT(0, 0, 1), &parts[2].mesh));
    ashlar_mesh_info info = info_of(parts[0].mesh);
    info.level = 1;
    ashlar_mesh *joined;
    assert_ok(ashlari_mesh_join(parts[0].mesh->branch.object.heap, &info, 0, parts, 3, &joined));
    for (int range = 0; range <= 24; range++)
        assert_int_equal(joined->info.quad_starts[range], 2 * info.quad_starts[range]);
    assert_memory_equal(joined->info.bounds_min, ((float[]){0, 32, 0}), 3 * sizeof(float));
    assert_memory_equal(joined->info.bounds_max, ((float[]){110, 34, 66}), 3 * sizeof(float));
    assert_memory_equal(&joined->quads[13], (&(ashlar_quad){{50, 16, 32}, 0, 1, 1, GLASS}),
                        sizeof(ashlar_quad));
    assert_memory_equal(joined->facets[11].cell, ((uint8_t[]){52, 16, 32}), 3);
    assert_memory_equal(joined->customs[1].cell, ((uint8_t[]){54, 16, 32}), 3);
    ashlar_mesh_release(joined);
    close_bench(&b);
}

TEST(bad_arguments_are_refused) {
    const ashlar_shade *shades;
    const ashlar_facet *facets;
    const ashlar_custom_cell *cells;
    size_t count;
    float corners[12];
    ashlar_footprint footprint;
    assert_refused(ashlar_mesh_get_shades(NULL, &shades, NULL));
    assert_refused(ashlar_mesh_get_shades(NULL, NULL, &count));
    assert_refused(ashlar_mesh_get_facets(NULL, &facets, NULL));
    assert_refused(ashlar_mesh_get_custom_cells(NULL, &cells, NULL));
    assert_refused(ashlar_facet_get_corners(NULL, corners));
    assert_refused(ashlar_facet_get_corners(&(ashlar_facet){.face = ASHLAR_FACE_NONE}, corners));
    assert_refused(
        ashlar_mesh_get_footprint(SIZED(ashlar_mesh_options, .flags = 1U << 30), &footprint));

    ashlar_world *world = new_air_world(NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_OCCLUSION),
                                        &footprint));
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
    assert_refused(
        ashlar_mesh_build(halo, SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_LIGHT), &mesh));
    ashlar_edit *edit = begin_edit(world);
    assert_refused(ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .flags = 2)));
    ashlar_edit_cancel(edit);
    ashlar_halo_destroy(halo);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corner_neighbour_darkens_one_vertex_of_three_faces),
        cmocka_unit_test(glass_shows_the_stone_behind_it_and_no_face_within_itself),
        cmocka_unit_test(the_centre_of_a_quad_is_as_bright_whichever_corner_is_occluded),
        cmocka_unit_test(a_slab_hides_the_floor_and_shares_no_face_with_a_stair),
        cmocka_unit_test(a_door_is_meshed_and_shaded_as_the_cells_that_it_sets),
        cmocka_unit_test(joined_meshes_keep_their_ranges_and_move_by_their_offsets),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
