/* Correcting rays that pass near evicted chunks.
 *
 * Under a background of open air, the fast paths treat every absent chunk as air, but an evicted
 * chunk is unknown. Few rays go near one, so results are checked afterwards, and those few rays are
 * cast again exactly. */
#ifndef ASHLARI_RAY_EVICTED_H
#define ASHLARI_RAY_EVICTED_H

#include "ray/exact/cast.h"

/* Whether the fast paths could mistake an evicted chunk for air. */
static inline bool ashlari_hides_evicted(const ashlari_grid *grid) {
    return grid->evicted.blocks.top && grid->backgrounds.open_air;
}

/* Corrects the results that the fast paths gave for `rays`. */
void ashlari_recast_near_evicted(const ashlari_ray_query *query, const ashlar_ray *rays,
                                 size_t count, ashlar_ray_hit *hits);

#endif
