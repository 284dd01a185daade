/* Allocating a mesh, and the public calls that read any kind of mesh. */
#include "mesh/buffers/mesh.h"

#include "base/sized.h"

void ashlari_mesh_describe(const ashlar_halo *halo, const ashlar_mesh_options *options,
                           ashlar_mesh_info *out_info) {
    *out_info =
        (ashlar_mesh_info){.generation = halo->generation,
                           .source_version = ashlari_view_version(ashlari_halo_view(halo, 0, 0, 0)),
                           .rules_version = halo->materials->version,
                           .mesher = options->mesher,
                           .flags = options->flags,
                           .span = ASHLAR_CHUNK_SIZE};
    for (int axis = 0; axis < 3; axis++)
        out_info->origin[axis] = halo->chunk[axis] * ASHLAR_CHUNK_SIZE;
}

static size_t count_lights(const ashlar_mesh_info *info, ashlar_mesh_part part) {
    const uint32_t elements[ASHLARI_MESH_PARTS] = {info->quad_starts[ASHLARI_QUAD_RANGES],
                                                   info->facet_starts[ASHLAR_MESH_PASSES],
                                                   info->custom_count, info->vertex_count};
    return ashlari_lights_in(part) * elements[part];
}

/* The size of the parallel arrays, which follow all the others. */
static size_t size_of_extras(const ashlar_mesh_info *info) {
    size_t size =
        info->flags & ASHLAR_MESH_BLEND ? info->vertex_count * sizeof(ashlar_vertex_blend) : 0;
    for (ashlar_mesh_part part = 0; part < ASHLARI_MESH_PARTS; part++) {
        if (info->flags & ASHLAR_MESH_WORLD_LIGHT)
            size += count_lights(info, part) * sizeof(ashlar_vertex_light);
    }
    return size;
}

static void place_extras(ashlar_mesh *mesh, char *next) {
    for (ashlar_mesh_part part = 0; part < ASHLARI_MESH_PARTS; part++) {
        if (!(mesh->info.flags & ASHLAR_MESH_WORLD_LIGHT)) break;
        mesh->lights[part] = (ashlar_vertex_light *)next;
        next += count_lights(&mesh->info, part) * sizeof(ashlar_vertex_light);
    }
    if (mesh->info.flags & ASHLAR_MESH_BLEND) mesh->blends = (ashlar_vertex_blend *)next;
}

ashlar_mesh *ashlari_mesh_create(ashlari_heap *heap, const ashlar_mesh_info *info,
                                 size_t input_count) {
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++)
        ASHLARI_ASSERT(info->quad_starts[range] <= info->quad_starts[range + 1]);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        ASHLARI_ASSERT(info->facet_starts[pass] <= info->facet_starts[pass + 1]);
        ASHLARI_ASSERT(info->index_starts[pass] <= info->index_starts[pass + 1]);
        ASHLARI_ASSERT(info->index_starts[pass + 1] % 3 == 0);
    }
    const size_t quads = info->quad_starts[ASHLARI_QUAD_RANGES];
    const bool shaded = info->flags & ASHLARI_MESH_SHADED;
    const size_t quads_at = sizeof(ashlar_mesh) + input_count * sizeof(ashlar_lease);
    const size_t shades_at = quads_at + quads * sizeof(ashlar_quad);
    const size_t facets_at = shades_at + (shaded ? quads * sizeof(ashlar_shade) : 0);
    const size_t customs_at =
        facets_at + info->facet_starts[ASHLAR_MESH_PASSES] * sizeof(ashlar_facet);
    const size_t vertices_at = customs_at + info->custom_count * sizeof(ashlar_custom_cell);
    const size_t indices_at = vertices_at + info->vertex_count * sizeof(ashlar_vertex);
    const size_t extras_at = indices_at + info->index_starts[ASHLAR_MESH_PASSES] * sizeof(uint32_t);
    const bool has_extras = info->flags & (ASHLAR_MESH_WORLD_LIGHT | ASHLAR_MESH_BLEND);
    ashlar_mesh *mesh =
        ashlari_content_create(heap, extras_at + (has_extras ? size_of_extras(info) : 0), NULL);
    if (!mesh) return NULL;
    char *bytes = (char *)mesh;
    mesh->branch.solid = UINT64_MAX;
    mesh->info = *info;
    mesh->quads = (ashlar_quad *)(bytes + quads_at);
    mesh->shades = shaded ? (ashlar_shade *)(bytes + shades_at) : NULL;
    mesh->facets = (ashlar_facet *)(bytes + facets_at);
    mesh->customs = (ashlar_custom_cell *)(bytes + customs_at);
    mesh->vertices = (ashlar_vertex *)(bytes + vertices_at);
    mesh->indices = (uint32_t *)(bytes + indices_at);
    for (ashlar_mesh_part part = 0; part < ASHLARI_MESH_PARTS; part++) mesh->lights[part] = NULL;
    mesh->blends = NULL;
    if (has_extras) place_extras(mesh, bytes + extras_at);
    mesh->input_count = input_count;
    return mesh;
}

ashlar_mesh *ashlari_mesh_allocate(const ashlar_halo *halo, const ashlar_mesh_info *info) {
    ashlar_mesh *mesh = ashlari_mesh_create(halo->heap, info, halo->lease_count);
    if (mesh) ashlari_mesh_set_inputs(mesh, halo);
    return mesh;
}

