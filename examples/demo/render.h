/* Rendering a snapshot with raycasts. */
#ifndef EXAMPLES_DEMO_RENDER_H
#define EXAMPLES_DEMO_RENDER_H

#include "demo/camera.h"
#include "demo/picture.h"

/* Fills `target`, and adds the number of rays that it cast to `ray_count`. Shadows also fall on an
 * unseen floor at `floor_height`. */
bool render(const ashlar_snapshot *snapshot, const camera *view, double floor_height,
            const picture *target, uint64_t *ray_count, ashlar_error *error);

#endif
