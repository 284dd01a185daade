/* The slope limit. A flight of steps along an axis is too steep if it gains more than one step's
 * height within the profile's `slope_run`. The treads between its first riser and its last are then
 * removed from the floors. */
#include "nav/build/slopes.h"

typedef struct climber {
    const ashlari_tile_builder *build;
    int axis;
    int32_t direction;
    uint32_t bin[2];
    const ashlari_floor_maps *floor;
} climber;

static bool has(const climber *walker, uint64_t *map) {
    ASHLARI_ASSERT(walker->bin[0] < walker->build->partitions[0].count);
    return ashlari_row_get(ashlari_map_row(walker->build, map, walker->bin[1]), walker->bin[0]);
}

/* Goes to the next bin, at the same height or up a step. False if it cannot. */
static bool advance(climber *walker) {
    const ashlari_tile_builder *build = walker->build;
    const climber before = *walker;
    walker->bin[walker->axis] += (uint32_t)walker->direction;
    if (walker->bin[walker->axis] >= build->partitions[walker->axis].count) return false;
    const ashlari_floor_maps *end =
        (const ashlari_floor_maps *)build->floors.items + build->floors.count;
    for (; walker->floor < end &&
           walker->floor->height - before.floor->height <= build->profile->step;
         walker->floor++) {
        if (has(walker, walker->floor->stands)) return !has(&before, walker->floor->blocked);
    }
    return false;
}

static int32_t line_behind(const climber *walker) {
    return walker->build->partitions[walker->axis]
        .lines[walker->bin[walker->axis] + (walker->direction < 0)];
}

/* The treads are noted in the floors' `under` maps, which have served their purpose. */
static void record_if_steep(climber walker) {
    const ashlari_profile *profile = walker.build->profile;
    const int32_t foot = walker.floor->height;
    if (!advance(&walker) || walker.floor->height == foot) return;
    climber tread = walker;
    const int32_t start = line_behind(&walker);
    while (walker.floor->height - foot <= profile->step) {
        if (!advance(&walker) ||
            (line_behind(&walker) - start) * walker.direction >= profile->slope_run)
            return;
    }
    for (; tread.bin[tread.axis] != walker.bin[tread.axis]; (void)advance(&tread)) {
        ashlari_map_row(tread.build, tread.floor->under, tread.bin[1])[tread.bin[0] / 64] |=
            ashlari_bit(tread.bin[0] % 64);
    }
}

static void climb_from(const ashlari_tile_builder *build, const ashlari_floor_maps *floor) {
    const uint32_t count = build->partitions[0].count;
    for (uint32_t row = floor->first_row; row < floor->end_row; row++) {
        const uint64_t *bits = ashlari_map_row(build, floor->stands, row);
        for (uint32_t i = 0; (i = ashlari_row_find(bits, i, count, true)) < count; i++) {
            for (int side = 0; side < 4; side++)
                record_if_steep((climber){build, side / 2, side & 1 ? 1 : -1, {i, row}, floor});
        }
    }
}

void ashlari_remove_steep_treads(ashlari_tile_builder *build) {
    ASHLARI_ASSERT(build->profile->slope_run > 0 &&
                   build->regions.count == build->own.first_region);
    ashlari_floor_maps *floors = build->floors.items;
    const size_t count = build->floors.count;
    for (size_t i = 0; i < count; i++)
        memset(floors[i].under, 0, build->map_words * sizeof(uint64_t));
    for (size_t i = 0; i < count; i++) climb_from(build, &floors[i]);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < build->map_words; k++) floors[i].stands[k] &= ~floors[i].under[k];
    }
}
