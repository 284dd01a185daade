/* The part of the tour that checks ashlar/buffers.glsl. It captures what a vertex shader decodes
 * (transform feedback), in the cases that the game's own meshes lack. */
#include "sandbox/tour/tour.h"

#include "sandbox/engine/vertex_input.h"

#include <stdio.h>
#include <string.h>

typedef struct captured {
    float position[3], normal[3], uv[2], material, ambient, light[4];
} captured;

enum { MAX_VERTICES = 1 << 14, FLOATS = sizeof(captured) / sizeof(float) };

static const char CAPTURE[] =
    "out vec3 a, b; out vec2 c; out float d, e; out vec4 f;\n"
    "void main() {\n"
    "    ashlar_vertex v = read_vertex(vec3(0));\n"
    "    a = v.position; b = v.normal; c = v.uv; d = float(v.material); e = v.ambient;\n"
    "    f = v.light; gl_Position = vec4(0);\n"
    "}\n";

static bool make_capture_program(const char *const *vertex, GLuint *out_program,
                                 ashlar_error *error) {
    if (!gl_make_program(vertex, SHADER("void main() {}\n"), out_program, error)) return false;
    glTransformFeedbackVaryings(*out_program, 6, (const char *[]){"a", "b", "c", "d", "e", "f"},
                                GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(*out_program);
    return true;
}

/* Until end_capture(), what is drawn goes into the transform feedback buffer. */
static void begin_capture(GLuint program) {
    glUseProgram(program);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_TRIANGLES);
}

static bool end_capture(size_t count, captured *out_vertices, ashlar_error *error) {
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)(count * sizeof(captured)),
                       out_vertices);
    const GLenum failure = glGetError();
    return failure == GL_NO_ERROR || FAIL(error, "OpenGL error 0x%x in a capture", failure);
}

typedef struct capture {
    size_t count;
    size_t compact_count; /* Of those, the vertices that came from a compact format. */
    captured vertices[MAX_VERTICES];
} capture;

/* Appends the triangles that one part of a mesh has in one pass. */
static bool capture_part(const meshes *m, const gpu_mesh *item, mesh_part part, ashlar_pass pass,
                         GLuint program, capture *to, ashlar_error *error) {
    begin_capture(program);
    const size_t count =
        3 * meshes_draw(m, item, part, pass, 1, glGetUniformLocation(program, "encoding"));
    if (to->count + count > MAX_VERTICES) return FAIL(error, "too many vertices to capture");
    captured *added = to->vertices + to->count;
    if (!end_capture(count, added, error)) return false;
    to->count += count;
    if (part == COMPACT_PART) to->compact_count += count;
    return true;
}

/* Captures a snapshot's triangles in the order of the wide format: each pass of a mesh has its
 * quads, and then its free geometry. `programs` has one for each format. */
static bool capture_meshes(const ashlar_snapshot *snapshot, ashlar_buffer_format format,
                           const GLuint programs[FORMAT_COUNT], capture *out, ashlar_error *error) {
    meshes m = {.format = format, .flags = ASHLAR_BUFFERS_EXACT};
    out->count = out->compact_count = 0;
    bool passed = meshes_sync(&m, snapshot, error);
    for (size_t i = 0; i < m.count; i++) {
        for (ashlar_pass pass = 0; pass < ASHLAR_MESH_PASSES && passed; pass++) {
            passed =
                capture_part(&m, &m.items[i], COMPACT_PART, pass, programs[format], out, error) &&
                capture_part(&m, &m.items[i], WIDE_PART, pass, programs[ASHLAR_BUFFERS_WIDE], out,
                             error);
        }
    }
    meshes_clear(&m);
    return passed;
}

typedef struct sample {
    ashlar_up up;
    ashlar_mesher mesher;
    uint32_t flags;
    uint32_t lod;
    int32_t floor_side;
} sample;

static const sample SAMPLES[] = {
    {ASHLAR_UP_Z, ASHLAR_MESHER_GREEDY, ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT, 0, 64},
    {ASHLAR_UP_Y, ASHLAR_MESHER_GREEDY, 0, 0, 64},
    {ASHLAR_UP_Y, ASHLAR_MESHER_GREEDY, ASHLAR_MESH_OCCLUSION, 1, 64},
    {ASHLAR_UP_Y, ASHLAR_MESHER_MARCHING_CUBES, ASHLAR_MESH_LIGHT | ASHLAR_MESH_BLEND, 0, 8}};

/* A floor under cubes, glass and a small box that touches no side of its cell. */
static void write_sample(ashlar_edit *edit, int32_t floor_side) {
    enum { FLOOR = 1, PANE, PEBBLE = ASHLAR_LAST_MATERIAL };
    ashlar_material material = {.struct_size = sizeof material, .pass = ASHLAR_PASS_TRANSLUCENT};
    ashlar_edit_set_material(edit, PANE, &material);
    material.box_count = 1;
    material.boxes[0] = (ashlar_material_box){{1, 3, 5}, {14, 10, 8}};
    ashlar_edit_set_material(edit, PEBBLE, &material);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_fill_box(edit, &(ashlar_box){{0, 0, 0}, {floor_side - 1, floor_side - 1, 1}},
                         FLOOR);
    for (int32_t i = 0; i < 21; i++) {
        const int32_t cell[3] = {63 - 3 * i, i * i % 64, i % 2 ? 2 : 3 * i + 3};
        const ashlar_box one = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
        const uint8_t light = (uint8_t)(255 - 12 * i);
        ashlar_edit_set_cell(edit, cell, (ashlar_material_id[]){FLOOR, PANE, PEBBLE}[i % 3]);
        ashlar_edit_write_channel(edit, &one, ASHLAR_CHANNEL_LIGHT, &light, NULL);
    }
}

