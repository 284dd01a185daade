#include "world/stream/validate.h"

#include "grid/sky/columns.h"
#include "grid/tree/validate.h"
#include "world/state/world.h"
#include "world/stream/block.h"
#include "world/stream/resident.h"

/* What the walks over the tables add up. */
typedef struct totals {
    const ashlar_world *world;
    uint64_t counts[ASHLARI_COUNTS];
    uint64_t unsaved;
    uint64_t recorded;
    uint64_t bytes_in_flight;
    size_t queued;
    size_t in_towers;
    ashlari_fault fault;
} totals;

static ashlari_fault validate_masks(const ashlar_world *world,
                                    const ashlari_resident_block *block) {
    const ashlari_grid *source = &world->root->source;
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, UINT64_MAX) {
        const uint64_t bit = ashlari_block_bit(chunk);
        ASHLARI_REQUIRE(!(block->known & bit) ==
                        (ashlari_grid_view(source, chunk) == ASHLARI_UNKNOWN_TILE));
        ASHLARI_REQUIRE(!(block->loaded & bit) ==
                        !ashlari_is_content(ashlari_tree_get(&source->tree, chunk)));
    }
    const uint64_t wanted = block->for_sky | ashlari_block_demand(block, ASHLARI_DEMAND_CELLS);
    ASHLARI_REQUIRE(block->wanted == wanted && !(block->core & ~wanted));
    ASHLARI_REQUIRE(!(block->shed & (block->core | ~block->loaded)));
    ASHLARI_REQUIRE(!(block->busy & ~block->recorded) && !block->gaining && !block->losing);
    return NULL;
}

static ashlari_fault validate_link(totals *sum, const ashlari_link *link,
                                   const ashlari_queue *queue, bool has_work) {
    ASHLARI_REQUIRE(link->queue == (has_work ? queue : NULL));
    sum->queued += has_work;
    return NULL;
}

/* Nothing that needs a step is forgotten. */
static ashlari_fault validate_block(totals *sum, const ashlari_resident_block *block) {
    const ashlari_stream *stream = sum->world->stream;
    const uint64_t loadable = ashlari_block_loadable(block);
    ASHLARI_VALIDATE(validate_masks(sum->world, block));
    ASHLARI_VALIDATE(validate_link(sum, &block->in_loads, &stream->loads, loadable));
    ASHLARI_VALIDATE(validate_link(sum, &block->in_announcements, &stream->announcements,
                                   !ashlari_block_is_announced(block)));
    ASHLARI_VALIDATE(
        validate_link(sum, &block->in_loaded, &stream->loaded, ashlari_block_sheddable(block)));
    ASHLARI_VALIDATE(validate_link(sum, &block->in_evictions, &stream->evictions,
                                   ashlari_block_evictable(block)));
    ASHLARI_VALIDATE(validate_link(sum, &block->in_arrivals, &stream->arrivals, block->arrived));
    ASHLARI_REQUIRE(!(block->arrived & (block->known | block->busy | ~block->wanted)));
    ASHLARI_REQUIRE(!block->arrivals == !(block->arrived | block->loading));
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, block->arrived)
        sum->bytes_in_flight += ashlari_arrival_bytes(*ashlari_block_arrival(block, chunk));
    ASHLARI_REQUIRE(block->queued_loads == loadable && !(block->next_loads & ~loadable));
    ASHLARI_REQUIRE(block->next_loads || !loadable);
    sum->counts[ASHLARI_COUNT_WANTED] += ashlari_count_bits(block->wanted);
    sum->counts[ASHLARI_COUNT_MISSING] += ashlari_count_bits(block->wanted & ~block->known);
    sum->counts[ASHLARI_COUNT_LOADABLE] += ashlari_count_bits(loadable);
    sum->counts[ASHLARI_COUNT_STAYING] +=
        ashlari_count_bits(block->loaded & ~ashlari_block_leaving(block));
    sum->recorded += ashlari_count_bits(block->recorded);
    return NULL;
}

static ashlari_fault validate_queue(const ashlari_stream *stream, const ashlari_resident *record) {
    const ashlari_queue *queue = record->link.queue;
    const uint64_t bit = ashlari_block_bit(record->entry.chunk);
    const bool leaving = ashlari_block_leaving(record->block) & bit;
    if (record->request) ASHLARI_REQUIRE(!queue && record->request->resident == record);
    ASHLARI_REQUIRE(!(record->block->loading & bit) ==
                    !(record->request && record->request->kind == ASHLAR_REQUEST_LOAD));
    if (queue == &stream->saves) ASHLARI_REQUIRE(record->edited);
    if (record->edited && leaving) ASHLARI_REQUIRE(queue || record->request);
    /* This is what keeps an unsaved chunk from being evicted. */
    ASHLARI_REQUIRE(!(record->block->busy & bit) == !(queue || record->request || record->edited));
    return NULL;
}

