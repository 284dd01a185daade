/* Bit counting and small integer helpers. */
#ifndef ASHLARI_BASE_PLATFORM_BITS_H
#define ASHLARI_BASE_PLATFORM_BITS_H

#include "base/platform/compiler.h"

#include <stdint.h>
#include <string.h>

/* The index of the lowest set bit; `bits` is not 0. */
ASHLARI_INLINE uint32_t ashlari_lowest_bit(uint64_t bits) {
#ifdef ASHLARI_MSVC
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#else
    return (uint32_t)__builtin_ctzll(bits);
#endif
}

/* The index of the highest set bit; `bits` is not 0. */
ASHLARI_INLINE uint32_t ashlari_highest_bit(uint64_t bits) {
#ifdef ASHLARI_MSVC
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return index;
#else
    return 63U - (uint32_t)__builtin_clzll(bits);
#endif
}

ASHLARI_INLINE uint32_t ashlari_count_bits(uint64_t bits) {
#if !defined(ASHLARI_MSVC) && (defined(__POPCNT__) || !defined(ASHLARI_X64))
    return (uint32_t)__builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
#endif
}

ASHLARI_INLINE uint64_t ashlari_bit(uint32_t index) {
    return (uint64_t)1 << index;
}

/* A branchless `value == 0 ? if_zero : otherwise`, for conditions that the CPU cannot predict. */
ASHLARI_INLINE uint64_t ashlari_if_zero(uint64_t value, uint64_t if_zero, uint64_t otherwise) {
#if defined(ASHLARI_X64) && !defined(ASHLARI_MSVC)
    /* Whatever is written in C, compilers turn some of these into branches. */
    __asm__("testq %1, %1\n\tcmovzq %2, %0" : "+r"(otherwise) : "r"(value), "r"(if_zero) : "cc");
    return otherwise;
#else
    return otherwise ^ ((if_zero ^ otherwise) & (0 - (uint64_t)(value == 0)));
#endif
}

/* The same for pointers. */
ASHLARI_INLINE void *ashlari_pointer_if_zero(uint64_t value, const void *if_zero,
                                             const void *otherwise) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)(uintptr_t)ashlari_if_zero(value, (uintptr_t)if_zero, (uintptr_t)otherwise);
}

/* A mask of the bits from `first` to `last`, inclusive. Both are below 32. */
ASHLARI_INLINE uint32_t ashlari_bit_span(int32_t first, int32_t last) {
    return (2U << last) - (1U << first);
}

ASHLARI_INLINE uint64_t ashlari_load64(const void *from) {
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

ASHLARI_INLINE void ashlari_store64(void *to, uint64_t value) {
    memcpy(to, &value, sizeof value);
}

ASHLARI_INLINE int32_t ashlari_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

ASHLARI_INLINE int32_t ashlari_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Every compiler that we support shifts in the sign, which makes `>>` a floored division. */
_Static_assert((-1 >> 1) == -1, "right shifts must be arithmetic");

#endif
