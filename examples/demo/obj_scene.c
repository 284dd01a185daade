#include "demo/obj_scene.h"

#include "common/obj.h"
#include "demo/report.h"
#include "demo/vec3.h"

#include <stdlib.h>

/* In cells, along the longest side. */
enum { USUAL_LENGTH = 384, MAX_LENGTH = 4096 };

enum { WALL = 1, GROUND };

/* The demo's world has cells of size 1, so the mesh is scaled to it. Whole cells centre it, which
 * leaves the grid where it was. */
static bool fit_to_cells(obj_mesh *mesh, double *cell_size, ashlar_error *error) {
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++) {
        low[i % 3] = fmin(low[i % 3], mesh->positions[i]);
        high[i % 3] = fmax(high[i % 3], mesh->positions[i]);
    }
    const double length = fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2]));
    if (*cell_size == 0) *cell_size = length > 0 ? exp2(ceil(log2(length / USUAL_LENGTH))) : 1;
    if (!(length / *cell_size <= MAX_LENGTH)) {
        return FAIL(error, "it is %g long, which is over %d cells of size %g; raise --cell-size",
                    length, MAX_LENGTH, *cell_size);
    }
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++) {
        const double middle = floor((low[i % 3] / 2 + high[i % 3] / 2) / *cell_size);
        mesh->positions[i] = mesh->positions[i] / *cell_size - middle;
    }
    return true;
}

/* Ground faces up, within 45 degrees. */
static ashlar_material_id material_of(const obj_mesh *mesh, size_t triangle) {
    vec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = vec3_from(mesh->positions + 3 * (size_t)mesh->indices[3 * triangle + i]);
    }
    const vec3 normal =
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]));
    return normal.y > hypot(normal.x, normal.z) ? GROUND : WALL;
}

static bool voxelize(ashlar_edit *edit, const obj_mesh *mesh, bool fill, ashlar_error *error) {
    const ashlar_material wall = {.struct_size = sizeof wall, .color = {214, 202, 184, 255}};
    const ashlar_material ground = {.struct_size = sizeof ground, .color = {132, 164, 112, 255}};
    ashlar_edit_set_material(edit, WALL, &wall);
    ashlar_edit_set_material(edit, GROUND, &ground);

    ashlar_material_id *materials = calloc(mesh->triangle_count, sizeof *materials);
    if (!materials) return FAIL(error, "out of memory");
    for (size_t i = 0; i < mesh->triangle_count; i++) materials[i] = material_of(mesh, i);
    ashlar_triangle_soup soup = obj_soup(mesh);
    soup.materials = materials;
    const ashlar_voxelize_options how = {.struct_size = sizeof how,
                                         .flags = fill ? ASHLAR_VOXELIZE_FILL : 0};
    ashlar_edit_voxelize(edit, &soup, WALL, &how);
    free(materials);
    return true;
}

bool obj_scene_build(ashlar_edit *edit, const options *o, ashlar_error *error) {
    const double start = report_milliseconds();
    double cell_size = o->cell_size;
    obj_mesh mesh;
    bool ok = obj_read(o->scene_path, &mesh, error) && fit_to_cells(&mesh, &cell_size, error);
    if (ok) {
        report_step("read", start, "%zu triangles, for cells of size %g", mesh.triangle_count,
                    cell_size);
        ok = voxelize(edit, &mesh, o->fill, error);
    }
    obj_free(&mesh);
    return ok || FAIL(error, "%s: %s", o->scene_path, error->message);
}
