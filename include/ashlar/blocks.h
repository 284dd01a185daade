/** @file
 *  The parts of a block mesh other than its quads: vertex shading, the faces of partial shapes such
 *  as slabs and stairs, and the cells that the game draws itself.
 *
 *  Use these with ashlar_mesh_get_quads() if your renderer reads the packed data. For ordinary
 *  vertex and index buffers, see buffers.h.
 *
 *  Each array is valid for as long as the mesh lives. `mesh` may be NULL. Any thread. */
#ifndef ASHLAR_BLOCKS_H
#define ASHLAR_BLOCKS_H

#include "mesh.h"

/** Gets the ambient occlusion and light at the corners of the quads: one entry for each quad. There
 *  are none if the mesh was built with neither occlusion nor light. */
ASHLAR_API ashlar_status ashlar_mesh_get_shades(const ashlar_mesh *mesh,
                                                const ashlar_shade **out_shades, size_t *out_count);

/** Gets the visible rectangles of partial shapes, sorted by render pass. */
ASHLAR_API ashlar_status ashlar_mesh_get_facets(const ashlar_mesh *mesh,
                                                const ashlar_facet **out_facets, size_t *out_count);

/** Gets the cells that the game draws itself, including those that their neighbours hide. */
ASHLAR_API ashlar_status ashlar_mesh_get_custom_cells(const ashlar_mesh *mesh,
                                                      const ashlar_custom_cell **out_cells,
                                                      size_t *out_count);

/** Computes a facet's four corners, in the same units and order as ashlar_quad_get_corners(). */
ASHLAR_API ashlar_status ashlar_facet_get_corners(const ashlar_facet *facet, float out_corners[12]);

#endif
