/* The engine and the game, joined by the frame loop. */
#ifndef SANDBOX_APP_H
#define SANDBOX_APP_H

#include "sandbox/engine/hud.h"
#include "sandbox/engine/voxels.h"
#include "sandbox/engine/window.h"
#include "sandbox/game/game.h"

typedef struct app_options {
    const char *vox_path; /* NULL for the generated landscape. */
    const char *save_path;
    int width;
    int height;
    int view_distance;
    ashlar_buffer_format format;
    bool smooth; /* Smooth hills, in place of the landscape of blocks. */
} app_options;

typedef struct app {
    window window;
    renderer renderer;
    hud hud;
    voxels voxels;
    chunk_source chunk_source;
    game game;
    view view;
    bool hide_metrics;
} app;

/* Resumes from the save, if there is one. Call app_close() after a failure too. */
bool app_open(app *a, const app_options *options, ashlar_error *error);

/* Runs one frame, except for drawing. */
bool app_step(app *a, const controls *c, double seconds, ashlar_error *error);

bool app_draw_world(app *a, ashlar_error *error);
void app_draw_hud(app *a);

void app_close(app *a);

#endif
