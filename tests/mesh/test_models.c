/* Models of free quads, and textures that turn with a rotated material. */
#include "mesh/drawing.h"
#include "mesh/format_reference.h"
#include "support/block_set.h"

#include <math.h>
#include <stdlib.h>

#define ID(name) (1 + SET_##name)

static ashlar_world *new_set_world(const ashlar_mesh_options *mesh,
                                   const ashlar_allocator *allocator) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .mesh = mesh, .allocator = allocator));
    define_block_set(world, 1);
    return world;
}

/* Whether a vertex is a corner of the model in `cell`, with that corner's texture. */
static bool is_corner_of(const ashlar_vertex *vertex, const ashlar_material *material,
                         const int32_t cell[3]) {
    for (int i = 0; i < 4 * material->model_quad_count; i++) {
        const ashlar_model_quad *quad = &material->model[i / 4];
        bool same = vertex->texture == quad->texture && vertex->uv[0] == quad->uv[i % 4][0] &&
                    vertex->uv[1] == quad->uv[i % 4][1];
        for (int a = 0; a < 3; a++)
            same &= vertex->position[a] == (float)cell[a] + quad->corners[i % 4][a];
        if (same) return true;
    }
    return false;
}

TEST(a_model_is_drawn_in_its_cell_and_its_light_by_every_mesher_and_span) {
    for (uint32_t i = 0; i < 12; i++) {
        ashlar_world *world =
            new_set_world(SIZED(ashlar_mesh_options, .mesher = i % 4, .span = 16 << i / 4,
                                .flags = ASHLAR_MESH_LIGHT | ASHLAR_MESH_OCCLUSION),
                          NULL);
        const int32_t cell[3] = {63, 17, 32};
        fill_box(world, BOX(61, 15, 30, 65, 16, 34), ID(STONE));
        const drawing bare = draw_world(world, BOX(0, 0, 0, 4, 1, 2));
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_cell(edit, cell, ID(FLOWER));
        ashlar_edit_write_channel(edit, BOX(63, 17, 32, 63, 17, 32), ASHLAR_CHANNEL_LIGHT,
                                  &(uint8_t){77}, NULL);
        commit_edit(edit);
        const drawing drawn = draw_world(world, BOX(0, 0, 0, 4, 1, 2));
        assert_int_equal(count_drawn(&drawn, ID(FLOWER)), 8);
        assert_true(count_drawn(&drawn, ID(STONE)) >= bare.count);
        const ashlar_material flower = material_in(world, ID(FLOWER));
        double sum[3] = {0};
        for (size_t k = 0; k < 3 * drawn.count; k++) {
            const ashlar_vertex *vertex = &drawn.corners[k / 3][k % 3];
            if (vertex->material != ID(FLOWER)) continue;
            assert_true(is_corner_of(vertex, &flower, cell) && vertex->light == 77 &&
                        vertex->ambient == 255);
            double area[3];
            find_area_vector(drawn.corners[k / 3], area);
            for (int a = 0; a < 3; a++) {
                assert_near(vertex->normal[a], area[a] / (0.5625 * sqrt(2)), 1e-6);
                sum[a] += area[a];
            }
        }
        for (int a = 0; a < 3; a++) assert_near(sum[a], 0, 0); /* Each side has its back. */
        free(bare.corners);
        free(drawn.corners);
        ashlar_world_destroy(world);
    }
}

