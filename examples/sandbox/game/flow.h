/* Falling sand and flowing water: a cellular automaton that runs inside the tick's edit. */
#ifndef SANDBOX_GAME_FLOW_H
#define SANDBOX_GAME_FLOW_H

#include <ashlar/ashlar.h>

#include <stdbool.h>

typedef struct flow {
    ashlar_box cells; /* What lies outside stays as it is, until a later tick includes it. */
    uint32_t tick;
    /* Whether something that is not a stored cell, such as a door or a body, keeps `material` out
     * of `cell`. */
    bool (*is_blocked)(const void *user, const int32_t cell[3], ashlar_material_id material);
    const void *user;
} flow;

/* Moves each cell of sand and water by one cell at most. `now` is the snapshot that `edit` began
 * from. */
ashlar_status flow_tick(const flow *f, const ashlar_snapshot *now, ashlar_edit *edit);

#endif
