/* A 16x16 bit matrix in vector registers: sixteen rows of sixteen bits. See base/simd/dispatch.h.
 *
 * Without AVX2 it is two halves of eight rows, so SSE2, NEON and plain C each define only the
 * operations on a half. */
#ifndef ASHLARI_BASE_SIMD_ROWS_INL
#define ASHLARI_BASE_SIMD_ROWS_INL

#include "base/platform/bits.h"
#include "base/simd/dispatch.h"

#ifdef ASHLARI_USE_AVX2

typedef __m256i ashlari_rows;

ASHLARI_INLINE ashlari_rows rows_load(const uint16_t *from) {
    return _mm256_loadu_si256((const __m256i *)(const void *)from);
}

ASHLARI_INLINE void rows_store(uint16_t *to, ashlari_rows a) {
    _mm256_storeu_si256((__m256i *)(void *)to, a);
}

ASHLARI_INLINE ashlari_rows rows_repeat(uint16_t row) {
    return _mm256_set1_epi16((short)row);
}

#define ASHLARI_ROWS_BINARY(name, intrinsic)                                                       \
    ASHLARI_INLINE ashlari_rows rows_##name(ashlari_rows a, ashlari_rows b) {                      \
        return intrinsic(b, a);                                                                    \
    }
ASHLARI_ROWS_BINARY(and, _mm256_and_si256)
ASHLARI_ROWS_BINARY(or, _mm256_or_si256)
ASHLARI_ROWS_BINARY(xor, _mm256_xor_si256)
ASHLARI_ROWS_BINARY(without, _mm256_andnot_si256)
ASHLARI_ROWS_BINARY(add, _mm256_add_epi16)

ASHLARI_INLINE ashlari_rows rows_shift_left(ashlari_rows a, int count) {
    return _mm256_slli_epi16(a, count);
}

ASHLARI_INLINE ashlari_rows rows_shift_right(ashlari_rows a, int count) {
    return _mm256_srli_epi16(a, count);
}

/* Each row becomes the one before it; the first becomes zero. */
ASHLARI_INLINE ashlari_rows rows_previous(ashlari_rows a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(a, a, 0x08), 14);
}

/* Each row becomes the one after it; the last becomes zero. */
ASHLARI_INLINE ashlari_rows rows_next(ashlari_rows a) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, a, 0x81), a, 2);
}

/* As rows_previous(), but the first row becomes the last of `before`. */
ASHLARI_INLINE ashlari_rows rows_previous_from(ashlari_rows a, ashlari_rows before) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(before, a, 0x21), 14);
}

/* As rows_next(), but the last row becomes the first of `after`. */
ASHLARI_INLINE ashlari_rows rows_next_from(ashlari_rows a, ashlari_rows after) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, after, 0x21), a, 2);
}

/* Each row becomes the OR of itself and of all that come after it. */
ASHLARI_INLINE ashlari_rows rows_or_later(ashlari_rows a) {
    a = rows_or(a, _mm256_srli_si256(a, 2));
    a = rows_or(a, _mm256_srli_si256(a, 4));
    a = rows_or(a, _mm256_srli_si256(a, 8));
    const __m256i upper_half = _mm256_permute2x128_si256(a, a, 0x81);
    return rows_or(a, _mm256_shuffle_epi8(upper_half, _mm256_set1_epi16(0x0100)));
}

ASHLARI_INLINE bool rows_any(ashlari_rows a) {
    return !_mm256_testz_si256(a, a);
}

/* Bit `x` of each row, as both bits 2 * row and 2 * row + 1. */
ASHLARI_INLINE uint32_t rows_column(ashlari_rows a, uint32_t x) {
    const __m256i raised = _mm256_sll_epi16(a, _mm_cvtsi32_si128((int)(15 - x)));
    return (uint32_t)_mm256_movemask_epi8(_mm256_srai_epi16(raised, 15));
}

/* Row j of matrix i becomes row i of matrix j. */
ASHLARI_INLINE void rows_swap_rows_and_matrices(const ashlari_rows in[16], ashlari_rows out[16]) {
    for (int half = 0; half < 2; half++) {
        __m256i a[8];
        __m256i b[8];
        ASHLARI_UNROLL
        for (int i = 0; i < 8; i++) {
            a[i] = half ? _mm256_permute2x128_si256(in[i], in[i + 8], 0x31)
                        : _mm256_permute2x128_si256(in[i], in[i + 8], 0x20);
        }
        /* Three perfect shuffles transpose eight by eight. */
        ASHLARI_UNROLL
        for (int round = 0; round < 3; round++) {
            ASHLARI_UNROLL
            for (size_t i = 0; i < 4; i++) {
                b[2 * i] = _mm256_unpacklo_epi16(a[i], a[i + 4]);
                b[2 * i + 1] = _mm256_unpackhi_epi16(a[i], a[i + 4]);
            }
            ASHLARI_UNROLL
            for (int i = 0; i < 8; i++) a[i] = b[i];
        }
        ASHLARI_UNROLL
        for (int i = 0; i < 8; i++) out[8 * half + i] = a[i];
    }
}

