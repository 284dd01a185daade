/* The inner loop of a search: the open list, and following links and entrances.
 *
 * Unlike in A* on a graph, the cost through a region depends on where it is entered. So a large
 * region may have several nodes, and may be expanded again. */
#include "nav/search/astar.h"

#include "base/error.h"

enum { MAX_EXTRA_NODES = 3 };

static const float per_unit = 1.0F / ASHLARI_UNITS;

/* Floats that are not negative sort as their bits do, so one integer comparison orders the heap,
 * and breaks ties by the index of the node. */
static void push(ashlari_array *open_list, float priority, uint32_t node) {
    ASHLARI_ASSERT(priority >= 0);
    ASHLARI_ASSERT(open_list->count < open_list->capacity);
    uint32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    const uint64_t key = (uint64_t)bits << 32 | node;
    uint64_t *keys = open_list->items;
    size_t index = open_list->count++;
    for (; index > 0 && keys[(index - 1) / 2] > key; index = (index - 1) / 2)
        keys[index] = keys[(index - 1) / 2];
    keys[index] = key;
}

bool ashlari_astar_pop(ashlar_search *search, uint32_t *out_node) {
    ashlari_array *open_list = &search->open_list;
    uint64_t *keys = open_list->items;
    while (open_list->count > 0) {
        *out_node = (uint32_t)keys[0];
        const uint64_t last = keys[--open_list->count];
        size_t index = 0;
        for (size_t child = 1; child < open_list->count; child = 2 * index + 1) {
            child += keys[child + 1] < keys[child];
            if (keys[child] >= last) break;
            keys[index] = keys[child];
            index = child;
        }
        keys[index] = last;
        if (ashlari_node_at(search, *out_node)->region != ASHLARI_SUPERSEDED) return true;
    }
    return false;
}

static ashlar_status make_room(ashlar_search *search, size_t count) {
    if (search->nodes.count + count > search->options.max_nodes) return ASHLAR_ERROR_LIMIT;
    if (count > search->nodes.capacity - search->nodes.count)
        ASHLARI_TRY(ashlari_array_reserve(&search->nodes, count));
    return count > search->open_list.capacity - search->open_list.count
               ? ashlari_array_reserve(&search->open_list, count)
               : ASHLAR_OK;
}

/* The spare node after the last. It is filled in place, and enqueue() keeps it. */
ASHLARI_INLINE ashlari_search_node *next_node(const ashlar_search *search) {
    return ashlari_node_at(search, (uint32_t)search->nodes.count);
}

/* Decides whether to keep `next`, and updates the record if so. A region keeps its best node, and a
 * few more that enter it far from that one. */
ASHLARI_INLINE bool is_worth_trying(ashlar_search *search, ashlari_visit_record *record,
                                    const ashlari_search_node *next, float rate, int axes) {
    if (record->phase != search->phase) {
        record->phase = (uint8_t)search->phase;
        record->extra_nodes = 0;
    } else {
        ashlari_search_node *best = ashlari_node_at(search, record->node);
        const float gain = best->total - next->total;
        const float apart = rate * ashlari_node_distance(best->point, next->point, axes);
        const bool is_other_way =
            apart > ASHLARI_NAV_NODE_SPACING * rate && next->cost < best->cost + apart / 2 - rate;
        if (gain <= (record->expanded ? ASHLARI_NAV_MIN_GAIN_TO_REOPEN * rate
                                      : ASHLARI_NAV_MIN_GAIN * rate) &&
            !is_other_way)
            return false;
        if (record->expanded || is_other_way) {
            if (record->extra_nodes == MAX_EXTRA_NODES) return false;
            record->extra_nodes++;
            if (gain <= 0) return true;
        } else {
            best->region = ASHLARI_SUPERSEDED;
        }
    }
    record->node = (uint32_t)search->nodes.count;
    record->expanded = false;
    return true;
}

