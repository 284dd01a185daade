#include "world/resident.h"

#include "base/error.h"
#include "world/request.h"
#include "world/world.h"

ashlari_kinds ashlari_wanted_kinds(const ashlar_world *world, const int32_t chunk[3]) {
    if (!world->stream) return UINT32_MAX;
    const ashlari_resident *record = ashlari_table_find(&world->stream->residents, chunk);
    return ashlari_kinds_for(record ? record->announced : 0);
}

bool ashlari_is_kept(const ashlar_world *world, const int32_t chunk[3]) {
    const ashlari_resident *record =
        world->stream ? ashlari_table_find(&world->stream->residents, chunk) : NULL;
    return record && record->wishes >> ASHLARI_WISH_KEEP & 1;
}

void ashlari_resident_drop_load(ashlar_world *world, ashlari_resident *record, ashlar_ending why) {
    if (record->request && record->request->kind == ASHLAR_REQUEST_LOAD) {
        record->request->resident = NULL;
        record->request->ending = why;
        record->request = NULL;
    }
    if (!record->has_arrived) return;
    world->stats.stale_loads += why == ASHLAR_ENDING_STALE;
    world->stream->bytes_in_flight -= ashlari_content_bytes(record->arrived);
    ashlari_release(record->arrived);
    record->arrived = NULL;
    record->has_arrived = false;
}

static void count(ashlari_stream *stream, ashlari_resident *record, int which, bool is_in) {
    stream->counts[which] += (uint64_t)is_in - (record->counted >> which & 1U);
    record->counted = (uint8_t)((record->counted & ~(1U << which)) | (uint32_t)is_in << which);
}

/* The queue for what must happen next, or NULL for nothing. */
static ashlari_queue *next_step(const ashlar_world *world, const ashlari_resident *record,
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
    /* What only a background answers for takes no room, and has nothing to evict. */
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
    return (record->wishes & ASHLARI_CORE_WISHES ? 0 : ASHLARI_RANK_OUTER) +
           ashlari_interests_distance_rank(&world->interests, record->entry.chunk);
}

void ashlari_resident_settle(ashlar_world *world, ashlari_resident *record) {
    ashlari_stream *stream = world->stream;
    const bool wanted = record->wishes & ~ASHLARI_ARTIFACT_WISHES;
    const bool known =
        ashlari_grid_view(&world->root->source, record->entry.chunk) != ASHLARI_UNKNOWN_TILE;
    if (known || !wanted)
        ashlari_resident_drop_load(world, record,
                                   known ? ASHLAR_ENDING_STALE : ASHLAR_ENDING_CANCELLED);
    if (!known) record->edited = 0;
    if (!known || record->wishes & ASHLARI_CORE_WISHES) record->shed = false;
    if (!record->edited) record->save_asked = false;
    count(stream, record, ASHLARI_COUNT_WANTED, wanted);
    count(stream, record, ASHLARI_COUNT_MISSING, wanted && !known);
    count(stream, record, ASHLARI_COUNT_UNSAVED, record->edited != 0);

    ashlari_queue *queue = next_step(world, record, known);
    if (queue) {
        const uint32_t rank = rank_in(world, record, queue);
        if (record->link.queue != queue || record->link.rank != rank)
            ashlari_queue_push(queue, &record->link, rank);
        return;
    }
    ashlari_link_remove(&record->link);
    if (!record->wishes && !record->request && !record->to_announce)
        ashlari_table_remove(&stream->residents, record);
}

void ashlari_residents_settle_queue(ashlar_world *world, ashlari_queue *queue, uint64_t ranks) {
    if (!(queue->ranks & ranks)) return;
    ashlari_queue unsettled = {0};
    ashlari_queue_drain(queue, ranks, &unsettled);
    for (ashlari_link *link; (link = ashlari_queue_first(&unsettled)) != NULL;)
        ashlari_resident_settle(world, ASHLARI_ITEM_OF(ashlari_resident, link, link));
}

typedef struct edit_walk {
    ashlar_world *world;
    uint64_t version; /* 0 if the edit was not published. */
    double records_left;
} edit_walk;

static bool is_content(ashlari_slot slot) {
    return slot != ASHLARI_ABSENT && slot != ASHLARI_UNKNOWN_TILE;
}

static ashlar_status make_records(void *user, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    (void)before;
    edit_walk *walk = user;
    if (!is_content(after)) return ASHLAR_OK;
    walk->records_left -= ashlari_box_volume(chunks);
    if (walk->records_left < 0) return ASHLAR_ERROR_LIMIT;
    ASHLARI_EACH_IN_BOX (chunk, chunks) {
        if (!ashlari_table_obtain(&walk->world->stream->residents, chunk))
            return ASHLAR_ERROR_MEMORY;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after) {
    edit_walk walk = {world, 0, ASHLAR_MAX_EDIT_CHUNKS};
    return ashlari_tree_diff(&world->root->source.tree, &after->source.tree, make_records, &walk);
}

static ashlar_status settle_record(void *user, void *record) {
    const edit_walk *walk = user;
    ashlari_resident *resident = record;
    if (walk->version) {
        /* Loads that failed must not hold up its first save. */
        if (!resident->edited) resident->retry_at = resident->failures = 0;
        resident->edited = walk->version;
    }
    ashlari_resident_settle(walk->world, resident);
    return ASHLAR_OK;
}

static ashlar_status settle_records(void *user, const ashlar_box *chunks, ashlari_slot before,
                                    ashlari_slot after) {
    (void)before;
    edit_walk walk = *(const edit_walk *)user;
    if (!is_content(after) && walk.version) {
        walk.world->stream->last_unload = walk.version;
        walk.version = 0;
    }
    return ashlari_table_visit(&walk.world->stream->residents, chunks, settle_record, &walk);
}

void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after) {
    edit_walk walk = {world, world->root == after ? after->version : 0, 0};
    (void)ashlari_tree_diff(&before->source.tree, &after->source.tree, settle_records, &walk);
    if (ashlari_backgrounds_equal(&before->source.backgrounds, &after->source.backgrounds)) return;
    if (walk.version) world->stream->last_unload = walk.version;
    walk.version = 0;
    (void)ashlari_table_visit(&world->stream->residents, NULL, settle_record, &walk);
}
