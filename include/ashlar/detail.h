/** @file
 *  Manual control of level of detail (LOD). For automatic LOD you do not need this header: set
 *  ashlar_mesh_options::coarsest_level, and a viewer's ashlar_viewer::detail_distance or
 *  ashlar_viewer::pixel_error.
 *
 *  A mesh is stitched to its neighbours, so these calls use an array of 27 levels: the mesh's own,
 *  and those of the 26 meshes around it. The mesh at offset (x, y, z), each from -1 to 1, has index
 *  `13 + x + 3 * y + 9 * z`. Every call here is thread-safe. */
#ifndef ASHLAR_DETAIL_H
#define ASHLAR_DETAIL_H

#include "mesh.h"

/** Gets the LODs that the viewers have chosen for the mesh that contains `chunk` and for its
 *  neighbours, within the range that `options` allows. The published meshes reach these levels in a
 *  later update. */
ASHLAR_API ashlar_status ashlar_snapshot_get_levels(const ashlar_snapshot *snapshot,
                                                    const int32_t chunk[3],
                                                    const ashlar_mesh_options *options,
                                                    uint8_t out_levels[27]);

/** Builds a mesh as ashlar_mesh_build() does, but at LODs that you choose instead of those in the
 *  halo's snapshot.
 *
 *  Every level must be within the range that `options` allows. Neighbours may differ by any number
 *  of levels. */
ASHLAR_API ashlar_status ashlar_mesh_build_at_levels(const ashlar_halo *halo,
                                                     const uint8_t levels[27],
                                                     const ashlar_mesh_options *options,
                                                     ashlar_mesh **out_mesh);

#endif
