/* The inner loop of a search: the queue of labels, and following links and gates. */
#include "base/error.h"
#include "nav/search/search.h"

/* How much the estimate is trusted over the cost so far. Paths are longer by less than this. */
#define GREED 1.06F
#define COARSE_GREED 1.12F
#define GUIDED_GREED 1.15F

enum { MAX_EXTRA_LABELS = 3 };

static const float per_unit = 1.0F / ASHLARI_UNITS;

static void push(ashlari_array *queue, float priority, uint32_t label) {
    uint32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    const uint64_t entry = (uint64_t)bits << 32 | label;
    uint64_t *entries = queue->items;
    size_t place = queue->count++;
    for (; place > 0 && entries[(place - 1) / 2] > entry; place = (place - 1) / 2)
        entries[place] = entries[(place - 1) / 2];
    entries[place] = entry;
}

bool ashlari_frontier_pop(ashlar_search *search, uint32_t *out_label) {
    ashlari_array *queue = &search->queue;
    uint64_t *entries = queue->items;
    while (queue->count > 0) {
        *out_label = (uint32_t)entries[0];
        const uint64_t last = entries[--queue->count];
        size_t place = 0;
        for (size_t child = 1; child < queue->count; child = 2 * place + 1) {
            child += entries[child + 1] < entries[child];
            if (entries[child] >= last) break;
            entries[place] = entries[child];
            place = child;
        }
        entries[place] = last;
        if (ashlari_search_label(search, *out_label)->node != ASHLARI_BETTERED) return true;
    }
    return false;
}

static ashlar_status make_room(ashlar_search *search, size_t count) {
    if (search->labels.count + count > search->options.max_nodes) return ASHLAR_ERROR_LIMIT;
    if (count > search->labels.capacity - search->labels.count)
        ASHLARI_TRY(ashlari_array_reserve(&search->labels, count));
    return count > search->queue.capacity - search->queue.count
               ? ashlari_array_reserve(&search->queue, count)
               : ASHLAR_OK;
}

ASHLARI_INLINE ashlari_label *next_label(const ashlar_search *search) {
    return ashlari_search_label(search, (uint32_t)search->labels.count);
}

/* A region keeps its best label. A large one may have a few more, that enter it far from that. */
ASHLARI_INLINE bool is_worth_trying(ashlar_search *search, ashlari_note *note,
                                    const ashlari_label *next, float rate, int axes) {
    if (note->phase != search->phase) {
        note->phase = (uint8_t)search->phase;
        note->extra_labels = 0;
    } else {
        ashlari_label *best = ashlari_search_label(search, note->label);
        const float gain = best->estimate - next->estimate;
        const float apart = rate * ashlari_span(best->point, next->point, axes);
        const bool is_other_way = apart > 3 * rate && next->cost < best->cost + apart / 2 - rate;
        if (gain <= (note->expanded ? 2 * rate : rate / 64) && !is_other_way) return false;
        if (note->expanded || is_other_way) {
            if (note->extra_labels == MAX_EXTRA_LABELS) return false;
            note->extra_labels++;
            if (gain <= 0) return true;
        } else {
            best->node = ASHLARI_BETTERED;
        }
    }
    note->label = (uint32_t)search->labels.count;
    note->expanded = false;
    return true;
}

ASHLARI_INLINE void enqueue(ashlar_search *search, const ashlari_label *next) {
    const float greed = search->phase == ASHLARI_GUIDED   ? GUIDED_GREED
                        : search->phase == ASHLARI_COARSE ? COARSE_GREED
                                                          : GREED;
    push(&search->queue, next->cost + (next->estimate - next->cost) * greed,
         (uint32_t)search->labels.count++);
}

ASHLARI_INLINE float cost_to_come(const ashlar_search *search, const float point[3],
                                  const ashlari_guide *guide, int axes) {
    const float way = ashlari_span(point, guide->aim, axes) - search->goal_radius;
    return (way > 0 ? way : 0) * search->least_rate + guide->rest;
}

