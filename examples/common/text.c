#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

enum { BYTE_ORDER_MARK = 0xFEFF };

static bool decode(const char *data, int32_t size, char *to, int32_t capacity,
                   ashlar_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    const char *marked = ucnv_detectUnicodeSignature(data, size, NULL, &status);
    const int32_t length =
        ucnv_convert("UTF-8", marked ? marked : "UTF-8", to, capacity, data, size, &status);
    if (U_FAILURE(status) || length == capacity) {
        return FAIL(error, "cannot decode it: %s", u_errorName(status));
    }
    return strlen(to) == (size_t)length ||
           FAIL(error, "it holds zero bytes: it is UTF-16 or UTF-32 with no byte-order mark, or "
                       "not text. Save it as UTF-8");
}

bool text_is_binary(const void *data, size_t size) {
    UErrorCode status = U_ZERO_ERROR;
    return size > 0 && size <= INT32_MAX && memchr(data, 0, size) &&
           !ucnv_detectUnicodeSignature(data, (int32_t)size, NULL, &status);
}

bool text_open(const void *data, size_t size, text_reader *out_reader, ashlar_error *error) {
    *out_reader = (text_reader){0};
    if (size > INT32_MAX) return FAIL(error, "it is too large");
    /* In the worst case, each byte becomes the three bytes of U+FFFD. */
    const size_t capacity = size < INT32_MAX / 3 ? 3 * size + 1 : INT32_MAX;
    char *text = malloc(capacity);
    if (!text) return FAIL(error, "out of memory");
    if (!decode(data, (int32_t)size, text, (int32_t)capacity, error)) {
        free(text);
        return false;
    }
    *out_reader = (text_reader){.text = text, .rest = text};
    return true;
}

void text_close(text_reader *reader) {
    free(reader->text);
    *reader = (text_reader){0};
}

char *text_read_line(text_reader *reader) {
    char *line = reader->rest;
    if (*line == '\0') return NULL;
    char *end = line + strcspn(line, "\r\n");
    reader->rest = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
    reader->line_number++;
    *end = '\0';
    return line;
}

size_t text_count_space(const char *text) {
    /* A continuation byte cannot start a space. */
    if (U8_IS_TRAIL(*text)) return 0;
    for (size_t count = 0, next = 0;; count = next) {
        UChar32 character;
        U8_NEXT_UNSAFE(text, next, character);
        /* Concatenated files have a byte-order mark at the start of each part. */
        if (!u_isUWhiteSpace(character) && character != BYTE_ORDER_MARK) return count;
    }
}

char *text_take_word(char **line) {
    char *word = *line + text_count_space(*line);
    char *end = word;
    while (*end && *end != '#' && text_count_space(end) == 0) end++;
    *line = end + text_count_space(end);
    *end = '\0';
    return *word ? word : NULL;
}
