#include "world/jobs/schedule.h"

#include "world/derive/wide.h"
#include "world/jobs/batch.h"
#include "world/jobs/group.h"
#include "world/state/world.h"

/* The slow lane is owed one job in each round once it has gone so many without any. */
enum { MAX_STARVED_ROUNDS = 16 };

void ashlari_schedule_init(ashlar_world *world, bool strict) {
    ashlari_schedule *schedule = &world->schedule;
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++)
        schedule->lanes[lane].tasks = ashlari_table_make(world->heap, sizeof(ashlari_task));
    schedule->slow_kinds = world->derive.slow;
    schedule->strict = strict;
}

ashlar_status ashlari_schedule_mark(ashlari_schedule *schedule, const int32_t chunk[3],
                                    uint32_t kind, uint8_t causes) {
    ASHLARI_ASSERT(kind < ASHLARI_KIND_COUNT && ashlari_is_chunk(chunk));
    const ashlari_kinds kinds = 1U << kind;
    const uint32_t lane = ashlari_lane_of(schedule, kind);
    /* Nobody sees slow results side by side, so none need wait for a distant one. */
    if (lane == ASHLARI_SLOW_LANE && causes & ASHLARI_ATOMIC_CAUSES) causes = ASHLARI_FOR_TICK;
    ashlari_task *task = ashlari_table_obtain(&schedule->lanes[lane].tasks, chunk);
    if (!task) return ASHLAR_ERROR_MEMORY;
    task->lane = (uint8_t)lane;
    if (!task->fresh) {
        *(schedule->fresh ? &schedule->last_fresh->next_fresh : &schedule->fresh) = task;
        schedule->last_fresh = task;
        task->next_fresh = NULL;
        task->fresh_unloaded = task->fresh_required = 0;
        task->fresh_causes = 0;
    }
    task->fresh |= kinds;
    if (!(causes & ASHLARI_IF_READ_CHANGES)) task->fresh_required |= kinds;
    if (causes & ASHLARI_FOR_UNLOAD) task->fresh_unloaded |= kinds;
    task->fresh_causes |= causes & (ASHLARI_ATOMIC_CAUSES | ASHLARI_FOR_STREAM);
    return ASHLAR_OK;
}

void ashlari_schedule_join_parts(ashlari_schedule *schedule, const ashlar_box *chunks) {
    if (ashlari_box_is_empty(chunks)) return;
    for (ashlari_task *task = schedule->fresh; task; task = task->next_fresh) {
        if (task->lane == ASHLARI_MAIN_LANE && task->fresh_causes & ASHLARI_FOR_TICK &&
            ashlari_box_contains(chunks, task->entry.chunk))
            task->fresh_causes |= ASHLARI_FOR_EDIT;
    }
}

void ashlari_schedule_roll_back(ashlari_schedule *schedule) {
    while (schedule->fresh) {
        ashlari_task *task = schedule->fresh;
        schedule->fresh = task->next_fresh;
        task->fresh = 0;
        ashlari_task_prune(schedule, task);
    }
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++)
        ashlari_table_shrink(&schedule->lanes[lane].tasks);
}

/* Under the strict policy a batch is lost as soon as one of its inputs changes. */
static void abort_outdated(ashlar_world *world, const ashlari_task *task) {
    for (const ashlari_member *member = task->members; member; member = member->later) {
        if (!(member->kinds & task->fresh)) continue;
        ashlari_batch_abort(world, member->batch, ASHLAR_ENDING_STALE);
        return;
    }
}

/* Keeps the batches under way from publishing `kinds` of a task. */
static void withdraw_from_batches(const ashlari_task *task, ashlari_kinds kinds,
                                  ashlar_ending why) {
    if (!kinds) return;
    for (ashlari_member *member = task->members; member; member = member->later) {
        member->withdrawn |= kinds;
        member->withdrawn_as = (uint8_t)why;
    }
}

/* Merges a task's group with those of the same tick that lie `step` chunks from it, diagonally too.
 * It looks at half of them, and the others look at it. */