#else

#include "base/simd/rows_half.inl"

typedef struct ashlari_rows {
    ashlari_half low;
    ashlari_half high;
} ashlari_rows;

ASHLARI_INLINE ashlari_rows rows_load(const uint16_t *from) {
    return (ashlari_rows){half_load(from), half_load(from + 8)};
}

ASHLARI_INLINE void rows_store(uint16_t *to, ashlari_rows a) {
    half_store(to, a.low);
    half_store(to + 8, a.high);
}

ASHLARI_INLINE ashlari_rows rows_repeat(uint16_t row) {
    return (ashlari_rows){half_repeat(row), half_repeat(row)};
}

#define ASHLARI_ROWS_BINARY(name)                                                                  \
    ASHLARI_INLINE ashlari_rows rows_##name(ashlari_rows a, ashlari_rows b) {                      \
        return (ashlari_rows){half_##name(a.low, b.low), half_##name(a.high, b.high)};             \
    }
ASHLARI_ROWS_BINARY(and)
ASHLARI_ROWS_BINARY(or)
ASHLARI_ROWS_BINARY(xor)
ASHLARI_ROWS_BINARY(without)
ASHLARI_ROWS_BINARY(add)

ASHLARI_INLINE ashlari_rows rows_shift_left(ashlari_rows a, int count) {
    return (ashlari_rows){half_shift_left(a.low, count), half_shift_left(a.high, count)};
}

ASHLARI_INLINE ashlari_rows rows_shift_right(ashlari_rows a, int count) {
    return (ashlari_rows){half_shift_right(a.low, count), half_shift_right(a.high, count)};
}

ASHLARI_INLINE ashlari_rows rows_previous(ashlari_rows a) {
    return (ashlari_rows){half_from_row_7(half_repeat(0), a.low), half_from_row_7(a.low, a.high)};
}

ASHLARI_INLINE ashlari_rows rows_next(ashlari_rows a) {
    return (ashlari_rows){half_from_row_1(a.low, a.high), half_from_row_1(a.high, half_repeat(0))};
}

ASHLARI_INLINE ashlari_rows rows_previous_from(ashlari_rows a, ashlari_rows before) {
    return (ashlari_rows){half_from_row_7(before.high, a.low), half_from_row_7(a.low, a.high)};
}

ASHLARI_INLINE ashlari_rows rows_next_from(ashlari_rows a, ashlari_rows after) {
    return (ashlari_rows){half_from_row_1(a.low, a.high), half_from_row_1(a.high, after.low)};
}

ASHLARI_INLINE ashlari_rows rows_or_later(ashlari_rows a) {
    uint16_t rows[16];
    rows_store(rows, a);
    for (int row = 14; row >= 0; row--) rows[row] |= rows[row + 1];
    return rows_load(rows);
}

ASHLARI_INLINE bool rows_any(ashlari_rows a) {
    return half_any(half_or(a.low, a.high));
}

ASHLARI_INLINE uint32_t rows_column(ashlari_rows a, uint32_t x) {
    return half_column(a.low, x) | half_column(a.high, x) << 16;
}

ASHLARI_INLINE void rows_swap_rows_and_matrices(const ashlari_rows in[16], ashlari_rows out[16]) {
    for (int quarter = 0; quarter < 4; quarter++) {
        const int from = quarter & 1;
        const int half = quarter >> 1;
        ashlari_half block[8];
        for (int i = 0; i < 8; i++) block[i] = half ? in[8 * from + i].high : in[8 * from + i].low;
        half_transpose(block);
        for (int i = 0; i < 8; i++)
            *(from ? &out[8 * half + i].high : &out[8 * half + i].low) = block[i];
    }
}

#endif

/* Exchanges the upper `width` bits of each group in `*a` with the lower ones in `*b`. */
ASHLARI_INLINE void rows_exchange_bits(ashlari_rows *a, ashlari_rows *b, int width) {
    const uint16_t lower = (uint16_t)(0xFFFF / ((1 << width) + 1));
    const ashlari_rows differ =
        rows_and(rows_xor(rows_shift_right(*a, width), *b), rows_repeat(lower));
    *b = rows_xor(*b, differ);
    *a = rows_xor(*a, rows_shift_left(differ, width));
}

/* In each row and each group of `count` bits, bit j of matrix i becomes bit i of matrix j. */
ASHLARI_INLINE void rows_swap_bits_and_matrices(ashlari_rows *matrices, int count) {
    ASHLARI_UNROLL
    for (int stage = 3; stage >= 0; stage--) {
        const int width = 1 << stage;
        ASHLARI_UNROLL
        for (int i = 0; i < count; i++) {
            if (width < count && !(i & width))
                rows_exchange_bits(&matrices[i], &matrices[i + width], width);
        }
    }
}

#endif
