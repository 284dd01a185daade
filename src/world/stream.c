/* One step of streaming. It updates each chunk's demand from the viewers and tickets, *announces*
 * to the scheduler which artifacts are now wanted, and then commits evictions and arrivals. */
#include "world/stream.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/dirty/lod.h"
#include "world/dirty/marking.h"
#include "world/history/history.h"
#include "world/history/load.h"
#include "world/history/predict.h"
#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"
#include "world/stream/pressure.h"
#include "world/transaction.h"

/* Chunks in one edit. Each edit copies a path through the tree, and must fit what room is left. */
enum { CHUNKS_PER_EDIT = 256 };

#define MAX_BUDGET ((uint64_t)1 << 52)

const char *ashlari_stream_read_options(const ashlar_stream_options *given,
                                        ashlar_stream_options *out_options) {
    if (!ASHLARI_READ_SIZED(ashlar_stream_options, out_options, given)) return ASHLARI_SIZE_FAULT;
    if (out_options->flight_budget == 0) out_options->flight_budget = 4 << 20;
    if (out_options->flight_budget > MAX_BUDGET) out_options->flight_budget = MAX_BUDGET;
    if (out_options->essential_percent == 0) out_options->essential_percent = 25;
    if (out_options->retry_delay == 0) out_options->retry_delay = 4;
    if (out_options->essential_percent > 90) return "essential_percent is above 90";
    return out_options->retry_delay > 1 << 16 ? "retry_delay is above 65536" : NULL;
}

ashlari_stream *ashlari_stream_create(ashlari_heap *heap, const ashlar_stream_options *options) {
    ashlari_stream *stream = ashlari_allocate_zeroed(heap, sizeof *stream);
    if (!stream) return NULL;
    stream->options = *options;
    const uint64_t room = (uint64_t)heap->budget / 4 * 3;
    if (options->memory_budget == 0 || options->memory_budget > room)
        stream->options.memory_budget = room;
    stream->residents = ashlari_table_make(heap, sizeof(ashlari_resident));
    stream->requests = ashlari_table_make(heap, sizeof(ashlari_request));
    stream->mean_load_bytes = 4096;
    return stream;
}

void ashlari_stream_destroy(ashlari_stream *stream) {
    if (!stream) return;
    for (ashlari_link *link = ashlari_queue_first(&stream->arrivals); link;
         link = ashlari_link_next(link))
        ashlari_release(ASHLARI_ITEM_OF(ashlari_resident, link, link)->arrived);
    ashlari_history_clear(&stream->history);
    ashlari_table_clear(&stream->requests);
    ashlari_table_clear(&stream->residents);
    ashlari_free(stream->residents.heap, stream, sizeof *stream);
}

static ashlar_status update_demand(ashlar_world *world, const int32_t chunk[3], bool with_margins) {
    ashlari_stream *stream = world->stream;
    ashlari_resident *record = ashlari_table_find(&stream->residents, chunk);
    const ashlari_demand granted = record ? record->demand : 0;
    const ashlari_demand demand =
        ashlari_interests_demand(&world->interests, chunk, with_margins ? granted : 0);
    if (demand == granted) return ASHLAR_OK;
    if (!record) record = ashlari_table_obtain(&stream->residents, chunk);
    if (!record) return ASHLAR_ERROR_MEMORY;
    record->demand = demand;
    if ((demand & ASHLARI_DEMAND_ARTIFACTS) != record->announced && !record->to_announce) {
        record->to_announce = true;
        record->next_to_announce = stream->to_announce;
        stream->to_announce = record;
    }
    ashlari_resident_requeue(world, record);
    return ASHLAR_OK;
}

static ashlar_status review_chunk(void *world, const int32_t chunk[3]) {
    return update_demand(world, chunk, true);
}

/* Repairs a record after a failure. A result may by then be wanted without its dependencies, and
 * the margins would keep it so. A world with dependencies therefore starts afresh, without them. */
static ashlar_status review_record(void *user, void *record) {
    ashlar_world *world = user;
    const ashlari_entry entry = *(const ashlari_entry *)record;
    return update_demand(world, entry.chunk, !world->derive.dependent);
}

