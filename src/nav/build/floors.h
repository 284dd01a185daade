/* Finding where a walker can stand, and where it can step from one floor to another. */
#ifndef ASHLARI_NAV_BUILD_FLOORS_H
#define ASHLARI_NAV_BUILD_FLOORS_H

#include "nav/build/builder.h"

/* Fills the partitions, lists the floors and sizes their maps, unless no floor is within the tile.
 */
ashlar_status ashlari_survey_floors(ashlari_tile_builder *build);

/* Fills those maps. */
ashlar_status ashlari_find_floors(ashlari_tile_builder *build);

/* Marks the bins of `from` from which the walker steps to the next along `axis`, on `to`. It
 * fills the rows from `out_rows[0]` up to `out_rows[1]`, and is false if it marked none. */
bool ashlari_find_crossings(const ashlari_tile_builder *build, const ashlari_floor_maps *from,
                            const ashlari_floor_maps *to, int axis, uint64_t *map,
                            uint32_t out_rows[2]);

#endif