static void join_neighbors(ashlar_world *world, ashlari_task *task, int32_t step) {
    const int32_t *own = task->entry.chunk;
    for (int32_t i = 0; i < 13; i++) {
        const int32_t at[3] = {own[0] + (i % 3 - 1) * step, own[1] + (i / 3 % 3 - 1) * step,
                               own[2] + (i / 9 - 1) * step};
        const ashlari_task *other = ashlari_task_find(&world->schedule, task->lane, at);
        if (other && other->fresh && other->fresh_causes & ASHLARI_FOR_TICK)
            ashlari_groups_merge(task->leader, other->leader);
    }
}

/* Groups a tick's tasks into connected components, by union-find. */
static void join_touching(ashlar_world *world) {
    const ashlari_derive_options *derive = &world->derive;
    for (ashlari_task *task = world->schedule.fresh; task; task = task->next_fresh) {
        if (!(task->fresh_causes & ASHLARI_FOR_TICK)) continue;
        uint32_t shifts = 0;
        ASHLARI_EACH_KIND (kind, task->fresh)
            shifts |= 1U << ashlari_layout_of(derive, kind).span_shift;
        for (; shifts; shifts &= shifts - 1)
            join_neighbors(world, task, 1 << ashlari_lowest_bit(shifts));
        ashlari_group_rank(world, task->leader);
    }
}

/* Edits that take all the time there is must not keep the slow lane from ever running. */
static void end_round(ashlari_schedule *schedule) {
    if (!schedule->gave_main_job) return;
    schedule->gave_main_job = false;
    if (schedule->lanes[ASHLARI_SLOW_LANE].queue.count == 0) schedule->starved_rounds = 0;
    schedule->owes_slow_job = schedule->starved_rounds == MAX_STARVED_ROUNDS;
    schedule->starved_rounds += !schedule->owes_slow_job;
}

void ashlari_schedule_commit(ashlar_world *world) {
    ashlari_schedule *schedule = &world->schedule;
    if (!schedule->fresh) return;
    const double now = ashlari_clock_read(&world->derive.clock);
    ashlari_task *edited = NULL;
    uint32_t causes = 0;
    for (ashlari_task *task = schedule->fresh; task; task = task->next_fresh) {
        const bool joins = task->fresh_causes & (ASHLARI_FOR_EDIT | ASHLARI_FOR_LOD);
        withdraw_from_batches(task, task->fresh_unloaded, ASHLAR_ENDING_HALO_INCOMPLETE);
        const ashlari_kinds required = (task->queued & ~task->optional) | task->fresh_required;
        ashlari_task_queue(world, task, task->fresh, task->fresh_causes, now,
                           joins ? edited : NULL);
        task->optional = task->queued & ~required;
        if (joins) edited = task;
        if (schedule->strict) abort_outdated(world, task);
        causes |= task->fresh_causes;
    }
    if (causes & ASHLARI_FOR_TICK) join_touching(world);
    if (causes & (ASHLARI_FOR_EDIT | ASHLARI_FOR_TICK)) end_round(schedule);
    for (; schedule->fresh; schedule->fresh = schedule->fresh->next_fresh)
        schedule->fresh->fresh = 0;
}

void ashlari_schedule_supersede(ashlari_schedule *schedule, const int32_t chunk[3],
                                ashlari_kinds kinds) {
    for (uint32_t lane = 0; lane < ASHLARI_LANE_COUNT; lane++) {
        ashlari_task *task = ashlari_task_find(schedule, lane, chunk);
        if (!task) continue;
        for (ashlari_member *member = task->members; member; member = member->later)
            member->kinds &= ~kinds;
        ashlari_task_dequeue(schedule, task, kinds);
    }
}

void ashlari_schedule_drop(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds) {
    for (uint32_t lane = 0; kinds && lane < ASHLARI_LANE_COUNT; lane++) {
        ashlari_task *task = ashlari_task_find(&world->schedule, lane, chunk);
        if (!task) continue;
        withdraw_from_batches(task, kinds & ashlari_kinds_wanted_throughout(&world->derive),
                              ASHLAR_ENDING_CANCELLED);
        for (ashlari_member *member = task->members; member; member = member->later) {
            if (!ashlari_work_is_atomic(&member->batch->work)) member->kinds &= ~kinds;
        }
        if (task->leader && !ashlari_work_is_atomic(&task->leader->work))
            ashlari_task_dequeue_alone(world, task, kinds);
    }
}

