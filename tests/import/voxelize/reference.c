#include "import/voxelize/reference.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 wide;

static const int64_t CELL = 1 << 20;

void mesh_add_triangle(test_triangle_mesh *mesh, const double a[3], const double b[3],
                       const double c[3]) {
    assert_true(mesh->count < MAX_TRIANGLES);
    const double *corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++)
        memcpy(mesh->corners[mesh->count][i], corners[i], sizeof(double[3]));
    mesh->materials[mesh->count] = (ashlar_material_id)(mesh->count + 1);
    mesh->count++;
}

void mesh_add_box(test_triangle_mesh *mesh, const double min[3], const double max[3]) {
    /* Bits 0, 1 and 2 of a corner are its x, y and z. */
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    double corners[8][3];
    for (int i = 0; i < 24; i++) corners[i / 3][i % 3] = (i / 3 >> i % 3 & 1 ? max : min)[i % 3];
    for (int i = 0; i < 6; i++) {
        const int *face = faces[i];
        mesh_add_triangle(mesh, corners[face[0]], corners[face[1]], corners[face[2]]);
        mesh_add_triangle(mesh, corners[face[0]], corners[face[2]], corners[face[3]]);
    }
}

ashlar_triangle_soup mesh_describe(const test_triangle_mesh *mesh) {
    return (ashlar_triangle_soup){.struct_size = sizeof(ashlar_triangle_soup),
                                  .position_type = ASHLAR_POSITION_DOUBLE,
                                  .positions = mesh->corners,
                                  .vertex_count = 3 * mesh->count,
                                  .triangle_count = mesh->count,
                                  .materials = mesh->materials};
}

ashlar_status mesh_voxelize(ashlar_world *world, const ashlar_triangle_soup *mesh,
                            ashlar_material_id material, const ashlar_voxelize_options *options,
                            ashlar_error *error) {
    ashlar_edit *edit;
    const ashlar_status begun = ashlar_edit_begin(world, NULL, &edit);
    if (begun != ASHLAR_OK) return begun;
    const ashlar_status called = ashlar_edit_voxelize(edit, mesh, material, options);
    const ashlar_status committed = ashlar_edit_commit(edit, NULL, error);
    if (called != ASHLAR_OK) assert_int_equal(committed, called);
    return committed;
}

/* s * x + t * y + constant > 0 */
typedef struct inequality {
    wide s, t, constant;
} inequality;

/* Whether any (x, y) satisfies all nine, by Fourier-Motzkin elimination. */
static bool is_feasible(const inequality constraints[9]) {
    inequality in_y[9 + 20];
    int count = 0;
    for (const inequality *a = constraints; a < constraints + 9; a++) {
        if (a->s == 0) in_y[count++] = *a;
        for (const inequality *b = constraints; b < constraints + 9 && a->s > 0; b++) {
            if (b->s >= 0) continue;
            in_y[count++] =
                (inequality){0, b->t * a->s - a->t * b->s, b->constant * a->s - a->constant * b->s};
        }
    }
    for (const inequality *a = in_y; a < in_y + count; a++) {
        if (a->t == 0 && a->constant <= 0) return false;
        for (const inequality *b = in_y; b < in_y + count && a->t > 0; b++) {
            if (b->t < 0 && b->constant * a->t - a->constant * b->t <= 0) return false;
        }
    }
    return true;
}

/* Looks for a point a + x * (b - a) + y * (c - a) that is inside both. */
static bool sets_cell(const double corners[3][3], const int32_t cell[3]) {
    int64_t from[3], u[3], v[3];
    for (int axis = 0; axis < 3; axis++) {
        const double a = corners[0][axis], b = corners[1][axis], c = corners[2][axis];
        if (fmax(a, fmax(b, c)) < cell[axis] || fmin(a, fmin(b, c)) > cell[axis] + 1) return false;
        from[axis] = (int64_t)((a - cell[axis]) * (double)CELL);
        u[axis] = (int64_t)((b - a) * (double)CELL);
        v[axis] = (int64_t)((c - a) * (double)CELL);
    }
    inequality constraints[9] = {{1, 0, 0}, {0, 1, 0}, {-1, -1, 1}};
    bool has_area = false;
    for (int axis = 0; axis < 3; axis++) {
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        const int64_t normal = u[i] * v[j] - u[j] * v[i];
        has_area |= normal != 0;
        const bool on_front_face = !u[axis] && !v[axis] && from[axis] == (normal > 0 ? CELL : 0);
        const int64_t start = on_front_face ? CELL / 2 : from[axis];
        constraints[3 + 2 * axis] = (inequality){u[axis], v[axis], start};
        constraints[4 + 2 * axis] = (inequality){-u[axis], -v[axis], CELL - start};
    }
    return has_area && is_feasible(constraints);
}

/* Van Oosterom and Strackee's formula, as seen from the cell's centre. */
static double solid_angle(const double corners[3][3], const int32_t cell[3]) {
    double to[3][3], lengths[3];
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++) to[i][axis] = corners[i][axis] - cell[axis] - 0.5;
        lengths[i] = sqrt(to[i][0] * to[i][0] + to[i][1] * to[i][1] + to[i][2] * to[i][2]);
    }
    double volume = 0, spread = lengths[0] * lengths[1] * lengths[2];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        volume += to[0][i] * (to[1][j] * to[2][k] - to[1][k] * to[2][j]);
        spread += lengths[i] * (to[j][0] * to[k][0] + to[j][1] * to[k][1] + to[j][2] * to[k][2]);
    }
    return 2 * atan2(volume, spread);
}

ashlar_material_id mesh_expect(const test_triangle_mesh *mesh, const int32_t cell[3], bool fills) {
    for (size_t i = mesh->count; i-- > 0;) {
        if (sets_cell(mesh->corners[i], cell)) return mesh->materials[i];
    }
    double angle = 0;
    for (size_t i = 0; fills && i < mesh->count; i++) angle += solid_angle(mesh->corners[i], cell);
    /* One winding is 4 pi. */
    return fabs(angle) > 6 ? FILLING : ASHLAR_AIR;
}
