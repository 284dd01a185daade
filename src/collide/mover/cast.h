/* Sweeps the mover's body from where it is. */
#ifndef ASHLARI_COLLIDE_MOVER_CAST_H
#define ASHLARI_COLLIDE_MOVER_CAST_H

#include "collide/mover/state.h"

/* Sweeps without moving. False if the way is clear, and `t` is then 1. */
bool ashlari_mover_cast(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit);
/* Moves up, or down, as far as the way is clear. */
bool ashlari_mover_move_vertically(ashlari_mover *mover, double height, ashlar_sweep_hit *out_hit);

#endif
