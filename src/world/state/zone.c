#include "world/state/zone.h"

#include "base/error.h"

#include <math.h>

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

/* What is left of the squared radius after the axes from `first` on; negative if nothing is. */
static int32_t radius_left(const ashlari_zone *zone, const int32_t chunk[3], int first) {
    if (ashlari_box_is_empty(&zone->box)) return -1;
    int32_t left = zone->radius_squared;
    for (int axis = first; axis < 3; axis++) {
        const int32_t distance = ashlari_max(
            ashlari_max(zone->box.min[axis] - chunk[axis], chunk[axis] - zone->box.max[axis]), 0);
        if (distance > zone->reach[axis]) return -1;
        left -= distance * distance;
    }
    return left;
}

bool ashlari_zone_holds(const ashlari_zone *zone, const int32_t chunk[3]) {
    return radius_left(zone, chunk, 0) >= 0;
}

/* The first and last x of the row through `chunk`. An empty row lies past all others. */
static void find_row(const ashlari_zone *zone, const int32_t chunk[3], int32_t out_row[2]) {
    const int32_t left = radius_left(zone, chunk, 1);
    out_row[0] = ASHLAR_CHUNK_LIMIT;
    out_row[1] = ASHLAR_CHUNK_LIMIT - 1;
    if (left < 0) return;
    const int32_t reach = ashlari_min((int32_t)sqrt(left), zone->reach[0]);
    out_row[0] = ashlari_max(zone->box.min[0] - reach, -ASHLAR_CHUNK_LIMIT);
    out_row[1] = ashlari_min(zone->box.max[0] + reach, ASHLAR_CHUNK_LIMIT - 1);
}

ashlar_status ashlari_zone_visit_difference(const ashlari_zone *zone, const ashlari_zone *hole,
                                            ashlari_chunk_visitor *visitor, void *user) {
    if (memcmp(zone, hole, sizeof *zone) == 0) return ASHLAR_OK;
    ashlar_box rows = ashlari_zone_bounds(zone);
    rows.max[0] = rows.min[0];
    ASHLARI_EACH_IN_BOX (start, &rows) {
        int32_t row[2];
        int32_t skipped[2];
        find_row(zone, start, row);
        find_row(hole, start, skipped);
        for (int32_t x = row[0]; x <= row[1]; x++) {
            if (x >= skipped[0] && x <= skipped[1]) {
                x = skipped[1];
            } else {
                ASHLARI_TRY(visitor(user, (const int32_t[3]){x, start[1], start[2]}));
            }
        }
    }
    return ASHLAR_OK;
}
