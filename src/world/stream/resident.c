#include "world/stream/resident.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"
#include "world/stream/block.h"

ashlari_resident *ashlari_resident_obtain(ashlari_stream *stream, ashlari_resident_block *block,
                                          const int32_t chunk[3]) {
    ashlari_resident *record = ashlari_table_obtain(&stream->residents, chunk);
    if (!record) return NULL;
    record->block = block;
    block->recorded |= ashlari_block_bit(chunk);
    return record;
}

static bool is_loading(const ashlari_resident *record) {
    return record->request && record->request->kind == ASHLAR_REQUEST_LOAD;
}

/* `why` is the ending that the host will be told when it answers. */
static void abandon_load(ashlari_resident *record, ashlar_ending why) {
    record->request->resident = NULL;
    record->request->ending = why;
    record->request = NULL;
}

/* The record's queue for what must happen next, or NULL. */
static ashlari_queue *next_queue(ashlari_stream *stream, const ashlari_resident *record, bool known,
                                 bool leaving) {
    if (record->request) return NULL;
    const bool needs_save = record->edited && (leaving || record->save_asked);
    if ((needs_save || (!known && !leaving)) && record->retry_at > stream->calls)
        return &stream->retries;
    return needs_save ? &stream->saves : NULL;
}

/* Leaves the block to the caller. */
static void requeue_alone(ashlar_world *world, ashlari_resident *record) {
    ashlari_stream *stream = world->stream;
    ashlari_resident_block *block = record->block;
    const uint64_t bit = ashlari_block_bit(record->entry.chunk);
    const bool wanted = block->wanted & bit;
    const bool known = block->known & bit;
    if (is_loading(record) && (known || !wanted))
        abandon_load(record, known ? ASHLAR_ENDING_STALE : ASHLAR_ENDING_CANCELLED);
    if (!known) {
        record->edited = record->first_edit = 0;
        record->never_saved = false;
        block->save_began &= ~bit;
    }
    if (!record->edited) record->save_asked = false;
    stream->unsaved_count += (uint64_t)(record->edited != 0) - record->is_counted;
    record->is_counted = record->edited != 0;

    ashlari_queue *queue = next_queue(stream, record, known, ashlari_block_leaving(block) & bit);
    const uint32_t rank = queue == &stream->retries ? record->retry_at % 64 : 0;
    if (!queue) {
        ashlari_link_remove(&record->link);
    } else if (record->link.queue != queue || record->link.rank != rank) {
        ashlari_queue_push(queue, &record->link, rank);
    }
    const bool busy = queue || record->request || record->edited;
    block->loading = is_loading(record) ? block->loading | bit : block->loading & ~bit;
    block->busy = busy ? block->busy | bit : block->busy & ~bit;
    if (busy || record->first_edit || (record->failures && wanted && !known)) return;
    block->recorded &= ~bit;
    ashlari_table_remove(&stream->residents, record);
}

void ashlari_resident_requeue(ashlar_world *world, ashlari_resident *record) {
    ashlari_resident_block *block = record->block;
    requeue_alone(world, record);
    ashlari_block_requeue(world, block);
}

void ashlari_residents_requeue_in(ashlar_world *world, ashlari_resident_block *block,
                                  uint64_t chunks) {
    block->shed &= block->loaded & ~block->core;
    if (block->arrived) {
        world->stats.stale_loads += ashlari_count_bits(block->arrived & block->known);
        ashlari_block_drop_arrivals(world->stream, block, block->known | ~block->wanted);
    }
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, chunks & block->recorded)
        requeue_alone(world, ashlari_table_find(&world->stream->residents, chunk));
    ashlari_block_requeue(world, block);
}

static ashlar_status count_records(void *user, const ashlar_box *chunks, ashlari_slot before,
                                   ashlari_slot after) {
    (void)before;
    double *count = user;
    if (ashlari_is_content(after)) *count += ashlari_box_volume(chunks);
    return *count > ASHLAR_MAX_EDIT_CHUNKS ? ASHLAR_ERROR_LIMIT : ASHLAR_OK;
}

ashlar_status ashlari_residents_check_limit(const ashlar_world *world,
                                            const ashlar_snapshot *after) {
    return ashlari_tree_diff(&world->root->source.tree, &after->source.tree, count_records,
                             &(double){0});
}

