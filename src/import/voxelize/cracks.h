/* Sealing the cracks at T-junctions. */
#ifndef ASHLARI_IMPORT_VOXELIZE_CRACKS_H
#define ASHLARI_IMPORT_VOXELIZE_CRACKS_H

#include "import/voxelize/triangle_mesh.h"

/* Removes the edges of cracks from `boundary` (see boundary.h), and adds the slivers that seal them
 * to the mesh. The edges that remain are those of holes. `welded` maps each vertex to the one that
 * it is welded to. */
ashlar_status ashlari_seal_cracks(ashlari_triangle_mesh *mesh, const uint32_t *welded,
                                  ashlari_array *boundary);

#endif
