/* The state of a search, which is hierarchical weighted A* over the navmesh.
 *
 * nav/find_path.c runs these phases, and stops at the first that settles the route:
 *
 * 1. Raycast: try the straight line to the goal.
 * 2. Direct: A* over regions. This is enough for short routes and open ground.
 * 3. Coarse: once the direct phase meets a detour, A* over areas.
 * 4. Guided: A* over the regions of the coarse route's areas alone.
 * 5. Full: A* over all regions, if the guided route costs far more than the coarse one.
 * 6. Avoid changes: the same, around recent edits, if the route proves to be blocked by one.
 *
 * astar.h runs one phase, node.h has its nodes, and node_pool.h the tiles that it has reached. A
 * rate is the cost of one cell of travel. */
#ifndef ASHLARI_NAV_SEARCH_SEARCH_H
#define ASHLARI_NAV_SEARCH_SEARCH_H

#include "nav/search/node.h"
#include "nav/search/node_pool.h"

typedef enum ashlari_phase {
    ASHLARI_PHASE_RAYCAST = 1,
    ASHLARI_PHASE_DIRECT,
    ASHLARI_PHASE_COARSE,
    ASHLARI_PHASE_GUIDED,
    ASHLARI_PHASE_FULL,
    ASHLARI_PHASE_AVOID_CHANGES
} ashlari_phase;

#define ASHLARI_NO_NODE UINT32_MAX
/* Special values of a node's `region`: it is at the goal, or a better node has replaced it. */
#define ASHLARI_AT_GOAL UINT32_MAX
#define ASHLARI_SUPERSEDED (UINT32_MAX - 1)

/* The heuristic within an area of the coarse route: its next corner, and the cost from there on. */
typedef struct ashlari_guide {
    float aim[3];
    float rest;
} ashlari_guide;

/* The start or the goal. */
typedef struct ashlari_search_end {
    ashlari_location location;
    uint32_t entry;
    float point[3];
} ashlari_search_end;

struct ashlar_search {
    ashlari_node_pool pool; /* Its snapshot is retained, or NULL with no search under way. */
    uint32_t profile;
    ashlar_search_options options; /* Lengths are in cells. */
    ashlari_search_end start;
    /* With a goal radius, its location does not exist, and holds the point as given. */
    ashlari_search_end goal;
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
    ashlari_array open_list;  /* A binary heap of keys: a priority above the index of a node. */
    ashlari_array made_links; /* Those out of open tiles, which store none. */
    ashlari_array guides;
    /* For making the path. */
    ashlari_array crossings;
    ashlari_array waypoints;
};

ASHLARI_INLINE ashlari_search_node *ashlari_node_at(const ashlar_search *search, uint32_t node) {
    ASHLARI_ASSERT(node < search->nodes.capacity);
    return (ashlari_search_node *)search->nodes.items + node;
}

/* Whether the path needs a waypoint at each step. With doors it does, since the height at which one
 * is passed decides whether it is in the way. */
static inline bool ashlari_search_shows_steps(const ashlar_search *search) {
    const ashlari_agent *agent = &search->pool.agent;
    return search->options.flags & ASHLAR_SEARCH_SHOW_STEPS ||
           (agent->profile->given.door_keys && agent->snapshot->overlays.by_chunk.top);
}

#endif
