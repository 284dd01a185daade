/* The descriptor of render meshes. */
#include "mesh/build.h"
#include "mesh/lod/lod.h"
#include "world/derive/table.h"

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)root;
    (void)instance;
    return ashlari_mesh_footprint(&derive->mesh);
}

/* A stitched mesh reads one layer of a neighbour's cells, at that neighbour's LOD. */
static ashlar_footprint footprint_into(const ashlari_derive_options *derive,
                                       const ashlar_snapshot *root, const int32_t chunk[3]) {
    ashlar_mesh_options options = derive->mesh;
    if (ashlari_has_lods(&options) && options.skirt_depth == 0) {
        options.coarsest_level = ashlari_lod_of(&options, ashlari_tree_get(&root->lods, chunk));
        /* A coarse surface reads further than the finest, whatever the LOD of what it reads. */
        if (ashlari_mesher_is_smooth(options.mesher) && options.coarsest_level == 0)
            options.coarsest_level = 1;
    }
    return ashlari_mesh_footprint(&options);
}

static bool may_yield(ashlari_view view) {
    return ashlari_slot_has_solid(view);
}

static ashlar_status build(const ashlari_build_input *input, ashlari_slot *out_result) {
    ashlar_mesh *mesh = NULL;
    const ashlar_status status = ashlar_mesh_build(input->halo, &input->derive->mesh, &mesh);
    *out_result = ashlari_slot_of(mesh);
    return status;
}

static double viewer_radius(const ashlar_viewer *viewer) {
    return viewer->mesh_radius;
}

/* The last cubes of a smooth mesh reach the first samples of the next chunks. */
static ashlari_layout layout(const ashlari_derive_options *derive) {
    const ashlar_mesh_options *options = &derive->mesh;
    return (ashlari_layout){
        (uint8_t)ashlari_span_shift(options),
        (uint8_t)(options->span / ASHLAR_CHUNK_SIZE - !ashlari_mesher_is_smooth(options->mesher))};
}

const ashlari_descriptor ashlari_mesh_descriptor = {
    .first_kind = ASHLARI_MESHES,
    .instance_count = 1,
    .flags = ASHLARI_IS_DRAWN | ASHLARI_IGNORES_OBJECTS | ASHLARI_IS_SURFACE |
             ASHLARI_NEEDS_CONTENT_AT_FACE,
    .footprint = footprint,
    .may_yield = may_yield,
    .build = build,
    .viewer_radius = viewer_radius,
    .layout = layout,
    .footprint_into = footprint_into,
};