ASHLARI_INLINE void enqueue(ashlar_search *search, const ashlari_search_node *next) {
    ASHLARI_ASSERT(next == next_node(search));
    ASHLARI_ASSERT(search->nodes.count < search->options.max_nodes);
    const float weight = search->phase == ASHLARI_PHASE_GUIDED   ? ASHLARI_NAV_GUIDED_WEIGHT
                         : search->phase == ASHLARI_PHASE_COARSE ? ASHLARI_NAV_COARSE_WEIGHT
                                                                 : ASHLARI_NAV_WEIGHT;
    push(&search->open_list, next->cost + (next->total - next->cost) * weight,
         (uint32_t)search->nodes.count++);
}

ASHLARI_INLINE float heuristic(const ashlar_search *search, const float point[3],
                               const ashlari_guide *guide, int axes) {
    const float distance = ashlari_node_distance(point, guide->aim, axes) - search->goal_radius;
    return (distance > 0 ? distance : 0) * search->min_rate + guide->rest;
}

ashlar_status ashlari_astar_begin(ashlar_search *search, ashlari_phase phase) {
    ASHLARI_ASSERT(phase > ASHLARI_PHASE_RAYCAST);
    ASHLARI_ASSERT(search->start.location.exists);
    ASHLARI_ASSERT(phase != ASHLARI_PHASE_COARSE ||
                   (search->pool.agent.profile->walks && search->goal.location.exists));
    search->phase = phase;
    search->met_unknown = false;
    search->expansions = 0;
    search->nodes.count = search->open_list.count = search->made_links.count = 0;
    search->last = ASHLARI_NO_NODE;
    ASHLARI_TRY(make_room(search, 1));
    const ashlari_tile_entry *entry = ashlari_node_pool_entry(&search->pool, search->start.entry);
    const uint32_t region = search->start.location.region;
    ashlari_search_node *first = next_node(search);
    *first = (ashlari_search_node){
        .entry = search->start.entry, .region = region, .parent = ASHLARI_NO_NODE};
    memcpy(first->point, search->start.point, sizeof first->point);
    ashlari_funnel_restart(first);
    ashlari_visit_record *record = ashlari_region_record(&search->pool, entry, region);
    if (phase == ASHLARI_PHASE_COARSE) {
        first->region = ashlari_tile_ref_region(&entry->ref, region)->area;
        record = ashlari_area_record(&search->pool, entry, first->region);
    }
    first->total = heuristic(search, first->point, &search->to_goal,
                             search->pool.agent.profile->walks ? 2 : 3);
    (void)is_worth_trying(search, record, first, 1, 3);
    enqueue(search, first);
    search->last = 0;
    search->last_distance = (float)ASHLARI_NAV_FAR;
    return ASHLAR_OK;
}

/* Adds a node at the goal, which is in the region or area of node `from`. */
static void reach_goal(ashlar_search *search, uint32_t from, const float goal[3], float rate) {
    const ashlari_search_node *node = ashlari_node_at(search, from);
    ashlari_search_node *last = next_node(search);
    *last = (ashlari_search_node){.entry = node->entry, .region = ASHLARI_AT_GOAL, .parent = from};
    if (search->pool.agent.profile->walks) {
        const ashlari_portal point = {{goal[0], goal[1]}, {goal[0], goal[1]}, 0, false, 1};
        (void)ashlari_funnel_advance(node, &point, goal, rate, last);
    } else {
        last->cost = node->cost + rate * ashlari_node_distance(node->point, goal, 3);
    }
    last->total = last->cost;
    enqueue(search, last);
}

ashlari_location ashlari_search_approach_goal(const ashlar_search *search, uint32_t entry,
                                              uint32_t region, double reach) {
    const ashlari_tile_ref *ref = &ashlari_node_pool_entry(&search->pool, entry)->ref;
    const ashlari_location *goal = &search->goal.location;
    double local[3];
    for (int axis = 0; axis < 3; axis++)
        local[axis] = goal->position[axis] +
                      (double)(goal->chunk[axis] - ref->chunk[axis]) * ASHLARI_TILE_UNITS;
    ashlari_location nearest = {.distance = reach * ASHLARI_UNITS};
    ashlari_tile_ref_approach(ref, region, local, &nearest);
    return nearest;
}

