/* --save and --open. Each prints "hash" and the content hash of the world on a line of its own. */
#ifndef EXAMPLES_DEMO_SAVING_H
#define EXAMPLES_DEMO_SAVING_H

#include "demo/scene.h"

/* Replaces any world that is in the folder. */
bool saving_save(const ashlar_world *world, const char *path, ashlar_error *error);

/* Loads a save into the scene's world, which must be new, and finds its bounds. */
bool saving_open(scene *s, const char *path, ashlar_error *error);

#endif
