/* Detecting which instruction sets the CPU and the operating system support. */
#include "base/simd/dispatch.h"

#ifdef ASHLARI_HAS_AVX2
#ifndef ASHLARI_MSVC
#include <cpuid.h>
#endif

enum { EAX, EBX, ECX, EDX };

static uint32_t read_cpuid(uint32_t leaf, int wanted) {
    uint32_t registers[4];
#ifdef ASHLARI_MSVC
    __cpuidex((int *)registers, (int)leaf, 0);
#else
    __cpuid_count(leaf, 0, registers[EAX], registers[EBX], registers[ECX], registers[EDX]);
#endif
    return registers[wanted];
}

static uint32_t read_saved_state(void) {
#ifdef ASHLARI_MSVC
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low;
    uint32_t high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* The kernels also use the bit instructions that came with AVX2. */
static bool has_avx2(void) {
    const uint32_t popcnt_xsave_avx = 1U << 23 | 1U << 27 | 1U << 28;
    const uint32_t bmi1_avx2_bmi2 = 1U << 3 | 1U << 5 | 1U << 8;
    const uint32_t lzcnt = 1U << 5;
    const uint32_t wide_registers = 6;
    return read_cpuid(0, EAX) >= 7 && has_all(read_cpuid(1, ECX), popcnt_xsave_avx) &&
           has_all(read_saved_state(), wide_registers) &&
           has_all(read_cpuid(7, EBX), bmi1_avx2_bmi2) &&
           has_all(read_cpuid(0x80000001U, ECX), lzcnt);
}
#endif

bool ashlari_simd_is_available(ashlar_simd simd) {
#if defined(ASHLARI_HAS_AVX2)
    return simd != ASHLAR_SIMD_AVX2 || has_avx2();
#elif defined(ASHLARI_X64) || defined(ASHLARI_ARM64)
    return simd != ASHLAR_SIMD_AVX2;
#else
    return simd == ASHLAR_SIMD_PORTABLE;
#endif
}

ashlar_simd ashlari_simd_best(void) {
    ashlar_simd simd = ASHLAR_SIMD_AVX2;
    while (!ashlari_simd_is_available(simd)) simd--;
    return simd;
}
