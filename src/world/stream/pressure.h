/* Back pressure: keeping a streaming world within the budgets of world/state/budget.h. It holds
 * requests back, and *sheds* chunks: it evicts the furthest although they are still wanted. */
#ifndef ASHLARI_WORLD_STREAM_PRESSURE_H
#define ASHLARI_WORLD_STREAM_PRESSURE_H

#include "base/queue.h"

#include <ashlar/base.h>

/* The load or save that should start now, or NULL. */
ashlari_link *ashlari_pressure_next_request(const ashlar_world *world);

/* Cancels render-only jobs and sheds the furthest chunks, if nearer work needs the room. It returns
 * false if it has used up `steps` on sorting the blocks, and must be called again. */
bool ashlari_pressure_relieve(ashlar_world *world, uint32_t steps);

#endif
