/* Moving platforms. A result records the pose of what the body stands on. The next move compares
 * that with its pose now, and carries the body by the difference before it moves by itself. */
#ifndef ASHLARI_COLLIDE_MOVER_RIDE_H
#define ASHLARI_COLLIDE_MOVER_RIDE_H

#include "collide/mover/state.h"

bool ashlari_footing_is_valid(const ashlar_footing *footing);

/* The pose of an overlay now. It is all zero if the overlay is gone, switched off or ignored. */
ashlar_footing ashlari_footing_on(const ashlari_mover *mover, ashlar_overlay_id id);

/* Moves the origin of a body that has not yet moved along with its ground, as far as other solids
 * allow. It adds any way out of those to `push`. */
void ashlari_mover_ride(ashlari_mover *mover, const ashlar_footing *footing, double push[3],
                        double out_carry[3]);

#endif
