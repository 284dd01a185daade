/* Copying a builder's results into a tile. */
#ifndef ASHLARI_NAV_BUILD_PACK_H
#define ASHLARI_NAV_BUILD_PACK_H

#include "nav/build/builder.h"

/* Adds the piece at hand to `pieces`, and a walker's lattice and floors to `kept`. */
ashlar_status ashlari_pack_piece(ashlari_tile_builder *build);

/* `index` is that of the profile. Returns NULL if memory ran out. */
ashlar_nav_tile *ashlari_pack_tile(ashlari_tile_builder *build, const ashlar_halo *halo,
                                   uint32_t index);

#endif
