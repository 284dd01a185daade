/* 3D vectors of doubles, passed by value. */
#ifndef ASHLARI_BASE_VEC3_H
#define ASHLARI_BASE_VEC3_H

#include "base/exact.h"

#include <math.h>

typedef struct ashlari_vec3 {
    double at[3];
} ashlari_vec3;

ASHLARI_INLINE ashlari_vec3 vec3_load(const double from[3]) {
    return (ashlari_vec3){{from[0], from[1], from[2]}};
}

/* Multiplies by `scale`, and never stores a negative zero. */
ASHLARI_INLINE void vec3_store(double to[3], ashlari_vec3 a, double scale) {
    for (int axis = 0; axis < 3; axis++) to[axis] = a.at[axis] * scale + 0;
}

ASHLARI_INLINE ashlari_vec3 vec3_along(int axis, double length) {
    ashlari_vec3 a = {{0}};
    a.at[axis] = length;
    return a;
}

ASHLARI_INLINE ashlari_vec3 vec3_add(ashlari_vec3 a, ashlari_vec3 b) {
    return (ashlari_vec3){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

ASHLARI_INLINE ashlari_vec3 vec3_sub(ashlari_vec3 a, ashlari_vec3 b) {
    return (ashlari_vec3){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

ASHLARI_INLINE ashlari_vec3 vec3_scale(ashlari_vec3 a, double scale) {
    return (ashlari_vec3){{a.at[0] * scale, a.at[1] * scale, a.at[2] * scale}};
}

ASHLARI_INLINE ashlari_vec3 vec3_divide(ashlari_vec3 a, double divisor) {
    return (ashlari_vec3){{a.at[0] / divisor, a.at[1] / divisor, a.at[2] / divisor}};
}

/* a + b * scale. */
ASHLARI_INLINE ashlari_vec3 vec3_move(ashlari_vec3 a, ashlari_vec3 b, double scale) {
    return vec3_add(a, vec3_scale(b, scale));
}

ASHLARI_INLINE double vec3_dot(ashlari_vec3 a, ashlari_vec3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

ASHLARI_INLINE ashlari_vec3 vec3_cross(ashlari_vec3 a, ashlari_vec3 b) {
    return (ashlari_vec3){{a.at[1] * b.at[2] - a.at[2] * b.at[1],
                           a.at[2] * b.at[0] - a.at[0] * b.at[2],
                           a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

ASHLARI_INLINE double vec3_length(ashlari_vec3 a) {
    return sqrt(vec3_dot(a, a));
}

/* Returns zero for a vector that is too short to have a direction. */
ASHLARI_INLINE ashlari_vec3 vec3_normalize(ashlari_vec3 a) {
    const double length = vec3_length(a);
    return length > ASHLARI_MIN_NORMALIZABLE_LENGTH
               ? vec3_divide(a, ashlari_fmax(length, ASHLARI_MIN_NORMALIZABLE_LENGTH))
               : (ashlari_vec3){{0}};
}

ASHLARI_INLINE ashlari_vec3 vec3_clamp(ashlari_vec3 a, ashlari_vec3 min, ashlari_vec3 max) {
    for (int axis = 0; axis < 3; axis++)
        a.at[axis] = ashlari_fmin(ashlari_fmax(a.at[axis], min.at[axis]), max.at[axis]);
    return a;
}

#endif
