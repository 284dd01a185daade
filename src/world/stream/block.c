#include "world/stream/block.h"

#include "grid/sky/columns.h"
#include "world/state/world.h"

/* No chunk of a block is further from its centre chunk than this, in chunks. */
enum { BLOCK_RADIUS = 4 };

/* Where a block is in the list of its tower, or belongs. */
static ashlari_resident_block **place_in_tower(const ashlar_world *world, const int32_t at[3]) {
    const int up = ashlari_up_axis(world->root);
    ashlari_resident_block **place = &ashlari_tower_find(world, at)->lowest;
    while (*place && (*place)->entry.chunk[up] < at[up]) place = &(*place)->above;
    return place;
}

/* A tower that gets no block after all is freed by its review. */
static bool obtain_tower(ashlar_world *world, const int32_t at[3]) {
    int32_t key[3] = {at[0], at[1], at[2]};
    key[ashlari_up_axis(world->root)] = 0;
    if (!ashlari_table_obtain(&world->stream->towers, key)) return false;
    ashlari_tower_outdate(world, at);
    return true;
}

static void remove_block(ashlar_world *world, ashlari_resident_block *block) {
    if (world->interests.under_sky) {
        *place_in_tower(world, block->entry.chunk) = block->above;
        ashlari_tower_outdate(world, block->entry.chunk);
    }
    ashlari_table_remove(&world->stream->blocks, block);
}

ashlari_resident_block *ashlari_block_obtain(ashlar_world *world, const int32_t at[3]) {
    ashlari_resident_block *block = ashlari_table_find(&world->stream->blocks, at);
    if (block) return block;
    /* Taking a block's demand back needs memory, so blocks must not use up the last of it. */
    const ashlari_heap *heap = world->heap;
    if (ashlari_atomic_load(&heap->bytes) > heap->budget - heap->budget / 16) return NULL;
    if (world->interests.under_sky && !obtain_tower(world, at)) return NULL;
    block = ashlari_table_obtain(&world->stream->blocks, at);
    if (!block) return NULL;
    if (world->interests.under_sky) {
        ashlari_resident_block **place = place_in_tower(world, at);
        block->above = *place;
        *place = block;
    }
    ashlari_block_refresh(world, block);
    return block;
}

static ashlar_status add_if_known(void *user, const ashlar_box *chunks, ashlari_slot tile) {
    ashlari_resident_block *block = user;
    if (tile != ASHLARI_UNKNOWN_TILE)
        block->known |= ashlari_block_mask(block->entry.chunk, chunks);
    return ASHLAR_OK;
}

static ashlar_status remove_from_known(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    ashlari_resident_block *block = user;
    block->known &= ~ashlari_block_mask(block->entry.chunk, chunks);
    return ASHLAR_OK;
}

void ashlari_block_refresh(ashlar_world *world, ashlari_resident_block *block) {
    const ashlari_grid *source = &world->root->source;
    const ashlari_block_entries entries =
        ashlari_tree_read_block(&source->tree, block->entry.chunk);
    const uint64_t was_known = block->known;
    block->known = 0;
    if (source->backgrounds.count > 0 && entries.present != UINT64_MAX) {
        const ashlar_box chunks = ashlari_block_chunks(block->entry.chunk, 1);
        (void)ashlari_backgrounds_visit(&source->backgrounds, &chunks, add_if_known, block);
        if (block->known && source->evicted.blocks.top)
            (void)ashlari_chunk_set_visit_members(&source->evicted, &chunks, remove_from_known,
                                                  block);
    }
    block->loaded = entries.present & ~entries.unknown;
    block->known = (block->known & ~entries.present) | block->loaded;
    block->save_began &= block->known;
    if (world->interests.under_sky && block->known != was_known)
        ashlari_tower_outdate(world, block->entry.chunk);
}

/* What the smallest chunk counts as, so that the flight budget also bounds the number of requests.
 */
enum { MIN_BYTES = 256 };

uint64_t ashlari_content_bytes(const ashlar_chunk *content) {
    uint64_t bytes = content ? content->branch.object.size : 0;
    for (int i = 0; content && i < ASHLARI_EXTRA_COUNT; i++)
        bytes += content->extras[i] ? content->extras[i]->object.size : 0;
    return bytes > MIN_BYTES ? bytes : MIN_BYTES;
}

