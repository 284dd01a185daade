/* Making the regions and links of an agent that flies or dives. */
#ifndef ASHLARI_NAV_BUILD_VOLUMES_H
#define ASHLARI_NAV_BUILD_VOLUMES_H

#include "nav/build/builder.h"

/* Fills the partitions and sizes the maps. */
ashlar_status ashlari_survey_volumes(ashlari_tile_builder *build);

ashlar_status ashlari_find_volumes(ashlari_tile_builder *build);

#endif
