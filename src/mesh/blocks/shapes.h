/* The cells that are meshed one at a time: partial shapes such as slabs and stairs, which become
 * facets, and custom cells, which are only listed for the game to draw. */
#ifndef ASHLARI_MESH_BLOCKS_SHAPES_H
#define ASHLARI_MESH_BLOCKS_SHAPES_H

#include "mesh/blocks/kernel/kernel.h"

enum { ASHLARI_LOOKS_PER_CELL = ASHLARI_LOOK_SHAPE | ASHLARI_LOOK_CUSTOM };

/* Adds the chunk's facets and custom cells to a draft, and grows its bounds. */
ashlar_status ashlari_draft_shapes(const ashlar_halo *halo, ashlari_block_draft *draft);

#endif
