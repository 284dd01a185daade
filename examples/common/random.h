/* A random value that is a hash of a position, so that every run makes the same world. */
#ifndef EXAMPLES_COMMON_RANDOM_H
#define EXAMPLES_COMMON_RANDOM_H

#include <stdint.h>

/* A value in [0, 1). */
static inline double random_at(int32_t x, int32_t y, int32_t z) {
    uint32_t bits =
        (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x7F4A7C15U + (uint32_t)z * 0x2545F491U;
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x9E3779B1U;
    return bits / 4294967296.0;
}

#endif
