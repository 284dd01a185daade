/* Listing a route's crossings, by following its nodes back from the last. */
#include "nav/path/crossing.h"

#include "base/error.h"
#include "base/exact.h"
#include "nav/search/astar.h"

static void set_end(const ashlar_search *search, const ashlari_search_node *node,
                    const double position[3], ashlari_portal_crossing *end) {
    *end = (ashlari_portal_crossing){
        .entry = node->entry, .region = node->region, .is_fixed = true, .is_corner = true};
    for (int axis = 0; axis < 3; axis++) {
        end->point[axis] = end->low[axis] = end->high[axis] =
            ashlari_entry_corner(&search->pool, node->entry, axis) + position[axis];
    }
}

void ashlari_crossing_init(const ashlar_search *search, uint32_t from_entry, uint32_t from_region,
                           const ashlari_nav_link *link, ashlari_portal_crossing *crossing) {
    const ashlari_node_pool *pool = &search->pool;
    /* Keep an off-mesh link one unit from the ends of its ledge, where the floor may be another. */
    const double margin = ashlari_fmax(search->options.corner_margin * ASHLARI_UNITS,
                                       link->action != ASHLAR_ACTION_WALK);
    for (int axis = 0; axis < (pool->agent.profile->walks ? 2 : 3); axis++) {
        const double corner = ashlari_entry_corner(pool, from_entry, axis);
        const double inset = ashlari_fmin(margin, (link->high[axis] - link->low[axis]) / 2.0);
        crossing->low[axis] = corner + link->low[axis] + inset;
        crossing->high[axis] = corner + link->high[axis] - inset;
        crossing->point[axis] = ashlari_fmin(
            ashlari_fmax(crossing->point[axis], crossing->low[axis]), crossing->high[axis]);
    }
    crossing->link = *link;
    /* Where the rate changes, the cheapest line bends. */
    crossing->rates[0] =
        ashlari_tile_ref_region(&ashlari_node_pool_entry(pool, from_entry)->ref, from_region)->cost;
    crossing->rates[1] = ashlari_tile_ref_region(
                             &ashlari_node_pool_entry(pool, crossing->entry)->ref, crossing->region)
                             ->cost;
    crossing->is_corner = crossing->is_fixed = crossing->rates[0] != crossing->rates[1];
}

static void set_crossing(const ashlar_search *search, const ashlari_search_node *node,
                         ashlari_portal_crossing *crossing) {
    const ashlari_search_node *parent = ashlari_node_at(search, node->parent);
    crossing->entry = node->entry;
    crossing->region = node->region;
    for (int axis = 0; axis < 3; axis++)
        crossing->point[axis] = (double)node->point[axis] * ASHLARI_UNITS;
    ashlari_crossing_init(search, parent->entry, parent->region, ashlari_search_link(search, node),
                          crossing);
}

ashlar_status ashlari_list_crossings(ashlar_search *search) {
    ASHLARI_ASSERT(search->last < search->nodes.count);
    ASHLARI_ASSERT(search->phase != ASHLARI_PHASE_RAYCAST && search->phase != ASHLARI_PHASE_COARSE);
    const ashlari_search_node *last = ashlari_node_at(search, search->last);
    const bool at_goal = last->region == ASHLARI_AT_GOAL;
    if (at_goal) last = ashlari_node_at(search, last->parent);
    size_t count = 2;
    for (const ashlari_search_node *node = last; node->parent != ASHLARI_NO_NODE;
         node = ashlari_node_at(search, node->parent))
        count++;
    search->crossings.count = 0;
    ASHLARI_TRY(ashlari_array_reserve(&search->crossings, count));
    search->crossings.count = count;
    ashlari_portal_crossing *crossings = search->crossings.items;
    const ashlari_location end =
        at_goal && search->goal.location.exists
            ? search->goal.location
            : ashlari_search_approach_goal(search, last->entry, last->region, ASHLARI_NAV_FAR);
    ASHLARI_ASSERT(end.exists);
    set_end(search, last, end.position, &crossings[--count]);
    for (; --count > 0; last = ashlari_node_at(search, last->parent))
        set_crossing(search, last, &crossings[count]);
    set_end(search, last, search->start.location.position, crossings);
    return ASHLAR_OK;
}