ashlar_status ashlari_frontier_begin(ashlar_search *search, ashlari_phase phase) {
    search->phase = phase;
    search->met_unknown = false;
    search->expansions = 0;
    search->labels.count = search->queue.count = search->made_links.count = 0;
    search->last = ASHLARI_NO_LABEL;
    ASHLARI_TRY(make_room(search, 1));
    const ashlari_page *page = ashlari_atlas_page(&search->atlas, search->start.page);
    const uint32_t region = search->start.spot.region;
    ashlari_label *first = next_label(search);
    *first =
        (ashlari_label){.page = search->start.page, .node = region, .parent = ASHLARI_NO_LABEL};
    memcpy(first->point, search->start.point, sizeof first->point);
    ashlari_label_anchor(first);
    ashlari_note *note = ashlari_region_note(&search->atlas, page, region);
    if (phase == ASHLARI_COARSE) {
        first->node = ashlari_site_region(&page->site, region)->area;
        note = ashlari_area_note(&search->atlas, page, first->node);
    }
    first->estimate = cost_to_come(search, first->point, &search->to_goal,
                                   search->atlas.agent.profile->walks ? 2 : 3);
    (void)is_worth_trying(search, note, first, 1, 3);
    enqueue(search, first);
    search->last = 0;
    search->last_gap = 0x1p32F;
    return ASHLAR_OK;
}

/* The last leg, within one region or area. */
static void reach_goal(ashlar_search *search, uint32_t from, const float goal[3], float rate) {
    const ashlari_label *label = ashlari_search_label(search, from);
    ashlari_label *last = next_label(search);
    *last = (ashlari_label){.page = label->page, .node = ASHLARI_AT_GOAL, .parent = from};
    if (search->atlas.agent.profile->walks) {
        const ashlari_portal point = {{goal[0], goal[1]}, {goal[0], goal[1]}, 0, false, 1};
        (void)ashlari_label_reach(label, &point, goal, rate, last);
    } else {
        last->cost = label->cost + rate * ashlari_span(label->point, goal, 3);
    }
    last->estimate = last->cost;
    enqueue(search, last);
}

ashlari_spot ashlari_search_approach_goal(const ashlar_search *search, uint32_t page,
                                          uint32_t region, double reach) {
    const ashlari_site *site = &ashlari_atlas_page(&search->atlas, page)->site;
    const ashlari_spot *goal = &search->goal.spot;
    double local[3];
    for (int axis = 0; axis < 3; axis++)
        local[axis] = goal->position[axis] +
                      (double)(goal->chunk[axis] - site->chunk[axis]) * ASHLARI_TILE_UNITS;
    ashlari_spot nearest = {.distance = reach * ASHLARI_UNITS};
    ashlari_site_approach(site, region, local, &nearest);
    return nearest;
}

static void look_for_goal(ashlar_search *search, uint32_t from, float rate) {
    const ashlari_label *label = ashlari_search_label(search, from);
    if (search->goal.spot.exists && label->page == search->goal.page &&
        label->node == search->goal.spot.region) {
        reach_goal(search, from, search->goal.point, rate);
        return;
    }
    const double radius = search->options.goal_radius;
    const bool notes_nearest = search->options.flags & ASHLAR_SEARCH_PARTIAL;
    if (radius == 0 && !notes_nearest) return;
    const double gap = search->last_gap;
    const ashlari_spot spot = ashlari_search_approach_goal(
        search, label->page, label->node, notes_nearest && gap > radius ? gap : radius);
    if (!spot.exists) return;
    const float distance = (float)(spot.distance / ASHLARI_UNITS);
    if (distance < gap) {
        search->last = from;
        search->last_gap = distance;
    }
    if (radius == 0 || spot.distance > radius * ASHLARI_UNITS) return;
    float point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = ashlari_atlas_page(&search->atlas, label->page)->origin[axis] +
                      (float)spot.position[axis] * per_unit;
    reach_goal(search, from, point, rate);
}

/* A label that is being expanded. */
typedef struct source {
    uint32_t number;
    ashlari_label label;
    float origin[3];
    float rate;
    uint32_t first_link;
} source;

ASHLARI_INLINE source take_source(const ashlar_search *search, uint32_t number) {
    source from = {number, *ashlari_search_label(search, number), {0}, 0, 0};
    memcpy(from.origin, ashlari_atlas_page(&search->atlas, from.label.page)->origin,
           sizeof from.origin);
    return from;
}

/* The guide for a region, or NULL if the search must keep out of it. */
ASHLARI_INLINE const ashlari_guide *admit(ashlar_search *search, const ashlari_page *page,
                                          uint32_t region) {
    if (search->phase == ASHLARI_GUIDED) {
        const uint32_t guide =
            ashlari_area_note(&search->atlas, page, page->site.graph->regions[region].area)->guide;
        return guide ? (const ashlari_guide *)search->guides.items + (guide - 1) : NULL;
    }
    return search->phase == ASHLARI_WARY && ashlari_site_has_changed(&page->site, region)
               ? NULL
               : &search->to_goal;
}

