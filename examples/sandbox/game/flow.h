/* Falling sand and flowing water: a cellular automaton that runs inside the tick's edit. */
#ifndef SANDBOX_GAME_FLOW_H
#define SANDBOX_GAME_FLOW_H

#include "sandbox/game/dirty.h"

#include <stdbool.h>

/* Set the first two members, and zero the others. */
typedef struct flow {
    /* Whether something that is not a stored cell, such as a door or a body, keeps `material` out
     * of `cell`. */
    bool (*is_blocked)(const void *user, const ashlar_snapshot *now, const int32_t cell[3],
                       ashlar_material_id material);
    const void *user;
    uint32_t tick;
    const ashlar_snapshot *seen; /* The latest that was noticed. Release it when you are done. */
    dirty_boxes dirty;           /* What the next tick must search. */
} flow;

/* Moves each cell of sand and water around `center` by one cell at most. `now` is the snapshot that
 * `edit` began from. What lies farther away stays as it is, until a later tick is near it. */
ashlar_status flow_tick(flow *f, const int32_t center[3], const ashlar_snapshot *now,
                        ashlar_edit *edit);

/* Wakes the grains around what has changed. Call it after committing a tick, or a change that
 * another edit takes back before the next tick would go unnoticed. */
ashlar_status flow_notice(flow *f, const ashlar_snapshot *now);

#endif
