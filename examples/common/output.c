#include "common/output.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void output_bytes(output *out, const void *bytes, size_t size) {
    if (out->failed || size == 0) return;
    if (size > out->capacity - out->size) {
        char *data =
            size < SIZE_MAX / 2 - out->size ? realloc(out->data, 2 * (out->size + size)) : NULL;
        out->failed = !data;
        if (!data) return;
        out->data = data;
        out->capacity = 2 * (out->size + size);
    }
    memcpy(out->data + out->size, bytes, size);
    out->size += size;
}

void output_format(output *out, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof text) out->failed = true;
    output_bytes(out, text, (size_t)length);
}

/* The length in bytes of the UTF-8 character at `at`. Returns 0 if it is truncated, overlong, a
 * surrogate or above U+10FFFF. */
static size_t utf8_length(const unsigned char *at) {
    static const uint32_t min_code[] = {0, 0, 0x80, 0x800, 0x10000};
    if (at[0] < 0x80) return 1;
    if (at[0] < 0xC0 || at[0] >= 0xF8) return 0;
    const size_t length = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    uint32_t code = at[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    return code >= min_code[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length
                                                                                            : 0;
}

void output_json_string(output *out, const char *text) {
    output_bytes(out, "\"", 1);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = utf8_length(at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\') {
            output_format(out, "\\u%04x", length ? *at : 0xFFFDU);
        } else {
            output_bytes(out, at, length);
        }
        at += length ? length : 1;
    }
    output_bytes(out, "\"", 1);
}

void output_align(output *out, char filler) {
    while (!out->failed && out->size % 4) output_bytes(out, &filler, 1);
}
