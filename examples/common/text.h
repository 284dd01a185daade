/* The lines and words of a text file. ICU decodes it, by its byte-order mark or else as UTF-8. */
#ifndef EXAMPLES_COMMON_TEXT_H
#define EXAMPLES_COMMON_TEXT_H

#include "common/fail.h"

/* In UTF-8: U+FFFD, which stands in for bytes that could not be decoded. */
#define TEXT_UNDECODED "\xEF\xBF\xBD"

typedef struct text_reader {
    char *text;         /* All of it, as UTF-8. */
    char *rest;         /* The lines that are still to be read. */
    size_t line_number; /* Of the last line that was read, from 1. */
} text_reader;

/* Whether `data` has a zero byte and no byte-order mark, so that text_open() would refuse it. */
bool text_is_binary(const void *data, size_t size);

/* Decodes `data`, which is not needed afterwards. After a failure there is nothing to close. */
bool text_open(const void *data, size_t size, text_reader *out_reader, ashlar_error *error);
void text_close(text_reader *reader);

/* The next line without its LF, CR or CR LF. NULL after the last one. */
char *text_read_line(text_reader *reader);

/* The number of bytes of Unicode white space that `text` begins with. */
size_t text_count_space(const char *text);

/* Cuts the first word off `*line`. NULL at the end of the line, or at a `#` comment. */
char *text_take_word(char **line);

#endif
