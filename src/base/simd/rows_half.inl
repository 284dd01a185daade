/* Half of a bit matrix, eight rows of sixteen bits, in SSE2, NEON or plain C. base/simd/rows.inl
 * describes the operations. */
#ifndef ASHLARI_BASE_SIMD_ROWS_HALF_INL
#define ASHLARI_BASE_SIMD_ROWS_HALF_INL

#include "base/platform/bits.h"
#include "base/simd/dispatch.h"

#if defined(ASHLARI_USE_SSE2)

typedef __m128i ashlari_half;

#define half_load(from) _mm_loadu_si128((const __m128i *)(const void *)(from))
#define half_store(to, a) _mm_storeu_si128((__m128i *)(void *)(to), a)
#define half_repeat(row) _mm_set1_epi16((short)(row))
#define half_and _mm_and_si128
#define half_or _mm_or_si128
#define half_xor _mm_xor_si128
#define half_without(a, b) _mm_andnot_si128(b, a)
#define half_add _mm_add_epi16
#define half_shift_left _mm_slli_epi16
#define half_shift_right _mm_srli_epi16
#define half_from_row_1(a, b) _mm_or_si128(_mm_srli_si128(a, 2), _mm_slli_si128(b, 14))
#define half_from_row_7(a, b) _mm_or_si128(_mm_srli_si128(a, 14), _mm_slli_si128(b, 2))
#define half_zip_low _mm_unpacklo_epi16
#define half_zip_high _mm_unpackhi_epi16

ASHLARI_INLINE bool half_any(ashlari_half a) {
    return _mm_movemask_epi8(_mm_cmpeq_epi8(a, _mm_setzero_si128())) != 0xFFFF;
}

ASHLARI_INLINE uint32_t half_column(ashlari_half a, uint32_t x) {
    return (uint32_t)_mm_movemask_epi8(_mm_srai_epi16(_mm_slli_epi16(a, (int)(15 - x)), 15));
}

#elif defined(ASHLARI_USE_NEON)

typedef uint16x8_t ashlari_half;

#define half_load vld1q_u16
#define half_store vst1q_u16
#define half_repeat vdupq_n_u16
#define half_and vandq_u16
#define half_or vorrq_u16
#define half_xor veorq_u16
#define half_without vbicq_u16
#define half_add vaddq_u16
#define half_shift_left(a, count) vshlq_u16(a, vdupq_n_s16((int16_t)(count)))
#define half_shift_right(a, count) vshlq_u16(a, vdupq_n_s16((int16_t)-(count)))
#define half_from_row_1(a, b) vextq_u16(a, b, 1)
#define half_from_row_7(a, b) vextq_u16(a, b, 7)
#define half_zip_low vzip1q_u16
#define half_zip_high vzip2q_u16

ASHLARI_INLINE bool half_any(ashlari_half a) {
    return vmaxvq_u16(a) != 0;
}

ASHLARI_INLINE uint32_t half_column(ashlari_half a, uint32_t x) {
    const uint16_t pairs[8] = {0x3, 0xC, 0x30, 0xC0, 0x300, 0xC00, 0x3000, 0xC000};
    return vaddvq_u16(vandq_u16(vtstq_u16(a, vdupq_n_u16((uint16_t)(1U << x))), vld1q_u16(pairs)));
}

#else

typedef struct ashlari_half {
    uint64_t words[2];
} ashlari_half;

#define HALF_EACH_ROW ((uint64_t)0x0001000100010001U)

ASHLARI_INLINE ashlari_half half_load(const uint16_t *from) {
    return (ashlari_half){{ashlari_load64(from), ashlari_load64(from + 4)}};
}

ASHLARI_INLINE void half_store(uint16_t *to, ashlari_half a) {
    memcpy(to, &a, sizeof a);
}

ASHLARI_INLINE ashlari_half half_repeat(uint16_t row) {
    return (ashlari_half){{row * HALF_EACH_ROW, row * HALF_EACH_ROW}};
}

