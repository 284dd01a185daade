/* A walker's regions.
 *
 * Floors are stacked, from the lowest up, into heightfields in which none lies above another,
 * like Recast's layers. Each heightfield is cut into rectangles by greedy merging, and
 * rectangles that touch are joined by portals. */
#include "nav/build/heightfields.h"

#include "base/error.h"
#include "nav/build/floors.h"

typedef struct cutter {
    ashlari_tile_builder *build;
    const ashlari_floor_maps *first; /* The floors of the heightfield. */
    const ashlari_floor_maps *end;
    uint64_t *left;     /* Its bins in the piece that are in no region yet. */
    uint64_t *joins[2]; /* A bin leads to the next along each axis. */
    uint64_t *seams[2]; /* The two are of different grounds. */
    uint64_t *scratch;
    bool has_grounds;
} cutter;

static void clear_map(const ashlari_tile_builder *build, uint64_t *map) {
    memset(map, 0, build->map_words * sizeof *map);
}

/* Adds the piece's part of a floor to `left`, unless they overlap. False if it has no such part. */
static bool stack_floor(const cutter *cut, const ashlari_floor_maps *floor, bool *out_overlaps) {
    const ashlari_tile_builder *build = cut->build;
    const ashlari_partition *partitions = build->partitions;
    const size_t first = (size_t)partitions[1].own_first * build->words;
    const size_t end = (size_t)partitions[1].own_end * build->words;
    uint64_t any = 0;
    uint64_t overlap = 0;
    for (int pass = 0; pass < 2 && !overlap && (pass == 0 || any); pass++) {
        for (uint32_t word = partitions[0].own_first / 64; 64 * word < partitions[0].own_end;
             word++) {
            const uint64_t own =
                ashlari_row_span(word, partitions[0].own_first, partitions[0].own_end);
            for (size_t i = first + word; i < end; i += build->words) {
                if (pass == 1) {
                    cut->left[i] |= floor->stands[i] & own;
                } else {
                    any |= floor->stands[i] & own;
                    overlap |= floor->stands[i] & cut->left[i];
                }
            }
        }
    }
    *out_overlaps = overlap != 0;
    return any != 0;
}

static void find_joins(const cutter *cut) {
    const ashlari_tile_builder *build = cut->build;
    for (int axis = 0; axis < 2; axis++) {
        clear_map(build, cut->joins[axis]);
        const ashlari_floor_maps *lowest = cut->first;
        for (const ashlari_floor_maps *from = cut->first; from < cut->end; from++) {
            while (from->height - lowest->height > build->profile->slope_step) lowest++;
            for (const ashlari_floor_maps *to = lowest;
                 to < cut->end && to->height - from->height <= build->profile->slope_step; to++) {
                uint32_t rows[2];
                if (!ashlari_find_crossings(build, from, to, axis, cut->scratch, rows)) continue;
                for (size_t i = (size_t)rows[0] * build->words; i < (size_t)rows[1] * build->words;
                     i++)
                    cut->joins[axis][i] |= cut->scratch[i];
            }
        }
    }
}

static bool may_be_underfoot(const ashlari_profile *profile, const ashlari_block *block,
                             int32_t height) {
    return ashlari_block_is_underfoot(profile, block, height,
                                      height - block->extent.high[ASHLARI_UP]);
}

/* Of the tops under the walker's centre, the highest counts, and of those the last in the list. */
static void paint_ground(const ashlari_tile_builder *build, const ashlari_floor_maps *floor,
                         ashlari_ground ground, uint64_t *map) {
    const ashlari_block *blocks = build->blocks.items;
    clear_map(build, map);
    for (const ashlari_floor_maps *below = build->floors.items; below <= floor; below++) {
        if (floor->height - below->height > build->profile->max_sag) continue;
        for (const ashlari_block *block = blocks; block < blocks + build->blocks.count; block++) {
            if (block->extent.high[ASHLARI_UP] != below->height ||
                !may_be_underfoot(build->profile, block, floor->height))
                continue;
            const ashlari_bins bins =
                ashlari_bins_of(build->partitions, &block->extent, (const int32_t[2]){0, 0});
            ashlari_map_paint(map, build->words, &bins,
                              ashlari_grounds_equal(ashlari_block_ground(block), ground));
        }
    }
}

