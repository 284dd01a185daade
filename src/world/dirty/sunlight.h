/* Dirty marking for a change in where the sun falls, which may be far below the cells that caused
 * it. The marks join the edit's own, so a new roof and its shadow are published together.
 *
 * Where the sky becomes unknown, nothing is marked. What was built there stays until the sky is
 * known again, and is then replaced in one root. */
#ifndef ASHLARI_WORLD_DIRTY_SUNLIGHT_H
#define ASHLARI_WORLD_DIRTY_SUNLIGHT_H

#include "world/dirty/spread.h"

/* Marks the kinds that read the sky, for what differs between the world's root and `after`.
 * Widens `shadows` to hold each shadow that has changed across several chunks, with its cause. */
ashlar_status ashlari_mark_sunlight(ashlar_world *world, ashlar_snapshot *after,
                                    uint32_t edit_flags, ashlari_spread *spread,
                                    ashlar_box *shadows);

#endif
