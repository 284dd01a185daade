/* Where a walker can stand.
 *
 * The walker's box rests on the highest top under its footprint, and must overlap no block. Its
 * centre must also be over a top that is at most a step lower. That keeps it off the brink of a
 * drop, and lets a round body go wherever the box goes, since nothing that it meets there is
 * higher than a step. On a smooth slope it may be lower still: see ashlari_block_is_underfoot().
 *
 * This file applies the rule to a whole tile, and nav/agent/stance.c to one position. */
#include "nav/build/floors.h"

#include "base/error.h"

static const int32_t no_margin[2] = {0, 0};

static bool is_floor(const ashlari_profile *profile, const ashlari_block *block) {
    const int32_t top = block->extent.high[ASHLARI_UP];
    return block->roles & ASHLARI_SUPPORTS &&
           top >= profile->window.low[ASHLARI_UP] - profile->max_sag &&
           top < profile->window.high[ASHLARI_UP];
}

/* Lists the heights of the tops, rising, and notes whether any is within the tile. */
static ashlar_status list_heights(ashlari_tile_builder *build, bool *out_any) {
    const ashlari_block *blocks = build->blocks.items;
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (!is_floor(build->profile, &blocks[i])) continue;
        const int32_t height = blocks[i].extent.high[ASHLARI_UP];
        *out_any |= height >= 0 && height < ASHLARI_TILE_UNITS;
        if (build->floors.count == build->floors.capacity)
            ASHLARI_TRY(ashlari_array_reserve(&build->floors, 24));
        ashlari_floor_maps *floors = build->floors.items;
        size_t place = build->floors.count;
        while (place > 0 && floors[place - 1].height > height) place--;
        if (place > 0 && floors[place - 1].height == height) continue;
        memmove(floors + place + 1, floors + place,
                (build->floors.count++ - place) * sizeof *floors);
        floors[place] =
            (ashlari_floor_maps){.height = height, .heightfield = ASHLARI_NO_HEIGHTFIELD};
    }
    return ASHLAR_OK;
}

static ashlar_status draw_lines(ashlari_tile_builder *build) {
    const ashlari_profile *profile = build->profile;
    const ashlari_block *blocks = build->blocks.items;
    for (int axis = 0; axis < 2; axis++) {
        ashlari_partition *partition = &build->partitions[axis];
        if (!ashlari_partition_init(partition, build->heap, build->own.piece.sides[axis],
                                    -profile->window.low[axis], 4 * build->blocks.count))
            return ASHLAR_ERROR_MEMORY;
        for (const ashlari_block *block = blocks; block < blocks + build->blocks.count; block++) {
            ashlari_partition_mark(partition, block->extent.low[axis] - profile->half[axis]);
            ashlari_partition_mark(partition, block->extent.low[axis]);
            ashlari_partition_mark(partition, block->extent.high[axis]);
            ashlari_partition_mark(partition, block->extent.high[axis] + profile->half[axis]);
        }
        ashlari_partition_finish(partition);
    }
    return ASHLAR_OK;
}

static void paint_block(const ashlari_tile_builder *build, const ashlari_block *block) {
    const ashlari_profile *profile = build->profile;
    const ashlari_bins grown = ashlari_bins_of(build->partitions, &block->extent, profile->half);
    const ashlari_floor_maps *floor = build->floors.items;
    const ashlari_floor_maps *end = floor + build->floors.count;
    const int32_t top = block->extent.high[ASHLARI_UP];
    while (floor < end && floor->height + profile->height <= block->extent.low[ASHLARI_UP]) floor++;
    for (; floor < end && floor->height < top; floor++)
        ashlari_map_paint(floor->blocked, build->words, &grown, true);
    if (floor == end || floor->height != top || !(block->roles & ASHLARI_SUPPORTS)) return;
    const ashlari_bins exact = ashlari_bins_of(build->partitions, &block->extent, no_margin);
    ashlari_map_paint(floor->supported, build->words, &grown, true);
    if (!(block->roles & ASHLARI_SLOPE)) {
        ashlari_map_paint(floor->under, build->words, &exact, true);
        return;
    }
    /* Which floors a slope is near enough to depends on more than its top. */
    for (; floor < end && floor->height - top <= profile->max_sag; floor++) {
        if (floor->height >= profile->window.low[ASHLARI_UP] &&
            ashlari_block_is_underfoot(profile, block, floor->height, floor->height - top))
            ashlari_map_paint(floor->stands, build->words, &exact, true);
    }
}