/* The earliest batch of a task that has jobs to give, or else its group if that has any of `kinds`.
 */
static ashlari_work *next_work_of(const ashlari_task *task, ashlari_kinds kinds) {
    for (ashlari_member *member = task->members; member; member = member->later) {
        if (member->batch->work.link.queue) return &member->batch->work;
    }
    return task->queued & kinds ? &task->leader->work : NULL;
}

bool ashlari_schedule_hurry(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds) {
    const ashlari_derive_options *derive = &world->derive;
    ASHLARI_EACH_KIND (kind, kinds & ashlari_dirty_kinds(world, chunk)) {
        const uint32_t lane = ashlari_lane_of(&world->schedule, kind);
        ashlari_queue *queue = &world->schedule.lanes[lane].queue;
        int32_t origin[3];
        ashlari_layout_origin(ashlari_layout_of(derive, kind), chunk, origin);
        const ashlari_task *task = ashlari_task_find(&world->schedule, lane, origin);
        ASHLARI_ASSERT(task);
        ashlari_work *work = next_work_of(task, 1U << kind);
        if (!work || work->link.queue != queue) continue;
        if (work->causes & ASHLARI_FOR_TICK)
            ashlari_queue_push_front(queue, &work->link, work->link.rank);
        return true;
    }
    return false;
}

void ashlari_schedule_outdate_ranks(ashlari_schedule *schedule) {
    const uint64_t distances = ashlari_bit(ASHLARI_DISTANCE_RANKS) - 1;
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++) {
        ashlari_queue_outdate(&schedule->lanes[lane].queue,
                              distances << ASHLARI_RANK_CORE_STREAM |
                                  distances << ASHLARI_RANK_RENDER_STREAM);
    }
}

void ashlari_schedule_rerank(ashlar_world *world, uint32_t count) {
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++) {
        ashlari_queue *queue = &world->schedule.lanes[lane].queue;
        ashlari_link *link;
        for (uint32_t i = 0; i < count && (link = ashlari_queue_take_outdated(queue)); i++) {
            ashlari_work *work = ASHLARI_ITEM_OF(ashlari_work, link, link);
            if (work->is_batch) {
                ashlari_queue_push(queue, link, ASHLARI_RANK_CORE_STREAM);
            } else {
                ashlari_group_rerank(world, ASHLARI_ITEM_OF(ashlari_task, work, work));
            }
        }
    }
}

ashlari_kinds ashlari_kinds_over(ashlari_kinds_at *ask, const ashlar_world *world,
                                 const int32_t chunk[3]) {
    const ashlari_derive_options *derive = &world->derive;
    ashlari_kinds kinds = ask(world, chunk);
    ASHLARI_EACH_ARTIFACT (artifact, derive->artifacts) {
        if (ashlari_layout_begins_at(derive->layouts[artifact], chunk)) continue;
        int32_t origin[3];
        ashlari_layout_origin(derive->layouts[artifact], chunk, origin);
        const ashlari_kinds wide = derive->kinds_of[artifact];
        kinds = (kinds & ~wide) | (ask(world, origin) & wide);
    }
    return kinds;
}

static ashlari_kinds dirty_at(const ashlar_world *world, const int32_t chunk[3]) {
    ashlari_kinds kinds = 0;
    for (uint32_t lane = 0; lane < ASHLARI_LANE_COUNT; lane++)
        kinds |= ashlari_task_dirty_kinds(ashlari_task_find(&world->schedule, lane, chunk));
    return kinds;
}

ashlari_kinds ashlari_dirty_kinds(const ashlar_world *world, const int32_t chunk[3]) {
    return ashlari_kinds_over(dirty_at, world, chunk);
}
