/** @file
 *  Detail levels by hand. For a world that chooses them itself, it is enough to set
 *  ashlar_mesh_options::coarsest_level and a viewer's detail.
 *
 *  An array of levels is for a mesh and the 26 around it: the one at x, y and z meshes from it,
 *  each from -1 to 1, has entry `13 + x + 3 * y + 9 * z`. Everything here may be called from any
 *  thread. */
#ifndef ASHLAR_DETAIL_H
#define ASHLAR_DETAIL_H

#include "mesh.h"

/** Gives the levels that the viewers have chosen in and around the mesh that holds `chunk`, within
 *  the range of `options`. The meshes that are shown follow in an update. */
ASHLAR_API ashlar_status ashlar_snapshot_get_levels(const ashlar_snapshot *snapshot,
                                                    const int32_t chunk[3],
                                                    const ashlar_mesh_options *options,
                                                    uint8_t out_levels[27]);

/** As ashlar_mesh_build(), with `levels` in place of those of the halo's snapshot. They lie within
 *  the range of `options`, and may differ by any amount. */
ASHLAR_API ashlar_status ashlar_mesh_build_at_levels(const ashlar_halo *halo,
                                                     const uint8_t levels[27],
                                                     const ashlar_mesh_options *options,
                                                     ashlar_mesh **out_mesh);

#endif
