#include "world/stream/validate.h"

#include "grid/tree/validate.h"
#include "world/state/world.h"
#include "world/stream/resident.h"

/* What the walks over the two tables add up. */
typedef struct totals {
    const ashlar_world *world;
    uint64_t counts[ASHLARI_COUNTS];
    uint64_t bytes_in_flight;
    size_t queued;
    ashlari_fault fault;
} totals;

static ashlari_fault validate_queue(const ashlari_stream *stream, const ashlari_resident *record,
                                    bool known, bool loaded) {
    const ashlari_queue *queue = record->link.queue;
    const bool leaving = ashlari_resident_is_leaving(record);
    if (record->request) ASHLARI_REQUIRE(!queue && record->request->resident == record);
    ASHLARI_REQUIRE((queue == &stream->arrivals) == record->has_arrived);
    if (queue == &stream->loads || queue == &stream->arrivals) ASHLARI_REQUIRE(!known && !leaving);
    if (queue == &stream->saves) ASHLARI_REQUIRE(record->edited);
    if (queue == &stream->evictions) ASHLARI_REQUIRE(loaded && leaving && !record->edited);
    if (queue == &stream->loaded) ASHLARI_REQUIRE(loaded && !leaving);
    /* Nothing that needs a step is forgotten. */
    if (loaded || (!known && !leaving)) ASHLARI_REQUIRE(queue || record->request);
    return NULL;
}

static ashlari_fault validate_record(totals *sum, const ashlari_resident *record) {
    const ashlar_snapshot *root = sum->world->root;
    const int32_t *chunk = record->entry.chunk;
    const bool known = ashlari_grid_view(&root->source, chunk) != ASHLARI_UNKNOWN_TILE;
    const bool loaded = ashlari_is_content(ashlari_tree_get(&root->source.tree, chunk));
    const bool wanted = record->demand & ~ASHLARI_DEMAND_ARTIFACTS;
    ASHLARI_VALIDATE(validate_queue(sum->world->stream, record, known, loaded));
    ASHLARI_REQUIRE(record->edited <= root->version && record->first_edit <= root->version);
    if (record->edited) ASHLARI_REQUIRE(loaded && ashlari_chunk_set_contains(&root->saved, chunk));
    if (record->never_saved) ASHLARI_REQUIRE(record->edited);
    ASHLARI_REQUIRE(record->has_arrived || !record->arrived);
    sum->counts[ASHLARI_COUNT_WANTED] += wanted;
    sum->counts[ASHLARI_COUNT_MISSING] += wanted && !known;
    sum->counts[ASHLARI_COUNT_UNSAVED] += record->edited != 0;
    sum->queued += record->link.queue != NULL;
    if (record->has_arrived) sum->bytes_in_flight += ashlari_content_bytes(record->arrived);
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

/* A loaded chunk with no record would never be evicted. */
static ashlari_fault validate_has_records(const void *user, const ashlar_box *chunks,
                                          ashlari_slot slot) {
    const ashlari_stream *stream = user;
    if (!ashlari_is_content(slot)) return NULL;
    ASHLARI_EACH_IN_BOX (chunk, chunks)
        ASHLARI_REQUIRE(ashlari_table_find(&stream->residents, chunk));
    return NULL;
}

ashlari_fault ashlari_stream_validate(const ashlar_world *world) {
    const ashlari_stream *stream = world->stream;
    if (!stream) return NULL;
    totals sum = {.world = world};
    if (ashlari_table_visit(&stream->residents, NULL, visit_record, &sum) != ASHLAR_OK ||
        ashlari_table_visit(&stream->requests, NULL, visit_request, &sum) != ASHLAR_OK)
        return sum.fault;
    ASHLARI_REQUIRE(memcmp(sum.counts, stream->counts, sizeof sum.counts) == 0);
    ASHLARI_REQUIRE(sum.bytes_in_flight == stream->bytes_in_flight);
    ASHLARI_REQUIRE(sum.queued == stream->loads.count + stream->arrivals.count +
                                      stream->loaded.count + stream->saves.count +
                                      stream->evictions.count + stream->retries.count);
    return ashlari_tree_validate(&world->root->source.tree, validate_has_records, stream);
}
