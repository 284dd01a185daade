/* Vertex and index buffers, against the geometry that they must have. */
#include "mesh/block_reference.h"
#include "mesh/drawn.h"
#include "mesh/format_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_block_triangle(const ashlar_vertex *const v[3], int up) {
    float edges[2][3];
    float uvs[2][2];
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 3; axis++)
            edges[i][axis] = v[i + 1]->position[axis] - v[0]->position[axis];
        for (int k = 0; k < 2; k++) uvs[i][k] = v[i + 1]->uv[k] - v[0]->uv[k];
        assert_true(fabsf(uvs[i][0]) + fabsf(uvs[i][1]) ==
                    fabsf(edges[i][0]) + fabsf(edges[i][1]) + fabsf(edges[i][2]));
    }
    /* With v running down, a picture that is not mirrored winds the other way. */
    const float twice_area = uvs[0][1] * uvs[1][0] - uvs[0][0] * uvs[1][1];
    assert_true(twice_area > 0);
    for (int axis = 0; axis < 3; axis++) {
        const int b = (axis + 1) % 3;
        const int c = (axis + 2) % 3;
        for (int i = 0; i < 3; i++) {
            const float normal = v[i]->normal[axis];
            assert_true(edges[0][b] * edges[1][c] - edges[0][c] * edges[1][b] ==
                        twice_area * normal);
            if (normal == 0) continue;
            assert_int_equal(v[i]->texture, 100 * v[i]->material + 2 * axis + (normal > 0));
            assert_true(axis == up ? v[i]->uv[0] == v[i]->position[0]
                                   : v[i]->uv[1] == -v[i]->position[up]);
        }
    }
}

/* Two triangles must cover the rectangle, split as its shade says. */
static void check_rectangle(const drawn *d, uint32_t first, const float corners[12],
                            const ashlar_shade *shade, ashlar_material_id material, int up) {
    int uses[4] = {0};
    for (uint32_t i = first; i < first + 6; i++) {
        const ashlar_vertex *vertex = &d->vertices[d->indices[i]];
        int corner = 0;
        while (corner < 3 && !(vertex->position[0] == corners[3 * corner] &&
                               vertex->position[1] == corners[3 * corner + 1] &&
                               vertex->position[2] == corners[3 * corner + 2]))
            corner++;
        assert_memory_equal(vertex->position, corners + 3 * corner, sizeof vertex->position);
        assert_int_equal(vertex->material, material);
        assert_int_equal(vertex->light, shade ? shade->light[corner] : 255);
        assert_int_equal(vertex->ambient,
                         shade ? 255 - 85 * (shade->occlusion >> 2 * corner & 3) : 255);
        uses[corner]++;
        if (i % 3 == 0)
            check_block_triangle((const ashlar_vertex *[]){vertex, &d->vertices[d->indices[i + 1]],
                                                           &d->vertices[d->indices[i + 2]]},
                                 up);
    }
    for (int corner = 0; corner < 4; corner++)
        assert_int_equal(uses[corner], corner % 2 == (shade ? shade->diagonal : 0) ? 2 : 1);
}

static void check_blocks(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot, int up) {
    ashlar_mesh_info info = {.struct_size = sizeof info};
    const ashlar_quad *quads;
    const ashlar_shade *shades;
    const ashlar_facet *facets;
    size_t count;
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    assert_ok(ashlar_mesh_get_shades(mesh, &shades, &count));
    assert_ok(ashlar_mesh_get_facets(mesh, &facets, &count));
    drawn d = draw(mesh, snapshot);
    assert_memory_equal(d.layout.bounds_min, info.bounds_min, sizeof info.bounds_min);
    assert_memory_equal(d.layout.bounds_max, info.bounds_max, sizeof info.bounds_max);
    uint32_t next = 0;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        float corners[12];
        assert_int_equal(d.layout.index_starts[pass], next);
        for (uint32_t i = info.quad_starts[6 * pass]; i < info.quad_starts[6 * pass + 6];
             i++, next += 6) {
            assert_ok(ashlar_quad_get_corners(&quads[i], corners));
            check_rectangle(&d, next, corners, shades ? &shades[i] : NULL, quads[i].material, up);
        }
        for (uint32_t i = info.facet_starts[pass]; i < info.facet_starts[pass + 1];
             i++, next += 6) {
            assert_ok(ashlar_facet_get_corners(&facets[i], corners));
            check_rectangle(&d, next, corners, &facets[i].shade, facets[i].material, up);
        }
        assert_true(d.layout.index_starts[pass + 1] > d.layout.index_starts[pass]);
    }
    assert_int_equal(d.layout.index_count, next);
    discard(&d);
}

