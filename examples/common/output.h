/* A growable buffer for bytes and JSON text. Running out of memory sets `failed`, so that it is
 * enough to check once at the end. */
#ifndef EXAMPLES_COMMON_OUTPUT_H
#define EXAMPLES_COMMON_OUTPUT_H

#include "common/fail.h"

#include <stdbool.h>
#include <stddef.h>

/* All zeros is empty. */
typedef struct output {
    char *data; /* For the caller to free. */
    size_t size;
    size_t capacity;
    bool failed;
} output;

void output_bytes(output *out, const void *bytes, size_t size);

/* Appends formatted text of up to 511 characters. */
PRINTF_LIKE(2, 3)
void output_format(output *out, const char *format, ...);

/* Any text as a JSON string. Each byte that is not valid UTF-8 becomes U+FFFD. */
void output_json_string(output *out, const char *text);

/* Adds `filler` until the size is a multiple of four. */
void output_align(output *out, char filler);

#endif
