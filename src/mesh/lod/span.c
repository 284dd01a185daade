/* Meshing each LOD chunk of a span, trimming the results to the span, and joining them. */
#include "mesh/lod/span.h"

#include "base/error.h"
#include "mesh/blocks/blocks.h"
#include "mesh/blocks/shores.h"
#include "mesh/lod/chunk.h"
#include "mesh/lod/merge.h"
#include "mesh/lod/skirts.h"

/* Cuts a quad down to the mesh, and counts it from there. False if nothing is left. */
static bool clip(ashlar_quad *quad, int32_t inset, int32_t side) {
    int32_t lengths[3] = {1, quad->width, quad->height};
    for (int i = 0; i < 3; i++) {
        const int axis = (quad->face / 2 + i) % 3;
        const int32_t low = ashlari_max(quad->cell[axis] - inset, 0);
        lengths[i] = ashlari_min(quad->cell[axis] - inset + lengths[i], side) - low;
        if (lengths[i] <= 0) return false;
        quad->cell[axis] = (uint8_t)low;
    }
    quad->width = (uint8_t)lengths[1];
    quad->height = (uint8_t)lengths[2];
    return true;
}

static void measure(ashlar_mesh *mesh) {
    ashlar_mesh_info *info = &mesh->info;
    ashlari_bounds_clear(info);
    for (uint32_t i = 0; i < info->quad_starts[ASHLARI_QUAD_RANGES]; i++) {
        float corners[12];
        (void)ashlar_quad_get_corners(&mesh->quads[i], corners);
        ashlari_bounds_add(info, corners);
        ashlari_bounds_add(info, corners + 6);
    }
    for (int high = 0; high < 2; high++) {
        float point[3];
        for (uint32_t i = 0; i < info->facet_starts[ASHLAR_MESH_PASSES]; i++) {
            const ashlar_facet *facet = &mesh->facets[i];
            const uint8_t *corner = high ? facet->box.max : facet->box.min;
            for (int axis = 0; axis < 3; axis++)
                point[axis] = (float)facet->cell[axis] + (float)corner[axis] / 16;
            ashlari_bounds_add(info, point);
        }
        for (uint32_t i = 0; i < info->custom_count; i++) {
            for (int axis = 0; axis < 3; axis++)
                point[axis] = (float)(mesh->customs[i].cell[axis] + high);
            ashlari_bounds_add(info, point);
        }
    }
}

/* Drops the quads of a part that are not the mesh's: its border's, and what is drawn smooth. */
static void trim(const ashlari_mesh_plan *plan, int32_t inset, ashlar_mesh **part) {
    ashlar_mesh *mesh = *part;
    const int first_kept = ashlari_mesher_is_smooth(plan->options->mesher) ? 6 : 0;
    if (!mesh || (!inset && first_kept == 0)) return;
    uint32_t *starts = mesh->info.quad_starts;
    uint32_t kept = 0;
    uint32_t next = 0;
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++) {
        for (; next < starts[range + 1]; next++) {
            if (range < first_kept || !clip(&mesh->quads[next], inset, plan->side)) continue;
            if (mesh->shades) mesh->shades[kept] = mesh->shades[next];
            ashlari_copy_lights(ASHLAR_MESH_PART_QUADS, mesh, kept, mesh, next, 1);
            mesh->quads[kept++] = mesh->quads[next];
        }
        starts[range + 1] = kept;
    }
    measure(mesh);
    if (mesh->info.bounds_min[0] <= mesh->info.bounds_max[0]) return;
    ashlari_release(mesh);
    *part = NULL;
}

typedef struct part_list {
    size_t count;
    ashlari_mesh_part parts[4 * 4 * 4 + 1]; /* The chunks, x fastest, and then the skirts. */
} part_list;