/* Adds a node at the goal if the region has it, or has a position within its radius. Also tracks
 * the nearest node, for a partial path. */
static void try_goal(ashlar_search *search, uint32_t from, float rate) {
    const ashlari_search_node *node = ashlari_node_at(search, from);
    if (search->goal.location.exists && node->entry == search->goal.entry &&
        node->region == search->goal.location.region) {
        reach_goal(search, from, search->goal.point, rate);
        return;
    }
    const double radius = search->options.goal_radius;
    const bool tracks_nearest = search->options.flags & ASHLAR_SEARCH_PARTIAL;
    if (radius == 0 && !tracks_nearest) return;
    const double distance_so_far = search->last_distance;
    const ashlari_location location = ashlari_search_approach_goal(
        search, node->entry, node->region,
        tracks_nearest && distance_so_far > radius ? distance_so_far : radius);
    if (!location.exists) return;
    const float distance = (float)(location.distance / ASHLARI_UNITS);
    if (distance < distance_so_far) {
        search->last = from;
        search->last_distance = distance;
    }
    if (radius == 0 || location.distance > radius * ASHLARI_UNITS) return;
    float point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = ashlari_node_pool_entry(&search->pool, node->entry)->origin[axis] +
                      (float)location.position[axis] * per_unit;
    reach_goal(search, from, point, rate);
}

/* A node that is being expanded. */
typedef struct expansion {
    uint32_t id;
    ashlari_search_node node;
    float origin[3];
    float rate;
    uint32_t first_link;
} expansion;

ASHLARI_INLINE expansion begin_expansion(const ashlar_search *search, uint32_t id) {
    expansion from = {id, *ashlari_node_at(search, id), {0}, 0, 0};
    memcpy(from.origin, ashlari_node_pool_entry(&search->pool, from.node.entry)->origin,
           sizeof from.origin);
    return from;
}

/* The guide for a region, or NULL if the search must keep out of it. */
ASHLARI_INLINE const ashlari_guide *admit(ashlar_search *search, const ashlari_tile_entry *entry,
                                          uint32_t region) {
    if (search->phase == ASHLARI_PHASE_GUIDED) {
        const uint32_t guide =
            ashlari_area_record(&search->pool, entry, entry->ref.graph->regions[region].area)
                ->guide;
        return guide ? (const ashlari_guide *)search->guides.items + (guide - 1) : NULL;
    }
    return search->phase == ASHLARI_PHASE_AVOID_CHANGES &&
                   ashlari_tile_ref_has_changed(&entry->ref, region)
               ? NULL
               : &search->to_goal;
}

ASHLARI_INLINE bool is_narrow(const ashlari_region *region) {
    return ashlari_min(region->high[0] - region->low[0], region->high[1] - region->low[1]) <
           ASHLARI_NAV_NODE_SPACING * ASHLARI_UNITS;
}

/* Totals never fall along a route, so no route through `from` can improve on such a record. */
ASHLARI_INLINE bool is_settled(const ashlar_search *search, const ashlari_visit_record *record,
                               const expansion *from) {
    return record->expanded || ashlari_node_at(search, record->node)->total <= from->node.total;
}

