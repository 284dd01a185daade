/* Building a tile: what walkers and fliers share, and the packing at the end. */
#include "nav/build/builder.h"

#include "base/error.h"
#include "nav/tile/graph.h"

ashlar_status ashlari_builder_make_maps(ashlari_tile_builder *build, size_t count) {
    build->words = (build->rulers[0].count + 63) / 64;
    build->map_words = (size_t)build->words * build->rulers[1].count;
    ASHLARI_TRY(ashlari_array_reserve(&build->maps, count * build->map_words));
    memset(build->maps.items, 0, count * build->map_words * sizeof(uint64_t));
    return ASHLAR_OK;
}

ashlar_status ashlari_builder_add_region(ashlari_tile_builder *build, const ashlari_extent *extent,
                                         ashlari_ground ground) {
    ashlari_region region = {.cost = ground.cost, .wet = ground.wet};
    for (int axis = 0; axis < 3; axis++) {
        region.low[axis] = (int16_t)extent->low[axis];
        region.high[axis] = (int16_t)extent->high[axis];
    }
    return ashlari_array_push(&build->regions, &region);
}

ashlar_status ashlari_builder_join(ashlari_tile_builder *build, uint32_t lower, uint32_t upper,
                                   int axis, const ashlari_extent *portal) {
    ASHLARI_TRY(ashlari_array_reserve(&build->links, 2));
    ashlari_draft_link *drafts = (ashlari_draft_link *)build->links.items + build->links.count;
    ashlari_link_to link = {.axis = (uint8_t)axis,
                            .action =
                                build->profile->walks ? ASHLAR_ACTION_WALK : ASHLAR_ACTION_FLY,
                            .target = lower};
    for (int i = 0; i < 3; i++) {
        link.low[i] = (int16_t)portal->low[i];
        link.high[i] = (int16_t)portal->high[i];
    }
    drafts[0] = (ashlari_draft_link){link, upper};
    link.forward = true;
    link.target = upper;
    drafts[1] = (ashlari_draft_link){link, lower};
    build->links.count += 2;
    return ASHLAR_OK;
}

/* Sorts the links by their source. */
static void pack_regions(ashlari_tile_builder *build, ashlar_nav_tile *tile) {
    const uint32_t count = tile->info.region_count;
    ashlari_region *regions = tile->regions;
    tile->area_count = build->area_count;
    if (count > 0) memcpy(regions, build->regions.items, count * sizeof *regions);
    regions[count] = (ashlari_region){0};
    for (uint32_t i = 0; i < count; i++) regions[i].first_link = 0;
    const ashlari_draft_link *drafts = build->links.items;
    for (size_t i = 0; i < build->links.count; i++) regions[drafts[i].source].first_link++;
    for (uint32_t i = 0; i < count; i++) regions[i + 1].first_link += regions[i].first_link;

    for (size_t i = build->links.count; i-- > 0;) {
        const int8_t *offset = drafts[i].link.offset;
        tile->links[--regions[drafts[i].source].first_link] = drafts[i].link;
        if (drafts[i].link.target == ASHLARI_UNRESOLVED)
            tile->targets |= ashlari_offset_bit(offset[0], offset[1], offset[2]);
    }
}

static void pack_levels(const ashlari_tile_builder *build, ashlar_nav_tile *tile) {
    const ashlari_floor_maps *floors = build->floors.items;
    uint32_t words = 0;
    for (const ashlari_floor_maps *floor = floors; floor < floors + build->floors.count; floor++) {
        if (floor->sheet == ASHLARI_NO_SHEET) continue;
        tile->levels[tile->level_count++] =
            (ashlari_level){floor->height, floor->first_row, floor->end_row, words};
        const uint32_t count = (floor->end_row - floor->first_row) * build->words;
        memcpy(tile->rows + words, ashlari_map_row(build, floor->stands, floor->first_row),
               count * sizeof(uint64_t));
        words += count;
    }
    for (int axis = 0; axis < 2; axis++)
        memcpy(tile->lines[axis], build->rulers[axis].lines,
               tile->line_counts[axis] * sizeof(int32_t));
}

/* Gives out the next part of an allocation, or with a NULL base only counts it. */
static void *carve(char *base, size_t *used, size_t size) {
    *used += (size + 7) / 8 * 8;
    return base ? base + *used - (size + 7) / 8 * 8 : NULL;
}

