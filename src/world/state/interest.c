#include "world/state/interest.h"

#include "base/error.h"
#include "world/state/tasks.h"

#include <math.h>

ashlari_interest_zones ashlari_no_zones(void) {
    ashlari_interest_zones zones = {.bounds = ashlari_box_none()};
    for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) zones.of[wish] = ashlari_zone_none();
    return zones;
}

ashlari_interests ashlari_interests_make(ashlari_heap *heap) {
    return (ashlari_interests){.items = ashlari_array_make(heap, sizeof(ashlari_interest)),
                               .by_zones = ashlari_box_index_make(heap),
                               .by_viewers = ashlari_box_index_make(heap)};
}

void ashlari_interests_clear(ashlari_interests *interests) {
    ashlari_array_clear(&interests->items);
    ashlari_box_index_clear(&interests->by_zones);
    ashlari_box_index_clear(&interests->by_viewers);
}

ashlar_status ashlari_interests_append(ashlari_interests *interests) {
    ASHLARI_TRY(ashlari_box_index_reserve(&interests->by_zones, interests->items.count + 1));
    ASHLARI_TRY(ashlari_box_index_reserve(&interests->by_viewers, interests->items.count + 1));
    return ashlari_array_push(&interests->items, &(ashlari_interest){0});
}

void ashlari_interests_locate_viewers(ashlari_interests *interests) {
    const ashlari_interest *items = interests->items.items;
    ashlari_box_index_begin(&interests->by_viewers);
    for (size_t i = 0; i < interests->items.count; i++) {
        const ashlar_box at = ashlari_box_at(items[i].chunk);
        if (items[i].is_viewer && !items[i].is_removed)
            ashlari_box_index_add(&interests->by_viewers, &at, i);
    }
    ashlari_box_index_finish(&interests->by_viewers);
}

uint32_t ashlari_interests_distance_rank(const ashlari_interests *interests,
                                         const int32_t chunk[3]) {
    if (interests->by_viewers.nodes.count == 0) return 0;
    /* One rank for each chunk at first, and then one for six. */
    enum { NEAR = 16, FURTHEST = NEAR + 6 * (ASHLARI_DISTANCE_RANKS - 1 - NEAR) };
    const int32_t distance = (int32_t)sqrt(
        (double)ashlari_box_index_nearest(&interests->by_viewers, chunk, FURTHEST * FURTHEST));
    return (uint32_t)(ashlari_min(distance, NEAR) + ashlari_max(distance - NEAR, 0) / 6);
}

typedef struct wish_list {
    const ashlari_interest *items;
    const int32_t *chunk;
    ashlari_wishes granted;
    uint32_t wishes;
} wish_list;

static void add_wishes(void *user, size_t item) {
    wish_list *list = user;
    const ashlari_interest_zones *zones = &list->items[item].zones;
    for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) {
        const ashlari_zone zone =
            ashlari_zone_grow(&zones->of[wish], list->granted >> wish & 1 ? zones->margin : 0);
        list->wishes |= (uint32_t)ashlari_zone_holds(&zone, list->chunk) << wish;
    }
}

ashlari_wishes ashlari_interests_wishes(const ashlari_interests *interests, const int32_t chunk[3],
                                        ashlari_wishes granted) {
    wish_list list = {interests->items.items, chunk, granted, 0};
    const ashlar_box at = ashlari_box_at(chunk);
    ashlari_box_index_visit(&interests->by_zones, &at, add_wishes, &list);
    return (ashlari_wishes)list.wishes;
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
        *kept = ashlari_box_union(&zones->of[ASHLARI_WISH_DATA].box,
                                  &zones->of[ASHLARI_WISH_FOR_INPUTS].box);
    }
    zones->bounds = ashlari_box_none();
    for (int wish = 0; wish < ASHLARI_WISH_COUNT; wish++) {
        const ashlari_zone outer = ashlari_zone_grow(&zones->of[wish], zones->margin);
        const ashlar_box bounds = ashlari_zone_bounds(&outer);
        if (!ashlari_box_is_empty(&bounds))
            zones->bounds = ashlari_box_union(&zones->bounds, &bounds);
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

static void index_zones(ashlari_interests *interests) {
    const ashlari_interest *items = interests->items.items;
    ashlari_box_index_begin(&interests->by_zones);
    for (size_t i = 0; i < interests->items.count; i++) {
        if (!ashlari_box_is_empty(&items[i].zones.bounds))
            ashlari_box_index_add(&interests->by_zones, &items[i].zones.bounds, i);
    }
    ashlari_box_index_finish(&interests->by_zones);
}

static void drop_removed(ashlari_interests *interests) {
    ashlari_interest *items = interests->items.items;
    size_t kept = 0;
    for (size_t i = 0; i < interests->items.count; i++) {
        if (items[i].is_removed) continue;
        if (kept < i) items[kept] = items[i];
        kept++;
    }
    if (kept == interests->items.count) return;
    interests->items.count = kept;
    index_zones(interests);
    if (kept == 0) ashlari_interests_clear(interests);
}

ashlar_status ashlari_interests_apply(ashlari_interests *interests, const ashlar_box reaches[3],
                                      ashlari_chunk_visitor *visitor, void *user) {
    ashlari_interest *items = interests->items.items;
    bool changed = false;
    for (size_t i = 0; i < interests->items.count; i++) {
        add_inputs(&items[i], reaches);
        changed = changed || memcmp(&items[i].zones, &items[i].applied, sizeof items[i].zones) != 0;
    }
    if (changed) index_zones(interests);
    if (interests->moved) ashlari_interests_locate_viewers(interests);
    for (size_t i = 0; changed && i < interests->items.count; i++) {
        const ashlar_status status = visit_changes(&items[i], visitor, user);
        if (status != ASHLAR_OK) {
            /* Wishes may have ended that would hold again if a viewer went back. */
            for (; i < interests->items.count; i++) items[i].applied = ashlari_no_zones();
            return status;
        }
        items[i].applied = items[i].zones;
    }
    drop_removed(interests);
    return ASHLAR_OK;
}
