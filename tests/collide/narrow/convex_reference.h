/* A slow, plain measure of how far a convex body is from a box or a triangle.
 *
 * The separation along any direction is at most the signed distance, and the widest one equals it.
 * The widest is normal to a face, normal to two edges, or leads from a corner to its nearest point
 * on the other body, so all of those are tried. Lengths are in cells. */
#ifndef TESTS_COLLIDE_CONVEX_REFERENCE_H
#define TESTS_COLLIDE_CONVEX_REFERENCE_H

#include "support/support.h"

#include <math.h>

enum { MAX_PAIRS = ASHLAR_MAX_HULL_POINTS * (ASHLAR_MAX_HULL_POINTS - 1) / 2 };

typedef struct vec {
    double at[3];
} vec;

static inline vec vec_step(vec from, vec along, double share) {
    for (int axis = 0; axis < 3; axis++) from.at[axis] += along.at[axis] * share;
    return from;
}

static inline vec vec_scale(vec v, double factor) {
    return vec_step((vec){0}, v, factor);
}

static inline double vec_dot(vec a, vec b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double vec_length(vec v) {
    return sqrt(vec_dot(v, v));
}

vec vec_cross(vec a, vec b);
/* `rotation` is as in ashlar_shape. */
vec vec_rotate(vec v, const double rotation[4]);

typedef struct bounds {
    vec min;
    vec max;
} bounds;

/* All that is within `radius` of the hull of some points. */
typedef struct convex {
    double radius;
    int point_count;
    vec points[ASHLAR_MAX_HULL_POINTS];
    /* convex_finish() sets the rest. */
    bounds reach;
    int edge_count;
    int edges[MAX_PAIRS][2];
    int normal_count;
    vec normals[MAX_PAIRS];
} convex;

void convex_finish(convex *body);

/* The separation from `box` to `body` along the unit vector `normal`. */
double convex_separation(const convex *body, vec position, const bounds *box, vec normal);

/* Negative for an overlap. `out_normal` may be NULL. */
double convex_distance(const convex *body, vec position, const bounds *box, vec *out_normal);

/* The least share of `motion` at which the distance is `target` or less, or infinity. */
double convex_reach_time(const convex *body, vec start, vec motion, const bounds *box,
                         double target);

/* The same three for a triangle, which has no inside. */

typedef struct triangle {
    vec corners[3];
} triangle;

double convex_triangle_separation(const convex *body, vec position, const triangle *to, vec normal);
double convex_triangle_distance(const convex *body, vec position, const triangle *to,
                                vec *out_normal);
double convex_triangle_reach_time(const convex *body, vec start, vec motion, const triangle *to,
                                  double target);

/* Whether the bounds of the moving body come within `margin` of the box. */
bool convex_may_reach(const convex *body, vec start, vec motion, const bounds *box, double margin);

#endif
