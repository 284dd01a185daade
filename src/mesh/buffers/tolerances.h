/* The tolerances of the meshers, each with its unit and its reason. Block meshes are exact until
 * their vertices are made, and those that decide where a smooth vertex is are in
 * surface/tolerances.h. */
#ifndef ASHLARI_MESH_BUFFERS_TOLERANCES_H
#define ASHLARI_MESH_BUFFERS_TOLERANCES_H

#include "surface/tolerances.h"

/* LOD cells: how far each edge of a wide quad moves outward, to close the cracks at T-junctions.
 * Those are 1/256 of a pixel wide. Less would not cover them in the distance, and more would show
 * as a lip on the edges of a block that is close by. */
#define ASHLARI_QUAD_GROWTH 0x1p-10F

/* Cells: the thickness of a face when faces are sorted by depth. It is far below a sixteenth, the
 * least gap between two faces, and floats still tell it apart at the far end of a mesh. */
#define ASHLARI_SORT_THICKNESS 0x1p-14F

/* Normals */

/* Square cells: twice a triangle's area, times the sum of the cosines between it and its three
 * normals. Below this the triangle may face away from them, so each is checked. It is above zero so
 * that slivers and edge-on triangles are checked too. */
#define ASHLARI_MIN_NORMAL_AGREEMENT 0x1p-12F

/* A cosine, of about 89 degrees. In such a triangle, a normal further than this from the triangle's
 * own is replaced by it. */
#define ASHLARI_MIN_FACING_COSINE 0x1p-6

#endif
