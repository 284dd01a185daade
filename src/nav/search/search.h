/* A search, in up to four phases, each of them an A* with a slightly greedy estimate.
 *
 * If the straight line will not do, it tries the regions directly, which settles short and open
 * routes. Once that meets a detour it routes through the areas, and then through the regions of
 * those areas alone. If that comes out much longer than the areas promised, it searches all regions
 * after all. */
#ifndef ASHLARI_NAV_SEARCH_SEARCH_H
#define ASHLARI_NAV_SEARCH_SEARCH_H

#include "nav/search/node.h"
#include "nav/search/node_pool.h"

typedef enum ashlari_phase {
    ASHLARI_PHASE_RAYCAST = 1, /* No search: the path is the straight line. */
    ASHLARI_PHASE_DIRECT,
    ASHLARI_PHASE_COARSE,
    ASHLARI_PHASE_GUIDED,
    ASHLARI_PHASE_FULL,
    ASHLARI_PHASE_AVOID_CHANGES /* As the last, but around all that has changed since its tile was
                                   built. */
} ashlari_phase;

#define ASHLARI_NO_NODE UINT32_MAX
/* In the place of a node's node: it ends at the goal, or has been bettered. */
#define ASHLARI_AT_GOAL UINT32_MAX
#define ASHLARI_SUPERSEDED (UINT32_MAX - 1)

/* For an area of the coarse route: its next corner, and the cost from there. */
typedef struct ashlari_guide {
    float aim[3];
    float rest;
} ashlari_guide;

/* One end of the search. */
typedef struct ashlari_search_end {
    ashlari_location location;
    uint32_t entry;
    float point[3];
} ashlari_search_end;

struct ashlar_search {
    ashlari_node_pool pool; /* Its snapshot is counted, and NULL while no search is under way. */
    uint32_t profile;
    ashlar_search_options options; /* Lengths are in cells. */
    ashlari_search_end start;
    ashlari_search_end
        goal; /* With a radius its spot does not exist, and holds the point as given. */
    ashlari_guide to_goal;
    float goal_radius;
    float min_rate;
    ashlar_box airspace; /* The open tiles that a flier may enter. */
    ashlar_route route;
    ashlar_status failure;
    ashlari_phase phase;
    bool met_unknown;
    uint32_t expansions;         /* In this phase. */
    uint32_t until_island_check; /* In expansions of any phase; 0 if there is none to come. */
    float coarse_cost;
    uint32_t last; /* The node at the goal; before that, the one nearest to it. */
    float last_distance;
    ashlari_array nodes;
    ashlari_array open_list; /* A binary heap of estimates, above the numbers of their nodes. */
    ashlari_array made_links;
    ashlari_array guides;
    /* For making the path. */
    ashlari_array crossings;
    ashlari_array waypoints;
};

ASHLARI_INLINE ashlari_search_node *ashlari_node_at(const ashlar_search *search, uint32_t node) {
    return (ashlari_search_node *)search->nodes.items + node;
}

/* Whether a door is in the way depends on the height at which it is passed. */
static inline bool ashlari_search_shows_steps(const ashlar_search *search) {
    const ashlari_agent *agent = &search->pool.agent;
    return search->options.flags & ASHLAR_SEARCH_SHOW_STEPS ||
           (agent->profile->given.door_keys && agent->snapshot->overlays.by_chunk.top);
}

#endif
