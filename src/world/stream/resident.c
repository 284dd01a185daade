#include "world/stream/resident.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"

/* What the smallest chunk counts as, so that the flight budget also bounds the number of requests.
 */
enum { MIN_BYTES = 256 };

uint64_t ashlari_content_bytes(const ashlar_chunk *content) {
    uint64_t bytes = content ? content->branch.object.size : 0;
    for (int i = 0; content && i < ASHLARI_EXTRA_COUNT; i++)
        bytes += content->extras[i] ? content->extras[i]->object.size : 0;
    return bytes > MIN_BYTES ? bytes : MIN_BYTES;
}

void ashlari_resident_drop_load(ashlar_world *world, ashlari_resident *record, ashlar_ending why) {
    if (record->request && record->request->kind == ASHLAR_REQUEST_LOAD) {
        record->request->resident = NULL;
        record->request->ending = why;
        record->request = NULL;
    }
    if (!record->has_arrived) return;
    world->stats.stale_loads += why == ASHLAR_ENDING_STALE;
    ASHLARI_ASSERT(world->stream->bytes_in_flight >= ashlari_content_bytes(record->arrived));
    world->stream->bytes_in_flight -= ashlari_content_bytes(record->arrived);
    ashlari_release(record->arrived);
    record->arrived = NULL;
    record->has_arrived = false;
}

/* Keeps one of the stream's counts in step with whether this record belongs in it. */
static void count(ashlari_stream *stream, ashlari_resident *record, int which, bool is_in) {
    stream->counts[which] += (uint64_t)is_in - (record->counted >> which & 1U);
    record->counted = (uint8_t)((record->counted & ~(1U << which)) | (uint32_t)is_in << which);
}

/* The queue for what must happen next, or NULL for nothing. */
static ashlari_queue *next_queue(const ashlar_world *world, const ashlari_resident *record,
                                 bool known) {
    ashlari_stream *stream = world->stream;
    const bool leaving = ashlari_resident_is_leaving(record);
    if (record->request) return NULL;
    if (record->has_arrived) return &stream->arrivals;
    const bool needs_save = record->edited && (leaving || record->save_asked);
    if (needs_save || (!known && !leaving)) {
        if (record->retry_at > stream->calls) return &stream->retries;
        return needs_save ? &stream->saves : &stream->loads;
    }
    /* A chunk that is only background takes no memory, so there is nothing to evict. */
    if (!known ||
        ashlari_tree_get(&world->root->source.tree, record->entry.chunk) == ASHLARI_ABSENT)
        return NULL;
    return leaving ? &stream->evictions : &stream->loaded;
}

static uint32_t rank_in(const ashlar_world *world, const ashlari_resident *record,
                        const ashlari_queue *queue) {
    const ashlari_stream *stream = world->stream;
    if (queue == &stream->retries) return record->retry_at % 64;
    if (queue != &stream->loads && queue != &stream->loaded) return 0;
    return (record->demand & world->interests.core ? 0 : ASHLARI_RANK_OUTER) +
           ashlari_interests_distance_rank(&world->interests, record->entry.chunk);
}

void ashlari_resident_requeue(ashlar_world *world, ashlari_resident *record) {
    ashlari_stream *stream = world->stream;
    const bool wanted = record->demand & ~ASHLARI_DEMAND_ARTIFACTS;
    const bool known =
        ashlari_grid_view(&world->root->source, record->entry.chunk) != ASHLARI_UNKNOWN_TILE;
    if (known || !wanted)
        ashlari_resident_drop_load(world, record,
                                   known ? ASHLAR_ENDING_STALE : ASHLAR_ENDING_CANCELLED);
    if (!known) {
        record->edited = record->first_edit = 0;
        record->never_saved = record->save_began = false;
    }
    if (!known || record->demand & world->interests.core) record->shed = false;
    if (!record->edited) record->save_asked = false;
    count(stream, record, ASHLARI_COUNT_WANTED, wanted);
    count(stream, record, ASHLARI_COUNT_MISSING, wanted && !known);
    count(stream, record, ASHLARI_COUNT_UNSAVED, record->edited != 0);

    ashlari_queue *queue = next_queue(world, record, known);
    if (queue) {
        const uint32_t rank = rank_in(world, record, queue);
        if (record->link.queue != queue || record->link.rank != rank)
            ashlari_queue_push(queue, &record->link, rank);
        return;
    }
    /* The record of an unsaved chunk is never freed. */
    ASHLARI_ASSERT(!record->edited || record->request || record->demand);
    ashlari_link_remove(&record->link);
    if (!record->demand && !record->request && !record->to_announce)
        ashlari_table_remove(&stream->residents, record);
}

