#include "common/obj.h"

#include "common/file.h"
#include "common/polygon.h"
#include "common/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    text_reader text;
    char *rest;     /* Of the line in hand. */
    bool continued; /* It ended in a backslash, which joins the next line to it. */
    obj_mesh mesh;
    size_t vertex_capacity;
    size_t triangle_capacity;
    ashlar_error *error;
} parser;

/* Statements that add nothing to the shape of the faces. */
static const char *const ignored[] = {"vt",         "vn",        "vp",     "p",        "l",
                                      "g",          "o",         "s",      "mg",       "mtllib",
                                      "usemtl",     "bevel",     "lod",    "c_interp", "d_interp",
                                      "shadow_obj", "trace_obj", "maplib", "usemap"};

/* Gives `items` room for `count` of `size` bytes. NULL if there is none, and then they are kept. */
static void *make_room(void *items, size_t *capacity, size_t count, size_t size) {
    if (count <= *capacity) return items;
    void *grown = count <= SIZE_MAX / 2 / size ? realloc(items, 2 * count * size) : NULL;
    if (grown) *capacity = 2 * count;
    return grown;
}

/* `rest` is NULL after the last line. */
static bool read_line(parser *p) {
    if (!text_read_line(&p->text, &p->rest, p->error)) return false;
    char *mark = p->rest ? strrchr(p->rest, '\\') : NULL;
    p->continued = mark && mark[1 + strspn(mark + 1, " ")] == '\0';
    /* In Shift JIS, GBK and Big5, the same byte can be the second of a character. */
    if (p->continued && mark > p->rest && mark[-1] & 0x80) p->continued = false;
    if (p->continued) *mark = '\0';
    return true;
}

/* NULL at the end of the statement. */
static bool take_word(parser *p, char **out_word) {
    for (;;) {
        *out_word = p->rest ? text_take_word(&p->rest) : NULL;
        if (*out_word || !p->continued) return true;
        if (!read_line(p)) return false;
    }
}

/* A weight or a colour may follow the position. */
static bool parse_vertex(parser *p) {
    obj_mesh *mesh = &p->mesh;
    double *positions =
        make_room(mesh->positions, &p->vertex_capacity, mesh->vertex_count + 1, sizeof(double[3]));
    if (!positions) return FAIL(p->error, "out of memory");
    mesh->positions = positions;
    size_t count = 0;
    for (char *word;; count++) {
        if (!take_word(p, &word)) return false;
        if (!word) break;
        double number;
        if (!text_parse_number(word, &number, p->error)) return false;
        if (isinf(number)) return FAIL(p->error, "\"%.40s\" is not finite", word);
        if (count < 3) positions[3 * mesh->vertex_count + count] = number;
    }
    if (count < 3 || count == 5 || count > 7) {
        return FAIL(p->error, "a vertex has 3 numbers, then perhaps a weight or a colour, not %zu",
                    count);
    }
    mesh->vertex_count++;
    return true;
}

/* Of "vertex/texture/normal", only the first counts. A negative one counts back from the latest. */
static bool parse_corner(parser *p, const char *word, uint32_t *out_index) {
    char *end;
    const long long number = strtoll(word, &end, 10);
    if (end == word || (*end && *end != '/') || end[strspn(end, "/-0123456789")]) {
        return FAIL(p->error, "\"%.40s\" is not a vertex number", word);
    }
    const long long count = (long long)p->mesh.vertex_count;
    if (number == 0) return FAIL(p->error, "there is no vertex 0; they count from 1");
    if (number > count || number < -count) {
        return FAIL(p->error, "there is no vertex %.*s; %lld come before this line",
                    (int)(end - word), word, count);
    }
    *out_index = (uint32_t)(number > 0 ? number - 1 : count + number);
    return true;
}

static bool parse_face(parser *p) {
    uint32_t corners[OBJ_MAX_CORNERS];
    size_t count = 0;
    for (char *word;; count++) {
        if (!take_word(p, &word)) return false;
        if (!word) break;
        if (count == OBJ_MAX_CORNERS) {
            return FAIL(p->error, "a face has more than %d corners", OBJ_MAX_CORNERS);
        }
        if (!parse_corner(p, word, &corners[count])) return false;
    }
    if (count < 3) return FAIL(p->error, "a face needs 3 corners, not %zu", count);
    obj_mesh *mesh = &p->mesh;
    uint32_t *indices = make_room(mesh->indices, &p->triangle_capacity,
                                  mesh->triangle_count + count - 2, sizeof(uint32_t[3]));
    if (!indices) return FAIL(p->error, "out of memory");
    mesh->indices = indices;
    polygon_split(mesh->positions, corners, count, indices + 3 * mesh->triangle_count);
    mesh->triangle_count += count - 2;
    return true;
}

static bool parse_statement(parser *p) {
    char *word;
    if (!take_word(p, &word)) return false;
    if (!word) return true;
    if (text_is_keyword(word, "v")) return parse_vertex(p);
    if (text_is_keyword(word, "f")) return parse_face(p);
    if (text_is_keyword(word, "cstype")) {
        return FAIL(p->error, "curves and curved surfaces are not read; export them as polygons");
    }
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++) {
        if (!text_is_keyword(word, ignored[i])) continue;
        while (word) {
            if (!take_word(p, &word)) return false;
        }
        return true;
    }
    return FAIL(p->error, "\"%.40s\" is not an OBJ statement", word);
}

static bool parse_lines(parser *p) {
    while (read_line(p)) {
        if (!p->rest) return true;
        if (!parse_statement(p)) break;
    }
    return FAIL(p->error, "line %zu: %s", p->text.line_number, p->error->message);
}

bool obj_parse(const void *data, size_t size, obj_mesh *out_mesh, ashlar_error *error) {
    parser p = {.text = text_open(data, size), .error = error};
    const bool ok = parse_lines(&p) && (p.mesh.triangle_count || FAIL(error, "it has no faces"));
    text_close(&p.text);
    if (!ok) obj_free(&p.mesh);
    *out_mesh = p.mesh;
    return ok;
}

bool obj_read(const char *path, obj_mesh *out_mesh, ashlar_error *error) {
    *out_mesh = (obj_mesh){0};
    file_bytes bytes;
    if (!file_read(path, &bytes, error)) return false;
    const bool ok = obj_parse(bytes.data, bytes.size, out_mesh, error);
    free(bytes.data);
    return ok;
}

void obj_free(obj_mesh *mesh) {
    free(mesh->positions);
    free(mesh->indices);
    *mesh = (obj_mesh){0};
}

bool obj_is_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && text_is_keyword(dot, ".obj");
}

ashlar_triangle_soup obj_soup(const obj_mesh *mesh) {
    return (ashlar_triangle_soup){.struct_size = sizeof(ashlar_triangle_soup),
                                  .position_type = ASHLAR_POSITION_DOUBLE,
                                  .positions = mesh->positions,
                                  .vertex_count = mesh->vertex_count,
                                  .indices = mesh->indices,
                                  .triangle_count = mesh->triangle_count};
}
