/* A surface is watertight if every edge is traversed equally often in each direction. It then has
 * no boundary, so its winding number is an integer at every point that is not on it. Parts may
 * intersect, and any number of faces may share an edge.
 *
 * Vertices at the same position are welded first, and then opposite edges cancel. Those that remain
 * are either cracks at T-junctions, which cracks.c seals, or holes. */
#include "import/voxelize/watertight.h"

#include "base/error.h"
#include "import/voxelize/boundary.h"
#include "import/voxelize/cracks.h"
#include "world/edit/edit.h"

static bool coincide(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Maps each vertex to the first one at its position, by sorting on each axis in turn. `records` is
 * scratch space. */
static ashlar_status weld(const ashlari_triangle_mesh *mesh, ashlari_array *records,
                          uint32_t *out_welded) {
    const uint32_t count = (uint32_t)mesh->vertices.count;
    ASHLARI_ASSERT(count > 0);
    ASHLARI_TRY(ashlari_array_reserve(records, count));
    records->count = count;
    ashlari_record *items = records->items;
    for (uint32_t i = 0; i < count; i++) items[i].value = i;
    for (int axis = 0; axis < 3; axis++) {
        const double min = mesh->cells.min[axis] * ASHLARI_SUBCELLS;
        for (uint32_t i = 0; i < count; i++) {
            ASHLARI_ASSERT(ashlari_triangle_mesh_vertex(mesh, items[i].value)[axis] >= min);
            items[i].key =
                (uint64_t)(ashlari_triangle_mesh_vertex(mesh, items[i].value)[axis] - min);
        }
        ASHLARI_TRY(ashlari_radix_sort(records));
        items = records->items;
    }
    uint32_t first = items[0].value;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = items[i].value;
        if (!coincide(ashlari_triangle_mesh_vertex(mesh, vertex),
                      ashlari_triangle_mesh_vertex(mesh, first))) {
            first = vertex;
        }
        out_welded[vertex] = first;
    }
    return ASHLAR_OK;
}

static uint64_t key_at(const ashlari_triangle_mesh *mesh, const uint32_t *welded, uint32_t corner) {
    return ashlari_edge_key(welded[ashlari_triangle_mesh_index(mesh, corner)],
                            welded[ashlari_triangle_mesh_index(mesh, ashlari_next_corner(corner))]);
}

static ashlar_status list_edges(const ashlari_triangle_mesh *mesh, const uint32_t *welded,
                                ashlari_array *edges) {
    const uint32_t corner_count = 3 * (uint32_t)mesh->given.triangle_count;
    edges->count = 0;
    ASHLARI_TRY(ashlari_array_reserve(edges, corner_count));
    ashlari_record *items = edges->items;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const uint64_t key = key_at(mesh, welded, corner);
        if (ashlari_edge_from(key) == ashlari_edge_to(key)) continue;
        items[edges->count++] = (ashlari_record){key, corner};
    }
    return ASHLAR_OK;
}

static ashlar_status refuse_edge(ashlar_edit *edit, const ashlari_triangle_mesh *mesh,
                                 const uint32_t *welded, uint32_t corner) {
    const uint64_t undirected = key_at(mesh, welded, corner) >> 1;
    size_t face_count = 0;
    for (uint32_t other = 0; other < 3 * mesh->given.triangle_count; other++) {
        face_count += key_at(mesh, welded, other) >> 1 == undirected;
    }
    ASHLARI_ASSERT(face_count > 0);
    return ashlari_edit_fail(
        edit, ASHLAR_ERROR_CORRUPT,
        "voxelize: cannot fill a surface that is not closed: the edge of triangle %lu from vertex "
        "%lu to %lu (all counted from 0) %s",
        (unsigned long)(corner / 3), (unsigned long)ashlari_triangle_mesh_index(mesh, corner),
        (unsigned long)ashlari_triangle_mesh_index(mesh, ashlari_next_corner(corner)),
        face_count == 1  ? "has no other face"
        : face_count % 2 ? "has an odd number of faces"
                         : "joins faces that wind opposite ways");
}

/* Leaves in `edges` the boundary that no T-junction explains. */
static ashlar_status find_holes(ashlari_triangle_mesh *mesh, uint32_t *welded,
                                ashlari_array *edges) {
    ASHLARI_TRY(weld(mesh, edges, welded));
    ASHLARI_TRY(list_edges(mesh, welded, edges));
    ASHLARI_TRY(ashlari_cancel_edges(edges));
    return ashlari_seal_cracks(mesh, welded, edges);
}

ashlar_status ashlari_make_watertight(ashlar_edit *edit, ashlari_triangle_mesh *mesh) {
    if (mesh->given.triangle_count == 0) return ASHLAR_OK;
    ashlari_array welded = ashlari_array_make(ashlari_edit_heap(edit), sizeof(uint32_t));
    ashlari_array edges = ashlari_array_make(ashlari_edit_heap(edit), sizeof(ashlari_record));
    ashlar_status status = ashlari_array_reserve(&welded, mesh->vertices.count);
    if (status == ASHLAR_OK) status = find_holes(mesh, welded.items, &edges);
    if (status == ASHLAR_OK && edges.count > 0) {
        status = refuse_edge(edit, mesh, welded.items, ((ashlari_record *)edges.items)->value);
    }
    ashlari_array_clear(&welded);
    ashlari_array_clear(&edges);
    return ashlari_edit_fail_on(edit, status);
}
