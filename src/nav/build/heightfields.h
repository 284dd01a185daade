/* Making a walker's regions from the floors, with the links among those of one heightfield. */
#ifndef ASHLARI_NAV_BUILD_HEIGHTFIELDS_H
#define ASHLARI_NAV_BUILD_HEIGHTFIELDS_H

#include "nav/build/builder.h"

ashlar_status ashlari_find_heightfields(ashlari_tile_builder *build);

#endif
