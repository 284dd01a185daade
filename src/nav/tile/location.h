/* Finding the position on the navmesh that is nearest to a point, like Detour's findNearestPoly. */
#ifndef ASHLARI_NAV_TILE_LOCATION_H
#define ASHLARI_NAV_TILE_LOCATION_H

#include "nav/tile/ref.h"

/* A position on the navmesh, and the region that holds it. */
typedef struct ashlari_location {
    int32_t chunk[3];
    uint32_t region;
    double position[3]; /* In units from that chunk's corner. */
    double distance;    /* In units, from the point that was given. */
    bool exists;
    bool near_unknown; /* A tile that was searched is missing or behind. */
} ashlari_location;

/* Replaces `best` with the region's nearest position to `point`, if that is nearer than
 * `best->distance`. `point` is in units from the tile's corner. */
void ashlari_tile_ref_approach(const ashlari_tile_ref *ref, uint32_t region, const double point[3],
                               ashlari_location *best);

/* Prefetches the tiles at two points, given in cells, so that their cache misses overlap. */
void ashlari_prefetch_ends(const ashlari_agent *agent, const double start[3], const double goal[3]);

/* The nearest position within `reach` of `point`. Both are in cells. */
ashlari_location ashlari_find_location(const ashlari_agent *agent, const double point[3],
                                       double reach);

#endif
