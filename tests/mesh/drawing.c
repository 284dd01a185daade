#include "mesh/drawing.h"

#include <stdlib.h>

void draw_mesh(drawing *to, const ashlar_snapshot *snapshot, const ashlar_mesh *mesh) {
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &layout));
    if (layout.index_count == 0) return;
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    ashlar_vertex *vertices = malloc(layout.vertex_count * sizeof *vertices);
    uint32_t *indices = malloc(layout.index_count * sizeof *indices);
    assert_ok(ashlar_mesh_write_buffers(
        mesh, snapshot,
        SIZED(ashlar_buffers, .vertices = vertices, .vertex_capacity = layout.vertex_count,
              .indices = indices, .index_capacity = layout.index_count,
              .flags = ASHLAR_BUFFERS_EXACT),
        NULL));
    void *grown = realloc(to->corners, (to->count + layout.index_count / 3) * sizeof *to->corners);
    assert_non_null(grown);
    to->corners = grown;
    for (uint32_t i = 0; i < layout.index_count; i++) {
        assert_true(indices[i] < layout.vertex_count);
        ashlar_vertex vertex = vertices[indices[i]];
        for (int axis = 0; axis < 3; axis++) {
            assert_true(vertex.position[axis] >= info.bounds_min[axis] &&
                        vertex.position[axis] <= info.bounds_max[axis]);
            vertex.position[axis] += (float)info.origin[axis];
        }
        to->corners[to->count + i / 3][i % 3] = vertex;
        if (i % 3 > 0) continue;
        ashlar_material material = {.struct_size = sizeof material};
        assert_ok(ashlar_snapshot_get_material(snapshot, vertex.material, &material));
        assert_true(i >= layout.index_starts[material.pass] &&
                    i < layout.index_starts[material.pass + 1]);
    }
    to->count += layout.index_count / 3;
    free(vertices);
    free(indices);
}

drawing draw_world(ashlar_world *world, const ashlar_box *chunks) {
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    drawing drawn = {0};
    EACH_POINT (chunk, chunks) {
        const ashlar_mesh *mesh;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
        draw_mesh(&drawn, snapshot, mesh);
    }
    ashlar_snapshot_release(snapshot);
    return drawn;
}

void find_area_vector(const ashlar_vertex corners[3], double out_vector[3]) {
    double edges[2][3];
    for (int i = 0; i < 6; i++)
        edges[i / 3][i % 3] =
            (double)corners[1 + i / 3].position[i % 3] - (double)corners[0].position[i % 3];
    for (int a = 0; a < 3; a++)
        out_vector[a] = edges[0][(a + 1) % 3] * edges[1][(a + 2) % 3] -
                        edges[0][(a + 2) % 3] * edges[1][(a + 1) % 3];
}

size_t count_drawn(const drawing *drawn, ashlar_material_id material) {
    size_t count = 0;
    for (size_t i = 0; i < drawn->count; i++) count += drawn->corners[i][0].material == material;
    return count;
}
