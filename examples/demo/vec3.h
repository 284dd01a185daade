/* Points, directions and linear colours. */
#ifndef EXAMPLES_DEMO_VEC3_H
#define EXAMPLES_DEMO_VEC3_H

#include <math.h>

typedef struct vec3 {
    double x, y, z;
} vec3;

static inline vec3 vec3_from(const double v[3]) {
    return (vec3){v[0], v[1], v[2]};
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_subtract(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_multiply(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec3 vec3_scale(vec3 a, double factor) {
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* `a` plus `amount` times `b`. */
static inline vec3 vec3_step(vec3 a, vec3 b, double amount) {
    return vec3_add(a, vec3_scale(b, amount));
}

static inline vec3 vec3_mix(vec3 a, vec3 b, double share_of_b) {
    return vec3_step(a, vec3_subtract(b, a), share_of_b);
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vec3 vec3_unit(vec3 a) {
    return vec3_scale(a, 1 / sqrt(vec3_dot(a, a)));
}

#endif