TEST(block_triangles_wind_with_their_normals_and_carry_textures_and_shades) {
    for (uint32_t round = 0; round < 4; round++) {
        test_random random = {round};
        block_model *blocks = block_model_create(AT(0, 0, 0), &random, false);
        EACH_POINT (cell, BOX(0, 0, 0, 15, 15, 15)) {
            const bool clutter = random_int(&random, 0, 19) == 0;
            *model_at(blocks->dense, cell) = clutter       ? random_int(&random, 1, VINES)
                                             : cell[1] < 5 ? STONE
                                                           : ASHLAR_AIR;
            *block_model_light(blocks, cell) = clutter ? random_int(&random, 0, 255) : 255;
        }
        ashlar_world *world = block_model_world(
            blocks, SIZED(ashlar_world_options, .up = round % 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y));
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_mesh *mesh =
            build_mesh(snapshot, AT(0, 0, 0), SIZED(ashlar_mesh_options, .flags = round));
        check_blocks(mesh, snapshot, round % 2 ? 2 : 1);
        ashlar_mesh_release(mesh);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
        block_model_destroy(blocks);
    }
}

static ashlar_mesh *mesh_of_ball(const ashlar_mesh_options *options,
                                 ashlar_snapshot **out_snapshot) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_fill_sphere(edit, POINT(16, 16, 16), 12, STONE);
    commit_edit(edit);
    *out_snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return build_mesh(*out_snapshot, AT(0, 0, 0), options);
}

/* The volume under closed triangles tells their winding, their scale, and that none is missing. */
TEST(every_mesher_at_every_level_encloses_a_ball_in_cells_of_the_world) {
    for (uint32_t round = 0; round < 8; round++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = round % 4, .span = 32, .level = round / 4);
        ashlar_snapshot *snapshot;
        ashlar_mesh *mesh = mesh_of_ball(options, &snapshot);
        drawn d = draw(mesh, snapshot);
        double volume = 0;
        for (uint32_t i = 0; i < d.layout.index_count; i++) {
            const float *p[3];
            for (uint32_t k = 0; k < 3; k++)
                p[k] = d.vertices[d.indices[i - i % 3 + (i + k) % 3]].position;
            volume += p[0][0] * ((double)p[1][1] * p[2][2] - (double)p[1][2] * p[2][1]) / 6;
            for (int axis = 0; axis < 3; axis++)
                assert_true(p[0][axis] >= d.layout.bounds_min[axis] &&
                            p[0][axis] <= d.layout.bounds_max[axis]);
        }
        /* Within half of one of its own cells of the radius. */
        assert_near(cbrt(volume * 3 / (4 * acos(-1))), 12, 0.5 * (1 << options->level));
        discard(&d);
        ashlar_mesh_release(mesh);
        ashlar_snapshot_release(snapshot);
    }
}

