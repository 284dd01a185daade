/* Text over the picture. */
#ifndef SANDBOX_ENGINE_HUD_H
#define SANDBOX_ENGINE_HUD_H

#include "sandbox/engine/renderer.h"

/* Its OpenGL objects are freed with the context. */
typedef struct hud {
    GLuint program;
    GLuint vertex_array;
    GLuint buffer;
    int width; /* Of the screen, in the font's pixels. */
    int height;
} hud;

bool hud_open(hud *h, ashlar_error *error);

/* Starts a frame's text, with the crosshair. */
void hud_begin(hud *h, int width, int height);

/* Prints lines of ASCII at the top left, or at the bottom left. */
void hud_print(const hud *h, const char *text, bool at_top);

void hud_print_metrics(const hud *h, const ashlar_world *world, const renderer *r);

#endif
