/* The SIMD kernels of the block mesher: binary greedy meshing over bit planes.
 *
 * Greedy meshing merges coplanar faces that look the same into large quads (Lysenko, "Meshing in a
 * Minecraft Game", 2012). The binary form keeps one bit for each cell, so that a bitwise operation
 * culls or merges many faces at once. Here the unit is a *slice*: 16 rows of 16 bits, which is one
 * AVX2 register (`ashlari_rows`). Sixteen slices are a mask of a whole chunk.
 *
 * A chunk already stores its palette indices as bit planes: plane n is the mask of bit n of every
 * cell's index. So the masks come from whole planes, with no loop over cells or materials.
 *
 * 1. Load (slices.inl). Index 0 is air if the chunk has any, so the OR of all planes is the mask
 *    of filled cells. Two neighbours differ in material if they differ in any plane, so the OR of
 *    each plane XORed with its shifted self is the mask of *breaks*, which no quad may cross.
 *
 * 2. Transpose (slices.inl). The masks are transposed for each axis, so that the faces which point
 *    along it lie in its slices. The same code then serves all six directions.
 *
 * 3. Cull (visible.inl). A cube's face is visible unless an opaque cube is in front of it:
 *    `cubes[i] & ~opaque[i + 1]`, or `i - 1` for the negative direction. The neighbouring chunks
 *    supply slices -1 and 16. Glass, water and partial shapes follow the rules of cull.h.
 *
 * 4. Merge (runs.inl). The faces of a row form *runs*, which end at a gap or a break. A run *joins*
 *    the row before if that has a run with the same ends and no break lies between them. Each run
 *    that does not join begins a quad, and is marked at its last bit:
 *
 *               faces     starts    ends      joins     marks
 *       row 0   AAA.BB    1...1.    ..1..1    ......    ..1..1
 *       row 1   AAA.B.    1...1.    ..1.1.    ..1...    ....1.
 *
 * 5. Write (quads.inl). This is the first step that visits single bits: one for each quad. From a
 *    mark, the nearest start gives one side of the quad, and the joins below it give the other.
 *
 * Shading adds breaks before step 4, wherever ambient occlusion or light changes across a face. It
 * reads the chunk with one cell of *padding* all round, 18^3 cells, in one of two ways:
 *
 *   reach.inl       which parts of the padded chunk the visible faces read
 *   opacity.inl     their opaque cubes, for both ways
 *   light.inl       their light, and the test that chooses the way
 *   occlusion.inl   uniform light: occlusion alone varies, and is found in bit masks
 *   samples.inl     varying light: each cell becomes a 16-bit sample,
 *   shading.inl     and sums of samples shade a row of 16 faces at once
 *   levels.inl      the four channels of the world's light, as a second set of samples
 *
 * Two kernels are put together from these parts. cubes.inl is the fast path, for unshaded opaque
 * cubes, and has a step 3 of its own. passes.inl handles every render pass and shading. The .c
 * files compile each for one instruction set (base/simd/dispatch.h), and all give the same bytes.
 * Only lanes.inl and base/simd/rows.inl hold intrinsics. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_KERNEL_H
#define ASHLARI_MESH_BLOCKS_KERNEL_KERNEL_H

#include "base/array.h"
#include "mesh/buffers/mesh.h"

/* Meshes one chunk with the greedy or the face mesher. The halo must hold the whole footprint of
 * `options`, and have no overlays. `*out_mesh` is NULL on entry, and stays NULL if there is nothing
 * to draw. */
typedef ashlar_status ashlari_block_mesher(const ashlar_halo *halo,
                                           const ashlar_mesh_options *options,
                                           ashlar_mesh **out_mesh);

/* The fast path. The chunk has only opaque cubes and air, no partial shape touches it, and
 * `options` ask for no shading. */
ASHLARI_DECLARE_KERNEL(ashlari_block_mesher, ashlari_mesh_cubes);

/* A mesh under construction, for every chunk that cannot take the fast path. Its parts are
 * collected here until their sizes are known, and then copied into one allocation. */
typedef struct ashlari_block_draft {
    ashlar_mesh_info info;
    uint32_t looks; /* ASHLARI_LOOK_* of the chunk's materials. */
    void *scratch;  /* Holds the quads, and their shades and lights. */
    size_t scratch_size;
    ashlar_quad *quads;
    ashlar_shade *shades;
    ashlari_array facets[ASHLAR_MESH_PASSES];
    ashlari_array customs;
    /* Parallel to those, and set only with ASHLAR_MESH_WORLD_LIGHT. */
    ashlar_vertex_light *quad_lights;
    ashlari_array facet_lights[ASHLAR_MESH_PASSES]; /* An item is four lights. */
    ashlari_array custom_lights;
} ashlari_block_draft;

/* Adds the quads of the full cubes of every pass to an empty draft, and sets its bounds. */
typedef ashlar_status ashlari_quad_drafter(const ashlar_halo *halo, ashlari_block_draft *draft);
ASHLARI_DECLARE_KERNEL(ashlari_quad_drafter, ashlari_draft_quads);

#endif