TEST(models_and_liquids_carry_the_four_channels_of_a_lit_world) {
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .light = SIZED(ashlar_light_options, .sky_height = 32)));
    define_block_set(world, 1);
    set_cell(world, AT(4, 4, 4), ID(LAVA));
    set_cell(world, AT(6, 4, 4), ID(FLOWER));
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh;
    const ashlar_vertex *vertices;
    const ashlar_vertex_light *lights;
    const uint32_t *indices;
    size_t counts[3];
    assert_ok(ashlar_snapshot_get_mesh(snapshot, AT(0, 0, 0), &mesh));
    assert_ok(ashlar_mesh_get_triangles(mesh, &vertices, &counts[0], &indices, &counts[1]));
    assert_ok(ashlar_mesh_get_lights(mesh, ASHLAR_MESH_PART_VERTICES, &lights, &counts[2]));
    assert_true(counts[0] == 4 * (4 + 6) && counts[2] == counts[0]);
    for (size_t i = 0; i < counts[0]; i++) {
        /* The lava gives 15, 7 and 1. The cells in front of its corners are 1, 2, 2 and 3 away. */
        assert_int_equal(lights[i].channels[1], 17 * 13);
        assert_int_equal(lights[i].channels[2], 17 * 5);
        assert_int_equal(lights[i].channels[3], 0);
        if (vertices[i].normal[1] >= 0 && vertices[i].position[1] > 4.5F)
            assert_true(lights[i].channels[0] == 255 && vertices[i].light == 255);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_quad_is_hidden_by_what_covers_its_face) {
    const struct {
        ashlar_material_id below;
        size_t quads;
    } cases[] = {{ASHLAR_AIR, 2}, {ID(STONE), 1}, {ID(GLASS), 2}, {ID(WET_SLAB), 2},
                 {ID(RUG), 4},    {99, 1},        {ID(FENCE), 2}};
    ashlar_world *world = new_set_world(NULL, NULL);
    set_material(world, 99,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 8, 0}, {16, 16, 16}}}));
    set_cell(world, AT(0, 0, 0), ID(RUG));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_cell(world, AT(0, -1, 0), cases[i].below);
        const drawing drawn = draw_world(world, BOX(0, -1, 0, 0, 0, 0));
        assert_int_equal(count_drawn(&drawn, ID(RUG)), 2 * cases[i].quads);
        if (cases[i].below == ID(STONE)) assert_int_equal(count_drawn(&drawn, ID(STONE)), 12);
        free(drawn.corners);
    }
    ashlar_world_destroy(world);
}

TEST(a_model_adds_to_boxes_and_a_repeated_corner_makes_a_triangle) {
    ashlar_world *world = new_air_world(SIZED(
        ashlar_world_options, .mesh = SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_OCCLUSION)));
    const ashlar_model_quad sail = {
        .corners = {{0, 0.5F, 0}, {0, 0.5F, 1}, {1.5F, 0.5F, 1}, {1.5F, 0.5F, 1}}, .texture = 9};
    set_material(world, 2,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 4, 16}}},
                       .model_quad_count = 1, .model = &sail));
    set_cell(world, AT(15, 0, 0), 2);
    set_cell(world, AT(15, 0, -1), 1);
    const drawing drawn = draw_world(world, BOX(0, 0, 0, 0, 0, 0));
    assert_int_equal(drawn.count, 2 * 5 + 1);
    const ashlar_vertex *triangle = drawn.corners[10];
    assert_true(triangle[0].texture == 9 && triangle[2].position[0] == 16.5F);
    assert_true(triangle[0].ambient == 170 && triangle[1].ambient == 255);
    free(drawn.corners);
    ashlar_world_destroy(world);
}

TEST(a_quad_on_the_boundary_is_lit_from_the_cell_that_it_looks_into) {
    const ashlar_model_quad pad = {.corners = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}};
    for (ashlar_material_id tilt = 0; tilt < 6; tilt++) {
        ashlar_world *world =
            new_air_world(SIZED(ashlar_world_options,
                                .mesh = SIZED(ashlar_mesh_options,
                                              .flags = ASHLAR_MESH_LIGHT | ASHLAR_MESH_OCCLUSION)));
        static const int32_t behind[6][3] = {{4, 3, 4}, {4, 5, 4}, {3, 4, 4},
                                             {5, 4, 4}, {4, 4, 3}, {4, 4, 5}};
        /* A pad on a pool of one cell, whose banks end where the pad lies. */
        ashlar_box banks = *BOX(3, 3, 3, 5, 5, 5);
        for (int axis = 0; axis < 3; axis++) {
            if (behind[tilt][axis] != 4) banks.min[axis] = banks.max[axis] = behind[tilt][axis];
        }
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_rotated_materials(
            edit, 2, 24, SIZED(ashlar_material, .model_quad_count = 1, .model = &pad));
        ashlar_edit_fill_box(edit, &banks, 1);
        ashlar_edit_set_cell(edit, behind[tilt], ASHLAR_AIR);
        ashlar_edit_set_cell(edit, AT(4, 4, 4), 2 + 4 * tilt);
        commit_edit(edit);
        const drawing drawn = draw_world(world, BOX(0, 0, 0, 0, 0, 0));
        assert_int_equal(count_drawn(&drawn, 2 + 4 * tilt), 2);
        for (size_t k = 0; k < 3 * drawn.count; k++) {
            const ashlar_vertex *vertex = &drawn.corners[k / 3][k % 3];
            if (vertex->material != 1) assert_int_equal(vertex->ambient, 255);
        }
        free(drawn.corners);
        ashlar_world_destroy(world);
    }
}

