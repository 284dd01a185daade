/* The SIMD kernels of the block mesher. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_KERNEL_H
#define ASHLARI_MESH_BLOCKS_KERNEL_KERNEL_H

#include "base/array.h"
#include "mesh/buffers/mesh.h"

/* Meshes a halo that is complete for the footprint of `options`, and has no overlays, with the
 * greedy or the face mesher. `*out_mesh` is NULL on entry, and stays so if there is nothing to
 * draw. */
typedef ashlar_status ashlari_block_mesher(const ashlar_halo *halo,
                                           const ashlar_mesh_options *options,
                                           ashlar_mesh **out_mesh);

/* The same for a chunk of opaque cubes and air, without shade, that no partial shape touches. */
ASHLARI_DECLARE_KERNEL(ashlari_block_mesher, ashlari_mesh_cubes);

/* The parts of any other mesh, which are gathered before its size is known. */
typedef struct ashlari_block_draft {
    ashlar_mesh_info info;
    uint32_t looks; /* Of the chunk. */
    void *scratch;  /* Holds the quads and their shades. */
    size_t scratch_size;
    ashlar_quad *quads;
    ashlar_shade *shades;
    ashlari_array facets[ASHLAR_MESH_PASSES];
    ashlari_array customs;
} ashlari_block_draft;

/* Adds the quads of full cubes, of every pass, to a draft that is empty, and sets their bounds. */
typedef ashlar_status ashlari_quad_drafter(const ashlar_halo *halo, ashlari_block_draft *draft);
ASHLARI_DECLARE_KERNEL(ashlari_quad_drafter, ashlari_draft_quads);

#endif
