/* Welding triangles into an ashlar_triangle_collider. */
#ifndef ASHLARI_MESH_BUFFERS_TRIANGLE_COLLIDER_H
#define ASHLARI_MESH_BUFFERS_TRIANGLE_COLLIDER_H

#include "base/heap.h"

#include <ashlar/terrain.h>

/* Reads the positions and materials of `vertices`, of which there is at least one. `indices` has
 * three for each triangle. If it is NULL, the vertices are taken in their order. */
ashlar_status ashlari_triangle_collider_weld(ashlari_heap *heap, const ashlar_vertex *vertices,
                                             size_t vertex_count, const uint32_t *indices,
                                             size_t index_count,
                                             ashlar_triangle_collider **out_collider);

#endif
