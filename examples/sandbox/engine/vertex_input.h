/* How a vertex shader reads each of Ashlar's vertex formats. */
#ifndef SANDBOX_ENGINE_VERTEX_INPUT_H
#define SANDBOX_ENGINE_VERTEX_INPUT_H

#include "sandbox/engine/gl.h"
#include "sandbox/engine/shaders.h"

#include <ashlar/buffers.h>

enum { FORMAT_COUNT = ASHLAR_BUFFERS_PULLED + 1 };

/* The pieces of a SHADER() that define `ashlar_vertex read_vertex(vec3 eye)`,
 * `uint read_texture_id(ashlar_vertex v)` and `uvec4 read_blend(ashlar_vertex v, out vec4
 * weights)`.
 *
 * The compact formats need the uniforms `encoding`, from the mesh's layout, and `texture_ids`, a
 * table with a row of six for each material. Pulled quads are read from texture unit 0. */
#define VERTEX_INPUT(format) vertex_input_head(format), BUFFERS_GLSL, vertex_input_body(format)
const char *vertex_input_head(ashlar_buffer_format format);
const char *vertex_input_body(ashlar_buffer_format format);

/* These point the attributes of the bound vertex array at the bound GL_ARRAY_BUFFER. A wide one has
 * the vertices, then their lights, and then their blends. Pulled quads have no attributes. */
void vertex_input_describe_wide(size_t vertex_count);
void vertex_input_describe_packed(void);

/* "wide", "packed" or "pulled". */
const char *vertex_input_name(ashlar_buffer_format format);

#endif
