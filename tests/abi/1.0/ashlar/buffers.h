/** @file
 *  Vertex and index buffers that are ready to draw, from a mesh of any kind. Any thread. */
#ifndef ASHLAR_BUFFERS_H
#define ASHLAR_BUFFERS_H

#include "mesh.h"

enum {
    /** The most for 16-bit indices. Index 65535 is never used, as it restarts a primitive. */
    ASHLAR_MAX_SHORT_VERTICES = 65535
};

/** The sizes and ranges of a mesh's vertex and index buffers. */
typedef struct ashlar_buffer_layout {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t index_count; /**< Three for each triangle, counter-clockwise seen from its front. */
    /** The indices of ::ashlar_pass p are those from entry p up to the next. */
    uint32_t index_starts[ASHLAR_MESH_PASSES + 1];
    float bounds_min[3]; /**< Those of ::ashlar_mesh_info. */
    float bounds_max[3];
} ashlar_buffer_layout;

/** Where ashlar_mesh_write_buffers() writes. It never reads there, so GPU mappings will do. */
typedef struct ashlar_buffers {
    uint32_t struct_size;
    uint32_t index_size; /**< In bytes: 2 or 4. 0 means 4. */
    ashlar_vertex *vertices;
    void *indices;
    uint32_t vertex_capacity;
    uint32_t index_capacity;
} ashlar_buffers;

/** Gives the sizes and ranges of a mesh's buffers, in constant time. `mesh` may be NULL. More than
 *  2^32 - 1 indices are ASHLAR_ERROR_LIMIT. */
ASHLAR_API ashlar_status ashlar_mesh_get_layout(const ashlar_mesh *mesh,
                                                ashlar_buffer_layout *out_layout);

/** Writes a mesh's vertices and indices. Blocks take their texture ids and the up axis from
 *  `snapshot`. `mesh` may be NULL. Never allocates.
 *
 *  Buffers that are too small, and 16-bit indices for more than ASHLAR_MAX_SHORT_VERTICES, are
 *  ASHLAR_ERROR_LIMIT. Nothing is written then. */
ASHLAR_API ashlar_status ashlar_mesh_write_buffers(const ashlar_mesh *mesh,
                                                   const ashlar_snapshot *snapshot,
                                                   const ashlar_buffers *buffers,
                                                   ashlar_error *error);

#endif
