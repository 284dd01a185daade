/* Blasting a crater where it will be seen. */
#ifndef EXAMPLES_DEMO_CRATER_H
#define EXAMPLES_DEMO_CRATER_H

#include "demo/camera.h"
#include "demo/scene.h"

typedef struct crater {
    double center[3];
    double radius; /* 0 if there is nothing in view to blast. */
} crater;

/* Chooses a radius that suits the scene, and the position where the crater is most visible. */
bool crater_aim(const scene *s, const ashlar_snapshot *snapshot, const camera *view,
                crater *out_crater, ashlar_error *error);

/* Carves the crater and scorches its walls, in one edit. `snapshot` must be the world's latest. */
bool crater_blast(const crater *c, ashlar_world *world, const ashlar_snapshot *snapshot,
                  ashlar_error *error);

#endif
