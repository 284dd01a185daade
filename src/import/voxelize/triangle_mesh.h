/* The caller's triangle mesh, validated, with its vertices converted to subcells. */
#ifndef ASHLARI_IMPORT_VOXELIZE_TRIANGLE_MESH_H
#define ASHLARI_IMPORT_VOXELIZE_TRIANGLE_MESH_H

#include "base/array.h"
#include "base/assertion.h"
#include "import/voxelize/triangle.h"

#include <ashlar/voxelize.h>

typedef struct ashlari_triangle_mesh {
    ashlar_triangle_soup given;
    ashlari_array vertices; /* Of double[3]. */
    ashlar_box cells;       /* Bounds every cell that the mesh can set. */
    double magnitude;       /* Of the largest coordinate before the offset, in subcells. */
    /* Of uint32_t[3]: thin triangles that seal the cracks at T-junctions. They are numbered after
     * the caller's triangles. They bound a fill, but set no cells. */
    ashlari_array slivers;
} ashlari_triangle_mesh;

/* Fails the edit if the mesh is invalid. The caller clears the mesh either way. */
ashlar_status ashlari_triangle_mesh_read(ashlar_edit *edit, const ashlar_triangle_soup *given,
                                         const int32_t offset[3], ashlari_triangle_mesh *out_mesh);
void ashlari_triangle_mesh_clear(ashlari_triangle_mesh *mesh);

/* Corners are numbered three to a triangle. This is the next one of the same triangle. */
static inline uint32_t ashlari_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* The vertex at corner `corner % 3` of triangle `corner / 3`. */
static inline uint32_t ashlari_triangle_mesh_index(const ashlari_triangle_mesh *mesh,
                                                   uint32_t corner) {
    ASHLARI_ASSERT(corner < 3 * mesh->given.triangle_count);
    return mesh->given.indices ? mesh->given.indices[corner] : corner;
}

static inline const double *ashlari_triangle_mesh_vertex(const ashlari_triangle_mesh *mesh,
                                                         uint32_t index) {
    ASHLARI_ASSERT(index < mesh->vertices.count);
    return (const double *)mesh->vertices.items + 3 * (size_t)index;
}

/* The triangle between three vertices. False if it has no area. */
static inline bool ashlari_triangle_mesh_make_triangle(const ashlari_triangle_mesh *mesh,
                                                       const uint32_t vertices[3],
                                                       ashlari_triangle *out_triangle) {
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(out_triangle->corners[i], ashlari_triangle_mesh_vertex(mesh, vertices[i]),
               sizeof out_triangle->corners[i]);
    }
    return ashlari_triangle_prepare(out_triangle);
}

/* One of the caller's triangles, or a sliver. False if it has no area. */
static inline bool ashlari_triangle_mesh_get_triangle(const ashlari_triangle_mesh *mesh,
                                                      uint32_t triangle,
                                                      ashlari_triangle *out_triangle) {
    if (triangle >= mesh->given.triangle_count) {
        ASHLARI_ASSERT(triangle - mesh->given.triangle_count < mesh->slivers.count);
        const uint32_t *slivers = mesh->slivers.items;
        return ashlari_triangle_mesh_make_triangle(
            mesh, slivers + 3 * (triangle - mesh->given.triangle_count), out_triangle);
    }
    uint32_t vertices[3];
    for (uint32_t i = 0; i < 3; i++)
        vertices[i] = ashlari_triangle_mesh_index(mesh, 3 * triangle + i);
    return ashlari_triangle_mesh_make_triangle(mesh, vertices, out_triangle);
}

#endif
