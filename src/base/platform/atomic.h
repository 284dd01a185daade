/* Atomic 64-bit words. The library has no locks outside its pool, so no caller waits for a thread
 * that the system has put to sleep. */
#ifndef ASHLARI_BASE_PLATFORM_ATOMIC_H
#define ASHLARI_BASE_PLATFORM_ATOMIC_H

#include "base/platform/compiler.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct ashlari_atomic {
    _Alignas(8) int64_t value;
} ashlari_atomic;

ASHLARI_INLINE int64_t ashlari_atomic_load(const ashlari_atomic *atomic) {
#ifdef ASHLARI_MSVC
    return _InterlockedOr64((int64_t *)&atomic->value, 0);
#else
    return __atomic_load_n(&atomic->value, __ATOMIC_ACQUIRE);
#endif
}

/* Compare-and-swap: stores `value` if the word equals `expected`, and returns whether it did. Like
 * every write here, it has acquire and release ordering. */
ASHLARI_INLINE bool ashlari_atomic_replace(ashlari_atomic *atomic, int64_t expected,
                                           int64_t value) {
#ifdef ASHLARI_MSVC
    return _InterlockedCompareExchange64(&atomic->value, value, expected) == expected;
#else
    return __atomic_compare_exchange_n(&atomic->value, &expected, value, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
#endif
}

/* Returns the new value. */
ASHLARI_INLINE int64_t ashlari_atomic_add(ashlari_atomic *atomic, int64_t amount) {
#ifdef ASHLARI_MSVC
    return _InterlockedExchangeAdd64(&atomic->value, amount) + amount;
#else
    return __atomic_add_fetch(&atomic->value, amount, __ATOMIC_ACQ_REL);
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

/* A pointer as the value of an atomic word, and back. */
ASHLARI_INLINE int64_t ashlari_word_of(const void *pointer) {
    return (int64_t)(uintptr_t)pointer;
}

ASHLARI_INLINE void *ashlari_pointer_of(int64_t word) {
    return (void *)(uintptr_t)word; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
