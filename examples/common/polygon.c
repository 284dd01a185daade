/* Ear clipping, in the polygon's shadow along the axis that it faces most. A convex one becomes a
 * fan about its first corner. */
#include "common/polygon.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Two axes, in which the polygon runs counter-clockwise. */
typedef struct shadow {
    const double *positions;
    size_t u, v;
} shadow;

/* Twice the area of a triangle; negative if it runs clockwise. */
static double turn(const shadow *s, size_t a, size_t b, size_t c) {
    const double *u = s->positions + s->u;
    const double *v = s->positions + s->v;
    return (u[3 * b] - u[3 * a]) * (v[3 * c] - v[3 * a]) -
           (v[3 * b] - v[3 * a]) * (u[3 * c] - u[3 * a]);
}

static shadow largest_shadow(const double *positions, const uint32_t *corners, size_t count) {
    shadow best = {positions, 0, 1};
    double best_area = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const shadow s = {positions, axis, (axis + 1) % 3};
        double area = 0;
        for (size_t i = 2; i < count; i++) area += turn(&s, corners[0], corners[i - 1], corners[i]);
        if (fabs(area) <= best_area) continue;
        best_area = fabs(area);
        best = area > 0 ? s : (shadow){positions, s.v, s.u};
    }
    return best;
}

static bool coincide(const shadow *s, size_t a, size_t b) {
    const double *p = s->positions;
    return p[3 * a + s->u] == p[3 * b + s->u] && p[3 * a + s->v] == p[3 * b + s->v];
}

/* A polygon with a hole passes through some corners twice, and those do not spoil an ear. */
static bool is_ear(const shadow *s, const uint32_t ear[3], const uint32_t *corners, size_t count) {
    const double area = turn(s, ear[0], ear[1], ear[2]);
    if (area <= 0) return area == 0;
    for (size_t i = 0; i < count; i++) {
        bool within = true;
        for (int side = 0; side < 3 && within; side++) {
            within = turn(s, ear[side], ear[(side + 1) % 3], corners[i]) >= 0 &&
                     !coincide(s, ear[side], corners[i]);
        }
        if (within) return false;
    }
    return true;
}

void polygon_split(const double *positions, uint32_t *corners, size_t count,
                   uint32_t *out_indices) {
    const shadow s = largest_shadow(positions, corners, count);
    size_t tip = 1;
    /* One that crosses itself may run out of ears, and then the rest is a fan. */
    size_t misses = 0;
    while (count >= 3) {
        tip %= count;
        const uint32_t ear[3] = {corners[(tip + count - 1) % count], corners[tip],
                                 corners[(tip + 1) % count]};
        if (count > 3 && misses < count) {
            if (!is_ear(&s, ear, corners, count)) {
                misses++;
                tip++;
                continue;
            }
            misses = 0;
        }
        memcpy(out_indices, ear, sizeof ear);
        out_indices += 3;
        count--;
        memmove(corners + tip, corners + tip + 1, (count - tip) * sizeof *corners);
    }
}
