/* Validating navmesh tiles and their graphs. See base/validate.h. */
#ifndef ASHLARI_NAV_TILE_VALIDATE_H
#define ASHLARI_NAV_TILE_VALIDATE_H

#include "base/validate.h"
#include "nav/tile/graph.h"

ashlari_fault ashlari_nav_tile_validate(const ashlar_nav_tile *tile);

/* Checks a graph against its own tile, and against the tiles around it in `tiles`. All of those
 * must be valid. */
ashlari_fault ashlari_graph_validate(const ashlari_graph *graph, const ashlari_tree *tiles);

/* Checks the tiles and graphs of every profile, and that each tile has its graph. */
ashlari_fault ashlari_navigation_validate(const ashlar_snapshot *snapshot);

#endif
