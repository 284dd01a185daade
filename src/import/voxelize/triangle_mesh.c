#include "import/voxelize/triangle_mesh.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/edit/edit.h"

#include <math.h>

#define REFUSE(edit, ...) ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "voxelize: " __VA_ARGS__)

static size_t packed_stride(const ashlar_triangle_soup *soup) {
    return 3 * (soup->position_type == ASHLAR_POSITION_DOUBLE ? sizeof(double) : sizeof(float));
}

static ashlar_status check_layout(ashlar_edit *edit, const ashlar_triangle_soup *soup) {
    if (soup->position_type > ASHLAR_POSITION_DOUBLE) return REFUSE(edit, "unknown position_type");
    if (soup->vertex_count > ASHLAR_MAX_VOXELIZE_VERTICES ||
        soup->triangle_count > ASHLAR_MAX_VOXELIZE_TRIANGLES) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                 "voxelize: more than %d vertices or %d triangles",
                                 ASHLAR_MAX_VOXELIZE_VERTICES, ASHLAR_MAX_VOXELIZE_TRIANGLES);
    }
    if (!soup->positions && soup->vertex_count > 0) return REFUSE(edit, "positions is NULL");
    if (soup->position_stride < packed_stride(soup) ||
        soup->position_stride > PTRDIFF_MAX / (soup->vertex_count + 1)) {
        return REFUSE(edit, "position_stride is less than a position, or more than memory holds");
    }
    return ASHLAR_OK;
}

static ashlar_status check_triangles(ashlar_edit *edit, const ashlari_soup *soup) {
    const ashlar_triangle_soup *given = &soup->given;
    for (uint32_t corner = 0; corner < 3 * given->triangle_count; corner++) {
        const unsigned long triangle = corner / 3;
        const unsigned long index = ashlari_soup_index(soup, corner);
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

static double read_coordinate(const ashlar_triangle_soup *soup, size_t vertex, size_t axis) {
    const char *position = (const char *)soup->positions + vertex * soup->position_stride;
    if (soup->position_type == ASHLAR_POSITION_DOUBLE) {
        double wide;
        memcpy(&wide, position + axis * sizeof wide, sizeof wide);
        return wide;
    }
    float narrow;
    memcpy(&narrow, position + axis * sizeof narrow, sizeof narrow);
    return narrow;
}

/* False if it is not finite, or leaves no cell between itself and the end of the world. */
static bool round_to_ticks(double coordinate, double cell_size, int32_t offset, double *out_ticks) {
    const double range = 2.0 * ASHLAR_CELL_LIMIT * cell_size;
    if (ashlari_magnitude(coordinate) > ashlari_magnitude(range)) return false;
    /* A sum of this size has no room for a fraction. */
    const double rounder = 0x1.8p52;
    const double ticks = (coordinate / cell_size * ASHLARI_CELL_TICKS + rounder) - rounder;
    *out_ticks = ticks + offset * ASHLARI_CELL_TICKS;
    return fabs(*out_ticks) <= (ASHLAR_CELL_LIMIT - 1) * ASHLARI_CELL_TICKS;
}

static ashlar_status read_vertices(ashlar_edit *edit, const int32_t offset[3], ashlari_soup *soup) {
    const size_t count = soup->given.vertex_count;
    ASHLARI_TRY(ashlari_edit_note(edit, ashlari_array_reserve(&soup->vertices, count)));
    soup->vertices.count = count;
    for (size_t axis = 0; axis < 3 && count > 0; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t vertex = 0; vertex < count; vertex++) {
            double *ticks = (double *)soup->vertices.items + 3 * vertex + axis;
            if (!round_to_ticks(read_coordinate(&soup->given, vertex, axis),
                                edit->root->settings.cell_size, offset[axis], ticks)) {
                return REFUSE(edit, "vertex %lu is not finite, or beyond the range of cells",
                              (unsigned long)vertex);
            }
            low = ashlari_fmin(low, *ticks);
            high = ashlari_fmax(high, *ticks);
        }
        if (high - low > ASHLAR_MAX_VOXELIZE_EXTENT * ASHLARI_CELL_TICKS) {
            return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                     "voxelize: the vertices are more than %d cells apart",
                                     ASHLAR_MAX_VOXELIZE_EXTENT);
        }
        soup->cells.min[axis] = ashlari_cell_of_tick(low - 1);
        soup->cells.max[axis] = ashlari_cell_of_tick(high);
        const double origin = offset[axis] * ASHLARI_CELL_TICKS;
        soup->magnitude = ashlari_fmax(soup->magnitude, ashlari_fmax(origin - low, high - origin));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_soup_read(ashlar_edit *edit, const ashlar_triangle_soup *given,
                                const int32_t offset[3], ashlari_soup *out_soup) {
    ashlari_heap *heap = ashlari_edit_heap(edit);
    *out_soup = (ashlari_soup){.vertices = ashlari_array_make(heap, sizeof(double[3])),
                               .slivers = ashlari_array_make(heap, sizeof(uint32_t[3]))};
    ashlar_triangle_soup *ours = &out_soup->given;
    if (!given || !ASHLARI_READ_SIZED(ashlar_triangle_soup, ours, given)) {
        return REFUSE(edit, "the soup is NULL, has a wrong struct_size or sets an unknown field");
    }
    if (ours->position_stride == 0) ours->position_stride = packed_stride(ours);
    ASHLARI_TRY(check_layout(edit, ours));
    ASHLARI_TRY(check_triangles(edit, out_soup));
    return read_vertices(edit, offset, out_soup);
}

void ashlari_soup_clear(ashlari_soup *soup) {
    ashlari_array_clear(&soup->vertices);
    ashlari_array_clear(&soup->slivers);
}
