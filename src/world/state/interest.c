#include "world/state/interest.h"

#include "base/error.h"
#include "grid/tree/tree.h"
#include "world/state/tasks.h"

#include <math.h>

ashlari_interest_zones ashlari_no_zones(void) {
    ashlari_interest_zones zones = {.bounds = ashlari_box_none()};
    for (int i = 0; i < ASHLARI_ZONE_COUNT; i++) zones.of[i] = ashlari_zone_none();
    return zones;
}

ashlari_interests ashlari_interests_make(ashlari_heap *heap, const ashlari_derive_options *derive) {
    const uint32_t core_inputs = ashlari_artifacts_of(derive, derive->core)
                                 << ASHLARI_FIRST_INPUT_BIT;
    const uint32_t sky_inputs = ashlari_artifacts_of(derive, derive->under_sky)
                                << ASHLARI_FIRST_INPUT_BIT;
    /* A server tells its clients where the sun falls in all the cells that it loads. */
    const uint32_t under_sky = sky_inputs ? sky_inputs | 1U << ASHLARI_ZONE_DATA : 0;
    return (ashlari_interests){.items = ashlari_array_make(heap, sizeof(ashlari_interest)),
                               .by_zones = ashlari_box_index_make(heap),
                               .by_viewers = ashlari_box_index_make(heap),
                               .core = core_inputs | 1U << ASHLARI_ZONE_KEEP,
                               .under_sky = under_sky};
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
    enum { NEAR = ASHLARI_NEAR_RANKS, FURTHEST = NEAR + 6 * (ASHLARI_DISTANCE_RANKS - 1 - NEAR) };
    const int32_t distance = (int32_t)sqrt(
        (double)ashlari_box_index_nearest(&interests->by_viewers, chunk, FURTHEST * FURTHEST));
    return (uint32_t)(ashlari_min(distance, NEAR) + ashlari_max(distance - NEAR, 0) / 6);
}

/* The chunks to which a rule gives its bit, without the margin. */
static ashlari_zone zone_of(const ashlari_interest_zones *zones, const ashlari_demand_rule *rule) {
    ashlari_zone zone = zones->of[rule->zone];
    if (ashlari_box_is_empty(&zone.box)) return zone;
    for (int axis = 0; axis < 3; axis++) {
        zone.box.min[axis] -= rule->below[axis];
        zone.box.max[axis] += rule->above[axis];
    }
    return zone;
}

typedef struct demand_query {
    const ashlari_interests *interests;
    const int32_t *block;
    const ashlari_demand *granted;
    ashlari_demand *demand;
} demand_query;

static void add_demand(void *user, size_t item) {
    const demand_query *query = user;
    const ashlari_interests *interests = query->interests;
    ASHLARI_ASSERT(item < interests->items.count);
    const ashlari_interest_zones *zones =
        &((const ashlari_interest *)interests->items.items)[item].target;
    for (uint32_t i = 0; i < interests->rules.count; i++) {
        const ashlari_demand_rule *rule = &interests->rules.items[i];
        uint64_t *demand = &query->demand->of[rule->bit];
        if (ashlari_box_is_empty(&zones->of[rule->zone].box) || *demand == UINT64_MAX) continue;
        ashlari_zone zone = zone_of(zones, rule);
        *demand |= ashlari_zone_mask(&zone, query->block);
        const uint64_t may_stay = query->granted->of[rule->bit] & ~*demand;
        if (!may_stay) continue;
        zone.box = ashlari_box_grow(&zone.box, zones->margin);
        *demand |= may_stay & ashlari_zone_mask(&zone, query->block);
    }
}

void ashlari_interests_demand(const ashlari_interests *interests, const int32_t block[3],
                              const ashlari_demand *granted, ashlari_demand *out_demand) {
    *out_demand = (ashlari_demand){{0}};
    demand_query query = {interests, block, granted, out_demand};
    const ashlar_box chunks = ashlari_block_chunks(block, 1);
    ashlari_box_index_visit(&interests->by_zones, &chunks, add_demand, &query);
}

