/* Choosing a start and a goal whose path shows what the crater did. */
#ifndef EXAMPLES_DEMO_ERRAND_H
#define EXAMPLES_DEMO_ERRAND_H

#include "demo/camera.h"
#include "demo/walker.h"

typedef struct errand {
    double ends[2][3];
    bool found; /* False if no two places in view are joined, before or after. */
} errand;

/* Tries pairs of places that are in view in both snapshots, which are from before and after. */
bool errand_choose(const walker *w, const ashlar_snapshot *const snapshots[2], const camera *view,
                   errand *out_errand, ashlar_error *error);

#endif
