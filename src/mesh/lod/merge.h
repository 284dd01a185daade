/* Merging quads across the borders between the chunks of a span.
 *
 * Each chunk is meshed alone, so its quads end at its border. Two quads that meet there become one
 * if they have the same material and shade, and share a whole side. That is done at all the borders
 * across x, then y, then z.
 *
 * No two quads of the result form a rectangle. If two did, so would their pieces in one chunk,
 * which the greedy mesher rules out, or their pieces at one border, which were merged here. */
#ifndef ASHLARI_MESH_LOD_MERGE_H
#define ASHLARI_MESH_LOD_MERGE_H

#include "mesh/lod/join.h"

/* Merges the greedy meshes of a cube of chunks, `count` on each side with x fastest. The meshes are
 * changed in place, so they must be unshared, and are then fit only for ashlari_mesh_join(). */
void ashlari_merge_parts(ashlari_mesh_part *parts, int32_t count);

#endif
