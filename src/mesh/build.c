/* The public calls that build a mesh: what each reads, and which builder it takes. */
#include "mesh/build.h"

#include "base/error.h"
#include "mesh/blocks/blocks.h"
#include "mesh/blocks/shores.h"
#include "mesh/light/reader.h"
#include "mesh/lod/lod.h"
#include "mesh/lod/span.h"
#include "mesh/smooth/blend.h"
#include "mesh/smooth/smooth.h"
#include "mesh/smooth/surface.h"

#include <ashlar/detail.h>

/* Blocks read whole downsampled cells: one layer of them, or enough for the depth of skirts. */
ASHLARI_INLINE int32_t reach_of_blocks(const ashlar_mesh_options *options) {
    const int32_t coarse = 1 << options->coarsest_level;
    if (ashlari_mesher_is_smooth(options->mesher)) return coarse;
    return ashlari_max(((int32_t)options->skirt_depth + coarse - 1) & -coarse, coarse);
}

ashlar_box ashlari_mesh_light_reach(const ashlar_mesh_options *options) {
    const int32_t reach = reach_of_blocks(options);
    return ashlari_box_cube(-reach, reach + (int32_t)options->span - 16);
}

ASHLARI_INLINE ashlar_footprint footprint_of(const ashlar_mesh_options *options,
                                             uint32_t features) {
    const bool smooth = ashlari_mesher_is_smooth(options->mesher);
    int32_t below = reach_of_blocks(options);
    int32_t above = below;
    if (smooth) {
        int32_t reach = ashlari_smooth_reach(options->mesher, options->coarsest_level);
        if (options->flags & ASHLAR_MESH_BLEND)
            reach = ashlari_max(reach, ashlari_blend_reach(options->mesher));
        below = ashlari_max(below, reach);
        above = ashlari_max(above, 1 + reach);
    }
    const bool faces_alone =
        !smooth && !options->flags && options->span == 16 && options->skirt_depth == 0;
    const uint32_t low = (uint32_t)below;
    const uint32_t high = (uint32_t)above + options->span - 16;
    return (ashlar_footprint){
        .below = {low, low, low},
        .above = {high, high, high},
        .neighbors = faces_alone && !(features & ASHLARI_HAS_LEVELS) ? 6 : 26,
        .channels = (ashlari_light_channels(options->flags) == 1 ? 1U << ASHLAR_CHANNEL_LIGHT : 0) |
                    (smooth ? 1U << ASHLAR_CHANNEL_DENSITY : 0)};
}

/* Shores read further along every axis but `up`. That adds no chunk to a halo, so a build does not
 * ask it of one. */
static void add_shore_reach(const ashlar_mesh_options *options, int up,
                            ashlar_footprint *footprint) {
    for (int axis = 0; axis < 3 && ashlari_mesher_is_smooth(options->mesher); axis++) {
        if (axis == up) continue;
        const uint32_t above = ASHLARI_SHORE_REACH + options->span - 16;
        if (footprint->below[axis] < ASHLARI_SHORE_REACH)
            footprint->below[axis] = ASHLARI_SHORE_REACH;
        if (footprint->above[axis] < above) footprint->above[axis] = above;
    }
}

ashlar_footprint ashlari_mesh_footprint(const ashlar_mesh_options *options,
                                        const ashlar_snapshot *root) {
    ashlar_footprint footprint = footprint_of(options, root->materials->features);
    if (ashlari_has_liquids(root->materials))
        add_shore_reach(options, root->settings.up == ASHLAR_UP_Z ? 2 : 1, &footprint);
    return footprint;
}

ashlar_status ashlar_mesh_get_footprint(const ashlar_mesh_options *options,
                                        ashlar_footprint *out_footprint) {
    ashlar_mesh_options chosen;
    if (ashlari_mesh_read_options(options, &chosen) != NULL || !out_footprint)
        return ASHLAR_ERROR_ARGUMENT;
    *out_footprint = footprint_of(&chosen, 0);
    add_shore_reach(&chosen, -1, out_footprint);
    out_footprint->flags |= ASHLAR_FOOTPRINT_MESH;
    return ASHLAR_OK;
}