void ashlari_residents_requeue_all(ashlar_world *world, ashlari_queue *queue, uint64_t ranks) {
    if (!(queue->ranks & ranks)) return;
    ashlari_queue pending = {0};
    ashlari_queue_drain(queue, ranks, &pending);
    for (ashlari_link *link; (link = ashlari_queue_first(&pending)) != NULL;)
        ashlari_resident_requeue(world, ASHLARI_ITEM_OF(ashlari_resident, link, link));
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

static ashlar_status make_records(void *residents, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    (void)before;
    if (!ashlari_is_content(after)) return ASHLAR_OK;
    ASHLARI_EACH_IN_BOX (chunk, chunks) {
        if (!ashlari_table_obtain(residents, chunk)) return ASHLAR_ERROR_MEMORY;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after) {
    return ashlari_tree_diff(&world->root->source.tree, &after->source.tree, make_records,
                             &world->stream->residents);
}

typedef struct edit_walk {
    ashlar_world *world;
    const ashlar_snapshot *before;
    bool published;
    bool predicted;
    bool writes; /* The region at hand has been given content. */
} edit_walk;

static void note_edited(const ashlar_world *world, ashlari_resident *record) {
    /* Loads that failed must not hold up its first save. */
    if (!record->edited) record->retry_at = record->failures = 0;
    record->edited = world->root->version;
}

static ashlar_status requeue_record(void *user, void *record) {
    const edit_walk *walk = user;
    ashlari_resident *resident = record;
    if (walk->writes && !resident->first_edit) resident->first_edit = walk->world->root->version;
    if (walk->writes && !walk->predicted) {
        resident->never_saved |=
            !ashlari_chunk_set_contains(&walk->before->saved, resident->entry.chunk);
        note_edited(walk->world, resident);
    }
    ashlari_resident_requeue(walk->world, resident);
    return ASHLAR_OK;
}

static ashlar_status requeue_records(void *user, const ashlar_box *chunks, ashlari_slot before,
                                     ashlari_slot after) {
    (void)before;
    edit_walk *walk = user;
    ashlari_stream *stream = walk->world->stream;
    walk->writes = walk->published && ashlari_is_content(after);
    if (walk->published && !walk->writes) stream->last_unload = walk->world->root->version;
    return ashlari_table_visit(&stream->residents, chunks, requeue_record, walk);
}

void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, bool predicted) {
    edit_walk walk = {world, before, world->root == after, predicted, false};
    (void)ashlari_grid_diff_slots(&before->source, &after->source, requeue_records, &walk);
    (void)ashlari_diff_confirmations(before, after, requeue_records, &walk);
    if (ashlari_backgrounds_equal(&before->source.backgrounds, &after->source.backgrounds)) return;
    if (walk.published) world->stream->last_unload = after->version;
    walk.writes = false;
    (void)ashlari_table_visit(&world->stream->residents, NULL, requeue_record, &walk);
}

static ashlar_status note_saved(void *user, void *record) {
    (void)user;
    ashlari_resident_note_save(record);
    return ASHLAR_OK;
}

void ashlari_residents_note_saved(const ashlar_world *world, const ashlar_box *chunks) {
    if (world->stream)
        (void)ashlari_table_visit(&world->stream->residents, chunks, note_saved, NULL);
}

static ashlar_status mark_unsaved(void *user, void *record) {
    ashlar_world *world = user;
    ashlari_resident *resident = record;
    if (!ashlari_chunk_set_contains(&world->root->saved, resident->entry.chunk)) return ASHLAR_OK;
    note_edited(world, resident);
    ashlari_resident_requeue(world, resident);
    return ASHLAR_OK;
}

void ashlari_residents_mark_unsaved(ashlar_world *world) {
    if (world->stream)
        (void)ashlari_table_visit(&world->stream->residents, NULL, mark_unsaved, world);
}
