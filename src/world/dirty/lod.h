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

/* Brings the LODs of a world that does not stream in line with its viewers. A failure leaves them
 * as they were. */
ashlar_status ashlari_lod_update(ashlar_world *world);

/* A world that streams *reviews* its LODs a part at a time, outward from the viewers. This says
 * whether a review is due or under way, and is not waiting for jobs to be taken. */
bool ashlari_lod_can_review(const ashlar_world *world);

/* Goes on with the review for about `steps` boxes and marks, and publishes what it has chosen.
 * After a failure the review begins again. */
ashlar_status ashlari_lod_review_some(ashlar_world *world, uint32_t steps);

#endif
