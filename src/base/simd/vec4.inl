/* Vectors of four doubles or four 32-bit integers, for kernels. See base/simd/dispatch.h.
 *
 * Without AVX2 they are plain arrays, which compilers map onto SSE2 and NEON well enough. Both
 * versions round identically, and no comparison raises a floating-point exception for NaN. */
#ifndef ASHLARI_BASE_SIMD_VEC4_INL
#define ASHLARI_BASE_SIMD_VEC4_INL

#include "base/exact.h"
#include "base/platform/bits.h"
#include "base/simd/dispatch.h"

#include <math.h>

#ifdef ASHLARI_USE_AVX2

typedef __m256d ashlari_vec4;
typedef __m128i ashlari_int4;

#define vec4_load _mm256_loadu_pd
#define vec4_make _mm256_setr_pd
#define vec4_floor _mm256_floor_pd
#define vec4_repeat _mm256_set1_pd
#define vec4_add _mm256_add_pd
#define vec4_sub _mm256_sub_pd
#define vec4_mul _mm256_mul_pd
#define vec4_div _mm256_div_pd
#define vec4_min _mm256_min_pd
#define vec4_max _mm256_max_pd
#define vec4_abs(a) _mm256_andnot_pd(_mm256_set1_pd(-0.0), a)
/* These two return a mask with a bit for each lane. */
#define vec4_less(a, b) ((uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ)))
#define vec4_equal(a, b) ((uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_EQ_OQ)))
/* The lanes in which low < a < high. */
ASHLARI_INLINE uint32_t vec4_between(ashlari_vec4 low, ashlari_vec4 a, ashlari_vec4 high) {
    return (uint32_t)_mm256_movemask_pd(
        _mm256_and_pd(_mm256_cmp_pd(low, a, _CMP_LT_OQ), _mm256_cmp_pd(a, high, _CMP_LT_OQ)));
}
/* A bit for each lane whose sign bit is set. */
#define vec4_signs(a) ((uint32_t)_mm256_movemask_pd(a))
/* `a`, negated in the lanes where `by` has its sign bit set. */
#define vec4_flip(a, by) _mm256_xor_pd(a, _mm256_and_pd(by, _mm256_set1_pd(-0.0)))
/* Each lane from `then` where a < b, and else from `otherwise`. */
#define vec4_if_less(a, b, then, otherwise)                                                        \
    _mm256_blendv_pd(otherwise, then, _mm256_cmp_pd(a, b, _CMP_LT_OQ))
#define vec4_with_last(a, last) _mm256_blend_pd(a, _mm256_set1_pd(last), 8)
/* The first and the second of each pair of axes: xy, xz and yz. The last lane stays. */
#define vec4_pair_firsts(a) _mm256_permute4x64_pd(a, _MM_SHUFFLE(3, 1, 0, 0))
#define vec4_pair_seconds(a) _mm256_permute4x64_pd(a, _MM_SHUFFLE(3, 2, 2, 1))
#define vec4_truncate _mm256_cvttpd_epi32
#define vec4_from_ints _mm256_cvtepi32_pd

ASHLARI_INLINE double vec4_min_lane(ashlari_vec4 a) {
    const __m128d half = _mm_min_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_min_sd(half, _mm_unpackhi_pd(half, half)));
}

ASHLARI_INLINE double vec4_max_lane(ashlari_vec4 a) {
    const __m128d half = _mm_max_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_max_sd(half, _mm_unpackhi_pd(half, half)));
}

/* (x + y) + z. */
ASHLARI_INLINE double vec4_sum3(ashlari_vec4 a) {
    const __m128d low = _mm256_castpd256_pd128(a);
    return _mm_cvtsd_f64(
        _mm_add_sd(_mm_add_sd(low, _mm_unpackhi_pd(low, low)), _mm256_extractf128_pd(a, 1)));
}

