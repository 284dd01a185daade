/* Packing a tile into one allocation: the layout is measured first, and then filled. */
#include "nav/build/pack.h"

/* Sorts the links by their source. */
static void pack_regions(ashlari_tile_builder *build, ashlar_nav_tile *tile) {
    const uint32_t count = tile->info.region_count;
    ashlari_region *regions = tile->regions;
    tile->area_count = build->area_count;
    if (count > 0) memcpy(regions, build->regions.items, count * sizeof *regions);
    regions[count] = (ashlari_region){0};
    for (uint32_t i = 0; i < count; i++) regions[i].first_link = 0;
    const ashlari_pending_link *pendings = build->links.items;
    for (size_t i = 0; i < build->links.count; i++) regions[pendings[i].source].first_link++;
    for (uint32_t i = 0; i < count; i++) regions[i + 1].first_link += regions[i].first_link;

    ASHLARI_ASSERT(regions[count].first_link == build->links.count);
    for (size_t i = build->links.count; i-- > 0;) {
        const int8_t *offset = pendings[i].link.offset;
        tile->links[--regions[pendings[i].source].first_link] = pendings[i].link;
        if (pendings[i].link.target == ASHLARI_UNRESOLVED)
            tile->targets |= ashlari_offset_bit(offset[0], offset[1], offset[2]);
    }
}

static void pack_floors(const ashlari_tile_builder *build, ashlar_nav_tile *tile) {
    const ashlari_floor_maps *floors = build->floors.items;
    uint32_t words = 0;
    for (const ashlari_floor_maps *floor = floors; floor < floors + build->floors.count; floor++) {
        if (floor->heightfield == ASHLARI_NO_HEIGHTFIELD) continue;
        tile->floors[tile->floor_count++] =
            (ashlari_tile_floor){floor->height, floor->first_row, floor->end_row, words};
        const uint32_t count = (floor->end_row - floor->first_row) * build->words;
        memcpy(tile->rows + words, ashlari_map_row(build, floor->stands, floor->first_row),
               count * sizeof(uint64_t));
        words += count;
    }
    for (int axis = 0; axis < 2; axis++)
        memcpy(tile->lines[axis], build->partitions[axis].lines,
               tile->line_counts[axis] * sizeof(int32_t));
}

/* Gives out the next part of an allocation, or with a NULL base only counts it. */
static void *carve(char *base, size_t *used, size_t size) {
    *used += (size + 7) / 8 * 8;
    return base ? base + *used - (size + 7) / 8 * 8 : NULL;
}

static size_t lay_out(const ashlari_tile_builder *build, char *base, ashlar_nav_tile *tile) {
    size_t floor_count = 0;
    size_t words = 0;
    const ashlari_floor_maps *floors = build->floors.items;
    for (size_t i = 0; i < build->floors.count; i++) {
        if (floors[i].heightfield == ASHLARI_NO_HEIGHTFIELD) continue;
        floor_count++;
        words += (size_t)(floors[i].end_row - floors[i].first_row) * build->words;
    }
    size_t used = sizeof *tile;
    tile->floors = carve(base, &used, floor_count * sizeof *tile->floors);
    for (int axis = 0; axis < 2; axis++) {
        tile->line_counts[axis] = floor_count ? build->partitions[axis].count + 1 : 0;
        tile->lines[axis] = carve(base, &used, tile->line_counts[axis] * sizeof(int32_t));
    }
    tile->rows = carve(base, &used, words * sizeof *tile->rows);
    tile->regions = carve(base, &used, (build->regions.count + 1) * sizeof *tile->regions);
    tile->links = carve(base, &used, build->links.count * sizeof *tile->links);
    tile->inputs = carve(base, &used, tile->input_count * sizeof *tile->inputs);
    return used;
}

ashlar_nav_tile *ashlari_pack_tile(ashlari_tile_builder *build, const ashlar_halo *halo,
                                   uint32_t index) {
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
    if (tile->line_counts[0] > 0) pack_floors(build, tile);
    for (uint32_t i = 0; i < halo->lease_count; i++) tile->inputs[i] = ashlari_halo_lease(halo, i);
    return tile;
}
