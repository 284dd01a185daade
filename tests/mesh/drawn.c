#include "mesh/drawn.h"

#include <stdlib.h>

ashlar_buffers wide_buffers(uint32_t index_size, ashlar_vertex *vertices, void *indices,
                            uint32_t vertex_capacity, uint32_t index_capacity) {
    return (ashlar_buffers){.struct_size = sizeof(ashlar_buffers),
                            .index_size = index_size,
                            .vertices = vertices,
                            .indices = indices,
                            .vertex_capacity = vertex_capacity,
                            .index_capacity = index_capacity,
                            .flags = ASHLAR_BUFFERS_EXACT};
}

/* In buffers with no room to spare. Both sizes of index must agree. */
drawn draw(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot) {
    drawn d = {.layout.struct_size = sizeof d.layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &d.layout));
    const uint32_t count = d.layout.index_count;
    assert_true(count > 0 && count == d.layout.index_starts[ASHLAR_MESH_PASSES]);
    d.vertices = malloc(d.layout.vertex_count * sizeof *d.vertices);
    d.indices = malloc(count * sizeof *d.indices);
    uint16_t *shorts = malloc(count * sizeof *shorts);
    ashlar_buffers to = wide_buffers(0, d.vertices, d.indices, d.layout.vertex_count, count);
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &to, NULL));
    to.index_size = 2;
    to.indices = shorts;
    assert_ok(ashlar_mesh_write_buffers(mesh, snapshot, &to, NULL));
    for (uint32_t i = 0; i < count; i++)
        assert_true(shorts[i] == d.indices[i] && d.indices[i] < d.layout.vertex_count);
    free(shorts);
    return d;
}

void discard(drawn *d) {
    free(d->vertices);
    free(d->indices);
}

/* With no room to spare, so that the sanitizer sees a step past the end. */
void *allocate(size_t size) {
    return malloc(size ? size : 1);
}
