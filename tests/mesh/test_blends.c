/* Material weights of smooth vertices: their values, and that they join up everywhere. */
#include "mesh/lod_octants.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MATERIAL = 7 };

static const ashlar_mesher meshers[] = {ASHLAR_MESHER_MARCHING_CUBES,
                                        ASHLAR_MESHER_DUAL_CONTOURING};

typedef struct blended {
    const ashlar_vertex *vertices;
    const uint32_t *indices;
    const ashlar_vertex_blend *blends;
    size_t vertex_count;
    size_t index_count;
} blended;

static blended arrays_of(const ashlar_mesh *mesh) {
    blended all;
    size_t count;
    assert_ok(ashlar_mesh_get_triangles(mesh, &all.vertices, &all.vertex_count, &all.indices,
                                        &all.index_count));
    assert_ok(ashlar_mesh_get_blends(mesh, &all.blends, &count));
    assert_int_equal(count, all.blends ? all.vertex_count : 0);
    return all;
}

/* A weight for every material, however the vertex orders them. */
static void spread_weights(ashlar_vertex_blend blend, uint8_t out[MAX_MATERIAL + 1]) {
    memset(out, 0, MAX_MATERIAL + 1);
    int sum = 0;
    for (int slot = 0; slot < 4; slot++) {
        if (blend.weights[slot] == 0) continue;
        assert_in_range(blend.materials[slot], 1, MAX_MATERIAL);
        assert_int_equal(out[blend.materials[slot]], 0);
        sum += out[blend.materials[slot]] = blend.weights[slot];
    }
    assert_int_equal(sum, 255);
}

/* Overlapping spheres and boxes around the origin, with `count` materials. */
static ashlar_snapshot *patchy_world(test_random *random, int count,
                                     const ashlar_allocator *allocator) {
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE, .allocator = allocator));
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < 14; i++) {
        double numbers[10];
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            numbers[k] = random_real(random, k < 3 || k > 5 ? -4.5 : 2, 4.5);
        const ashlar_material_id material = (ashlar_material_id)(1 + i % count);
        assert_ok(i % 3
                      ? ashlar_edit_sculpt_sphere(edit, numbers, numbers[3], material)
                      : ashlar_edit_sculpt_box(edit, numbers, numbers + 3, numbers + 6, material));
    }
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static double spline(double distance) {
    distance = fabs(distance);
    if (distance < 0.5) return 0.75 - distance * distance;
    return distance < 1.5 ? (1.5 - distance) * (1.5 - distance) / 2 : 0;
}

static bool is_exposed(const ashlar_snapshot *snapshot, const int32_t at[3]) {
    for (int face = 0; face < 6 && cell_in(snapshot, at) != ASHLAR_AIR; face++) {
        int32_t next[3] = {at[0], at[1], at[2]};
        next[face / 2] += face & 1 ? 1 : -1;
        if (cell_in(snapshot, next) == ASHLAR_AIR) return true;
    }
    return false;
}

/* Returns how many materials the vertex has. */
static int check_weights(const ashlar_snapshot *snapshot, const int32_t origin[3],
                         const float position[3], ashlar_vertex_blend blend) {
    double sums[MAX_MATERIAL + 1] = {0};
    double total = 0;
    EACH_POINT (step, BOX(-1, -1, -1, 1, 1, 1)) {
        int32_t at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t local = (int32_t)floorf(position[axis]) + step[axis];
            weight *= spline(local + 0.5 - (double)position[axis]);
            at[axis] = origin[axis] + local;
        }
        if (!is_exposed(snapshot, at)) continue;
        sums[cell_in(snapshot, at)] += weight;
        total += weight;
    }
    uint8_t weights[MAX_MATERIAL + 1];
    spread_weights(blend, weights);
    int count = 0;
    for (int material = 1; material <= MAX_MATERIAL; material++) {
        assert_near(weights[material], 255 * sums[material] / total, 3.1);
        count += weights[material] > 0;
    }
    return count;
}

