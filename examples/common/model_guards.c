#include "common/model_guards.h"

#include "common/word.h"

#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

/* Assimp skips a statement that it does not know, such as a damaged face or a curved surface. So
 * only those that add nothing to the surface may be skipped. */
static bool check_skipped(const char *keyword, ashlar_error *error) {
    static const char *const harmless[] = {
        "vt",       "vn",         "vp",        "p",      "l",     "g",   "o",
        "s",        "mg",         "mtllib",    "usemtl", "bevel", "lod", "c_interp",
        "d_interp", "shadow_obj", "trace_obj", "maplib", "usemap"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++) {
        if (word_is_keyword(keyword, harmless[i])) return true;
    }
    return word_is_keyword(keyword, "cstype")
               ? FAIL(error, "curves and curved surfaces are not read; export them as polygons")
               : FAIL(error, "\"%.40s\" is not an OBJ statement", keyword);
}

/* Assimp drops a vertex that has a word such as ".5", which shifts all later indices. It reads
 * "0x10" as 0. */
static bool check_coordinate(const char *word, ashlar_error *error) {
    return word_parse_number(word, &(double){0}, error) &&
           ((word[0] != '.' && !strpbrk(word, "xX")) ||
            FAIL(error, "Assimp misreads \"%.40s\"; write a decimal such as 0.5", word));
}

/* Assimp takes "012" or "+12" for two indices. */
static bool check_index(const char *word, ashlar_error *error) {
    const char *digits = word + (word[0] == '-');
    const size_t length = strspn(digits, "0123456789");
    return (length > 0 && length < 10 && digits[0] != '0' && digits[length] == '\0') ||
           FAIL(error, "\"%.40s\" is not a vertex index: they count from 1, with no leading zero",
                word);
}

/* The next word of a statement, which goes on in the next line after a backslash. */
static char *take_argument(text_reader *reader, char **line) {
    char *word = *line ? text_take_word(line) : NULL;
    while (word && **line == '\0' && word[strlen(word) - 1] == '\\') {
        word[strlen(word) - 1] = '\0';
        *line = text_read_line(reader);
        if (*word) break;
        word = *line ? text_take_word(line) : NULL;
    }
    return word;
}

/* Weights, colours, normals and texture coordinates are left out. Where they are absent or odd, as
 * they often are, Assimp drops vertices and whole objects, or refuses the file. */
static bool filter_statement(text_reader *reader, char *line, output *out, ashlar_error *error) {
    const char *keyword = text_take_word(&line);
    if (!keyword) return true;
    const bool is_vertex = word_is_keyword(keyword, "v");
    const bool is_kept = is_vertex || word_is_keyword(keyword, "f");
    if (!is_kept && !check_skipped(keyword, error)) return false;
    if (is_kept) output_bytes(out, is_vertex ? "\nv" : "\nf", 2);
    size_t count = 0;
    for (char *word; (word = take_argument(reader, &line)) != NULL; count++) {
        if (!is_kept || (is_vertex && count >= 3)) continue;
        if (!is_vertex) word[strcspn(word, "/")] = '\0';
        if (!(is_vertex ? check_coordinate : check_index)(word, error)) return false;
        output_bytes(out, " ", 1);
        output_bytes(out, word, strlen(word));
    }
    return !is_kept || count >= 3 ||
           FAIL(error, "%s", is_vertex ? "a vertex needs 3 numbers" : "a face needs 3 corners");
}

bool model_filter_obj(text_reader *reader, output *out, ashlar_error *error) {
    for (char *line; (line = text_read_line(reader)) != NULL;) {
        if (!filter_statement(reader, line, out, error)) {
            return FAIL(error, "line %zu: %s", reader->line_number, error->message);
        }
    }
    output_bytes(out, "\n", 1);
    if (out->failed) return FAIL(error, "out of memory");
    return memchr(out->data, 'f', out->size) || FAIL(error, "it has no faces");
}

/* Assimp takes a binary STL of the wrong size for text, and gives no useful cause. */
bool model_check_binary_stl(const file_bytes *bytes, ashlar_error *error) {
    enum { COUNT_OFFSET = 80, HEADER_SIZE = 84, TRIANGLE_SIZE = 50 };
    uint32_t count = 0;
    if (bytes->size >= HEADER_SIZE) memcpy(&count, bytes->data + COUNT_OFFSET, sizeof count);
    const unsigned long long size = HEADER_SIZE + TRIANGLE_SIZE * (unsigned long long)count;
    return bytes->size == size ||
           FAIL(error,
                "it is %s: this binary STL should have %llu bytes, not %zu. If it is text with no "
                "byte-order mark, save it as UTF-8",
                bytes->size < size ? "cut short" : "padded", size, bytes->size);
}

/* Assimp hangs on a header that has no end. It also skips a line feed at the start of binary data,
 * and then reads every number from the wrong bytes. */
bool model_check_ply_header(const char *data, bool is_binary, ashlar_error *error) {
    if (!strstr(data, "end_header")) {
        return FAIL(error, "it has no end_header: it is cut short, is no PLY file, or is wide text "
                           "with no byte-order mark");
    }
    return !is_binary || !strstr(data, "end_header\n\n") ||
           FAIL(error, "Assimp misreads a binary PLY whose data begins with the byte 10; export it "
                       "as text");
}

/* Assimp accepts a file that ends between two facets. */
bool model_check_stl_end(const char *text, ashlar_error *error) {
    const char *rest = text;
    for (const char *at; (at = strstr(rest, "endfacet")) != NULL;) rest = at + 1;
    return strstr(rest, "endsolid") ||
           FAIL(error,
                "it does not end in \"endsolid\": it is cut short, or is not lower-case STL");
}

/* Assimp stops without an error at stray text between two solids. */
bool model_check_text_stl(const char *text, const struct aiScene *scene, ashlar_error *error) {
    size_t facets = 0, faces = 0;
    for (const char *at; (at = strstr(text, "endfacet")) != NULL; text = at + 1) facets++;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) faces += scene->mMeshes[i]->mNumFaces;
    return faces >= facets || FAIL(error, "Assimp reads only %zu of its %zu facets", faces, facets);
}

static size_t count_numbers(const char *line) {
    for (size_t count = 0;; count++) {
        char *end;
        (void)strtod(line, &end);
        if (end == line || (*end && *end != ' ' && *end != '\t')) return count;
        line = end;
    }
}

/* Assimp makes up the numbers that a line lacks, and repeats the last line for those that are
 * missing. */
bool model_check_text_ply(text_reader *reader, const struct aiScene *scene, ashlar_error *error) {
    const struct aiMesh *mesh = scene->mMeshes[0];
    char *line = text_read_line(reader);
    while (line && !strstr(line, "end_header")) line = text_read_line(reader);
    for (size_t row = 0; row < (size_t)mesh->mNumVertices + mesh->mNumFaces;) {
        line = text_read_line(reader);
        if (!line) return FAIL(error, "it is cut short");
        if (line[text_count_space(line)] == '\0') continue;
        const size_t needed =
            row < mesh->mNumVertices ? 3 : 1 + mesh->mFaces[row - mesh->mNumVertices].mNumIndices;
        if (count_numbers(line) < needed) {
            return FAIL(error, "line %zu should begin with %zu numbers", reader->line_number,
                        needed);
        }
        row++;
    }
    return true;
}