static const ashlar_mesh *mesh_of(const ashlar_snapshot *snapshot) {
    const ashlar_mesh *mesh;
    assert_ok(ashlar_snapshot_get_mesh(snapshot, AT(0, 0, 0), &mesh));
    return mesh;
}

TEST(compact_formats_and_colliders_keep_blocks_apart_from_smooth_ground) {
    ashlar_world *world =
        new_set_world(SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_MARCHING_CUBES,
                            .flags = ASHLAR_MESH_BLEND),
                      NULL);
    fill_box(world, BOX(2, 2, 2, 5, 3, 5), ID(STONE));
    set_cell(world, AT(3, 4, 3), ID(RUG));
    set_cell(world, AT(9, 9, 9), ID(KELP));
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh = mesh_of(snapshot);
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    assert_int_equal(info.block_vertex_count, 4 * (2 + 4 + 6));
    assert_int_equal(info.block_index_count, 6 * (2 + 4 + 6));

    const ashlar_vertex *vertices;
    const uint32_t *indices;
    size_t counts[2];
    assert_ok(ashlar_mesh_get_triangles(mesh, &vertices, &counts[0], &indices, &counts[1]));
    for (ashlar_buffer_format format = ASHLAR_BUFFERS_PACKED; format <= ASHLAR_BUFFERS_PULLED;
         format++) {
        static ashlar_vertex written[1024];
        static ashlar_vertex_blend blends[1024];
        static uint32_t written_indices[2048];
        assert_ok(ashlar_mesh_write_buffers(
            mesh, snapshot,
            SIZED(ashlar_buffers, .format = format, .vertices = written, .vertex_capacity = 1024,
                  .indices = written_indices, .index_capacity = 2048, .blends = blends),
            NULL));
        assert_memory_equal(written, vertices, counts[0] * sizeof *vertices);
        assert_memory_equal(written_indices, indices, counts[1] * sizeof *indices);
        assert_true(blends[counts[0] - 1].materials[0] == ID(WATER) &&
                    blends[counts[0] - 1].weights[0] == 255);
    }
    ashlar_triangle_collider *collider;
    const ashlar_collider_triangle *triangles;
    assert_ok(ashlar_triangle_collider_create(mesh, &collider));
    assert_ok(ashlar_triangle_collider_get_triangles(collider, &triangles, &counts[0]));
    assert_true(counts[0] > 0 && 3 * counts[0] == counts[1] - info.block_index_count);
    for (size_t i = 0; i < counts[0]; i++) assert_int_equal(triangles[i].material, ID(STONE));
    ashlar_triangle_collider_destroy(collider);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(any_allocation_may_fail) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_set_world(NULL, &counter.allocator);
    for (int id = 1; id <= SET_COUNT; id++) set_cell(world, AT(id % 4, 1, id / 4), id);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (uint32_t i = 0; i < 3; i++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = i & 2, .span = 16 << i % 2);
        ashlar_footprint footprint;
        ashlar_halo *halo;
        assert_ok(ashlar_mesh_get_footprint(options, &footprint));
        assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
        for (int64_t nth = 1, reached = 1; reached; nth++) {
            ashlar_mesh *mesh;
            counter.refuse = counter.requests + nth;
            const ashlar_status status = ashlar_mesh_build(halo, options, &mesh);
            reached = counter.requests >= counter.refuse;
            assert_int_equal(status, reached ? ASHLAR_ERROR_MEMORY : ASHLAR_OK);
            assert_int_equal(mesh == NULL, reached);
            ashlar_mesh_release(mesh);
        }
        counter.refuse = 0;
        ashlar_halo_destroy(halo);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

/* The four vertices of each of the six faces of the one block in a world. */
static void read_block(ashlar_world *world, ashlar_buffer_format format, ashlar_vertex out[24]) {
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh = mesh_of(snapshot);
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &layout));
    uint32_t indices[36];
    ashlar_packed_vertex quads[24];
    assert_ok(ashlar_mesh_write_buffers(
        mesh, snapshot,
        SIZED(ashlar_buffers, .format = format, .vertices = out, .vertex_capacity = 24,
              .indices = indices, .index_capacity = 36, .quads = quads, .quad_bytes = sizeof quads,
              .flags = ASHLAR_BUFFERS_EXACT),
        NULL));
    for (uint32_t i = 0; i < layout.quad_count * 4 && format != ASHLAR_BUFFERS_WIDE; i++)
        out[i] = decode_vertex(format, layout.encoding, quads, i, &(uint32_t){0}, &(uint32_t){0},
                               &(bool){false});
    ashlar_snapshot_release(snapshot);
}

