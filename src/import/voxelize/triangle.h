/* Exact geometric predicates on a triangle.
 *
 * Coordinates are integers in subcells, stored in doubles, and no two are much more than 2^44
 * apart. So every difference is exact, and every component of a normal is exactly the sum of two
 * doubles. */
#ifndef ASHLARI_IMPORT_VOXELIZE_TRIANGLE_H
#define ASHLARI_IMPORT_VOXELIZE_TRIANGLE_H

#include "base/exact.h"
#include "import/voxelize/tolerances.h"

#include <ashlar/space.h>

#include <stdbool.h>

static inline int32_t ashlari_cell_of_subcell(double subcells) {
    return ashlari_floor(subcells / ASHLARI_SUBCELLS);
}

typedef struct ashlari_triangle {
    double corners[3][3];
    double edges[3][3];     /* Each from its corner to the next. */
    double normal[3];       /* Rounded, but with the exact sign. */
    double normal_error[3]; /* The exact normal minus `normal`. */
    double min[3];          /* The AABB. */
    double max[3];
} ashlari_triangle;

/* An AABB in subcells. Its faces are not part of it. */
typedef struct ashlari_subcell_box {
    double min[3];
    double max[3];
} ashlari_subcell_box;

/* Computes the other fields from `corners`. A triangle in a grid plane is moved one subcell
 * backward, into the cells behind it. False if it has no area. */
bool ashlari_triangle_prepare(ashlari_triangle *triangle);

/* The cells whose interior overlaps the triangle's AABB. */
ashlar_box ashlari_triangle_cells(const ashlari_triangle *triangle);

/* 1 for a point in front of the triangle's plane, -1 behind it, and 0 on it. */
int ashlari_triangle_side(const ashlari_triangle *triangle, const double point[3]);

/* The triangle-box overlap test of Schwarz and Seidel (2010). The two overlap if their AABBs do,
 * the triangle's plane cuts the box, and their projections along each axis overlap. The last of
 * these functions is the whole test. */
bool ashlari_triangle_plane_cuts_box(const ashlari_triangle *triangle,
                                     const ashlari_subcell_box *box);
bool ashlari_triangle_projection_overlaps(const ashlari_triangle *triangle, int axis,
                                          const ashlari_subcell_box *box);
bool ashlari_triangle_overlaps_box(const ashlari_triangle *triangle,
                                   const ashlari_subcell_box *box);

/* Whether the line through `point` along `axis` passes through a triangle that is not parallel to
 * it. Ties are broken by symbolic perturbation, like a rasterizer's top-left rule: the line is
 * shifted by the same infinitesimal for every triangle, so it never hits an edge. */
bool ashlari_triangle_is_hit_by_line(const ashlari_triangle *triangle, int axis,
                                     const double point[3]);

#endif
