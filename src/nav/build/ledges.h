/* Adding the links for drops, jumps and climbs. */
#ifndef ASHLARI_NAV_BUILD_LEDGES_H
#define ASHLARI_NAV_BUILD_LEDGES_H

#include "nav/build/builder.h"

ashlar_status ashlari_find_ledges(ashlari_tile_builder *build);

#endif
