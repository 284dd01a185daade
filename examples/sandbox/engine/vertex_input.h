/* How a vertex shader reads each of Ashlar's vertex formats. */
#ifndef SANDBOX_ENGINE_VERTEX_INPUT_H
#define SANDBOX_ENGINE_VERTEX_INPUT_H

#include "sandbox/engine/gl.h"

#include <ashlar/buffers.h>

enum { FORMAT_COUNT = ASHLAR_BUFFERS_PULLED + 1 };

/* The text of ashlar/buffers.glsl. */
extern const char BUFFERS_GLSL[];

/* The pieces of a SHADER() that define `ashlar_vertex read_vertex(vec3 eye)` and
 * `uint read_texture_id(ashlar_vertex v)`.
 *
 * The compact formats need the uniforms `encoding`, from the mesh's layout, and `texture_ids`, a
 * table with a row of six for each material. Pulled quads are read from texture unit 0. */
#define VERTEX_INPUT(format) vertex_input_head(format), BUFFERS_GLSL, vertex_input_body(format)
const char *vertex_input_head(ashlar_buffer_format format);
const char *vertex_input_body(ashlar_buffer_format format);

/* Points the attributes of the bound vertex array at the bound GL_ARRAY_BUFFER. */
void vertex_input_describe(ashlar_buffer_format format);

/* "wide", "packed" or "pulled". */
const char *vertex_input_name(ashlar_buffer_format format);

#endif
