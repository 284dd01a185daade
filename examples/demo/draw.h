/* Drawing a walker's trail, start and goal over a rendered picture. */
#ifndef EXAMPLES_DEMO_DRAW_H
#define EXAMPLES_DEMO_DRAW_H

#include "demo/picture.h"
#include "demo/route.h"

/* The trail may be empty. It is drawn faint where the scene hides the walker. */
bool draw_trail(const trail *t, const route *r, const walker *w, const ashlar_snapshot *snapshot,
                const camera *view, const picture *target, ashlar_error *error);

#endif
