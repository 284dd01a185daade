/* Checking that a triangle mesh is watertight, so that it can be filled. */
#ifndef ASHLARI_IMPORT_VOXELIZE_WATERTIGHT_H
#define ASHLARI_IMPORT_VOXELIZE_WATERTIGHT_H

#include "import/voxelize/triangle_mesh.h"

/* Adds the slivers that seal the cracks at T-junctions. Fails the edit if the mesh has a hole. */
ashlar_status ashlari_make_watertight(ashlar_edit *edit, ashlari_triangle_mesh *mesh);

#endif
