/* Marching cubes (Lorensen and Cline, 1987). */
#ifndef ASHLARI_MESH_SMOOTH_MARCHING_H
#define ASHLARI_MESH_SMOOTH_MARCHING_H

#include "mesh/smooth/surface.h"

/* Adds the triangles and skirts of the current chunk. */
void ashlari_march_cubes(ashlari_surface *surface);

#endif
