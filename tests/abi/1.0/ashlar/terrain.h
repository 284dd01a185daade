/** @file
 *  Smooth terrain: brushes that shape it, and triangle colliders for physics engines.
 *
 *  The smooth meshers read one sample at the centre of each cell. It is inside if the cell is an
 *  opaque cube. ASHLAR_CHANNEL_DENSITY says how far inside or outside, where its sign agrees; else,
 *  and where it is 0, the sample is as far as can be. Rays, sweeps, the mover and navigation see
 *  the cells, and not the smooth surface. */
#ifndef ASHLAR_TERRAIN_H
#define ASHLAR_TERRAIN_H

#include "edit.h"
#include "mesh.h"

enum {
    ASHLAR_DENSITY_PER_CELL = 32, /**< What brushes write for each cell of depth. */
    /** The largest radius or half extent, in cells. More is ASHLAR_ERROR_LIMIT. */
    ASHLAR_MAX_BRUSH_REACH = 2048
};

/** Sets the cells whose centre is in a sphere to `material`, and the density in and around it.
 *
 *  An opaque cube adds the sphere to the terrain. Air, or any other material, carves it out.
 *  Lengths are in world units. The cells up to 4 beyond the shape must be known too. Writer
 *  only. */
ASHLAR_API ashlar_status ashlar_edit_sculpt_sphere(ashlar_edit *edit, const double center[3],
                                                   double radius, ashlar_material_id material);

/** The same for a box. `rotation` is a quaternion x, y, z, w of any length but 0, or NULL. */
ASHLAR_API ashlar_status ashlar_edit_sculpt_box(ashlar_edit *edit, const double center[3],
                                                const double half_extents[3],
                                                const double rotation[4],
                                                ashlar_material_id material);

/** The surface of a smooth mesh, with each point once and no skirts. NULL has no triangles. It owns
 *  its memory, and may be used from any thread. */
typedef struct ashlar_triangle_collider ashlar_triangle_collider;

/** Three indices into the points of an ::ashlar_triangle_collider. */
typedef struct ashlar_collider_triangle {
    uint32_t points[3];          /**< Counter-clockwise seen from outside. */
    ashlar_material_id material; /**< That of most of its corners, or else of the first. */
    uint16_t reserved;
} ashlar_collider_triangle;

/** Exports a mesh of a smooth mesher, which may be NULL, for the caller to destroy. */
ASHLAR_API ashlar_status ashlar_triangle_collider_create(const ashlar_mesh *mesh,
                                                         ashlar_triangle_collider **out_collider);

/** Frees the collider. Accepts NULL. */
ASHLAR_API void ashlar_triangle_collider_destroy(ashlar_triangle_collider *collider);

/** Lends x, y and z of each of `out_count` points, in cells from the mesh's origin. */
ASHLAR_API ashlar_status ashlar_triangle_collider_get_points(
    const ashlar_triangle_collider *collider, const float **out_points, size_t *out_count);

/** Lends the triangles for as long as the collider lives. */
ASHLAR_API ashlar_status ashlar_triangle_collider_get_triangles(
    const ashlar_triangle_collider *collider, const ashlar_collider_triangle **out_triangles,
    size_t *out_count);

#endif
