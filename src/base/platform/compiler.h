/* Portability: compiler attributes, detecting the architecture, and prefetching. Whatever depends
 * on the compiler or the operating system is in this folder, except for the store's files. */
#ifndef ASHLARI_BASE_PLATFORM_COMPILER_H
#define ASHLARI_BASE_PLATFORM_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#define ASHLARI_MSVC 1
#define ASHLARI_INLINE static __forceinline
#define ASHLARI_NOINLINE __declspec(noinline)
#define ASHLARI_UNLIKELY(condition) (condition)
#define ASHLARI_UNROLL
#define ASHLARI_PRINTF(format_at, first_at)
#else
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ASHLARI_SANITIZED 1
#endif
#endif
/* Forced inlining and unrolling add minutes of compile time, so only optimised builds get them. */
#if defined(ASHLARI_KERNEL_PORTABLE) || !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__) || defined(ASHLARI_SANITIZED)
#define ASHLARI_INLINE static inline
#define ASHLARI_UNROLL
#else
#define ASHLARI_INLINE static inline __attribute__((always_inline))
#define ASHLARI_UNROLL _Pragma("GCC unroll 16")
#endif
#define ASHLARI_NOINLINE __attribute__((noinline))
#define ASHLARI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#if defined(__MINGW32__) && !defined(__clang__)
/* There, plain "printf" names a dialect without %zu, which C17 builds do not link. */
#define ASHLARI_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define ASHLARI_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define ASHLARI_X64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ASHLARI_ARM64 1
#endif

/* Whether there are AVX2 kernels. A universal macOS build compiles each file for two architectures,
 * so the build system cannot decide this. */
#if defined(ASHLARI_X64) && !defined(ASHLAR_NO_AVX2)
#define ASHLARI_HAS_AVX2 1
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Ashlar needs a little-endian machine"
#endif

#ifdef ASHLARI_MSVC
#include <intrin.h>
#ifdef _M_IX86
#include "base/platform/intrinsics_x86.h"
#endif
#endif

/* A function that does nothing but prefetch must be ASHLARI_INLINE. Otherwise GCC may drop calls to
 * it, as having no effect. */
ASHLARI_INLINE void ashlari_prefetch(const void *address) {
#if !defined(ASHLARI_MSVC)
    __builtin_prefetch(address);
#elif defined(ASHLARI_X64)
    _mm_prefetch((const char *)address, _MM_HINT_T0);
#else
    (void)address;
#endif
}

/* The range need not lie within one object. */
ASHLARI_INLINE void ashlari_prefetch_range(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        ashlari_prefetch(
            (const void *)((uintptr_t)start + offset)); /* NOLINT(performance-no-int-to-ptr) */
    }
}

#endif
