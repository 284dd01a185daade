/* Following the viewers and tickets: bringing each block's demand up to date.
 *
 * A *sweep* takes the interests as they are when it begins, and reviews the blocks on the borders
 * of the zones that have changed. It works row by row, so a small move costs a zone's surface and
 * not its volume. It can pause between rows, and goes outward from each interest in shells.
 *
 * A move during a sweep waits for the next one. So all blocks see the same series of positions, and
 * the margins never keep an artifact wanted without the cells and dependencies that it reads. */
#ifndef ASHLARI_WORLD_STREAM_DEMAND_H
#define ASHLARI_WORLD_STREAM_DEMAND_H

#include "world/state/residents.h"

/* Begins a sweep if none is under way, and there is anything to follow. */
void ashlari_demand_begin_sweep(ashlar_world *world);

/* Continues the sweep for about `steps` rows and blocks. If memory runs out, it notes that and goes
 * on, since the rest of it may free some. The next sweep then repairs what is missing. */
void ashlari_demand_sweep(ashlar_world *world, uint32_t steps);

/* Reviews one block ahead of the sweep. It may be freed. */
void ashlari_demand_review(ashlar_world *world, ashlari_resident_block *block);

#endif
