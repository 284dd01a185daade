/* The demo's world: Y up, with a scene in a background of air. */
#ifndef EXAMPLES_DEMO_SCENE_H
#define EXAMPLES_DEMO_SCENE_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

struct options;

/* A scene's own material ids are lower than these. */
enum { MATERIAL_SOOT = ASHLAR_VOX_COLORS, MATERIAL_EMBER, MATERIAL_COUNT };

typedef struct scene {
    ashlar_world *world; /* The caller destroys it, even after a failure. */
    ashlar_box cells;    /* The bounds of the scene; one cell if it is empty. */
    bool empty;
} scene;

/* Loads the options' .vox file, mesh or saved world, or generates a landscape if there is none. */
bool scene_create(const struct options *o, scene *out_scene, ashlar_error *error);

#endif
