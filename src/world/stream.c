/* ashlar_world_stream(), as a series of *stages*. It updates each block's demand from the viewers
 * and tickets, chooses LODs, announces to the scheduler which artifacts are now wanted, and then
 * commits evictions and arrivals.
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
#include "world/jobs/schedule.h"
#include "world/jobs/update.h"
#include "world/state/world.h"
#include "world/stream/announce.h"
#include "world/stream/block.h"
#include "world/stream/demand.h"
#include "world/stream/pressure.h"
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

ashlari_stream *ashlari_stream_create(ashlari_heap *heap, const ashlar_stream_options *options) {
    ashlari_stream *stream = ashlari_allocate_zeroed(heap, sizeof *stream);
    if (!stream) return NULL;
    stream->options = *options;
    const uint64_t room = (uint64_t)heap->budget / 4 * 3;
    if (options->memory_budget == 0 || options->memory_budget > room)
        stream->options.memory_budget = room;
    stream->blocks = ashlari_table_make(heap, sizeof(ashlari_resident_block));
    stream->residents = ashlari_table_make(heap, sizeof(ashlari_resident));
    stream->requests = ashlari_table_make(heap, sizeof(ashlari_request));
    stream->mean_load_bytes = 4096;
    stream->slice_steps = options->max_seconds > 0 ? TIMED_STEPS : UNTIMED_STEPS;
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
    ashlari_table_clear(&stream->blocks);
    ashlari_free(stream->residents.heap, stream, sizeof *stream);
}

/* The stages. Each has a function that says how much work it has, and one that does a slice. */

