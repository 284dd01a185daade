/* Collecting free geometry, and appending it to a mesh. */
#include "mesh/blocks/free.h"

#include "base/error.h"

ashlari_free_geometry ashlari_free_geometry_make(ashlari_heap *heap,
                                                 const ashlar_mesh_options *options) {
    ashlari_free_geometry geometry = {.options = options,
                                      .vertices = ashlari_array_make(heap, sizeof(ashlar_vertex)),
                                      .lights =
                                          ashlari_array_make(heap, sizeof(ashlar_vertex_light))};
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        geometry.indices[pass] = ashlari_array_make(heap, sizeof(uint32_t));
    return geometry;
}

void ashlari_free_geometry_clear(ashlari_free_geometry *geometry) {
    ashlari_array_clear(&geometry->vertices);
    ashlari_array_clear(&geometry->lights);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        ashlari_array_clear(&geometry->indices[pass]);
}

typedef struct feature_test {
    const ashlari_material_table *materials;
    uint32_t features;
} feature_test;

static bool has_feature(const void *user, ashlar_material_id material) {
    const feature_test *test = user;
    return ashlari_features_of(ashlari_traits_of(test->materials, material)) & test->features;
}

bool ashlari_select_features(const ashlari_free_chunk *chunk, uint32_t features,
                             ashlari_mask *out_cells) {
    const feature_test test = {chunk->halo->materials, features};
    const ashlari_view view = ashlari_halo_view(chunk->halo, 0, 0, 0);
    if (!(test.materials->features & features) || !ashlari_view_any(view, has_feature, &test))
        return false;
    ashlari_view_select(view, has_feature, &test, out_cells);
    if (chunk->cells.min[0] == 0) return true;
    ashlari_mask inside = {{0}};
    ashlari_mask_fill(&inside, &chunk->cells, true);
    for (size_t row = 0; row < 256; row++) out_cells->rows[row] &= inside.rows[row];
    return true;
}

ashlar_status ashlari_free_geometry_add_chunk(ashlari_free_geometry *geometry,
                                              const ashlari_free_chunk *chunk) {
    ASHLARI_TRY(ashlari_add_models(geometry, chunk));
    return ashlari_add_liquids(geometry, chunk);
}

ashlar_status ashlari_reserve_quads(ashlari_free_geometry *geometry,
                                    const size_t counts[ASHLAR_MESH_PASSES]) {
    size_t corners = 0;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        ASHLARI_TRY(ashlari_array_reserve(&geometry->indices[pass], 6 * counts[pass]));
        corners += 4 * counts[pass];
    }
    if (geometry->options->flags & ASHLAR_MESH_WORLD_LIGHT)
        ASHLARI_TRY(ashlari_array_reserve(&geometry->lights, corners));
    return ashlari_array_reserve(&geometry->vertices, corners);
}

static bool is_same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static void add_fan(ashlari_array *indices, const ashlari_polygon *polygon, uint32_t first,
                    bool is_back) {
    const float (*corners)[3] = polygon->corners;
    for (uint32_t i = 1; i + 1 < polygon->count; i++) {
        if (is_same_point(corners[0], corners[i]) || is_same_point(corners[i], corners[i + 1]) ||
            is_same_point(corners[i + 1], corners[0]))
            continue;
        uint32_t *to = (uint32_t *)indices->items + indices->count;
        to[0] = first;
        to[1] = first + i + is_back;
        to[2] = first + i + !is_back;
        indices->count += 3;
    }
}