static bool is_one_fine_chunk(const uint8_t lods[27], const ashlar_mesh_options *options) {
    static const uint8_t finest[27] = {0};
    return !ashlari_mesher_is_smooth(options->mesher) && options->span == 16 &&
           options->skirt_depth == 0 &&
           (options->coarsest_level == 0 || memcmp(lods, finest, sizeof finest) == 0);
}

static ashlar_status build_planned(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh) {
    if (ashlari_mesher_is_smooth(plan->options->mesher)) return ashlari_mesh_smooth(plan, out_mesh);
    if (!is_one_fine_chunk(plan->lods, plan->options)) return ashlari_mesh_span(plan, out_mesh);
    const ashlari_free_chunk chunk = {.halo = plan->halo, .cells = ashlari_box_cube(0, 15)};
    ASHLARI_TRY(ashlari_free_geometry_add_chunk(plan->free_geometry, &chunk));
    return ashlari_mesh_blocks(plan->halo, plan->options, out_mesh);
}

static ashlar_status build_with_free_geometry(ashlari_mesh_plan plan, ashlar_mesh **out_mesh) {
    ashlari_free_geometry geometry = ashlari_free_geometry_make(plan.halo->heap, plan.options);
    plan.free_geometry = &geometry;
    ashlar_status status = build_planned(&plan, out_mesh);
    if (status == ASHLAR_OK && geometry.vertices.count > 0) {
        const ashlar_mesh_info empty = ashlari_plan_describe(&plan);
        status = ashlari_free_geometry_append(&geometry, plan.halo, &empty, out_mesh);
    }
    ashlari_free_geometry_clear(&geometry);
    if (status != ASHLAR_OK) {
        ashlari_release(*out_mesh);
        *out_mesh = NULL;
    }
    return status;
}

static bool has_shores(const ashlar_halo *halo, const ashlar_mesh_options *options) {
    if (!ashlari_mesher_is_smooth(options->mesher) || !ashlari_has_liquids(halo->materials))
        return false;
    const ashlar_box offsets = ashlari_box_cube(-1, (int32_t)options->span / 16);
    ASHLARI_EACH_IN_BOX (at, &offsets) {
        if (ashlari_view_any(ashlari_halo_view(halo, at[0], at[1], at[2]), ashlari_is_wet,
                             halo->materials))
            return true;
    }
    return false;
}

/* Builds from a halo that has no overlays. */
static ashlar_status build_plain(const ashlar_halo *halo, const uint8_t lods[27],
                                 const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    const bool is_wet = has_shores(halo, options);
    const bool may_be_free = is_wet || halo->materials->features & ASHLARI_FREE_FEATURES;
    if (!may_be_free && is_one_fine_chunk(lods, options))
        return ashlari_mesh_blocks(halo, options, out_mesh);
    const uint32_t lod = lods[ashlari_neighbor_index(0, 0, 0)];
    ASHLARI_ASSERT(lod >= options->level && lod <= options->coarsest_level);
    const ashlari_mesh_plan plan = {.halo = halo,
                                    .options = options,
                                    .lods = lods,
                                    .lod = lod,
                                    .chunks = (int32_t)options->span / 16,
                                    .side = (int32_t)options->span >> lod,
                                    .up = halo->settings.up == ASHLAR_UP_Z ? 2 : 1,
                                    .has_shores = is_wet};
    return may_be_free ? build_with_free_geometry(plan, out_mesh) : build_planned(&plan, out_mesh);
}

/* The kernels read whole bit planes, so overlays are first merged into temporary chunks. The mesh's
 * inputs must still be those of the original halo. */
static ashlar_status build_patched(const ashlar_halo *halo, const uint8_t lods[27],
                                   const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    ashlar_halo *flat = ashlari_halo_flatten(halo);
    if (!flat) return ASHLAR_ERROR_MEMORY;
    const ashlar_status status = build_plain(flat, lods, options, out_mesh);
    ashlar_halo_destroy(flat);
    if (*out_mesh) ashlari_mesh_set_inputs(*out_mesh, halo);
    return status;
}

