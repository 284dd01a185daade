/* One phase of a search: weighted A* over regions, or over areas in the coarse phase. */
#ifndef ASHLARI_NAV_SEARCH_ASTAR_H
#define ASHLARI_NAV_SEARCH_ASTAR_H

#include "nav/search/search.h"

/* Begins a phase, with only the start in the open list. */
ashlar_status ashlari_astar_begin(ashlar_search *search, ashlari_phase phase);

/* Takes the most promising node from the open list. False if that is empty. */
bool ashlari_astar_pop(ashlar_search *search, uint32_t *out_node);

/* Adds the successors of a node to the open list. */
ashlar_status ashlari_astar_expand(ashlar_search *search, uint32_t node);

/* The link by which a node of a region, other than the first, was reached. */
const ashlari_nav_link *ashlari_search_link(const ashlar_search *search,
                                            const ashlari_search_node *node);

/* A region's nearest position to the goal, in units from its tile's corner. It does not exist if it
 * is more than `reach` cells away. */
ashlari_location ashlari_search_approach_goal(const ashlar_search *search, uint32_t entry,
                                              uint32_t region, double reach);

#endif
