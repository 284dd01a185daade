/* What all stages of the tile builder use: bitmaps, and adding regions and links. */
#include "nav/build/builder.h"

#include "base/error.h"

void ashlari_builder_size_maps(ashlari_tile_builder *build, size_t count) {
    ASHLARI_ASSERT(build->partitions[0].count > 0 && build->partitions[1].count > 0);
    build->words = (build->partitions[0].count + 63) / 64;
    build->map_words = (size_t)build->words * build->partitions[1].count;
    build->map_count = count;
}

ashlar_status ashlari_builder_make_maps(ashlari_tile_builder *build) {
    const size_t words = build->map_count * build->map_words;
    ASHLARI_ASSERT(words > 0 && words <= ASHLAR_MAX_TILE_WORKSPACE / sizeof(uint64_t));
    ASHLARI_TRY(ashlari_array_reserve(&build->maps, words));
    memset(build->maps.items, 0, words * sizeof(uint64_t));
    return ASHLAR_OK;
}

ashlar_status ashlari_builder_add_region(ashlari_tile_builder *build, const ashlari_extent *extent,
                                         ashlari_ground ground) {
    ashlari_region region = {.cost = ground.cost, .wet = ground.wet};
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_ASSERT(extent->low[axis] >= 0 && extent->high[axis] <= ASHLARI_TILE_UNITS);
        ASHLARI_ASSERT(extent->low[axis] < extent->high[axis]);
        region.low[axis] = (int16_t)extent->low[axis];
        region.high[axis] = (int16_t)extent->high[axis];
    }
    return ashlari_array_push(&build->regions, &region);
}

ashlar_status ashlari_builder_join(ashlari_tile_builder *build, uint32_t lower, uint32_t upper,
                                   int axis, const ashlari_extent *portal) {
    ASHLARI_ASSERT(lower != upper && lower < build->regions.count && upper < build->regions.count);
    ASHLARI_ASSERT(portal->low[axis] == portal->high[axis]);
    ASHLARI_TRY(ashlari_array_reserve(&build->links, 2));
    ashlari_pending_link *pendings =
        (ashlari_pending_link *)build->links.items + build->links.count;
    ashlari_nav_link link = {.axis = (uint8_t)axis,
                             .action =
                                 build->profile->walks ? ASHLAR_ACTION_WALK : ASHLAR_ACTION_FLY,
                             .target = lower};
    for (int i = 0; i < 3; i++) {
        link.low[i] = (int16_t)portal->low[i];
        link.high[i] = (int16_t)portal->high[i];
    }
    pendings[0] = (ashlari_pending_link){link, upper};
    link.forward = true;
    link.target = upper;
    pendings[1] = (ashlari_pending_link){link, lower};
    build->links.count += 2;
    return ASHLAR_OK;
}
