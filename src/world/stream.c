/* ashlar_world_stream(), as a series of *stages*. It updates each block's demand from the viewers
 * and tickets, chooses LODs, announces to the scheduler which artifacts are now wanted, and then
 * commits evictions and arrivals. With light, it ends by finding what to load for the sky.
 *
 * Each stage works in short slices, the nearest work first, and leaves the world consistent after
 * every one. With no time budget, each stage runs to its end in turn. With one, they take turns a
 * slice at a time, so that none can starve the others. */
#include "world/stream.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/dirty/lod.h"
#include "world/history/history.h"
#include "world/history/load.h"
#include "world/history/predict.h"
#include "world/history/saved.h"
#include "world/jobs/schedule.h"
#include "world/jobs/update.h"
#include "world/state/world.h"
#include "world/stream/announce.h"
#include "world/stream/block.h"
#include "world/stream/demand.h"
#include "world/stream/pressure.h"
#include "world/stream/tower.h"
#include "world/transaction.h"

/* The size of a slice, in steps of a few hundred nanoseconds. With a time budget, a slice of every
 * stage is what a call may overrun it by. Without one, larger slices publish fewer roots. */
enum { TIMED_STEPS = 256, UNTIMED_STEPS = 2048 };

/* Loading or evicting a chunk, with all that it marks, counts as this many steps. */
enum { STEPS_PER_CHUNK = 4 };

#define MAX_BUDGET ((uint64_t)1 << 52)

const char *ashlari_stream_read_options(const ashlar_stream_options *given,
                                        const ashlar_clock *clock,
                                        ashlar_stream_options *out_options) {
    if (!ASHLARI_READ_SIZED(ashlar_stream_options, out_options, given)) return ASHLARI_SIZE_FAULT;
    if (out_options->flight_budget == 0) out_options->flight_budget = 4 << 20;
    if (out_options->flight_budget > MAX_BUDGET) out_options->flight_budget = MAX_BUDGET;
    if (out_options->essential_percent == 0) out_options->essential_percent = 25;
    if (out_options->retry_delay == 0) out_options->retry_delay = 4;
    if (out_options->essential_percent > 90) return "essential_percent is above 90";
    if (!ashlari_is_time_budget(clock, out_options->max_seconds))
        return "max_seconds is negative or not finite, or the world has no clock";
    return out_options->retry_delay > 1 << 16 ? "retry_delay is above 65536" : NULL;
}

ashlari_stream *ashlari_stream_create(ashlari_heap *heap, const ashlar_stream_options *options,
                                      uint32_t span) {
    ashlari_stream *stream = ashlari_allocate_zeroed(heap, sizeof *stream);
    if (!stream) return NULL;
    stream->options = *options;
    const uint64_t room = (uint64_t)heap->budget / 4 * 3;
    if (options->memory_budget == 0 || options->memory_budget > room)
        stream->options.memory_budget = room;
    stream->blocks = ashlari_table_make(heap, sizeof(ashlari_resident_block));
    stream->residents = ashlari_table_make(heap, sizeof(ashlari_resident));
    stream->requests = ashlari_table_make(heap, sizeof(ashlari_request));
    stream->towers = ashlari_table_make(heap, sizeof(ashlari_tower));
    stream->mean_load_bytes = 4096;
    /* A step takes longer for wide meshes, since marking one looks at all of its chunks. */
    stream->slice_steps =
        options->max_seconds > 0 ? TIMED_STEPS / (span / ASHLAR_CHUNK_SIZE) : UNTIMED_STEPS;
    return stream;
}

void ashlari_stream_destroy(ashlari_stream *stream) {
    if (!stream) return;
    (void)ashlari_table_visit(&stream->blocks, NULL, ashlari_block_clear, stream);
    ashlari_history_clear(&stream->history);
    ashlari_table_clear(&stream->towers);
    ashlari_table_clear(&stream->requests);
    ashlari_table_clear(&stream->residents);
    ashlari_table_clear(&stream->blocks);
    ashlari_free(stream->residents.heap, stream, sizeof *stream);
}

