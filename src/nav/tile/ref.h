/* A reference to what a snapshot has for one profile at one chunk: a graph, open sky, or nothing.
 * Searches read all three through it. */
#ifndef ASHLARI_NAV_TILE_REF_H
#define ASHLARI_NAV_TILE_REF_H

#include "nav/agent/agent.h"
#include "nav/tile/graph.h"

typedef struct ashlari_tile_ref {
    const ashlari_profile *profile;
    int32_t chunk[3];           /* In navigation's axes. */
    const ashlari_graph *graph; /* NULL if it has no regions, or is open. */
    ashlar_tile_state state;
    bool is_open; /* Free space for a flier, with no tile: `open` is its only region. */
    ashlari_region open;
    ashlari_extent changed; /* If the tile is behind: the positions that edits may have affected. */
} ashlari_tile_ref;

void ashlari_tile_ref_init(ashlari_tile_ref *ref, const ashlari_agent *agent,
                           const int32_t chunk[3]);

/* The box of chunks that a flight between two chunks has no reason to leave. Beyond each of its
 * sides the world no longer varies, so a path out there is no shorter than its projection onto that
 * side. */
ashlar_box ashlari_find_airspace(const ashlari_agent *agent, const int32_t start[3],
                                 const int32_t goal[3]);

static inline uint32_t ashlari_tile_ref_region_count(const ashlari_tile_ref *ref) {
    return ref->graph ? ref->graph->region_count : ref->is_open;
}

static inline const ashlari_region *ashlari_tile_ref_region(const ashlari_tile_ref *ref,
                                                            uint32_t region) {
    ASHLARI_ASSERT(region < ashlari_tile_ref_region_count(ref) || !ref->graph);
    return ref->graph ? &ref->graph->regions[region] : &ref->open;
}

/* Whether an edit since the tile was built may have affected a region. */
static inline bool ashlari_tile_ref_has_changed(const ashlari_tile_ref *ref, uint32_t region) {
    return ref->state == ASHLAR_TILE_BEHIND &&
           ashlari_region_overlaps(ashlari_tile_ref_region(ref, region), &ref->changed);
}

/* A walker's height at a point of a region, both in units from the tile's corner. */
int32_t ashlari_tile_ref_height(const ashlari_tile_ref *ref, uint32_t region,
                                const double point[2]);

#endif
