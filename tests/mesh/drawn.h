/* A mesh in exact wide buffers, for the tests of buffers and of their sorting. */
#ifndef TESTS_MESH_DRAWN_H
#define TESTS_MESH_DRAWN_H

#include "support/support.h"

typedef struct drawn {
    ashlar_buffer_layout layout;
    ashlar_vertex *vertices;
    uint32_t *indices;
} drawn;

ashlar_buffers wide_buffers(uint32_t index_size, ashlar_vertex *vertices, void *indices,
                            uint32_t vertex_capacity, uint32_t index_capacity);

drawn draw(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot);
void discard(drawn *d);

void *allocate(size_t size);

#endif
