/* Meshing: a pure function from a halo, the cells in and around a chunk, to an immutable mesh.
 *
 * build.c checks the halo, and chooses one of three builders:
 *
 *   blocks/   one chunk of blocks at full detail: the common case, and the fast one
 *   lod/      blocks that are downsampled, span several chunks, border on another LOD, or have
 *             skirts; it runs the mesher of blocks/ on each part, and merges the results
 *   smooth/   marching cubes and dual contouring, over the contours of src/surface
 *
 * With any of them, models and sloping liquids are appended as triangles (blocks/free.h).
 * light/ reads the light that they shade with. buffers/ holds the mesh object that they all make,
 * and the calls that read it. */
#ifndef ASHLARI_MESH_BUILD_H
#define ASHLARI_MESH_BUILD_H

#include "mesh/buffers/mesh.h"

/* The cells and channels that a mesh with these options reads, at whichever LOD they allow. */
ashlar_footprint ashlari_mesh_footprint(const ashlar_mesh_options *options,
                                        const ashlar_snapshot *root);

/* How many cells past its lowest chunk it reads light, on each side. */
ashlar_box ashlari_mesh_light_reach(const ashlar_mesh_options *options);

/* ashlar_mesh_build() for a job. With ASHLAR_MESH_WORLD_LIGHT, `root` has the halo's cells, and
 * their light is current in it. */
ashlar_status ashlari_mesh_build(const ashlar_halo *halo, const ashlar_snapshot *root,
                                 const ashlar_mesh_options *options, ashlar_mesh **out_mesh);

#endif
