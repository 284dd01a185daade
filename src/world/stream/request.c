#include "world/stream/request.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"
#include "world/stream/block.h"
#include "world/stream/pressure.h"

/* The wait before a failed request is repeated doubles at most this often. */
enum { MAX_DOUBLINGS = 10 };

/* The table of requests is keyed by three coordinates, so an id is cut into three parts. */
static void key_of(ashlar_request_id id, int32_t out_key[3]) {
    for (int part = 0; part < 3; part++) out_key[part] = (int32_t)(id >> 24 * part & 0xFFFFFF);
}

/* An id that was never given out is a mistake; one that has been answered is only late. */
static ashlar_status find_request(const ashlar_world *world, ashlar_request_id id,
                                  ashlari_request **out_request) {
    ASHLARI_TRY(ashlari_world_check_streams(world));
    if (id == 0 || id > world->stream->last_request) return ASHLAR_ERROR_ARGUMENT;
    int32_t key[3];
    key_of(id, key);
    *out_request = ashlari_table_find(&world->stream->requests, key);
    return ASHLAR_OK;
}

ashlar_status ashlari_requests_find_load(const ashlar_world *world, ashlar_request_id id,
                                         const ashlari_request **out_load) {
    ashlari_request *request;
    ASHLARI_TRY(find_request(world, id, &request));
    *out_load = request && request->resident ? request : NULL;
    return request && request->kind != ASHLAR_REQUEST_LOAD ? ASHLAR_ERROR_ARGUMENT : ASHLAR_OK;
}

/* A prediction is never saved. */
static ashlari_view view_to_save(const ashlar_snapshot *root, const int32_t chunk[3]) {
    ashlari_slot confirmed = ashlari_tree_get(&root->predictions.chunks, chunk);
    if (confirmed == ASHLARI_WAS_ABSENT)
        confirmed = ashlari_backgrounds_get(&root->source.backgrounds, chunk);
    return ashlari_is_content(confirmed) ? confirmed : ashlari_grid_view(&root->source, chunk);
}

/* The record of the chunk that a block at the head of `loads` is there for. */
static ashlari_resident *obtain_next_load(ashlar_world *world, ashlari_link *link) {
    ashlari_resident_block *block = ASHLARI_ITEM_OF(ashlari_resident_block, in_loads, link);
    int32_t chunk[3];
    ashlari_block_first(block->entry.chunk, block->next_loads, chunk);
    if (!ashlari_block_reserve_arrivals(world->heap, block)) return NULL;
    block->load_rank = (uint8_t)link->rank;
    ashlari_resident *record = ashlari_resident_obtain(world->stream, block, chunk);
    if (!record) ashlari_block_requeue(world, block);
    return record;
}

ashlar_status ashlar_world_take_request(ashlar_world *world, ashlar_request *out_request) {
    if (!out_request) return ASHLAR_ERROR_ARGUMENT;
    *out_request = (ashlar_request){0};
    ASHLARI_TRY(ashlari_world_check_streams(world));
    ashlari_stream *stream = world->stream;
    ashlari_link *link = ashlari_pressure_next_request(world);
    if (!link) return ASHLAR_OK;
    const bool saves = link->queue == &stream->saves;
    ashlari_resident *record =
        saves ? ASHLARI_ITEM_OF(ashlari_resident, link, link) : obtain_next_load(world, link);
    if (!record) return ASHLAR_ERROR_MEMORY;
    const int32_t *at = record->entry.chunk;
    ashlar_chunk *content = NULL;
    if (saves)
        ASHLARI_TRY(ashlari_view_take_chunk(view_to_save(world->root, at), world->heap, &content));
    int32_t key[3];
    key_of(stream->last_request + 1, key);
    ashlari_request *request = ashlari_table_obtain(&stream->requests, key);
    if (!request) {
        ashlari_release(content);
        ashlari_resident_requeue(world, record);
        return ASHLAR_ERROR_MEMORY;
    }
    *request =
        (ashlari_request){.entry = request->entry,
                          .kind = saves ? ASHLAR_REQUEST_SAVE : ASHLAR_REQUEST_LOAD,
                          .chunk = {at[0], at[1], at[2]},
                          .resident = record,
                          .bytes = saves ? ashlari_content_bytes(content) : stream->mean_load_bytes,
                          .edited = record->edited};
    ASHLARI_ASSERT(!record->request);
    ASHLARI_ASSERT(saves == (record->edited != 0));
    stream->bytes_in_flight += request->bytes;
    record->request = request;
    record->save_asked = false;
    if (saves) ashlari_resident_note_save(record);
    ashlari_resident_requeue(world, record);
    *out_request = (ashlar_request){.id = ++stream->last_request,
                                    .kind = request->kind,
                                    .chunk = {at[0], at[1], at[2]},
                                    .failures = record->failures,
                                    .content = content};
    return ASHLAR_OK;
}

