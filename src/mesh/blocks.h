/* Meshing the blocks of one chunk. */
#ifndef ASHLARI_MESH_BLOCKS_H
#define ASHLARI_MESH_BLOCKS_H

#include "mesh/mesh.h"

/* Meshes a halo that is complete for the footprint of `options`, and has no overlays, with the
 * greedy or the face mesher. `*out_mesh` is NULL on entry, and stays so if there is nothing to
 * draw. */
typedef ashlar_status ashlari_block_mesher(const ashlar_halo *halo,
                                           const ashlar_mesh_options *options,
                                           ashlar_mesh **out_mesh);
ashlari_block_mesher ashlari_mesh_blocks;

/* The same for opaque cubes alone, without shade. */
ASHLARI_DECLARE_KERNEL(ashlari_block_mesher, ashlari_mesh_cubes);

#endif
