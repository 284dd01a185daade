/* Streaming for the sky: loading the chunks above those that are to be lit, until each column is
 * shaded or the sky is reached.
 *
 * A *tower* lists the blocks above and below one another. It is *reviewed* whenever its demand, its
 * known chunks or the sun in it have changed. A review works out from scratch which of its chunks
 * wait for the sky, and asks for the next unknown ones above those. Once such a chunk is loaded it
 * is no longer asked for, so it is evicted, and leaves a cover (grid/sky/cover.h). The covers of a
 * tower go when nothing in it needs the sky any more. */
#ifndef ASHLARI_WORLD_STREAM_TOWER_H
#define ASHLARI_WORLD_STREAM_TOWER_H

#include "world/state/residents.h"

/* Reviews the first towers of `sky_reviews`, for about `steps`. */
ashlar_status ashlari_towers_review(ashlar_world *world, uint32_t steps);

/* Whether anything in the tower of the block at `at` needs the sky. */
bool ashlari_tower_needs_sky(const ashlar_world *world, const int32_t at[3]);

/* Sets the chunks that a block asks for because of the sky. The block may be freed. */
void ashlari_block_set_for_sky(ashlar_world *world, ashlari_resident_block *block, uint64_t chunks);

/* Gives `root`, a fork of the world's, covers for the `chunks` of a block that it is about to
 * evict. */
ashlar_status ashlari_tower_remember(const ashlar_world *world, ashlar_snapshot *root,
                                     const int32_t at[3], uint64_t chunks);

/* Removes from `root` the covers of the first towers of `unused_covers`, for about `steps`. */
ashlar_status ashlari_towers_uncover(ashlar_world *world, ashlar_snapshot *root, uint32_t steps);

#endif
