/* One step of streaming: wishes, evictions, then arrivals. */
#include "world/stream.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/dirty/lod.h"
#include "world/dirty/marking.h"
#include "world/edit/history.h"
#include "world/edit/load.h"
#include "world/edit/predict.h"
#include "world/jobs/job.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"
#include "world/stream/pressure.h"

/* Chunks in one edit. Each edit copies a path through the tree, and must fit what room is left. */
enum { BATCH = 256 };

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
    stream->usual_load = 4096;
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

static ashlar_status review_wishes(void *user, const int32_t chunk[3]) {
    ashlar_world *world = user;
    ashlari_stream *stream = world->stream;
    ashlari_resident *record = ashlari_table_find(&stream->residents, chunk);
    const ashlari_wishes granted = record ? record->wishes : 0;
    const ashlari_wishes wishes = ashlari_interests_wishes(&world->interests, chunk, granted);
    if (wishes == granted) return ASHLAR_OK;
    if (!record) record = ashlari_table_obtain(&stream->residents, chunk);
    if (!record) return ASHLAR_ERROR_MEMORY;
    record->wishes = wishes;
    if ((wishes & ASHLARI_ARTIFACT_WISHES) != record->announced && !record->to_announce) {
        record->to_announce = true;
        record->next_to_announce = stream->to_announce;
        stream->to_announce = record;
    }
    ashlari_resident_settle(world, record);
    return ASHLAR_OK;
}

static ashlar_status review_record(void *world, void *record) {
    const ashlari_entry entry = *(const ashlari_entry *)record;
    return review_wishes(world, entry.chunk);
}

static ashlar_status follow_interests(ashlar_world *world) {
    ashlari_stream *stream = world->stream;
    ashlar_box reaches[ASHLARI_WISH_FOR_INPUTS];
    for (int wish = 0; wish < ASHLARI_WISH_FOR_INPUTS; wish++) {
        const ashlari_kinds kinds = ashlari_kinds_of(&world->derive, world->root, 1U << wish);
        const ashlar_footprint footprint =
            ashlari_kinds_footprint(&world->derive, world->root, kinds);
        reaches[wish] = kinds ? ashlari_footprint_offsets(&footprint) : ashlari_box_none();
    }
    const ashlar_status status =
        ashlari_interests_apply(&world->interests, reaches, review_wishes, world);
    if (stream->wishes_are_stale)
        (void)ashlari_table_visit(&stream->residents, NULL, review_record, world);
    stream->wishes_are_stale = status != ASHLAR_OK;
    if (world->interests.moved) {
        ashlari_residents_settle_queue(world, &stream->loads, UINT64_MAX);
        ashlari_schedule_rank_again(world);
        stream->loaded_is_stale = true;
        world->interests.moved = false;
    }
    return status;
}

static ashlar_status follow_detail(ashlar_world *world) {
    if (world->interests.levels_are_stale) ASHLARI_TRY(ashlari_detail_review(world));
    world->interests.levels_are_stale = false;
    return ASHLAR_OK;
}

static void cancel_unwanted_jobs(const ashlar_world *world, const ashlari_resident *record) {
    const ashlari_task *task = ashlari_table_find(&world->schedule.tasks, record->entry.chunk);
    for (const ashlari_member *member = task ? task->members : NULL; member;
         member = member->later) {
        ashlar_job *job = member->job;
        if (job && job->kinds && !(job->kinds & ashlari_kinds_for(record->announced)))
            ashlar_job_cancel(job);
    }
}

static ashlari_kinds lost_kinds(const ashlar_world *world, const ashlari_resident *record) {
    return ashlari_kinds_of(&world->derive, world->root, record->announced & ~record->wishes);
}

/* Withdraws what a chunk is to lose, which takes no job, so that no backlog can keep it. Marks what
 * it is to gain. The record stays as it was. */
static ashlar_status apply_wishes(ashlar_world *world, ashlar_snapshot *root,
                                  ashlari_resident *record) {
    ASHLARI_EACH_KIND (kind, lost_kinds(world, record))
        ASHLARI_TRY(ashlari_derived_withdraw(root, kind, record->entry.chunk));
    const ashlari_wishes announced = record->announced;
    record->announced = record->wishes & ASHLARI_ARTIFACT_WISHES;
    ashlar_status status = ASHLAR_OK;
    ASHLARI_EACH_KIND (kind,
                       ashlari_kinds_of(&world->derive, root, record->announced & ~announced)) {
        ashlari_marker marks = ashlari_marker_make(world, root, kind, true);
        marks.changed = ashlari_box_at(record->entry.chunk);
        if (status == ASHLAR_OK) status = ashlari_mark_box(&marks, &marks.changed);
    }
    record->announced = announced;
    return status;
}

