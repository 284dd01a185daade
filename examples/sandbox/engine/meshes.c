#include "sandbox/engine/meshes.h"

#include "sandbox/engine/vertex_input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void drop(meshes *m, gpu_mesh *item) {
    glDeleteVertexArrays(PART_COUNT, item->vertex_arrays);
    glDeleteBuffers(4, (GLuint[]){item->vertices, item->indices, item->quads, item->sorted_quads});
    glDeleteTextures(1, &item->quad_texture);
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

/* Makes the shared index buffer long enough. */
static bool reserve_shared_indices(meshes *m, size_t quad_count, ashlar_error *error) {
    if (quad_count <= m->shared_quads) return true;
    if (!m->shared_indices) glGenBuffers(1, &m->shared_indices);
    m->shared_quads = 2 * quad_count;
    void *indices =
        map_new_buffer(GL_ARRAY_BUFFER, m->shared_indices, m->shared_quads * 6 * sizeof(uint32_t));
    const ashlar_status status =
        ashlar_quad_write_indices(m->shared_quads, sizeof(uint32_t), indices);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return succeeded(status, error);
}

/* Creates the wide part, and maps its buffers into `to`, whose capacities are set. */
static void open_wide_part(gpu_mesh *item, ashlar_buffers *to) {
    const size_t count = to->vertex_capacity;
    const size_t vertex_bytes =
        count * (sizeof *to->vertices + sizeof *to->lights + sizeof *to->blends);
    const size_t index_bytes = to->index_capacity * sizeof(uint32_t);
    glGenVertexArrays(1, &item->vertex_arrays[WIDE_PART]);
    glBindVertexArray(item->vertex_arrays[WIDE_PART]);
    glGenBuffers(1, &item->vertices);
    glGenBuffers(1, &item->indices);
    to->vertices = map_new_buffer(GL_ARRAY_BUFFER, item->vertices, vertex_bytes);
    to->lights = (void *)(to->vertices + count);
    to->blends = (void *)(to->lights + count);
    to->indices = map_new_buffer(GL_ELEMENT_ARRAY_BUFFER, item->indices, index_bytes);
    vertex_input_describe_wide(count);
    item->bytes += vertex_bytes + index_bytes;
}

/* The same for the compact part. */
static void open_compact_part(const meshes *m, gpu_mesh *item, ashlar_buffers *to) {
    glGenVertexArrays(1, &item->vertex_arrays[COMPACT_PART]);
    glBindVertexArray(item->vertex_arrays[COMPACT_PART]);
    glGenBuffers(1, &item->quads);
    to->quads = map_new_buffer(GL_ARRAY_BUFFER, item->quads, to->quad_bytes);
    if (m->format == ASHLAR_BUFFERS_PACKED) {
        vertex_input_describe_packed();
    } else {
        glGenTextures(1, &item->quad_texture);
        glBindTexture(GL_TEXTURE_BUFFER, item->quad_texture);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, item->quads);
    }
    item->bytes += to->quad_bytes;
}

