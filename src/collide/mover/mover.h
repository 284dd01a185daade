#ifndef ASHLARI_COLLIDE_MOVER_MOVER_H
#define ASHLARI_COLLIDE_MOVER_MOVER_H

#include "collide/mover/state.h"

/* ashlar_snapshot_move(), which also fills `trace` unless that is NULL. */
ashlar_status ashlari_move(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                           const double start[3], const double motion[3],
                           const ashlar_move_options *options, ashlari_move_trace *trace,
                           ashlar_move_result *out_result);

#endif