/* The compact buffers must give the triangles of the wide ones, in order and vertex for vertex. */
static void check_format(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                         const drawn *wide, ashlar_buffer_format format, uint32_t flags) {
    const ashlar_buffer_layout *layout = &wide->layout;
    const uint32_t quad_bytes =
        layout->quad_count * (format == ASHLAR_BUFFERS_PACKED ? 48 : layout->pulled_quad_size);
    const uint32_t free_count = layout->free_vertex_count;
    ashlar_buffers to = wide_buffers(4, allocate(free_count * sizeof(ashlar_vertex)),
                                     allocate(layout->free_index_count * sizeof(uint32_t)),
                                     free_count, layout->free_index_count);
    to.quads = allocate(quad_bytes);
    to.quad_bytes = quad_bytes;
    to.format = format;
    to.flags = flags;
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &to, NULL));
    uint32_t *shared = allocate(6 * sizeof *shared * layout->quad_count);
    assert_ok(ashlar_quad_write_indices(layout->quad_count, 0, shared));

    uint32_t next = 0;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        assert_int_equal(layout->index_starts[pass], next);
        for (uint32_t i = 6 * layout->quad_starts[pass]; i < 6 * layout->quad_starts[pass + 1];
             i++, next++) {
            uint32_t face, corner;
            bool grows;
            ashlar_vertex v = decode_vertex(format, layout->encoding, to.quads, shared[i], &face,
                                            &corner, &grows);
            assert_int_equal(grows, !flags && pass <= ASHLAR_PASS_CUTOUT);
            v.texture = v.material < BLOCK_KINDS ? 100 * v.material + face : 0;
            assert_memory_equal(&v, &wide->vertices[wide->indices[next]], sizeof v);
            assert_int_equal(corner, (wide->indices[next] - free_count) % 4);
        }
        for (uint32_t i = layout->free_index_starts[pass]; i < layout->free_index_starts[pass + 1];
             i++, next++)
            assert_memory_equal(&to.vertices[((const uint32_t *)to.indices)[i]],
                                &wide->vertices[wide->indices[next]], sizeof(ashlar_vertex));
    }
    assert_int_equal(layout->index_count, next);
    free(shared);
    free(to.quads);
    free(to.indices);
    free(to.vertices);
}

/* By default, the corners of unblended quads lie 1/1024 of a LOD cell farther from their middle on
 * both axes. Nothing else differs from the exact vertices. */
static void check_growth(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                         const drawn *exact) {
    const ashlar_buffer_layout *layout = &exact->layout;
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    ashlar_buffers to = wide_buffers(4, allocate(layout->vertex_count * sizeof(ashlar_vertex)),
                                     allocate(layout->index_count * sizeof(uint32_t)),
                                     layout->vertex_count, layout->index_count);
    to.flags = 0;
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &to, NULL));
    assert_memory_equal(to.indices, exact->indices, layout->index_count * sizeof(uint32_t));
    const bool is_unmerged = info.mesher == ASHLAR_MESHER_FACES && info.level == 0;
    const ashlar_vertex *quads = exact->vertices + layout->free_vertex_count;
    for (uint32_t i = 0; i < layout->vertex_count; i++) {
        ashlar_vertex expected = exact->vertices[i];
        const uint32_t corner = i - layout->free_vertex_count;
        const uint32_t pass = corner / 4 >= layout->quad_starts[ASHLAR_PASS_CUTOUT];
        const bool is_facet =
            corner / 4 >= info.quad_starts[6 * pass + 6] + info.facet_starts[pass];
        if (corner / 4 < layout->quad_starts[ASHLAR_PASS_TRANSLUCENT] &&
            (is_facet || !is_unmerged)) {
            for (int axis = 0; axis < 3; axis++) {
                const float away = expected.position[axis] - quads[corner ^ 2].position[axis];
                expected.position[axis] +=
                    ldexpf((float)((away > 0) - (away < 0)), (int)info.level - 10);
            }
        }
        assert_memory_equal(&to.vertices[i], &expected, sizeof expected);
    }
    free(to.indices);
    free(to.vertices);
}

/* A floor of the last material across a whole span of 64, with clutter and patches of light near
 * both ends, so that every field takes its lowest and highest values. */
static ashlar_snapshot *snapshot_of_clutter(test_random *random, ashlar_up up, bool has_shapes) {
    static const ashlar_material_id cubes[] = {STONE, GLASS, WATER, LEAVES};
    block_model *blocks = block_model_create(AT(0, 0, 0), random, false);
    ashlar_world *world = block_model_world(blocks, SIZED(ashlar_world_options, .up = up));
    block_model_destroy(blocks);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_fill_box(edit, BOX(0, 0, 0, 63, 0, 63), ASHLAR_LAST_MATERIAL);
    ashlar_edit_fill_box(edit, BOX(48, 48, 48, 63, 55, 63), STONE);
    ashlar_edit_fill_box(edit, BOX(32, 32, 32, 47, 47, 47), GLASS);
    for (int i = 0; i < 60; i++) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = random_int(random, 0, 4) + (i % 2 ? 59 : 0);
        const uint8_t light = random_int(random, 0, 255);
        const ashlar_box box = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
        if (i % 3 == 0) {
            ashlar_edit_write_channel(edit, &box, ASHLAR_CHANNEL_LIGHT, &light, NULL);
        } else {
            ashlar_edit_set_cell(edit, cell,
                                 has_shapes ? random_int(random, 1, RUBBLE) : cubes[light % 4]);
        }
    }
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static uint32_t rounds = 1;

