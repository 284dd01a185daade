/* Bit-sliced arithmetic on the levels, from 0 to 15, of the 256 cells of a slice. */
#ifndef ASHLARI_LIGHT_LEVELS_INL
#define ASHLARI_LIGHT_LEVELS_INL

#include "base/simd/rows.inl"
#include "light/flood.h"

typedef struct slice_levels {
    ashlari_rows bits[4];
} slice_levels;

/* Runs the statement that follows for each bit of a level. */
#define EACH_BIT(bit)                                                                              \
    ASHLARI_UNROLL                                                                                 \
    for (uint32_t bit = 0; (bit) < 4; (bit)++)

ASHLARI_INLINE ashlari_rows slice_load(const ashlari_mask *mask, size_t z) {
    return rows_load(mask->rows + 16 * z);
}

ASHLARI_INLINE void slice_store(ashlari_mask *mask, size_t z, ashlari_rows rows) {
    rows_store(mask->rows + 16 * z, rows);
}

/* Ones in the rows from `first` on, which is 16 at most. */
ASHLARI_INLINE ashlari_rows rows_from(uint32_t first) {
    static const uint16_t ramp[32] = {[16] = 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
                                      0xFFFF,        0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
                                      0xFFFF,        0xFFFF, 0xFFFF, 0xFFFF};
    return rows_load(ramp + 16 - first);
}

ASHLARI_INLINE slice_levels levels_load(const ashlari_levels *from, size_t z) {
    slice_levels levels;
    EACH_BIT(bit) levels.bits[bit] = slice_load(&from->bits[bit], z);
    return levels;
}

ASHLARI_INLINE void levels_store(ashlari_levels *to, size_t z, slice_levels levels) {
    EACH_BIT(bit) slice_store(&to->bits[bit], z, levels.bits[bit]);
}

ASHLARI_INLINE slice_levels levels_repeat(uint32_t level) {
    slice_levels levels;
    EACH_BIT(bit) levels.bits[bit] = rows_load(ashlari_constant_planes[level >> bit & 1].rows);
    return levels;
}

ASHLARI_INLINE slice_levels levels_only(slice_levels levels, ashlari_rows cells) {
    EACH_BIT(bit) levels.bits[bit] = rows_and(levels.bits[bit], cells);
    return levels;
}

/* For levels of which one is 0 in each cell. */
ASHLARI_INLINE slice_levels levels_join(slice_levels a, slice_levels b) {
    EACH_BIT(bit) a.bits[bit] = rows_or(a.bits[bit], b.bits[bit]);
    return a;
}

ASHLARI_INLINE ashlari_rows levels_above_zero(slice_levels a) {
    return rows_or(rows_or(a.bits[0], a.bits[1]), rows_or(a.bits[2], a.bits[3]));
}

ASHLARI_INLINE ashlari_rows levels_above_13(slice_levels a) {
    return rows_and(rows_and(a.bits[1], a.bits[2]), a.bits[3]);
}

ASHLARI_INLINE ashlari_rows levels_at_15(slice_levels a) {
    return rows_and(levels_above_13(a), a.bits[0]);
}

/* The highest level among `cells`. */
ASHLARI_INLINE uint32_t levels_highest(slice_levels a, ashlari_rows cells) {
    uint32_t highest = 0;
    EACH_BIT(i) {
        const bool is_set = rows_any(rows_and(cells, a.bits[3 - i]));
        const ashlari_rows ignored = rows_load(ashlari_constant_planes[!is_set].rows);
        cells = rows_and(cells, rows_or(a.bits[3 - i], ignored));
        highest = 2 * highest + is_set;
    }
    return highest;
}

/* The cells in which `a` is less than `b`. */
ASHLARI_INLINE ashlari_rows levels_less(slice_levels a, slice_levels b) {
    ashlari_rows less = rows_repeat(0);
    EACH_BIT(bit) {
        less = rows_or(rows_without(b.bits[bit], a.bits[bit]),
                       rows_without(less, rows_xor(a.bits[bit], b.bits[bit])));
    }
    return less;
}

/* `b` in `cells`, and `a` elsewhere. */
ASHLARI_INLINE slice_levels levels_choose(slice_levels a, slice_levels b, ashlari_rows cells) {
    EACH_BIT(bit)
    a.bits[bit] = rows_xor(a.bits[bit], rows_and(rows_xor(a.bits[bit], b.bits[bit]), cells));
    return a;
}

ASHLARI_INLINE slice_levels levels_max(slice_levels a, slice_levels b) {
    return levels_choose(a, b, levels_less(a, b));
}

/* What is left of `light` once it has entered cells of this clearness. Taking the opacity, and at
 * least 1, is adding a clearness of at most 14 and then 1, with the carry telling if any is left.
 */
ASHLARI_INLINE slice_levels levels_enter(slice_levels light, slice_levels clearness) {
    clearness.bits[0] = rows_without(clearness.bits[0], levels_above_13(clearness));
    ashlari_rows carry = rows_repeat(0xFFFF);
    EACH_BIT(bit) {
        const ashlari_rows differ = rows_xor(light.bits[bit], clearness.bits[bit]);
        const ashlari_rows both = rows_and(light.bits[bit], clearness.bits[bit]);
        light.bits[bit] = rows_xor(differ, carry);
        carry = rows_or(both, rows_and(differ, carry));
    }
    return levels_only(light, carry);
}

#endif