static ashlari_fault validate_record(totals *sum, const ashlari_resident *record) {
    const ashlar_snapshot *root = sum->world->root;
    const int32_t *chunk = record->entry.chunk;
    const bool loaded = ashlari_is_content(ashlari_tree_get(&root->source.tree, chunk));
    ASHLARI_REQUIRE(record->block &&
                    record->block == ashlari_block_find(sum->world->stream, chunk));
    ASHLARI_REQUIRE(record->block->recorded & ashlari_block_bit(chunk));
    ASHLARI_VALIDATE(validate_queue(sum->world->stream, record));
    ASHLARI_REQUIRE(record->edited <= root->version && record->first_edit <= root->version);
    if (record->edited) ASHLARI_REQUIRE(loaded && ashlari_chunk_set_contains(&root->saved, chunk));
    if (record->never_saved) ASHLARI_REQUIRE(record->edited);
    sum->unsaved += record->edited != 0;
    sum->queued += record->link.queue != NULL;
    return NULL;
}

static ashlari_fault validate_request(totals *sum, const ashlari_request *request) {
    const ashlari_resident *record = request->resident;
    /* Only a load can become an orphan. A save must be heard of before the next may begin. */
    ASHLARI_REQUIRE(record || request->kind == ASHLAR_REQUEST_LOAD);
    if (record) {
        ASHLARI_REQUIRE(record->request == request);
        ASHLARI_REQUIRE(memcmp(record->entry.chunk, request->chunk, sizeof request->chunk) == 0);
    }
    sum->bytes_in_flight += request->bytes;
    return NULL;
}

/* A tower that is in no queue has been reviewed: it has blocks, and asks for no known chunk. */
static ashlari_fault validate_tower(totals *sum, const ashlari_tower *tower) {
    const int up = ashlari_up_axis(sum->world->root);
    ASHLARI_REQUIRE(tower->link.queue || tower->lowest);
    sum->queued += tower->link.queue != NULL;
    for (const ashlari_resident_block *block = tower->lowest; block; block = block->above) {
        ASHLARI_REQUIRE(ashlari_tower_find(sum->world, block->entry.chunk) == tower);
        ASHLARI_REQUIRE(!block->above || block->above->entry.chunk[up] > block->entry.chunk[up]);
        ASHLARI_REQUIRE(tower->link.queue || !(block->for_sky & block->known));
        sum->in_towers++;
    }
    return NULL;
}

static ashlar_status visit_tower(void *user, void *tower) {
    totals *sum = user;
    sum->fault = validate_tower(sum, tower);
    return sum->fault ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

/* A cover with no tower would never be dropped. */
static ashlari_fault validate_has_tower(const void *user, const ashlar_box *stack,
                                        ashlari_slot covers) {
    (void)covers;
    const ashlar_world *world = user;
    const ashlar_box block = ashlari_box_coarsen(stack, 2);
    ASHLARI_REQUIRE(!world->root->sky.is_replica && ashlari_tower_find(world, block.min));
    return NULL;
}

static ashlar_status visit_block(void *user, void *block) {
    totals *sum = user;
    sum->fault = validate_block(sum, block);
    return sum->fault ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static ashlar_status visit_record(void *user, void *record) {
    totals *sum = user;
    sum->fault = validate_record(sum, record);
    return sum->fault ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static ashlar_status visit_request(void *user, void *request) {
    totals *sum = user;
    sum->fault = validate_request(sum, request);
    return sum->fault ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

/* A loaded chunk with no block would never be evicted. */
static ashlari_fault validate_has_blocks(const void *user, const ashlar_box *chunks,
                                         ashlari_slot slot) {
    const ashlari_stream *stream = user;
    if (!ashlari_is_content(slot)) return NULL;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    ASHLARI_EACH_IN_BOX (at, &blocks) ASHLARI_REQUIRE(ashlari_table_find(&stream->blocks, at));
    return NULL;
}

ashlari_fault ashlari_stream_validate(const ashlar_world *world) {
    const ashlari_stream *stream = world->stream;
    if (!stream) return NULL;
    totals sum = {.world = world};
    if (ashlari_table_visit(&stream->blocks, NULL, visit_block, &sum) != ASHLAR_OK ||
        ashlari_table_visit(&stream->residents, NULL, visit_record, &sum) != ASHLAR_OK ||
        ashlari_table_visit(&stream->requests, NULL, visit_request, &sum) != ASHLAR_OK)
        return sum.fault;
    if (ashlari_table_visit(&stream->towers, NULL, visit_tower, &sum) != ASHLAR_OK)
        return sum.fault;
    ASHLARI_REQUIRE(sum.in_towers == (world->interests.under_sky ? stream->blocks.count : 0));
    ASHLARI_VALIDATE(ashlari_tree_validate(&world->root->sky.covers, validate_has_tower, world));
    ASHLARI_REQUIRE(memcmp(sum.counts, stream->counts, sizeof sum.counts) == 0);
    ASHLARI_REQUIRE(sum.bytes_in_flight == stream->bytes_in_flight);
    ASHLARI_REQUIRE(sum.unsaved == stream->unsaved_count &&
                    sum.recorded == stream->residents.count);
    ASHLARI_REQUIRE(sum.queued == stream->loads.count + stream->announcements.count +
                                      stream->arrivals.count + stream->loaded.count +
                                      stream->saves.count + stream->evictions.count +
                                      stream->retries.count + stream->sky_reviews.count +
                                      stream->unused_covers.count);
    return ashlari_tree_validate(&world->root->source.tree, validate_has_blocks, stream);
}
