/* Keywords and numbers, from a file or the command line. */
#ifndef EXAMPLES_COMMON_WORD_H
#define EXAMPLES_COMMON_WORD_H

#include "common/fail.h"

/* Whether `word` is the lower-case `keyword`, in any case. */
bool word_is_keyword(const char *word, const char *keyword);

/* Reads all of `word` as a double, which may be infinite but is never NaN. */
bool word_parse_number(const char *word, double *out_number, ashlar_error *error);

#endif
