/* The main loop of a move. */
#ifndef ASHLARI_COLLIDE_MOVER_TRAVEL_H
#define ASHLARI_COLLIDE_MOVER_TRAVEL_H

#include "collide/mover/state.h"

/* Makes the whole motion. False if it ran out of iterations. */
bool ashlari_mover_travel(ashlari_mover *mover);

#endif
