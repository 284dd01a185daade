/* Ground detection, and following the ground down slopes and steps. */
#ifndef ASHLARI_COLLIDE_MOVER_GROUND_H
#define ASHLARI_COLLIDE_MOVER_GROUND_H

#include "collide/mover/state.h"

/* Where a body stood before a stride. */
typedef struct ashlari_stride_start {
    double offset[3];
    double floor; /* The height of its ground. A round foot on an edge hangs below that. */
    bool on_terrain;
} ashlari_stride_start;

ashlari_stride_start ashlari_mover_stride_start(const ashlari_mover *mover);

/* Finds whether the body stands, and on what. With `may_hang`, the steep edge of a step can hold
 * it. */
bool ashlari_mover_find_ground(ashlari_mover *mover, bool may_hang);
/* Sinks a body that is not standing by up to `depth`, round steep edges. True if it lands. */
bool ashlari_mover_drop(ashlari_mover *mover, double depth, bool may_hang);
/* After a stride, brings the body down to the ground if that is within the snap distance or the
 * slope limit, and else leaves it in the air. False if the stride has lifted it onto something that
 * does not hold it. */
bool ashlari_mover_follow_ground(ashlari_mover *mover, const ashlari_stride_start *from);

#endif