ASHLARI_INLINE void vec4_store3(double to[3], ashlari_vec4 a) {
    _mm_storeu_pd(to, _mm256_castpd256_pd128(a));
    _mm_store_sd(to + 2, _mm256_extractf128_pd(a, 1));
}

#define int4_make _mm_setr_epi32
#define int4_repeat _mm_set1_epi32
#define int4_load(from) _mm_loadu_si128((const __m128i *)(const void *)(from))
#define int4_store(to, a) _mm_storeu_si128((__m128i *)(void *)(to), a)
#define int4_and _mm_and_si128
#define int4_xor _mm_xor_si128
#define int4_without(a, b) _mm_andnot_si128(b, a)
#define int4_add _mm_add_epi32
#define int4_sub _mm_sub_epi32
#define int4_mul _mm_mullo_epi32
#define int4_shift_left(a, count) _mm_sll_epi32(a, _mm_cvtsi32_si128((int)(count)))
#define int4_shift_right _mm_srai_epi32
/* -1 where a < b, and else 0. */
#define int4_less _mm_cmplt_epi32
/* Each lane from `then` where `mask` is -1, and from `otherwise` where it is 0. */
#define int4_select(mask, then, otherwise) _mm_blendv_epi8(otherwise, then, mask)
/* A bit for each lane that is negative. */
#define int4_signs(a) ((uint32_t)_mm_movemask_ps(_mm_castsi128_ps(a)))

ASHLARI_INLINE void int4_store3(int32_t to[3], ashlari_int4 a) {
    _mm_storel_epi64((__m128i *)(void *)to, a);
    to[2] = _mm_extract_epi32(a, 2);
}

/* For each of x, y and z, the minimum of the other two. The last lane stays. */
ASHLARI_INLINE ashlari_int4 int4_min_of_others(ashlari_int4 a) {
    return _mm_min_epi32(_mm_shuffle_epi32(a, _MM_SHUFFLE(3, 0, 2, 1)),
                         _mm_shuffle_epi32(a, _MM_SHUFFLE(3, 1, 0, 2)));
}

ASHLARI_INLINE int32_t int4_sum(ashlari_int4 a) {
    a = _mm_add_epi32(a, _mm_shuffle_epi32(a, _MM_SHUFFLE(2, 3, 0, 1)));
    return _mm_cvtsi128_si32(_mm_add_epi32(a, _mm_unpackhi_epi64(a, a)));
}

ASHLARI_INLINE uint32_t int4_or_lanes(ashlari_int4 a) {
    a = _mm_or_si128(a, _mm_shuffle_epi32(a, _MM_SHUFFLE(2, 3, 0, 1)));
    return (uint32_t)_mm_cvtsi128_si32(_mm_or_si128(a, _mm_unpackhi_epi64(a, a)));
}

/* The lowest four bits of x, y and z, side by side. */
ASHLARI_INLINE uint32_t int4_nibbles(ashlari_int4 a) {
    return int4_or_lanes(
        _mm_sllv_epi32(_mm_and_si128(a, _mm_set1_epi32(15)), _mm_setr_epi32(0, 4, 8, 32)));
}

#else

typedef struct ashlari_vec4 {
    double lanes[4];
} ashlari_vec4;

typedef struct ashlari_int4 {
    int32_t lanes[4];
} ashlari_int4;

/* A `type` whose lane i is `expression`. */
#define RETURN_LANES(type, expression)                                                             \
    type result;                                                                                   \
    for (int i = 0; i < 4; i++) result.lanes[i] = expression;                                      \
    return result

#define LANEWISE(type, name, expression)                                                           \
    ASHLARI_INLINE ashlari_##type type##_##name(ashlari_##type a, ashlari_##type b) {              \
        RETURN_LANES(ashlari_##type, expression);                                                  \
    }
