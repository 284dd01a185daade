#include "world/derive/kinds.h"

#include "collide/collider/collider.h"
#include "mesh/build.h"
#include "nav/tile/graph.h"
#include "nav/tile/needless.h"
#include "world/derive/wide.h"

#define NAVIGATION_KINDS (((1U << ASHLAR_MAX_PROFILES) - 1) << ASHLARI_NAVIGATION)

ashlari_kinds ashlari_kinds_for(ashlar_artifacts artifacts) {
    return (artifacts & ASHLAR_ARTIFACT_MESH ? 1U << ASHLARI_MESHES : 0) |
           (artifacts & ASHLAR_ARTIFACT_COLLIDER ? 1U << ASHLARI_COLLIDERS : 0) |
           (artifacts & ASHLAR_ARTIFACT_NAVIGATION ? NAVIGATION_KINDS : 0);
}

ashlari_kinds ashlari_kinds_of(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               ashlar_artifacts artifacts) {
    const ashlari_kinds in_use = ~NAVIGATION_KINDS | root->materials->profile_mask
                                                         << ASHLARI_NAVIGATION;
    return ashlari_kinds_for(artifacts & derive->artifacts) & in_use;
}

ashlar_artifacts ashlari_artifacts_of(ashlari_kinds kinds) {
    return (kinds >> ASHLARI_MESHES & 1 ? ASHLAR_ARTIFACT_MESH : 0U) |
           (kinds >> ASHLARI_COLLIDERS & 1 ? ASHLAR_ARTIFACT_COLLIDER : 0U) |
           (kinds & NAVIGATION_KINDS ? ASHLAR_ARTIFACT_NAVIGATION : 0U);
}

ashlar_footprint ashlari_kind_footprint(const ashlari_derive_options *derive,
                                        const ashlar_snapshot *root, uint32_t kind) {
    if (kind >= ASHLARI_NAVIGATION)
        return ashlari_profile_of(root->materials, kind - ASHLARI_NAVIGATION)->footprint;
    return kind == ASHLARI_MESHES ? ashlari_mesh_footprint(&derive->mesh)
                                  : ashlari_collider_footprint();
}

ashlar_footprint ashlari_kinds_footprint(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *root, ashlari_kinds kinds) {
    ashlar_footprint all = {.neighbors = 6};
    ASHLARI_EACH_KIND (kind, kinds) {
        const ashlar_footprint one = ashlari_kind_footprint(derive, root, kind);
        all = ashlari_footprint_union(&all, &one);
    }
    return all;
}

/* Objects are never meshed. */
static ashlari_view view_for(uint32_t kind, ashlari_view view) {
    return kind == ASHLARI_MESHES && ashlari_view_patch(view) ? ashlari_view_cells(view) : view;
}

bool ashlari_kind_may_yield(uint32_t kind, ashlari_view view) {
    if (kind >= ASHLARI_NAVIGATION) return view != ASHLARI_UNKNOWN_TILE;
    return ashlari_slot_has_solid(view_for(kind, view));
}

bool ashlari_kind_may_yield_at(const ashlari_derive_options *derive, const ashlari_grid *grid,
                               uint32_t kind, const int32_t chunk[3]) {
    if (ashlari_kind_is_wide(derive, kind))
        return ashlari_wide_may_yield(&derive->mesh, grid, chunk);
    return ashlari_kind_may_yield(kind, ashlari_grid_view(grid, chunk));
}

bool ashlari_kind_sees_content(const ashlari_grid *grid, uint32_t kind, const int32_t chunk[3]) {
    const ashlari_slot slot = ashlari_tree_get(&grid->tree, chunk);
    if (slot == ASHLARI_ABSENT && !grid->evicted.blocks.top) return false;
    const ashlari_view view =
        slot == ASHLARI_ABSENT ? ashlari_grid_fallback(grid, chunk) : view_for(kind, slot);
    return view != ashlari_backgrounds_get(&grid->backgrounds, chunk);
}

bool ashlari_kind_is_near_content(const ashlari_derive_options *derive, const ashlari_grid *grid,
                                  uint32_t kind, const ashlar_footprint *footprint,
                                  const int32_t chunk[3]) {
    if (kind >= ASHLARI_NAVIGATION || ashlari_kind_is_wide(derive, kind)) {
        if (ashlari_kind_sees_content(grid, kind, chunk)) return true;
        const ashlar_box offsets = ashlari_footprint_offsets(footprint);
        ASHLARI_EACH_IN_BOX (offset, &offsets) {
            const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1],
                                   chunk[2] + offset[2]};
            if (ashlari_kind_sees_content(grid, kind, at)) return true;
        }
        return false;
    }
    for (int face = -1; face < 6; face++) {
        int32_t at[3] = {chunk[0], chunk[1], chunk[2]};
        if (face >= 0) at[face / 2] += face & 1 ? 1 : -1;
        if (ashlari_kind_sees_content(grid, kind, at)) return true;
    }
    return false;
}

bool ashlari_kind_find_missing(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               uint32_t kind, const int32_t chunk[3], int32_t out_missing[3]) {
    const ashlar_footprint footprint = ashlari_kind_footprint(derive, root, kind);
    const ashlar_box offsets = ashlari_footprint_offsets(&footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
        if (!ashlari_footprint_reads(&footprint, offset) || !ashlari_is_chunk(at) ||
            ashlari_grid_view(&root->grid, at) != ASHLARI_UNKNOWN_TILE)
            continue;
        memcpy(out_missing, at, sizeof at);
        return true;
    }
    return false;
}

ashlar_status ashlari_kind_build(const ashlari_derive_options *derive, uint32_t kind,
                                 const ashlar_halo *halo, ashlari_slot *out_result) {
    if (kind >= ASHLARI_NAVIGATION) {
        ashlar_nav_tile *tile;
        const ashlar_status status = ashlar_nav_tile_build(halo, kind - ASHLARI_NAVIGATION, &tile);
        *out_result = ashlari_slot_of(tile);
        return status;
    }
    ashlar_mesh *mesh = NULL;
    ashlar_collider *collider = NULL;
    const ashlar_status status = kind == ASHLARI_MESHES
                                     ? ashlar_mesh_build(halo, &derive->mesh, &mesh)
                                     : ashlar_collider_build(halo, &derive->collider, &collider);
    *out_result = ashlari_slot_of(mesh) | ashlari_slot_of(collider);
    return status;
}

bool ashlari_kind_is_barren_at(const ashlar_snapshot *root, uint32_t kind, const int32_t chunk[3]) {
    return kind >= ASHLARI_NAVIGATION &&
           ashlari_has_no_places_at(ashlari_profile_of(root->materials, kind - ASHLARI_NAVIGATION),
                                    root, chunk);
}

bool ashlari_kind_accepts(const ashlar_snapshot *root, uint32_t kind, ashlari_slot result) {
    if (kind < ASHLARI_NAVIGATION) return true;
    const ashlari_profile *profile = ashlari_profile_of(root->materials, kind - ASHLARI_NAVIGATION);
    const ashlar_nav_tile *tile = ashlari_branch_of(result);
    return profile && (!tile || tile->info.profile_version == profile->version);
}
