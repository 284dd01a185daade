/* The values inside a .vox file: integers, strings, dictionaries, and numbers written as text. */
#ifndef ASHLARI_IMPORT_VOX_CURSOR_H
#define ASHLARI_IMPORT_VOX_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes still to be read. A read past the end sets `overrun` and gives zeros from then on, so a
 * run of reads needs one check. */
typedef struct ashlari_vox_cursor {
    const uint8_t *at;
    size_t left;
    bool overrun;
} ashlari_vox_cursor;

/* Splits off the next `size` bytes. */
ashlari_vox_cursor ashlari_vox_take(ashlari_vox_cursor *cursor, size_t size);
int32_t ashlari_vox_take_int(ashlari_vox_cursor *cursor);
/* Reads a count of items of `min_item_size` bytes or more each. One that cannot fit is an overrun.
 */
uint32_t ashlari_vox_take_count(ashlari_vox_cursor *cursor, size_t min_item_size);
/* Splits off a dictionary's pairs. */
ashlari_vox_cursor ashlari_vox_take_dict(ashlari_vox_cursor *cursor);

/* Whether `dict` has `key`. If not, `out_value` is unchanged. */
bool ashlari_vox_find(ashlari_vox_cursor dict, const char *key, ashlari_vox_cursor *out_value);
bool ashlari_vox_equals(ashlari_vox_cursor text, const char *word);

/* Whether `text` is exactly `count` decimal integers. Those beyond 2^40 saturate. */
bool ashlari_vox_parse_ints(ashlari_vox_cursor text, int64_t *out_values, int count);
/* Whether `text` is a decimal such as "0.55". The result is in thousandths, clamped to 1000. */
bool ashlari_vox_parse_fraction(ashlari_vox_cursor text, int32_t *out_thousandths);

#endif
