/* Skirts for block meshes. A skirt is a hidden face on the mesh's border, near its surface, which
 * is drawn all the same to cover the cracks beside a neighbour at another LOD. */
#ifndef ASHLARI_MESH_LOD_SKIRTS_H
#define ASHLARI_MESH_LOD_SKIRTS_H

#include "mesh/lod/plan.h"

/* Builds the skirts alone, as a part to join; its bounds are not set. `*out_mesh` is NULL on entry,
 * and stays NULL if there are none. */
ashlar_status ashlari_mesh_block_skirts(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh);

#endif
