/** @file
 *  What a block mesh holds besides its quads.
 *
 *  Each call lends an array for as long as the mesh lives. `mesh` may be NULL. Any thread. */
#ifndef ASHLAR_BLOCKS_H
#define ASHLAR_BLOCKS_H

#include "mesh.h"

/** Lends one shade for each quad, or none if the mesh was built without occlusion and light. */
ASHLAR_API ashlar_status ashlar_mesh_get_shades(const ashlar_mesh *mesh,
                                                const ashlar_shade **out_shades, size_t *out_count);

/** Lends what is visible of partial shapes, sorted by pass. */
ASHLAR_API ashlar_status ashlar_mesh_get_facets(const ashlar_mesh *mesh,
                                                const ashlar_facet **out_facets, size_t *out_count);

/** Lends the cells that the game draws itself, buried ones too. */
ASHLAR_API ashlar_status ashlar_mesh_get_custom_cells(const ashlar_mesh *mesh,
                                                      const ashlar_custom_cell **out_cells,
                                                      size_t *out_count);

/** Gives a facet's corners, in the units and the order of ashlar_quad_get_corners(). */
ASHLAR_API ashlar_status ashlar_facet_get_corners(const ashlar_facet *facet, float out_corners[12]);

#endif
