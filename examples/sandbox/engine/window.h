/* The window, its OpenGL context, the keyboard and the mouse. */
#ifndef SANDBOX_ENGINE_WINDOW_H
#define SANDBOX_ENGINE_WINDOW_H

#include "common/fail.h"
#include "sandbox/engine/view.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
} window;

/* Call window_close() after a failure too. */
bool window_open(window *w, int width, int height, ashlar_error *error);

controls window_read_controls(void);

void window_close(window *w);

#endif