static uint64_t count_sweeps(const ashlar_world *world) {
    return world->stream->sweep.is_under_way;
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

static ashlar_status begin_edit(ashlar_world *world, ashlar_edit **out_edit) {
    ASHLARI_TRY(ashlari_edit_begin_internal(world, ASHLAR_EDIT_PIECEMEAL, out_edit));
    (*out_edit)->state->by_stream = true;
    return ASHLAR_OK;
}

/* A chunk that only a prediction had written in a background returns to that background. */
static void evict(ashlar_edit *edit, const int32_t block[3], uint64_t chunks) {
    const ashlari_tree *predicted = &edit->root->predictions.chunks;
    ASHLARI_EACH_IN_MASK(chunk, block, chunks & ashlari_tree_read_block(predicted, block).present) {
        if (ashlari_edit_check(edit) != ASHLAR_OK) return;
        if (ashlari_tree_get(predicted, chunk) != ASHLARI_WAS_ABSENT) continue;
        const ashlar_box single = ashlari_box_at(chunk);
        (void)ashlari_edit_fail_on(edit, ashlari_edit_undo_predicted_chunks(edit, &single));
        chunks &= ~ashlari_block_bit(chunk);
    }
    while (chunks) {
        const ashlar_box box = ashlari_block_take_box(block, &chunks);
        (void)ashlar_edit_unload(edit, &box);
    }
}

/* The first block that has chunks to evict. A sweep that is under way may be about to find them
 * wanted, so it is reviewed first. */
static ashlari_resident_block *next_to_evict(ashlar_world *world, size_t *steps) {
    ashlari_queue *evictions = &world->stream->evictions;
    for (ashlari_link *link; *steps > 0 && (link = ashlari_queue_first(evictions)) != NULL;
         --*steps) {
        ashlari_resident_block *block = ASHLARI_ITEM_OF(ashlari_resident_block, in_evictions, link);
        if (world->stream->sweep.is_under_way) ashlari_demand_review(world, block);
        if (link->queue) return block;
    }
    return NULL;
}

/* Evicts up to `count` chunks in one edit. */
static ashlar_status commit_evictions(ashlar_world *world, size_t count) {
    ashlar_edit *edit;
    ASHLARI_TRY(begin_edit(world, &edit));
    edit->state->unloads = true;
    ashlari_queue evicted = {0};
    for (ashlari_resident_block *block; (block = next_to_evict(world, &count)) != NULL;) {
        uint64_t chunks = ashlari_block_evictable(block);
        while (ashlari_count_bits(chunks) > count) chunks &= chunks - 1;
        count -= ashlari_count_bits(chunks);
        evict(edit, block->entry.chunk, chunks);
        ashlari_queue_push(&evicted, &block->in_evictions, 0);
    }
    const ashlar_status status = ashlar_edit_commit(edit, NULL, NULL);
    for (ashlari_link *link; (link = ashlari_queue_first(&evicted)) != NULL;) {
        ashlari_resident_block *block = ASHLARI_ITEM_OF(ashlari_resident_block, in_evictions, link);
        const uint64_t was_loaded = block->loaded;
        ashlari_link_remove(link);
        ashlari_block_refresh(world, block);
        ashlari_residents_requeue_in(world, block, was_loaded & ~block->loaded);
    }
    return status;
}

/* Loads up to `count` chunks in one edit. */
static ashlar_status commit_arrivals(ashlar_world *world, size_t count) {
    ashlar_edit *edit;
    ASHLARI_TRY(begin_edit(world, &edit));
    size_t added = 0;
    for (ashlari_link *link = ashlari_queue_first(&world->stream->arrivals);
         link && added < count && ashlari_edit_check(edit) == ASHLAR_OK;
         added++, link = ashlari_link_next(link))
        (void)ashlari_edit_load_arrival(edit, ASHLARI_ITEM_OF(ashlari_resident, link, link));
    ASHLARI_TRY(ashlar_edit_commit(edit, NULL, NULL));
    ashlari_residents_conclude_arrivals(world, added);
    return ASHLAR_OK;
}

/* Each edit copies paths through the tree. Where memory is short, a smaller one may still fit. */
static ashlar_status commit_what_fits(ashlar_world *world, uint32_t steps,
                                      ashlar_status (*commit)(ashlar_world *, size_t)) {
    for (size_t count = (steps + STEPS_PER_CHUNK - 1) / STEPS_PER_CHUNK;; count /= 2) {
        const ashlar_status status = commit(world, count);
        if (status == ASHLAR_OK || count == 1) return status;
    }
}

static uint64_t count_evictions(const ashlar_world *world) {
    return world->stream->evictions.count;
}

static ashlar_status evict_some(ashlar_world *world, uint32_t steps) {
    return commit_what_fits(world, steps, commit_evictions);
}

static uint64_t count_arrivals(const ashlar_world *world) {
    return world->stream->arrivals.count;
}

static ashlar_status load_some(ashlar_world *world, uint32_t steps) {
    return commit_what_fits(world, steps, commit_arrivals);
}

typedef struct stage {
    uint64_t (*count_work)(const ashlar_world *world);
    ashlar_status (*do_slice)(ashlar_world *world, uint32_t steps);
} stage;

static const stage stages[] = {{count_sweeps, ashlari_demand_sweep},
                               {count_outdated_queues, sort_queues},
                               {count_lod_reviews, ashlari_lod_review_some},
                               {count_announcements, ashlari_announce},
                               {count_pressure_checks, check_pressure},
                               {count_evictions, evict_some},
                               {count_arrivals, load_some}};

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
    bool has_worked;
    do {
        has_worked = false;
        for (uint32_t i = 0; i < STAGE_COUNT; i++) {
            while (!(failed >> i & 1) && stages[i].count_work(world) > 0) {
                const ashlar_status status = stages[i].do_slice(world, world->stream->slice_steps);
                if (status != ASHLAR_OK) failed |= 1U << i;
                if (first_failure == ASHLAR_OK) first_failure = status;
                has_worked = true;
                if (is_timed) break;
            }
        }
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
    const ashlar_status status = run_stages(world, &deadline);
    stream->must_check_pressure = false;
    ashlari_table_shrink(&stream->blocks);
    ashlari_table_shrink(&stream->residents);
    ashlari_table_shrink(&stream->requests);
    return collected != ASHLAR_OK ? collected : status;
}
