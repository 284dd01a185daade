/* A scene from the triangles of a mesh file. */
#ifndef EXAMPLES_DEMO_MODEL_SCENE_H
#define EXAMPLES_DEMO_MODEL_SCENE_H

#include "demo/options.h"

#include <ashlar/edit.h>

/* Voxelizes the options' mesh file, centred on the origin. The library's own errors are reported by
 * the edit's commit. */
bool model_scene_build(ashlar_edit *edit, const options *o, ashlar_error *error);

#endif
