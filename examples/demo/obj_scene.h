/* A scene from the triangles of an OBJ file. */
#ifndef EXAMPLES_DEMO_OBJ_SCENE_H
#define EXAMPLES_DEMO_OBJ_SCENE_H

#include "demo/options.h"

#include <ashlar/edit.h>

/* Voxelizes the options' scene about the origin. What the library refuses, the commit reports. */
bool obj_scene_build(ashlar_edit *edit, const options *o, ashlar_error *error);

#endif
