/* The descriptor of navmesh tiles, which have an instance for each agent profile. */
#include "base/error.h"
#include "nav/tile/graph.h"
#include "nav/tile/needless.h"
#include "world/derive/relink.h"
#include "world/derive/table.h"

static const ashlari_profile *profile_in(const ashlar_snapshot *root, uint32_t instance) {
    const ashlari_profile *profile = ashlari_profile_of(root->materials, instance);
    ASHLARI_ASSERT(profile);
    return ashlari_profile_for(profile, &root->settings);
}

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)derive;
    return profile_in(root, instance)->footprint;
}

static ashlar_footprint footprint_into(const ashlari_derive_options *derive,
                                       const ashlar_snapshot *before, const ashlar_snapshot *after,
                                       uint32_t instance, const int32_t chunk[3]) {
    (void)derive;
    (void)chunk;
    const ashlari_profile *profile = profile_in(after, instance);
    const ashlari_profile *now = ashlari_profile_in(profile, after);
    return now == ashlari_profile_in(profile, before)
               ? ashlari_profile_cells_read(now, after->settings.up)
               : profile->footprint;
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
    for (uint32_t i = 0; i < ASHLAR_MAX_PROFILES; i++) {
        const ashlari_profile *profile = after->materials->profiles[i];
        if (profile != before->materials->profiles[i] ||
            (profile &&
             ashlari_profile_forbids_other_liquids(profile, before->materials, after->materials)))
            changed |= 1U << i;
    }
    return changed;
}

static bool accepts(const ashlar_snapshot *root, uint32_t instance, ashlari_slot result) {
    const ashlari_profile *profile = ashlari_profile_of(root->materials, instance);
    const ashlar_nav_tile *tile = ashlari_branch_of(result);
    return profile && (!tile || tile->info.profile_version == profile->version);
}

static bool is_barren(const ashlar_snapshot *root, uint32_t instance, const int32_t chunk[3]) {
    return ashlari_has_no_places_at(profile_in(root, instance), root, chunk);
}

static ashlari_effect effect_of(const ashlari_substitution *change) {
    const ashlari_profile *profile = ashlari_profile_for(
        ashlari_profile_of(change->tables[1], change->instance), change->settings);
    bool alike = change->subject == ASHLARI_OF_AN_OBJECT
                     ? ashlari_objects_are_alike(profile, change->tables, change->ids)
                     : ashlari_cells_are_alike(profile, change->tables, change->ids);
    /* Open space needs tiles only where its material changes. */
    if (change->subject == ASHLARI_OF_WHOLE_CHUNKS && change->ids[0] != change->ids[1])
        alike &=
            ashlari_view_is_all_solid(profile, change->tables[1], ashlari_tile(change->ids[1]));
    return alike ? ASHLARI_NO_EFFECT : ASHLARI_ALL_READERS;
}

static uint32_t door_keys(const ashlar_snapshot *root, uint32_t instance) {
    return ashlari_profile_of(root->materials, instance)->given.door_keys;
}

static bool needs_no_tile(const ashlari_profile *profile, const ashlar_snapshot *root,
                          const int32_t chunk[3]) {
    return ashlari_has_no_places_at(profile, root, chunk) ||
           ashlari_is_featureless_around(profile, root, chunk);
}

/* A chunk's need of a tile depends on itself, on the chunk below, and on whether all those that it
 * reads are the same tile as it is. */
static ashlar_status visit_changed_needs(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *before,
                                         const ashlar_snapshot *after, uint32_t instance,
                                         const int32_t changed[3], ashlari_chunk_visitor *visitor,
                                         void *user) {
    (void)derive;
    const ashlari_profile *profile = profile_in(after, instance);
    const ashlari_view old = ashlari_grid_view(&before->grid, changed);
    const ashlari_view now = ashlari_grid_view(&after->grid, changed);
    ashlar_box own_and_above = ashlari_box_cube(0, 0);
    own_and_above.min[ashlari_nav_axis(after->settings.up, ASHLARI_UP)] = -1;
    const ashlar_box offsets = ashlari_is_tile(old) || ashlari_is_tile(now)
                                   ? ashlari_footprint_offsets(&profile->footprint)
                                   : own_and_above;
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {changed[0] - offset[0], changed[1] - offset[1],
                               changed[2] - offset[2]};
        if (!ashlari_is_chunk(at)) continue;
        const bool may_differ = ashlari_box_contains(&own_and_above, offset) ||
                                ashlari_grid_view(&before->grid, at) == old ||
                                ashlari_grid_view(&after->grid, at) == now;
        if (may_differ && needs_no_tile(profile, before, at) != needs_no_tile(profile, after, at))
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
    .footprint_into = footprint_into,
    .may_yield = may_yield,
    .build = build,
    .effect_of = effect_of,
    .door_keys = door_keys,
    .viewer_radius = viewer_radius,
    .instances_in_use = instances_in_use,
    .instances_redefined = instances_redefined,
    .accepts = accepts,
    .is_barren = is_barren,
    .visit_changed_needs = visit_changed_needs,
    .finish = ashlari_relink,
};
