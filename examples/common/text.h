/* Lines, words and numbers from text as people save it.
 *
 * The text may be UTF-8, UTF-16, UTF-32 or a Windows code page, with any line ending. Lines come
 * out as UTF-8 (bytes of a code page pass through), with a plain space for every kind of white
 * space. */
#ifndef EXAMPLES_COMMON_TEXT_H
#define EXAMPLES_COMMON_TEXT_H

#include "common/fail.h"

/* The bytes still to be decoded. */
typedef struct text_source {
    const unsigned char *at;
    size_t left;
    size_t unit_size; /* Bytes in a code unit. */
    bool big_endian;
} text_source;

typedef struct text_reader {
    text_source source;
    size_t line_number; /* Of the last line that was read, from 1. */
    char *line;
    size_t capacity;
} text_reader;

/* Borrows `data`, and works out its encoding. */
text_reader text_open(const void *data, size_t size);
void text_close(text_reader *reader);

/* Lends the next line until the next call, without its ending or any `#` comment. The line is NULL
 * after the last one. */
bool text_read_line(text_reader *reader, char **out_line, ashlar_error *error);

/* Cuts the first word off `*line`. NULL if there is none. */
char *text_take_word(char **line);

/* Whether `word` is the lower-case `keyword`, in any case. */
bool text_is_keyword(const char *word, const char *keyword);

/* Reads all of `word` as a double, which may be infinite but is never NaN. */
bool text_parse_number(const char *word, double *out_number, ashlar_error *error);

#endif