enum { ARRIVALS_SIZE = 64 * sizeof(ashlari_slot) };

bool ashlari_block_reserve_arrivals(ashlari_heap *heap, ashlari_resident_block *block) {
    if (!block->arrivals) block->arrivals = ashlari_allocate(heap, ARRIVALS_SIZE);
    return block->arrivals != NULL;
}

uint64_t ashlari_arrival_bytes(ashlari_slot arrival) {
    return ashlari_content_bytes(ashlari_is_tile(arrival) ? NULL : ashlari_branch_of(arrival));
}

void ashlari_block_add_arrival(ashlari_stream *stream, ashlari_resident_block *block,
                               const int32_t chunk[3], const ashlar_chunk *content) {
    ASHLARI_ASSERT(block->arrivals && block->wanted & ~block->arrived & ashlari_block_bit(chunk));
    ashlari_retain(content);
    const ashlari_slot arrival =
        content ? ashlari_chunk_into_slot((ashlar_chunk *)content) : ASHLARI_AIR_TILE;
    *ashlari_block_arrival(block, chunk) = arrival;
    block->arrived |= ashlari_block_bit(chunk);
    stream->bytes_in_flight += ashlari_arrival_bytes(arrival);
    if (!block->in_arrivals.queue || block->in_arrivals.rank > block->load_rank)
        ashlari_queue_push(&stream->arrivals, &block->in_arrivals, block->load_rank);
}

void ashlari_block_drop_arrivals(ashlari_stream *stream, ashlari_resident_block *block,
                                 uint64_t chunks) {
    for (uint64_t rest = block->arrived & chunks; rest; rest &= rest - 1) {
        const ashlari_slot arrival = block->arrivals[ashlari_lowest_bit(rest)];
        ASHLARI_ASSERT(stream->bytes_in_flight >= ashlari_arrival_bytes(arrival));
        stream->bytes_in_flight -= ashlari_arrival_bytes(arrival);
        ashlari_slot_release(arrival);
    }
    block->arrived &= ~chunks;
    if (!block->arrived) ashlari_link_remove(&block->in_arrivals);
}

static void free_arrivals(const ashlari_stream *stream, ashlari_resident_block *block) {
    ashlari_free(stream->blocks.heap, block->arrivals, ARRIVALS_SIZE);
    block->arrivals = NULL;
}

ashlar_status ashlari_block_clear(void *stream, void *block) {
    ashlari_block_drop_arrivals(stream, block, UINT64_MAX);
    free_arrivals(stream, block);
    return ASHLAR_OK;
}

static uint32_t rank_of_centre(const ashlar_world *world, const ashlari_resident_block *block) {
    const int32_t *at = block->entry.chunk;
    const int32_t centre[3] = {at[0] * 4 + 2, at[1] * 4 + 2, at[2] * 4 + 2};
    return ashlari_interests_distance_rank(&world->interests, centre);
}

/* Those of `chunks` with the lowest distance rank, or the highest, and that rank. Far from the
 * viewers a rank is wider than a block, and all chunks have that of the centre. */
static uint64_t select_by_rank(const ashlar_world *world, const ashlari_resident_block *block,
                               uint64_t chunks, bool highest, uint32_t *out_rank) {
    ASHLARI_ASSERT(chunks != 0);
    *out_rank = rank_of_centre(world, block);
    if (*out_rank > ASHLARI_NEAR_RANKS) return chunks;
    uint64_t selected = 0;
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, chunks) {
        const uint32_t rank = ashlari_interests_distance_rank(&world->interests, chunk);
        if (!selected || (highest ? rank > *out_rank : rank < *out_rank)) {
            *out_rank = rank;
            selected = 0;
        }
        if (rank == *out_rank) selected |= ashlari_block_bit(chunk);
    }
    return selected;
}

void ashlari_block_rank_loads(const ashlar_world *world, ashlari_resident_block *block) {
    const uint64_t core = block->queued_loads & block->core;
    uint32_t rank;
    block->next_loads =
        select_by_rank(world, block, core ? core : block->queued_loads, false, &rank);
    if (!core) rank += ASHLARI_RANK_OUTER;
    if (block->queued_loads & block->for_sky) {
        const ashlari_tower *tower = ashlari_tower_find(world, block->entry.chunk);
        const uint32_t inherited =
            ashlari_interests_distance_rank(&world->interests, tower->waiting) +
            (tower->core_is_waiting ? 0 : ASHLARI_RANK_OUTER);
        if (inherited < rank) {
            rank = inherited;
            block->next_loads = block->queued_loads & block->for_sky;
        }
    }
    ashlari_queue_push(&world->stream->loads, &block->in_loads, rank);
}

