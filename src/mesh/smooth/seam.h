/* The geometry that lies in the faces of cubes: extra vertices on segments, and skirts. Two chunks
 * may share such a face, so a segment's vertex must not depend on which of them asks. */
#ifndef ASHLARI_MESH_SMOOTH_SEAM_H
#define ASHLARI_MESH_SMOOTH_SEAM_H

#include "mesh/smooth/surface.h"

typedef enum ashlari_bend { ASHLARI_STRAIGHT, ASHLARI_BOWED, ASHLARI_CREASED } ashlari_bend;

/* Decides whether a segment needs an extra vertex on its way to the crossing `end`, and makes it.
 * It is ASHLARI_CREASED if a crease passes through its square, and otherwise ASHLARI_BOWED if it
 * would lie along one side of the square. The result is the same in both directions. */
ashlari_bend ashlari_segment_bend(const ashlari_surface *surface,
                                  const ashlari_hermite_data *points,
                                  const ashlari_contour_segment *segment, uint32_t end,
                                  ashlar_vertex *out_vertex);

/* Adds a skirt below each segment of the current chunk that lies on the mesh's border. It does
 * nothing if the skirt depth is 0. */
void ashlari_surface_add_skirts(ashlari_surface *surface, const ashlari_hermite_data *points);

#endif
