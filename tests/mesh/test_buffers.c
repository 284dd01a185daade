/* Vertex and index buffers, against the geometry that they must have. */
#include "mesh/block_reference.h"
#include "mesh/format_reference.h"
#include "support/block_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct drawn {
    ashlar_buffer_layout layout;
    ashlar_vertex *vertices;
    uint32_t *indices;
} drawn;

static ashlar_buffers wide_buffers(uint32_t index_size, ashlar_vertex *vertices, void *indices,
                                   uint32_t vertex_capacity, uint32_t index_capacity) {
    return (ashlar_buffers){.struct_size = sizeof(ashlar_buffers),
                            .index_size = index_size,
                            .vertices = vertices,
                            .indices = indices,
                            .vertex_capacity = vertex_capacity,
                            .index_capacity = index_capacity,
                            .flags = ASHLAR_BUFFERS_EXACT};
}

/* In buffers with no room to spare. Both sizes of index must agree. */
static drawn draw(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot) {
    drawn d = {.layout.struct_size = sizeof d.layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &d.layout));
    const uint32_t count = d.layout.index_count;
    assert_true(count > 0 && count == d.layout.index_starts[ASHLAR_MESH_PASSES]);
    d.vertices = malloc(d.layout.vertex_count * sizeof *d.vertices);
    d.indices = malloc(count * sizeof *d.indices);
    uint16_t *shorts = malloc(count * sizeof *shorts);
    ashlar_buffers to = wide_buffers(0, d.vertices, d.indices, d.layout.vertex_count, count);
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

/* With no room to spare, so that the sanitizer sees a step past the end. */
static void *allocate(size_t size) {
    return malloc(size ? size : 1);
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

/* How far along a ray it meets a triangle (Moller and Trumbore), or 0 if it does not. */
static double distance_to_triangle(const drawn *d, const uint32_t triangle[3], const double eye[3],
                                   const double direction[3]) {
    double edges[3][3]; /* From its first corner to the others, and to the eye. */
    for (int i = 0; i < 9; i++) {
        const double to = i < 6 ? d->vertices[triangle[1 + i / 3]].position[i % 3] : eye[i % 3];
        edges[i / 3][i % 3] = to - d->vertices[triangle[0]].position[i % 3];
    }
    double determinant = 0, u = 0, v = 0, t = 0;
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        const double p = direction[b] * edges[1][c] - direction[c] * edges[1][b];
        const double q = edges[2][b] * edges[0][c] - edges[2][c] * edges[0][b];
        determinant += edges[0][a] * p;
        u += edges[2][a] * p;
        v += direction[a] * q;
        t += edges[1][a] * q;
    }
    const double margin = 1e-3; /* Faces that only touch have no order. */
    u /= determinant;
    v /= determinant;
    return u > margin && v > margin && u + v < 1 - margin ? fmax(t / determinant, 0) : 0;
}

/* Returns how often a ray met a face after another, and fails if that one was nearer. */
static uint32_t check_back_to_front(const drawn *d, const uint32_t *indices, uint32_t count,
                                    const double eye[3], test_random *random) {
    uint32_t layers = 0;
    for (int ray = 0; ray < 40; ray++) {
        double direction[3];
        for (int axis = 0; axis < 3; axis++)
            direction[axis] = random_int(random, 0, 99999) / 1e4 - eye[axis];
        double last = INFINITY;
        for (uint32_t i = 0; i < count; i += 3) {
            const double t = distance_to_triangle(d, indices + i, eye, direction);
            if (t == 0) continue;
            assert_true(t < last + 1e-9);
            layers += last < INFINITY;
            last = t;
        }
    }
    return layers;
}

static int compare_triangles(const void *a, const void *b) {
    return memcmp(a, b, 3 * sizeof(uint32_t));
}

static void assert_same_triangles(uint32_t *a, const uint32_t *b, uint32_t count) {
    uint32_t *copy = memcpy(allocate(count * sizeof *b), b, count * sizeof *b);
    qsort(a, count / 3, 3 * sizeof *a, compare_triangles);
    qsort(copy, count / 3, 3 * sizeof *a, compare_triangles);
    assert_memory_equal(a, copy, count * sizeof *a);
    free(copy);
}

