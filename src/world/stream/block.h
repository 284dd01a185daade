/* The residency of a block of 4 x 4 x 4 chunks in a streaming world.
 *
 * Most of a viewer's range is air and rock that nobody edits, so a chunk is only a bit in each of
 * its block's masks: wanted, known, loaded and so on. The masks hold facts. After any of them
 * changes, ashlari_block_requeue() works out from scratch which steps the block's chunks need, and
 * puts the block in the queue for each: `loads`, `announcements`, `loaded` and `evictions`.
 *
 * A chunk that is on its way in, or has been edited, also has a record of its own (resident.h). */
#ifndef ASHLARI_WORLD_STREAM_BLOCK_H
#define ASHLARI_WORLD_STREAM_BLOCK_H

#include "world/state/residents.h"

/* Finds the block at `at`, or adds one, which the caller must requeue. NULL if memory ran out. */
ashlari_resident_block *ashlari_block_obtain(ashlar_world *world, const int32_t at[3]);

/* Reads which of its chunks are known and loaded from the world's root. */
void ashlari_block_refresh(const ashlar_world *world, ashlari_resident_block *block);

/* Moves a block to the queues for its next steps, or frees it if it has no purpose any more. */
void ashlari_block_requeue(ashlar_world *world, ashlari_resident_block *block);

/* Moves a block that has chunks to load to the rank of the most urgent, and sets `next_loads`. */
void ashlari_block_rank_loads(const ashlar_world *world, ashlari_resident_block *block);

/* Moves a block in `loaded` to a rank that none of its chunks exceeds. */
void ashlari_block_rank_loaded(const ashlar_world *world, ashlari_resident_block *block);

/* The least urgent of the chunks that a block in `loaded` can shed, and their rank. */
uint64_t ashlari_block_furthest(const ashlar_world *world, const ashlari_resident_block *block,
                                uint32_t *out_rank);

/* The chunks that can be requested now. */
static inline uint64_t ashlari_block_loadable(const ashlari_resident_block *block) {
    return block->wanted & ~block->known & ~block->busy;
}

/* The chunks that can be evicted now. A chunk that is only background takes no memory, so there is
 * nothing to evict. */
static inline uint64_t ashlari_block_evictable(const ashlari_resident_block *block) {
    return block->loaded & ashlari_block_leaving(block) & ~block->busy;
}

/* The chunks that may be evicted to make room, although they are wanted. */
static inline uint64_t ashlari_block_sheddable(const ashlari_resident_block *block) {
    return block->loaded & ~ashlari_block_leaving(block) & ~block->core;
}

static inline bool ashlari_block_is_announced(const ashlari_resident_block *block) {
    return memcmp(block->announced, block->demand.of, sizeof block->announced) == 0;
}

#endif