TEST(weights_are_a_spline_over_the_exposed_cells) {
    test_random random = {1};
    ashlar_snapshot *snapshot = patchy_world(&random, 4, NULL);
    size_t with_count[5] = {0};
    for (int which = 0; which < 8; which++) {
        ashlar_mesh *mesh = lod_octants_build(&(lod_octants){{0}}, snapshot,
                                              SIZED(ashlar_mesh_options, .mesher = meshers[0],
                                                    .span = 16, .flags = ASHLAR_MESH_BLEND),
                                              which);
        const blended all = arrays_of(mesh);
        for (size_t i = 0; i < all.vertex_count; i++)
            with_count[check_weights(snapshot, info_of(mesh).origin, all.vertices[i].position,
                                     all.blends[i])]++;
        ashlar_mesh_release(mesh);
    }
    for (int count = 1; count <= 4; count++) assert_true(with_count[count] > 0);
    ashlar_snapshot_release(snapshot);
}

typedef struct corner {
    float position[3];
    uint8_t weights[MAX_MATERIAL + 1];
} corner;

static int by_position(const void *a, const void *b) {
    return memcmp(a, b, offsetof(corner, weights));
}

/* Checks each triangle against the mesh without weights, and appends the corners of the surface. */
static size_t list_corners(const ashlar_mesh *mesh, const ashlar_mesh *plain, corner *out) {
    const blended all = arrays_of(mesh);
    const blended before = arrays_of(plain);
    assert_null(before.blends);
    assert_int_equal(all.index_count, before.index_count);
    if (!mesh) return 0;
    const ashlar_mesh_info info = info_of(mesh);
    for (size_t i = 0; i < all.index_count; i++) {
        const ashlar_vertex *vertex = &all.vertices[all.indices[i]];
        const ashlar_vertex_blend *blend = &all.blends[all.indices[i]];
        assert_memory_equal(vertex, &before.vertices[before.indices[i]], sizeof *vertex);
        assert_memory_equal(blend->materials, all.blends[all.indices[i - i % 3]].materials,
                            sizeof blend->materials);
        for (int axis = 0; axis < 3; axis++)
            out[i].position[axis] = vertex->position[axis] + (float)(64 + info.origin[axis]);
        spread_weights(*blend, out[i].weights);
    }
    return all.index_count - info.skirt_index_count;
}

static void check_joins(const ashlar_snapshot *snapshot, ashlar_mesh_options options,
                        const lod_octants *octants) {
    static corner corners[1 << 16];
    size_t count = 0;
    for (int which = 0; which < 8; which++) {
        options.flags = 0;
        ashlar_mesh *plain = lod_octants_build(octants, snapshot, &options, which);
        options.flags = ASHLAR_MESH_BLEND;
        ashlar_mesh *mesh = lod_octants_build(octants, snapshot, &options, which);
        assert_true(count + arrays_of(mesh).index_count <= COUNT_OF(corners));
        count += list_corners(mesh, plain, corners + count);
        ashlar_mesh_release(plain);
        ashlar_mesh_release(mesh);
    }
    assert_true(count > 0);
    qsort(corners, count, sizeof *corners, by_position);
    for (size_t i = 1; i < count; i++) {
        if (by_position(&corners[i - 1], &corners[i]) == 0)
            assert_memory_equal(&corners[i - 1], &corners[i], sizeof *corners);
    }
}

TEST(weights_are_continuous_however_many_materials_meet) {
    test_random random = {2};
    for (uint32_t round = 0; round < 6; round++) {
        ashlar_snapshot *snapshot = patchy_world(&random, MAX_MATERIAL, NULL);
        lod_octants octants;
        memset(octants.lods, round >= 4, sizeof octants.lods);
        check_joins(snapshot,
                    *SIZED(ashlar_mesh_options, .mesher = meshers[round % 2],
                           .span = round / 2 == 1 ? 32 : 16, .skirt_depth = round / 2 == 1 ? 3 : 0,
                           .coarsest_level = 1),
                    &octants);
        ashlar_snapshot_release(snapshot);
    }
}