/* Panes and steps of glass, in and over a pool whose wide quads defeat a sort by distance. */
static ashlar_snapshot *snapshot_of_pool(test_random *random) {
    static const ashlar_material_id things[] = {GLASS, RED_GLASS, GLASS_STEP, WATER, STONE};
    block_model *blocks = block_model_create(AT(0, 0, 0), random, false);
    EACH_POINT (cell, BOX(0, 0, 0, 9, 9, 9)) {
        const uint32_t roll = random_int(random, 0, 79);
        *model_at(blocks->dense, cell) = roll < 5 ? things[roll] : cell[1] < 4 ? WATER : ASHLAR_AIR;
    }
    ashlar_world *world = block_model_world(blocks, NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    block_model_destroy(blocks);
    return snapshot;
}

/* A stream with sloping tops, under crystals of slanted quads whose bounds all overlap. */
static ashlar_snapshot *snapshot_of_stream(test_random *random) {
    enum { CRYSTAL = 1 + SET_COUNT, PAGES = 4 };
    ashlar_model_quad quads[PAGES] = {0};
    for (int i = 0; i < 4 * PAGES; i++) {
        /* The pages fan out like those of a book, and are not all as long. */
        const int page = i / 4;
        const bool is_outer = i % 4 == 1 || i % 4 == 2;
        const float length = !is_outer ? 0 : page % 2 ? 0.5F : 1;
        float *corner = quads[page].corners[i % 4];
        corner[0] = length;
        corner[1] = length * (float)(page + 1) / PAGES;
        corner[2] = i % 4 < 2 ? 0 : 1;
    }
    ashlar_world *world = new_air_world(NULL);
    define_block_set(world, 1);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_rotated_materials(edit, CRYSTAL, 24,
                                      SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT,
                                            .model_quad_count = PAGES, .model = quads));
    EACH_POINT (cell, BOX(0, 0, 0, 9, 9, 9)) {
        const int32_t roll = random_int(random, 0, 149);
        if (cell[1] == 3 || roll == 0) {
            ashlar_edit_set_cell(edit, cell, roll < 15 ? 1 + SET_STREAM + roll % 2 : 1 + SET_WATER);
        } else if (roll < 24 && cell[1] > 3) {
            ashlar_edit_set_cell(edit, cell, roll < 4 ? 1 + SET_GLASS : CRYSTAL + roll);
        }
    }
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static uint32_t *sort_indices(const ashlar_mesh *mesh, const double eye[3],
                              ashlar_geometry geometry, uint32_t flags, uint32_t count) {
    uint32_t *indices = allocate(count * sizeof *indices);
    uint16_t *shorts = allocate(count * sizeof *shorts);
    ashlar_sort_options options = {sizeof options, 0, geometry, flags};
    assert_ok(ashlar_mesh_sort_indices(mesh, eye, &options, indices, count));
    options.index_size = 2;
    if (count > 0)
        assert_int_equal(ashlar_mesh_sort_indices(mesh, eye, &options, shorts, count - 1),
                         ASHLAR_ERROR_LIMIT);
    assert_ok(ashlar_mesh_sort_indices(mesh, eye, &options, shorts, count));
    for (uint32_t i = 0; i < count; i++) assert_int_equal(shorts[i], indices[i]);
    free(shorts);
    return indices;
}

/* The two index buffers of a compact format must have the triangles of the blended passes. */
static void check_sorted_parts(const ashlar_mesh *mesh, const drawn *d, const double eye[3],
                               test_random *random) {
    const uint32_t *quad_starts = d->layout.quad_starts + ASHLAR_PASS_TRANSLUCENT;
    const uint32_t *free_starts = d->layout.free_index_starts + ASHLAR_PASS_TRANSLUCENT;
    const uint32_t count = 6 * (quad_starts[2] - quad_starts[0]);
    uint32_t *shared = allocate(6 * sizeof *shared * d->layout.quad_count);
    assert_ok(ashlar_quad_write_indices(d->layout.quad_count, 0, shared));
    uint32_t *quads =
        sort_indices(mesh, eye, ASHLAR_GEOMETRY_QUADS, ASHLAR_SORT_ACROSS_PASSES, count);
    const drawn after_free = {.vertices = d->vertices + d->layout.free_vertex_count};
    check_back_to_front(&after_free, quads, count, eye, random);
    assert_same_triangles(quads, shared + 6 * quad_starts[0], count);
    const uint32_t free_count = free_starts[2] - free_starts[0];
    uint32_t *triangles = sort_indices(mesh, eye, ASHLAR_GEOMETRY_FREE, 0, free_count);
    for (uint32_t pass = 0; pass < 2; pass++) {
        const uint32_t in_pass = free_starts[pass + 1] - free_starts[pass];
        check_back_to_front(d, triangles + free_starts[pass] - free_starts[0], in_pass, eye,
                            random);
        const uint32_t end = d->layout.index_starts[ASHLAR_PASS_TRANSLUCENT + pass + 1];
        assert_same_triangles(triangles + free_starts[pass] - free_starts[0],
                              d->indices + end - in_pass, in_pass);
    }
    free(triangles);
    free(quads);
    free(shared);
}

TEST(sorted_indices_draw_each_blended_face_after_those_that_it_hides) {
    uint32_t layers = 0;
    for (uint32_t round = 0; round < 8 * rounds; round++) {
        test_random random = {round};
        ashlar_snapshot *snapshot =
            round % 8 < 6 ? snapshot_of_pool(&random) : snapshot_of_stream(&random);
        ashlar_mesh *mesh = build_mesh(snapshot, AT(0, 0, 0),
                                       SIZED(ashlar_mesh_options, .mesher = round % 3 == 2,
                                             .flags = round % 2 ? ASHLAR_MESH_OCCLUSION : 0));
        drawn d = draw(mesh, snapshot);
        double eye[3];
        for (int axis = 0; axis < 3; axis++) eye[axis] = random_int(&random, -40, 120) / 8.0;
        const uint32_t *starts = d.layout.index_starts + ASHLAR_PASS_TRANSLUCENT;
        const uint32_t count = starts[2] - starts[0];
        uint32_t *indices =
            sort_indices(mesh, eye, ASHLAR_GEOMETRY_ALL, ASHLAR_SORT_ACROSS_PASSES, count);
        layers += check_back_to_front(&d, indices, count, eye, &random);
        assert_same_triangles(indices, d.indices + starts[0], count);
        assert_ok(ashlar_mesh_sort_indices(mesh, eye, NULL, indices, count));
        for (int pass = 0; pass < 2; pass++) {
            uint32_t *range = indices + starts[pass] - starts[0];
            check_back_to_front(&d, range, starts[pass + 1] - starts[pass], eye, &random);
            assert_same_triangles(range, d.indices + starts[pass], starts[pass + 1] - starts[pass]);
        }
        check_sorted_parts(mesh, &d, eye, &random);
        free(indices);
        discard(&d);
        ashlar_mesh_release(mesh);
        ashlar_snapshot_release(snapshot);
    }
    assert_true(layers > 300);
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
        cmocka_unit_test(sorted_indices_draw_each_blended_face_after_those_that_it_hides),
        cmocka_unit_test(shared_indices_stop_short_of_primitive_restart),
        cmocka_unit_test(buffers_that_will_not_do_are_refused_with_the_cause_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