ashlar_status ashlari_add_polygon(ashlari_free_geometry *geometry, const ashlari_polygon *polygon,
                                  bool is_back) {
    const uint32_t count = polygon->count;
    ASHLARI_ASSERT(count >= 3 && count <= 5 && polygon->pass < ASHLAR_MESH_PASSES);
    const bool has_lights = geometry->options->flags & ASHLAR_MESH_WORLD_LIGHT;
    ASHLARI_TRY(ashlari_array_reserve(&geometry->vertices, count));
    ASHLARI_TRY(ashlari_array_reserve(&geometry->indices[polygon->pass], (size_t)3 * (count - 2)));
    if (has_lights) ASHLARI_TRY(ashlari_array_reserve(&geometry->lights, count));
    /* 64^3 cells with two sides of 256 quads each have 2^29 vertices, so an index never wraps. */
    add_fan(&geometry->indices[polygon->pass], polygon, (uint32_t)geometry->vertices.count,
            is_back);
    for (uint32_t i = 0; i < count; i++) {
        ashlar_vertex *to = (ashlar_vertex *)geometry->vertices.items + geometry->vertices.count++;
        for (int axis = 0; axis < 3; axis++) {
            to->position[axis] = polygon->corners[i][axis];
            to->normal[axis] = is_back ? 0 - polygon->normal[axis] : polygon->normal[axis];
        }
        memcpy(to->uv, polygon->uv[i], sizeof to->uv);
        to->texture = polygon->texture;
        to->material = polygon->material;
        to->ambient = polygon->shades[i].ambient;
        to->light = polygon->shades[i].light;
        if (has_lights)
            ((ashlar_vertex_light *)geometry->lights.items)[geometry->lights.count++] =
                polygon->shades[i].channels;
    }
    return ASHLAR_OK;
}

/* Adds the geometry's counts and bounds to `info`. */
static void add_to_info(const ashlari_free_geometry *geometry, ashlar_mesh_info *info) {
    ASHLARI_ASSERT(info->index_starts[1] == info->index_starts[ASHLAR_MESH_PASSES]);
    info->block_vertex_count = (uint32_t)geometry->vertices.count;
    info->vertex_count += info->block_vertex_count;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        info->block_index_count += (uint32_t)geometry->indices[pass].count;
        info->index_starts[pass + 1] += info->block_index_count;
    }
    const ashlar_vertex *vertices = geometry->vertices.items;
    for (size_t i = 0; i < geometry->vertices.count; i++)
        ashlari_bounds_add(info, vertices[i].position);
}

static void copy_geometry(ashlar_mesh *to, const ashlari_free_geometry *geometry) {
    const size_t count = geometry->vertices.count;
    const uint32_t first = to->info.vertex_count - to->info.block_vertex_count;
    const ashlar_vertex *vertices = geometry->vertices.items;
    memcpy(to->vertices + first, vertices, count * sizeof *vertices);
    if (to->lights[ASHLAR_MESH_PART_VERTICES])
        memcpy(to->lights[ASHLAR_MESH_PART_VERTICES] + first, geometry->lights.items,
               count * sizeof(ashlar_vertex_light));
    for (size_t i = 0; to->blends && i < count; i++)
        to->blends[first + i] = ashlari_blend_of(vertices[i].material);
    uint32_t *next =
        to->indices + to->info.index_starts[ASHLAR_MESH_PASSES] - to->info.block_index_count;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        const uint32_t *indices = geometry->indices[pass].items;
        for (size_t i = 0; i < geometry->indices[pass].count; i++) *next++ = first + indices[i];
    }
}

static void copy_triangles(ashlar_mesh *to, const ashlar_mesh *from) {
    const size_t count = from->info.vertex_count;
    if (count == 0) return;
    memcpy(to->vertices, from->vertices, count * sizeof *to->vertices);
    memcpy(to->indices, from->indices, from->info.index_starts[1] * sizeof *to->indices);
    ashlari_copy_lights(ASHLAR_MESH_PART_VERTICES, to, 0, from, 0, count);
    if (to->blends) memcpy(to->blends, from->blends, count * sizeof *to->blends);
}

ashlar_status ashlari_free_geometry_append(const ashlari_free_geometry *geometry,
                                           const ashlar_halo *halo, const ashlar_mesh_info *empty,
                                           ashlar_mesh **mesh) {
    ASHLARI_ASSERT(geometry->vertices.count > 0);
    ashlar_mesh *old = *mesh;
    ashlar_mesh_info info = old ? old->info : *empty;
    if (!old) ashlari_bounds_clear(&info);
    add_to_info(geometry, &info);
    ashlar_mesh *whole = ashlari_mesh_allocate(halo, &info);
    if (!whole) return ASHLAR_ERROR_MEMORY;
    if (old) {
        ashlari_mesh_copy_blocks(whole, old);
        copy_triangles(whole, old);
    }
    copy_geometry(whole, geometry);
    ashlari_release(old);
    *mesh = whole;
    return ASHLAR_OK;
}
