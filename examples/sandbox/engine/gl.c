#include "sandbox/engine/gl.h"

static bool attach(GLuint program, GLenum stage, const char *const *pieces, ashlar_error *error) {
    const GLuint shader = glCreateShader(stage);
    GLsizei count = 0;
    while (pieces[count]) count++;
    glShaderSource(shader, count, pieces, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) glGetShaderInfoLog(shader, sizeof error->message, NULL, error->message);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

bool gl_make_program(const char *const *vertex, const char *const *fragment, GLuint *out_program,
                     ashlar_error *error) {
    const GLuint program = *out_program = glCreateProgram();
    if (!attach(program, GL_VERTEX_SHADER, vertex, error) ||
        !attach(program, GL_FRAGMENT_SHADER, fragment, error))
        return false;
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) glGetProgramInfoLog(program, sizeof error->message, NULL, error->message);
    return linked;
}
