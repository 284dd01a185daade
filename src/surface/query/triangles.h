/* The triangles of one cube, for queries. The meshers place the same vertices with the same
 * functions, a whole chunk at a time. */
#ifndef ASHLARI_SURFACE_QUERY_TRIANGLES_H
#define ASHLARI_SURFACE_QUERY_TRIANGLES_H

#include "surface/query/samples.h"
#include "surface/terrain.h"

/* How many cubes beyond its own a cube's triangles can reach. With dual contouring they join the
 * vertices of its neighbours, each of which may be one cube outside. */
ASHLARI_INLINE int32_t ashlari_cube_overhang(const ashlari_terrain *terrain) {
    return terrain->is_dual ? 2 : 0;
}

typedef struct ashlari_cube_triangle {
    float corners[3][3]; /* As in ashlari_triangle. */
    uint8_t solid;       /* An inside corner of the cube, which it is drawn for. */
} ashlari_cube_triangle;

typedef struct ashlari_cube_triangles {
    uint32_t count;
    ashlari_cube_triangle items[2 * 12]; /* Two for each segment at most. */
} ashlari_cube_triangles;

/* The space that a query cares about. `may_touch` is false if that is clear of a box of cubes. */
typedef struct ashlari_cube_filter {
    bool (*may_touch)(const void *user, const ashlar_box *cubes);
    const void *user;
} ashlari_cube_filter;

/* Lists the triangles of a cube whose corners have `signs`. `octet` is open for it. Some may have
 * no area. Dual contouring leaves out most of those that `filter` does not want; marching cubes
 * needs none. */
void ashlari_cube_triangulate(ashlari_terrain *terrain, const ashlari_octet *octet,
                              const int32_t cube[3], uint32_t signs,
                              const ashlari_cube_filter *filter, ashlari_cube_triangles *out);

/* Sets the cell, the material and the overlay for a triangle of `cube`, from an inside corner.
 */
void ashlari_cube_describe(ashlari_terrain *terrain, const int32_t cube[3], uint32_t solid,
                           ashlari_triangle *out_triangle);

/* Twice a triangle's area, along its normal. It is exact. */
ASHLARI_INLINE void ashlari_triangle_area(const float corners[3][3], double out_area[3]) {
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        out_area[axis] =
            (double)(corners[1][u] - corners[0][u]) * (double)(corners[2][v] - corners[0][v]) -
            (double)(corners[1][v] - corners[0][v]) * (double)(corners[2][u] - corners[0][u]);
    }
}

#endif
