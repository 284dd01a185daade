/* Choosing how to mesh a chunk of blocks, and turning a draft into a mesh. */
#include "mesh/blocks/blocks.h"

#include "base/error.h"
#include "mesh/blocks/kernel/cull.h"
#include "mesh/blocks/shapes.h"

/* A partial shape in a neighbour may hide a cube's face, which the fast path does not handle. */
static bool is_beside_shapes(const ashlar_halo *halo) {
    uint32_t looks = 0;
    for (int face = 0; face < 6 && halo->materials->looks & ASHLARI_LOOK_SHAPE; face++)
        looks |= ashlari_view_looks(ashlari_view_beyond(halo, face), halo->materials);
    return looks & ASHLARI_LOOK_SHAPE;
}

/* Whether the chunk and its six neighbours are all uniform and opaque. Most chunks underground are,
 * so this is tested before any mask is loaded. */
static bool is_buried_tile(const ashlar_halo *halo) {
    for (int face = -1; face < 6; face++) {
        const ashlari_view view =
            face < 0 ? ashlari_halo_view(halo, 0, 0, 0) : ashlari_view_beyond(halo, face);
        if (!ashlari_view_is_uniform(view) ||
            ashlari_view_looks(view, halo->materials) != ASHLARI_LOOK_OPAQUE)
            return false;
    }
    return true;
}

static void copy_items(void *to, const ashlari_array *from) {
    if (from->count) memcpy(to, from->items, from->count * from->item_size);
}

static void open_lights(ashlari_heap *heap, ashlari_block_draft *draft) {
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        draft->facet_lights[pass] = ashlari_array_make(heap, 4 * sizeof(ashlar_vertex_light));
    draft->custom_lights = ashlari_array_make(heap, sizeof(ashlar_vertex_light));
}

static void copy_lights(ashlar_mesh *mesh, const ashlari_block_draft *draft) {
    const size_t corners = (size_t)4 * mesh->info.quad_starts[ASHLARI_QUAD_RANGES];
    if (corners)
        memcpy(mesh->lights[ASHLAR_MESH_PART_QUADS], draft->quad_lights,
               corners * sizeof *draft->quad_lights);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        copy_items(mesh->lights[ASHLAR_MESH_PART_FACETS] +
                       (size_t)4 * mesh->info.facet_starts[pass],
                   &draft->facet_lights[pass]);
    copy_items(mesh->lights[ASHLAR_MESH_PART_CUSTOM_CELLS], &draft->custom_lights);
}

static void clear_lights(ashlari_block_draft *draft) {
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        ashlari_array_clear(&draft->facet_lights[pass]);
    ashlari_array_clear(&draft->custom_lights);
}

static ashlar_status finish_draft(const ashlar_halo *halo, ashlari_block_draft *draft,
                                  ashlar_mesh **out_mesh) {
    ashlar_mesh_info *info = &draft->info;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        info->facet_starts[pass + 1] =
            info->facet_starts[pass] + (uint32_t)draft->facets[pass].count;
    info->custom_count = (uint32_t)draft->customs.count;
    const size_t quads = info->quad_starts[ASHLARI_QUAD_RANGES];
    if (quads + info->facet_starts[ASHLAR_MESH_PASSES] + info->custom_count == 0) return ASHLAR_OK;

    ASHLARI_ASSERT(info->bounds_min[0] <= info->bounds_max[0]);
    ashlar_mesh *mesh = *out_mesh = ashlari_mesh_allocate(halo, info);
    if (!mesh) return ASHLAR_ERROR_MEMORY;
    if (quads) memcpy(mesh->quads, draft->quads, quads * sizeof *mesh->quads);
    if (quads && mesh->shades) memcpy(mesh->shades, draft->shades, quads * sizeof *mesh->shades);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        copy_items(mesh->facets + info->facet_starts[pass], &draft->facets[pass]);
    copy_items(mesh->customs, &draft->customs);
    if (info->flags & ASHLAR_MESH_WORLD_LIGHT) copy_lights(mesh, draft);
    return ASHLAR_OK;
}

static ashlar_status fill_draft(const ashlar_halo *halo, ashlari_block_draft *draft) {
    if (draft->looks & ASHLARI_LOOK_CUBES)
        ASHLARI_TRY(ASHLARI_KERNEL_FOR(halo->settings.simd, ashlari_draft_quads)(halo, draft));
    if (draft->looks & ASHLARI_LOOKS_PER_CELL) return ashlari_draft_shapes(halo, draft);
    return ASHLAR_OK;
}

static ashlar_status mesh_by_draft(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                   uint32_t looks, ashlar_mesh **out_mesh) {
    ashlari_block_draft draft;
    ashlari_mesh_describe(halo, options, &draft.info);
    for (int axis = 0; axis < 3; axis++) draft.info.bounds_min[axis] = ASHLAR_CHUNK_SIZE;
    draft.looks = looks;
    draft.scratch = NULL;
    draft.scratch_size = 0;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        draft.facets[pass] = ashlari_array_make(halo->heap, sizeof(ashlar_facet));
    draft.customs = ashlari_array_make(halo->heap, sizeof(ashlar_custom_cell));
    if (options->flags & ASHLAR_MESH_WORLD_LIGHT) open_lights(halo->heap, &draft);

    ashlar_status status = fill_draft(halo, &draft);
    if (status == ASHLAR_OK) status = finish_draft(halo, &draft, out_mesh);
    ashlari_free(halo->heap, draft.scratch, draft.scratch_size);
    if (!(looks & ASHLARI_LOOKS_PER_CELL)) return status;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) ashlari_array_clear(&draft.facets[pass]);
    ashlari_array_clear(&draft.customs);
    if (options->flags & ASHLAR_MESH_WORLD_LIGHT) clear_lights(&draft);
    return status;
}

ashlar_status ashlari_mesh_blocks(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                  ashlar_mesh **out_mesh) {
    ASHLARI_ASSERT(!*out_mesh);
    ASHLARI_ASSERT(!ashlari_mesher_is_smooth(options->mesher));
    const uint32_t looks = ashlari_view_looks(ashlari_halo_view(halo, 0, 0, 0), halo->materials);
    if (!(looks & ~(uint32_t)ASHLARI_LOOK_INVISIBLE) || is_buried_tile(halo)) return ASHLAR_OK;
    if (options->flags & ASHLARI_MESH_SHADED || looks != ASHLARI_LOOK_OPAQUE ||
        is_beside_shapes(halo))
        return mesh_by_draft(halo, options, looks, out_mesh);
    return ASHLARI_KERNEL_FOR(halo->settings.simd, ashlari_mesh_cubes)(halo, options, out_mesh);
}
