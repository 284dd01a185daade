/* Penetration recovery: gets the mover's body out of solids. */
#ifndef ASHLARI_COLLIDE_MOVER_RECOVER_H
#define ASHLARI_COLLIDE_MOVER_RECOVER_H

#include "collide/mover/state.h"

/* Frees a body that starts in a solid, and adds the way that it went to `push`. A miss if it is
 * free to move, else why not. */
ashlar_outcome ashlari_mover_push_out(ashlari_mover *mover, double push[3]);
/* Removes penetrations that are about as deep as a touch, or less. */
void ashlari_mover_settle(ashlari_mover *mover);

#endif
