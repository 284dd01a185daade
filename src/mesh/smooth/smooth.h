/* Smooth meshes: isosurface extraction by marching cubes or dual contouring.
 *
 * Each chunk of the mesh goes through these steps:
 *
 * 1. surface/field.h reads its density samples.
 * 2. surface/contour.h traces closed loops where the surface meets the faces of each cube.
 * 3. points.c, in this folder, gives each edge crossing a position and a normal (Hermite data).
 *    For dual contouring, crease.h corrects those beside sharp edges.
 * 4. marching.h or dual.h fills each loop with triangles.
 * 5. seam.h adds skirts, and blend.h material weights, if they are asked for.
 *
 * Neighbouring chunks trace the same segments on the faces that they share, at any two LODs, and
 * both meshers keep those segments as edges. That alone makes the surface watertight. */
#ifndef ASHLARI_MESH_SMOOTH_SMOOTH_H
#define ASHLARI_MESH_SMOOTH_SMOOTH_H

#include "mesh/lod/plan.h"

/* Builds the smooth surface of the opaque cubes, and block geometry for every other material.
 * `*out_mesh` is NULL on entry, and stays NULL if there is nothing to draw. */
ashlar_status ashlari_mesh_smooth(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh);

#endif