LANEWISE(vec4, add, a.lanes[i] + b.lanes[i])
LANEWISE(vec4, sub, a.lanes[i] - b.lanes[i])
LANEWISE(vec4, mul, a.lanes[i] * b.lanes[i])
LANEWISE(vec4, div, a.lanes[i] / b.lanes[i])
LANEWISE(vec4, min, ashlari_fmin(a.lanes[i], b.lanes[i]))
LANEWISE(vec4, max, ashlari_fmax(a.lanes[i], b.lanes[i]))
LANEWISE(int4, and, a.lanes[i] & b.lanes[i])
LANEWISE(int4, xor, a.lanes[i] ^ b.lanes[i])
LANEWISE(int4, without, a.lanes[i] & ~b.lanes[i])
LANEWISE(int4, add, (int32_t)((uint32_t)a.lanes[i] + (uint32_t)b.lanes[i]))
LANEWISE(int4, sub, (int32_t)((uint32_t)a.lanes[i] - (uint32_t)b.lanes[i]))
LANEWISE(int4, mul, a.lanes[i] * b.lanes[i])
LANEWISE(int4, less, -(a.lanes[i] < b.lanes[i]))

ASHLARI_INLINE ashlari_vec4 vec4_load(const double *from) {
    RETURN_LANES(ashlari_vec4, from[i]);
}

ASHLARI_INLINE void vec4_store3(double to[3], ashlari_vec4 a) {
    memcpy(to, &a, 3 * sizeof *to);
}

ASHLARI_INLINE double vec4_sum3(ashlari_vec4 a) {
    return a.lanes[0] + a.lanes[1] + a.lanes[2];
}

ASHLARI_INLINE ashlari_vec4 vec4_floor(ashlari_vec4 a) {
    RETURN_LANES(ashlari_vec4, ashlari_floor(a.lanes[i]));
}

ASHLARI_INLINE ashlari_vec4 vec4_make(double x, double y, double z, double w) {
    return (ashlari_vec4){{x, y, z, w}};
}

ASHLARI_INLINE ashlari_vec4 vec4_repeat(double value) {
    RETURN_LANES(ashlari_vec4, value);
}

ASHLARI_INLINE ashlari_vec4 vec4_abs(ashlari_vec4 a) {
    RETURN_LANES(ashlari_vec4, fabs(a.lanes[i]));
}

ASHLARI_INLINE uint32_t vec4_less(ashlari_vec4 a, ashlari_vec4 b) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits |= (uint32_t)(isless(a.lanes[i], b.lanes[i]) != 0) << i;
    return bits;
}

ASHLARI_INLINE uint32_t vec4_equal(ashlari_vec4 a, ashlari_vec4 b) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits |= (uint32_t)(a.lanes[i] == b.lanes[i]) << i;
    return bits;
}

ASHLARI_INLINE uint32_t vec4_between(ashlari_vec4 low, ashlari_vec4 a, ashlari_vec4 high) {
    return vec4_less(low, a) & vec4_less(a, high);
}

ASHLARI_INLINE uint32_t vec4_signs(ashlari_vec4 a) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits |= (uint32_t)(signbit(a.lanes[i]) != 0) << i;
    return bits;
}

ASHLARI_INLINE ashlari_vec4 vec4_flip(ashlari_vec4 a, ashlari_vec4 by) {
    RETURN_LANES(ashlari_vec4, a.lanes[i] * copysign(1, by.lanes[i]));
}

ASHLARI_INLINE ashlari_vec4 vec4_if_less(ashlari_vec4 a, ashlari_vec4 b, ashlari_vec4 then,
                                         ashlari_vec4 otherwise) {
    RETURN_LANES(ashlari_vec4, isless(a.lanes[i], b.lanes[i]) ? then.lanes[i] : otherwise.lanes[i]);
}

ASHLARI_INLINE ashlari_vec4 vec4_with_last(ashlari_vec4 a, double last) {
    return vec4_make(a.lanes[0], a.lanes[1], a.lanes[2], last);
}

