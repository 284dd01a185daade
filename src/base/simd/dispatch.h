/* Choosing SIMD code at run time.
 *
 * A kernel is an .inl file written over the small vector layer of this folder. Three source files
 * include it, each after defining one of ASHLARI_KERNEL_AVX2, ASHLARI_KERNEL_BASELINE (SSE2 or
 * NEON) and ASHLARI_KERNEL_PORTABLE. That gives three versions of each of its functions, and a
 * caller picks one with ASHLARI_KERNEL_FOR(). */
#ifndef ASHLARI_BASE_SIMD_DISPATCH_H
#define ASHLARI_BASE_SIMD_DISPATCH_H

#include "base/platform/compiler.h"

#include <ashlar/world.h>
#include <stdbool.h>

/* Whether this machine runs `simd`, which is not ASHLAR_SIMD_BEST. */
bool ashlari_simd_is_available(ashlar_simd simd);
ashlar_simd ashlari_simd_best(void);

/* The version of the function `name` for `simd`, which must be available. */
#if defined(ASHLARI_HAS_AVX2)
#define ASHLARI_KERNEL_FOR(simd, name)                                                             \
    ((simd) == ASHLAR_SIMD_AVX2       ? name##_avx2                                                \
     : (simd) == ASHLAR_SIMD_BASELINE ? name##_baseline                                            \
                                      : name##_portable)
#elif defined(ASHLARI_X64) || defined(ASHLARI_ARM64)
#define ASHLARI_KERNEL_FOR(simd, name)                                                             \
    ((simd) == ASHLAR_SIMD_BASELINE ? name##_baseline : name##_portable)
#else
#define ASHLARI_KERNEL_FOR(simd, name) ((void)(simd), name##_portable)
#endif

/* Declares all versions of `name`, a function of `type`. */
#define ASHLARI_DECLARE_KERNEL(type, name)                                                         \
    type name##_avx2;                                                                              \
    type name##_baseline;                                                                          \
    type name##_portable

/* The version of `name` that this source file defines, and the instructions that it may use. */
#if defined(ASHLARI_KERNEL_AVX2)
#define ASHLARI_KERNEL(name) name##_avx2
#elif defined(ASHLARI_KERNEL_BASELINE)
#define ASHLARI_KERNEL(name) name##_baseline
#else
#define ASHLARI_KERNEL(name) name##_portable
#endif

#if defined(ASHLARI_KERNEL_AVX2)
#define ASHLARI_USE_AVX2 1
#include <immintrin.h>
#elif defined(ASHLARI_KERNEL_BASELINE) && defined(ASHLARI_X64)
#define ASHLARI_USE_SSE2 1
#include <emmintrin.h>
#elif defined(ASHLARI_KERNEL_BASELINE) && defined(ASHLARI_ARM64)
#define ASHLARI_USE_NEON 1
#include <arm_neon.h>
#endif

#endif
