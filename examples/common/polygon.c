/* Triangulation by ear clipping. The polygon is first projected to 2D, along the axis nearest to
 * its normal. A convex polygon becomes a fan around its first corner. */
#include "common/polygon.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The two axes of the 2D projection, ordered so that the polygon is counter-clockwise. */
typedef struct projection {
    const double *positions;
    size_t u, v;
} projection;

/* Twice the area of a triangle; negative if it runs clockwise. */
static double signed_area(const projection *s, size_t a, size_t b, size_t c) {
    const double *u = s->positions + s->u;
    const double *v = s->positions + s->v;
    return (u[3 * b] - u[3 * a]) * (v[3 * c] - v[3 * a]) -
           (v[3 * b] - v[3 * a]) * (u[3 * c] - u[3 * a]);
}

static projection largest_projection(const double *positions, const uint32_t *corners,
                                     size_t count) {
    projection best = {positions, 0, 1};
    double best_area = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const projection s = {positions, axis, (axis + 1) % 3};
        double area = 0;
        for (size_t i = 2; i < count; i++)
            area += signed_area(&s, corners[0], corners[i - 1], corners[i]);
        if (fabs(area) <= best_area) continue;
        best_area = fabs(area);
        best = area > 0 ? s : (projection){positions, s.v, s.u};
    }
    return best;
}

static bool coincide(const projection *s, size_t a, size_t b) {
    const double *p = s->positions;
    return p[3 * a + s->u] == p[3 * b + s->u] && p[3 * a + s->v] == p[3 * b + s->v];
}

/* Whether a triangle contains no other corner, and so can be cut off. A polygon with a hole visits
 * some corners twice; such duplicates of the ear's own corners do not count. */
static bool is_ear(const projection *s, const uint32_t ear[3], const uint32_t *corners,
                   size_t count) {
    const double area = signed_area(s, ear[0], ear[1], ear[2]);
    if (area <= 0) return area == 0;
    for (size_t i = 0; i < count; i++) {
        bool within = true;
        for (int side = 0; side < 3 && within; side++) {
            within = signed_area(s, ear[side], ear[(side + 1) % 3], corners[i]) >= 0 &&
                     !coincide(s, ear[side], corners[i]);
        }
        if (within) return false;
    }
    return true;
}

void polygon_split(const double *positions, uint32_t *corners, size_t count,
                   uint32_t *out_indices) {
    const projection s = largest_projection(positions, corners, count);
    size_t tip = 1;
    /* A self-intersecting polygon may run out of ears. The rest then becomes a fan. */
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
