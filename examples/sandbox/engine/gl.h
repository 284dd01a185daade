/* OpenGL 3.3, linked directly. Windows would need a loader here. */
#ifndef SANDBOX_ENGINE_GL_H
#define SANDBOX_ENGINE_GL_H

#include "common/fail.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

/* The source of a shader, from its pieces. */
#define SHADER(...) ((const char *const[]){"#version 330 core\n", __VA_ARGS__, NULL})

/* Compiles and links two SHADER()s. */
bool gl_make_program(const char *const *vertex, const char *const *fragment, GLuint *out_program,
                     ashlar_error *error);

/* An offset into a buffer, as OpenGL takes it. */
static inline const void *gl_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