ashlar_status ashlari_stream_begin_covering(ashlar_world *world, ashlar_edit **out_edit) {
    ASHLARI_TRY(ashlari_edit_begin_internal(world, ASHLAR_EDIT_PIECEMEAL, out_edit));
    (*out_edit)->state->by_stream = true;
    world->stream->streamed.count = 0;
    return ASHLAR_OK;
}

/* The stages. Each has a function that says how much work it has, and one that does a slice. */

static uint64_t count_sweeps(const ashlar_world *world) {
    return world->stream->sweep.is_under_way;
}

static ashlar_status sweep_some(ashlar_world *world, uint32_t steps) {
    ashlari_demand_sweep(world, steps);
    return ASHLAR_OK;
}

static uint64_t count_outdated_queues(const ashlar_world *world) {
    uint64_t count = ashlari_queue_is_outdated(&world->stream->retries);
    count += ashlari_queue_is_outdated(&world->stream->loads);
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++)
        count += ashlari_queue_is_outdated(&world->schedule.lanes[lane].queue);
    return count;
}

static ashlar_status sort_queues(ashlar_world *world, uint32_t steps) {
    ashlari_stream *stream = world->stream;
    ashlari_link *link;
    for (uint32_t i = 0; i < steps && (link = ashlari_queue_take_outdated(&stream->retries)); i++)
        ashlari_resident_requeue(world, ASHLARI_ITEM_OF(ashlari_resident, link, link));
    for (uint32_t i = 0; i < steps && (link = ashlari_queue_take_outdated(&stream->loads));
         i += STEPS_PER_CHUNK)
        ashlari_block_rank_loads(world, ASHLARI_ITEM_OF(ashlari_resident_block, in_loads, link));
    ashlari_schedule_rerank(world, steps);
    return ASHLAR_OK;
}

static uint64_t count_lod_reviews(const ashlar_world *world) {
    return ashlari_lod_can_review(world);
}

static uint64_t count_announcements(const ashlar_world *world) {
    return ashlari_can_announce(world) ? world->stream->announcements.count : 0;
}

static uint64_t count_pressure_checks(const ashlar_world *world) {
    return world->stream->must_check_pressure;
}

static ashlar_status check_pressure(ashlar_world *world, uint32_t steps) {
    world->stream->must_check_pressure = !ashlari_pressure_relieve(world, steps);
    return ASHLAR_OK;
}

/* A chunk that only a prediction had written in a background returns to that background. */
static ashlar_status evict(ashlar_edit *edit, const ashlari_resident_block *block,
                           uint64_t chunks) {
    const int32_t *at = block->entry.chunk;
    const ashlari_tree *predicted = &edit->root->predictions.chunks;
    edit->state->unloads = true;
    ASHLARI_EACH_IN_MASK (chunk, at, chunks & ashlari_tree_read_block(predicted, at).present) {
        const ashlar_box single = ashlari_box_at(chunk);
        ASHLARI_TRY(
            ashlari_tree_get(predicted, chunk) == ASHLARI_WAS_ABSENT
                ? ashlari_edit_fail_on(edit, ashlari_edit_undo_predicted_chunks(edit, &single))
                : ashlar_edit_unload(edit, &single));
        chunks &= ~ashlari_block_bit(chunk);
    }
    if (edit->root->settings.has_light)
        ASHLARI_TRY(ashlari_edit_fail_on(
            edit, ashlari_tower_remember(edit->world, edit->root, at, chunks)));
    return ashlari_edit_fail_on(edit, ashlari_edit_evict(edit, at, chunks));
}

