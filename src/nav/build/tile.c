/* ashlar_nav_tile_build(), which runs the stages that builder.h describes. */
#include "nav/build/areas.h"
#include "nav/build/pack.h"
#include "nav/build/pieces.h"
#include "nav/tile/needless.h"

static bool needs_no_tile(const ashlar_halo *halo, const ashlari_profile *profile) {
    const ashlari_view own = ashlari_halo_view(halo, 0, 0, 0);
    const ashlar_up up = halo->settings.up;
    if (ashlari_has_no_places(
            profile, halo->materials, up, own,
            ashlari_halo_view(halo, 0, -(up == ASHLAR_UP_Y), -(up == ASHLAR_UP_Z))))
        return true;
    if (!ashlari_is_featureless(profile, halo->materials, own)) return false;
    const ashlar_box offsets = ashlari_footprint_offsets(&profile->footprint);
    ASHLARI_EACH_IN_BOX (at, &offsets) {
        if (ashlari_halo_view(halo, at[0], at[1], at[2]) != own) return false;
    }
    return true;
}

static bool has_overlays(const ashlar_halo *halo, const ashlari_profile *profile) {
    const ashlar_box offsets = ashlari_footprint_offsets(&profile->footprint);
    ASHLARI_EACH_IN_BOX (at, &offsets) {
        if (ashlari_view_patch(ashlari_halo_view(halo, at[0], at[1], at[2]))) return true;
    }
    return false;
}

ashlar_status ashlar_nav_tile_build(const ashlar_halo *halo, uint32_t profile,
                                    ashlar_nav_tile **out_tile) {
    if (out_tile) *out_tile = NULL;
    const ashlari_profile *agent = halo ? ashlari_profile_of(halo->materials, profile) : NULL;
    if (agent) agent = ashlari_profile_for(agent, &halo->settings);
    if (!agent || !out_tile || !ashlari_halo_covers(halo, &agent->footprint))
        return ASHLAR_ERROR_ARGUMENT;
    if (ashlari_halo_has_unknown(halo, &agent->footprint)) return ASHLAR_ERROR_UNKNOWN_SPACE;
    if (needs_no_tile(halo, agent)) return ASHLAR_OK;
    agent =
        ashlari_profile_among(agent, &halo->settings, halo->materials, has_overlays(halo, agent));

    ashlari_heap *heap = halo->heap;
    ashlari_tile_builder build = {.profile = agent,
                                  .heap = heap,
                                  .blocks = ashlari_array_make(heap, sizeof(ashlari_block)),
                                  .maps = ashlari_array_make(heap, sizeof(uint64_t)),
                                  .floors = ashlari_array_make(heap, sizeof(ashlari_floor_maps)),
                                  .pieces = ashlari_array_make(heap, sizeof(ashlari_built_piece)),
                                  .kept = ashlari_array_make(heap, sizeof(uint64_t)),
                                  .heightfields =
                                      ashlari_array_make(heap, sizeof(ashlari_heightfield)),
                                  .regions = ashlari_array_make(heap, sizeof(ashlari_region)),
                                  .links = ashlari_array_make(heap, sizeof(ashlari_pending_link))};
    ashlar_status status = ashlari_blocks_gather(halo, agent, &build.blocks);
    if (status == ASHLAR_OK) status = ashlari_build_pieces(&build);
    if (status == ASHLAR_OK && ashlari_find_areas(&build) == ASHLAR_OK)
        *out_tile = ashlari_pack_tile(&build, halo, profile);
    ashlari_array *arrays[] = {&build.blocks, &build.maps,         &build.floors,  &build.pieces,
                               &build.kept,   &build.heightfields, &build.regions, &build.links};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) ashlari_array_clear(arrays[i]);
    for (int axis = 0; axis < 3; axis++) ashlari_partition_free(&build.partitions[axis], heap);
    return *out_tile || status != ASHLAR_OK ? status : ASHLAR_ERROR_MEMORY;
}