static ashlar_status apply_all_wishes(ashlar_world *world, ashlar_snapshot *root) {
    root->version = ashlari_world_next_version(world);
    for (ashlari_resident *record = world->stream->to_announce; record;
         record = record->next_to_announce)
        ASHLARI_TRY(apply_wishes(world, root, record));
    ASHLARI_EACH_KIND (kind, ashlari_kinds_of(&world->derive, root, ASHLARI_ARTIFACT_WISHES))
        ASHLARI_TRY(ashlari_derived_finish(world->root, root, kind));
    return ASHLAR_OK;
}

/* Takes records off the list: all once their wishes are applied, else those that have nothing new.
 */
static void conclude_wishes(ashlar_world *world, bool applied) {
    for (ashlari_resident **link = &world->stream->to_announce, *record;
         (record = *link) != NULL;) {
        const ashlari_wishes wishes = record->wishes & ASHLARI_ARTIFACT_WISHES;
        if (!applied && wishes != record->announced) {
            link = &record->next_to_announce;
            continue;
        }
        *link = record->next_to_announce;
        ashlari_schedule_drop(world, record->entry.chunk, lost_kinds(world, record));
        record->to_announce = false;
        record->announced = wishes;
        cancel_unwanted_jobs(world, record);
        ashlari_resident_settle(world, record);
    }
}

static ashlar_status announce_wishes(ashlar_world *world) {
    /* Wishes that filled the memory and were then taken back must be able to go without any. */
    conclude_wishes(world, false);
    if (!world->stream->to_announce) return ASHLAR_OK;
    ashlar_snapshot *root = ashlari_root_fork(world->root);
    const ashlar_status status = root ? apply_all_wishes(world, root) : ASHLAR_ERROR_MEMORY;
    if (status != ASHLAR_OK) {
        ashlari_schedule_roll_back(&world->schedule);
        ashlari_release(root);
        return status;
    }
    ashlari_world_publish(world, root);
    ashlari_schedule_commit(world);
    conclude_wishes(world, true);
    return ASHLAR_OK;
}

/* A chunk that only a prediction had written in a background returns to that background. */
static ashlar_status evict(ashlar_edit *edit, const ashlari_resident *record) {
    const ashlar_box chunk = ashlari_box_at(record->entry.chunk);
    edit->state->unloads = true;
    if (ashlari_tree_get(&edit->root->predictions.chunks, chunk.min) == ASHLARI_WAS_ABSENT &&
        !ashlari_chunk_set_contains(&edit->root->saved, chunk.min))
        return ashlari_edit_note(edit, ashlari_edit_take_back_chunks(edit, &chunk));
    return ashlar_edit_unload(edit, &chunk);
}

static void add_to_edit(ashlar_edit *edit, const ashlari_resident *record) {
    if (ashlari_edit_check(edit) != ASHLAR_OK) return;
    (void)(record->has_arrived ? ashlari_edit_load_arrival(edit, record) : evict(edit, record));
}

/* Evicts or loads the first `count` of a queue in one edit. */
static ashlar_status commit_batch(ashlar_world *world, ashlari_queue *queue, size_t count) {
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
        ashlari_resident_settle(world, record);
    }
    return ASHLAR_OK;
}

/* Where memory is short, smaller edits may still fit. */
static ashlar_status commit_queue(ashlar_world *world, ashlari_queue *queue) {
    for (size_t batch = BATCH; queue->count > 0;) {
        if (batch > queue->count) batch = queue->count;
        const ashlar_status status = commit_batch(world, queue, batch);
        if (status == ASHLAR_OK) continue;
        if (batch == 1) return status;
        batch /= 2;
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
    ashlari_residents_settle_queue(world, &stream->retries, ashlari_bit(stream->calls % 64));
    /* Every step is tried, since a later one may free what an earlier one lacked. */
    ashlar_status status = follow_interests(world);
    status = first_failure(status, follow_detail(world));
    status = first_failure(status, announce_wishes(world));
    ashlari_pressure_relieve(world);
    status = first_failure(status, commit_queue(world, &stream->evictions));
    status = first_failure(status, commit_queue(world, &stream->arrivals));
    ashlari_table_shrink(&stream->residents);
    ashlari_table_shrink(&stream->requests);
    return status;
}
