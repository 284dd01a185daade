/* Copying a finished builder's results into a tile. */
#ifndef ASHLARI_NAV_BUILD_PACK_H
#define ASHLARI_NAV_BUILD_PACK_H

#include "nav/build/builder.h"

/* `index` is that of the profile. Returns NULL if memory ran out. */
ashlar_nav_tile *ashlari_pack_tile(ashlari_tile_builder *build, const ashlar_halo *halo,
                                   uint32_t index);

#endif
