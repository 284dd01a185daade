/* Bounds-checked reads from the bytes of a .vox file. */
#include "import/vox/cursor.h"

#include "base/assertion.h"

#include <string.h>

static void overrun(ashlari_vox_cursor *cursor) {
    cursor->left = 0;
    cursor->overrun = true;
}

ashlari_vox_cursor ashlari_vox_take(ashlari_vox_cursor *cursor, size_t size) {
    if (size > cursor->left) overrun(cursor);
    if (cursor->overrun) return *cursor;
    const ashlari_vox_cursor part = {.at = cursor->at, .left = size};
    cursor->at += size;
    cursor->left -= size;
    return part;
}

int32_t ashlari_vox_take_int(ashlari_vox_cursor *cursor) {
    int32_t value = 0;
    const ashlari_vox_cursor bytes = ashlari_vox_take(cursor, sizeof value);
    if (!bytes.overrun) memcpy(&value, bytes.at, sizeof value);
    return value;
}

uint32_t ashlari_vox_take_count(ashlari_vox_cursor *cursor, size_t min_item_size) {
    ASHLARI_ASSERT(min_item_size > 0);
    const uint32_t count = (uint32_t)ashlari_vox_take_int(cursor);
    if (count <= cursor->left / min_item_size) return count;
    overrun(cursor);
    return 0;
}

static ashlari_vox_cursor take_string(ashlari_vox_cursor *cursor) {
    return ashlari_vox_take(cursor, ashlari_vox_take_count(cursor, 1));
}

ashlari_vox_cursor ashlari_vox_take_dict(ashlari_vox_cursor *cursor) {
    const uint32_t strings = 2 * ashlari_vox_take_count(cursor, 2 * sizeof(int32_t));
    ashlari_vox_cursor dict = *cursor;
    for (uint32_t i = 0; i < strings && !cursor->overrun; i++) take_string(cursor);
    if (cursor->overrun) return *cursor;
    ASHLARI_ASSERT(cursor->left <= dict.left);
    dict.left -= cursor->left;
    return dict;
}

bool ashlari_vox_equals(ashlari_vox_cursor text, const char *word) {
    return text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

bool ashlari_vox_find(ashlari_vox_cursor dict, const char *key, ashlari_vox_cursor *out_value) {
    while (dict.left) {
        const bool found = ashlari_vox_equals(take_string(&dict), key);
        const ashlari_vox_cursor value = take_string(&dict);
        if (found) {
            *out_value = value;
            return true;
        }
    }
    return false;
}

/* Numbers are parsed here because strtol and strtod need a terminator and follow the locale. */

static bool skip(ashlari_vox_cursor *text, char wanted) {
    if (!text->left || *text->at != (uint8_t)wanted) return false;
    ashlari_vox_take(text, 1);
    return true;
}

static bool skip_spaces(ashlari_vox_cursor *text) {
    bool any = false;
    while (skip(text, ' ')) any = true;
    return any;
}

/* The next digit, or -1. */
static int32_t take_digit(ashlari_vox_cursor *text) {
    if (!text->left || *text->at < '0' || *text->at > '9') return -1;
    return *ashlari_vox_take(text, 1).at - '0';
}

/* The value of the next digits, or -1 if there are none. */
static int64_t take_digits(ashlari_vox_cursor *text) {
    const int64_t max = (int64_t)1 << 40;
    int64_t value = take_digit(text);
    for (int32_t digit = take_digit(text); digit >= 0; digit = take_digit(text)) {
        value = value * 10 + digit < max ? value * 10 + digit : max;
    }
    return value;
}

bool ashlari_vox_parse_ints(ashlari_vox_cursor text, int64_t *out_values, int count) {
    for (int i = 0; i < count; i++) {
        if (!skip_spaces(&text) && i > 0) return false;
        const bool negative = skip(&text, '-');
        const int64_t magnitude = take_digits(&text);
        if (magnitude < 0) return false;
        out_values[i] = negative ? -magnitude : magnitude;
    }
    skip_spaces(&text);
    return text.left == 0;
}

bool ashlari_vox_parse_fraction(ashlari_vox_cursor text, int32_t *out_thousandths) {
    const int64_t whole = take_digits(&text);
    int32_t thousandths = 0;
    /* Exporters that print with the user's locale write a comma. */
    if (skip(&text, '.') || skip(&text, ',')) {
        int32_t unit = 100;
        for (int32_t digit = take_digit(&text); digit >= 0; digit = take_digit(&text)) {
            thousandths += digit * unit;
            unit /= 10;
        }
    }
    if (whole < 0 || text.left) return false;
    *out_thousandths = whole ? 1000 : thousandths;
    return true;
}
