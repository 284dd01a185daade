/* A snapshot's meshes as binary glTF 2.0. */
#ifndef EXAMPLES_COMMON_GLTF_H
#define EXAMPLES_COMMON_GLTF_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

/* Writes a node for each published mesh, with a primitive for each render pass. Vertices have their
 * material's colour, darkened by the mesh's shading. A cell is one unit, and the world must be
 * Y-up. */
bool gltf_save(const ashlar_snapshot *snapshot, const char *scene_name, const char *path,
               size_t *out_triangles, ashlar_error *error);

#endif
