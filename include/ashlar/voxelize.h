/** @file
 *  Voxelization: turning a triangle mesh into cells.
 *
 *  Describe the mesh in an ::ashlar_triangle_soup, and pass it to ashlar_edit_voxelize(). That sets
 *  the cells on its surface and, with ASHLAR_VOXELIZE_FILL, those inside it.
 *
 *  Vertices are divided by the cell size and rounded to 2^-20 cell. Everything after that is
 *  exact. */
#ifndef ASHLAR_VOXELIZE_H
#define ASHLAR_VOXELIZE_H

#include "edit.h"

/** The limits on a triangle mesh. Exceeding one gives ASHLAR_ERROR_LIMIT, and so does a mesh that
 *  reaches into more than ASHLAR_MAX_EDIT_CHUNKS chunks. */
enum {
    ASHLAR_MAX_VOXELIZE_VERTICES = 1 << 26,
    ASHLAR_MAX_VOXELIZE_TRIANGLES = 1 << 25,
    ASHLAR_MAX_VOXELIZE_EXTENT = 1 << 24, /**< Cells between any two vertices, on each axis. */
    /** The chunks that each triangle reaches into, summed over the triangles. */
    ASHLAR_MAX_VOXELIZE_PIECES = 1 << 26
};

/** The type of the coordinates in an ::ashlar_triangle_soup. */
typedef uint32_t ashlar_position_type;
enum { ASHLAR_POSITION_FLOAT = 0, ASHLAR_POSITION_DOUBLE = 1 };

/** A triangle mesh to voxelize. The triangles may be in any order, and are counter-clockwise seen
 *  from the front. An empty array may be NULL. */
typedef struct ashlar_triangle_soup {
    uint32_t struct_size;
    ashlar_position_type position_type;
    const void *positions;  /**< x, y and z for each vertex, in world units, at any alignment. */
    size_t position_stride; /**< Bytes from one vertex to the next. 0 means packed. */
    size_t vertex_count;
    const uint32_t *indices; /**< Three for each triangle. NULL means 0, 1, 2, 3 and so on. */
    size_t triangle_count;
    const ashlar_material_id *materials; /**< NULL, or one for each triangle. */
} ashlar_triangle_soup;

/** Bits of ashlar_voxelize_options::flags. */
enum {
    /** Solid voxelization: also set the cells that the triangles enclose. Closed parts may overlap,
     *  and may have T-junctions. If the mesh is not watertight, the call fails with
     *  ASHLAR_ERROR_CORRUPT, and the commit's error message names an open edge. */
    ASHLAR_VOXELIZE_FILL = 1 << 0
};

/** Options for ashlar_edit_voxelize(). */
typedef struct ashlar_voxelize_options {
    uint32_t struct_size;
    uint32_t flags;
    int32_t offset[3]; /**< Added to every cell. */
    uint32_t reserved;
} ashlar_voxelize_options;

/** Voxelizes a triangle mesh: sets every cell whose interior a triangle intersects, and leaves all
 *  others alone.
 *
 *  `material` is used for the fill, and for the triangles if they have no materials of their own.
 *  ASHLAR_AIR carves. If several triangles intersect a cell, the last one gives the material.
 *
 *  A triangle that lies in a grid plane sets the cells behind it, so a floor at y = 0 is walked on
 *  at y = 0. A triangle with no area sets no cells. As in any edit, the cells must be known.
 *  `options` may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_voxelize(ashlar_edit *edit, const ashlar_triangle_soup *soup,
                                              ashlar_material_id material,
                                              const ashlar_voxelize_options *options);

#endif
