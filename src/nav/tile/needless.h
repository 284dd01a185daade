/* Quick tests for chunks that need no tile (ASHLAR_TILE_NEEDLESS), such as solid rock and open sky.
 * Most of a world is one or the other. */
#ifndef ASHLARI_NAV_TILE_NEEDLESS_H
#define ASHLARI_NAV_TILE_NEEDLESS_H

#include "nav/agent/blocks.h"

/* True if the views of a chunk and of the one below show that the agent cannot be anywhere in it:
 * it is all solid, or for a walker, air with no floor. */
bool ashlari_has_no_places(const ashlari_profile *profile, const ashlari_material_table *materials,
                           ashlar_up up, ashlari_view own, ashlari_view below);

/* The same for a chunk of a snapshot, in the world's axes. */
bool ashlari_has_no_places_at(const ashlari_profile *profile, const ashlar_snapshot *root,
                              const int32_t chunk[3]);

/* True if the view is of one material that has no shape to the agent. A chunk needs no tile if all
 * that its tile would read has such a view. */
bool ashlari_is_featureless(const ashlari_profile *profile, const ashlari_material_table *materials,
                            ashlari_view view);

/* True if that holds for a chunk of a snapshot. */
bool ashlari_is_featureless_around(const ashlari_profile *profile, const ashlar_snapshot *root,
                                   const int32_t chunk[3]);

#endif