static ashlar_status follow_interests(ashlar_world *world) {
    ashlari_stream *stream = world->stream;
    const ashlar_status status = ashlari_interests_apply(&world->interests, &world->derive,
                                                         world->root, review_chunk, world);
    if (stream->demand_is_stale)
        (void)ashlari_table_visit(&stream->residents, NULL, review_record, world);
    stream->demand_is_stale = status != ASHLAR_OK;
    if (world->interests.moved) {
        ashlari_residents_requeue_all(world, &stream->loads, UINT64_MAX);
        ashlari_schedule_rerank(world);
        stream->loaded_is_stale = true;
        world->interests.moved = false;
    }
    return status;
}

static ashlar_status follow_lods(ashlar_world *world) {
    if (world->interests.lods_are_stale) ASHLARI_TRY(ashlari_lod_update(world));
    world->interests.lods_are_stale = false;
    return ASHLAR_OK;
}

static void cancel_unwanted_jobs(const ashlar_world *world, const ashlari_resident *record) {
    for (uint32_t lane = 0; lane < ASHLARI_LANE_COUNT; lane++) {
        const ashlari_task *task = ashlari_task_find(&world->schedule, lane, record->entry.chunk);
        for (const ashlari_member *member = task ? task->members : NULL; member;
             member = member->later) {
            ashlar_job *job = member->job;
            if (job && job->kinds &&
                !(job->kinds & ashlari_kinds_for(&world->derive, record->announced)))
                ashlar_job_cancel(job);
        }
    }
}

static ashlari_kinds lost_kinds(const ashlar_world *world, const ashlari_resident *record) {
    return ashlari_kinds_of(&world->derive, world->root, record->announced & ~record->demand);
}

/* Withdraws what a chunk is to lose, which takes no job, so that no backlog can keep it. Marks what
 * it is to gain. The record stays as it was. */
static ashlar_status apply_demand(ashlar_world *world, ashlar_snapshot *root,
                                  ashlari_resident *record) {
    ASHLARI_EACH_KIND (kind, lost_kinds(world, record))
        ASHLARI_TRY(ashlari_derived_withdraw(root, kind, record->entry.chunk));
    const ashlari_demand announced = record->announced;
    record->announced = record->demand & ASHLARI_DEMAND_ARTIFACTS;
    ashlar_status status = ASHLAR_OK;
    ASHLARI_EACH_KIND (kind,
                       ashlari_kinds_of(&world->derive, root, record->announced & ~announced)) {
        ashlari_marking marks = ashlari_marking_make(world, root, kind, true);
        /* What reads it was not wanted so far either. */
        marks.marked_too = UINT32_MAX;
        marks.changed = ashlari_box_at(record->entry.chunk);
        if (status == ASHLAR_OK) status = ashlari_mark_box(&marks, &marks.changed);
    }
    record->announced = announced;
    return status;
}

static ashlar_status apply_all_demand(ashlar_world *world, ashlar_snapshot *root) {
    root->version = ashlari_world_next_version(world);
    for (ashlari_resident *record = world->stream->to_announce; record;
         record = record->next_to_announce)
        ASHLARI_TRY(apply_demand(world, root, record));
    ASHLARI_EACH_KIND (kind, ashlari_kinds_of(&world->derive, root, ASHLARI_DEMAND_ARTIFACTS))
        ASHLARI_TRY(ashlari_derived_finish(world, root, kind));
    return ASHLAR_OK;
}

/* Takes records off the list to announce: all if `applied`, else those that have nothing new. */
static void conclude_demand(ashlar_world *world, bool applied) {
    for (ashlari_resident **link = &world->stream->to_announce, *record;
         (record = *link) != NULL;) {
        const ashlari_demand demand = record->demand & ASHLARI_DEMAND_ARTIFACTS;
        if (!applied && demand != record->announced) {
            link = &record->next_to_announce;
            continue;
        }
        *link = record->next_to_announce;
        ashlari_schedule_drop(world, record->entry.chunk, lost_kinds(world, record));
        record->to_announce = false;
        record->announced = demand;
        cancel_unwanted_jobs(world, record);
        ashlari_resident_requeue(world, record);
    }
}

