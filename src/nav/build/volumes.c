/* The regions of an agent that flies or dives.
 *
 * The lattice has three axes here, with one bitmap for each horizontal slice. The bins in which
 * the agent's centre can be are merged greedily into boxes, and boxes that touch are joined by
 * portals. */
#include "nav/build/volumes.h"

#include "base/error.h"

typedef struct cuboid {
    ashlari_bins bins;
    uint32_t first_slice;
    uint32_t end_slice;
} cuboid;

static int32_t margin_for(const ashlari_tile_builder *build, const ashlari_block *block, int axis) {
    return block->roles & ASHLARI_BLOCKS ? build->profile->half[axis] : 0;
}

static const int32_t *sides_of(const ashlari_tile_builder *build, int axis) {
    static const int32_t whole[2] = {0, ASHLARI_TILE_UNITS};
    return axis == ASHLARI_UP ? whole : build->own.piece.sides[axis];
}

ashlar_status ashlari_survey_volumes(ashlari_tile_builder *build) {
    ASHLARI_ASSERT(!build->profile->walks);
    const ashlari_block *blocks = build->blocks.items;
    for (int axis = 0; axis < 3; axis++) {
        ashlari_partition *partition = &build->partitions[axis];
        if (!ashlari_partition_init(partition, build->heap, sides_of(build, axis), 0,
                                    2 * build->blocks.count))
            return ASHLAR_ERROR_MEMORY;
        for (const ashlari_block *block = blocks; block < blocks + build->blocks.count; block++) {
            ashlari_partition_mark(partition,
                                   block->extent.low[axis] - margin_for(build, block, axis));
            ashlari_partition_mark(partition,
                                   block->extent.high[axis] + margin_for(build, block, axis));
        }
        ashlari_partition_finish(partition);
    }
    ashlari_builder_size_maps(build, (size_t)2 * build->partitions[ASHLARI_UP].count);
    return ASHLAR_OK;
}

static void paint(const ashlari_tile_builder *build, uint64_t *maps, const cuboid *box,
                  bool value) {
    ASHLARI_ASSERT(box->end_slice <= build->partitions[ASHLARI_UP].count);
    for (size_t slice = box->first_slice; slice < box->end_slice; slice++)
        ashlari_map_paint(maps + slice * build->map_words, build->words, &box->bins, value);
}

static void paint_block(const ashlari_tile_builder *build, uint64_t *maps,
                        const ashlari_block *block, bool value) {
    const int32_t margins[3] = {margin_for(build, block, 0), margin_for(build, block, 1),
                                margin_for(build, block, 2)};
    const ashlari_partition *up = &build->partitions[ASHLARI_UP];
    const cuboid box = {
        ashlari_bins_of(build->partitions, &block->extent, margins),
        ashlari_partition_index(up, block->extent.low[ASHLARI_UP] - margins[ASHLARI_UP]),
        ashlari_partition_index(up, block->extent.high[ASHLARI_UP] + margins[ASHLARI_UP])};
    paint(build, maps, &box, value);
}

static bool has_rows(const ashlari_tile_builder *build, uint64_t *map, const ashlari_bins *bins,
                     uint32_t first_row, uint32_t end_row) {
    for (uint32_t row = first_row; row < end_row; row++) {
        if (!ashlari_row_has_all(ashlari_map_row(build, map, row), bins->first[0], bins->end[0]))
            return false;
    }
    return true;
}

static void grow(const ashlari_tile_builder *build, uint64_t *maps, cuboid *box) {
    ashlari_bins *bins = &box->bins;
    uint64_t *map = maps + box->first_slice * build->map_words;
    bins->end[0] = ashlari_row_find(ashlari_map_row(build, map, bins->first[1]), bins->first[0],
                                    build->partitions[0].count, false);
    bins->end[1] = bins->first[1] + 1;
    while (bins->end[1] < build->partitions[1].count &&
           has_rows(build, map, bins, bins->end[1], bins->end[1] + 1))
        bins->end[1]++;
    box->end_slice = box->first_slice + 1;
    while (box->end_slice < build->partitions[ASHLARI_UP].count &&
           has_rows(build, maps + box->end_slice * build->map_words, bins, bins->first[1],
                    bins->end[1]))
        box->end_slice++;
}

