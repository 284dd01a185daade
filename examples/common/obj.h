/* Reading the vertices and faces of a Wavefront OBJ file. Messages name the line, not the path. */
#ifndef EXAMPLES_COMMON_OBJ_H
#define EXAMPLES_COMMON_OBJ_H

#include "common/fail.h"

#include <ashlar/voxelize.h>

enum { OBJ_MAX_CORNERS = 1024 };

typedef struct obj_mesh {
    double *positions; /* x, y and z for each vertex. */
    size_t vertex_count;
    uint32_t *indices; /* Three for each triangle, from 0. */
    size_t triangle_count;
} obj_mesh;

/* A file with no faces is an error. After one, there is nothing to free. */
bool obj_parse(const void *data, size_t size, obj_mesh *out_mesh, ashlar_error *error);
bool obj_read(const char *path, obj_mesh *out_mesh, ashlar_error *error);
void obj_free(obj_mesh *mesh);

/* Whether a path ends in ".obj", in any case. */
bool obj_is_path(const char *path);

/* Borrows the mesh's arrays. */
ashlar_triangle_soup obj_soup(const obj_mesh *mesh);

#endif
