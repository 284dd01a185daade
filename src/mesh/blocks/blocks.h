/* The block mesher, for one chunk at full detail.
 *
 * It draws three kinds of cell. Full cubes become quads, by the binary greedy meshing that
 * kernel/kernel.h explains. Partial shapes become facets, and custom cells are listed (shapes.h).
 * blocks.c looks at which kinds the chunk has, and takes the cheapest path that handles them. */
#ifndef ASHLARI_MESH_BLOCKS_BLOCKS_H
#define ASHLARI_MESH_BLOCKS_BLOCKS_H

#include "mesh/blocks/kernel/kernel.h"

ashlari_block_mesher ashlari_mesh_blocks;

#endif