/* Lists up to `count` chunks from the first blocks of `arrivals` or `evictions`. */
static void list_chunks(ashlari_stream *stream, const ashlari_queue *queue, uint32_t count) {
    ashlari_streamed *list = &stream->streamed;
    const bool loads = queue == &stream->arrivals;
    list->count = 0;
    for (ashlari_link *link = ashlari_queue_first(queue);
         link && count > 0 && list->count < ASHLARI_MAX_STREAMED_BLOCKS;
         link = ashlari_link_next(link)) {
        ashlari_resident_block *block =
            loads ? ASHLARI_ITEM_OF(ashlari_resident_block, in_arrivals, link)
                  : ASHLARI_ITEM_OF(ashlari_resident_block, in_evictions, link);
        uint64_t chunks = loads ? block->arrived : ashlari_block_evictable(block);
        uint32_t listed = ashlari_count_bits(chunks);
        for (; listed > count; listed--) chunks &= chunks - 1;
        count -= listed;
        list->items[list->count].block = block;
        list->items[list->count++].chunks = chunks;
    }
}

/* A sweep that is under way may be about to find the listed chunks wanted again. */
static void review_listed(ashlar_world *world) {
    ashlari_streamed *list = &world->stream->streamed;
    for (uint32_t i = 0; i < list->count; i++) {
        ashlari_demand_review(world, list->items[i].block);
        list->items[i].chunks &= ashlari_block_evictable(list->items[i].block);
    }
}

/* Loads or evicts up to `count` chunks in one edit. */
static ashlar_status commit_chunks(ashlar_world *world, const ashlari_queue *queue,
                                   uint32_t count) {
    ashlari_stream *stream = world->stream;
    const ashlari_streamed *list = &stream->streamed;
    const bool loads = queue == &stream->arrivals;
    ashlar_edit *edit;
    /* This may commit receipts, which can change the queues. */
    ASHLARI_TRY(ashlari_edit_begin_internal(world, ASHLAR_EDIT_PIECEMEAL, &edit));
    edit->state->by_stream = true;
    list_chunks(stream, queue, count);
    if (!loads && stream->sweep.is_under_way) review_listed(world);
    for (uint32_t i = 0; i < list->count && ashlari_edit_check(edit) == ASHLAR_OK; i++)
        (void)(loads ? ashlari_edit_load_arrivals : evict)(edit, list->items[i].block,
                                                           list->items[i].chunks);
    ASHLARI_TRY(ashlar_edit_commit(edit, NULL, NULL));
    for (uint32_t i = 0; i < list->count; i++) {
        ashlari_resident_block *block = list->items[i].block;
        if (loads) ashlari_block_drop_arrivals(stream, block, list->items[i].chunks);
        ashlari_block_refresh(world, block);
        ashlari_residents_requeue_in(world, block, list->items[i].chunks);
    }
    return ASHLAR_OK;
}

/* Each edit copies paths through the tree. Where memory is short, a smaller one may still fit. */
static ashlar_status commit_what_fits(ashlar_world *world, const ashlari_queue *queue,
                                      uint32_t steps) {
    for (uint32_t count = (steps + STEPS_PER_CHUNK - 1) / STEPS_PER_CHUNK;; count /= 2) {
        const ashlar_status status = commit_chunks(world, queue, count);
        if (status == ASHLAR_OK || count == 1) return status;
    }
}

static uint64_t count_evictions(const ashlar_world *world) {
    return world->stream->evictions.count;
}

static ashlar_status evict_some(ashlar_world *world, uint32_t steps) {
    return commit_what_fits(world, &world->stream->evictions, steps);
}

static uint64_t count_arrivals(const ashlar_world *world) {
    return world->stream->arrivals.count;
}

static ashlar_status load_some(ashlar_world *world, uint32_t steps) {
    return commit_what_fits(world, &world->stream->arrivals, steps);
}

static uint64_t count_sky_reviews(const ashlar_world *world) {
    return world->stream->sky_reviews.count;
}

static uint64_t count_unused_covers(const ashlar_world *world) {
    return world->stream->unused_covers.count;
}

static ashlar_status uncover_some(ashlar_world *world, uint32_t steps) {
    ashlar_edit *edit;
    ASHLARI_TRY(ashlari_stream_begin_covering(world, &edit));
    edit->state->unloads = true;
    (void)ashlari_edit_fail_on(edit, ashlari_towers_uncover(world, edit->root, steps));
    return ashlar_edit_commit(edit, NULL, NULL);
}