/* Turns all of `maps` into regions. */
static ashlar_status cut_regions(ashlari_tile_builder *build, uint64_t *maps,
                                 ashlari_ground ground) {
    const ashlari_partition *partitions = build->partitions;
    for (uint32_t slice = 0; slice < partitions[ASHLARI_UP].count; slice++) {
        for (uint32_t row = 0; row < partitions[1].count; row++) {
            const uint64_t *left = ashlari_map_row(build, maps + slice * build->map_words, row);
            for (uint32_t i = 0; (i = ashlari_row_find(left, i, partitions[0].count, true)) <
                                 partitions[0].count;) {
                cuboid box = {{{i, row}, {0, 0}}, slice, 0};
                grow(build, maps, &box);
                paint(build, maps, &box, false);
                const ashlari_extent extent = {
                    {partitions[0].lines[i], partitions[1].lines[row], partitions[2].lines[slice]},
                    {partitions[0].lines[box.bins.end[0]], partitions[1].lines[box.bins.end[1]],
                     partitions[2].lines[box.end_slice]}};
                ASHLARI_TRY(ashlari_builder_add_region(build, &extent, ground));
            }
        }
    }
    return ASHLAR_OK;
}

static ashlar_status cut_grounds(ashlari_tile_builder *build) {
    const ashlari_block *blocks = build->blocks.items;
    const uint32_t slices = build->partitions[ASHLARI_UP].count;
    ASHLARI_TRY(ashlari_builder_make_maps(build));
    uint64_t *open = ashlari_builder_map(build, 0);
    uint64_t *of_ground = ashlari_builder_map(build, slices);
    paint(build, open,
          &(cuboid){{{0, 0}, {build->partitions[0].count, build->partitions[1].count}}, 0, slices},
          true);
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (blocks[i].roles & ASHLARI_BLOCKS) paint_block(build, open, &blocks[i], false);
    }
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (!ashlari_block_starts_a_ground(blocks, i)) continue;
        const ashlari_ground ground = ashlari_block_ground(&blocks[i]);
        for (size_t k = i; k < build->blocks.count; k++) {
            if (ashlari_grounds_equal(ashlari_block_ground(&blocks[k]), ground))
                paint_block(build, of_ground, &blocks[k], true);
        }
        for (size_t k = 0; k < slices * build->map_words; k++) {
            of_ground[k] &= open[k];
            open[k] &= ~of_ground[k];
        }
        ASHLARI_TRY(cut_regions(build, of_ground, ground));
    }
    return cut_regions(build, open, ashlari_plain_ground());
}

/* `lists` has a head for each line of the axis, and then a place for each region. */
static ashlar_status join_across(ashlari_tile_builder *build, int axis, uint32_t *lists) {
    const ashlari_partition *partition = &build->partitions[axis];
    const ashlari_region *regions = build->regions.items;
    uint32_t *next = lists + partition->count + 1;
    memset(lists, 0xFF, (partition->count + 1) * sizeof *lists);
    for (uint32_t i = build->own.first_region; i < build->regions.count; i++) {
        uint32_t *head = &lists[ashlari_partition_index(partition, regions[i].low[axis])];
        next[i] = *head;
        *head = i;
    }
    for (uint32_t lower = build->own.first_region; lower < build->regions.count; lower++) {
        ashlari_extent beyond = ashlari_region_extent(&regions[lower]);
        beyond.low[axis] = beyond.high[axis]++;
        for (uint32_t upper = lists[ashlari_partition_index(partition, beyond.low[axis])];
             upper != UINT32_MAX; upper = next[upper]) {
            if (!ashlari_region_overlaps(&regions[upper], &beyond)) continue;
            ashlari_extent portal;
            for (int i = 0; i < 3; i++) {
                portal.low[i] = ashlari_max(regions[lower].low[i], regions[upper].low[i]);
                portal.high[i] = ashlari_min(regions[lower].high[i], regions[upper].high[i]);
            }
            ASHLARI_TRY(ashlari_builder_join(build, lower, upper, axis, &portal));
        }
    }
    return ASHLAR_OK;
}

static ashlar_status add_exits(ashlari_tile_builder *build) {
    const ashlari_region *regions = build->regions.items;
    for (uint32_t source = build->own.first_region; source < build->regions.count; source++) {
        for (int face = 0; face < 6; face++) {
            const int32_t side = sides_of(build, face / 2)[face & 1];
            ashlari_nav_link link = ashlari_link_through_face(&regions[source], face);
            if (link.low[face / 2] != side) continue;
            if (side > 0 && side < ASHLARI_TILE_UNITS) link.offset[face / 2] = 0;
            ASHLARI_TRY(ashlari_array_push(&build->links, &(ashlari_pending_link){link, source}));
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_find_volumes(ashlari_tile_builder *build) {
    ASHLARI_TRY(cut_grounds(build));
    for (int axis = 0; axis < 3; axis++) {
        const size_t size =
            (build->partitions[axis].count + 1 + build->regions.count) * sizeof(uint32_t);
        uint32_t *lists = ashlari_allocate(build->heap, size);
        const ashlar_status status = lists ? join_across(build, axis, lists) : ASHLAR_ERROR_MEMORY;
        ashlari_free(build->heap, lists, size);
        ASHLARI_TRY(status);
    }
    return add_exits(build);
}
