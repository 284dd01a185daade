#include "sandbox/engine/window.h"

static const double RADIANS_PER_PIXEL = 0.0025;

bool window_open(window *w, int width, int height, ashlar_error *error) {
    *w = (window){0};
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return FAIL(error, "no display: %s", SDL_GetError());
    /* With no display SDL falls back on this driver, where nobody could see the game or quit it. */
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) return FAIL(error, "no display");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    w->handle = SDL_CreateWindow("Ashlar", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                 height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (w->handle) w->context = SDL_GL_CreateContext(w->handle);
    if (!w->context) return FAIL(error, "no window with OpenGL 3.3: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    return true;
}

static void read_key(SDL_Scancode key, controls *c) {
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) c->slot = (int)key - SDL_SCANCODE_1 + 1;
    c->jump |= key == SDL_SCANCODE_SPACE; /* A short tap may be released within one frame. */
    c->blast |= key == SDL_SCANCODE_Q;
    c->shoot |= key == SDL_SCANCODE_F;
    c->skip_time |= key == SDL_SCANCODE_T;
    c->use |= key == SDL_SCANCODE_E;
    c->toggle_lods ^= key == SDL_SCANCODE_L;
    c->toggle_metrics ^= key == SDL_SCANCODE_M;
    c->quit |= key == SDL_SCANCODE_ESCAPE;
}

controls window_read_controls(void) {
    controls c = {0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            c.quit = true;
        } else if (event.type == SDL_KEYDOWN && !event.key.repeat) {
            read_key(event.key.keysym.scancode, &c);
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            c.dig |= event.button.button == SDL_BUTTON_LEFT;
            c.build |= event.button.button == SDL_BUTTON_RIGHT;
        } else if (event.type == SDL_MOUSEWHEEL) {
            c.scroll -= event.wheel.y;
        } else if (event.type == SDL_MOUSEMOTION) {
            c.turn += event.motion.xrel * RADIANS_PER_PIXEL;
            c.tilt -= event.motion.yrel * RADIANS_PER_PIXEL;
        }
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    c.forward = held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S];
    c.right = held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A];
    c.jump |= held[SDL_SCANCODE_SPACE];
    const Uint32 buttons = SDL_GetMouseState(NULL, NULL);
    c.digging = c.dig || buttons & SDL_BUTTON_LMASK;
    c.building = c.build || buttons & SDL_BUTTON_RMASK;
    c.run = held[SDL_SCANCODE_LSHIFT] || held[SDL_SCANCODE_RSHIFT];
    return c;
}

void window_close(window *w) {
    if (w->context) SDL_GL_DeleteContext(w->context);
    if (w->handle) SDL_DestroyWindow(w->handle);
    SDL_Quit();
}