static bool make_sample(const sample *s, ashlar_snapshot **out_snapshot, ashlar_error *error) {
    const ashlar_mesh_options mesh = {.struct_size = sizeof mesh,
                                      .mesher = s->mesher,
                                      .flags = s->flags,
                                      .span = 64,
                                      .level = s->lod};
    const ashlar_world_options options = {
        .struct_size = sizeof options, .up = s->up, .mesh = &mesh};
    ashlar_world *world;
    ashlar_edit *edit;
    if (ashlar_world_create(&options, &world, error) != ASHLAR_OK) return false;
    ashlar_edit_begin(world, NULL, &edit);
    write_sample(edit, s->floor_side);
    const bool made = ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK &&
                      succeeded(ashlar_world_update(world, NULL, NULL), error) &&
                      succeeded(ashlar_world_take_snapshot(world, out_snapshot), error);
    ashlar_world_destroy(world);
    return made;
}

/* Bytes may be converted to floats by a division or by a product, which round differently. */
static bool are_close(const captured *a, const captured *b) {
    float floats[2][FLOATS];
    memcpy(floats[0], a, sizeof floats[0]);
    memcpy(floats[1], b, sizeof floats[1]);
    for (int i = 0; i < FLOATS; i++) {
        if (!(fabsf(floats[0][i] - floats[1][i]) < 1e-6F)) return false;
    }
    return true;
}

static bool check_sample(tour *t, const sample *s, const GLuint programs[FORMAT_COUNT]) {
    static capture wide;
    static capture compact;
    const bool is_smooth = s->mesher == ASHLAR_MESHER_MARCHING_CUBES;
    ashlar_snapshot *snapshot = NULL;
    bool passed = make_sample(s, &snapshot, &t->error) &&
                  capture_meshes(snapshot, ASHLAR_BUFFERS_WIDE, programs, &wide, &t->error);
    for (ashlar_buffer_format format = 1; format < FORMAT_COUNT && passed; format++) {
        passed = capture_meshes(snapshot, format, programs, &compact, &t->error) &&
                 tour_expect(t, compact.count == wide.count, "each format has as many triangles") &&
                 tour_expect(t, compact.compact_count > 0, "the quads are compact") &&
                 tour_expect(t, (compact.compact_count < compact.count) == is_smooth,
                             "only smooth terrain keeps wide vertices");
        for (size_t i = 0; passed && i < wide.count; i++) {
            passed = are_close(&compact.vertices[i], &wide.vertices[i]) ||
                     FAIL(&t->error, "the GLSL decodes %s vertex %zu wrongly",
                          vertex_input_name(format), i);
        }
    }
    ashlar_snapshot_release(snapshot);
    return passed;
}

/* A pulled quad after one word of padding, and then a packed vertex. Vertex i has the light 1 + i,
 * 17 + i, 33 + i and 49 + i. */
static const char FOUR_CHANNELS_HEAD[] =
    "const uint WORDS[7] = uint[](0u, 0u, 0x101u, 0x04030201u, 0x14131211u, 0x24232221u,\n"
    "                             0x34333231u);\n"
    "#define ASHLAR_FETCH(index) WORDS[index]\n";

static const char FOUR_CHANNELS_BODY[] =
    "ashlar_vertex read_vertex(vec3 eye) {\n"
    "    if (gl_VertexID < 4) return ashlar_pull_vertex(0x40600u, 1, gl_VertexID, eye);\n"
    "    return ashlar_unpack_vertex(0u, uvec3(0u, 0u, 0x35251505u), eye);\n"
    "}\n";

static bool check_four_channels(tour *t) {
    GLuint program;
    captured vertices[6];
    if (!make_capture_program(SHADER(FOUR_CHANNELS_HEAD, BUFFERS_GLSL, FOUR_CHANNELS_BODY, CAPTURE),
                              &program, &t->error))
        return false;
    begin_capture(program);
    glBindVertexArray(t->app.renderer.no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 6);
    bool passed = end_capture(6, vertices, &t->error);
    for (int i = 0; i < 5 * 4 && passed; i++)
        passed =
            tour_expect(t, lroundf(255 * vertices[i / 4].light[i % 4]) == 1 + i / 4 + i % 4 * 16,
                        "the GLSL keeps four light channels apart");
    return passed;
}

bool tour_formats(tour *t) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, MAX_VERTICES * sizeof(captured), NULL,
                 GL_STREAM_READ);
    GLuint programs[FORMAT_COUNT];
    for (ashlar_buffer_format format = 0; format < FORMAT_COUNT; format++) {
        if (!make_capture_program(SHADER(VERTEX_INPUT(format), CAPTURE), &programs[format],
                                  &t->error))
            return false;
    }
    for (size_t i = 0; i < sizeof SAMPLES / sizeof *SAMPLES; i++) {
        if (!check_sample(t, &SAMPLES[i], programs)) return false;
    }
    if (!check_four_channels(t)) return false;
    puts("formats  the GLSL decoded packed and pulled quads to the wide vertices");
    return true;
}
