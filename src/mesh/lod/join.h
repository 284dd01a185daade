/* Joining the block meshes of several chunks into one mesh. */
#ifndef ASHLARI_MESH_LOD_JOIN_H
#define ASHLARI_MESH_LOD_JOIN_H

#include "mesh/buffers/mesh.h"

typedef struct ashlari_mesh_part {
    const ashlar_mesh *mesh; /* Of LOD 0. NULL is skipped. */
    uint8_t offset[3];       /* Added to its cells, which must stay below 64. */
    /* How many quads at the end of each range are left out, since others absorbed them (merge.h).
     */
    uint16_t absorbed[ASHLARI_QUAD_RANGES];
} ashlari_mesh_part;

/* Joins `parts`, in their order within each range. `info` gives all of the result's info but its
 * counts and bounds, which are scaled to its LOD; its flags are those of every part. The caller
 * fills in the `input_count` inputs. `*out_mesh` is NULL if no part has a mesh. */
ashlar_status ashlari_mesh_join(ashlari_heap *heap, const ashlar_mesh_info *info,
                                size_t input_count, const ashlari_mesh_part *parts, size_t count,
                                ashlar_mesh **out_mesh);

#endif
