/** @file
 *  Smooth terrain: sculpting brushes, and triangle mesh colliders for physics engines.
 *
 *  Choose a smooth mesher in ashlar_mesh_options::mesher, and shape the terrain with
 *  ashlar_edit_sculpt(). ashlar_triangle_collider_create() converts the resulting meshes for a
 *  physics engine.
 *
 *  The smooth meshers extract an isosurface from one sample at the centre of each cell. A sample is
 *  inside if its cell is an opaque cube, and otherwise outside. ASHLAR_CHANNEL_DENSITY gives its
 *  signed distance from the surface, positive inside. If the density is 0 or has the wrong sign for
 *  the cell, the sample counts as fully inside or outside.
 *
 *  Raycasts, sweeps, the mover and navigation meet the triangles of the level 0 mesh, whether or
 * not it has been built. ashlar_world_options::surface chooses the cells instead, or gives a server
 *  with no meshes the surface of its clients. */
#ifndef ASHLAR_TERRAIN_H
#define ASHLAR_TERRAIN_H

#include "edit.h"
#include "mesh.h"

enum {
    ASHLAR_DENSITY_PER_CELL = 32, /**< The density that brushes write for each cell of depth. */
    /** The most, in cells, for a brush's radius plus a half extent, for its falloff, and for its
     *  stroke along an axis. More gives ASHLAR_ERROR_LIMIT. */
    ASHLAR_MAX_BRUSH_REACH = 2048
};

/** What a brush does inside its shape. */
typedef uint32_t ashlar_brush_mode;
enum {
    /** Fills the shape with the brush's material. An opaque cube adds to the ground. Anything else,
     *  such as air or water, carves it. */
    ASHLAR_BRUSH_FILL = 0,
    /** Evens out bumps and steps, over about one cell in each call. */
    ASHLAR_BRUSH_SMOOTH = 1,
    /** Moves the ground to the plane through the brush's centre, from above and from below. */
    ASHLAR_BRUSH_FLATTEN = 2,
    /** Gives the ground the brush's material, and leaves its shape as it is. With less than full
     *  strength it paints that share of the cells. */
    ASHLAR_BRUSH_PAINT = 3
};

/** A sculpting brush: a sphere, a capsule or a box, and what to do in it. Lengths are in world
 *  units. */
typedef struct ashlar_brush {
    uint32_t struct_size;
    ashlar_brush_mode mode;
    double center[3];
    double radius; /**< Of a sphere or a capsule. A box is grown by this, which rounds its edges. */
    double half_extents[3]; /**< Unless all are 0, the shape is a box. */
    double rotation[4]; /**< Of a box: a quaternion x, y, z, w of any length. Zeros mean none. */
    /** Unless it is 0, the shape is a capsule from `center` to `center + stroke`. A box must have
     *  none. */
    double stroke[3];
    /** How much of the way toward its result the ground goes, from 0 for none to 1 for all. Always
     *  set it. A change of less than 1/64 cell is lost. */
    double strength;
    /** The depth in the shape at which the brush has its full strength. From there it fades to
     *  nothing at the shape's surface. 0 means a hard edge. */
    double falloff;
    double normal[3]; /**< For flattening: the plane's, of any length. Zeros mean up. */
    /** Painting needs an opaque cube. Smoothing and flattening give this to new ground, or with
     *  ASHLAR_AIR continue the ground that is there. */
    ashlar_material_id material;
    uint16_t reserved[3];
} ashlar_brush;

/** Applies a brush to smooth terrain. It sets the cells whose centres the surface passes, and
 * writes their density and that of the cells around.
 *
 *  Ground outside the shape stays where it is. Where a filled shape meets it, the crease is rounded
 *  like any other edge. Smoothing and flattening never replace a block.
 *
 *  The cells in the shape must be known, and for filling with no falloff those up to 4 beyond it.
 *  Writer only. */
ASHLAR_API ashlar_status ashlar_edit_sculpt(ashlar_edit *edit, const ashlar_brush *brush);

/** Adds a sphere to the terrain, or carves one out: ashlar_edit_sculpt() with ASHLAR_BRUSH_FILL at
 *  full strength. */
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
