/* Meshing the blocks of one chunk. */
#ifndef ASHLARI_MESH_BLOCKS_BLOCKS_H
#define ASHLARI_MESH_BLOCKS_BLOCKS_H

#include "mesh/blocks/kernel/kernel.h"

ashlari_block_mesher ashlari_mesh_blocks;

/* Adds the facets and the custom cells, and grows the bounds. */
ashlar_status ashlari_draft_shapes(const ashlar_halo *halo, ashlari_block_draft *draft);

#endif
