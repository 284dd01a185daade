/* The ground of a smooth world for a physics engine: the triangles that queries meet, welded. */
#include "base/array.h"
#include "collide/collider/collider.h"
#include "mesh/buffers/triangle_collider.h"
#include "surface/terrain.h"

typedef struct collection {
    const int32_t *origin; /* The cell that corners are measured from. */
    bool of_one_chunk;     /* Only the triangles of the chunk at `origin` are wanted. */
    ashlari_array vertices;
    ashlar_status status;
} collection;

static bool add_triangle(void *user, const ashlari_triangle *triangle) {
    collection *all = user;
    if (all->of_one_chunk && memcmp(triangle->origin, all->origin, sizeof triangle->origin) != 0)
        return true;
    for (int i = 0; i < 3 && all->status == ASHLAR_OK; i++) {
        ashlar_vertex vertex = {.material = triangle->material};
        for (int axis = 0; axis < 3; axis++) {
            vertex.position[axis] =
                (float)(triangle->origin[axis] - all->origin[axis]) + triangle->corners[i][axis];
        }
        all->status = ashlari_array_push(&all->vertices, &vertex);
    }
    return all->status == ASHLAR_OK;
}

/* Welds the triangles that touch `cells`. */
static ashlar_status collect(ashlari_heap *heap, ashlari_terrain *terrain, const ashlar_box *cells,
                             collection all, ashlar_triangle_collider **out_collider) {
    double min[3];
    double max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = cells->min[axis];
        max[axis] = cells->max[axis] + 1.0;
    }
    all.vertices = ashlari_array_make(heap, sizeof(ashlar_vertex));
    if (ashlari_terrain_visit(terrain, min, max, add_triangle, &all) && all.vertices.count > 0) {
        all.status = ashlari_triangle_collider_weld(heap, all.vertices.items, all.vertices.count,
                                                    NULL, all.vertices.count, out_collider);
    }
    ashlari_array_clear(&all.vertices);
    return all.status;
}

ashlar_status ashlari_collider_build_triangles(const ashlar_halo *halo, ashlar_layers layers,
                                               ashlar_triangle_collider **out_collider) {
    ashlari_terrain terrain;
    ashlari_terrain_open_halo(&terrain, halo,
                              &(ashlari_filter){.materials = halo->materials, .layers = layers}, 0);
    /* A chunk's surface runs from the centre of its first cell to that of the next chunk's. Dual
     * contouring may put a vertex one cube further out. */
    const ashlar_box own = ashlari_cells_of_chunk(halo->chunk);
    ashlar_box cells =
        ashlari_box_grow(&own, halo->settings.surface == ASHLAR_SURFACE_DUAL_CONTOURING);
    for (int axis = 0; axis < 3; axis++) cells.max[axis]++;
    return collect(halo->heap, &terrain, &cells,
                   (collection){.origin = own.min, .of_one_chunk = true}, out_collider);
}

ashlar_status ashlar_snapshot_create_triangle_collider(const ashlar_snapshot *snapshot,
                                                       const ashlar_box *cells,
                                                       const ashlar_collider_options *options,
                                                       ashlar_triangle_collider **out_collider) {
    if (out_collider) *out_collider = NULL;
    ashlar_collider_options chosen;
    if (!snapshot || !ashlari_is_cell_box(cells) || !out_collider ||
        ashlari_collider_read_options(options, &chosen) != NULL)
        return ASHLAR_ERROR_ARGUMENT;
    for (int axis = 0; axis < 3; axis++) {
        if (cells->max[axis] - cells->min[axis] >= ASHLAR_MAX_TRIANGLE_REGION)
            return ASHLAR_ERROR_ARGUMENT;
    }
    if (!ashlari_is_smooth(&snapshot->settings)) return ASHLAR_OK;
    ashlari_terrain terrain;
    ashlari_terrain_open(
        &terrain, snapshot,
        &(ashlari_filter){.materials = snapshot->materials, .layers = chosen.layers}, 0);
    const ashlar_box near =
        ashlari_box_grow(cells, ashlari_terrain_reach(snapshot->settings.surface));
    return collect(snapshot->object.heap, &terrain, &near, (collection){.origin = cells->min},
                   out_collider);
}
