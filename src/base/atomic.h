/* Atomic counters, and a lock for sections of a few instructions. */
#ifndef ASHLARI_BASE_ATOMIC_H
#define ASHLARI_BASE_ATOMIC_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct ashlari_atomic {
    _Alignas(8) int64_t value;
} ashlari_atomic;

/* Returns the new value. Orders memory both ways. */
ASHLARI_INLINE int64_t ashlari_atomic_add(ashlari_atomic *atomic, int64_t amount) {
#ifdef ASHLARI_MSVC
    return _InterlockedExchangeAdd64(&atomic->value, amount) + amount;
#else
    return __atomic_add_fetch(&atomic->value, amount, __ATOMIC_ACQ_REL);
#endif
}

ASHLARI_INLINE int64_t ashlari_atomic_load(const ashlari_atomic *atomic) {
#ifdef ASHLARI_MSVC
    return _InterlockedOr64((int64_t *)&atomic->value, 0);
#else
    return __atomic_load_n(&atomic->value, __ATOMIC_ACQUIRE);
#endif
}

/* Returns the old value. */
ASHLARI_INLINE int64_t ashlari_atomic_exchange(ashlari_atomic *atomic, int64_t value) {
#ifdef ASHLARI_MSVC
    return _InterlockedExchange64(&atomic->value, value);
#else
    return __atomic_exchange_n(&atomic->value, value, __ATOMIC_ACQ_REL);
#endif
}

ASHLARI_INLINE void ashlari_spin_lock(ashlari_atomic *lock) {
    while (ashlari_atomic_exchange(lock, 1)) {
        while (ashlari_atomic_load(lock)) {
#if defined(ASHLARI_X64) && defined(ASHLARI_MSVC)
            _mm_pause();
#elif defined(ASHLARI_X64)
            __builtin_ia32_pause();
#endif
        }
    }
}

ASHLARI_INLINE void ashlari_spin_unlock(ashlari_atomic *lock) {
    ashlari_atomic_exchange(lock, 0);
}

#endif
