/* Ground detection, and dropping to the ground. */
#ifndef ASHLARI_COLLIDE_MOVER_GROUND_H
#define ASHLARI_COLLIDE_MOVER_GROUND_H

#include "collide/mover/state.h"

/* By how much a step or a drop may exceed its limit. The planner rounds an object's top up by as
 * much, and every step that it plans from there must be taken. */
double ashlari_mover_height_slack(const ashlari_mover *mover);
/* Finds whether the body stands, and on what. With `may_hang`, a steep edge can hold it. */
bool ashlari_mover_find_ground(ashlari_mover *mover, bool may_hang);
/* Sinks a body that is not standing by up to `depth`, round steep edges. True if it lands. */
bool ashlari_mover_drop(ashlari_mover *mover, double depth, bool may_hang);

#endif
