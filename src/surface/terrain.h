/* Smooth terrain as queries see it: the triangles of the level 0 mesh, made on demand from the
 * cells. No mesh is read, so a query is never behind an edit. All lengths are in cells.
 *
 * The surface is always closed. Ground that the filter does not stop counts as air, so the surface
 * closes behind it. Unknown space counts as solid, and a triangle that depends on any says so. */
#ifndef ASHLARI_SURFACE_TERRAIN_H
#define ASHLARI_SURFACE_TERRAIN_H

#include "surface/reader.h"

typedef struct ashlari_triangle {
    int32_t origin[3];   /* The lowest cell of the chunk whose mesh has the triangle. */
    float corners[3][3]; /* From there, as in that mesh. Counter-clockwise as seen from outside. */
    int32_t cell[3];     /* A solid cell that it is drawn for, or an unknown one that it reads. */
    ashlar_material_id material;
    ashlar_overlay_id overlay; /* The one that gave the cell its material, or 0. */
} ashlari_triangle;

/* How far beyond a box the cells can be on which its triangles depend. */
static inline int32_t ashlari_terrain_reach(ashlar_surface surface) {
    if (surface == ASHLAR_SURFACE_DUAL_CONTOURING) return 7;
    return surface == ASHLAR_SURFACE_MARCHING_CUBES ? 2 : 0;
}

/* These start a reader of a smooth world, which needs no closing. `door_keys` are an agent's, or 0.
 * A halo must have all 26 neighbours, and whatever lies beyond it is unknown. */
void ashlari_terrain_open(ashlari_terrain *terrain, const ashlar_snapshot *snapshot,
                          const ashlari_filter *filter, uint32_t door_keys);
void ashlari_terrain_open_halo(ashlari_terrain *terrain, const ashlar_halo *halo,
                               const ashlari_filter *filter, uint32_t door_keys);

/* Returns false to stop. It may use the reader too. */
typedef bool ashlari_triangle_visitor(void *user, const ashlari_triangle *triangle);

/* Visits each triangle that has an area and whose AABB touches the closed box, once and in a fixed
 * order. False if the visitor stopped it. */
bool ashlari_terrain_visit(ashlari_terrain *terrain, const double min[3], const double max[3],
                           ashlari_triangle_visitor *visitor, void *user);

/* Finds the triangle across the edge from corner `edge` to the next, and gives its third corner,
 * from the same origin. False if that triangle has no area. */
bool ashlari_terrain_find_neighbor(ashlari_terrain *terrain, const ashlari_triangle *triangle,
                                   int edge, float out_corner[3]);

/* Whether that edge may give a contact its normal: it is neither flat nor concave. */
bool ashlari_terrain_is_edge_active(ashlari_terrain *terrain, const ashlari_triangle *triangle,
                                    int edge);

/* Whether the point `offset` from the corner of `cell` is strictly under the surface. If so,
 * `out_solid`, which may be NULL, gets the cell, material and overlay of a solid cell nearby. */
bool ashlari_terrain_contains(ashlari_terrain *terrain, const int32_t cell[3],
                              const double offset[3], ashlari_triangle *out_solid);

#endif