ASHLARI_INLINE ashlari_vec4 vec4_pair_firsts(ashlari_vec4 a) {
    return vec4_make(a.lanes[0], a.lanes[0], a.lanes[1], a.lanes[3]);
}

ASHLARI_INLINE ashlari_vec4 vec4_pair_seconds(ashlari_vec4 a) {
    return vec4_make(a.lanes[1], a.lanes[2], a.lanes[2], a.lanes[3]);
}

ASHLARI_INLINE ashlari_int4 vec4_truncate(ashlari_vec4 a) {
    RETURN_LANES(ashlari_int4, (int32_t)a.lanes[i]);
}

ASHLARI_INLINE ashlari_vec4 vec4_from_ints(ashlari_int4 a) {
    RETURN_LANES(ashlari_vec4, a.lanes[i]);
}

ASHLARI_INLINE double vec4_min_lane(ashlari_vec4 a) {
    return ashlari_fmin(ashlari_fmin(a.lanes[0], a.lanes[2]), ashlari_fmin(a.lanes[1], a.lanes[3]));
}

ASHLARI_INLINE double vec4_max_lane(ashlari_vec4 a) {
    return ashlari_fmax(ashlari_fmax(a.lanes[0], a.lanes[2]), ashlari_fmax(a.lanes[1], a.lanes[3]));
}

ASHLARI_INLINE ashlari_int4 int4_make(int32_t x, int32_t y, int32_t z, int32_t w) {
    return (ashlari_int4){{x, y, z, w}};
}

ASHLARI_INLINE ashlari_int4 int4_load(const int32_t *from) {
    RETURN_LANES(ashlari_int4, from[i]);
}

ASHLARI_INLINE ashlari_int4 int4_repeat(int32_t value) {
    RETURN_LANES(ashlari_int4, value);
}

ASHLARI_INLINE ashlari_int4 int4_shift_left(ashlari_int4 a, uint32_t count) {
    RETURN_LANES(ashlari_int4, (int32_t)((uint32_t)a.lanes[i] << count));
}

ASHLARI_INLINE ashlari_int4 int4_shift_right(ashlari_int4 a, int count) {
    RETURN_LANES(ashlari_int4, a.lanes[i] >> count);
}

ASHLARI_INLINE uint32_t int4_signs(ashlari_int4 a) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits |= (uint32_t)a.lanes[i] >> 31 << i;
    return bits;
}

ASHLARI_INLINE ashlari_int4 int4_select(ashlari_int4 mask, ashlari_int4 then,
                                        ashlari_int4 otherwise) {
    return int4_xor(otherwise, int4_and(mask, int4_xor(then, otherwise)));
}

ASHLARI_INLINE ashlari_int4 int4_min_of_others(ashlari_int4 a) {
    return int4_make(ashlari_min(a.lanes[1], a.lanes[2]), ashlari_min(a.lanes[0], a.lanes[2]),
                     ashlari_min(a.lanes[0], a.lanes[1]), a.lanes[3]);
}

ASHLARI_INLINE int32_t int4_sum(ashlari_int4 a) {
    return a.lanes[0] + a.lanes[1] + a.lanes[2] + a.lanes[3];
}

ASHLARI_INLINE uint32_t int4_or_lanes(ashlari_int4 a) {
    return (uint32_t)(a.lanes[0] | a.lanes[1] | a.lanes[2] | a.lanes[3]);
}

ASHLARI_INLINE uint32_t int4_nibbles(ashlari_int4 a) {
    return (uint32_t)((a.lanes[0] & 15) | (a.lanes[1] & 15) << 4 | (a.lanes[2] & 15) << 8);
}

ASHLARI_INLINE void int4_store3(int32_t to[3], ashlari_int4 a) {
    memcpy(to, &a, 3 * sizeof *to);
}

ASHLARI_INLINE void int4_store(int32_t *to, ashlari_int4 a) {
    memcpy(to, &a, sizeof a);
}

#endif

#endif
