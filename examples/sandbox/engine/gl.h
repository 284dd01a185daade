/* OpenGL 3.3, linked directly. Windows would need a loader here. */
#ifndef SANDBOX_ENGINE_GL_H
#define SANDBOX_ENGINE_GL_H

#include "common/fail.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

/* Compiles and links two shaders, each after `prelude`. */
bool gl_make_program(const char *prelude, const char *vertex, const char *fragment,
                     GLuint *out_program, ashlar_error *error);

/* An offset into a buffer, as OpenGL takes it. */
static inline const void *gl_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
