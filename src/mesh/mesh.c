#include "mesh/mesh.h"

#include "base/sized.h"

bool ashlari_mesh_read_options(const ashlar_mesh_options *given, ashlar_mesh_options *out_options) {
    return ASHLARI_READ_SIZED(ashlar_mesh_options, out_options, given) &&
           out_options->mesher <= ASHLAR_MESHER_FACES;
}

ashlar_footprint ashlari_mesh_footprint(const ashlar_mesh_options *options) {
    (void)options;
    return (ashlar_footprint){.below = {1, 1, 1}, .above = {1, 1, 1}, .neighbors = 6};
}

ashlar_status ashlar_mesh_get_footprint(const ashlar_mesh_options *options,
                                        ashlar_footprint *out_footprint) {
    ashlar_mesh_options chosen;
    if (!ashlari_mesh_read_options(options, &chosen) || !out_footprint)
        return ASHLAR_ERROR_ARGUMENT;
    *out_footprint = ashlari_mesh_footprint(&chosen);
    return ASHLAR_OK;
}

ashlar_mesh *ashlari_mesh_allocate(const ashlar_halo *halo, ashlar_mesher mesher,
                                   const uint32_t face_counts[6]) {
    ashlar_mesh_info info = {.generation = halo->generation,
                             .source_version =
                                 ashlari_view_version(ashlari_halo_view(halo, 0, 0, 0)),
                             .rules_version = halo->rules->version,
                             .mesher = mesher};
    for (int axis = 0; axis < 3; axis++) info.origin[axis] = halo->chunk[axis] * ASHLAR_CHUNK_SIZE;
    for (int face = 0; face < 6; face++)
        info.face_starts[face + 1] = info.face_starts[face] + face_counts[face];

    const size_t size = sizeof(ashlar_mesh) + halo->lease_count * sizeof(ashlar_lease) +
                        info.face_starts[6] * sizeof(ashlar_quad);
    ashlar_mesh *mesh = ashlari_content_create(halo->heap, size, NULL);
    if (!mesh) return NULL;
    mesh->branch.solid = UINT64_MAX;
    mesh->info = info;
    mesh->input_count = halo->lease_count;
    mesh->quads = (ashlar_quad *)(mesh->inputs + mesh->input_count);
    for (uint32_t i = 0; i < halo->lease_count; i++) mesh->inputs[i] = ashlari_halo_lease(halo, i);
    return mesh;
}

static ashlar_status build_plain(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                 ashlar_mesh **out_mesh) {
    if (ashlari_view_is_air(ashlari_halo_view(halo, 0, 0, 0))) return ASHLAR_OK;
    return ASHLARI_KERNEL_FOR(halo->settings.simd, ashlari_mesh_cubes)(halo, options->mesher,
                                                                       out_mesh);
}

/* The kernels read whole bit planes, so a job with overlays gets scratch chunks with them in. */
static ashlar_status build_patched(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                   ashlar_mesh **out_mesh) {
    ashlar_halo *flat = ashlari_halo_flatten(halo);
    if (!flat) return ASHLAR_ERROR_MEMORY;
    const ashlar_status status = build_plain(flat, options, out_mesh);
    ashlar_halo_destroy(flat);
    for (uint32_t i = 0; *out_mesh && i < halo->lease_count; i++)
        (*out_mesh)->inputs[i] = ashlari_halo_lease(halo, i);
    return status;
}

ashlar_status ashlar_mesh_build(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                ashlar_mesh **out_mesh) {
    if (out_mesh) *out_mesh = NULL;
    ashlar_mesh_options chosen;
    if (!halo || !ashlari_mesh_read_options(options, &chosen) || !out_mesh)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlar_footprint footprint = ashlari_mesh_footprint(&chosen);
    if (!ashlari_halo_covers(halo, &footprint)) return ASHLAR_ERROR_ARGUMENT;
    if (ashlari_halo_lacks(halo, &footprint)) return ASHLAR_ERROR_UNKNOWN_SPACE;
    for (uint32_t i = 0; halo->may_have_overlays && i < halo->lease_count; i++) {
        if (ashlari_view_patch(halo->leases[i].view)) return build_patched(halo, &chosen, out_mesh);
    }
    return build_plain(halo, &chosen, out_mesh);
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
    if (out_count) *out_count = mesh && out_quads ? mesh->info.face_starts[6] : 0;
    return out_quads && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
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
