#include "replay/arguments.h"

#include "common/text.h"
#include "common/word.h"

#include <math.h>
#include <string.h>

/* The arguments end at a comment, or at an expected answer, which is for tools that check the
 * output. */
static bool is_end(const char *rest) {
    rest += text_count_space(rest);
    return *rest == '\0' || *rest == '#' || *rest == '=';
}

static bool check_decoded(replay *r, const char *word) {
    return !strstr(word, TEXT_UNDECODED) ||
           FAIL(r->error, "\"%.40s\" has bytes that cannot be decoded; save the script as UTF-8",
                word);
}

bool take_any_word(replay *r, const char **out_word) {
    *out_word = is_end(r->words) ? NULL : text_take_word(&r->words);
    return !*out_word || check_decoded(r, *out_word);
}

static bool take_word(replay *r, const char *name, const char **out_word) {
    if (!take_any_word(r, out_word)) return false;
    return *out_word || FAIL(r->error, "the line ends too soon, at %s", name);
}

bool take_number(replay *r, const char *name, double *out_number) {
    const char *word;
    if (!take_word(r, name, &word)) return false;
    return word_parse_number(word, out_number, r->error) ||
           FAIL(r->error, "%s: %s", name, r->error->message);
}

bool take_vector(replay *r, const char *name, double out_vector[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (!take_number(r, name, &out_vector[axis])) return false;
        if (isinf(out_vector[axis])) return FAIL(r->error, "%s must be finite", name);
    }
    return true;
}

bool take_integer(replay *r, const char *name, int32_t min, int32_t max, int32_t *out_integer) {
    double number;
    if (!take_number(r, name, &number)) return false;
    if (number < min || number > max || number != floor(number)) {
        return FAIL(r->error, "%s: %.15g is not a whole number from %d to %d", name, number, min,
                    max);
    }
    *out_integer = (int32_t)number;
    return true;
}

bool take_coordinates(replay *r, const char *name, int32_t limit, int32_t out_coordinates[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (!take_integer(r, name, -limit, limit - 1, &out_coordinates[axis])) return false;
    }
    return true;
}

bool take_box(replay *r, const char *name, int32_t limit, ashlar_box *out_box) {
    if (!take_coordinates(r, name, limit, out_box->min)) return false;
    if (!take_coordinates(r, name, limit, out_box->max)) return false;
    for (int axis = 0; axis < 3; axis++) {
        if (out_box->min[axis] <= out_box->max[axis]) continue;
        return FAIL(r->error, "%c runs from %d down to %d; give the lowest corner first",
                    'x' + axis, out_box->min[axis], out_box->max[axis]);
    }
    return true;
}

bool take_choice(replay *r, const char *name, const char *const *choices, uint32_t *out_index) {
    const char *word;
    if (!take_word(r, name, &word)) return false;
    for (*out_index = 0; choices[*out_index]; ++*out_index) {
        if (word_is_keyword(word, choices[*out_index])) return true;
    }
    set_message(r->error, "%s: \"%.40s\" is not one of", name, word);
    for (; *choices; choices++) set_message(r->error, "%s %s", r->error->message, *choices);
    return false;
}

/* The quote that closes the one at `path` and ends the arguments. NULL if there is none. */
static char *find_closing_quote(char *path) {
    if (*path != '"' && *path != '\'') return NULL;
    char *quote = strchr(path + 1, *path);
    while (quote && !is_end(quote + 1)) quote = strchr(quote + 1, *path);
    return quote;
}

/* A `#` or `=` inside a word is part of the path. */
static char *find_unquoted_end(char *path) {
    if (is_end(path)) return path;
    char *end = path;
    while (*end && (text_count_space(end) == 0 || !is_end(end))) end++;
    return end;
}

bool take_path(replay *r, const char **out_path) {
    char *start = r->words + text_count_space(r->words);
    char *quote = find_closing_quote(start);
    r->words = quote ? quote : find_unquoted_end(start);
    *r->words = '\0';
    *out_path = quote ? start + 1 : start;
    return **out_path ? check_decoded(r, *out_path)
                      : FAIL(r->error, "the line ends too soon, at PATH");
}

bool take_end(replay *r) {
    const char *word;
    if (!take_any_word(r, &word)) return false;
    return !word || FAIL(r->error, "\"%.40s\" is one word too many", word);
}