/* A second way into such a region seldom gains enough to be worth its time. */
ASHLARI_INLINE bool is_narrow(const ashlari_region *region) {
    return ashlari_min(region->high[0] - region->low[0], region->high[1] - region->low[1]) <
           3 * ASHLARI_UNITS;
}

/* Estimates only rise along a way, so no way through `from` can better such a node's. */
ASHLARI_INLINE bool is_settled(const ashlar_search *search, const ashlari_note *note,
                               const source *from) {
    return note->expanded ||
           ashlari_search_label(search, note->label)->estimate <= from->label.estimate;
}

ASHLARI_INLINE ashlar_status follow_link(ashlar_search *search, const source *from,
                                         const ashlari_link_to *link, uint32_t index, int axes) {
    ashlari_label *next = next_label(search);
    ASHLARI_TRY(ashlari_atlas_follow(&search->atlas, from->label.page, link->offset, &next->page));
    const ashlari_page *page = ashlari_atlas_page(&search->atlas, next->page);
    search->met_unknown |=
        page->site.state == ASHLAR_TILE_MISSING || page->site.state == ASHLAR_TILE_BEHIND;
    next->node = page->site.is_open ? 0 : link->target;
    if (next->node == ASHLARI_UNRESOLVED || !(page->site.graph || page->site.is_open))
        return ASHLAR_OK;
    ashlari_note *note = ashlari_region_note(&search->atlas, page, next->node);
    const ashlari_region *region = ashlari_site_region(&page->site, next->node);
    if (note->phase == search->phase && (note->label == from->label.parent ||
                                         (is_narrow(region) && is_settled(search, note, from))))
        return ASHLAR_OK;
    if (axes == 3 && page->site.is_open &&
        !ashlari_box_contains(&search->airspace, page->site.chunk))
        return ASHLAR_OK;
    const ashlari_guide *guide = admit(search, page, next->node);
    if (!guide) return ASHLAR_OK;

    const float rate = region->cost;
    ashlari_portal portal = {.axis = link->axis,
                             .forward = link->forward,
                             .bend = rate == from->rate ? 1 : rate / from->rate};
    for (int axis = 0; axis < axes; axis++) {
        portal.low[axis] = from->origin[axis] + (float)link->low[axis] * per_unit;
        portal.high[axis] = from->origin[axis] + (float)link->high[axis] * per_unit;
    }
    bool turned = false;
    if (axes == 2) {
        turned = ashlari_label_reach(&from->label, &portal, guide->aim, from->rate, next);
        next->cost += link->toll;
        if (link->shift) next->point[link->axis] += (float)link->shift * per_unit;
    } else {
        ashlari_portal_aim(&portal, from->label.point, guide->aim, 3, next->point);
        next->cost =
            from->label.cost + from->rate * ashlari_span(from->label.point, next->point, 3);
    }
    next->estimate = next->cost + cost_to_come(search, next->point, guide, axes);

    if (!is_worth_trying(search, note, next, rate, axes)) return ASHLAR_OK;
    if (axes == 2) ashlari_label_narrow(&from->label, &portal, turned, next);
    if (link->shift || rate != from->rate) ashlari_label_anchor(next);
    next->parent = from->number;
    next->link = from->first_link + index;
    enqueue(search, next);
    return ASHLAR_OK;
}

static ashlar_status expand_region(ashlar_search *search, uint32_t number) {
    source from = take_source(search, number);
    const ashlari_link_to *links;
    uint32_t count;
    from.first_link = (uint32_t)search->made_links.count;
    ASHLARI_TRY(ashlari_atlas_get_links(&search->atlas, from.label.page, from.label.node,
                                        &search->made_links, &links, &count));
    ASHLARI_TRY(make_room(search, count + 1));
    const ashlari_page *page = ashlari_atlas_page(&search->atlas, from.label.page);
    const ashlari_region *region = ashlari_site_region(&page->site, from.label.node);
    ashlari_note *note = ashlari_region_note(&search->atlas, page, from.label.node);
    note->expanded |= note->label == number;
    search->met_unknown |= page->site.state == ASHLAR_TILE_BEHIND;
    from.rate = region->cost;
    if (page->site.graph) from.first_link = region->first_link;
    look_for_goal(search, number, from.rate);

    if (search->atlas.agent.profile->walks) {
        for (uint32_t i = 0; i < count; i++)
            ASHLARI_TRY(follow_link(search, &from, &links[i], i, 2));
    } else {
        for (uint32_t i = 0; i < count; i++)
            ASHLARI_TRY(follow_link(search, &from, &links[i], i, 3));
    }
    return ASHLAR_OK;
}

