#include "sandbox/engine/vertex_input.h"

static const char WIDE_HEAD[] = "layout(location = 0) in vec3 position;\n"
                                "layout(location = 1) in vec3 normal;\n"
                                "layout(location = 2) in vec2 uv;\n"
                                "layout(location = 3) in uint texture_id;\n"
                                "layout(location = 4) in uint material;\n"
                                "layout(location = 5) in float ambience;\n"
                                "layout(location = 6) in vec4 channels;\n"
                                "layout(location = 7) in uvec4 blend_materials;\n"
                                "layout(location = 8) in vec4 blend_weights;\n";

static const char WIDE_BODY[] = "ashlar_vertex read_vertex(vec3 eye) {\n"
                                "    return ashlar_vertex(position, normal, uv, material, 0u, "
                                "ambience, channels);\n"
                                "}\n"
                                "uint read_texture_id(ashlar_vertex v) { return texture_id; }\n"
                                "uvec4 read_blend(ashlar_vertex v, out vec4 weights) {\n"
                                "    weights = blend_weights;\n"
                                "    return blend_materials;\n"
                                "}\n";

#define COMPACT_UNIFORMS                                                                           \
    "uniform uint encoding; uniform usampler2D texture_ids;\n"                                     \
    "uint read_texture_id(ashlar_vertex v) {\n"                                                    \
    "    return texelFetch(texture_ids, ivec2(v.face, v.material), 0).x;\n"                        \
    "}\n"                                                                                          \
    "uvec4 read_blend(ashlar_vertex v, out vec4 weights) {\n"                                      \
    "    weights = vec4(1, 0, 0, 0);\n"                                                            \
    "    return uvec4(v.material);\n"                                                              \
    "}\n"

static const char PACKED_HEAD[] = "layout(location = 0) in uvec3 words;\n";

static const char PACKED_BODY[] = COMPACT_UNIFORMS
    "ashlar_vertex read_vertex(vec3 eye) { return ashlar_unpack_vertex(encoding, words, eye); }\n";

static const char PULLED_HEAD[] = "uniform usamplerBuffer quads;\n"
                                  "#define ASHLAR_FETCH(index) texelFetch(quads, index).x\n";

static const char PULLED_BODY[] =
    COMPACT_UNIFORMS "ashlar_vertex read_vertex(vec3 eye) {\n"
                     "    return ashlar_pull_vertex(encoding, 0, gl_VertexID, eye);\n"
                     "}\n";

static const struct {
    const char *name, *head, *body;
} FORMATS[FORMAT_COUNT] = {[ASHLAR_BUFFERS_WIDE] = {"wide", WIDE_HEAD, WIDE_BODY},
                           [ASHLAR_BUFFERS_PACKED] = {"packed", PACKED_HEAD, PACKED_BODY},
                           [ASHLAR_BUFFERS_PULLED] = {"pulled", PULLED_HEAD, PULLED_BODY}};

const char *vertex_input_head(ashlar_buffer_format format) {
    return FORMATS[format].head;
}

const char *vertex_input_body(ashlar_buffer_format format) {
    return FORMATS[format].body;
}

const char *vertex_input_name(ashlar_buffer_format format) {
    return FORMATS[format].name;
}

void vertex_input_describe_wide(size_t vertex_count) {
    const GLsizei size = sizeof(ashlar_vertex);
#define FIELD(name) gl_offset(offsetof(ashlar_vertex, name))
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, size, FIELD(position));
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, size, FIELD(normal));
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, size, FIELD(uv));
    glVertexAttribIPointer(3, 1, GL_UNSIGNED_INT, size, FIELD(texture));
    glVertexAttribIPointer(4, 1, GL_UNSIGNED_SHORT, size, FIELD(material));
    glVertexAttribPointer(5, 1, GL_UNSIGNED_BYTE, GL_TRUE, size, FIELD(ambient));
#undef FIELD
    const size_t lights = vertex_count * sizeof(ashlar_vertex);
    const size_t blends = lights + vertex_count * sizeof(ashlar_vertex_light);
    const GLsizei blend_size = sizeof(ashlar_vertex_blend);
    glVertexAttribPointer(6, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, gl_offset(lights));
    glVertexAttribIPointer(7, 4, GL_UNSIGNED_SHORT, blend_size, gl_offset(blends));
    glVertexAttribPointer(8, 4, GL_UNSIGNED_BYTE, GL_TRUE, blend_size,
                          gl_offset(blends + offsetof(ashlar_vertex_blend, weights)));
    for (GLuint attribute = 0; attribute < 9; attribute++) glEnableVertexAttribArray(attribute);
}

void vertex_input_describe_packed(void) {
    glVertexAttribIPointer(0, 3, GL_UNSIGNED_INT, sizeof(ashlar_packed_vertex), NULL);
    glEnableVertexAttribArray(0);
}
