#include "common/word.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

bool word_is_keyword(const char *word, const char *keyword) {
    for (; *keyword; word++, keyword++) {
        const bool upper = *word >= 'A' && *word <= 'Z';
        if ((upper ? *word - 'A' + 'a' : *word) != *keyword) return false;
    }
    return *word == '\0';
}

bool word_parse_number(const char *word, double *out_number, ashlar_error *error) {
    /* No example calls setlocale(), so this reads a decimal point whatever the user's locale. */
    char *end;
    errno = 0;
    *out_number = strtod(word, &end);
    if (*end == ',') {
        return FAIL(error, "\"%.40s\" has a comma; write decimals with a point, and no separators",
                    word);
    }
    if (end == word || *end || isnan(*out_number)) {
        return FAIL(error, "\"%.40s\" is not a number", word);
    }
    if (errno == ERANGE && isinf(*out_number)) return FAIL(error, "%.40s is too large", word);
    return true;
}
