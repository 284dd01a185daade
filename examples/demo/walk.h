/* The demo's pathfinding: one route, planned and walked both before and after the blast. */
#ifndef EXAMPLES_DEMO_WALK_H
#define EXAMPLES_DEMO_WALK_H

#include "demo/picture.h"
#include "demo/route.h"

typedef struct walk {
    walker walker;
    const ashlar_snapshot *snapshots[2]; /* Borrowed, as is the view. */
    const camera *view;
    route route;
    ashlar_path *paths[2];
    trail trails[2];
} walk;

/* Chooses a route, plans and walks it, and prints each step. `w` must be zeroed, except for its
 * walker. */
bool walk_run(walk *w, const ashlar_snapshot *before, const ashlar_snapshot *after,
              const camera *view, ashlar_error *error);

bool walk_draw(const walk *w, const picture *before, const picture *after, ashlar_error *error);

void walk_free(walk *w);

#endif
