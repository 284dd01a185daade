/* The residency of a block of 4 x 4 x 4 chunks in a streaming world.
 *
 * Most of a viewer's range is air and rock that nobody edits, so a chunk is only a bit in each of
 * its block's masks: wanted, known, loaded and so on. The masks hold facts. After any of them
 * changes, ashlari_block_requeue() works out from scratch which steps the block's chunks need, and
 * puts the block in the queue for each: `loads`, `arrivals`, `announcements`, `loaded` and
 * `evictions`.
 *
 * A chunk that the host is loading, or has edited, also has a record of its own (resident.h). */
#ifndef ASHLARI_WORLD_STREAM_BLOCK_H
#define ASHLARI_WORLD_STREAM_BLOCK_H

#include "world/state/residents.h"

/* Finds the block at `at`, or adds one, which the caller must requeue. NULL if memory ran out. */
ashlari_resident_block *ashlari_block_obtain(ashlar_world *world, const int32_t at[3]);

/* Reads which of its chunks are known and loaded from the world's root. */
void ashlari_block_refresh(ashlar_world *world, ashlari_resident_block *block);

/* The bytes that a chunk, or NULL for air, counts as against the flight budget. */
uint64_t ashlari_content_bytes(const ashlar_chunk *content);
uint64_t ashlari_arrival_bytes(ashlari_slot arrival);

/* Makes room for the answers to its loads. False if memory ran out. */
bool ashlari_block_reserve_arrivals(ashlari_heap *heap, ashlari_resident_block *block);

/* Keeps the answer to a load until it is published. NULL is air. */
void ashlari_block_add_arrival(ashlari_stream *stream, ashlari_resident_block *block,
                               const int32_t chunk[3], const ashlar_chunk *content);
void ashlari_block_drop_arrivals(ashlari_stream *stream, ashlari_resident_block *block,
                                 uint64_t chunks);

/* Frees what a block holds, for the world's end. */
ashlar_status ashlari_block_clear(void *stream, void *block);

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
    return block->wanted & ~(block->known | block->busy | block->arrived);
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