ASHLARI_INLINE ashlari_portal portal_of_gate(const source *from, const ashlari_gate *gate) {
    ashlari_portal portal = {.axis = gate->axis, .bend = 1};
    for (int axis = 0; axis < 2; axis++) {
        portal.low[axis] = from->origin[axis] + (float)gate->low[axis] * per_unit;
        portal.high[axis] = from->origin[axis] + (float)gate->high[axis] * per_unit;
    }
    portal.forward = from->label.corner[portal.axis] < portal.low[portal.axis];
    return portal;
}

static ashlar_status follow_gate(ashlar_search *search, const source *from,
                                 const ashlari_gate *gate, uint32_t index) {
    ashlari_label *next = next_label(search);
    ASHLARI_TRY(ashlari_atlas_follow(&search->atlas, from->label.page, gate->offset, &next->page));
    const ashlari_page *page = ashlari_atlas_page(&search->atlas, next->page);
    search->met_unknown |=
        page->site.state == ASHLAR_TILE_MISSING || page->site.state == ASHLAR_TILE_BEHIND;
    if (gate->target == ASHLARI_UNRESOLVED || !page->site.graph) return ASHLAR_OK;
    ashlari_note *note = ashlari_area_note(&search->atlas, page, gate->target);
    if (note->phase == search->phase && is_settled(search, note, from)) return ASHLAR_OK;
    /* A dead end, whose one gate leads back. */
    const ashlari_area *area = &page->site.graph->areas[gate->target];
    if (area[1].first_gate - area->first_gate == 1 && gate->toll == 0 &&
        next->page != search->goal.page)
        return ASHLAR_OK;
    const ashlari_portal portal = portal_of_gate(from, gate);

    const bool turned =
        ashlari_label_reach(&from->label, &portal, search->to_goal.aim, from->rate, next);
    next->cost += gate->toll;
    next->estimate = next->cost + cost_to_come(search, next->point, &search->to_goal, 2);
    const float rate = area->cost;
    if (note->phase == search->phase) {
        ashlari_label *best = ashlari_search_label(search, note->label);
        if (best->estimate <= next->estimate) return ASHLAR_OK;
        best->node = ASHLARI_BETTERED;
    }
    note->phase = ASHLARI_COARSE;
    note->label = (uint32_t)search->labels.count;
    ashlari_label_narrow(&from->label, &portal, turned, next);
    if (gate->toll != 0 || rate != from->rate) ashlari_label_anchor(next);
    next->node = gate->target;
    next->parent = from->number;
    next->link = index;
    enqueue(search, next);
    return ASHLAR_OK;
}

static ashlar_status expand_area(ashlar_search *search, uint32_t number) {
    source from = take_source(search, number);
    const ashlari_page *page = ashlari_atlas_page(&search->atlas, from.label.page);
    const ashlari_graph *graph = page->site.graph;
    const ashlari_area *area = &graph->areas[from.label.node];
    ashlari_note *note = ashlari_area_note(&search->atlas, page, from.label.node);
    note->expanded |= note->label == number;
    search->met_unknown |= page->site.state == ASHLAR_TILE_BEHIND;
    from.rate = area->cost;
    ASHLARI_TRY(make_room(search, area[1].first_gate - area->first_gate + 1));
    if (from.label.page == search->goal.page &&
        from.label.node == graph->regions[search->goal.spot.region].area)
        reach_goal(search, number, search->goal.point, from.rate);
    for (uint32_t i = area->first_gate; i < area[1].first_gate; i++)
        ASHLARI_TRY(follow_gate(search, &from, &graph->gates[i], i));
    return ASHLAR_OK;
}

ashlar_status ashlari_frontier_expand(ashlar_search *search, uint32_t label) {
    search->expansions++;
    return search->phase == ASHLARI_COARSE ? expand_area(search, label)
                                           : expand_region(search, label);
}

const ashlari_link_to *ashlari_search_link(const ashlar_search *search,
                                           const ashlari_label *label) {
    const ashlari_graph *graph =
        ashlari_atlas_page(&search->atlas, ashlari_search_label(search, label->parent)->page)
            ->site.graph;
    return (graph ? graph->links : (const ashlari_link_to *)search->made_links.items) + label->link;
}