/* Adds a rule, or widens the one that there is for this zone and bit. */
static void add_rule(ashlari_demand_rules *rules, uint32_t zone, uint32_t bit, ashlar_box offsets) {
    ashlari_demand_rule *rule = rules->items;
    while (rule < rules->items + rules->count && (rule->zone != zone || rule->bit != bit)) rule++;
    ASHLARI_ASSERT(rule < rules->items + ASHLARI_MAX_DEMAND_RULES);
    if (rule == rules->items + rules->count) rules->count++;
    rule->zone = (uint8_t)zone;
    rule->bit = (uint8_t)bit;
    for (int axis = 0; axis < 3; axis++) {
        rule->below[axis] = (uint8_t)ashlari_max(rule->below[axis], -offsets.min[axis]);
        rule->above[axis] = (uint8_t)ashlari_max(rule->above[axis], offsets.max[axis]);
    }
}

/* `zone` wants `kind` at these `offsets`, and so its dependencies a little further out. */
static void add_dependency_rules(ashlari_demand_rules *rules, const ashlari_derive_options *derive,
                                 uint32_t zone, uint32_t kind, const ashlar_box *offsets) {
    ASHLARI_EACH_KIND (dependency, ashlari_kind_dependencies(derive, kind)) {
        ashlar_box further = ashlari_kind_reach_in_chunks(derive, kind, dependency);
        for (int axis = 0; axis < 3; axis++) {
            further.min[axis] += offsets->min[axis];
            further.max[axis] += offsets->max[axis];
        }
        add_rule(rules, zone, derive->artifact_of[dependency], further);
        add_dependency_rules(rules, derive, zone, dependency, &further);
    }
}

static ashlari_demand_rules make_rules(const ashlari_derive_options *derive,
                                       const ashlar_snapshot *root) {
    ashlari_demand_rules rules = {0};
    const ashlar_box own = ashlari_box_cube(0, 0);
    for (uint32_t artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++) {
        if (derive->kinds_of[artifact]) add_rule(&rules, artifact, artifact, own);
    }
    ASHLARI_EACH_ARTIFACT (artifact, derive->artifacts) {
        const ashlari_kinds kinds = ashlari_kinds_of(derive, root, 1U << artifact);
        add_dependency_rules(&rules, derive, artifact, derive->table->of[artifact]->first_kind,
                             &own);
        if (!kinds) continue;
        const ashlar_footprint footprint = ashlari_kinds_footprint(derive, root, kinds);
        add_rule(&rules, artifact, ASHLARI_FIRST_INPUT_BIT + artifact,
                 ashlari_footprint_offsets(&footprint));
    }
    add_rule(&rules, ASHLARI_ZONE_DATA, ASHLARI_ZONE_DATA, own);
    add_rule(&rules, ASHLARI_ZONE_KEEP, ASHLARI_ZONE_KEEP, own);
    return rules;
}

/* Works out an interest's bounds, and what a ticket keeps: its own box, and the cells that its
 * artifacts read, unless those count as core anyway. */
static void make_target(const ashlari_interests *interests, ashlari_interest *interest) {
    ashlari_interest_zones *zones = &interest->target;
    *zones = interest->zones;
    ashlar_box *kept = &zones->of[ASHLARI_ZONE_KEEP].box;
    if (!interest->is_viewer) *kept = zones->of[ASHLARI_ZONE_DATA].box;
    zones->bounds = ashlari_box_none();
    for (uint32_t i = 0; i < interests->rules.count; i++) {
        const ashlari_demand_rule *rule = &interests->rules.items[i];
        const ashlari_zone zone = zone_of(zones, rule);
        if (ashlari_box_is_empty(&zone.box)) continue;
        if (!interest->is_viewer && rule->bit >= ASHLARI_FIRST_INPUT_BIT &&
            !(interests->core >> rule->bit & 1))
            *kept = ashlari_box_union(kept, &zone.box);
        const ashlari_zone outer = ashlari_zone_grow(&zone, zones->margin);
        const ashlar_box bounds = ashlari_zone_bounds(&outer);
        if (!ashlari_box_is_empty(&bounds))
            zones->bounds = ashlari_box_union(&zones->bounds, &bounds);
    }
}

