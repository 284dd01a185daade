/* The descriptor of navmesh tiles, which have an instance for each agent profile. */
#include "base/error.h"
#include "nav/tile/graph.h"
#include "nav/tile/needless.h"
#include "world/derive/relink.h"
#include "world/derive/table.h"

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)derive;
    const ashlari_profile *profile = ashlari_profile_of(root->materials, instance);
    ASHLARI_ASSERT(profile);
    return profile->footprint;
}

/* Even a chunk of air has a tile, if there is a floor just below it. */
static bool may_yield(ashlari_view view) {
    return view != ASHLARI_UNKNOWN_TILE;
}

static ashlar_status build(const ashlari_build_input *input, ashlari_slot *out_result) {
    ashlar_nav_tile *tile;
    const ashlar_status status = ashlar_nav_tile_build(input->halo, input->instance, &tile);
    *out_result = ashlari_slot_of(tile);
    return status;
}

static double viewer_radius(const ashlar_viewer *viewer) {
    return viewer->navigation_radius;
}

static uint32_t instances_in_use(const ashlar_snapshot *root) {
    return root->materials->profile_mask;
}

static uint32_t instances_redefined(const ashlar_snapshot *before, const ashlar_snapshot *after) {
    uint32_t changed = 0;
    for (uint32_t i = 0; i < ASHLAR_MAX_PROFILES; i++)
        changed |= (uint32_t)(before->materials->profiles[i] != after->materials->profiles[i]) << i;
    return changed;
}

static bool accepts(const ashlar_snapshot *root, uint32_t instance, ashlari_slot result) {
    const ashlari_profile *profile = ashlari_profile_of(root->materials, instance);
    const ashlar_nav_tile *tile = ashlari_branch_of(result);
    return profile && (!tile || tile->info.profile_version == profile->version);
}

static bool is_barren(const ashlar_snapshot *root, uint32_t instance, const int32_t chunk[3]) {
    return ashlari_has_no_places_at(ashlari_profile_of(root->materials, instance), root, chunk);
}

/* A chunk goes without a tile if it and the chunks around it are uniform. That is judged from
 * whole chunks, so it can end with a change to cells or channels that the tile would not read. */
static ashlar_status visit_newly_needed(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                        uint32_t instance, const int32_t changed[3],
                                        ashlari_chunk_visitor *visitor, void *user) {
    const ashlari_profile *profile = ashlari_profile_of(after->materials, instance);
    int32_t above[3] = {changed[0], changed[1], changed[2]};
    above[ashlari_nav_axis(before->settings.up, ASHLARI_UP)]++;
    if (ashlari_is_chunk(above) && ashlari_has_no_places_at(profile, before, above) &&
        !ashlari_has_no_places_at(profile, after, above))
        ASHLARI_TRY(visitor(user, above));
    const ashlari_view old = ashlari_grid_view(&before->grid, changed);
    if (!ashlari_is_tile(old)) return ASHLAR_OK;
    const ashlar_box offsets = ashlari_footprint_offsets(&profile->footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {changed[0] - offset[0], changed[1] - offset[1],
                               changed[2] - offset[2]};
        if (ashlari_is_chunk(at) && ashlari_grid_view(&before->grid, at) == old)
            ASHLARI_TRY(visitor(user, at));
    }
    return ASHLAR_OK;
}

const ashlari_descriptor ashlari_navigation_descriptor = {
    .first_kind = ASHLARI_NAVIGATION,
    .instance_count = ASHLAR_MAX_PROFILES,
    .flags = ASHLARI_IS_CORE | ASHLARI_IS_SURFACE | ASHLARI_IS_SLOW,
    .safety = ASHLARI_SAFETY_FOOTPRINT,
    .footprint = footprint,
    .may_yield = may_yield,
    .build = build,
    .viewer_radius = viewer_radius,
    .instances_in_use = instances_in_use,
    .instances_redefined = instances_redefined,
    .accepts = accepts,
    .is_barren = is_barren,
    .visit_newly_needed = visit_newly_needed,
    .finish = ashlari_relink,
};
