/* Value noise: smooth randomness that depends on position alone. All values lie in [0, 1). */
#ifndef SANDBOX_GAME_NOISE_H
#define SANDBOX_GAME_NOISE_H

#include "common/random.h"

#include <math.h>

static inline double mix(double a, double b, double share_of_b) {
    return a + (b - a) * share_of_b;
}

/* 0 up to `from`, and 1 from `to` on. */
static inline double smoothstep(double from, double to, double value) {
    const double t = (value - from) / (to - from);
    return t < 0 ? 0 : t > 1 ? 1 : t * t * (3 - 2 * t);
}

/* Smooth in x and z, with features one unit wide. Each `layer` gives an independent pattern. */
static inline double noise_2d(double x, int32_t layer, double z) {
    const int32_t i = (int32_t)floor(x);
    const int32_t k = (int32_t)floor(z);
    const double u = smoothstep(0, 1, x - i);
    return mix(mix(random_at(i, layer, k), random_at(i + 1, layer, k), u),
               mix(random_at(i, layer, k + 1), random_at(i + 1, layer, k + 1), u),
               smoothstep(0, 1, z - k));
}

static inline double noise_3d(double x, double y, double z) {
    const int32_t j = (int32_t)floor(y);
    return mix(noise_2d(x, j, z), noise_2d(x, j + 1, z), smoothstep(0, 1, y - j));
}

#endif
