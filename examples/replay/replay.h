/* The state of a running script, and its verbs. */
#ifndef EXAMPLES_REPLAY_REPLAY_H
#define EXAMPLES_REPLAY_REPLAY_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

#include <stdio.h>

typedef struct replay {
    ashlar_world *world;
    ashlar_edit *edit;         /* Open while fills follow one another. */
    ashlar_snapshot *snapshot; /* Current, but for that edit. */
    char *words;               /* What is left of the line. */
    int32_t last_defined;      /* The highest material that has been defined. */
    bool has_chunks;           /* Some have been loaded. */
    bool has_light;
    FILE *out;
    ashlar_error *error;
} replay;

/* Takes the current snapshot. */
bool replay_refresh(replay *r);
/* Opens an edit that skips unknown cells, unless one is open. */
bool replay_open_edit(replay *r);
/* Ends the open edit, if there is one, and brings the snapshot up to date. */
bool replay_commit(replay *r);
/* Replaces the world with a new one, in which all space is unknown. `light` may be NULL. */
bool replay_create(replay *r, const ashlar_light_options *light);
bool replay_define(replay *r, int32_t id, const ashlar_material *material);
void replay_close(replay *r);

/* Each verb takes all its arguments before it acts, so a bad line prints nothing. */
bool run_world(replay *r);
bool run_shape(replay *r);
bool run_optics(replay *r);
bool run_sky(replay *r);
bool run_chunk(replay *r);
bool run_known(replay *r);
bool run_unload(replay *r);
bool run_fill(replay *r);
bool run_cells(replay *r);
bool run_ray(replay *r);
bool run_sweep(replay *r);
bool run_mesh(replay *r);
bool run_lit(replay *r);
bool run_path(replay *r);
bool run_vox(replay *r);

#endif
