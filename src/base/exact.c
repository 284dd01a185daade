/* The exact sign of a dot product, by a long fixed-point accumulator, and overflow-free scaling. */
#include "base/exact.h"

#include <math.h>

/* A product is an integer of 106 bits, shifted by the sum of two 11-bit exponents. The sum of
 * products is kept in signed digits of 32 bits, with room for the carries. */
enum { DIGIT_COUNT = (2 * 2047 + 106) / 32 + 3 };

static void add_shifted(int64_t *digits, int64_t sign, uint64_t value, uint32_t shift) {
    const uint64_t low = (value & UINT32_MAX) << shift % 32;
    const uint64_t high = (value >> 32) << shift % 32;
    digits += shift / 32;
    digits[0] += sign * (int64_t)(low & UINT32_MAX);
    digits[1] += sign * (int64_t)((low >> 32) + (high & UINT32_MAX));
    digits[2] += sign * (int64_t)(high >> 32);
}

static void add_product(int64_t *digits, double a, double b, uint32_t base) {
    const uint64_t implicit = (uint64_t)1 << 52;
    const uint64_t x = (ashlari_magnitude(a) & (implicit - 1)) | implicit;
    const uint64_t y = (ashlari_magnitude(b) & (implicit - 1)) | implicit;
    const uint32_t shift =
        (uint32_t)((ashlari_magnitude(a) >> 52) + (ashlari_magnitude(b) >> 52)) - base;
    const int64_t sign = (a < 0) == (b < 0) ? 1 : -1;
    add_shifted(digits, sign, (x & UINT32_MAX) * (y & UINT32_MAX), shift);
    add_shifted(digits, sign, (x >> 32) * (y & UINT32_MAX) + (x & UINT32_MAX) * (y >> 32),
                shift + 32);
    add_shifted(digits, sign, (x >> 32) * (y >> 32), shift + 64);
}

int ashlari_sign_of_dot(const double *a, const double *b, int count) {
    ASHLARI_ASSERT(count >= 0 && count <= 8);
    uint32_t shifts[8];
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t exponent_a = (uint32_t)(ashlari_magnitude(a[i]) >> 52);
        const uint32_t exponent_b = (uint32_t)(ashlari_magnitude(b[i]) >> 52);
        shifts[i] = exponent_a && exponent_b ? exponent_a + exponent_b : 0;
        if (shifts[i] && shifts[i] < lowest) lowest = shifts[i];
        if (shifts[i] > highest) highest = shifts[i];
    }
    if (highest == 0) return 0;

    int64_t digits[DIGIT_COUNT];
    const uint32_t used = (highest - lowest) / 32 + 5;
    ASHLARI_ASSERT(used <= DIGIT_COUNT);
    memset(digits, 0, used * sizeof digits[0]);
    for (int i = 0; i < count; i++) {
        if (shifts[i]) add_product(digits, a[i], b[i], lowest);
    }
    int64_t carry = 0;
    uint32_t any = 0;
    for (uint32_t i = 0; i < used; i++) {
        carry += digits[i];
        any |= (uint32_t)carry;
        carry >>= 32;
    }
    return carry < 0 ? -1 : carry > 0 || any;
}

double ashlari_multiply_divide(double a, double b, double c) {
    int exponents[4];
    const double quotient =
        frexp(a, &exponents[0]) * frexp(b, &exponents[1]) / frexp(c, &exponents[2]);
    const double fraction = frexp(quotient, &exponents[3]);
    const int exponent = exponents[0] + exponents[1] - exponents[2] + exponents[3];
    if (fraction == 0 || exponent < DBL_MIN_EXP) return 0;
    return exponent > DBL_MAX_EXP ? copysign(DBL_MAX, fraction) : ldexp(fraction, exponent);
}
