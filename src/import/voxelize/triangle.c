/* Exact predicates on a triangle. Each uses plain floating point where that decides the sign, and
 * adds the rounding errors back where it does not. */
#include "import/voxelize/triangle.h"

#include "base/assertion.h"

#include <math.h>

/* With the axis itself, these make a right-handed frame. */
static const int first_across[3] = {1, 2, 0};
static const int second_across[3] = {2, 0, 1};

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

/* The sign of a * b - c * d. Rounding is monotonic, so the errors matter only if the rounded
 * products are equal. */
static int compare_products(double a, double b, double c, double d) {
    const double left = a * b;
    const double right = c * d;
    if (left != right) return sign_of(left - right);
    return sign_of(ashlari_product_error(a, b, left) - ashlari_product_error(c, d, right));
}

static void find_normal(ashlari_triangle *triangle, int axis) {
    const double *a = triangle->edges[0];
    const double *b = triangle->edges[1];
    const int u = first_across[axis];
    const int v = second_across[axis];
    const double left = a[u] * b[v];
    const double right = a[v] * b[u];
    const double rough = left - right;
    /* The three errors are whole numbers below 2^40, so they add up exactly. */
    const double error = ashlari_difference_error(left, right, rough) +
                         ashlari_product_error(a[u], b[v], left) -
                         ashlari_product_error(a[v], b[u], right);
    triangle->normal[axis] = rough + error;
    triangle->normal_error[axis] = ashlari_difference_error(rough, -error, triangle->normal[axis]);
}

bool ashlari_triangle_prepare(ashlari_triangle *triangle) {
    double (*corners)[3] = triangle->corners;
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++) {
            ASHLARI_ASSERT(corners[i][axis] == floor(corners[i][axis]));
            triangle->edges[i][axis] = corners[(i + 1) % 3][axis] - corners[i][axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        find_normal(triangle, axis);
        if (triangle->edges[0][axis] == 0 && triangle->edges[1][axis] == 0 &&
            ashlari_cell_of_subcell(corners[0][axis]) * ASHLARI_SUBCELLS == corners[0][axis]) {
            for (int i = 0; i < 3; i++) corners[i][axis] -= sign_of(triangle->normal[axis]);
        }
        triangle->min[axis] =
            ashlari_fmin(corners[0][axis], ashlari_fmin(corners[1][axis], corners[2][axis]));
        triangle->max[axis] =
            ashlari_fmax(corners[0][axis], ashlari_fmax(corners[1][axis], corners[2][axis]));
    }
    return triangle->normal[0] != 0 || triangle->normal[1] != 0 || triangle->normal[2] != 0;
}

ashlar_box ashlari_triangle_cells(const ashlari_triangle *triangle) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = ashlari_cell_of_subcell(triangle->min[axis]);
        cells.max[axis] = ashlari_cell_of_subcell(triangle->max[axis] - 1);
    }
    return cells;
}

int ashlari_triangle_side(const ashlari_triangle *triangle, const double point[3]) {
    double offsets[6];
    double sum = 0;
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        offsets[axis] = offsets[axis + 3] = point[axis] - triangle->corners[0][axis];
        const double term = triangle->normal[axis] * offsets[axis];
        sum += term;
        size += fabs(term);
    }
    if (fabs(sum) > ASHLARI_PLANE_TEST_ERROR * size || size < ASHLARI_PLANE_TEST_EXACT_LIMIT) {
        return sign_of(sum);
    }
    double parts[6];
    memcpy(parts, triangle->normal, sizeof triangle->normal);
    memcpy(parts + 3, triangle->normal_error, sizeof triangle->normal_error);
    return ashlari_sign_of_dot(parts, offsets, 6);
}

bool ashlari_triangle_plane_cuts_box(const ashlari_triangle *triangle,
                                     const ashlari_subcell_box *box) {
    double front_corner[3];
    double back_corner[3];
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_ASSERT(box->min[axis] < box->max[axis]);
        const bool rising = triangle->normal[axis] > 0;
        front_corner[axis] = rising ? box->max[axis] : box->min[axis];
        back_corner[axis] = rising ? box->min[axis] : box->max[axis];
    }
    return ashlari_triangle_side(triangle, front_corner) > 0 &&
           ashlari_triangle_side(triangle, back_corner) < 0;
}

/* Tests the edge function of each edge. A triangle that is seen edge-on has edges in both
 * directions, so either orientation tests both of its sides. */
bool ashlari_triangle_projection_overlaps(const ashlari_triangle *triangle, int axis,
                                          const ashlari_subcell_box *box) {
    const int u = first_across[axis];
    const int v = second_across[axis];
    const double orientation = triangle->normal[axis] < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++) {
        const double along_u = orientation * triangle->edges[i][u];
        const double along_v = orientation * triangle->edges[i][v];
        if (along_u == 0 && along_v == 0) continue;
        /* To the corner of the box that is furthest to the left of the edge. */
        const double to_u = (along_v < 0 ? box->max[u] : box->min[u]) - triangle->corners[i][u];
        const double to_v = (along_u > 0 ? box->max[v] : box->min[v]) - triangle->corners[i][v];
        if (compare_products(along_u, to_v, along_v, to_u) <= 0) return false;
    }
    return true;
}

bool ashlari_triangle_overlaps_box(const ashlari_triangle *triangle,
                                   const ashlari_subcell_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        if (triangle->max[axis] <= box->min[axis] || triangle->min[axis] >= box->max[axis] ||
            !ashlari_triangle_projection_overlaps(triangle, axis, box)) {
            return false;
        }
    }
    return ashlari_triangle_plane_cuts_box(triangle, box);
}

bool ashlari_triangle_is_hit_by_line(const ashlari_triangle *triangle, int axis,
                                     const double point[3]) {
    ASHLARI_ASSERT(triangle->normal[axis] != 0);
    const int u = first_across[axis];
    const int v = second_across[axis];
    for (int i = 0; i < 3; i++) {
        const double *edge = triangle->edges[i];
        const double *from = triangle->corners[i];
        int side = compare_products(edge[u], point[v] - from[v], edge[v], point[u] - from[u]);
        /* The perturbation is along v, with a far smaller one along u. */
        if (side == 0) side = sign_of(edge[u] != 0 ? edge[u] : -edge[v]);
        if (side != sign_of(triangle->normal[axis])) return false;
    }
    return true;
}
