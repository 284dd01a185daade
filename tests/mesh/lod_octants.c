/* Building and comparing meshes at chosen LODs. */
#include "mesh/lod_octants.h"

#include "mesh/buffers/mesh.h"

#include <string.h>

lod_octants lod_octants_for(int round, test_random *random) {
    lod_octants octants;
    for (int i = 0; i < 8; i++) {
        octants.lods[i] =
            (uint8_t)(round < PAIRINGS ? round % 5 : random_int(random, 0, ASHLAR_MAX_LEVEL));
    }
    if (round < PAIRINGS) octants.lods[random_int(random, 0, 7)] = (uint8_t)(round / 5);
    return octants;
}

ashlar_mesh *build_at(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                      const ashlar_mesh_options *options, const uint8_t *lods) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    assert_ok(lods ? ashlar_mesh_build_at_levels(halo, lods, options, &mesh)
                   : ashlar_mesh_build(halo, options, &mesh));
    ashlar_halo_destroy(halo);
    return mesh;
}

ashlar_mesh *lod_octants_build(const lod_octants *octants, const ashlar_snapshot *snapshot,
                               const ashlar_mesh_options *options, int which) {
    uint8_t lods[27];
    EACH_POINT (side, BOX(-1, -1, -1, 1, 1, 1)) {
        int other = 0;
        for (int axis = 0; axis < 3; axis++)
            other |= ((which >> axis & 1) + side[axis] > 0) << axis;
        lods[13 + side[0] + 3 * side[1] + 9 * side[2]] = octants->lods[other];
    }
    int32_t chunk[3];
    for (int axis = 0; axis < 3; axis++)
        chunk[axis] = which >> axis & 1 ? 0 : -(int32_t)options->span / 16;
    return build_at(snapshot, chunk, options, lods);
}

ashlar_mesh_info info_of(const ashlar_mesh *mesh) {
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    return info;
}

static void assert_same_items(const void *a, const void *b, size_t count, size_t size) {
    assert_true(!a == !b && (!a || !b || memcmp(a, b, count * size) == 0));
}

void assert_same_mesh(const ashlar_mesh *a, const ashlar_mesh *b) {
    assert_int_equal(!a, !b);
    if (!a || !b) return;
    const ashlar_mesh_info *info = &a->info;
    assert_memory_equal(info->origin, b->info.origin, sizeof info->origin);
    assert_memory_equal(&info->mesher, &b->info.mesher,
                        sizeof *info - offsetof(ashlar_mesh_info, mesher));
    const size_t quads = info->quad_starts[ASHLARI_QUAD_RANGES];
    assert_same_items(a->quads, b->quads, quads, sizeof *a->quads);
    assert_same_items(a->shades, b->shades, quads, sizeof *a->shades);
    assert_same_items(a->facets, b->facets, info->facet_starts[ASHLAR_MESH_PASSES],
                      sizeof *a->facets);
    assert_same_items(a->customs, b->customs, info->custom_count, sizeof *a->customs);
    assert_same_items(a->vertices, b->vertices, info->vertex_count, sizeof *a->vertices);
    assert_same_items(a->indices, b->indices, info->index_starts[ASHLAR_MESH_PASSES],
                      sizeof *a->indices);
    assert_same_items(a->blends, b->blends, info->vertex_count, sizeof *a->blends);
    for (ashlar_mesh_part part = 0; part < ASHLARI_MESH_PARTS; part++) {
        const ashlar_vertex_light *lights;
        size_t count;
        assert_ok(ashlar_mesh_get_lights(a, part, &lights, &count));
        assert_same_items(lights, b->lights[part], count, sizeof *lights);
    }
}
