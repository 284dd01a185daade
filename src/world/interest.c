#include "world/interest.h"

#include "base/error.h"
#include "world/schedule.h"

#include <math.h>

ashlari_interest_zones ashlari_no_zones(void) {
    ashlari_interest_zones zones = {.bounds = ashlari_box_none()};
    for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) zones.of[wish] = ashlari_zone_none();
    return zones;
}

uint32_t ashlari_interests_distance_rank(const ashlari_interests *interests,
                                         const int32_t chunk[3]) {
    const ashlari_interest *items = interests->items.items;
    int64_t nearest = INT64_MAX;
    for (size_t i = 0; i < interests->items.count; i++) {
        int64_t square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t gap = chunk[axis] - items[i].chunk[axis];
            square += gap * gap;
        }
        if (items[i].is_viewer && items[i].id && square < nearest) nearest = square;
    }
    if (nearest == INT64_MAX) return 0;
    /* One rank for each chunk at first, and then one for six. */
    const int32_t distance = (int32_t)sqrt((double)nearest);
    const int32_t rank = ashlari_min(distance, 16) + ashlari_max(distance - 16, 0) / 6;
    return (uint32_t)ashlari_min(rank, ASHLARI_DISTANCE_RANKS - 1);
}

ashlari_wishes ashlari_interests_wishes(const ashlari_interests *interests, const int32_t chunk[3],
                                        ashlari_wishes granted) {
    const ashlari_interest *items = interests->items.items;
    uint32_t wishes = 0;
    for (size_t i = 0; i < interests->items.count; i++) {
        const ashlari_interest_zones *zones = &items[i].zones;
        if (!ashlari_box_holds(&zones->bounds, chunk)) continue;
        for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) {
            const ashlari_zone zone =
                ashlari_zone_grow(&zones->of[wish], granted >> wish & 1 ? zones->margin : 0);
            wishes |= (uint32_t)ashlari_zone_holds(&zone, chunk) << wish;
        }
    }
    return (ashlari_wishes)wishes;
}

static void add_inputs(ashlari_interest *interest, const ashlar_box reaches[3]) {
    ashlari_interest_zones *zones = &interest->zones;
    for (int wish = 0; wish < ASHLARI_WISH_FOR_INPUTS; wish++) {
        ashlari_zone *inputs = &zones->of[ASHLARI_WISH_FOR_INPUTS + wish];
        *inputs = ashlari_box_is_empty(&reaches[wish]) ? ashlari_zone_none() : zones->of[wish];
        for (int axis = 0; axis < 3 && !ashlari_box_is_empty(&inputs->box); axis++) {
            inputs->box.min[axis] += reaches[wish].min[axis];
            inputs->box.max[axis] += reaches[wish].max[axis];
        }
    }
    if (!interest->is_viewer) {
        ashlar_box *kept = &zones->of[ASHLARI_WISH_KEEP].box;
        *kept = ashlari_box_join(&zones->of[ASHLARI_WISH_DATA].box,
                                 &zones->of[ASHLARI_WISH_FOR_INPUTS].box);
    }
    zones->bounds = ashlari_box_none();
    for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) {
        const ashlari_zone outer = ashlari_zone_grow(&zones->of[wish], zones->margin);
        const ashlar_box bounds = ashlari_zone_bounds(&outer);
        if (!ashlari_box_is_empty(&bounds))
            zones->bounds = ashlari_box_join(&zones->bounds, &bounds);
    }
}

/* A wish begins when a chunk enters a zone, and ends when it leaves the zone's margin. */
static ashlar_status visit_changes(const ashlari_interest *interest, ashlari_chunk_visitor *visitor,
                                   void *user) {
    const ashlari_interest_zones *now = &interest->zones;
    const ashlari_interest_zones *old = &interest->applied;
    if (memcmp(now, old, sizeof *now) == 0) return ASHLAR_OK;
    for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) {
        const ashlari_zone outer = ashlari_zone_grow(&now->of[wish], now->margin);
        const ashlari_zone old_outer = ashlari_zone_grow(&old->of[wish], old->margin);
        ASHLARI_TRY(ashlari_zone_visit_difference(&old_outer, &outer, visitor, user));
        ASHLARI_TRY(ashlari_zone_visit_difference(&now->of[wish], &old->of[wish], visitor, user));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_interests_apply(ashlari_interests *interests, const ashlar_box reaches[3],
                                      ashlari_chunk_visitor *visitor, void *user) {
    ashlari_interest *items = interests->items.items;
    for (size_t i = 0; i < interests->items.count; i++) add_inputs(&items[i], reaches);
    for (size_t i = 0; i < interests->items.count;) {
        const ashlar_status status = visit_changes(&items[i], visitor, user);
        if (status != ASHLAR_OK) {
            /* Wishes may have ended that would hold again if a viewer went back. */
            for (; i < interests->items.count; i++) items[i].applied = ashlari_no_zones();
            return status;
        }
        items[i].applied = items[i].zones;
        if (items[i].id) {
            i++;
        } else {
            items[i] = items[--interests->items.count];
        }
    }
    if (interests->items.count == 0) ashlari_array_clear(&interests->items);
    return ASHLAR_OK;
}