/* Whether `turned` is where a variant puts `vertex`, a corner of the block in cell (0, 0, 0). The
 * variant's textures say where each face has gone. */
static bool is_image_of(const ashlar_vertex *turned, const ashlar_vertex *vertex,
                        const ashlar_material *variant) {
    bool same = true;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t from = variant->textures[2 * axis + 1];
        const float sign = from & 1 ? 1 : -1;
        same &= turned->position[axis] - 0.5F == sign * (vertex->position[from / 2] - 0.5F) &&
                turned->normal[axis] == sign * vertex->normal[from / 2];
    }
    return same;
}

/* Textures repeat, so each face may be shifted by whole cells. */
static void assert_textures_follow(const ashlar_vertex base[24], const ashlar_vertex turned[24],
                                   const ashlar_material *variant) {
    float shift[2] = {0};
    for (int i = 0; i < 24; i++) {
        int k = 0;
        while (k < 23 && !is_image_of(&turned[k], &base[i], variant)) k++;
        assert_true(is_image_of(&turned[k], &base[i], variant));
        for (int v = 0; v < 2; v++) {
            if (i % 4 == 0) shift[v] = floorf(turned[k].uv[v] - base[i].uv[v]);
            assert_true(turned[k].uv[v] == base[i].uv[v] + shift[v]);
        }
    }
}

TEST(textures_turn_with_cubes_facets_and_liquids_in_every_format) {
    for (uint32_t i = 0; i < 2 * 3; i++) {
        ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .up = i % 2));
        ashlar_edit *edit = begin_edit(world);
        const bool is_liquid = i / 2 == 2;
        ashlar_edit_set_rotated_materials(
            edit, 1, 24,
            SIZED(ashlar_material, .textures = {0, 1, 2, 3, 4, 5},
                  .texture_turns = {[2] = 1, [5] = 2}, .box_count = i / 2 == 1,
                  .boxes = {{{1, 2, 3}, {9, 16, 12}}}, .pass = is_liquid ? ASHLAR_PASS_LIQUID : 0,
                  .liquid_level = 16 * is_liquid));
        commit_edit(edit);
        ashlar_vertex base[24];
        ashlar_vertex turned[24];
        for (int id = 1; id <= 24; id++) {
            const ashlar_material variant = material_in(world, id);
            set_cell(world, AT(0, 0, 0), id);
            if (id == 1) read_block(world, ASHLAR_BUFFERS_WIDE, base);
            for (ashlar_buffer_format format = 0; format <= ASHLAR_BUFFERS_PULLED; format++) {
                read_block(world, format, turned);
                assert_textures_follow(base, turned, &variant);
            }
        }
        ashlar_world_destroy(world);
    }
}

TEST(a_stated_turn_is_clockwise) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 1, SIZED(ashlar_material, .texture_turns = {[ASHLAR_FACE_POS_Z] = 1}));
    set_cell(world, AT(0, 0, 0), 1);
    ashlar_vertex vertices[24];
    read_block(world, ASHLAR_BUFFERS_WIDE, vertices);
    /* The texture's right side now points down, and its bottom to the left. */
    for (const ashlar_vertex *v = vertices + 20; v < vertices + 24; v++)
        assert_true(v->normal[2] == 1 && v->uv[0] == -v->position[1] &&
                    v->uv[1] == -v->position[0]);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_drawn_in_its_cell_and_its_light_by_every_mesher_and_span),
        cmocka_unit_test(models_and_liquids_carry_the_four_channels_of_a_lit_world),
        cmocka_unit_test(a_quad_is_hidden_by_what_covers_its_face),
        cmocka_unit_test(a_model_adds_to_boxes_and_a_repeated_corner_makes_a_triangle),
        cmocka_unit_test(a_quad_on_the_boundary_is_lit_from_the_cell_that_it_looks_into),
        cmocka_unit_test(compact_formats_and_colliders_keep_blocks_apart_from_smooth_ground),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(textures_turn_with_cubes_facets_and_liquids_in_every_format),
        cmocka_unit_test(a_stated_turn_is_clockwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