void ashlari_mesh_copy_blocks(ashlar_mesh *to, const ashlar_mesh *from) {
    const ashlar_mesh_info *info = &from->info;
    const size_t quads = info->quad_starts[ASHLARI_QUAD_RANGES];
    memcpy(to->quads, from->quads, quads * sizeof *to->quads);
    if (to->shades) memcpy(to->shades, from->shades, quads * sizeof *to->shades);
    memcpy(to->facets, from->facets, info->facet_starts[ASHLAR_MESH_PASSES] * sizeof *to->facets);
    memcpy(to->customs, from->customs, info->custom_count * sizeof *to->customs);
    ashlari_copy_lights(ASHLAR_MESH_PART_QUADS, to, 0, from, 0, quads);
    ashlari_copy_lights(ASHLAR_MESH_PART_FACETS, to, 0, from, 0,
                        info->facet_starts[ASHLAR_MESH_PASSES]);
    ashlari_copy_lights(ASHLAR_MESH_PART_CUSTOM_CELLS, to, 0, from, 0, info->custom_count);
}

ashlar_status ashlar_snapshot_get_mesh(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                       const ashlar_mesh **out_mesh) {
    if (out_mesh) *out_mesh = NULL;
    if (!snapshot || !ashlari_is_chunk(chunk) || !out_mesh) return ASHLAR_ERROR_ARGUMENT;
    *out_mesh =
        ashlari_branch_of(ashlari_tree_get(&snapshot->derived[ASHLARI_MESHES].results, chunk));
    return ASHLAR_OK;
}

ashlar_status ashlar_mesh_get_quads(const ashlar_mesh *mesh, const ashlar_quad **out_quads,
                                    size_t *out_count) {
    if (out_quads) *out_quads = mesh ? mesh->quads : NULL;
    if (out_count) *out_count = mesh && out_quads ? mesh->info.quad_starts[ASHLARI_QUAD_RANGES] : 0;
    return out_quads && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_triangles(const ashlar_mesh *mesh, const ashlar_vertex **out_vertices,
                                        size_t *out_vertex_count, const uint32_t **out_indices,
                                        size_t *out_index_count) {
    const bool valid = out_vertices && out_vertex_count && out_indices && out_index_count;
    if (!valid) mesh = NULL;
    if (out_vertices) *out_vertices = mesh ? mesh->vertices : NULL;
    if (out_vertex_count) *out_vertex_count = mesh ? mesh->info.vertex_count : 0;
    if (out_indices) *out_indices = mesh ? mesh->indices : NULL;
    if (out_index_count) *out_index_count = mesh ? mesh->info.index_starts[ASHLAR_MESH_PASSES] : 0;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_lights(const ashlar_mesh *mesh, ashlar_mesh_part part,
                                     const ashlar_vertex_light **out_lights, size_t *out_count) {
    const bool valid = part < ASHLARI_MESH_PARTS && out_lights && out_count;
    const ashlar_vertex_light *lights = valid && mesh ? mesh->lights[part] : NULL;
    if (out_lights) *out_lights = lights;
    if (out_count) *out_count = lights ? count_lights(&mesh->info, part) : 0;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_blends(const ashlar_mesh *mesh,
                                     const ashlar_vertex_blend **out_blends, size_t *out_count) {
    const bool valid = out_blends && out_count;
    const ashlar_vertex_blend *blends = valid && mesh ? mesh->blends : NULL;
    if (out_blends) *out_blends = blends;
    if (out_count) *out_count = blends ? mesh->info.vertex_count : 0;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_inputs(const ashlar_mesh *mesh, const ashlar_lease **out_inputs,
                                     size_t *out_count) {
    if (out_inputs) *out_inputs = mesh ? mesh->inputs : NULL;
    if (out_count) *out_count = mesh && out_inputs ? mesh->input_count : 0;
    return out_inputs && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_info(const ashlar_mesh *mesh, ashlar_mesh_info *out_info) {
    if (!mesh || !ASHLARI_CAN_WRITE_SIZED(ashlar_mesh_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    ashlari_write_sized(out_info, &mesh->info, sizeof mesh->info);
    return ASHLAR_OK;
}

ashlar_status ashlar_quad_get_corners(const ashlar_quad *quad, float out_corners[12]) {
    if (!quad || quad->face >= ASHLAR_FACE_NONE || !out_corners) return ASHLAR_ERROR_ARGUMENT;
    const int axis = quad->face / 2;
    const int positive = quad->face & 1;
    for (size_t i = 0; i < 4; i++) {
        /* Width then height is counter-clockwise from the positive side. */
        const size_t corner = positive ? i : (4 - i) % 4;
        float *to = out_corners + 3 * i;
        for (int a = 0; a < 3; a++) to[a] = quad->cell[a];
        to[axis] += (float)positive;
        if (corner == 1 || corner == 2) to[(axis + 1) % 3] += (float)quad->width;
        if (corner >= 2) to[(axis + 2) % 3] += (float)quad->height;
    }
    return ASHLAR_OK;
}

void ashlar_mesh_retain(const ashlar_mesh *mesh) {
    ashlari_retain(mesh);
}

void ashlar_mesh_release(const ashlar_mesh *mesh) {
    ashlari_release(mesh);
}
