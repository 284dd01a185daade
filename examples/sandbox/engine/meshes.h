/* The published meshes, mirrored on the GPU. */
#ifndef SANDBOX_ENGINE_MESHES_H
#define SANDBOX_ENGINE_MESHES_H

#include "sandbox/engine/gl.h"

#include <ashlar/ashlar.h>

/* A mesh is drawn in two parts: its wide vertices, and its quads if they have a compact format. */
typedef enum mesh_part { WIDE_PART, COMPACT_PART, PART_COUNT } mesh_part;

typedef struct gpu_mesh {
    const ashlar_mesh *mesh; /* The shown snapshot keeps it alive. */
    int32_t origin[3];
    uint32_t lod;
    ashlar_buffer_layout layout;
    uint32_t index_starts[PART_COUNT][ASHLAR_MESH_PASSES + 1];
    GLuint vertex_arrays[PART_COUNT];
    GLuint vertices, indices, quads;
    GLuint quad_texture;  /* Through which a shader fetches pulled quads. */
    GLuint sorted_quads;  /* The indices of its blended compact quads, from back to front. */
    double sorted_for[3]; /* The eye that its blended faces were last sorted for. */
    size_t bytes;
    double distance; /* From the eye. The renderer sets it, and sorts by it. */
} gpu_mesh;

/* All zeros is empty. Set `format` and `flags` while it is. */
typedef struct meshes {
    ashlar_buffer_format format;
    uint32_t flags; /* For ashlar_buffers. */
    const ashlar_snapshot *shown;
    gpu_mesh *items; /* In any order. */
    size_t count;
    size_t capacity;
    GLuint shared_indices;
    size_t shared_quads; /* How many those can draw. */
} meshes;

/* Brings the GPU's meshes from the `shown` snapshot up to `snapshot`. It applies all changes at
 * once, because spreading them over frames would show half of an edit. */
bool meshes_sync(meshes *m, const ashlar_snapshot *snapshot, ashlar_error *error);

/* Sorts a mesh's blended faces for an eye in world cells, unless that has hardly moved. */
bool meshes_sort(const meshes *m, gpu_mesh *item, const double eye[3], ashlar_error *error);

/* Draws `count` passes of a part, from `first` on, and returns the number of triangles. The program
 * in use must read the part's format, and `encoding` is the location of that uniform. */
size_t meshes_draw(const meshes *m, const gpu_mesh *item, mesh_part part, ashlar_pass first,
                   uint32_t count, GLint encoding);

void meshes_clear(meshes *m);

#endif