TEST(weights_are_continuous_between_levels) {
    test_random random = {3};
    for (int round = 0; round < 8; round++) {
        ashlar_snapshot *snapshot = patchy_world(&random, 4, NULL);
        lod_octants octants;
        for (int i = 0; i < 8; i++)
            octants.lods[i] = (uint8_t)random_int(&random, 0, 1 + round / 2);
        check_joins(snapshot,
                    *SIZED(ashlar_mesh_options, .mesher = meshers[round % 2], .span = 16,
                           .coarsest_level = ASHLAR_MAX_LEVEL),
                    &octants);
        ashlar_snapshot_release(snapshot);
    }
}

TEST(buffers_have_the_weights_of_the_surface_and_of_blocks) {
    enum { GRASS = 1, ROCK, GLASS, ROOM = 2048 };
    ashlar_world *world = new_air_world(NULL);
    set_material(world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    fill_box(world, BOX(2, 2, 2, 5, 5, 5), GRASS);
    fill_box(world, BOX(6, 2, 2, 8, 5, 5), ROCK);
    set_cell(world, AT(12, 12, 12), GLASS);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .mesher = meshers[0], .flags = ASHLAR_MESH_BLEND);
    ashlar_mesh *mesh = build_at(snapshot, AT(0, 0, 0), options, NULL);
    static ashlar_vertex vertices[ROOM];
    static ashlar_vertex_blend blends[ROOM];
    static uint32_t indices[ROOM];
    const ashlar_buffers *buffers =
        SIZED(ashlar_buffers, .vertices = vertices, .indices = indices, .blends = blends,
              .vertex_capacity = ROOM, .index_capacity = ROOM);
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, buffers, NULL));
    const blended all = arrays_of(mesh);
    assert_memory_equal(blends, all.blends, all.vertex_count * sizeof *blends);
    for (size_t i = all.vertex_count; i < all.vertex_count + 24; i++)
        assert_memory_equal(&blends[i], (&(ashlar_vertex_blend){{GLASS}, {255}}), sizeof *blends);
    assert_int_equal(blends[all.vertex_count + 24].weights[0], 0);
    ashlar_mesh_release(mesh);

    options->flags = 0;
    mesh = build_at(snapshot, AT(0, 0, 0), options, NULL);
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, buffers, NULL));
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &layout));
    assert_true(layout.free_vertex_count > 0);
    for (size_t i = 0; i < layout.vertex_count; i++)
        assert_memory_equal(&blends[i], (&(ashlar_vertex_blend){{vertices[i].material}, {255}}),
                            sizeof *blends);
    ashlar_footprint footprint;
    assert_refused(ashlar_mesh_get_footprint(SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_BLEND),
                                             &footprint));
    ashlar_mesh_release(mesh);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(running_out_of_memory_leaks_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_snapshot *snapshot = patchy_world(&(test_random){4}, MAX_MATERIAL, &counter.allocator);
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .mesher = meshers[0], .flags = ASHLAR_MESH_BLEND);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, AT(-1, -1, -1), &footprint, &halo));
    ashlar_mesh *mesh = NULL;
    for (int64_t request = 1; !mesh; request++) {
        counter.refuse = counter.requests + request;
        const ashlar_status status = ashlar_mesh_build(halo, options, &mesh);
        assert_int_equal(status, mesh ? ASHLAR_OK : ASHLAR_ERROR_MEMORY);
        assert_int_equal(!mesh, counter.requests >= counter.refuse);
    }
    ashlar_mesh_release(mesh);
    ashlar_halo_destroy(halo);
    ashlar_snapshot_release(snapshot);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_are_a_spline_over_the_exposed_cells),
        cmocka_unit_test(weights_are_continuous_however_many_materials_meet),
        cmocka_unit_test(weights_are_continuous_between_levels),
        cmocka_unit_test(buffers_have_the_weights_of_the_surface_and_of_blocks),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
