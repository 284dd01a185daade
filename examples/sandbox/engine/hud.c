#include "sandbox/engine/hud.h"

#include <stdio.h>

#include <stb_easy_font.h>

enum { MAX_QUADS = 8192, MARGIN = 6 };

/* As stb_easy_font writes it. */
typedef struct glyph_vertex {
    float x, y, z;
    uint8_t color[4];
} glyph_vertex;

static const char VERTEX[] =
    "layout(location = 0) in vec2 position; uniform vec2 screen;\n"
    "void main() { gl_Position = vec4((position / screen - 0.5) * vec2(2, -2), 0, 1); }\n";

static const char FRAGMENT[] = "uniform vec4 color; out vec4 pixel;\n"
                               "void main() { pixel = color; }\n";

bool hud_open(hud *h, ashlar_error *error) {
    glGenVertexArrays(1, &h->vertex_array);
    glGenBuffers(1, &h->buffer);
    glBindVertexArray(h->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, h->buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return gl_make_program(SHADER(VERTEX), SHADER(FRAGMENT), &h->program, error);
}

static void draw_quads(const hud *h, const glyph_vertex *quads, int count, float gray,
                       float alpha) {
    static const int corners[6] = {0, 1, 2, 0, 2, 3};
    static float points[6 * MAX_QUADS][2];
    for (int i = 0; i < 6 * count; i++) {
        points[i][0] = quads[i / 6 * 4 + corners[i % 6]].x;
        points[i][1] = quads[i / 6 * 4 + corners[i % 6]].y;
    }
    glBufferData(GL_ARRAY_BUFFER, 6 * count * (GLsizeiptr)sizeof *points, points, GL_STREAM_DRAW);
    glUniform4f(glGetUniformLocation(h->program, "color"), gray, gray, gray, alpha);
    glDrawArrays(GL_TRIANGLES, 0, 6 * count);
}

static void draw_rectangle(const hud *h, int left, int top, int width, int height, float gray) {
    glyph_vertex quad[4];
    for (int i = 0; i < 4; i++) {
        quad[i] = (glyph_vertex){.x = (float)(left + (i == 1 || i == 2 ? width : 0)),
                                 .y = (float)(top + (i >= 2 ? height : 0))};
    }
    draw_quads(h, quad, 1, gray, 0.55F);
}

void hud_begin(hud *h, int width, int height) {
    const int scale = 1 + height / 800;
    h->width = width / scale;
    h->height = height / scale;
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glUseProgram(h->program);
    glUniform2f(glGetUniformLocation(h->program, "screen"), (float)width / (float)scale,
                (float)height / (float)scale);
    glBindVertexArray(h->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, h->buffer);
    draw_rectangle(h, h->width / 2 - 5, h->height / 2, 11, 1, 1);
    draw_rectangle(h, h->width / 2, h->height / 2 - 5, 1, 11, 1);
}

void hud_print(const hud *h, const char *text, bool at_top) {
    static glyph_vertex quads[4 * MAX_QUADS];
    char *letters = (char *)text; /* The font only reads them. */
    const int height = stb_easy_font_height(letters) + MARGIN;
    const int top = at_top ? MARGIN : h->height - MARGIN - height;
    draw_rectangle(h, MARGIN, top, stb_easy_font_width(letters) + 2 * MARGIN, height, 0.05F);
    const int count = stb_easy_font_print(2 * MARGIN, (float)(top + MARGIN - 1), letters, NULL,
                                          quads, sizeof quads);
    draw_quads(h, quads, count, 1, 1);
}

void hud_print_metrics(const hud *h, const ashlar_world *world, const renderer *r) {
    ashlar_world_metrics m = {.struct_size = sizeof m};
    ashlar_world_get_metrics(world, &m);
    unsigned at_lod[ASHLAR_MAX_LEVEL + 1] = {0};
    size_t gpu_bytes = 0;
    for (size_t i = 0; i < r->meshes.count; i++) {
        at_lod[r->meshes.items[i].lod]++;
        gpu_bytes += r->meshes.items[i].bytes;
    }
    char text[512];
    snprintf(text, sizeof text,
             "%u chunks, %.0f%% unknown, %u unsaved, %.1f MiB\n"
             "%u + %u + %u meshes by level, %.1f MiB on the GPU, %zu triangles drawn\n"
             "%u loads and %u jobs to do, the oldest for %.0f ms\n"
             "median rebuild: mesh %.2f ms, navigation %.2f ms",
             m.wanted_chunks, 100 * m.unknown_share, m.unsaved_chunks,
             (double)m.resident_bytes / (1 << 20), at_lod[0], at_lod[1], at_lod[2],
             (double)gpu_bytes / (1 << 20), r->triangles_drawn, m.loads_queued, m.jobs_left,
             1000 * m.dirty_age, 1000 * m.mesh_rebuild.p50, 1000 * m.navigation_rebuild.p50);
    hud_print(h, text, true);
}
