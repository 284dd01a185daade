/* Comparing where the sun falls in two roots of one world, at the cost of what differs. */
#ifndef ASHLARI_GRID_SKY_DIFF_H
#define ASHLARI_GRID_SKY_DIFF_H

#include "grid/sky/profile.h"

/* Is given stacks that have one profile in each of two roots. An error ends the walk. */
typedef ashlar_status ashlari_profile_visitor(void *user, const ashlar_box *stacks,
                                              const ashlari_sky_profile profiles[2]);

/* Visits all `stacks`, in boxes that are as large as the roots allow. */
ashlar_status ashlari_sky_visit_stacks(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                       const ashlar_box *stacks, ashlari_profile_visitor *visitor,
                                       void *user);

/* Visits the stacks whose profiles differ, a few of them more than once. */
ashlar_status ashlari_sky_diff(const ashlar_snapshot *before, const ashlar_snapshot *after,
                               ashlari_profile_visitor *visitor, void *user);

#endif
