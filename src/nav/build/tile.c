/* ashlar_nav_tile_build(), which runs the stages that builder.h describes. */
#include "base/error.h"
#include "nav/agent/actions.h"
#include "nav/build/areas.h"
#include "nav/build/floors.h"
#include "nav/build/heightfields.h"
#include "nav/build/ledges.h"
#include "nav/build/pack.h"
#include "nav/build/slopes.h"
#include "nav/build/steps.h"
#include "nav/build/volumes.h"
#include "nav/tile/needless.h"

static ashlar_status find_regions(ashlari_tile_builder *build, const ashlar_halo *halo) {
    const ashlari_profile *profile = build->profile;

    ASHLARI_TRY(ashlari_blocks_gather(halo, profile, &build->blocks));
    if (!profile->walks) return ashlari_find_volumes(build);
    ASHLARI_TRY(ashlari_find_floors(build));
    if (build->floors.count == 0) return ASHLAR_OK;
    if (profile->slope_run) ashlari_remove_steep_treads(build);
    ASHLARI_TRY(ashlari_find_heightfields(build));
    if (build->regions.count == 0) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_find_steps(build));
    return ashlari_has_off_mesh_links(profile) ? ashlari_find_ledges(build) : ASHLAR_OK;
}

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

ashlar_status ashlar_nav_tile_build(const ashlar_halo *halo, uint32_t profile,
                                    ashlar_nav_tile **out_tile) {
    if (out_tile) *out_tile = NULL;
    const ashlari_profile *agent = halo ? ashlari_profile_of(halo->materials, profile) : NULL;
    if (!agent || !out_tile || !ashlari_halo_covers(halo, &agent->footprint))
        return ASHLAR_ERROR_ARGUMENT;
    if (ashlari_halo_has_unknown(halo, &agent->footprint)) return ASHLAR_ERROR_UNKNOWN_SPACE;
    if (needs_no_tile(halo, agent)) return ASHLAR_OK;

    ashlari_heap *heap = halo->heap;
    ashlari_tile_builder build = {.profile = agent,
                                  .heap = heap,
                                  .blocks = ashlari_array_make(heap, sizeof(ashlari_block)),
                                  .maps = ashlari_array_make(heap, sizeof(uint64_t)),
                                  .floors = ashlari_array_make(heap, sizeof(ashlari_floor_maps)),
                                  .heightfields =
                                      ashlari_array_make(heap, sizeof(ashlari_heightfield)),
                                  .regions = ashlari_array_make(heap, sizeof(ashlari_region)),
                                  .links = ashlari_array_make(heap, sizeof(ashlari_pending_link))};
    const ashlar_status status = find_regions(&build, halo);
    if (status == ASHLAR_OK && ashlari_find_areas(&build) == ASHLAR_OK)
        *out_tile = ashlari_pack_tile(&build, halo, profile);
    ashlari_array *arrays[] = {&build.blocks,       &build.maps,    &build.floors,
                               &build.heightfields, &build.regions, &build.links};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) ashlari_array_clear(arrays[i]);
    for (int axis = 0; axis < 3; axis++) ashlari_partition_free(&build.partitions[axis], heap);
    return *out_tile || status != ASHLAR_OK ? status : ASHLAR_ERROR_MEMORY;
}
