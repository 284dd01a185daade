/* What a search learns from areas: where to aim, and that a goal cannot be reached. */
#ifndef ASHLARI_NAV_SEARCH_COARSE_H
#define ASHLARI_NAV_SEARCH_COARSE_H

#include "nav/search/search.h"

/* Turns the coarse route that ends at `node` into guides. */
ashlar_status ashlari_search_make_guides(ashlar_search *search, uint32_t node);

/* Finds whether the goal is on a small island that excludes the start, with no link into it. That
 * spares a search of everything that the start can reach. */
ashlar_status ashlari_search_find_island(ashlar_search *search, bool *out_cut_off);

#endif
