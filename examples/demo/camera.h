/* A pinhole camera that looks down on a scene from the front right. */
#ifndef EXAMPLES_DEMO_CAMERA_H
#define EXAMPLES_DEMO_CAMERA_H

#include "common/fail.h"
#include "demo/vec3.h"

#include <ashlar/ashlar.h>

typedef struct camera {
    vec3 eye;
    vec3 forward;
    vec3 right; /* From the centre of the view to its edge, at unit distance. */
    vec3 up;    /* Likewise. */
} camera;

/* Places the camera as near as it can be with every solid cell in view. `aspect` is width over
 * height. */
bool camera_frame(const ashlar_snapshot *snapshot, double aspect, camera *out_view,
                  ashlar_error *error);

/* The ray through a point of the view, from (0, 0) at the top left to (1, 1). */
ashlar_ray camera_ray(const camera *view, double across, double down);

/* Projects a point to the same coordinates. Returns false if it is out of view. */
bool camera_project(const camera *view, vec3 point, double *out_across, double *out_down);

/* Whether the camera has a clear line of sight to a point. */
bool camera_sees(const camera *view, const ashlar_snapshot *snapshot, vec3 point);

#endif
