/* Material weights for smooth vertices, as texture splatting needs.
 *
 * A vertex weighs the *exposed* cells around it, those that are inside and have an outside
 * neighbour, with a quadratic B-spline. So buried materials never show. That depends on its
 * position alone, and so is the same in every chunk that has the vertex.
 *
 * A triangle can name only four materials. So a vertex has just its own material where more than
 * four are exposed within reach of its triangles, or where all of those are coarse. Such a triangle
 * has three at most, and blends them across its own width.
 *
 * Each triangle then gets a *palette* of four materials, shared with its neighbours where possible.
 * A vertex is split if its triangles have different palettes. */
#ifndef ASHLARI_MESH_SMOOTH_BLEND_H
#define ASHLARI_MESH_SMOOTH_BLEND_H

#include "mesh/smooth/surface.h"

/* How far apart the vertices of a triangle can be on one axis at LOD 0, in cells. In dual
 * contouring they belong to two cubes, and may lie one cube outside those. */
static inline int32_t ashlari_triangle_extent(ashlar_mesher mesher) {
    return mesher == ASHLAR_MESHER_DUAL_CONTOURING ? 4 : 1;
}

/* How many samples beyond a chunk's cubes are read: one more for the B-spline, and one to tell
 * whether a cell is exposed. */
static inline int32_t ashlari_blend_reach(ashlar_mesher mesher) {
    return ashlari_triangle_extent(mesher) + 2;
}

/* Adds the weights of the current chunk's vertices to `surface->blends`. Its triangles begin at
 * `first_index` and `first_skirt_index`. */
void ashlari_surface_blend(ashlari_surface *surface, ashlar_mesher mesher, size_t first_index,
                           size_t first_skirt_index);

#endif
