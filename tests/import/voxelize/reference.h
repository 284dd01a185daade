/* Small meshes, and the expected cells, computed without separating axes or crossings. */
#ifndef TESTS_IMPORT_VOXELIZE_REFERENCE_H
#define TESTS_IMPORT_VOXELIZE_REFERENCE_H

#include "support/support.h"

enum { MAX_TRIANGLES = 96, FILLING = 1000 };

/* In cells: multiples of 2^-20, within 512 of the origin. Triangle n has material n + 1. */
typedef struct test_triangle_mesh {
    double corners[MAX_TRIANGLES][3][3];
    ashlar_material_id materials[MAX_TRIANGLES];
    size_t count;
} test_triangle_mesh;

void mesh_add_triangle(test_triangle_mesh *mesh, const double a[3], const double b[3],
                       const double c[3]);
/* It faces outward, or inward if `min` and `max` are swapped. */
void mesh_add_box(test_triangle_mesh *mesh, const double min[3], const double max[3]);
ashlar_triangle_soup mesh_describe(const test_triangle_mesh *mesh);

/* One whole edit. `error` may be NULL. */
ashlar_status mesh_voxelize(ashlar_world *world, const ashlar_triangle_soup *mesh,
                            ashlar_material_id material, const ashlar_voxelize_options *options,
                            ashlar_error *error);

/* The last triangle's material; else FILLING if `fills` and the cell is enclosed; else air. */
ashlar_material_id mesh_expect(const test_triangle_mesh *mesh, const int32_t cell[3], bool fills);

#endif
