/* Quick tests for chunks that need no tile (ASHLAR_TILE_NEEDLESS), such as solid rock and open sky.
 * Most of a world is one or the other. */
#ifndef ASHLARI_NAV_TILE_NEEDLESS_H
#define ASHLARI_NAV_TILE_NEEDLESS_H

#include "nav/agent/blocks.h"

/* Whether it is plain from a chunk's view and that of the one below that the agent has no place in
 * it. Then it needs no tile. */
bool ashlari_has_no_places(const ashlari_profile *profile, const ashlari_material_table *materials,
                           ashlar_up up, ashlari_view own, ashlari_view below);

bool ashlari_has_no_places_at(const ashlari_profile *profile, const ashlar_snapshot *root,
                              const int32_t chunk[3]);

/* Whether a chunk needs no tile if all that it reads has this view. */
bool ashlari_is_featureless(const ashlari_profile *profile, const ashlari_material_table *materials,
                            ashlari_view view);

#endif
