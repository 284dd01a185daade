/* Exact predicates on a triangle.
 *
 * Coordinates are whole numbers of ticks, held in doubles, and no two are much over 2^44 apart. So
 * every difference is exact, and every component of a normal is the sum of two doubles. */
#ifndef ASHLARI_IMPORT_VOXELIZE_TRIANGLE_H
#define ASHLARI_IMPORT_VOXELIZE_TRIANGLE_H

#include "base/exact.h"

#include <ashlar/space.h>

#include <stdbool.h>

#define ASHLARI_CELL_TICKS 0x1p20

static inline int32_t ashlari_cell_of_tick(double ticks) {
    return ashlari_floor(ticks / ASHLARI_CELL_TICKS);
}

typedef struct ashlari_triangle {
    double corners[3][3];
    double edges[3][3];    /* Each from its corner to the next. */
    double normal[3];      /* Rounded, but of the right sign. */
    double normal_rest[3]; /* What rounding took. */
    double low[3];
    double high[3];
} ashlari_triangle;

/* An open box, in ticks. */
typedef struct ashlari_tick_box {
    double low[3];
    double high[3];
} ashlari_tick_box;

/* Works out the rest from `corners`. A triangle in a grid plane is moved one tick backward, into
 * the cells behind it. False if it has no area. */
bool ashlari_triangle_prepare(ashlari_triangle *triangle);

/* The cells whose inside meets the triangle's bounds. */
ashlar_box ashlari_triangle_cells(const ashlari_triangle *triangle);

/* 1 for a point in front of the triangle's plane, -1 behind it, and 0 on it. */
int ashlari_triangle_side(const ashlari_triangle *triangle, const double point[3]);

/* A box that meets the triangle's bounds meets the triangle if the plane cuts it, and the two
 * overlap when seen along each axis (Schwarz and Seidel, 2010). */
bool ashlari_triangle_cuts(const ashlari_triangle *triangle, const ashlari_tick_box *box);
bool ashlari_triangle_shades(const ashlari_triangle *triangle, int axis,
                             const ashlari_tick_box *box);
bool ashlari_triangle_meets(const ashlari_triangle *triangle, const ashlari_tick_box *box);

/* Whether the line through `point` along `axis` passes through a triangle that is not parallel to
 * it. The line is taken to be a hair aside, the same for all, so that it meets no edge. */
bool ashlari_triangle_is_pierced(const ashlari_triangle *triangle, int axis, const double point[3]);

#endif