static ashlar_status make_records(void *user, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    (void)before;
    ashlar_world *world = user;
    if (!ashlari_is_content(after)) return ASHLAR_OK;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    ASHLARI_EACH_IN_BOX (at, &blocks) {
        ashlari_resident_block *block = ashlari_block_obtain(world, at);
        if (!block) return ASHLAR_ERROR_MEMORY;
        ASHLARI_EACH_IN_MASK (chunk, at, ashlari_block_mask(at, chunks) & ~block->recorded) {
            if (!ashlari_resident_obtain(world->stream, block, chunk)) return ASHLAR_ERROR_MEMORY;
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after) {
    ASHLARI_TRY(ashlari_diff_confirmations(world->root, after, make_records, world));
    return ashlari_tree_diff(&world->root->source.tree, &after->source.tree, make_records, world);
}

typedef struct edit_walk {
    ashlar_world *world;
    const ashlar_snapshot *before;
    bool published;
    bool predicted;
    bool writes;       /* The region at hand has been given content. */
    ashlar_box chunks; /* That region. */
} edit_walk;

static void note_edited(const ashlar_world *world, ashlari_resident *record) {
    /* Loads that failed must not hold up its first save. */
    if (!record->edited) record->retry_at = record->failures = 0;
    record->edited = world->root->version;
}

static void note_write(const edit_walk *walk, ashlari_resident *record) {
    if (!record->first_edit) record->first_edit = walk->world->root->version;
    if (walk->predicted) return;
    record->never_saved |= !ashlari_chunk_set_contains(&walk->before->saved, record->entry.chunk);
    note_edited(walk->world, record);
}

static ashlar_status requeue_block(void *user, void *item) {
    const edit_walk *walk = user;
    ashlari_resident_block *block = item;
    const uint64_t chunks = ashlari_block_mask(block->entry.chunk, &walk->chunks);
    ashlari_block_refresh(walk->world, block);
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, walk->writes ? chunks & block->recorded : 0)
        note_write(walk, ashlari_table_find(&walk->world->stream->residents, chunk));
    ashlari_residents_requeue_in(walk->world, block, chunks);
    return ASHLAR_OK;
}

static ashlar_status requeue_blocks(void *user, const ashlar_box *chunks, ashlari_slot before,
                                    ashlari_slot after) {
    (void)before;
    edit_walk *walk = user;
    ashlari_stream *stream = walk->world->stream;
    walk->writes = walk->published && ashlari_is_content(after);
    walk->chunks = *chunks;
    if (walk->published && !walk->writes) stream->last_unload = walk->world->root->version;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    return ashlari_table_visit(&stream->blocks, &blocks, requeue_block, walk);
}

void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, bool predicted) {
    edit_walk walk = {world, before, world->root == after, predicted, false, ashlari_box_none()};
    (void)ashlari_grid_diff_slots(&before->source, &after->source, requeue_blocks, &walk);
    (void)ashlari_diff_confirmations(before, after, requeue_blocks, &walk);
    if (ashlari_backgrounds_equal(&before->source.backgrounds, &after->source.backgrounds)) return;
    const ashlar_box all = ashlari_all_chunks();
    (void)requeue_blocks(&walk, &all, ASHLARI_ABSENT, ASHLARI_ABSENT);
}

static void note_saved(const ashlari_stream *stream, ashlari_resident_block *block,
                       uint64_t chunks) {
    block->save_began |= chunks;
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, chunks & block->recorded)
        ashlari_resident_note_save(ashlari_table_find(&stream->residents, chunk));
}

static ashlar_status note_saved_in(void *user, void *item) {
    const edit_walk *walk = user;
    ashlari_resident_block *block = item;
    note_saved(walk->world->stream, block, ashlari_block_mask(block->entry.chunk, &walk->chunks));
    return ASHLAR_OK;
}

void ashlari_residents_note_mask_saved(ashlar_world *world, const int32_t at[3], uint64_t chunks) {
    if (!world->stream) return;
    ashlari_resident_block *block = ashlari_table_find(&world->stream->blocks, at);
    if (block) note_saved(world->stream, block, chunks);
}

void ashlari_residents_note_saved(ashlar_world *world, const ashlar_box *chunks) {
    if (!world->stream) return;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    (void)ashlari_table_visit(&world->stream->blocks, &blocks, note_saved_in,
                              &(edit_walk){.world = world, .chunks = *chunks});
}

static ashlar_status outdate_loads_in(void *user, void *item) {
    const edit_walk *walk = user;
    ashlar_world *world = walk->world;
    ashlari_resident_block *block = item;
    const uint64_t chunks = ashlari_block_mask(block->entry.chunk, &walk->chunks);
    world->stats.stale_loads += ashlari_count_bits(block->arrived & chunks);
    ashlari_block_drop_arrivals(world->stream, block, chunks);
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, chunks & block->loading)
        abandon_load(ashlari_table_find(&world->stream->residents, chunk), ASHLAR_ENDING_STALE);
    ashlari_residents_requeue_in(world, block, chunks);
    return ASHLAR_OK;
}

void ashlari_residents_outdate_loads(ashlar_world *world, const ashlar_box *chunks) {
    if (!world->stream) return;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    (void)ashlari_table_visit(&world->stream->blocks, &blocks, outdate_loads_in,
                              &(edit_walk){.world = world, .chunks = *chunks});
}

static ashlar_status record_saved_in(void *user, void *item) {
    const ashlar_world *world = user;
    ashlari_resident_block *block = item;
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, block->loaded) {
        if (ashlari_chunk_set_contains(&world->root->saved, chunk) &&
            !ashlari_resident_obtain(world->stream, block, chunk))
            return ASHLAR_ERROR_MEMORY;
    }
    return ASHLAR_OK;
}

static ashlar_status mark_unsaved(void *user, void *item) {
    const edit_walk *walk = user;
    ashlari_resident *record = item;
    if (walk->writes && ashlari_chunk_set_contains(&walk->world->root->saved, record->entry.chunk))
        note_edited(walk->world, record);
    ashlari_resident_requeue(walk->world, record);
    return ASHLAR_OK;
}

ashlar_status ashlari_residents_mark_unsaved(ashlar_world *world) {
    if (!world->stream) return ASHLAR_OK;
    const ashlar_status status =
        ashlari_table_visit(&world->stream->blocks, NULL, record_saved_in, world);
    /* After a failure this only frees the new records again. */
    (void)ashlari_table_visit(&world->stream->residents, NULL, mark_unsaved,
                              &(edit_walk){.world = world, .writes = status == ASHLAR_OK});
    return status;
}
