/* Small soups, and what each cell should become, worked out without separating axes or crossings.
 */
#ifndef TESTS_IO_SOUP_REFERENCE_H
#define TESTS_IO_SOUP_REFERENCE_H

#include "support/support.h"

enum { MAX_TRIANGLES = 96, FILLING = 1000 };

/* In cells: multiples of 2^-20, within 512 of the origin. Triangle n has material n + 1. */
typedef struct test_soup {
    double corners[MAX_TRIANGLES][3][3];
    ashlar_material_id materials[MAX_TRIANGLES];
    size_t count;
} test_soup;

void soup_add_triangle(test_soup *soup, const double a[3], const double b[3], const double c[3]);
/* It faces outward, or inward if `low` and `high` are swapped. */
void soup_add_box(test_soup *soup, const double low[3], const double high[3]);
ashlar_triangle_soup soup_describe(const test_soup *soup);

/* One whole edit. `error` may be NULL. */
ashlar_status soup_voxelize(ashlar_world *world, const ashlar_triangle_soup *soup,
                            ashlar_material_id material, const ashlar_voxelize_options *options,
                            ashlar_error *error);

/* The last triangle's material; else FILLING if `fills` and the cell is enclosed; else air. */
ashlar_material_id soup_expect(const test_soup *soup, const int32_t cell[3], bool fills);

#endif