static void end_request(ashlar_world *world, ashlari_request *request) {
    ashlari_resident *record = request->resident;
    ASHLARI_ASSERT(!record || record->request == request);
    ASHLARI_ASSERT(world->stream->bytes_in_flight >= request->bytes);
    world->stream->bytes_in_flight -= request->bytes;
    ashlari_table_remove(&world->stream->requests, request);
    if (!record) return;
    record->request = NULL;
    ashlari_resident_requeue(world, record);
}

static ashlar_ending accept(ashlari_stream *stream, const ashlari_request *request,
                            const ashlar_chunk *content) {
    ashlari_resident *record = request->resident;
    record->failures = 0;
    if (request->kind == ASHLAR_REQUEST_SAVE) {
        if (record->edited <= request->edited) record->edited = 0;
        return record->edited ? ASHLAR_ENDING_PUBLISHED_BEHIND : ASHLAR_ENDING_PUBLISHED;
    }
    const uint64_t bytes = ashlari_content_bytes(content);
    ashlari_block_add_arrival(stream, record->block, record->entry.chunk, content);
    /* An exponential moving average, rounded up. */
    stream->mean_load_bytes = (15 * stream->mean_load_bytes + bytes + 15) / 16;
    return ASHLAR_ENDING_WAITING;
}

ashlar_status ashlar_world_complete_request(ashlar_world *world, ashlar_request_id id,
                                            const ashlar_chunk *content,
                                            ashlar_ending *out_ending) {
    if (out_ending) *out_ending = ASHLAR_ENDING_NONE;
    ashlari_request *request;
    ASHLARI_TRY(find_request(world, id, &request));
    if (request && request->kind == ASHLAR_REQUEST_SAVE && content) return ASHLAR_ERROR_ARGUMENT;
    ashlar_ending ending = ASHLAR_ENDING_STALE;
    if (request) {
        ending = request->resident ? accept(world->stream, request, content) : request->ending;
        end_request(world, request);
    }
    world->stats.stale_loads += ending == ASHLAR_ENDING_STALE;
    if (out_ending) *out_ending = ending;
    return ASHLAR_OK;
}

static ashlar_status give_up(ashlar_world *world, ashlar_request_id id, bool failed) {
    ashlari_request *request;
    ASHLARI_TRY(find_request(world, id, &request));
    if (!request) return ASHLAR_OK;
    ashlari_resident *record = request->resident;
    if (record) {
        const uint32_t doublings =
            record->failures < MAX_DOUBLINGS ? record->failures : MAX_DOUBLINGS;
        const uint64_t delay = (uint64_t)world->stream->options.retry_delay << doublings;
        record->retry_at = world->stream->calls + (failed ? delay : 1);
        record->failures += failed && record->failures < UINT32_MAX;
        record->save_asked |= request->kind == ASHLAR_REQUEST_SAVE;
    }
    end_request(world, request);
    return ASHLAR_OK;
}

