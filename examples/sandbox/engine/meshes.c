#include "sandbox/engine/meshes.h"

#include <stdlib.h>
#include <string.h>

static void drop(meshes *m, gpu_mesh *item) {
    glDeleteVertexArrays(1, &item->vertex_array);
    glDeleteBuffers(2, item->buffers);
    *item = m->items[--m->count];
}

static void drop_at(meshes *m, const int32_t chunk[3]) {
    int32_t origin[3];
    for (int axis = 0; axis < 3; axis++) origin[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE;
    for (size_t i = 0; i < m->count; i++) {
        if (memcmp(m->items[i].origin, origin, sizeof origin) != 0) continue;
        drop(m, &m->items[i]);
        return;
    }
}

static void *map_new_buffer(GLenum target, GLuint buffer, size_t size) {
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
    return glMapBuffer(target, GL_WRITE_ONLY);
}

static void describe_vertices(void) {
    const GLsizei size = sizeof(ashlar_vertex);
#define FIELD(name) gl_offset(offsetof(ashlar_vertex, name))
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, size, FIELD(position));
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, size, FIELD(normal));
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, size, FIELD(uv));
    glVertexAttribIPointer(3, 1, GL_UNSIGNED_INT, size, FIELD(texture));
    glVertexAttribIPointer(4, 1, GL_UNSIGNED_SHORT, size, FIELD(material));
    glVertexAttribPointer(5, 2, GL_UNSIGNED_BYTE, GL_TRUE, size, FIELD(ambient)); /* And light. */
#undef FIELD
    for (GLuint attribute = 0; attribute < 6; attribute++) glEnableVertexAttribArray(attribute);
}

static bool upload(gpu_mesh *item, const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                   ashlar_error *error) {
    const size_t vertex_bytes = item->layout.vertex_count * sizeof(ashlar_vertex);
    const size_t index_bytes = item->layout.index_count * sizeof(uint32_t);
    glGenVertexArrays(1, &item->vertex_array);
    glGenBuffers(2, item->buffers);
    glBindVertexArray(item->vertex_array);
    const ashlar_buffers buffers = {
        .struct_size = sizeof buffers,
        .vertices = map_new_buffer(GL_ARRAY_BUFFER, item->buffers[0], vertex_bytes),
        .indices = map_new_buffer(GL_ELEMENT_ARRAY_BUFFER, item->buffers[1], index_bytes),
        .vertex_capacity = item->layout.vertex_count,
        .index_capacity = item->layout.index_count};
    const ashlar_status status = ashlar_mesh_write_buffers(mesh, snapshot, &buffers, error);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    describe_vertices();
    return status == ASHLAR_OK;
}

static bool add_at(meshes *m, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                   ashlar_error *error) {
    const ashlar_mesh *mesh;
    gpu_mesh item = {.layout = {.struct_size = sizeof item.layout}};
    ashlar_snapshot_get_mesh(snapshot, chunk, &mesh);
    if (!succeeded(ashlar_mesh_get_layout(mesh, &item.layout), error)) return false;
    if (item.layout.index_count == 0) return true;
    ashlar_mesh_info info = {.struct_size = sizeof info};
    ashlar_mesh_get_info(mesh, &info);
    memcpy(item.origin, info.origin, sizeof item.origin);
    item.lod = info.level;
    if (m->count == m->capacity) {
        gpu_mesh *items = realloc(m->items, (2 * m->capacity + 64) * sizeof *items);
        if (!items) return FAIL(error, "out of memory");
        m->items = items;
        m->capacity = 2 * m->capacity + 64;
    }
    m->items[m->count] = item;
    return upload(&m->items[m->count++], mesh, snapshot, error);
}

bool meshes_sync(meshes *m, const ashlar_snapshot *snapshot, ashlar_error *error) {
    ashlar_diff *diff;
    if (!succeeded(ashlar_diff_create(m->shown, snapshot, ASHLAR_SUBJECT_MESHES, &diff), error))
        return false;
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    bool done = true;
    for (size_t i = 0; i < count && done; i++) {
        if (changes[i].kind != ASHLAR_CHANGE_ADDED) drop_at(m, changes[i].chunks.min);
        done = add_at(m, snapshot, changes[i].chunks.min, error);
    }
    ashlar_diff_destroy(diff);
    ashlar_snapshot_retain(snapshot);
    ashlar_snapshot_release(m->shown);
    m->shown = snapshot;
    return done;
}

void meshes_clear(meshes *m) {
    while (m->count > 0) drop(m, m->items);
    free(m->items);
    ashlar_snapshot_release(m->shown);
    *m = (meshes){0};
}
