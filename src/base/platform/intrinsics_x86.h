/* The 64-bit intrinsics that MSVC lacks on 32-bit x86, built from those that it has there. */
#ifndef ASHLARI_BASE_PLATFORM_INTRINSICS_X86_H
#define ASHLARI_BASE_PLATFORM_INTRINSICS_X86_H

#include <intrin.h>
#include <stdint.h>

/* For both scans, `bits` is not 0. */
static __forceinline void ashlari_scan_forward64(unsigned long *out_index, uint64_t bits) {
    if (_BitScanForward(out_index, (uint32_t)bits)) return;
    _BitScanForward(out_index, (uint32_t)(bits >> 32));
    *out_index += 32;
}

static __forceinline void ashlari_scan_reverse64(unsigned long *out_index, uint64_t bits) {
    if (_BitScanReverse(out_index, (uint32_t)(bits >> 32))) {
        *out_index += 32;
    } else {
        _BitScanReverse(out_index, (uint32_t)bits);
    }
}

/* Compare-and-swap is the only 64-bit atomic. A plain read may tear, but then the swap fails and is
 * tried again. Each of these returns the old value. */
#define ASHLARI_DEFINE_INTERLOCKED(name, new_value)                                                \
    static __forceinline int64_t name(volatile int64_t *target, int64_t operand) {                 \
        for (;;) {                                                                                 \
            const int64_t old = *target;                                                           \
            if (_InterlockedCompareExchange64(target, new_value, old) == old) return old;          \
        }                                                                                          \
    }
ASHLARI_DEFINE_INTERLOCKED(ashlari_interlocked_add64, (int64_t)((uint64_t)old + (uint64_t)operand))
ASHLARI_DEFINE_INTERLOCKED(ashlari_interlocked_or64, old | operand)
ASHLARI_DEFINE_INTERLOCKED(ashlari_interlocked_exchange64, operand)

#define _BitScanForward64 ashlari_scan_forward64
#define _BitScanReverse64 ashlari_scan_reverse64
#define _InterlockedExchangeAdd64 ashlari_interlocked_add64
#define _InterlockedOr64 ashlari_interlocked_or64
#define _InterlockedExchange64 ashlari_interlocked_exchange64

#endif
