/* Finding the position on the navmesh that is nearest to a point, like Detour's findNearestPoly. */
#ifndef ASHLARI_NAV_TILE_LOCATION_H
#define ASHLARI_NAV_TILE_LOCATION_H

#include "nav/tile/tile_ref.h"

/* A position in a region. */
typedef struct ashlari_location {
    int32_t chunk[3];
    uint32_t region;
    double position[3]; /* In units from that chunk's corner. */
    double distance;    /* In units, from the point that was given. */
    bool exists;
    bool near_unknown;
} ashlari_location;

/* Improves `best`, whose distance is the most that matters, with the region's nearest position to
 * `point`, which is in units from the tile's corner. */
void ashlari_tile_ref_approach(const ashlari_tile_ref *ref, uint32_t region, const double point[3],
                               ashlari_location *best);

/* Asks memory for what finding the locations at two points, in cells, will read. */
void ashlari_prefetch_ends(const ashlari_agent *agent, const double start[3], const double goal[3]);

/* `point` and `reach` are in cells. */
ashlari_location ashlari_find_location(const ashlari_agent *agent, const double point[3],
                                       double reach);

#endif
