/** @file
 *  Converts a block or smooth mesh to vertex and index buffers that are ready to draw.
 *
 *  Call ashlar_mesh_get_layout() for the sizes, allocate or map the buffers, and fill them with
 *  ashlar_mesh_write_buffers(). Any thread. */
#ifndef ASHLAR_BUFFERS_H
#define ASHLAR_BUFFERS_H

#include "mesh.h"

enum {
    /** The most vertices that 16-bit indices can address. Index 65535 is never used, because it
     *  means primitive restart. */
    ASHLAR_MAX_SHORT_VERTICES = 65535
};

/** The sizes of a mesh's vertex and index buffers, and the range to draw in each render pass. */
typedef struct ashlar_buffer_layout {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t index_count; /**< Three for each triangle, counter-clockwise seen from its front. */
    /** ::ashlar_pass p uses the indices from `index_starts[p]` up to `index_starts[p + 1]`. */
    uint32_t index_starts[ASHLAR_MESH_PASSES + 1];
    float bounds_min[3]; /**< The mesh's AABB, as in ::ashlar_mesh_info. */
    float bounds_max[3];
} ashlar_buffer_layout;

/** The destination of ashlar_mesh_write_buffers(). It is only written and never read, so it may be
 *  mapped GPU memory. */
typedef struct ashlar_buffers {
    uint32_t struct_size;
    uint32_t index_size; /**< Bytes in an index: 2 or 4. 0 means 4. */
    ashlar_vertex *vertices;
    void *indices;
    uint32_t vertex_capacity;
    uint32_t index_capacity;
} ashlar_buffers;

/** Gets the buffer sizes and draw ranges of a mesh, in constant time.
 *
 *  `mesh` may be NULL. Returns ASHLAR_ERROR_LIMIT if it needs more than 2^32 - 1 indices. */
ASHLAR_API ashlar_status ashlar_mesh_get_layout(const ashlar_mesh *mesh,
                                                ashlar_buffer_layout *out_layout);

/** Writes a mesh's vertices and indices into your buffers. `snapshot` supplies the texture ids and
 *  the up axis for blocks.
 *
 *  Returns ASHLAR_ERROR_LIMIT and writes nothing if a buffer is too small, or if the indices are
 *  16-bit and there are more than ASHLAR_MAX_SHORT_VERTICES vertices. `mesh` may be NULL. Never
 *  allocates. */
ASHLAR_API ashlar_status ashlar_mesh_write_buffers(const ashlar_mesh *mesh,
                                                   const ashlar_snapshot *snapshot,
                                                   const ashlar_buffers *buffers,
                                                   ashlar_error *error);

#endif