static void find_stands(const ashlari_tile_builder *build, ashlari_floor_maps *floor) {
    const ashlari_floor_maps *lowest = build->floors.items;
    uint64_t *restrict stands = floor->stands;
    if (floor->height < build->profile->window.low[ASHLARI_UP]) return;
    for (const ashlari_floor_maps *below = floor;
         floor->height - below->height <= build->profile->step; below--) {
        for (size_t i = 0; i < build->map_words; i++) stands[i] |= below->under[i];
        if (below == lowest) break;
    }
    for (size_t i = 0; i < build->map_words; i++)
        stands[i] &= floor->supported[i] & ~floor->blocked[i];
    size_t first = 0;
    size_t end = build->map_words;
    while (first < end && !stands[first]) first++;
    while (first < end && !stands[end - 1]) end--;
    if (first == end) return;
    floor->first_row = (uint32_t)first / build->words;
    floor->end_row = (uint32_t)(end - 1) / build->words + 1;
}

ashlar_status ashlari_survey_floors(ashlari_tile_builder *build) {
    ASHLARI_ASSERT(build->profile->walks && build->floors.count == 0);
    bool any = false;
    ASHLARI_TRY(list_heights(build, &any));
    if (!any) return ASHLAR_OK;
    ASHLARI_TRY(draw_lines(build));
    ashlari_builder_size_maps(build, 4 * build->floors.count + ASHLARI_SPARE_MAPS);
    return ASHLAR_OK;
}

ashlar_status ashlari_find_floors(ashlari_tile_builder *build) {
    ASHLARI_TRY(ashlari_builder_make_maps(build));
    build->has_unsupporting_blocks = false;
    ashlari_floor_maps *floors = build->floors.items;
    for (size_t i = 0; i < build->floors.count; i++) {
        floors[i].under = ashlari_builder_map(build, 4 * i);
        floors[i].supported = ashlari_builder_map(build, 4 * i + 1);
        floors[i].blocked = ashlari_builder_map(build, 4 * i + 2);
        floors[i].stands = ashlari_builder_map(build, 4 * i + 3);
    }
    const ashlari_block *blocks = build->blocks.items;
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (!(blocks[i].roles & ASHLARI_BLOCKS)) continue;
        paint_block(build, &blocks[i]);
        build->has_unsupporting_blocks |= !(blocks[i].roles & ASHLARI_SUPPORTS);
    }
    for (size_t i = 0; i < build->floors.count; i++) find_stands(build, &floors[i]);
    return ASHLAR_OK;
}

/* On the lower of two floors there must be room to rise to the higher. */
bool ashlari_find_crossings(const ashlari_tile_builder *build, const ashlari_floor_maps *from,
                            const ashlari_floor_maps *to, int axis, uint64_t *map,
                            uint32_t out_rows[2]) {
    ASHLARI_ASSERT(axis == 0 || axis == 1);
    if (!ashlari_can_step(build->profile, from->height, to->height)) return false;
    const uint32_t words = build->words;
    const int32_t first = ashlari_max((int32_t)from->first_row, (int32_t)to->first_row - axis);
    const int32_t end = ashlari_min((int32_t)from->end_row, (int32_t)to->end_row - axis);
    if (first >= end) return false;
    out_rows[0] = (uint32_t)first;
    out_rows[1] = (uint32_t)end;
    const uint64_t *blocked = from->height > to->height ? from->blocked : to->blocked;
    const size_t last = (size_t)end * words;
    uint64_t any = 0;
    if (axis == 1) {
        for (size_t i = (size_t)first * words; i < last; i++)
            any |= map[i] =
                from->stands[i] & to->stands[i + words] & ~(blocked[i] | blocked[i + words]);
    } else if (words == 1) {
        for (size_t i = (size_t)first; i < last; i++)
            any |= map[i] = from->stands[i] & ~blocked[i] & (to->stands[i] & ~blocked[i]) >> 1;
    } else {
        for (size_t row = (size_t)first * words; row < last; row += words) {
            for (uint32_t word = 0; word < words; word++) {
                any |= map[row + word] = from->stands[row + word] & ~blocked[row + word] &
                                         ashlari_row_next(to->stands + row, word, words) &
                                         ~ashlari_row_next(blocked + row, word, words);
            }
        }
    }
    return any != 0;
}
