/* Floating-point helpers for exact predicates: error-free transformations, which recover the
 * rounding error of an operation, and operations that give the same bits on every platform. */
#ifndef ASHLARI_BASE_EXACT_H
#define ASHLARI_BASE_EXACT_H

#include "base/assertion.h"
#include "base/platform/compiler.h"
#include "base/tolerances.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Ashlar needs doubles to be evaluated as doubles; on 32-bit x86, use -msse2 -mfpmath=sse"
#endif

/* The bit pattern of |value|. Such patterns compare as the magnitudes do, with NaN above infinity,
 * and comparing them raises no floating-point exception. */
ASHLARI_INLINE uint64_t ashlari_magnitude(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & UINT64_MAX >> 1;
}

ASHLARI_INLINE double ashlari_flush_denormal(double value) {
    return ashlari_magnitude(value) < ashlari_magnitude(DBL_MIN) ? 0 : value;
}

/* Unlike fmin() and fmax(), these compile to one instruction. Neither argument may be NaN. */
ASHLARI_INLINE double ashlari_fmin(double a, double b) {
    return a < b ? a : b;
}

ASHLARI_INLINE double ashlari_fmax(double a, double b) {
    return a > b ? a : b;
}

ASHLARI_INLINE double ashlari_power_of_two(int32_t exponent) {
    ASHLARI_ASSERT(exponent >= -1022 && exponent <= 1023);
    const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* floor() for values that fit the result, without a call into libm. */
ASHLARI_INLINE int32_t ashlari_floor(double value) {
    const int32_t truncated = (int32_t)value;
    return truncated - (value < truncated);
}

/* The rounding error of `difference`, which was computed as a - b (Knuth's two-sum). */
ASHLARI_INLINE double ashlari_difference_error(double a, double b, double difference) {
    const double b_part = a - difference;
    return (a - (difference + b_part)) + (b_part - b);
}

/* The rounding error of `product`, which was computed as a * b (Dekker's two-product). The product
 * must be far from overflow and underflow. */
ASHLARI_INLINE double ashlari_product_error(double a, double b, double product) {
    const double a_split = a * ASHLARI_SPLIT_FACTOR;
    const double b_split = b * ASHLARI_SPLIT_FACTOR;
    const double a_high = a_split - (a_split - a);
    const double b_high = b_split - (b_split - b);
    const double a_low = a - a_high;
    const double b_low = b - b_high;
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
}

/* The sign of the sum of a[i] * b[i], for up to 8 finite doubles. Denormals count as zero. */
int ashlari_sign_of_dot(const double *a, const double *b, int count);

/* a * b / c with no intermediate overflow. A result that is too large becomes DBL_MAX with its
 * sign, and a denormal one becomes 0. */
double ashlari_multiply_divide(double a, double b, double c);

#endif
