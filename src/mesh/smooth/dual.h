/* Dual contouring (Ju, Losasso, Schaefer and Warren, 2002), which keeps sharp edges and corners. */
#ifndef ASHLARI_MESH_SMOOTH_DUAL_H
#define ASHLARI_MESH_SMOOTH_DUAL_H

#include "mesh/smooth/surface.h"

/* Adds the triangles and skirts of the current chunk. */
void ashlari_dual_contour(ashlari_surface *surface);

#endif
