/* Applying the slope limit to the floors. */
#ifndef ASHLARI_NAV_BUILD_SLOPES_H
#define ASHLARI_NAV_BUILD_SLOPES_H

#include "nav/build/builder.h"

void ashlari_remove_steep_treads(ashlari_tile_builder *build);

#endif