/* Defines half_`name`, which works out `expression` for each pair of words `a` and `b`. */
#define HALF_BINARY(name, expression)                                                              \
    ASHLARI_INLINE uint64_t word_##name(uint64_t a, uint64_t b) {                                  \
        return expression;                                                                         \
    }                                                                                              \
    ASHLARI_INLINE ashlari_half half_##name(ashlari_half a, ashlari_half b) {                      \
        return (ashlari_half){                                                                     \
            {word_##name(a.words[0], b.words[0]), word_##name(a.words[1], b.words[1])}};           \
    }
#define HALF_TOP_BITS (HALF_EACH_ROW << 15)
HALF_BINARY(and, (a & b))
HALF_BINARY(or, (a | b))
HALF_BINARY(xor, (a ^ b))
HALF_BINARY(without, (a & ~b))
HALF_BINARY(add, ((a & ~HALF_TOP_BITS) + (b & ~HALF_TOP_BITS)) ^ ((a ^ b) & HALF_TOP_BITS))

ASHLARI_INLINE ashlari_half half_shift_left(ashlari_half a, int count) {
    const ashlari_half shifted = {{a.words[0] << count, a.words[1] << count}};
    return half_and(shifted, half_repeat((uint16_t)(0xFFFF << count)));
}

ASHLARI_INLINE ashlari_half half_shift_right(ashlari_half a, int count) {
    const ashlari_half shifted = {{a.words[0] >> count, a.words[1] >> count}};
    return half_and(shifted, half_repeat((uint16_t)(0xFFFF >> count)));
}

ASHLARI_INLINE ashlari_half half_from_row_1(ashlari_half a, ashlari_half b) {
    return (ashlari_half){
        {a.words[0] >> 16 | a.words[1] << 48, a.words[1] >> 16 | b.words[0] << 48}};
}

ASHLARI_INLINE ashlari_half half_from_row_7(ashlari_half a, ashlari_half b) {
    return (ashlari_half){
        {a.words[1] >> 48 | b.words[0] << 16, b.words[0] >> 48 | b.words[1] << 16}};
}

/* Alternates the lower two rows of `a` and `b`. */
ASHLARI_INLINE uint64_t word_zip(uint64_t a, uint64_t b) {
    return (a & 0xFFFF) | (b & 0xFFFF) << 16 | (a & 0xFFFF0000U) << 16 | (b & 0xFFFF0000U) << 32;
}

ASHLARI_INLINE ashlari_half half_zip_low(ashlari_half a, ashlari_half b) {
    return (ashlari_half){
        {word_zip(a.words[0], b.words[0]), word_zip(a.words[0] >> 32, b.words[0] >> 32)}};
}

ASHLARI_INLINE ashlari_half half_zip_high(ashlari_half a, ashlari_half b) {
    return (ashlari_half){
        {word_zip(a.words[1], b.words[1]), word_zip(a.words[1] >> 32, b.words[1] >> 32)}};
}

ASHLARI_INLINE bool half_any(ashlari_half a) {
    return (a.words[0] | a.words[1]) != 0;
}

ASHLARI_INLINE uint32_t half_column(ashlari_half a, uint32_t x) {
    const uint64_t spread = (a.words[0] >> x & HALF_EACH_ROW) | (a.words[1] >> x & HALF_EACH_ROW)
                                                                    << 8;
    return (uint32_t)((spread | spread >> 14 | spread >> 28 | spread >> 42) & 0x5555) * 3;
}

#endif

/* Three perfect shuffles transpose eight by eight. */
ASHLARI_INLINE void half_transpose(ashlari_half block[8]) {
    ASHLARI_UNROLL
    for (int round = 0; round < 3; round++) {
        ashlari_half zipped[8];
        ASHLARI_UNROLL
        for (size_t i = 0; i < 4; i++) {
            zipped[2 * i] = half_zip_low(block[i], block[i + 4]);
            zipped[2 * i + 1] = half_zip_high(block[i], block[i + 4]);
        }
        ASHLARI_UNROLL
        for (int i = 0; i < 8; i++) block[i] = zipped[i];
    }
}

#endif
