/* Choosing the levels of meshes for the viewers.
 *
 * A new choice is published as an edit is, and marks its readers as an edit does. So the meshes on
 * both sides of a seam are rebuilt from one root, and land in one. */
#ifndef ASHLARI_WORLD_DIRTY_LOD_H
#define ASHLARI_WORLD_DIRTY_LOD_H

#include "world/state/interest.h"

/* The viewer's radius and margin have been checked. */
ashlar_status ashlari_detail_read(const ashlar_world *world, const ashlar_viewer *viewer,
                                  ashlari_detail *out_detail);

/* Brings the levels in line with the viewers. A failure leaves them as they were. */
ashlar_status ashlari_detail_review(ashlar_world *world);

#endif