static size_t lay_out(const ashlari_tile_builder *build, char *base, ashlar_nav_tile *tile) {
    size_t levels = 0;
    size_t words = 0;
    const ashlari_floor_maps *floors = build->floors.items;
    for (size_t i = 0; i < build->floors.count; i++) {
        if (floors[i].sheet == ASHLARI_NO_SHEET) continue;
        levels++;
        words += (size_t)(floors[i].end_row - floors[i].first_row) * build->words;
    }
    size_t used = sizeof *tile;
    tile->levels = carve(base, &used, levels * sizeof *tile->levels);
    for (int axis = 0; axis < 2; axis++) {
        tile->line_counts[axis] = levels ? build->rulers[axis].count + 1 : 0;
        tile->lines[axis] = carve(base, &used, tile->line_counts[axis] * sizeof(int32_t));
    }
    tile->rows = carve(base, &used, words * sizeof *tile->rows);
    tile->regions = carve(base, &used, (build->regions.count + 1) * sizeof *tile->regions);
    tile->links = carve(base, &used, build->links.count * sizeof *tile->links);
    tile->inputs = carve(base, &used, tile->input_count * sizeof *tile->inputs);
    return used;
}

static ashlar_nav_tile *pack(ashlari_tile_builder *build, const ashlar_halo *halo, uint32_t index) {
    ashlar_nav_tile head = {
        .branch.solid = UINT64_MAX,
        .info = {.generation = halo->generation,
                 .source_version = ashlari_view_version(ashlari_halo_view(halo, 0, 0, 0)),
                 .rules_version = halo->materials->version,
                 .profile_version = build->profile->version,
                 .profile = index,
                 .region_count = (uint32_t)build->regions.count},
        .up = halo->settings.up,
        .walks = build->profile->walks,
        .words = build->words,
        .input_count = halo->lease_count};
    for (int axis = 0; axis < 3; axis++)
        head.info.origin[axis] = halo->chunk[axis] * ASHLAR_CHUNK_SIZE;
    ashlar_nav_tile *tile = ashlari_content_create(halo->heap, lay_out(build, NULL, &head), NULL);
    if (!tile) return NULL;
    head.branch.object = tile->branch.object;
    *tile = head;
    (void)lay_out(build, (char *)tile, tile);
    pack_regions(build, tile);
    if (tile->line_counts[0] > 0) pack_levels(build, tile);
    for (uint32_t i = 0; i < halo->lease_count; i++) tile->inputs[i] = ashlari_halo_lease(halo, i);
    return tile;
}

static ashlar_status find_regions(ashlari_tile_builder *build, const ashlar_halo *halo) {
    const ashlari_profile *profile = build->profile;

    ASHLARI_TRY(ashlari_blocks_gather(halo, profile, &build->blocks));
    if (!profile->walks) return ashlari_find_volumes(build);
    ASHLARI_TRY(ashlari_find_floors(build));
    if (build->floors.count == 0) return ASHLAR_OK;
    if (profile->slope_run) ashlari_remove_steep_treads(build);
    ASHLARI_TRY(ashlari_find_sheets(build));
    if (build->regions.count == 0) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_find_steps(build));
    return profile->jump || profile->drop || profile->climb ? ashlari_find_ledges(build)
                                                            : ASHLAR_OK;
}

static bool needs_no_tile(const ashlar_halo *halo, const ashlari_profile *profile) {
    const ashlari_view own = ashlari_halo_view(halo, 0, 0, 0);
    const ashlar_up up = halo->settings.up;
    if (ashlari_is_barren(profile, halo->materials, up, own,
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
                                  .sheets = ashlari_array_make(heap, sizeof(ashlari_sheet)),
                                  .regions = ashlari_array_make(heap, sizeof(ashlari_region)),
                                  .links = ashlari_array_make(heap, sizeof(ashlari_draft_link))};
    if (find_regions(&build, halo) == ASHLAR_OK && ashlari_find_areas(&build) == ASHLAR_OK)
        *out_tile = pack(&build, halo, profile);
    ashlari_array *arrays[] = {&build.blocks, &build.maps,    &build.floors,
                               &build.sheets, &build.regions, &build.links};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) ashlari_array_clear(arrays[i]);
    for (int axis = 0; axis < 3; axis++) ashlari_ruler_free(&build.rulers[axis], heap);
    return *out_tile ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}