void ashlari_block_rank_loaded(const ashlar_world *world, ashlari_resident_block *block) {
    uint32_t rank = rank_of_centre(world, block);
    if (rank <= ASHLARI_NEAR_RANKS) rank += BLOCK_RADIUS;
    ashlari_queue_push(&world->stream->loaded, &block->in_loaded, ASHLARI_RANK_OUTER + rank);
}

uint64_t ashlari_block_furthest(const ashlar_world *world, const ashlari_resident_block *block,
                                uint32_t *out_rank) {
    const uint64_t chunks =
        select_by_rank(world, block, ashlari_block_sheddable(block), true, out_rank);
    *out_rank += ASHLARI_RANK_OUTER;
    return chunks;
}

/* Keeps one of the stream's counts in step with the chunks of this block that belong in it. */
static void count(ashlari_stream *stream, ashlari_resident_block *block, int which,
                  uint64_t chunks) {
    const uint32_t now = ashlari_count_bits(chunks);
    stream->counts[which] += (uint64_t)now - block->counted[which];
    block->counted[which] = (uint8_t)now;
}

static void requeue_loads(const ashlar_world *world, ashlari_resident_block *block) {
    const uint64_t loadable = ashlari_block_loadable(block);
    const bool has_more = loadable & ~block->queued_loads;
    block->queued_loads = loadable;
    block->next_loads &= loadable;
    if (!loadable) {
        ashlari_link_remove(&block->in_loads);
    } else if (has_more || !block->next_loads) {
        ashlari_block_rank_loads(world, block);
    }
}

/* A rank that is too high is mended when the block is about to shed, but one that is too low never
 * would be. */
static void requeue_loaded(const ashlar_world *world, ashlari_resident_block *block) {
    const uint64_t sheddable = ashlari_block_sheddable(block);
    if (!sheddable) {
        ashlari_link_remove(&block->in_loaded);
    } else if (sheddable & ~block->queued_loaded) {
        ashlari_block_rank_loaded(world, block);
    }
    block->queued_loaded = sheddable;
}

static void requeue_announcement(const ashlar_world *world, ashlari_resident_block *block) {
    if (ashlari_block_is_announced(block)) {
        ashlari_link_remove(&block->in_announcements);
    } else if (!block->in_announcements.queue) {
        ashlari_queue_push(&world->stream->announcements, &block->in_announcements,
                           (block->core ? 0 : ASHLARI_RANK_OUTER) + rank_of_centre(world, block));
    }
}

static bool has_purpose(const ashlari_resident_block *block) {
    uint64_t chunks = block->wanted | block->loaded | block->recorded;
    if (chunks) return true;
    for (int artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++)
        chunks |= block->demand.of[artifact] | block->announced[artifact];
    return chunks != 0;
}

void ashlari_block_requeue(ashlar_world *world, ashlari_resident_block *block) {
    ashlari_stream *stream = world->stream;
    ASHLARI_ASSERT(!(block->shed & (~block->loaded | block->core)));
    if (block->arrivals && !(block->loading | block->arrived)) free_arrivals(stream, block);
    requeue_loads(world, block);
    requeue_loaded(world, block);
    requeue_announcement(world, block);
    if (!ashlari_block_evictable(block)) {
        ashlari_link_remove(&block->in_evictions);
    } else if (!block->in_evictions.queue) {
        ashlari_queue_push(&stream->evictions, &block->in_evictions, 0);
    }
    count(stream, block, ASHLARI_COUNT_WANTED, block->wanted);
    count(stream, block, ASHLARI_COUNT_MISSING, block->wanted & ~block->known);
    count(stream, block, ASHLARI_COUNT_LOADABLE, block->queued_loads);
    count(stream, block, ASHLARI_COUNT_STAYING, block->loaded & ~ashlari_block_leaving(block));
    if (!has_purpose(block)) remove_block(world, block);
}