static ashlar_status add_free_geometry(const ashlari_mesh_plan *plan, ashlari_lod_chunks *set,
                                       const int32_t at[3]) {
    ashlari_free_chunk chunk = {
        .halo = ashlari_lod_chunks_halo(set, at),
        .cells = ashlari_box_cube(set->inset, set->inset + ashlari_min(plan->side, 16) - 1),
        .offset = {16 * at[0] - set->inset, 16 * at[1] - set->inset, 16 * at[2] - set->inset},
        .lod = plan->lod,
        .coarse = plan->lod > 0 ? UINT32_MAX : 0};
    for (int32_t i = 0; i < 27 && plan->lod == 0 && set->owns_views; i++) {
        const int32_t near[3] = {at[0] + i % 3 - 1, at[1] + i / 3 % 3 - 1, at[2] + i / 9 - 1};
        chunk.coarse |= (uint32_t)(ashlari_plan_lod_at(plan, near) > 0) << i;
    }
    if (plan->has_shores) ASHLARI_TRY(ashlari_add_shores(plan->free_geometry, &chunk, plan->halo));
    return ashlari_free_geometry_add_chunk(plan->free_geometry, &chunk);
}

static ashlar_status mesh_chunks(const ashlari_mesh_plan *plan, ashlari_lod_chunks *set,
                                 part_list *list) {
    ASHLARI_ASSERT(set->count >= 1 && set->count <= 4);
    ashlar_mesh_options options = *plan->options;
    if (ashlari_mesher_is_smooth(options.mesher)) options.mesher = ASHLAR_MESHER_GREEDY;
    options.flags &= ~(uint32_t)ASHLAR_MESH_BLEND;
    const ashlar_box chunks = ashlari_box_cube(0, set->count - 1);
    ASHLARI_EACH_IN_BOX (at, &chunks) ashlari_halo_prefetch(ashlari_lod_chunks_halo(set, at));
    ASHLARI_EACH_IN_BOX (at, &chunks) {
        if (plan->free_geometry) ASHLARI_TRY(add_free_geometry(plan, set, at));
        ashlar_mesh *mesh = NULL;
        ASHLARI_TRY(ashlari_mesh_blocks(ashlari_lod_chunks_halo(set, at), &options, &mesh));
        trim(plan, set->inset, &mesh);
        list->parts[list->count++] = (ashlari_mesh_part){
            .mesh = mesh,
            .offset = {(uint8_t)(16 * at[0]), (uint8_t)(16 * at[1]), (uint8_t)(16 * at[2])}};
    }
    if (options.mesher == ASHLAR_MESHER_GREEDY && set->count > 1)
        ashlari_merge_parts(list->parts, set->count);
    return ASHLAR_OK;
}

static ashlar_status add_skirts(const ashlari_mesh_plan *plan, part_list *list) {
    ashlar_mesh *skirts = NULL;
    ASHLARI_TRY(ashlari_mesh_block_skirts(plan, &skirts));
    if (!skirts) return ASHLAR_OK;
    measure(skirts);
    list->parts[list->count++] = (ashlari_mesh_part){.mesh = skirts};
    return ASHLAR_OK;
}

ashlar_status ashlari_mesh_span(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh) {
    ASHLARI_ASSERT(!*out_mesh);
    const ashlar_halo *halo = plan->halo;
    part_list list;
    list.count = 0;
    ashlari_lod_chunks set;
    ashlar_status status = ashlari_lod_chunks_create(plan, &set);
    if (status == ASHLAR_OK) status = mesh_chunks(plan, &set, &list);
    const ashlar_status of_light = ashlari_lod_chunks_destroy(&set);
    if (status == ASHLAR_OK) status = of_light;
    if (status == ASHLAR_OK && plan->options->skirt_depth > 0 &&
        !ashlari_mesher_is_smooth(plan->options->mesher))
        status = add_skirts(plan, &list);
    if (status == ASHLAR_OK) {
        const ashlar_mesh_info info = ashlari_plan_describe(plan);
        status = ashlari_mesh_join(halo->heap, &info, halo->lease_count, list.parts, list.count,
                                   out_mesh);
    }
    for (size_t i = 0; i < list.count; i++) ashlari_release(list.parts[i].mesh);
    if (*out_mesh) ashlari_mesh_set_inputs(*out_mesh, halo);
    return status;
}
