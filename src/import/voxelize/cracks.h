/* Sealing the cracks at T-junctions. */
#ifndef ASHLARI_IMPORT_VOXELIZE_CRACKS_H
#define ASHLARI_IMPORT_VOXELIZE_CRACKS_H

#include "import/voxelize/triangle_mesh.h"

/* Removes the edges of cracks from `boundary` (see boundary.h), and adds the slivers that seal them
 * to the soup. The edges that remain are those of holes. `names` maps each vertex to the one that
 * it is welded to. */
ashlar_status ashlari_seal_cracks(ashlari_soup *soup, const uint32_t *names,
                                  ashlari_array *boundary);

#endif
