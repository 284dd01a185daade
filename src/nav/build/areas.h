/* Grouping a tile's linked regions into areas, for the coarse search. */
#ifndef ASHLARI_NAV_BUILD_AREAS_H
#define ASHLARI_NAV_BUILD_AREAS_H

#include "nav/build/builder.h"

ashlar_status ashlari_find_areas(ashlari_tile_builder *build);

#endif
