/* Dual contouring. Each loop gets one vertex, and the four vertices around a crossing form a quad.
 * One vertex for each loop, rather than for each cube, keeps apart two sheets that share a cube
 * (Nielson, "Dual Marching Cubes", 2004).
 *
 * Two loops' vertices are joined across a face only if that face has a single, plain segment and is
 * inside the chunk. On any other face the segment itself stays in the surface, and triangles join
 * it to the vertex. So every edge has exactly two triangles, and a chunk's border depends only on
 * the contours. */
#ifndef ASHLARI_SURFACE_DUAL_VERTEX_H
#define ASHLARI_SURFACE_DUAL_VERTEX_H

#include "surface/points.h"

/* Places a loop's vertex, and returns whether it is sharp. A sharp corner can reach into a cube
 * without crossing any of its edges, so a sharp vertex may lie up to one cube outside its own. Any
 * other stays inside. */
bool ashlari_place_dual_vertex(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                               ashlari_vec3 *out_position);

/* Whether the vertices on the two sides of a segment's face are joined by an edge. `start` is the
 * segment's crossing. */
ASHLARI_INLINE bool ashlari_joins_across(const ashlari_contour_segment *segment,
                                         const ashlari_crossing *start) {
    return !segment->flags && start->at[segment->face / 2] % 16 != 0;
}

/* Chooses the diagonal of a quad whose worse triangle is nearer to its crossing's tangent plane.
 * Returns the corner where it starts, 0 or 1. */
int ashlari_choose_diagonal(const ashlari_vec3 corners[4], ashlari_vec3 normal);

#endif
