/* Sweeps the mover's body from where it is. */
#ifndef ASHLARI_COLLIDE_MOVER_CAST_H
#define ASHLARI_COLLIDE_MOVER_CAST_H

#include "collide/mover/state.h"

/* Sweeps without moving. False if the way is clear, and `t` is then 1. */
bool ashlari_mover_cast(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit);
/* Sweeps down by `depth`, without moving, for a known solid. `out_gap` is how far below it is. */
bool ashlari_mover_look_down(ashlari_mover *mover, double depth, double *out_gap,
                             ashlar_touch *out_touch);
/* Whether a body that has not moved yet starts in a solid or in unknown space. */
bool ashlari_mover_starts_inside(ashlari_mover *mover);
/* Moves up, or down, as far as the way is clear. */
bool ashlari_mover_move_vertically(ashlari_mover *mover, double height, ashlar_sweep_hit *out_hit);

#endif
