/* The mesh object, and building one. */
#ifndef ASHLARI_MESH_MESH_H
#define ASHLARI_MESH_MESH_H

#include "grid/halo.h"

#include <ashlar/mesh.h>

/* One allocation: this header, the inputs, then the quads. */
struct ashlar_mesh {
    ashlari_branch branch;
    ashlar_mesh_info info;
    ashlar_quad *quads;
    size_t input_count;
    ashlar_lease inputs[];
};

/* Checks a caller's options, or NULL. */
bool ashlari_mesh_read_options(const ashlar_mesh_options *given, ashlar_mesh_options *out_options);

ashlar_footprint ashlari_mesh_footprint(const ashlar_mesh_options *options);

/* A mesh of `halo` with room for `face_counts` quads of each face, or NULL. */
ashlar_mesh *ashlari_mesh_allocate(const ashlar_halo *halo, ashlar_mesher mesher,
                                   const uint32_t face_counts[6]);

/* Meshes the opaque cubes of a complete halo. `*out_mesh` is left alone if there are no faces. */
typedef ashlar_status ashlari_cube_mesher(const ashlar_halo *halo, ashlar_mesher mesher,
                                          ashlar_mesh **out_mesh);
ASHLARI_DECLARE_KERNEL(ashlari_cube_mesher, ashlari_mesh_cubes);

#endif
