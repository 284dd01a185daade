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
    ASHLARI_BEELINE = 1, /* No search: the path is the straight line. */
    ASHLARI_DIRECT,
    ASHLARI_COARSE,
    ASHLARI_GUIDED,
    ASHLARI_FULL,
    ASHLARI_WARY /* As the last, but around all that has changed since its tile was built. */
} ashlari_phase;

#define ASHLARI_NO_LABEL UINT32_MAX
/* In the place of a label's node: it ends at the goal, or has been bettered. */
#define ASHLARI_AT_GOAL UINT32_MAX
#define ASHLARI_BETTERED (UINT32_MAX - 1)

/* For an area of the coarse route: its next corner, and the cost from there. */
typedef struct ashlari_guide {
    float aim[3];
    float rest;
} ashlari_guide;

/* One end of the search. */
typedef struct ashlari_end {
    ashlari_spot spot;
    uint32_t page;
    float point[3];
} ashlari_end;

struct ashlar_search {
    ashlari_atlas atlas; /* Its snapshot is counted, and NULL while no search is under way. */
    uint32_t profile;
    ashlar_search_options options; /* Lengths are in cells. */
    ashlari_end start;
    ashlari_end goal; /* With a radius its spot does not exist, and holds the point as given. */
    ashlari_guide to_goal;
    float goal_radius;
    float least_rate;
    ashlar_box airspace; /* The open sites that a flier may enter. */
    ashlar_route route;
    ashlar_status failure;
    ashlari_phase phase;
    bool met_unknown;
    uint32_t expansions;         /* In this phase. */
    uint32_t until_island_check; /* In expansions of any phase; 0 if there is none to come. */
    float coarse_cost;
    uint32_t last; /* The label at the goal; before that, the one nearest to it. */
    float last_gap;
    ashlari_array labels;
    ashlari_array queue; /* A binary heap of estimates, above the numbers of their labels. */
    ashlari_array made_links;
    ashlari_array guides;
    /* For making the path. */
    ashlari_array crossings;
    ashlari_array waypoints;
};

ASHLARI_INLINE ashlari_label *ashlari_search_label(const ashlar_search *search, uint32_t label) {
    return (ashlari_label *)search->labels.items + label;
}

/* ashlar_search_create(), given the heap. */
ashlar_status ashlari_search_create(ashlari_heap *heap, ashlar_search **out_search);

/* Whether a door is in the way depends on the height at which it is passed. */
static inline bool ashlari_search_shows_steps(const ashlar_search *search) {
    const ashlari_agent *agent = &search->atlas.agent;
    return search->options.flags & ASHLAR_SEARCH_SHOW_STEPS ||
           (agent->profile->given.door_keys && agent->snapshot->overlays.by_chunk.top);
}

/* The link by which a label of a region, other than the first, was reached. */
const ashlari_link_to *ashlari_search_link(const ashlar_search *search, const ashlari_label *label);

/* Whether a walker gets from start to goal in a straight line, at the least cost that there is. */
enum { ASHLARI_BEELINE_REGIONS = 64 };
ashlar_status ashlari_search_try_beeline(ashlar_search *search, bool *out_arrived);

/* Begins a phase at the start. */
ashlar_status ashlari_frontier_begin(ashlar_search *search, ashlari_phase phase);

/* Takes the most promising label. False if there are none. */
bool ashlari_frontier_pop(ashlar_search *search, uint32_t *out_label);

/* Queues what follows a label. */
ashlar_status ashlari_frontier_expand(ashlar_search *search, uint32_t label);

/* Turns the coarse route that ends at `label` into guides. */
ashlar_status ashlari_search_make_guides(ashlar_search *search, uint32_t label);

/* Whether the goal is on a small island, into which nothing leads from anywhere else. */
ashlar_status ashlari_search_find_island(ashlar_search *search, bool *out_cut_off);

/* The position of a region, in units from its page's corner, that is nearest the goal. It does not
 * exist if it is further than `reach` cells. */
ashlari_spot ashlari_search_approach_goal(const ashlar_search *search, uint32_t page,
                                          uint32_t region, double reach);

#endif
