/* LOD selection: choosing each mesh's level of detail from its distance to the viewers.
 *
 * A new choice is published as an edit is, and marks its readers as an edit does. So the meshes on
 * both sides of a seam are rebuilt from one root, and published in one. */
#ifndef ASHLARI_WORLD_DIRTY_LOD_H
#define ASHLARI_WORLD_DIRTY_LOD_H

#include "world/state/interest.h"

/* The viewer's radius and margin have been checked. */
ashlar_status ashlari_lod_read_ranges(const ashlar_world *world, const ashlar_viewer *viewer,
                                      ashlari_lod_ranges *out_lod);

/* Brings the LODs in line with the viewers. A failure leaves them as they were. */
ashlar_status ashlari_lod_update(ashlar_world *world);

#endif
