#include "world/state/zone.h"

#include <math.h>

/* The squared distance of what is beyond a zone's reach. It exceeds every squared radius, and three
 * of them add up within 15 bits. */
enum { OUT_OF_REACH = 10000 };

_Static_assert(ASHLAR_MAX_VIEWER_RADIUS / ASHLAR_CHUNK_SIZE < 100, "see OUT_OF_REACH");

ashlari_zone ashlari_zone_grow(const ashlari_zone *zone, int32_t margin) {
    ashlari_zone grown = *zone;
    if (!ashlari_box_is_empty(&zone->box)) grown.box = ashlari_box_grow(&zone->box, margin);
    return grown;
}

ashlar_box ashlari_zone_bounds(const ashlari_zone *zone) {
    ashlar_box bounds = zone->box;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] -= zone->reach[axis];
        bounds.max[axis] += zone->reach[axis];
    }
    const ashlar_box all = ashlari_all_chunks();
    return ashlari_box_intersection(&bounds, &all);
}

/* The squared gap along one axis between the zone's box and the range from `first` to `last`. With
 * those two exchanged, it is the gap to the far end of the range. */
static int32_t squared_gap(const ashlari_zone *zone, int axis, int32_t first, int32_t last) {
    const int32_t gap =
        ashlari_max(ashlari_max(zone->box.min[axis] - last, first - zone->box.max[axis]), 0);
    return gap > zone->reach[axis] ? OUT_OF_REACH : gap * gap;
}

/* The chunks of a row are compared four at a time, in the 16-bit lanes of a word (SWAR). */
uint64_t ashlari_zone_mask(const ashlari_zone *zone, const int32_t block[3]) {
    const uint64_t each_lane = 0x0001000100010001;
    if (ashlari_box_is_empty(&zone->box)) return 0;
    uint64_t squares[3][4];
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t i = 0; i < 4; i++) {
            const int32_t at = block[axis] * 4 + i;
            squares[axis][i] = (uint64_t)squared_gap(zone, axis, at, at);
        }
    }
    /* A lane's top bit survives if the squares that are taken from it are within the radius. Lanes
     * run along z, so each lane becomes one slice of the mask. */
    const uint64_t slices =
        (0x8000 + (uint64_t)zone->radius_squared) * each_lane -
        (squares[2][0] | squares[2][1] << 16 | squares[2][2] << 32 | squares[2][3] << 48);
    uint64_t mask = 0;
    for (int y = 3; y >= 0; y--) {
        const uint64_t rows = slices - squares[1][y] * each_lane;
        uint64_t bits = 0;
        for (int x = 0; x < 4; x++)
            bits |= ((rows - squares[0][x] * each_lane) & each_lane << 15) >> (15 - x);
        mask = mask << 4 | bits;
    }
    return mask;
}

uint64_t ashlari_zone_row(const ashlari_zone *zone, const int32_t first[3], bool whole) {
    if (ashlari_box_is_empty(&zone->box)) return 0;
    const int32_t inset = whole ? 3 : 0;
    int32_t left = zone->radius_squared;
    for (int axis = 1; axis < 3; axis++)
        left -= squared_gap(zone, axis, first[axis] * 4 + inset, first[axis] * 4 + 3 - inset);
    if (left < 0) return 0;
    const int32_t reach = ashlari_min((int32_t)sqrt(left), zone->reach[0]);
    return ashlari_row_range(first[0], (zone->box.min[0] - reach + inset) >> 2,
                             (zone->box.max[0] + reach - inset) >> 2);
}