TEST(compact_formats_decode_to_the_wide_vertices) {
    static const struct {
        ashlar_mesh_options options;
        ashlar_up up;
        bool has_shapes;
        uint32_t pulled_quad_size;
    } cases[] = {
        {{.span = 64}, ASHLAR_UP_Y, false, 8},
        {{.span = 64}, ASHLAR_UP_Y, true, 12},
        {{.span = 32}, ASHLAR_UP_Z, false, 8},
        {{.flags = ASHLAR_MESH_OCCLUSION}, ASHLAR_UP_Y, false, 8},
        {{.flags = ASHLAR_MESH_LIGHT, .mesher = ASHLAR_MESHER_FACES}, ASHLAR_UP_Y, false, 12},
        {{.flags = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT, .span = 64}, ASHLAR_UP_Z, true, 16},
        {{.flags = ASHLAR_MESH_LIGHT, .span = 32, .level = 1, .skirt_depth = 3},
         ASHLAR_UP_Y,
         false,
         12},
        {{.span = 64, .level = ASHLAR_MAX_LEVEL, .skirt_depth = 16}, ASHLAR_UP_Z, false, 8},
        {{.mesher = ASHLAR_MESHER_MARCHING_CUBES}, ASHLAR_UP_Y, false, 8},
    };
    enum { CASES = sizeof cases / sizeof *cases };
    uint32_t other_diagonals = 0;
    for (uint32_t round = 0; round < rounds * CASES; round++) {
        test_random random = {round};
        const uint32_t which = round % CASES;
        ashlar_mesh_options options = cases[which].options;
        options.struct_size = sizeof options;
        ashlar_snapshot *snapshot =
            snapshot_of_clutter(&random, cases[which].up, cases[which].has_shapes);
        ashlar_mesh *mesh = build_mesh(snapshot, AT(0, 0, 0), &options);
        drawn d = draw(mesh, snapshot);
        assert_true(d.layout.quad_count > 0);
        assert_int_equal(d.layout.free_index_count > 0,
                         options.mesher == ASHLAR_MESHER_MARCHING_CUBES);
        assert_int_equal(d.layout.pulled_quad_size, cases[which].pulled_quad_size);
        for (uint32_t flags = 0; flags <= ASHLAR_BUFFERS_EXACT; flags++) {
            check_format(mesh, snapshot, &d, ASHLAR_BUFFERS_PACKED, flags);
            check_format(mesh, snapshot, &d, ASHLAR_BUFFERS_PULLED, flags);
        }
        check_growth(mesh, snapshot, &d);
        for (uint32_t i = 0; i < d.layout.index_count && !d.layout.free_index_count; i += 6)
            other_diagonals += d.indices[i] % 4;
        discard(&d);
        ashlar_mesh_release(mesh);
        ashlar_snapshot_release(snapshot);
    }
    assert_true(other_diagonals > 10);
}

TEST(shared_indices_stop_short_of_primitive_restart) {
    enum { QUADS = 16383 };
    static uint16_t indices[6 * QUADS + 1];
    assert_int_equal(ashlar_quad_write_indices(QUADS + 1, 2, indices), ASHLAR_ERROR_LIMIT);
    assert_refused(ashlar_quad_write_indices(1, 3, indices));
    assert_refused(ashlar_quad_write_indices(1, 2, (char *)indices + 1));
    assert_int_equal(indices[1], 0);
    assert_ok(ashlar_quad_write_indices(0, 2, NULL));
    assert_ok(ashlar_quad_write_indices(QUADS, 2, indices));
    const uint16_t last[7] = {65528, 65529, 65530, 65530, 65531, 65528, 0};
    assert_memory_equal(indices + 6 * (QUADS - 1), last, sizeof last);
}

static void assert_fails(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                         ashlar_buffers buffers, ashlar_status status, const char *cause) {
    ashlar_error error;
    assert_int_equal(ashlar_mesh_write_buffers(mesh, snapshot, &buffers, &error), status);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
}

