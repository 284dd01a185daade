/* The character mover: a kinematic character controller, by collide-and-slide.
 *
 * A move lasts one unit of time, so its motion is also a velocity. The body is first carried along
 * with its ground (ride.h), and pushed out of any solid that it is in (recover.h). From then on
 * only sweeps carry it (cast.h), apart from corrections of a few slops, so it cannot cross
 * anything. travel.h repeats slides (slide.h) until the time is used up, stepping up obstacles
 * (step.h) and following the ground (ground.h) on the way. slope.h says what is too steep to be
 * ground. near.h gathers the obstacles around the move, and has the fast paths.
 *
 * To try something is to copy the state (state.h), do it, and restore the copy if it went wrong.
 * Lengths are in world units. */
#ifndef ASHLARI_COLLIDE_MOVER_MOVER_H
#define ASHLARI_COLLIDE_MOVER_MOVER_H

#include "collide/mover/state.h"

/* ashlar_snapshot_move(), which also fills `trace` unless that is NULL. */
ashlar_status ashlari_move(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                           const double start[3], const double motion[3],
                           const ashlar_move_options *options, ashlari_move_trace *trace,
                           ashlar_move_result *out_result);

#endif