/* The chunks to which `rules` give the same bit for the same zone as `like` does. */
static ashlari_zone zone_like(const ashlari_interest_zones *zones,
                              const ashlari_demand_rules *rules, const ashlari_demand_rule *like) {
    for (const ashlari_demand_rule *rule = rules->items; rule < rules->items + rules->count;
         rule++) {
        if (rule->zone == like->zone && rule->bit == like->bit) return zone_of(zones, rule);
    }
    return ashlari_zone_none();
}

static void add_change(ashlari_zone_changes *changes, const ashlari_zone *zone,
                       const ashlari_zone *hole) {
    if (ashlari_box_is_empty(&zone->box) || memcmp(zone, hole, sizeof *zone) == 0) return;
    changes->items[changes->count].zone = *zone;
    changes->items[changes->count++].hole = *hole;
}

/* Demand begins in the chunks that have entered a zone, and ends in those that have left a margin.
 */
void ashlari_interests_list_changes(const ashlari_interests *interests,
                                    const ashlari_interest *interest, bool all,
                                    ashlari_zone_changes *out_changes) {
    const ashlari_interest_zones *now = &interest->target;
    const ashlari_interest_zones *old = &interest->applied;
    const ashlari_zone none = ashlari_zone_none();
    out_changes->count = 0;
    for (uint32_t i = 0; i < interests->rules.count; i++) {
        const ashlari_demand_rule *rule = &interests->rules.items[i];
        const ashlari_zone zone = zone_of(now, rule);
        const ashlari_zone hole = all ? none : zone_like(old, &interests->applied_rules, rule);
        add_change(out_changes, &zone, &hole);
    }
    for (uint32_t i = 0; i < interests->applied_rules.count; i++) {
        const ashlari_demand_rule *rule = &interests->applied_rules.items[i];
        ashlari_zone zone = zone_of(old, rule);
        ashlari_zone hole = all ? none : zone_like(now, &interests->rules, rule);
        zone = ashlari_zone_grow(&zone, old->margin);
        hole = ashlari_zone_grow(&hole, now->margin);
        add_change(out_changes, &zone, &hole);
    }
}

static void index_zones(ashlari_interests *interests) {
    const ashlari_interest *items = interests->items.items;
    ashlari_box_index_begin(&interests->by_zones);
    for (size_t i = 0; i < interests->items.count; i++) {
        if (!ashlari_box_is_empty(&items[i].target.bounds))
            ashlari_box_index_add(&interests->by_zones, &items[i].target.bounds, i);
    }
    ashlari_box_index_finish(&interests->by_zones);
}

static void drop_removed(ashlari_interests *interests) {
    ashlari_interest *items = interests->items.items;
    size_t kept = 0;
    for (size_t i = 0; i < interests->items.count; i++) {
        if (items[i].is_removed && !items[i].has_new_zones) continue;
        if (kept < i) items[kept] = items[i];
        kept++;
    }
    if (kept == interests->items.count) return;
    interests->items.count = kept;
    index_zones(interests);
    if (kept == 0) ashlari_interests_clear(interests);
}

bool ashlari_interests_retarget(ashlari_interests *interests, const ashlari_derive_options *derive,
                                const ashlar_snapshot *root) {
    interests->rules = make_rules(derive, root);
    const bool new_rules =
        memcmp(&interests->rules, &interests->applied_rules, sizeof interests->rules) != 0;
    if (!new_rules && !interests->have_new_zones) return false;
    interests->have_new_zones = false;
    ashlari_interest *items = interests->items.items;
    for (size_t i = 0; i < interests->items.count; i++) {
        items[i].is_retargeted = new_rules || items[i].has_new_zones;
        items[i].has_new_zones = false;
        if (items[i].is_retargeted) make_target(interests, &items[i]);
    }
    index_zones(interests);
    return true;
}

void ashlari_interests_conclude(ashlari_interests *interests) {
    ashlari_interest *items = interests->items.items;
    for (size_t i = 0; i < interests->items.count; i++) {
        if (items[i].is_retargeted) items[i].applied = items[i].target;
        items[i].is_retargeted = false;
    }
    interests->applied_rules = interests->rules;
    drop_removed(interests);
}
