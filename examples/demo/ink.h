/* Drawing a walker's trail and its ends over a finished picture. */
#ifndef EXAMPLES_DEMO_INK_H
#define EXAMPLES_DEMO_INK_H

#include "demo/errand.h"
#include "demo/picture.h"

/* The trail may be empty. Where the scene hides the walker, it is faint. */
bool ink_trail(const trail *t, const errand *e, const walker *w, const ashlar_snapshot *snapshot,
               const camera *view, const picture *target, ashlar_error *error);

#endif