TEST(buffers_that_will_not_do_are_refused_with_the_cause_and_left_alone) {
    enum { VERTICES = 4 * 6 * 4096, INDICES = 6 * 6 * 4096 };
    block_model *blocks = block_model_create(AT(0, 0, 0), &(test_random){1}, false);
    EACH_POINT (cell, BOX(0, 0, 0, 15, 15, 15))
        *model_at(blocks->dense, cell) = (cell[0] + cell[1] + cell[2]) & 1 ? GLASS : WATER;
    ashlar_world *world = block_model_world(blocks, NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_mesh *mesh = build_mesh(snapshot, AT(0, 0, 0), NULL);
    static ashlar_vertex vertices[VERTICES];
    static uint32_t indices[INDICES + 1];
    const ashlar_status refused = ASHLAR_ERROR_ARGUMENT;
    assert_fails(mesh, snapshot, wide_buffers(2, vertices, indices, VERTICES, INDICES),
                 ASHLAR_ERROR_LIMIT, "98304 vertices, and 16-bit");
    assert_fails(mesh, snapshot, wide_buffers(3, vertices, indices, VERTICES, INDICES), refused,
                 "not 3");
    assert_fails(mesh, snapshot, wide_buffers(4, vertices, indices, VERTICES - 1, INDICES),
                 ASHLAR_ERROR_LIMIT, "room for 98303 and");
    assert_fails(mesh, snapshot, wide_buffers(4, vertices, indices, VERTICES, INDICES - 1),
                 ASHLAR_ERROR_LIMIT, "and 147455");
    assert_fails(mesh, snapshot, wide_buffers(4, NULL, indices, VERTICES, INDICES), refused,
                 "is NULL");
    assert_fails(mesh, snapshot, wide_buffers(4, vertices, (char *)indices + 2, VERTICES, INDICES),
                 refused, "aligned");
    assert_fails(mesh, snapshot, (ashlar_buffers){.struct_size = 4}, refused, "struct_size");
    assert_fails(mesh, NULL, wide_buffers(4, vertices, indices, VERTICES, INDICES), refused,
                 "NULL");
    assert_refused(ashlar_mesh_write_buffers(mesh, snapshot, NULL, NULL));
    assert_refused(ashlar_mesh_get_layout(mesh, NULL));
    for (uint32_t format = ASHLAR_BUFFERS_PACKED; format <= ASHLAR_BUFFERS_PULLED; format++) {
        const uint32_t bytes = VERTICES / 4 * (format == ASHLAR_BUFFERS_PACKED ? 48 : 8);
        ashlar_buffers to = {
            .struct_size = sizeof to, .quads = vertices, .quad_bytes = bytes - 1, .format = format};
        assert_fails(mesh, snapshot, to, ASHLAR_ERROR_LIMIT, "24576 quads");
        to.quad_bytes = bytes;
        to.quads = (char *)vertices + 2;
        assert_fails(mesh, snapshot, to, refused, "aligned");
        to.quads = NULL;
        assert_fails(mesh, snapshot, to, refused, "is NULL");
        to.flags = 2;
        assert_fails(mesh, snapshot, to, refused, "flag");
        to.format = 3;
        assert_fails(mesh, snapshot, to, refused, "format 3");
    }
    assert_true(vertices[0].position[1] == 0 && vertices[0].material == 0 && indices[1] == 0);

    assert_ok(
        ashlar_mesh_write_buffers(NULL, snapshot, SIZED(ashlar_buffers, .index_size = 2), NULL));
    const ashlar_buffers enough = wide_buffers(4, vertices, indices, VERTICES, INDICES);
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &enough, NULL));
    assert_int_equal(indices[INDICES - 2], VERTICES - 1);
    ashlar_mesh_release(mesh);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    block_model_destroy(blocks);
}

/* The argument is how many times to repeat the random cases. */
int main(int argc, char **argv) {
    if (argc > 1) rounds = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_triangles_wind_with_their_normals_and_carry_textures_and_shades),
        cmocka_unit_test(every_mesher_at_every_level_encloses_a_ball_in_cells_of_the_world),
        cmocka_unit_test(compact_formats_decode_to_the_wide_vertices),
        cmocka_unit_test(shared_indices_stop_short_of_primitive_restart),
        cmocka_unit_test(buffers_that_will_not_do_are_refused_with_the_cause_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
