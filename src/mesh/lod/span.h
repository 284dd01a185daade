/* Block meshes that are downsampled, span several chunks, border on another LOD, or have skirts. */
#ifndef ASHLARI_MESH_LOD_SPAN_H
#define ASHLARI_MESH_LOD_SPAN_H

#include "mesh/lod/plan.h"

/* Builds the blocks of a mesh at any LOD and span. With a smooth mesher, the opaque cubes are left
 * out. `*out_mesh` is NULL on entry, and stays NULL if there is nothing to draw. */
ashlar_status ashlari_mesh_span(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh);

#endif
