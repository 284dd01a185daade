/* The corridor of a route: the list of portals that it crosses, with a point on each. The files of
 * this folder move those points, and then turn them into waypoints. */
#ifndef ASHLARI_NAV_PATH_CROSSING_H
#define ASHLARI_NAV_PATH_CROSSING_H

#include "nav/search/search.h"

/* Where the route enters a region. The first crossing is the start. The last is the end, and has
 * the region of the one before it. Lengths are in units from the corner of the search's first
 * chunk. */
typedef struct ashlari_portal_crossing {
    double point[3];
    double low[3]; /* The portal, shortened by the corner margin. */
    double high[3];
    ashlari_nav_link link;
    uint32_t entry;
    uint32_t region;
    float rates[2]; /* The costs before and after it. */
    bool is_fixed;  /* String pulling must not move it. */
    bool is_corner;
} ashlari_portal_crossing;

/* Completes a crossing whose entry, region and rough point are set. */
void ashlari_crossing_init(const ashlar_search *search, uint32_t from_entry, uint32_t from_region,
                           const ashlari_nav_link *link, ashlari_portal_crossing *crossing);

/* The corner of an entry's tile, in units from that of the search's first chunk. */
static inline double ashlari_entry_corner(const ashlari_node_pool *pool, uint32_t entry, int axis) {
    return (double)(ashlari_node_pool_entry(pool, entry)->ref.chunk[axis] - pool->base[axis]) *
           ASHLARI_TILE_UNITS;
}

/* Fills `search->crossings` from the nodes that lead to `search->last`. */
ashlar_status ashlari_list_crossings(ashlar_search *search);

#endif
