/* Building a smooth mesh: contouring each of its chunks, then adding the blocks that are not opaque
 * cubes. */
#include "mesh/smooth/smooth.h"

#include "base/error.h"
#include "mesh/lod/span.h"
#include "mesh/smooth/blend.h"
#include "mesh/smooth/dual.h"
#include "mesh/smooth/marching.h"

static void add_chunk(const ashlari_mesh_plan *plan, const int32_t offset[3], ashlari_field *field,
                      ashlari_surface *surface) {
    const bool dual = plan->options->mesher == ASHLAR_MESHER_DUAL_CONTOURING;
    const int32_t reach = ashlari_smooth_reach(plan->options->mesher, plan->lod);
    if (!ashlari_field_read(field, plan->halo, offset, reach)) return;
    uint8_t lods[27] = {0};
    for (int32_t i = 0; plan->lod > 0 && i < 27; i++) {
        lods[i] = ashlari_plan_lod_at(plan, (const int32_t[3]){offset[0] + i % 3 - 1,
                                                               offset[1] + i / 3 % 3 - 1,
                                                               offset[2] + i / 9 - 1});
    }
    ashlari_contours *contours =
        ashlari_contours_trace(plan->halo->heap, field, lods, dual || surface->skirt_depth > 0);
    if (!contours) {
        surface->status = ASHLAR_ERROR_MEMORY;
        return;
    }
    surface->contours = contours;
    memcpy(surface->offset, offset, sizeof surface->offset);
    for (int axis = 0; axis < 3; axis++) surface->origin[axis] = (float)(16 * offset[axis]) + 0.5F;
    const size_t first = surface->indices.count;
    const size_t first_of_skirts = surface->skirt_indices.count;
    if (contours->cube_count + contours->loop_count > 0)
        (dual ? ashlari_dual_contour : ashlari_march_cubes)(surface);
    ashlari_surface_fix_normals(surface, first);
    if (surface->flags & ASHLAR_MESH_BLEND)
        ashlari_surface_blend(surface, plan->options->mesher, first, first_of_skirts);
    ashlari_free(plan->halo->heap, contours, contours->size);
}

static ashlar_status add_chunks(const ashlari_mesh_plan *plan, ashlari_surface *surface) {
    ashlari_field *field = NULL;
    const ashlar_box offsets = ashlari_box_cube(0, plan->chunks - 1);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        if (surface->status != ASHLAR_OK || !ashlari_field_may_have_surface(plan->halo, offset))
            continue;
        if (!field) {
            ashlari_surface_set_frames(surface, plan->up);
            field = ashlari_allocate(plan->halo->heap, sizeof *field);
        }
        if (!field) return ASHLAR_ERROR_MEMORY;
        add_chunk(plan, offset, field, surface);
    }
    ashlari_free(plan->halo->heap, field, sizeof *field);
    return surface->status;
}

static bool is_block(const void *materials, ashlar_material_id material) {
    return material != ASHLAR_AIR && !ashlari_traits_of(materials, material)->opaque_cube;
}

static bool has_blocks(const ashlari_mesh_plan *plan) {
    const ashlar_halo *halo = plan->halo;
    const ashlar_box offsets =
        ashlari_box_cube(0, halo->materials->all_opaque ? -1 : plan->chunks - 1);
    ASHLARI_EACH_IN_BOX (at, &offsets) {
        if (ashlari_view_any(ashlari_halo_view(halo, at[0], at[1], at[2]), is_block,
                             halo->materials))
            return true;
    }
    return false;
}

/* Copies the smooth triangles and `blocks`, which may be NULL, into one mesh. The triangles all
 * belong to the opaque pass, with the skirts last. */
static ashlar_mesh *assemble(const ashlari_mesh_plan *plan, const ashlari_surface *surface,
                             const ashlar_mesh *blocks) {
    ASHLARI_ASSERT(surface->status == ASHLAR_OK && (!blocks || blocks->info.vertex_count == 0));
    ashlar_mesh_info info = blocks ? blocks->info : ashlari_plan_describe(plan);
    if (!blocks) ashlari_bounds_clear(&info);
    const ashlar_vertex *vertices = surface->vertices.items;
    const size_t count = surface->indices.count;
    info.vertex_count = (uint32_t)surface->vertices.count;
    info.skirt_index_count = (uint32_t)surface->skirt_indices.count;
    for (int pass = 1; pass <= ASHLAR_MESH_PASSES; pass++)
        info.index_starts[pass] = (uint32_t)count + info.skirt_index_count;
    for (size_t i = 0; i < surface->vertices.count; i++)
        ashlari_bounds_add(&info, vertices[i].position);

    ashlar_mesh *mesh = ashlari_mesh_allocate(plan->halo, &info);
    if (!mesh) return NULL;
    if (blocks) ashlari_mesh_copy_blocks(mesh, blocks);
    memcpy(mesh->vertices, vertices, info.vertex_count * sizeof *vertices);
    if (info.flags & ASHLAR_MESH_WORLD_LIGHT)
        ashlari_surface_extract_lights(surface, mesh->vertices,
                                       mesh->lights[ASHLAR_MESH_PART_VERTICES]);
    if (mesh->blends)
        memcpy(mesh->blends, surface->blends.items, surface->blends.count * sizeof *mesh->blends);
    memcpy(mesh->indices, surface->indices.items, count * sizeof(uint32_t));
    if (info.skirt_index_count > 0) {
        memcpy(mesh->indices + count, surface->skirt_indices.items,
               info.skirt_index_count * sizeof(uint32_t));
    }
    return mesh;
}

ashlar_status ashlari_mesh_smooth(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh) {
    ASHLARI_ASSERT(!*out_mesh && ashlari_mesher_is_smooth(plan->options->mesher));
    ashlari_heap *heap = plan->halo->heap;
    ashlari_surface surface = {.vertices = ashlari_array_make(heap, sizeof(ashlar_vertex)),
                               .indices = ashlari_array_make(heap, sizeof(uint32_t)),
                               .skirt_indices = ashlari_array_make(heap, sizeof(uint32_t)),
                               .blends = ashlari_array_make(heap, sizeof(ashlar_vertex_blend)),
                               .halo = plan->halo,
                               .flags = plan->options->flags,
                               .span = (float)plan->options->span,
                               .skirt_depth = plan->options->skirt_depth};
    ashlar_status status = add_chunks(plan, &surface);
    if (status == ASHLAR_OK && (plan->has_shores || has_blocks(plan)))
        status = ashlari_mesh_span(plan, out_mesh);
    if (status == ASHLAR_OK && surface.indices.count > 0) {
        ashlar_mesh *blocks = *out_mesh;
        *out_mesh = assemble(plan, &surface, blocks);
        ashlari_release(blocks);
        if (!*out_mesh) status = ASHLAR_ERROR_MEMORY;
    }
    ashlari_array_clear(&surface.vertices);
    ashlari_array_clear(&surface.indices);
    ashlari_array_clear(&surface.skirt_indices);
    ashlari_array_clear(&surface.blends);
    return status;
}