static void add_seams(const cutter *cut, ashlari_ground ground) {
    const ashlari_tile_builder *build = cut->build;
    const uint32_t words = build->words;
    uint64_t *covered = cut->joins[0]; /* They are found after this. */
    clear_map(build, covered);
    for (const ashlari_floor_maps *floor = cut->first; floor < cut->end; floor++) {
        paint_ground(build, floor, ground, cut->scratch);
        for (size_t i = 0; i < build->map_words; i++)
            covered[i] |= cut->scratch[i] & floor->stands[i];
    }
    for (size_t row = 0; row + words < build->map_words; row += words) {
        for (uint32_t word = 0; word < words; word++) {
            cut->seams[0][row + word] |=
                covered[row + word] ^ ashlari_row_next(covered + row, word, words);
            cut->seams[1][row + word] |= covered[row + word] ^ covered[row + words + word];
        }
    }
}

static void find_seams(cutter *cut) {
    const ashlari_tile_builder *build = cut->build;
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (!ashlari_block_starts_a_ground(build->blocks.items, i)) continue;
        for (int axis = 0; axis < 2 && !cut->has_grounds; axis++)
            clear_map(build, cut->seams[axis]);
        cut->has_grounds = true;
        add_seams(cut, ashlari_block_ground((const ashlari_block *)build->blocks.items + i));
    }
}

static ashlari_ground ground_at(const cutter *cut, const uint32_t bin[2]) {
    const ashlari_tile_builder *build = cut->build;
    const ashlari_floor_maps *floor = cut->first;
    while (!ashlari_row_get(ashlari_map_row(build, floor->stands, bin[1]), bin[0])) floor++;
    ASHLARI_ASSERT(floor < cut->end);
    const ashlari_block *blocks = build->blocks.items;
    const ashlari_block *highest = NULL;
    for (const ashlari_block *block = blocks; block < blocks + build->blocks.count; block++) {
        bool under = may_be_underfoot(build->profile, block, floor->height);
        for (int axis = 0; axis < 2; axis++) {
            const int32_t line = build->partitions[axis].lines[bin[axis]];
            under &= line >= block->extent.low[axis] && line < block->extent.high[axis];
        }
        if (under &&
            (!highest || block->extent.high[ASHLARI_UP] >= highest->extent.high[ASHLARI_UP]))
            highest = block;
    }
    return highest ? ashlari_block_ground(highest) : ashlari_plain_ground();
}

/* The largest rectangle that begins with the whole run at its first bin. */
static void grow(const cutter *cut, uint64_t *const bonds[2], ashlari_bins *bins) {
    ASHLARI_ASSERT(
        ashlari_row_get(ashlari_map_row(cut->build, cut->left, bins->first[1]), bins->first[0]));
    const ashlari_tile_builder *build = cut->build;
    const uint32_t first = bins->first[0];
    uint32_t row = bins->first[1];
    const uint32_t run = ashlari_row_find(ashlari_map_row(build, cut->left, row), first,
                                          build->partitions[0].own_end, false);
    const uint32_t end =
        ashlari_row_find(ashlari_map_row(build, bonds[0], row), first, run - 1, false) + 1;
    for (row++; row < build->partitions[1].own_end; row++) {
        if (!ashlari_row_has_all(ashlari_map_row(build, bonds[1], row - 1), first, end) ||
            !ashlari_row_has_all(ashlari_map_row(build, cut->left, row), first, end) ||
            ashlari_row_find(ashlari_map_row(build, bonds[0], row), first, end - 1, false) !=
                end - 1)
            break;
    }
    bins->end[0] = end;
    bins->end[1] = row;
}

static ashlar_status cut_regions(const cutter *cut) {
    ashlari_tile_builder *build = cut->build;
    const ashlari_partition *partitions = build->partitions;
    /* What may lie within one region: a join that is no seam. */
    uint64_t *const *bonds = cut->has_grounds ? cut->seams : cut->joins;
    for (int axis = 0; axis < 2 && cut->has_grounds; axis++) {
        for (size_t i = 0; i < build->map_words; i++)
            bonds[axis][i] = cut->joins[axis][i] & ~cut->seams[axis][i];
    }
    for (uint32_t row = partitions[1].own_first; row < partitions[1].own_end; row++) {
        const uint64_t *left = ashlari_map_row(build, cut->left, row);
        for (uint32_t i = 0; (i = ashlari_row_find(left, i, partitions[0].own_end, true)) <
                             partitions[0].own_end;) {
            ashlari_bins bins = {{i, row}, {0, 0}};
            grow(cut, bonds, &bins);
            ashlari_map_paint(cut->left, build->words, &bins, false);
            const ashlari_extent extent = {
                {partitions[0].lines[i], partitions[1].lines[row], cut->first->height},
                {partitions[0].lines[bins.end[0]], partitions[1].lines[bins.end[1]],
                 cut->end[-1].height + 1}};
            ASHLARI_TRY(ashlari_builder_add_region(build, &extent,
                                                   cut->has_grounds ? ground_at(cut, bins.first)
                                                                    : ashlari_plain_ground()));
        }
    }
    return ASHLAR_OK;
}

