/* The order of blended faces, against rays through their triangles. */
#include "mesh/block_reference.h"
#include "mesh/drawn.h"
#include "support/block_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t rounds = 1;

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

/* The argument is how many times to repeat the random cases. */
int main(int argc, char **argv) {
    if (argc > 1) rounds = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorted_indices_draw_each_blended_face_after_those_that_it_hides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
