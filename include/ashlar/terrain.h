/** @file
 *  Smooth terrain: sculpting brushes, and triangle mesh colliders for physics engines.
 *
 *  Choose a smooth mesher in ashlar_mesh_options::mesher, and shape the terrain with
 *  ashlar_edit_sculpt_sphere() and ashlar_edit_sculpt_box(). ashlar_triangle_collider_create()
 *  converts the resulting meshes for a physics engine.
 *
 *  The smooth meshers extract an isosurface from one sample at the centre of each cell. A sample is
 *  inside if its cell is an opaque cube, and otherwise outside. ASHLAR_CHANNEL_DENSITY gives its
 *  signed distance from the surface, positive inside. If the density is 0 or has the wrong sign for
 *  the cell, the sample counts as fully inside or outside.
 *
 *  Raycasts, sweeps, the mover and navigation use the cells, and not the smooth surface. */
#ifndef ASHLAR_TERRAIN_H
#define ASHLAR_TERRAIN_H

#include "edit.h"
#include "mesh.h"

enum {
    ASHLAR_DENSITY_PER_CELL = 32, /**< The density that brushes write for each cell of depth. */
    /** The largest radius or half extent of a brush, in cells. More gives ASHLAR_ERROR_LIMIT. */
    ASHLAR_MAX_BRUSH_REACH = 2048
};

/** Adds a smooth sphere to the terrain, or carves one out. It adds if `material` is an opaque cube,
 *  and carves if it is air or anything else.
 *
 *  It sets the cells whose centre is in the sphere to `material`, and writes the density in and
 *  around the sphere. The cells up to 4 beyond the shape must therefore be known too. Lengths are
 *  in world units. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_sculpt_sphere(ashlar_edit *edit, const double center[3],
                                                   double radius, ashlar_material_id material);

/** Adds or carves an oriented box, as ashlar_edit_sculpt_sphere() does a sphere.
 *
 *  `rotation` is a quaternion x, y, z, w of any length but 0, or NULL for no rotation. */
ASHLAR_API ashlar_status ashlar_edit_sculpt_box(ashlar_edit *edit, const double center[3],
                                                const double half_extents[3],
                                                const double rotation[4],
                                                ashlar_material_id material);

/** A triangle mesh collider: the surface of a smooth mesh, with its vertices welded and no skirts.
 *  NULL stands for one with no triangles. It owns its memory, and may be used from any thread. */
typedef struct ashlar_triangle_collider ashlar_triangle_collider;

/** One triangle of an ::ashlar_triangle_collider, as three indices into its points. */
typedef struct ashlar_collider_triangle {
    uint32_t points[3]; /**< Counter-clockwise seen from outside. */
    /** The material that most of its corners have, or the first corner's if all differ. */
    ashlar_material_id material;
    uint16_t reserved;
} ashlar_collider_triangle;

/** Creates a triangle mesh collider from a mesh that a smooth mesher built. The caller destroys it.
 *  `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_triangle_collider_create(const ashlar_mesh *mesh,
                                                         ashlar_triangle_collider **out_collider);

/** Frees the collider. Accepts NULL. */
ASHLAR_API void ashlar_triangle_collider_destroy(ashlar_triangle_collider *collider);

/** Gets a collider's vertices: x, y and z for each of `out_count` points, in cells relative to the
 *  mesh's origin. They are valid for as long as the collider lives. */
ASHLAR_API ashlar_status ashlar_triangle_collider_get_points(
    const ashlar_triangle_collider *collider, const float **out_points, size_t *out_count);

/** Gets a collider's triangles, which are valid for as long as it lives. */
ASHLAR_API ashlar_status ashlar_triangle_collider_get_triangles(
    const ashlar_triangle_collider *collider, const ashlar_collider_triangle **out_triangles,
    size_t *out_count);

#endif