static bool is_joined(const cutter *cut, int axis, uint32_t line, uint32_t along) {
    ASHLARI_ASSERT(line > 0);
    return axis == 0 ? ashlari_row_get(ashlari_map_row(cut->build, cut->joins[0], along), line - 1)
                     : ashlari_row_get(ashlari_map_row(cut->build, cut->joins[1], line - 1), along);
}

/* Two regions that touch have a portal for each run of joins between them. */
static ashlar_status join_pair(const cutter *cut, uint32_t lower, uint32_t upper, int axis) {
    ashlari_tile_builder *build = cut->build;
    const ashlari_region *regions = build->regions.items;
    const int other = 1 - axis;
    const ashlari_partition *partition = &build->partitions[other];
    ashlari_extent portal = ashlari_region_extent(&regions[lower]);
    portal.low[axis] = portal.high[axis];
    const uint32_t line = ashlari_partition_index(&build->partitions[axis], portal.low[axis]);
    const uint32_t end = ashlari_partition_index(
        partition, ashlari_min(portal.high[other], regions[upper].high[other]));
    for (uint32_t i = ashlari_partition_index(
             partition, ashlari_max(portal.low[other], regions[upper].low[other]));
         i < end; i++) {
        if (!is_joined(cut, axis, line, i)) continue;
        portal.low[other] = partition->lines[i];
        while (i < end && is_joined(cut, axis, line, i)) i++;
        portal.high[other] = partition->lines[i];
        ASHLARI_TRY(ashlari_builder_join(build, lower, upper, axis, &portal));
    }
    return ASHLAR_OK;
}

/* Regions are in the order of their first rows, so all that touch one and follow it come soon. */
static ashlar_status join_regions(const cutter *cut, uint32_t first) {
    const ashlari_region *regions = cut->build->regions.items;
    const uint32_t end = (uint32_t)cut->build->regions.count;
    for (uint32_t i = first; i < end; i++) {
        const ashlari_region *a = &regions[i];
        for (uint32_t k = i + 1; k < end && regions[k].low[1] <= a->high[1]; k++) {
            const ashlari_region *b = &regions[k];
            if (b->low[0] > a->high[0] || b->high[0] < a->low[0]) continue;
            if (b->low[1] == a->high[1]) {
                ASHLARI_TRY(join_pair(cut, i, k, 1));
            } else {
                ASHLARI_TRY(b->low[0] == a->high[0] ? join_pair(cut, i, k, 0)
                                                    : join_pair(cut, k, i, 0));
            }
        }
    }
    return ASHLAR_OK;
}

/* It leaves `left` empty. */
static ashlar_status finish_heightfield(cutter *cut) {
    ashlari_tile_builder *build = cut->build;
    if (!cut->first) return ASHLAR_OK;
    ashlari_heightfield heightfield = {.first_region = (uint32_t)build->regions.count};
    cut->has_grounds = false;
    find_seams(cut);
    find_joins(cut);
    ASHLARI_TRY(cut_regions(cut));
    ASHLARI_TRY(join_regions(cut, heightfield.first_region));
    heightfield.end_region = (uint32_t)build->regions.count;
    cut->first = NULL;
    return ashlari_array_push(&build->heightfields, &heightfield);
}

ashlar_status ashlari_find_heightfields(ashlari_tile_builder *build) {
    cutter cut = {.build = build,
                  .left = ashlari_spare_map(build, 0),
                  .joins = {ashlari_spare_map(build, 1), ashlari_spare_map(build, 2)},
                  .seams = {ashlari_spare_map(build, 3), ashlari_spare_map(build, 4)},
                  .scratch = ashlari_spare_map(build, 5)};
    ashlari_floor_maps *floors = build->floors.items;
    for (ashlari_floor_maps *floor = floors; floor < floors + build->floors.count; floor++) {
        bool overlaps;
        if (floor->height < 0 || floor->height >= ASHLARI_TILE_UNITS || floor->end_row == 0 ||
            !stack_floor(&cut, floor, &overlaps))
            continue;
        if (overlaps) {
            ASHLARI_TRY(finish_heightfield(&cut));
            (void)stack_floor(&cut, floor, &overlaps);
        }
        if (!cut.first) cut.first = floor;
        cut.end = floor + 1;
        floor->heightfield = (uint32_t)build->heightfields.count;
    }
    return finish_heightfield(&cut);
}
