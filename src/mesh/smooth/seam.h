/* The geometry that lies in the faces of cubes: the vertices of bends, and skirts. */
#ifndef ASHLARI_MESH_SMOOTH_SEAM_H
#define ASHLARI_MESH_SMOOTH_SEAM_H

#include "mesh/smooth/surface.h"
#include "surface/bend.h"

/* As ashlari_find_bend(), but it makes the whole vertex. */
ashlari_bend ashlari_segment_bend(const ashlari_surface *surface,
                                  const ashlari_hermite_data *points,
                                  const ashlari_contour_segment *segment, uint32_t end,
                                  ashlar_vertex *out_vertex);

/* Adds a skirt below each segment of the current chunk that lies on the mesh's border. It does
 * nothing if the skirt depth is 0. */
void ashlari_surface_add_skirts(ashlari_surface *surface, const ashlari_hermite_data *points);

#endif