ASHLARI_INLINE ashlar_status follow_link(ashlar_search *search, const expansion *from,
                                         const ashlari_nav_link *link, uint32_t index, int axes) {
    ashlari_search_node *next = next_node(search);
    ASHLARI_TRY(
        ashlari_node_pool_follow(&search->pool, from->node.entry, link->offset, &next->entry));
    const ashlari_tile_entry *entry = ashlari_node_pool_entry(&search->pool, next->entry);
    search->met_unknown |=
        entry->ref.state == ASHLAR_TILE_MISSING || entry->ref.state == ASHLAR_TILE_BEHIND;
    next->region = entry->ref.is_open ? 0 : link->target;
    if (next->region == ASHLARI_UNRESOLVED || !(entry->ref.graph || entry->ref.is_open))
        return ASHLAR_OK;
    ashlari_visit_record *record = ashlari_region_record(&search->pool, entry, next->region);
    const ashlari_region *region = ashlari_tile_ref_region(&entry->ref, next->region);
    if (record->phase == search->phase && (record->node == from->node.parent ||
                                           (is_narrow(region) && is_settled(search, record, from))))
        return ASHLAR_OK;
    if (axes == 3 && entry->ref.is_open &&
        !ashlari_box_contains(&search->airspace, entry->ref.chunk))
        return ASHLAR_OK;
    const ashlari_guide *guide = admit(search, entry, next->region);
    if (!guide) return ASHLAR_OK;

    const float rate = region->cost;
    ashlari_portal portal = {.axis = link->axis,
                             .forward = link->forward,
                             .rate_ratio = rate == from->rate ? 1 : rate / from->rate};
    for (int axis = 0; axis < axes; axis++) {
        portal.low[axis] = from->origin[axis] + (float)link->low[axis] * per_unit;
        portal.high[axis] = from->origin[axis] + (float)link->high[axis] * per_unit;
    }
    bool turned = false;
    if (axes == 2) {
        turned = ashlari_funnel_advance(&from->node, &portal, guide->aim, from->rate, next);
        next->cost += link->extra_cost;
        if (link->shift) next->point[link->axis] += (float)link->shift * per_unit;
    } else {
        ashlari_portal_aim(&portal, from->node.point, guide->aim, 3, next->point);
        next->cost =
            from->node.cost + from->rate * ashlari_node_distance(from->node.point, next->point, 3);
    }
    next->total = next->cost + heuristic(search, next->point, guide, axes);

    if (!is_worth_trying(search, record, next, rate, axes)) return ASHLAR_OK;
    if (axes == 2) ashlari_funnel_narrow(&from->node, &portal, turned, next);
    if (link->shift || rate != from->rate) ashlari_funnel_restart(next);
    next->parent = from->id;
    next->link = from->first_link + index;
    enqueue(search, next);
    return ASHLAR_OK;
}

static ashlar_status expand_region(ashlar_search *search, uint32_t id) {
    expansion from = begin_expansion(search, id);
    const ashlari_nav_link *links;
    uint32_t count;
    from.first_link = (uint32_t)search->made_links.count;
    ASHLARI_TRY(ashlari_node_pool_get_links(&search->pool, from.node.entry, from.node.region,
                                            &search->made_links, &links, &count));
    ASHLARI_TRY(make_room(search, count + 1));
    const ashlari_tile_entry *entry = ashlari_node_pool_entry(&search->pool, from.node.entry);
    const ashlari_region *region = ashlari_tile_ref_region(&entry->ref, from.node.region);
    ashlari_visit_record *record = ashlari_region_record(&search->pool, entry, from.node.region);
    record->expanded |= record->node == id;
    search->met_unknown |= entry->ref.state == ASHLAR_TILE_BEHIND;
    from.rate = region->cost;
    if (entry->ref.graph) from.first_link = region->first_link;
    try_goal(search, id, from.rate);

    if (search->pool.agent.profile->walks) {
        for (uint32_t i = 0; i < count; i++)
            ASHLARI_TRY(follow_link(search, &from, &links[i], i, 2));
    } else {
        for (uint32_t i = 0; i < count; i++)
            ASHLARI_TRY(follow_link(search, &from, &links[i], i, 3));
    }
    return ASHLAR_OK;
}

ASHLARI_INLINE ashlari_portal portal_of_entrance(const expansion *from,
                                                 const ashlari_entrance *entrance) {
    ashlari_portal portal = {.axis = entrance->axis, .rate_ratio = 1};
    for (int axis = 0; axis < 2; axis++) {
        portal.low[axis] = from->origin[axis] + (float)entrance->low[axis] * per_unit;
        portal.high[axis] = from->origin[axis] + (float)entrance->high[axis] * per_unit;
    }
    portal.forward = from->node.corner[portal.axis] < portal.low[portal.axis];
    return portal;
}