static void unmap(GLuint buffer) {
    if (!buffer) return;
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

static bool upload(meshes *m, gpu_mesh *item, const ashlar_mesh *mesh,
                   const ashlar_snapshot *snapshot, ashlar_error *error) {
    const ashlar_buffer_layout *layout = &item->layout;
    const bool is_wide = m->format == ASHLAR_BUFFERS_WIDE;
    const uint32_t quad_count = is_wide ? 0 : layout->quad_count;
    const uint32_t quad_size = m->format == ASHLAR_BUFFERS_PACKED ? 4 * sizeof(ashlar_packed_vertex)
                                                                  : layout->pulled_quad_size;
    for (int pass = 0; pass <= ASHLAR_MESH_PASSES; pass++) {
        item->index_starts[WIDE_PART][pass] =
            is_wide ? layout->index_starts[pass] : layout->free_index_starts[pass];
        item->index_starts[COMPACT_PART][pass] = is_wide ? 0 : 6 * layout->quad_starts[pass];
    }
    ashlar_buffers to = {.struct_size = sizeof to,
                         .format = m->format,
                         .flags = m->flags,
                         .vertex_capacity =
                             is_wide ? layout->vertex_count : layout->free_vertex_count,
                         .index_capacity = is_wide ? layout->index_count : layout->free_index_count,
                         .quad_bytes = quad_count * quad_size};
    if (!reserve_shared_indices(m, quad_count, error)) return false;
    if (to.index_capacity > 0) open_wide_part(item, &to);
    if (to.quad_bytes > 0) open_compact_part(m, item, &to);
    const ashlar_status status = ashlar_mesh_write_buffers(mesh, snapshot, &to, error);
    unmap(item->vertices);
    unmap(item->indices);
    unmap(item->quads);
    return status == ASHLAR_OK;
}

static bool add_at(meshes *m, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                   ashlar_error *error) {
    const ashlar_mesh *mesh;
    ashlar_snapshot_get_mesh(snapshot, chunk, &mesh);
    gpu_mesh item = {
        .mesh = mesh, .layout = {.struct_size = sizeof item.layout}, .sorted_for = {INFINITY}};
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
    return upload(m, &m->items[m->count++], mesh, snapshot, error);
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

/* Wide indices are rewritten in place. Compact quads get a buffer in place of the shared one. */
static ashlar_status sort_part(gpu_mesh *item, mesh_part part, ashlar_geometry geometry,
                               const double eye[3]) {
    const uint32_t *starts = &item->index_starts[part][ASHLAR_PASS_TRANSLUCENT];
    const size_t count = starts[2] - starts[0];
    const size_t bytes = count * sizeof(uint32_t);
    if (count == 0) return ASHLAR_OK;
    void *indices;
    if (part == COMPACT_PART) {
        if (!item->sorted_quads) glGenBuffers(1, &item->sorted_quads);
        indices = map_new_buffer(GL_ARRAY_BUFFER, item->sorted_quads, bytes);
    } else {
        glBindBuffer(GL_ARRAY_BUFFER, item->indices);
        indices = glMapBufferRange(GL_ARRAY_BUFFER, (GLintptr)(starts[0] * sizeof(uint32_t)),
                                   (GLsizeiptr)bytes, GL_MAP_WRITE_BIT);
    }
    const ashlar_sort_options options = {
        .struct_size = sizeof options, .geometry = geometry, .flags = ASHLAR_SORT_ACROSS_PASSES};
    const ashlar_status status =
        ashlar_mesh_sort_indices(item->mesh, eye, &options, indices, count);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return status;
}

bool meshes_sort(const meshes *m, gpu_mesh *item, const double eye[3], ashlar_error *error) {
    double local[3];
    double moved = 0;
    double away = 0;
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = eye[axis] - item->origin[axis];
        moved += fabs(local[axis] - item->sorted_for[axis]);
        away += fmax(fmax(item->layout.bounds_min[axis] - local[axis],
                          local[axis] - item->layout.bounds_max[axis]),
                     0);
    }
    /* The farther away a mesh is, the less its order changes. */
    if (moved < (1 + away) / 4) return true;
    memcpy(item->sorted_for, local, sizeof local);
    const bool is_wide = m->format == ASHLAR_BUFFERS_WIDE;
    return succeeded(sort_part(item, COMPACT_PART, ASHLAR_GEOMETRY_QUADS, local), error) &&
           succeeded(sort_part(item, WIDE_PART,
                               is_wide ? ASHLAR_GEOMETRY_ALL : ASHLAR_GEOMETRY_FREE, local),
                     error);
}

size_t meshes_draw(const meshes *m, const gpu_mesh *item, mesh_part part, ashlar_pass first,
                   uint32_t count, GLint encoding) {
    const uint32_t *starts = &item->index_starts[part][first];
    const uint32_t index_count = starts[count] - starts[0];
    if (index_count == 0) return 0;
    glUniform1ui(encoding, item->layout.encoding);
    glBindVertexArray(item->vertex_arrays[part]);
    glBindTexture(GL_TEXTURE_BUFFER, item->quad_texture);
    uint32_t start = starts[0];
    if (part == COMPACT_PART) {
        const bool is_sorted = first >= ASHLAR_PASS_TRANSLUCENT && item->sorted_quads;
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, is_sorted ? item->sorted_quads : m->shared_indices);
        if (is_sorted) start -= item->index_starts[part][ASHLAR_PASS_TRANSLUCENT];
    }
    glDrawElements(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_INT,
                   gl_offset(start * sizeof(uint32_t)));
    return index_count / 3;
}

void meshes_clear(meshes *m) {
    while (m->count > 0) drop(m, m->items);
    if (m->shared_indices) glDeleteBuffers(1, &m->shared_indices);
    free(m->items);
    ashlar_snapshot_release(m->shown);
    *m = (meshes){0};
}
