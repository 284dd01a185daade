/* Vertex and index buffers, against the geometry that they must have. */
#include "mesh/block_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct drawn {
    ashlar_buffer_layout layout;
    ashlar_vertex *vertices;
    uint32_t *indices;
} drawn;

/* In buffers with no room to spare. Both sizes of index must agree. */
static drawn draw(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot) {
    drawn d = {.layout.struct_size = sizeof d.layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &d.layout));
    const uint32_t count = d.layout.index_count;
    assert_true(count > 0 && count == d.layout.index_starts[ASHLAR_MESH_PASSES]);
    d.vertices = malloc(d.layout.vertex_count * sizeof *d.vertices);
    d.indices = malloc(count * sizeof *d.indices);
    uint16_t *shorts = malloc(count * sizeof *shorts);
    ashlar_buffers to = {sizeof to, 0, d.vertices, d.indices, d.layout.vertex_count, count};
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &to, NULL));
    to.index_size = 2;
    to.indices = shorts;
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &to, NULL));
    for (uint32_t i = 0; i < count; i++)
        assert_true(shorts[i] == d.indices[i] && d.indices[i] < d.layout.vertex_count);
    free(shorts);
    return d;
}

static void discard(drawn *d) {
    free(d->vertices);
    free(d->indices);
}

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

static void assert_fails(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                         ashlar_buffers buffers, ashlar_status status, const char *cause) {
    ashlar_error error;
    assert_int_equal(ashlar_mesh_write_buffers(mesh, snapshot, &buffers, &error), status);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
}

TEST(buffers_that_will_not_do_are_refused_with_the_cause_and_left_alone) {
    enum { VERTICES = 4 * 6 * 4096, INDICES = 6 * 6 * 4096, SIZE = sizeof(ashlar_buffers) };
    block_model *blocks = block_model_create(AT(0, 0, 0), &(test_random){1}, false);
    EACH_POINT (cell, BOX(0, 0, 0, 15, 15, 15))
        *model_at(blocks->dense, cell) = (cell[0] + cell[1] + cell[2]) & 1 ? GLASS : WATER;
    ashlar_world *world = block_model_world(blocks, NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_mesh *mesh = build_mesh(snapshot, AT(0, 0, 0), NULL);
    static ashlar_vertex vertices[VERTICES];
    static uint32_t indices[INDICES + 1];
    const ashlar_status refused = ASHLAR_ERROR_ARGUMENT;
    assert_fails(mesh, snapshot, (ashlar_buffers){SIZE, 2, vertices, indices, VERTICES, INDICES},
                 ASHLAR_ERROR_LIMIT, "98304 vertices, and 16-bit");
    assert_fails(mesh, snapshot, (ashlar_buffers){SIZE, 3, vertices, indices, VERTICES, INDICES},
                 refused, "not 3");
    assert_fails(mesh, snapshot,
                 (ashlar_buffers){SIZE, 4, vertices, indices, VERTICES - 1, INDICES},
                 ASHLAR_ERROR_LIMIT, "room for 98303 and");
    assert_fails(mesh, snapshot,
                 (ashlar_buffers){SIZE, 4, vertices, indices, VERTICES, INDICES - 1},
                 ASHLAR_ERROR_LIMIT, "and 147455");
    assert_fails(mesh, snapshot, (ashlar_buffers){SIZE, 4, NULL, indices, VERTICES, INDICES},
                 refused, "is NULL");
    assert_fails(mesh, snapshot,
                 (ashlar_buffers){SIZE, 4, vertices, (char *)indices + 2, VERTICES, INDICES},
                 refused, "aligned");
    assert_fails(mesh, snapshot, (ashlar_buffers){4, 4, vertices, indices, VERTICES, INDICES},
                 refused, "struct_size");
    assert_fails(mesh, NULL, (ashlar_buffers){SIZE, 4, vertices, indices, VERTICES, INDICES},
                 refused, "NULL");
    assert_refused(ashlar_mesh_write_buffers(mesh, snapshot, NULL, NULL));
    assert_refused(ashlar_mesh_get_layout(mesh, NULL));
    assert_true(vertices[0].material == 0 && indices[1] == 0);

    assert_ok(
        ashlar_mesh_write_buffers(NULL, snapshot, SIZED(ashlar_buffers, .index_size = 2), NULL));
    assert_ok(ashlar_mesh_write_buffers(
        mesh, snapshot, &(ashlar_buffers){SIZE, 4, vertices, indices, VERTICES, INDICES}, NULL));
    assert_int_equal(indices[INDICES - 2], VERTICES - 1);
    ashlar_mesh_release(mesh);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    block_model_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_triangles_wind_with_their_normals_and_carry_textures_and_shades),
        cmocka_unit_test(every_mesher_at_every_level_encloses_a_ball_in_cells_of_the_world),
        cmocka_unit_test(buffers_that_will_not_do_are_refused_with_the_cause_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
