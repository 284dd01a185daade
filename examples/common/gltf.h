/* A snapshot's meshes as binary glTF 2.0. */
#ifndef EXAMPLES_COMMON_GLTF_H
#define EXAMPLES_COMMON_GLTF_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

/* Writes a node for each published mesh, and a primitive for each of its passes. Vertices have
 * their material's colour, darkened by their shade. A cell is one unit, and Y must be up. */
bool gltf_save(const ashlar_snapshot *snapshot, const char *scene_name, const char *path,
               size_t *out_triangles, ashlar_error *error);

#endif
