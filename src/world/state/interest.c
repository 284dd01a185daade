#include "world/state/interest.h"

#include "base/error.h"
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
    return (ashlari_interests){.items = ashlari_array_make(heap, sizeof(ashlari_interest)),
                               .by_zones = ashlari_box_index_make(heap),
                               .by_viewers = ashlari_box_index_make(heap),
                               .core = (ashlari_demand)(core_inputs | 1U << ASHLARI_ZONE_KEEP)};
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
    /* Nearby, each chunk of distance has a rank. Further out, six chunks share one. */
    enum { NEAR = 16, FURTHEST = NEAR + 6 * (ASHLARI_DISTANCE_RANKS - 1 - NEAR) };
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
    const int32_t *chunk;
    ashlari_demand granted;
    uint32_t demand;
} demand_query;

static void add_demand(void *user, size_t item) {
    demand_query *query = user;
    const ashlari_interests *interests = query->interests;
    ASHLARI_ASSERT(item < interests->items.count);
    const ashlari_interest_zones *zones =
        &((const ashlari_interest *)interests->items.items)[item].zones;
    for (uint32_t i = 0; i < interests->rules.count; i++) {
        const ashlari_demand_rule *rule = &interests->rules.items[i];
        if (ashlari_box_is_empty(&zones->of[rule->zone].box)) continue;
        ashlari_zone zone = zone_of(zones, rule);
        if (query->granted >> rule->bit & 1) zone.box = ashlari_box_grow(&zone.box, zones->margin);
        query->demand |= (uint32_t)ashlari_zone_holds(&zone, query->chunk) << rule->bit;
    }
}

ashlari_demand ashlari_interests_demand(const ashlari_interests *interests, const int32_t chunk[3],
                                        ashlari_demand granted) {
    demand_query query = {interests, chunk, granted, 0};
    const ashlar_box at = ashlari_box_at(chunk);
    ashlari_box_index_visit(&interests->by_zones, &at, add_demand, &query);
    return (ashlari_demand)query.demand;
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
static void complete_zones(const ashlari_interests *interests, ashlari_interest *interest) {
    ashlari_interest_zones *zones = &interest->zones;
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

/* Visits the chunks that have left a margin, and those that have entered a zone. `either` has every
 * rule that applies now or did before. */
static ashlar_status visit_changes(const ashlari_interest *interest,
                                   const ashlari_demand_rules *rules,
                                   const ashlari_demand_rules *old_rules,
                                   const ashlari_demand_rules *either,
                                   ashlari_chunk_visitor *visitor, void *user) {
    for (uint32_t i = 0; i < either->count; i++) {
        const ashlari_zone now = zone_like(&interest->zones, rules, &either->items[i]);
        const ashlari_zone old = zone_like(&interest->applied, old_rules, &either->items[i]);
        const ashlari_zone outer = ashlari_zone_grow(&now, interest->zones.margin);
        const ashlari_zone old_outer = ashlari_zone_grow(&old, interest->applied.margin);
        ASHLARI_TRY(ashlari_zone_visit_difference(&old_outer, &outer, visitor, user));
        ASHLARI_TRY(ashlari_zone_visit_difference(&now, &old, visitor, user));
    }
    return ASHLAR_OK;
}

static bool has_moved(const ashlari_interest *interest) {
    return memcmp(&interest->zones, &interest->applied, sizeof interest->zones) != 0;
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

ashlar_status ashlari_interests_apply(ashlari_interests *interests,
                                      const ashlari_derive_options *derive,
                                      const ashlar_snapshot *root, ashlari_chunk_visitor *visitor,
                                      void *user) {
    const ashlari_demand_rules old_rules = interests->rules;
    interests->rules = make_rules(derive, root);
    const bool new_rules = memcmp(&old_rules, &interests->rules, sizeof old_rules) != 0;
    ashlari_demand_rules either = interests->rules;
    for (uint32_t i = 0; new_rules && i < old_rules.count; i++)
        add_rule(&either, old_rules.items[i].zone, old_rules.items[i].bit, ashlari_box_cube(0, 0));

    ashlari_interest *items = interests->items.items;
    bool changed = new_rules;
    for (size_t i = 0; i < interests->items.count; i++) {
        complete_zones(interests, &items[i]);
        changed = changed || has_moved(&items[i]);
    }
    if (changed) index_zones(interests);
    if (interests->moved) ashlari_interests_locate_viewers(interests);
    for (size_t i = 0; changed && i < interests->items.count; i++) {
        if (!new_rules && !has_moved(&items[i])) continue;
        const ashlar_status status =
            visit_changes(&items[i], &interests->rules, &old_rules, &either, visitor, user);
        if (status != ASHLAR_OK) {
            /* Some demand may have ended that would hold again if a viewer went back. */
            for (; i < interests->items.count; i++) items[i].applied = ashlari_no_zones();
            return status;
        }
        items[i].applied = items[i].zones;
    }
    drop_removed(interests);
    return ASHLAR_OK;
}
