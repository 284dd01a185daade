/* Choosing the walker's route: a start and a goal whose path shows what the crater changed. */
#ifndef EXAMPLES_DEMO_ROUTE_H
#define EXAMPLES_DEMO_ROUTE_H

#include "demo/camera.h"
#include "demo/walker.h"

typedef struct route {
    double ends[2][3];
    bool found; /* False if no path joins any two visible places, before or after the blast. */
} route;

/* Tries random pairs of visible places, and keeps the best. `snapshots` are from before and after
 * the blast. */
bool route_choose(const walker *w, const ashlar_snapshot *const snapshots[2], const camera *view,
                  route *out_route, ashlar_error *error);

#endif
