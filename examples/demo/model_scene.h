/* A scene from the triangles of a mesh file. */
#ifndef EXAMPLES_DEMO_MODEL_SCENE_H
#define EXAMPLES_DEMO_MODEL_SCENE_H

#include "demo/options.h"

#include <ashlar/edit.h>

/* Voxelizes the options' scene about the origin. What the library refuses, the commit reports. */
bool model_scene_build(ashlar_edit *edit, const options *o, ashlar_error *error);

#endif
