/* Joining the block meshes of several chunks into one mesh. */
#ifndef ASHLARI_MESH_LOD_JOIN_H
#define ASHLARI_MESH_LOD_JOIN_H

#include "mesh/buffers/mesh.h"

enum { ASHLARI_MAX_MESH_PARTS = 4 * 4 * 4 + 1 }; /* The chunks of the widest span, and skirts. */

typedef struct ashlari_mesh_part {
    const ashlar_mesh *mesh; /* Of LOD 0. */
    uint8_t offset[3];       /* Added to its cells, which must stay below 64. */
    bool merges; /* It is the greedy mesh of a chunk, whose quads may merge with its neighbours'. */
} ashlari_mesh_part;

/* Joins `parts`, of which there is at least one. A part that merges comes after those below it on
 * every axis. `info` gives all of the result's info but its counts and bounds, which are scaled to
 * its LOD; its flags are those of every part. The caller fills in the `input_count` inputs. */
ashlar_status ashlari_mesh_join(ashlari_heap *heap, const ashlar_mesh_info *info,
                                size_t input_count, const ashlari_mesh_part *parts, size_t count,
                                ashlar_mesh **out_mesh);

#endif