typedef struct stage {
    uint64_t (*count_work)(const ashlar_world *world);
    ashlar_status (*do_slice)(ashlar_world *world, uint32_t steps);
} stage;

/* Towers are reviewed twice, since one is freed only once it has no covers. */
static const stage stages[] = {{count_sweeps, sweep_some},
                               {count_outdated_queues, sort_queues},
                               {count_lod_reviews, ashlari_lod_review_some},
                               {count_announcements, ashlari_announce},
                               {count_pressure_checks, check_pressure},
                               {count_evictions, evict_some},
                               {count_arrivals, load_some},
                               {count_sky_reviews, ashlari_towers_review},
                               {count_unused_covers, uncover_some},
                               {count_sky_reviews, ashlari_towers_review}};

enum { STAGE_COUNT = sizeof stages / sizeof stages[0] };

uint64_t ashlari_stream_backlog(const ashlar_world *world) {
    const ashlari_interests *interests = &world->interests;
    uint64_t backlog =
        interests->moved || interests->have_new_zones || world->stream->sweep.has_failed;
    for (size_t i = 0; i < STAGE_COUNT; i++) backlog += stages[i].count_work(world);
    return backlog;
}

/* A stage that fails is not tried again. The others go on, since they may free what it lacked. */
static ashlar_status run_stages(ashlar_world *world, const ashlari_deadline *deadline) {
    const bool is_timed = deadline->clock != NULL;
    ashlar_status first_failure = ASHLAR_OK;
    uint32_t failed = 0;
    /* The first turn is always whole. With dependencies all are, since a sweep holds announcements
     * up, and the turn in which it ends may be their only one before the next. */
    bool may_stop = false;
    bool has_worked;
    do {
        has_worked = false;
        for (uint32_t i = 0; i < STAGE_COUNT; i++) {
            while (!(failed >> i & 1) && stages[i].count_work(world) > 0) {
                if (may_stop && has_worked && ashlari_deadline_has_passed(deadline))
                    return first_failure;
                const ashlar_status status = stages[i].do_slice(world, world->stream->slice_steps);
                if (status != ASHLAR_OK) failed |= 1U << i;
                if (first_failure == ASHLAR_OK) first_failure = status;
                has_worked = true;
                if (is_timed) break;
            }
        }
        may_stop = !world->derive.dependent;
    } while (is_timed && has_worked && !ashlari_deadline_has_passed(deadline));
    return first_failure;
}

static void follow_moves(ashlar_world *world) {
    if (!world->interests.moved) return;
    world->interests.moved = false;
    ashlari_interests_locate_viewers(&world->interests);
    ashlari_queue_outdate(&world->stream->loads, UINT64_MAX);
    ashlari_queue_outdate(&world->stream->loaded, UINT64_MAX);
    ashlari_schedule_outdate_ranks(&world->schedule);
}

ashlar_status ashlar_world_stream(ashlar_world *world) {
    ASHLARI_TRY(ashlari_world_check_streams(world));
    ashlari_stream *stream = world->stream;
    const ashlari_deadline deadline =
        ashlari_deadline_in(&world->derive.clock, stream->options.max_seconds);
    stream->calls++;
    ashlari_history_trim(world);
    const ashlar_status collected = ashlari_collect_receipts(world);
    ashlari_queue_outdate(&stream->retries, ashlari_bit(stream->calls % 64));
    follow_moves(world);
    ashlari_demand_begin_sweep(world);
    /* Shedding waits for the evictions that the last call had no time for, which may be enough. */
    stream->must_check_pressure = !deadline.clock || stream->evictions.count == 0;
    stream->sweep.has_just_failed = false;
    ashlar_status status = run_stages(world, &deadline);
    if (stream->sweep.has_just_failed) status = ASHLAR_ERROR_MEMORY;
    stream->must_check_pressure = false;
    ashlari_table_shrink(&stream->blocks);
    ashlari_table_shrink(&stream->residents);
    ashlari_table_shrink(&stream->requests);
    ashlari_table_shrink(&stream->towers);
    return collected != ASHLAR_OK ? collected : status;
}