static ashlar_status build(const ashlar_halo *halo, const uint8_t lods[27],
                           const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    const ashlar_footprint footprint = footprint_of(options, halo->materials->features);
    if (!ashlari_halo_covers(halo, &footprint) || !ashlari_span_begins_at(options, halo->chunk))
        return ASHLAR_ERROR_ARGUMENT;
    if (ashlari_halo_has_unknown(halo, &footprint)) return ASHLAR_ERROR_UNKNOWN_SPACE;
    bool patched = false;
    for (uint32_t i = 0; halo->may_have_overlays && !patched && i < halo->lease_count; i++)
        patched = ashlari_view_patch(halo->leases[i].view) != NULL;
    ASHLARI_TRY(patched ? build_patched(halo, lods, options, out_mesh)
                        : build_plain(halo, lods, options, out_mesh));
    ashlar_mesh *mesh = *out_mesh;
    if (mesh) {
        memcpy(mesh->lods, lods, sizeof mesh->lods);
        mesh->skirt_depth = (uint8_t)options->skirt_depth;
    }
    return ASHLAR_OK;
}

static ashlar_status build_lit(const ashlar_halo *halo, const ashlar_snapshot *root,
                               const ashlar_box *by_hand, const uint8_t lods[27],
                               const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    ashlar_halo *lit = ashlari_lit_halo_create(halo, root, by_hand);
    if (!lit) return ASHLAR_ERROR_MEMORY;
    const ashlar_status status = build(lit, lods, options, out_mesh);
    const ashlar_status of_light = ashlari_lit_halo_destroy(lit);
    if (of_light == ASHLAR_OK) return status;
    ashlari_release(*out_mesh);
    *out_mesh = NULL;
    return of_light;
}

ashlar_status ashlari_mesh_build(const ashlar_halo *halo, const ashlar_snapshot *root,
                                 const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    *out_mesh = NULL;
    uint8_t lods[27];
    ashlari_lods_read(options, halo->materials, &halo->lods, halo->chunk, lods);
    return options->flags & ASHLAR_MESH_WORLD_LIGHT
               ? build_lit(halo, root, NULL, lods, options, out_mesh)
               : build(halo, lods, options, out_mesh);
}

/* No scheduler has seen to it that the light is known and current. */
static ashlar_status build_by_hand(const ashlar_halo *halo, const uint8_t lods[27],
                                   const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    if (!halo->settings.has_light) return build(halo, lods, options, out_mesh);
    if (!halo->root) return ASHLAR_ERROR_ARGUMENT;
    const ashlar_footprint footprint = footprint_of(options, halo->materials->features);
    ashlar_box chunks = ashlari_footprint_offsets(&footprint);
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] += halo->chunk[axis];
        chunks.max[axis] += halo->chunk[axis];
    }
    return build_lit(halo, halo->root, &chunks, lods, options, out_mesh);
}

ashlar_status ashlar_mesh_build(const ashlar_halo *halo, const ashlar_mesh_options *options,
                                ashlar_mesh **out_mesh) {
    if (out_mesh) *out_mesh = NULL;
    ashlar_mesh_options chosen;
    if (!halo || ashlari_mesh_read_options(options, &chosen) != NULL || !out_mesh)
        return ASHLAR_ERROR_ARGUMENT;
    if (halo->settings.has_light) ashlari_mesh_use_world_light(&chosen);
    uint8_t lods[27];
    ashlari_lods_read(&chosen, halo->materials, &halo->lods, halo->chunk, lods);
    return build_by_hand(halo, lods, &chosen, out_mesh);
}

ashlar_status ashlar_mesh_build_at_levels(const ashlar_halo *halo, const uint8_t levels[27],
                                          const ashlar_mesh_options *options,
                                          ashlar_mesh **out_mesh) {
    if (out_mesh) *out_mesh = NULL;
    ashlar_mesh_options chosen;
    if (!halo || ashlari_mesh_read_options(options, &chosen) != NULL || !levels || !out_mesh)
        return ASHLAR_ERROR_ARGUMENT;
    uint8_t own[27];
    for (int i = 0; i < 27; i++) {
        if (levels[i] < chosen.level || levels[i] > chosen.coarsest_level)
            return ASHLAR_ERROR_ARGUMENT;
        own[i] = levels[i];
    }
    if (halo->settings.has_light) ashlari_mesh_use_world_light(&chosen);
    ashlari_lods_simplify(&chosen, halo->materials, own);
    return build_by_hand(halo, own, &chosen, out_mesh);
}
