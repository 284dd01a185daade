#include "common/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    /* Values beyond Unicode. */
    BROKEN = 0x110000,
    DROPPED = 0x110001,
    RAW_BYTE = 0x110100 /* Plus a byte that is not UTF-8. */
};

/* The next code unit, or BROKEN if the text ends inside it. */
static uint32_t take_unit(text_source *source) {
    const size_t size = source->unit_size;
    if (source->left < size) {
        source->left = 0;
        return BROKEN;
    }
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++) {
        unit = unit << 8 | source->at[source->big_endian ? i : size - 1 - i];
    }
    source->at += size;
    source->left -= size;
    return unit < BROKEN ? unit : BROKEN;
}

static text_source detect_encoding(const void *data, size_t size) {
    /* A text begins with a mark or with ASCII, and only the right wide encoding reads it so. */
    for (size_t unit_size = 4; unit_size > 1; unit_size /= 2) {
        for (int big_endian = 0; big_endian < 2; big_endian++) {
            const text_source guess = {
                .at = data, .left = size, .unit_size = unit_size, .big_endian = big_endian};
            text_source probe = guess;
            const uint32_t first = take_unit(&probe);
            if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80)) return guess;
        }
    }
    return (text_source){.at = data, .left = size, .unit_size = 1};
}

static uint32_t finish_utf8(text_source *source, uint32_t lead) {
    if (lead < 0xC2 || lead > 0xF4) return RAW_BYTE + lead;
    const uint32_t extra = 1U + (lead >= 0xE0) + (lead >= 0xF0);
    text_source rest = *source;
    uint32_t code = lead & (0x3FU >> extra);
    for (uint32_t i = 0; i < extra; i++) {
        const uint32_t next = take_unit(&rest);
        if (next >> 6 != 2) return RAW_BYTE + lead;
        code = code << 6 | (next & 0x3F);
    }
    if (code < 0x80 || code >= BROKEN) return RAW_BYTE + lead;
    *source = rest;
    return code;
}

static uint32_t take_character(text_source *source) {
    const uint32_t unit = take_unit(source);
    if (unit < 0x80 || unit == BROKEN) return unit;
    if (source->unit_size == 1) return finish_utf8(source, unit);
    if (unit < 0xD800 || unit > 0xDFFF) return unit;
    const uint32_t low = take_unit(source);
    if (unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF) return BROKEN;
    return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
}

/* What editors and word processors put in place of plain characters. */
static const struct {
    uint32_t first, last, plain;
} look_alikes[] = {
    {'\t', '\t', ' '},
    {'\v', '\f', ' '},
    {0x1A, 0x1A, DROPPED}, /* The end-of-file mark of DOS. */
    {0x85, 0x85, '\n'},
    {0xA0, 0xA0, ' '},
    {0x2000, 0x200A, ' '},
    {0x200B, 0x200F, DROPPED}, /* Zero-width and direction marks. */
    {0x201C, 0x201D, '"'},
    {0x2028, 0x2029, '\n'},
    {0x202F, 0x202F, ' '},
    {0x2060, 0x2060, DROPPED},
    {0x2212, 0x2212, '-'},
    {0x3000, 0x3000, ' '},
    {BYTE_ORDER_MARK, BYTE_ORDER_MARK, DROPPED}, /* Anywhere, since files get joined. */
    {RAW_BYTE + 0xA0, RAW_BYTE + 0xA0, ' '},
};

static uint32_t take_plain_character(text_source *source) {
    const uint32_t code = take_character(source);
    if (code >= ' ' && code <= '~') return code;
    if (code == '\r') {
        text_source rest = *source;
        if (take_unit(&rest) == '\n') *source = rest;
        return '\n';
    }
    for (size_t i = 0; i < sizeof look_alikes / sizeof *look_alikes; i++) {
        if (code >= look_alikes[i].first && code <= look_alikes[i].last)
            return look_alikes[i].plain;
    }
    return code;
}

/* Returns the number of bytes written, at most 4. */
static size_t put_utf8(char *to, uint32_t code) {
    if (code < 0x80 || code >= RAW_BYTE) {
        *to = (char)(code & 0xFF);
        return 1;
    }
    const uint32_t extra = 1U + (code >= 0x800) + (code >= 0x10000);
    to[0] = (char)(0xFF80U >> extra | code >> 6 * extra);
    for (uint32_t i = 1; i <= extra; i++) to[i] = (char)(0x80 | (code >> 6 * (extra - i) & 0x3F));
    return extra + 1;
}

text_reader text_open(const void *data, size_t size) {
    return (text_reader){.source = detect_encoding(data, size)};
}

void text_close(text_reader *reader) {
    free(reader->line);
    *reader = (text_reader){0};
}

/* Makes room after `length` bytes for one more character and a terminator. */
static bool make_room(text_reader *reader, size_t length, ashlar_error *error) {
    if (length + 5 <= reader->capacity) return true;
    const size_t capacity = length + length / 2 + 256;
    char *line = realloc(reader->line, capacity);
    if (!line) return FAIL(error, "out of memory");
    reader->line = line;
    reader->capacity = capacity;
    return true;
}

bool text_read_line(text_reader *reader, char **out_line, ashlar_error *error) {
    *out_line = NULL;
    if (reader->source.left == 0) return true;
    reader->line_number++;
    text_source source = reader->source;
    size_t length = 0;
    bool in_comment = false;
    while (make_room(reader, length, error)) {
        const uint32_t code = source.left ? take_plain_character(&source) : '\n';
        if (code == '\n') {
            reader->source = source;
            reader->line[length] = '\0';
            *out_line = reader->line;
            return true;
        }
        if (code == BROKEN) return FAIL(error, "broken UTF-%zu", 8 * source.unit_size);
        if (code < ' ') return FAIL(error, "not text: it holds control character %u", code);
        in_comment |= code == '#';
        if (code != DROPPED && !in_comment) length += put_utf8(reader->line + length, code);
    }
    return false;
}

char *text_take_word(char **line) {
    char *word = *line + strspn(*line, " ");
    char *end = word + strcspn(word, " ");
    *line = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

bool text_is_keyword(const char *word, const char *keyword) {
    for (; *keyword; word++, keyword++) {
        const bool upper = *word >= 'A' && *word <= 'Z';
        if ((upper ? *word - 'A' + 'a' : *word) != *keyword) return false;
    }
    return *word == '\0';
}

bool text_parse_number(const char *word, double *out_number, ashlar_error *error) {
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