static ashlar_status follow_entrance(ashlar_search *search, const expansion *from,
                                     const ashlari_entrance *entrance, uint32_t index) {
    ashlari_search_node *next = next_node(search);
    ASHLARI_TRY(
        ashlari_node_pool_follow(&search->pool, from->node.entry, entrance->offset, &next->entry));
    const ashlari_tile_entry *entry = ashlari_node_pool_entry(&search->pool, next->entry);
    search->met_unknown |=
        entry->ref.state == ASHLAR_TILE_MISSING || entry->ref.state == ASHLAR_TILE_BEHIND;
    if (entrance->target == ASHLARI_UNRESOLVED || !entry->ref.graph) return ASHLAR_OK;
    ashlari_visit_record *record = ashlari_area_record(&search->pool, entry, entrance->target);
    if (record->phase == search->phase && is_settled(search, record, from)) return ASHLAR_OK;
    /* Skip a dead end, whose only entrance leads back. */
    const ashlari_area *area = &entry->ref.graph->areas[entrance->target];
    if (area[1].first_entrance - area->first_entrance == 1 && entrance->extra_cost == 0 &&
        next->entry != search->goal.entry)
        return ASHLAR_OK;
    const ashlari_portal portal = portal_of_entrance(from, entrance);

    const bool turned =
        ashlari_funnel_advance(&from->node, &portal, search->to_goal.aim, from->rate, next);
    next->cost += entrance->extra_cost;
    next->total = next->cost + heuristic(search, next->point, &search->to_goal, 2);
    const float rate = area->cost;
    if (record->phase == search->phase) {
        ashlari_search_node *best = ashlari_node_at(search, record->node);
        if (best->total <= next->total) return ASHLAR_OK;
        best->region = ASHLARI_SUPERSEDED;
    }
    record->phase = ASHLARI_PHASE_COARSE;
    record->node = (uint32_t)search->nodes.count;
    ashlari_funnel_narrow(&from->node, &portal, turned, next);
    if (entrance->extra_cost != 0 || rate != from->rate) ashlari_funnel_restart(next);
    next->region = entrance->target;
    next->parent = from->id;
    next->link = index;
    enqueue(search, next);
    return ASHLAR_OK;
}

static ashlar_status expand_area(ashlar_search *search, uint32_t id) {
    expansion from = begin_expansion(search, id);
    const ashlari_tile_entry *entry = ashlari_node_pool_entry(&search->pool, from.node.entry);
    const ashlari_graph *graph = entry->ref.graph;
    const ashlari_area *area = &graph->areas[from.node.region];
    ashlari_visit_record *record = ashlari_area_record(&search->pool, entry, from.node.region);
    record->expanded |= record->node == id;
    search->met_unknown |= entry->ref.state == ASHLAR_TILE_BEHIND;
    from.rate = area->cost;
    ASHLARI_TRY(make_room(search, area[1].first_entrance - area->first_entrance + 1));
    if (from.node.entry == search->goal.entry &&
        from.node.region == graph->regions[search->goal.location.region].area)
        reach_goal(search, id, search->goal.point, from.rate);
    for (uint32_t i = area->first_entrance; i < area[1].first_entrance; i++)
        ASHLARI_TRY(follow_entrance(search, &from, &graph->entrances[i], i));
    return ASHLAR_OK;
}

ashlar_status ashlari_astar_expand(ashlar_search *search, uint32_t node) {
    ASHLARI_ASSERT(node < search->nodes.count);
    ASHLARI_ASSERT(ashlari_node_at(search, node)->region < ASHLARI_SUPERSEDED);
    search->expansions++;
    return search->phase == ASHLARI_PHASE_COARSE ? expand_area(search, node)
                                                 : expand_region(search, node);
}

const ashlari_nav_link *ashlari_search_link(const ashlar_search *search,
                                            const ashlari_search_node *node) {
    ASHLARI_ASSERT(node->parent != ASHLARI_NO_NODE && search->phase != ASHLARI_PHASE_COARSE);
    const ashlari_graph *graph =
        ashlari_node_pool_entry(&search->pool, ashlari_node_at(search, node->parent)->entry)
            ->ref.graph;
    return (graph ? graph->links : (const ashlari_nav_link *)search->made_links.items) + node->link;
}