static ashlar_status announce_demand(ashlar_world *world) {
    /* Demand that filled the memory and was then taken back must be able to go without allocating.
     */
    conclude_demand(world, false);
    if (!world->stream->to_announce) return ASHLAR_OK;
    /* The scheduler counts on the dependencies of all that is wanted to be wanted too. */
    if (world->derive.dependent && world->stream->demand_is_stale) return ASHLAR_OK;
    ashlar_snapshot *root = ashlari_root_fork(world->root);
    const ashlar_status status = root ? apply_all_demand(world, root) : ASHLAR_ERROR_MEMORY;
    if (status != ASHLAR_OK) {
        ashlari_schedule_roll_back(&world->schedule);
        ashlari_release(root);
        return status;
    }
    ashlari_world_publish(world, root);
    ashlari_schedule_commit(world);
    conclude_demand(world, true);
    return ASHLAR_OK;
}

/* A chunk that only a prediction had written in a background returns to that background. */
static ashlar_status evict(ashlar_edit *edit, const ashlari_resident *record) {
    const ashlar_box chunk = ashlari_box_at(record->entry.chunk);
    edit->state->unloads = true;
    if (ashlari_tree_get(&edit->root->predictions.chunks, chunk.min) == ASHLARI_WAS_ABSENT)
        return ashlari_edit_fail_on(edit, ashlari_edit_undo_predicted_chunks(edit, &chunk));
    return ashlar_edit_unload(edit, &chunk);
}

static void add_to_edit(ashlar_edit *edit, const ashlari_resident *record) {
    if (ashlari_edit_check(edit) != ASHLAR_OK) return;
    (void)(record->has_arrived ? ashlari_edit_load_arrival(edit, record) : evict(edit, record));
}

/* Evicts or loads the first `count` of a queue in one edit. */
static ashlar_status commit_chunks(ashlar_world *world, ashlari_queue *queue, size_t count) {
    ashlar_edit *edit;
    ASHLARI_TRY(ashlari_edit_begin_internal(world, ASHLAR_EDIT_PIECEMEAL, &edit));
    edit->state->by_stream = true;
    ashlari_link *link = ashlari_queue_first(queue);
    for (size_t i = 0; link && i < count; i++, link = ashlari_link_next(link))
        add_to_edit(edit, ASHLARI_ITEM_OF(ashlari_resident, link, link));
    ASHLARI_TRY(ashlar_edit_commit(edit, NULL, NULL));
    for (size_t i = 0; i < count; i++) {
        ashlari_resident *record =
            ASHLARI_ITEM_OF(ashlari_resident, link, ashlari_queue_first(queue));
        ashlari_resident_drop_load(world, record, ASHLAR_ENDING_PUBLISHED);
        ashlari_resident_requeue(world, record);
    }
    return ASHLAR_OK;
}

/* Where memory is short, smaller edits may still fit. */
static ashlar_status commit_queue(ashlar_world *world, ashlari_queue *queue) {
    for (size_t count = CHUNKS_PER_EDIT; queue->count > 0;) {
        if (count > queue->count) count = queue->count;
        const ashlar_status status = commit_chunks(world, queue, count);
        if (status == ASHLAR_OK) continue;
        if (count == 1) return status;
        count /= 2;
    }
    return ASHLAR_OK;
}

static ashlar_status first_failure(ashlar_status first, ashlar_status second) {
    return first != ASHLAR_OK ? first : second;
}

ashlar_status ashlar_world_stream(ashlar_world *world) {
    ASHLARI_TRY(ashlari_world_check_streams(world));
    ashlari_stream *stream = world->stream;
    stream->calls++;
    ashlari_history_trim(world);
    ashlari_residents_requeue_all(world, &stream->retries, ashlari_bit(stream->calls % 64));
    ashlar_status status = ashlari_collect_receipts(world);
    /* Every step is tried, since a later one may free what an earlier one lacked. */
    status = first_failure(status, follow_interests(world));
    status = first_failure(status, follow_lods(world));
    status = first_failure(status, announce_demand(world));
    ashlari_pressure_relieve(world);
    status = first_failure(status, commit_queue(world, &stream->evictions));
    status = first_failure(status, commit_queue(world, &stream->arrivals));
    ashlari_table_shrink(&stream->residents);
    ashlari_table_shrink(&stream->requests);
    return status;
}
