/* Adding the links along which a walker walks out of a heightfield. */
#ifndef ASHLARI_NAV_BUILD_STEPS_H
#define ASHLARI_NAV_BUILD_STEPS_H

#include "nav/build/builder.h"

ashlar_status ashlari_find_steps(ashlari_tile_builder *build);

#endif
