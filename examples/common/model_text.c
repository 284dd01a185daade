#include "common/model_text.h"

#include "common/text.h"
#include "common/word.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Binary STL has a header of 80 bytes, a triangle count, and 50 bytes for each triangle. */
static bool is_binary_stl(const file_bytes *bytes) {
    if (bytes->size < 84) return false;
    uint32_t count;
    memcpy(&count, bytes->data + 80, sizeof count);
    return bytes->size == 84 + 50 * (uint64_t)count;
}

/* The offset of the end of the "end_header" line in a binary PLY file, or 0 for any other file.
 * Assimp hangs on a header with no end, so such a file must not count as binary. */
static size_t find_binary_ply_header_end(const file_bytes *bytes) {
    char header[16384] = {0};
    memcpy(header, bytes->data, bytes->size < sizeof header ? bytes->size : sizeof header - 1);
    const char *format = strstr(header, "\nformat binary");
    const char *last = format ? strstr(format, "\nend_header") : NULL;
    const char *end = last ? strchr(last + 1, '\n') : NULL;
    return end ? (size_t)(end - header) : 0;
}

/* If the header ends in a bare LF and the data begins with an LF, Assimp drops that byte. Ending
 * the header in CR LF avoids this. */
static void put_binary_ply(const file_bytes *bytes, size_t header_end, output *out) {
    output_bytes(out, bytes->data, header_end);
    if (bytes->data[header_end - 1] != '\r') output_bytes(out, "\r", 1);
    output_bytes(out, bytes->data + header_end, bytes->size - header_end);
}

bool model_has_text(const file_bytes *bytes, const char *extension) {
    return word_is_keyword(extension, ".obj") || word_is_keyword(extension, ".ply") ||
           (word_is_keyword(extension, ".stl") && !is_binary_stl(bytes));
}

static void put_word(const char *word, size_t length, output *out) {
    /* Assimp takes "012" for two numbers, and ".5" for none. */
    for (; word[0] == '0' && isdigit((unsigned char)word[1]); word++) length--;
    if (word[0] == '.') output_bytes(out, "0", 1);
    for (size_t i = 0; i < length; i++) {
        output_bytes(out, &(char){(char)tolower((unsigned char)word[i])}, 1);
    }
}

/* Copies one line. In an OBJ file, a backslash joins the next line to it. Only the position of a
 * vertex is kept, because Assimp skips a vertex with too few or too many numbers, which shifts all
 * later indices. */
static bool put_line(text_reader *reader, char *line, bool is_obj, output *out,
                     ashlar_error *error) {
    char *word = text_take_word(&line);
    if (!word || word_is_keyword(word, "comment")) return true;
    const bool is_vertex = is_obj && word_is_keyword(word, "v");
    size_t count = 0;
    for (char *next; word; word = next) {
        size_t length = strlen(word);
        next = text_take_word(&line);
        if (is_obj && !next && word[length - 1] == '\\') {
            word[--length] = '\0';
            line = text_read_line(reader);
            next = line ? text_take_word(&line) : NULL;
        }
        if (length == 0 || (is_vertex && count > 3)) continue;
        if (is_vertex && count > 0 && !word_parse_number(word, &(double){0}, error)) return false;
        if (count++ > 0) output_bytes(out, " ", 1);
        put_word(word, length, out);
    }
    output_bytes(out, "\n", 1);
    return !is_vertex || count > 3 || FAIL(error, "a vertex needs 3 numbers");
}

static bool is_whole_stl(const char *text) {
    const char *last = strrchr(text, '\n');
    while (last > text && last[-1] != '\n') last--;
    return strncmp(last, "endsolid", strlen("endsolid")) == 0;
}

/* Detects a truncated file: each element that the header declares needs a line. */
static bool is_whole_ply(const char *text) {
    const char *body = strstr(text, "\nend_header\n");
    if (!body) return false;
    double lines_due = 2; /* The line feeds before and after "end_header". */
    for (const char *at = text; *at; at++) {
        if (at >= body) {
            lines_due -= *at == '\n';
        } else if (strncmp(at, "\nelement ", strlen("\nelement ")) == 0) {
            const char *name = at + strlen("\nelement ");
            lines_due += strtod(name + strcspn(name, " \n"), NULL);
        }
    }
    return lines_due <= 0;
}

bool model_text_decode(const file_bytes *bytes, const char *extension, output *out,
                       ashlar_error *error) {
    const size_t header_end =
        word_is_keyword(extension, ".ply") ? find_binary_ply_header_end(bytes) : 0;
    if (header_end) {
        put_binary_ply(bytes, header_end, out);
        return !out->failed || FAIL(error, "out of memory");
    }
    text_reader reader;
    if (!text_open(bytes->data, bytes->size, &reader, error)) return false;
    const bool is_obj = word_is_keyword(extension, ".obj");
    char *line = text_read_line(&reader);
    while (line && put_line(&reader, line, is_obj, out, error)) line = text_read_line(&reader);
    const size_t line_number = reader.line_number;
    text_close(&reader);
    if (line) return FAIL(error, "line %zu: %s", line_number, error->message);
    if (out->size == 0) return FAIL(error, "it has no faces");
    output_bytes(out, "", 1);
    if (out->failed) return FAIL(error, "out of memory");
    out->size--;
    return is_obj ||
           (word_is_keyword(extension, ".stl") ? is_whole_stl(out->data)
                                               : is_whole_ply(out->data)) ||
           FAIL(error, "it is cut short, or is no %s file", extension);
}
