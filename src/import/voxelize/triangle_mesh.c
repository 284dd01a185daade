/* Validating the caller's triangle mesh, and rounding its vertices to subcells. */
#include "import/voxelize/triangle_mesh.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/edit/edit.h"

#include <math.h>

#define REFUSE(edit, ...) ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "voxelize: " __VA_ARGS__)

static size_t packed_stride(const ashlar_triangle_soup *mesh) {
    return 3 * (mesh->position_type == ASHLAR_POSITION_DOUBLE ? sizeof(double) : sizeof(float));
}

static ashlar_status check_layout(ashlar_edit *edit, const ashlar_triangle_soup *mesh) {
    if (mesh->position_type > ASHLAR_POSITION_DOUBLE) return REFUSE(edit, "unknown position_type");
    if (mesh->vertex_count > ASHLAR_MAX_VOXELIZE_VERTICES ||
        mesh->triangle_count > ASHLAR_MAX_VOXELIZE_TRIANGLES) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                 "voxelize: more than %d vertices or %d triangles",
                                 ASHLAR_MAX_VOXELIZE_VERTICES, ASHLAR_MAX_VOXELIZE_TRIANGLES);
    }
    if (!mesh->positions && mesh->vertex_count > 0) return REFUSE(edit, "positions is NULL");
    if (mesh->position_stride < packed_stride(mesh) ||
        mesh->position_stride > PTRDIFF_MAX / (mesh->vertex_count + 1)) {
        return REFUSE(edit, "position_stride is less than a position, or more than memory holds");
    }
    return ASHLAR_OK;
}

static ashlar_status check_triangles(ashlar_edit *edit, const ashlari_triangle_mesh *mesh) {
    const ashlar_triangle_soup *given = &mesh->given;
    for (uint32_t corner = 0; corner < 3 * given->triangle_count; corner++) {
        const unsigned long triangle = corner / 3;
        const unsigned long index = ashlari_triangle_mesh_index(mesh, corner);
        if (index >= given->vertex_count) {
            return REFUSE(edit, "triangle %lu uses vertex %lu, but there are %lu", triangle, index,
                          (unsigned long)given->vertex_count);
        }
        if (given->materials && given->materials[triangle] == ASHLAR_UNKNOWN) {
            return REFUSE(edit, "the material of triangle %lu is ASHLAR_UNKNOWN", triangle);
        }
    }
    return ASHLAR_OK;
}

static double read_coordinate(const ashlar_triangle_soup *mesh, size_t vertex, size_t axis) {
    ASHLARI_ASSERT(vertex < mesh->vertex_count && axis < 3);
    const char *position = (const char *)mesh->positions + vertex * mesh->position_stride;
    if (mesh->position_type == ASHLAR_POSITION_DOUBLE) {
        double wide;
        memcpy(&wide, position + axis * sizeof wide, sizeof wide);
        return wide;
    }
    float narrow;
    memcpy(&narrow, position + axis * sizeof narrow, sizeof narrow);
    return narrow;
}

/* False if the coordinate is not finite, or is less than one cell from the end of the world. */
static bool round_to_subcells(double coordinate, double cell_size, int32_t offset,
                              double *out_subcells) {
    const double range = 2.0 * ASHLAR_CELL_LIMIT * cell_size;
    if (ashlari_magnitude(coordinate) > ashlari_magnitude(range)) return false;
    const double subcells = (coordinate / cell_size * ASHLARI_SUBCELLS + ASHLARI_SUBCELL_ROUNDER) -
                            ASHLARI_SUBCELL_ROUNDER;
    *out_subcells = subcells + offset * ASHLARI_SUBCELLS;
    return fabs(*out_subcells) <= (ASHLAR_CELL_LIMIT - 1) * ASHLARI_SUBCELLS;
}

static ashlar_status read_vertices(ashlar_edit *edit, const int32_t offset[3],
                                   ashlari_triangle_mesh *mesh) {
    const size_t count = mesh->given.vertex_count;
    ASHLARI_TRY(ashlari_edit_fail_on(edit, ashlari_array_reserve(&mesh->vertices, count)));
    mesh->vertices.count = count;
    for (size_t axis = 0; axis < 3 && count > 0; axis++) {
        double min = INFINITY;
        double max = -INFINITY;
        for (size_t vertex = 0; vertex < count; vertex++) {
            double *subcells = (double *)mesh->vertices.items + 3 * vertex + axis;
            if (!round_to_subcells(read_coordinate(&mesh->given, vertex, axis),
                                   edit->root->settings.cell_size, offset[axis], subcells)) {
                return REFUSE(edit, "vertex %lu is not finite, or beyond the range of cells",
                              (unsigned long)vertex);
            }
            min = ashlari_fmin(min, *subcells);
            max = ashlari_fmax(max, *subcells);
        }
        if (max - min > ASHLAR_MAX_VOXELIZE_EXTENT * ASHLARI_SUBCELLS) {
            return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                     "voxelize: the vertices are more than %d cells apart",
                                     ASHLAR_MAX_VOXELIZE_EXTENT);
        }
        /* A triangle in a grid plane moves back by one subcell. */
        mesh->cells.min[axis] = ashlari_cell_of_subcell(min - 1);
        mesh->cells.max[axis] = ashlari_cell_of_subcell(max);
        const double origin = offset[axis] * ASHLARI_SUBCELLS;
        mesh->magnitude = ashlari_fmax(mesh->magnitude, ashlari_fmax(origin - min, max - origin));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_triangle_mesh_read(ashlar_edit *edit, const ashlar_triangle_soup *given,
                                         const int32_t offset[3], ashlari_triangle_mesh *out_mesh) {
    ashlari_heap *heap = ashlari_edit_heap(edit);
    *out_mesh = (ashlari_triangle_mesh){.vertices = ashlari_array_make(heap, sizeof(double[3])),
                                        .slivers = ashlari_array_make(heap, sizeof(uint32_t[3]))};
    ashlar_triangle_soup *ours = &out_mesh->given;
    if (!given || !ASHLARI_READ_SIZED(ashlar_triangle_soup, ours, given)) {
        return REFUSE(
            edit, "the triangle mesh is NULL, has a wrong struct_size or sets an unknown field");
    }
    if (ours->position_stride == 0) ours->position_stride = packed_stride(ours);
    ASHLARI_TRY(check_layout(edit, ours));
    ASHLARI_TRY(check_triangles(edit, out_mesh));
    return read_vertices(edit, offset, out_mesh);
}

void ashlari_triangle_mesh_clear(ashlari_triangle_mesh *mesh) {
    ashlari_array_clear(&mesh->vertices);
    ashlari_array_clear(&mesh->slivers);
}
