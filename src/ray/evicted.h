/* Rays in open air beside evicted chunks.
 *
 * The fast paths take all that the tree lacks for air, though an evicted chunk is unknown. Few rays
 * go near one, so their results are checked afterwards, and those few are cast again exactly. */
#ifndef ASHLARI_RAY_EVICTED_H
#define ASHLARI_RAY_EVICTED_H

#include "ray/exact/cast.h"

static inline bool ashlari_hides_evicted(const ashlari_grid *grid) {
    return grid->evicted.blocks.top && grid->backgrounds.open_air;
}

/* Corrects the results that the fast paths gave for `rays`. */
void ashlari_recast_near_evicted(const ashlari_ray_query *query, const ashlar_ray *rays,
                                 size_t count, ashlar_ray_hit *hits);

#endif
