#include "demo/model_scene.h"

#include "common/model.h"
#include "demo/report.h"
#include "demo/vec3.h"

#include <float.h>
#include <stdlib.h>

/* In cells, along the longest side. */
enum { USUAL_LENGTH = 384, MAX_LENGTH = 4096 };

/* In cells from the origin. Beyond this, floats are more than a quarter of a cell apart. */
enum { MAX_DISTANCE = 1 << 21 };

enum { WALL = 1, GROUND };

/* Assimp gives floats, whose rounding can move a floor off the grid plane that the file put it on
 * (such as 100.1 with cells of 0.1). The floor would then be a cell too high, so snap it back. */
static double snap_to_grid(double cells) {
    const double nearest = round(cells);
    return fabs(cells - nearest) <= fabs(cells) * (double)FLT_EPSILON ? nearest : cells;
}

/* Scales the mesh to cells, since the demo's world has a cell size of 1. `out_offset` centres the
 * mesh. It is in whole cells, so that the mesh keeps its alignment to the grid. */
static bool fit_to_cells(model *mesh, double *cell_size, int32_t out_offset[3],
                         ashlar_error *error) {
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 9 * mesh->triangle_count; i++) {
        low[i % 3] = fmin(low[i % 3], mesh->positions[i]);
        high[i % 3] = fmax(high[i % 3], mesh->positions[i]);
    }
    const double length = fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2]));
    if (*cell_size == 0) *cell_size = length > 0 ? exp2(ceil(log2(length / USUAL_LENGTH))) : 1;
    if (!(length / *cell_size <= MAX_LENGTH)) {
        return FAIL(error, "it is %g long, which is over %d cells of size %g; raise --cell-size",
                    length, MAX_LENGTH, *cell_size);
    }
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (low[axis] + high[axis]) / 2 / *cell_size;
        if (fabs(middle) > MAX_DISTANCE) {
            return FAIL(error,
                        "it is too far from the origin for floats to resolve cells of size "
                        "%g; move it closer, or raise --cell-size",
                        *cell_size);
        }
        out_offset[axis] = -(int32_t)floor(middle);
    }
    for (size_t i = 0; i < 9 * mesh->triangle_count; i++) {
        mesh->positions[i] = snap_to_grid(mesh->positions[i] / *cell_size);
    }
    return true;
}

/* A triangle is ground if it faces up, within 45 degrees. */
static ashlar_material_id material_of(const model *mesh, size_t triangle) {
    vec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = vec3_from(mesh->positions + 9 * triangle + 3 * i);
    }
    const vec3 normal =
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]));
    return normal.y > hypot(normal.x, normal.z) ? GROUND : WALL;
}

static bool voxelize(ashlar_edit *edit, const model *mesh, bool fill, const int32_t offset[3],
                     ashlar_error *error) {
    const ashlar_material wall = {.struct_size = sizeof wall, .color = {214, 202, 184, 255}};
    const ashlar_material ground = {.struct_size = sizeof ground, .color = {132, 164, 112, 255}};
    ashlar_edit_set_material(edit, WALL, &wall);
    ashlar_edit_set_material(edit, GROUND, &ground);

    ashlar_material_id *materials = calloc(mesh->triangle_count, sizeof *materials);
    if (!materials) return FAIL(error, "out of memory");
    for (size_t i = 0; i < mesh->triangle_count; i++) materials[i] = material_of(mesh, i);
    ashlar_triangle_soup triangles = model_soup(mesh);
    triangles.materials = materials;
    const ashlar_voxelize_options how = {.struct_size = sizeof how,
                                         .flags = fill ? ASHLAR_VOXELIZE_FILL : 0,
                                         .offset = {offset[0], offset[1], offset[2]}};
    ashlar_edit_voxelize(edit, &triangles, WALL, &how);
    free(materials);
    return true;
}

bool model_scene_build(ashlar_edit *edit, const options *o, ashlar_error *error) {
    const double start = report_milliseconds();
    double cell_size = o->cell_size;
    int32_t offset[3];
    model mesh;
    bool ok =
        model_read(o->scene_path, &mesh, error) && fit_to_cells(&mesh, &cell_size, offset, error);
    if (ok) {
        report_step("read", start, "%zu triangles, for cells of size %g", mesh.triangle_count,
                    cell_size);
        ok = voxelize(edit, &mesh, o->fill, offset, error);
    }
    free(mesh.positions);
    return ok || FAIL(error, "%s: %s", o->scene_path, error->message);
}
