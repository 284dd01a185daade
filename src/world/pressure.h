/* Sharing the budgets of a streaming world between the core and what is only seen.
 *
 * The core is colliders, navigation, tickets, and the cells that they need. Of the memory budget,
 * other loads may fill 7/8 of the unreserved share, and meshes the rest of it. */
#ifndef ASHLARI_WORLD_PRESSURE_H
#define ASHLARI_WORLD_PRESSURE_H

#include "base/queue.h"

#include <ashlar/base.h>

/* The ranks of the schedule whose jobs may start now. */
uint64_t ashlari_pressure_job_ranks(const ashlar_world *world);

/* The load or save that should start now, or NULL. */
ashlari_link *ashlari_pressure_next_request(const ashlar_world *world);

/* Cancels render-only jobs and sheds the furthest chunks, if nearer work needs the room. */
void ashlari_pressure_relieve(ashlar_world *world);

#endif
