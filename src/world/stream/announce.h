/* Announcing: telling the scheduler which artifacts are now wanted in a block.
 *
 * A result that is no longer wanted is withdrawn, which takes no job, so that no backlog can keep
 * it. One that has become wanted is marked. The scheduler counts on the dependencies of all that is
 * wanted to be wanted too, so a block takes its neighbours along where that needs them. */
#ifndef ASHLARI_WORLD_STREAM_ANNOUNCE_H
#define ASHLARI_WORLD_STREAM_ANNOUNCE_H

#include "world/state/residents.h"

/* Whether any block is waiting to be announced, and can be now. */
bool ashlari_can_announce(const ashlar_world *world);

/* Announces the most urgent blocks in one root, until it has handled about `steps` blocks and
 * results. A failure changes nothing. */
ashlar_status ashlari_announce(ashlar_world *world, uint32_t steps);

#endif
