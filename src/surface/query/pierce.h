/* Where a line passes through a triangle, by the watertight test of Woop, Benthin and Wald (2013).
 *
 * Corners are sheared so that the line becomes an axis. A corner comes out the same in every
 * triangle that has it, and an edge function only changes its sign with the edge's direction. So no
 * line slips between two triangles, however it is rounded. */
#ifndef ASHLARI_SURFACE_QUERY_PIERCE_H
#define ASHLARI_SURFACE_QUERY_PIERCE_H

#include "base/exact.h"
#include "surface/query/triangles.h"

#include <math.h>

/* The line through `cell` + `offset` along `direction`, which is not zero. */
typedef struct ashlari_sheared_line {
    int32_t cell[3];
    int axes[3]; /* The last is the one along which the line runs fastest. */
    double offset[3];
    double direction[3];
    double shear[3];
} ashlari_sheared_line;

ASHLARI_INLINE void ashlari_sheared_line_init(ashlari_sheared_line *line, const int32_t cell[3],
                                              const double offset[3], const double direction[3]) {
    int along = fabs(direction[1]) > fabs(direction[0]);
    if (fabs(direction[2]) > fabs(direction[along])) along = 2;
    /* Swapping the other two for a line that runs backwards keeps the winding. */
    const int backwards = direction[along] < 0;
    line->axes[0] = (along + 1 + backwards) % 3;
    line->axes[1] = (along + 2 - backwards) % 3;
    line->axes[2] = along;
    for (int axis = 0; axis < 3; axis++) {
        line->cell[axis] = cell[axis];
        line->offset[axis] = offset[axis];
        line->direction[axis] = direction[axis];
    }
    line->shear[0] = direction[line->axes[0]] / direction[along];
    line->shear[1] = direction[line->axes[1]] / direction[along];
    line->shear[2] = 1 / direction[along];
}

typedef struct ashlari_piercing {
    double t;
    double least_weight; /* 0 if the line passes through an edge. */
    bool enters;         /* It goes in at the triangle's front. */
    /* A line through an edge or a corner pierces every triangle there. This is set as if the line
     * were moved aside by a hair, so crossings can be counted. */
    bool counts;
} ashlari_piercing;

/* `corners` are from the cell `origin`. False if the line misses the closed triangle, or lies in
 * its plane. */
ASHLARI_INLINE bool ashlari_pierce(const ashlari_sheared_line *line, const int32_t origin[3],
                                   const float corners[3][3], ashlari_piercing *out) {
    double moved[3][3]; /* [axis of the line][corner] */
    ASHLARI_UNROLL
    for (int i = 0; i < 3; i++) {
        const int axis = line->axes[i];
        const double whole = (double)origin[axis] - line->cell[axis];
        ASHLARI_UNROLL
        for (int k = 0; k < 3; k++) moved[i][k] = whole + corners[k][axis] - line->offset[axis];
    }
    double x[3];
    double y[3];
    ASHLARI_UNROLL
    for (int k = 0; k < 3; k++) {
        x[k] = moved[0][k] - line->shear[0] * moved[2][k];
        y[k] = moved[1][k] - line->shear[1] * moved[2][k];
    }
    double weights[3]; /* Of each corner, from the edge opposite it. */
    ASHLARI_UNROLL
    for (int k = 0; k < 3; k++)
        weights[k] = x[(k + 2) % 3] * y[(k + 1) % 3] - y[(k + 2) % 3] * x[(k + 1) % 3];
    const bool any_positive = (weights[0] > 0) | (weights[1] > 0) | (weights[2] > 0);
    const bool any_negative = (weights[0] < 0) | (weights[1] < 0) | (weights[2] < 0);
    if (any_positive == any_negative) return false;

    out->least_weight =
        ashlari_fmin(fabs(weights[0]), ashlari_fmin(fabs(weights[1]), fabs(weights[2])));
    out->enters = any_positive;
    out->counts = true;
    double area[3];
    ashlari_triangle_area(corners, area);
    double height = 0;
    double speed = 0;
    for (int k = 0; k < 3; k++) {
        const int from = (k + 1) % 3;
        const int to = (k + 2) % 3;
        if (weights[k] == 0)
            out->counts &= (y[from] != y[to] ? y[from] < y[to] : x[from] > x[to]) == any_positive;
        height += area[line->axes[k]] * moved[k][0];
        speed += area[k] * line->direction[k];
    }
    /* The plane's equation is exactly 0 for a line that starts on flat ground. It is
     * ill-conditioned for one that grazes, so the result is kept between the corners. */
    const double times[3] = {moved[2][0] * line->shear[2], moved[2][1] * line->shear[2],
                             moved[2][2] * line->shear[2]};
    const double first = ashlari_fmin(times[0], ashlari_fmin(times[1], times[2]));
    const double last = ashlari_fmax(times[0], ashlari_fmax(times[1], times[2]));
    out->t = speed != 0 ? ashlari_fmin(ashlari_fmax(height / speed, first), last) : first;
    return true;
}

#endif
