/* One errand, planned and walked both before and after the blast. */
#ifndef EXAMPLES_DEMO_OUTING_H
#define EXAMPLES_DEMO_OUTING_H

#include "demo/errand.h"
#include "demo/picture.h"

typedef struct outing {
    walker walker;
    const ashlar_snapshot *snapshots[2]; /* Borrowed, as is the view. */
    const camera *view;
    errand errand;
    ashlar_path *paths[2];
    trail trails[2];
} outing;

/* Prints each step. `o` is zeroed, but for its walker. */
bool outing_run(outing *o, const ashlar_snapshot *before, const ashlar_snapshot *after,
                const camera *view, ashlar_error *error);

bool outing_draw(const outing *o, const picture *before, const picture *after, ashlar_error *error);

void outing_free(outing *o);

#endif
