/* Grouping regions into areas, by union-find over the links that can be walked both ways.
 *
 * The coarse search takes the way across an area for a straight line. That would be far off
 * between two storeys, so regions that lie above one another are never put in one area. */
#include "nav/build/areas.h"

#include "base/error.h"

/* A bit for each column of cells whose centre an area covers. */
typedef struct cover {
    uint16_t rows[ASHLAR_CHUNK_SIZE];
} cover;

/* Until the areas are numbered, each region's `first_link` leads toward the first of its area. */
static uint32_t first_of_area(ashlari_region *regions, uint32_t region) {
    while (regions[region].first_link != region) {
        regions[region].first_link = regions[regions[region].first_link].first_link;
        region = regions[region].first_link;
    }
    return region;
}

static void add_cover(cover *covered, const ashlari_region *region) {
    ASHLARI_ASSERT(region->low[1] >= 0 && region->high[1] <= ASHLARI_TILE_UNITS);
    int32_t first[2];
    int32_t end[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = ashlari_cells_for(region->low[axis] - ASHLARI_UNITS / 2);
        end[axis] = ashlari_cells_for(region->high[axis] - ASHLARI_UNITS / 2);
    }
    for (int32_t row = first[1]; row < end[1]; row++)
        covered->rows[row] |= (uint16_t)((1U << end[0]) - (1U << first[0]));
}

/* `covers` is NULL where no two regions can overlap. */
static void merge_linked(const ashlari_tile_builder *build, cover *covers) {
    ashlari_region *regions = build->regions.items;
    const ashlari_pending_link *pendings = build->links.items;
    for (const ashlari_pending_link *pending = pendings; pending < pendings + build->links.count;
         pending++) {
        if (pending->link.target == ASHLARI_UNRESOLVED || pending->link.shift != 0 ||
            !pending->link.forward)
            continue;
        uint32_t firsts[2] = {first_of_area(regions, pending->source),
                              first_of_area(regions, pending->link.target)};
        const bool swap = firsts[0] > firsts[1];
        uint32_t overlap = 0;
        for (int row = 0; covers && row < ASHLAR_CHUNK_SIZE; row++)
            overlap |= covers[firsts[0]].rows[row] & covers[firsts[1]].rows[row];
        if (overlap || firsts[0] == firsts[1]) continue;
        for (int row = 0; covers && row < ASHLAR_CHUNK_SIZE; row++)
            covers[firsts[swap]].rows[row] |= covers[firsts[!swap]].rows[row];
        regions[firsts[!swap]].first_link = firsts[swap];
    }
}

ashlar_status ashlari_find_areas(ashlari_tile_builder *build) {
    ashlari_region *regions = build->regions.items;
    const uint32_t count = (uint32_t)build->regions.count;
    if (count == 0) return ASHLAR_OK;
    cover *covers = build->heightfields.count > 1
                        ? ashlari_allocate_zeroed(build->heap, count * sizeof *covers)
                        : NULL;
    if (!covers && build->heightfields.count > 1) return ASHLAR_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        regions[i].first_link = i;
        if (covers) add_cover(&covers[i], &regions[i]);
    }
    /* The links within heightfields come first, and always merge. */
    merge_linked(build, covers);
    ashlari_free(build->heap, covers, count * sizeof *covers);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = first_of_area(regions, i);
        ASHLARI_ASSERT(first <= i);
        regions[i].area = (first == i ? build->area_count++ : regions[first].area) & 0x7FFFFFFFU;
    }
    return ASHLAR_OK;
}
