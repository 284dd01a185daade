/* Building a tile in pieces.
 *
 * Each object that is off the grid adds lines on both axes, and a height. So the bitmaps of one
 * lattice grow with the cube of their number. A tile whose bitmaps would be large is therefore cut
 * up by a quadtree, and each square is built like a small tile, from the blocks within its own
 * reach. The result is as exact as before, but its regions end at the sides of the squares. */
#ifndef ASHLARI_NAV_BUILD_PIECES_H
#define ASHLARI_NAV_BUILD_PIECES_H

#include "nav/build/builder.h"

/* Finds all regions and links from the tile's `blocks`. Returns ASHLAR_ERROR_LIMIT, before that
 * work, if the bitmaps of all pieces would exceed ASHLAR_MAX_TILE_WORKSPACE. */
ashlar_status ashlari_build_pieces(ashlari_tile_builder *build);

#endif