ashlar_status ashlar_world_fail_request(ashlar_world *world, ashlar_request_id id) {
    return give_up(world, id, true);
}

ashlar_status ashlar_world_cancel_request(ashlar_world *world, ashlar_request_id id) {
    return give_up(world, id, false);
}

ashlar_status ashlar_world_check_request(const ashlar_world *world, ashlar_request_id id,
                                         uint32_t *out_needed) {
    if (!out_needed) return ASHLAR_ERROR_ARGUMENT;
    *out_needed = 1;
    ashlari_request *request;
    ASHLARI_TRY(find_request(world, id, &request));
    *out_needed = request && request->resident;
    return ASHLAR_OK;
}

/* Any status but success ends the walk. */
static ashlar_status stop_at_orphan(void *chunk, void *record) {
    const ashlari_request *request = record;
    const bool found =
        !request->resident && memcmp(request->chunk, chunk, sizeof request->chunk) == 0;
    return found ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

bool ashlari_requests_has_orphan(const ashlari_stream *stream, const int32_t chunk[3]) {
    int32_t sought[3] = {chunk[0], chunk[1], chunk[2]};
    return ashlari_table_visit(&stream->requests, NULL, stop_at_orphan, sought) != ASHLAR_OK;
}

static ashlar_status ask_for_save(void *world, void *user) {
    ashlari_resident *record = user;
    /* The save that is out may hold the last edit already. */
    if (!record->edited || (record->request && record->request->edited == record->edited))
        return ASHLAR_OK;
    record->save_asked = true;
    ashlari_resident_requeue(world, record);
    return ASHLAR_OK;
}

ashlar_status ashlar_world_request_saves(ashlar_world *world) {
    ASHLARI_TRY(ashlari_world_check_streams(world));
    return ashlari_table_visit(&world->stream->residents, NULL, ask_for_save, world);
}

typedef struct confirmation {
    ashlar_world *world;
    const ashlar_snapshot *snapshot;
    ashlari_chunk_set discarded; /* Saved in the snapshot, and unloaded as unsaved since. */
} confirmation;

static ashlar_status note_discarded(void *user, const ashlar_box *chunks, ashlari_slot then,
                                    ashlari_slot now) {
    (void)now;
    confirmation *saved = user;
    if (then != ASHLARI_MEMBER) return ASHLAR_OK;
    return ashlari_chunk_set_add(&saved->discarded, ashlari_ledger_heap(saved->snapshot->ledger),
                                 chunks);
}

static ashlar_status confirm(void *user, void *record) {
    const confirmation *saved = user;
    ashlari_resident *resident = record;
    if (!resident->edited) return ASHLAR_OK;
    if (ashlari_chunk_set_contains(&saved->snapshot->saved, resident->entry.chunk))
        ashlari_resident_note_save(resident);
    if (resident->edited > saved->snapshot->version) return ASHLAR_OK;
    resident->edited = resident->retry_at = resident->failures = 0;
    ashlari_resident_requeue(saved->world, resident);
    return ASHLAR_OK;
}

ashlar_status ashlar_world_confirm_saved(ashlar_world *world, const ashlar_snapshot *snapshot) {
    ASHLARI_TRY(ashlari_world_check_streams(world));
    if (!snapshot || snapshot->object.heap != world->heap) return ASHLAR_ERROR_ARGUMENT;
    confirmation saved = {.world = world, .snapshot = snapshot};
    ashlar_status status =
        ashlari_chunk_set_diff(&snapshot->saved, &world->root->saved, note_discarded, &saved);
    if (status == ASHLAR_OK)
        status = ashlari_ledger_post(snapshot->ledger, &saved.discarded, snapshot->version, false);
    ashlari_chunk_set_clear(&saved.discarded);
    ASHLARI_TRY(status);
    return ashlari_table_visit(&world->stream->residents, NULL, confirm, &saved);
}
