/* The published meshes, mirrored on the GPU. */
#ifndef SANDBOX_ENGINE_MESHES_H
#define SANDBOX_ENGINE_MESHES_H

#include "sandbox/engine/gl.h"

#include <ashlar/ashlar.h>

typedef struct gpu_mesh {
    int32_t origin[3];
    uint32_t level;
    ashlar_buffer_layout layout;
    GLuint vertex_array;
    GLuint buffers[2]; /* Vertices, then indices. */
    double distance;   /* The renderer's, to sort by. */
} gpu_mesh;

/* All zeros is empty. */
typedef struct meshes {
    const ashlar_snapshot *shown;
    gpu_mesh *items; /* In any order. */
    size_t count;
    size_t capacity;
} meshes;

/* Uploads and drops what differs between the snapshot that is shown and `snapshot`. All of it
 * goes in one frame, or the renderer would show half of an edit. */
bool meshes_follow(meshes *m, const ashlar_snapshot *snapshot, ashlar_error *error);

void meshes_clear(meshes *m);

#endif
