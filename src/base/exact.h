/* Arithmetic on doubles without rounding error. */
#ifndef ASHLARI_BASE_EXACT_H
#define ASHLARI_BASE_EXACT_H

#include "base/platform/compiler.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Ashlar needs doubles to be evaluated as doubles; on 32-bit x86, use -msse2 -mfpmath=sse"
#endif

/* The bits of |value|, which order as the magnitudes do, with NaN above infinity. Comparing them
 * raises no floating-point flag. */
ASHLARI_INLINE uint64_t ashlari_magnitude(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & UINT64_MAX >> 1;
}

ASHLARI_INLINE double ashlari_flush_denormal(double value) {
    return ashlari_magnitude(value) < ashlari_magnitude(DBL_MIN) ? 0 : value;
}

/* Unlike fmin and fmax these are one instruction, and not for NaN. */
ASHLARI_INLINE double ashlari_fmin(double a, double b) {
    return a < b ? a : b;
}

ASHLARI_INLINE double ashlari_fmax(double a, double b) {
    return a > b ? a : b;
}

/* `exponent` is from -1022 to 1023. */
ASHLARI_INLINE double ashlari_power_of_two(int32_t exponent) {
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

/* What rounding took from `difference`, which is a - b (Knuth). */
ASHLARI_INLINE double ashlari_difference_error(double a, double b, double difference) {
    const double b_part = a - difference;
    return (a - (difference + b_part)) + (b_part - b);
}

/* What rounding took from `product`, which is a * b, far from overflow and underflow (Dekker). */
ASHLARI_INLINE double ashlari_product_error(double a, double b, double product) {
    const double a_split = a * (0x1p27 + 1);
    const double b_split = b * (0x1p27 + 1);
    const double a_high = a_split - (a_split - a);
    const double b_high = b_split - (b_split - b);
    const double a_low = a - a_high;
    const double b_low = b - b_high;
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
}

/* The sign of the sum of a[i] * b[i], for up to 8 finite doubles. Denormals count as zero. */
int ashlari_sign_of_dot(const double *a, const double *b, int count);

/* a * b / c with no overflow on the way; the result saturates, and flushes to zero. */
double ashlari_multiply_divide(double a, double b, double c);

#endif
