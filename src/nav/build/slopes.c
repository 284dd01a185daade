/* The slope limit on steps, which is the mover's. A flight of steps along an axis is followed until
 * it has gained more than one step's height. It is too steep if the line from the edge of its first
 * step to that of its last is. The treads between those risers are then removed from the floors.
 * So is a tread whose flights along the two axes are too steep together. */
#include "nav/build/slopes.h"

#include "nav/build/floors.h"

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

/* Goes to the next bin, at the same height or up a step. False if it cannot, or if it comes to
 * a smooth surface, which ends a flight. Like the mover, it counts a step on which its box rests
 * even if its centre is over a drop. */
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
        if (has(walker, walker->floor->supported) && !has(walker, walker->floor->blocked))
            return !has(&before, walker->floor->blocked) &&
                   !ashlari_is_on_slope(build->profile, walker->floor->height);
    }
    return false;
}

static int32_t line_behind(const climber *walker) {
    return walker->build->partitions[walker->axis]
        .lines[walker->bin[walker->axis] + (walker->direction < 0)];
}

typedef struct flight {
    climber first; /* On its first tread. */
    uint32_t end;  /* The bin beyond its last riser. */
    double steepness;
} flight;

/* False unless a flight begins right ahead of `walker`. */
static bool follow_flight(climber walker, flight *out) {
    const ashlari_profile *profile = walker.build->profile;
    const int32_t foot = walker.floor->height;
    if (!advance(&walker) || walker.floor->height == foot) return false;
    out->first = walker;
    const int32_t start = line_behind(&walker);
    while (walker.floor->height - foot <= profile->step) {
        if (!advance(&walker) ||
            (line_behind(&walker) - start) * walker.direction >= profile->slope_run)
            return false;
    }
    out->end = walker.bin[walker.axis];
    out->steepness =
        ashlari_flight_steepness(profile, walker.floor->height - out->first.floor->height,
                                 (int64_t)(line_behind(&walker) - start) * walker.direction);
    return true;
}

/* Undoes an advance from a floor that the agent can stand on, no lower than `lowest`. */
static bool retreat(climber *walker, int32_t lowest) {
    const ashlari_floor_maps *floors = walker->build->floors.items;
    climber back = *walker;
    back.bin[back.axis] -= (uint32_t)back.direction;
    if (back.bin[back.axis] >= back.build->partitions[back.axis].count) return false;
    for (ptrdiff_t i = walker->floor - floors; i >= 0 && floors[i].height >= lowest; i--) {
        back.floor = &floors[i];
        climber forth = back;
        if (!has(&back, back.floor->stands) || !advance(&forth) || forth.floor != walker->floor)
            continue;
        *walker = back;
        return true;
    }
    return false;
}

/* The greatest steepness of the flights that pass over a tread along the other axis. */
static double steepness_across(const climber *tread) {
    const ashlari_profile *profile = tread->build->profile;
    double most = 0;
    for (int32_t direction = -1; direction <= 1; direction += 2) {
        climber foot = *tread;
        foot.axis = !tread->axis;
        foot.direction = direction;
        const int32_t start = line_behind(&foot);
        while ((start - line_behind(&foot)) * direction < profile->slope_run &&
               retreat(&foot, tread->floor->height - profile->step)) {
            flight steps;
            if (follow_flight(foot, &steps)) most = ashlari_fmax(most, steps.steepness);
        }
    }
    return most;
}

/* The treads are noted in the floors' `under` maps, which have served their purpose. Of two flights
 * that are too steep together, one has a steepness above 0.5. */
static void record_if_steep(climber foot) {
    flight steps;
    if (!follow_flight(foot, &steps) || steps.steepness <= 0.5) return;
    for (climber tread = steps.first;
         tread.bin[tread.axis] != steps.end && has(&tread, tread.floor->stands);
         (void)advance(&tread)) {
        if (steps.steepness <= 1 &&
            (has(&tread, tread.floor->under) || steps.steepness + steepness_across(&tread) <= 1))
            continue;
        ashlari_map_row(tread.build, tread.floor->under, tread.bin[1])[tread.bin[0] / 64] |=
            ashlari_bit(tread.bin[0] % 64);
    }
}

/* Tries each riser between two floors, of which `sides[0]` is at the lower coordinate. */
static void climb_risers(const ashlari_tile_builder *build,
                         const ashlari_floor_maps *const sides[2], int axis) {
    const uint32_t count = build->partitions[0].count;
    const bool rises = sides[1]->height > sides[0]->height;
    uint64_t *risers = ashlari_spare_map(build, ASHLARI_SPARE_MAPS - 1);
    uint32_t rows[2];
    if (!ashlari_find_crossings(build, sides[0], sides[1], axis, risers, rows)) return;
    for (uint32_t row = rows[0]; row < rows[1]; row++) {
        const uint64_t *bits = ashlari_map_row(build, risers, row);
        for (uint32_t i = 0; (i = ashlari_row_find(bits, i, count, true)) < count; i++) {
            climber walker = {build, axis, rises ? 1 : -1, {i, row}, sides[!rises]};
            walker.bin[axis] += !rises;
            record_if_steep(walker);
        }
    }
}

static void climb_onto(const ashlari_tile_builder *build, const ashlari_floor_maps *tread) {
    if (ashlari_is_on_slope(build->profile, tread->height)) return;
    for (const ashlari_floor_maps *foot = build->floors.items; foot < tread; foot++) {
        if (tread->height - foot->height > build->profile->step) continue;
        for (int side = 0; side < 4; side++) {
            const ashlari_floor_maps *const sides[2] = {side & 1 ? foot : tread,
                                                        side & 1 ? tread : foot};
            climb_risers(build, sides, side / 2);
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
    for (size_t i = 0; i < count; i++) climb_onto(build, &floors[i]);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < build->map_words; k++) floors[i].stands[k] &= ~floors[i].under[k];
    }
}
