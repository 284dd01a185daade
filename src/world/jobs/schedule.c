#include "world/jobs/schedule.h"

#include "world/derive/wide.h"
#include "world/jobs/batch.h"
#include "world/jobs/group.h"
#include "world/state/world.h"

ashlar_status ashlari_schedule_mark(ashlari_schedule *schedule, const int32_t chunk[3],
                                    ashlari_kinds kinds, uint8_t causes) {
    ASHLARI_ASSERT(kinds != 0 && ashlari_is_chunk(chunk));
    ashlari_task *task = ashlari_table_obtain(&schedule->tasks, chunk);
    if (!task) return ASHLAR_ERROR_MEMORY;
    if (!task->fresh) {
        *(schedule->fresh ? &schedule->last_fresh->next_fresh : &schedule->fresh) = task;
        schedule->last_fresh = task;
        task->next_fresh = NULL;
        task->fresh_unloaded = 0;
        task->fresh_causes = 0;
    }
    task->fresh |= kinds;
    if (causes & ASHLARI_FOR_UNLOAD) task->fresh_unloaded |= kinds;
    task->fresh_causes |= causes & (ASHLARI_ATOMIC_CAUSES | ASHLARI_FOR_STREAM);
    return ASHLAR_OK;
}

void ashlari_schedule_roll_back(ashlari_schedule *schedule) {
    while (schedule->fresh) {
        ashlari_task *task = schedule->fresh;
        schedule->fresh = task->next_fresh;
        task->fresh = 0;
        ashlari_task_prune(schedule, task);
    }
    ashlari_table_shrink(&schedule->tasks);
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

void ashlari_schedule_commit(ashlar_world *world) {
    ashlari_schedule *schedule = &world->schedule;
    const double now = schedule->fresh ? ashlari_clock_read(&world->derive.clock) : 0;
    ashlari_task *edited = NULL;
    while (schedule->fresh) {
        ashlari_task *task = schedule->fresh;
        schedule->fresh = task->next_fresh;
        const bool joins = task->fresh_causes & ASHLARI_ATOMIC_CAUSES;
        withdraw_from_batches(task, task->fresh_unloaded, ASHLAR_ENDING_HALO_INCOMPLETE);
        ashlari_task_queue(world, task, task->fresh, task->fresh_causes, now,
                           joins ? edited : NULL);
        if (joins) edited = task;
        if (schedule->strict) abort_outdated(world, task);
        task->fresh = 0;
    }
}

void ashlari_schedule_supersede(ashlari_schedule *schedule, const int32_t chunk[3],
                                ashlari_kinds kinds) {
    ashlari_task *task = ashlari_table_find(&schedule->tasks, chunk);
    if (!task) return;
    for (ashlari_member *member = task->members; member; member = member->later)
        member->kinds &= ~kinds;
    ashlari_task_dequeue(schedule, task, kinds);
}

void ashlari_schedule_drop(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds) {
    ashlari_task *task = kinds ? ashlari_table_find(&world->schedule.tasks, chunk) : NULL;
    if (!task) return;
    withdraw_from_batches(task, kinds & ashlari_kinds_wanted_throughout(&world->derive),
                          ASHLAR_ENDING_CANCELLED);
    for (ashlari_member *member = task->members; member; member = member->later) {
        if (!ashlari_work_is_atomic(&member->batch->work)) member->kinds &= ~kinds;
    }
    if (task->leader && !ashlari_work_is_atomic(&task->leader->work))
        ashlari_task_dequeue_alone(world, task, kinds);
}

void ashlari_schedule_rerank(ashlar_world *world) {
    const uint64_t distances = ashlari_bit(ASHLARI_DISTANCE_RANKS) - 1;
    ashlari_queue moved = {0};
    ashlari_queue_drain(
        &world->schedule.queue,
        distances << ASHLARI_RANK_CORE_STREAM | distances << ASHLARI_RANK_RENDER_STREAM, &moved);
    for (ashlari_link *link; (link = ashlari_queue_first(&moved)) != NULL;) {
        ashlari_work *work = ASHLARI_ITEM_OF(ashlari_work, link, link);
        if (work->is_batch) {
            ashlari_queue_push(&world->schedule.queue, link, ASHLARI_RANK_CORE_STREAM);
        } else {
            ashlari_group_rank(world, ASHLARI_ITEM_OF(ashlari_task, work, work));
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
    return ashlari_task_dirty_kinds(ashlari_table_find(&world->schedule.tasks, chunk));
}

ashlari_kinds ashlari_dirty_kinds(const ashlar_world *world, const int32_t chunk[3]) {
    return ashlari_kinds_over(dirty_at, world, chunk);
}
