/* The published meshes, mirrored on the GPU. */
#ifndef SANDBOX_ENGINE_MESHES_H
#define SANDBOX_ENGINE_MESHES_H

#include "sandbox/engine/gl.h"

#include <ashlar/ashlar.h>

typedef struct gpu_mesh {
    int32_t origin[3];
    uint32_t lod;
    ashlar_buffer_layout layout;
    GLuint vertex_array;
    GLuint buffers[2]; /* Vertices, then indices. */
    double distance;   /* From the eye. The renderer sets it, and sorts by it. */
} gpu_mesh;

/* All zeros is empty. */
typedef struct meshes {
    const ashlar_snapshot *shown;
    gpu_mesh *items; /* In any order. */
    size_t count;
    size_t capacity;
} meshes;

/* Brings the GPU's meshes from the `shown` snapshot up to `snapshot`. It applies all changes at
 * once, because spreading them over frames would show half of an edit. */
bool meshes_sync(meshes *m, const ashlar_snapshot *snapshot, ashlar_error *error);

void meshes_clear(meshes *m);

#endif
