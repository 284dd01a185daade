/* Tasks and their groups. */
#include "world/jobs/schedule.h"

#include "mesh/lod/lod.h"
#include "world/jobs/batch.h"
#include "world/state/world.h"

/* An edit of up to this many chunks is a dig, and goes ahead of all streaming. */
enum { SMALL_EDIT = 64 };

ashlar_status ashlari_schedule_mark(ashlari_schedule *schedule, const int32_t chunk[3],
                                    ashlari_kinds kinds, uint8_t causes) {
    ashlari_task *task = ashlari_table_obtain(&schedule->tasks, chunk);
    if (!task) return ASHLAR_ERROR_MEMORY;
    if (!task->fresh) {
        *(schedule->fresh ? &schedule->last_fresh->next_fresh : &schedule->fresh) = task;
        schedule->last_fresh = task;
        task->next_fresh = NULL;
        task->fresh_causes = 0;
    }
    task->fresh |= kinds;
    task->fresh_causes |= causes;
    return ASHLAR_OK;
}

void ashlari_task_prune(ashlari_schedule *schedule, ashlari_task *task) {
    if (!task->leader && !task->members && !task->fresh)
        ashlari_table_remove(&schedule->tasks, task);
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

static uint32_t rank_of(const ashlar_world *world, const ashlari_task *leader) {
    const bool core =
        leader->group_kinds & ~ASHLARI_RENDER_KINDS || ashlari_is_kept(world, leader->entry.chunk);
    const bool is_dig = leader->work.causes & ASHLARI_FOR_EDIT && leader->size <= SMALL_EDIT;
    if (leader->work.causes & ASHLARI_SHOWN_WHOLE)
        return core || is_dig ? ASHLARI_RANK_EDIT : ASHLARI_RANK_LARGE_EDIT;
    if (leader->work.causes == 0) return ASHLARI_RANK_WITHDRAWAL;
    return (core ? ASHLARI_RANK_CORE_STREAM : ASHLARI_RANK_RENDER_STREAM) +
           ashlari_interests_distance_rank(&world->interests, leader->entry.chunk);
}

void ashlari_group_rank(ashlar_world *world, ashlari_task *leader) {
    const uint32_t rank = rank_of(world, leader);
    ashlari_link *link = &leader->work.link;
    if (link->queue != &world->schedule.queue || link->rank != rank)
        ashlari_queue_push(&world->schedule.queue, link, rank);
}

/* The smaller group joins the larger, so that no task changes its leader often. */
static void merge_groups(ashlari_task *a, ashlari_task *b) {
    if (a == b) return;
    ashlari_task *large = a->size >= b->size ? a : b;
    ashlari_task *small = large == a ? b : a;
    ashlari_link_remove(&small->work.link);
    large->work.causes |= small->work.causes;
    large->group_kinds |= small->group_kinds;
    large->size += small->size;
    large->live += small->live;
    large->checked = large;
    ashlari_task *last = small;
    for (; last->next_in_group; last = last->next_in_group) last->leader = large;
    last->leader = large;
    last->next_in_group = large->next_in_group;
    large->next_in_group = small;
}

void ashlari_task_queue(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds,
                        uint8_t causes, double since, ashlari_task *with) {
    if (!task->leader) {
        task->leader = task->checked = task;
        task->next_in_group = NULL;
        task->work = (ashlari_work){0};
        task->group_kinds = task->live = 0;
        task->size = 1;
    }
    if (!task->queued || since < task->since) task->since = since;
    task->leader->live += !task->queued;
    world->schedule.jobs_left += !task->queued;
    task->queued |= kinds;
    task->leader->group_kinds |= kinds;
    task->leader->work.causes |= causes;
    if (with) merge_groups(with->leader, task->leader);
    ashlari_group_rank(world, task->leader);
}

/* Under the strict policy a wave is lost as soon as one of its inputs changes. */
static void abort_outdated(ashlar_world *world, const ashlari_task *task) {
    for (const ashlari_member *member = task->members; member; member = member->later) {
        if (!(member->kinds & task->fresh)) continue;
        ashlari_wave_abort(world, member->wave, ASHLAR_ENDING_STALE);
        return;
    }
}

/* A mesh that came back late would be out of step with its neighbours, or go again at once. */
static void keep_meshes_out(const ashlari_task *task, ashlar_ending why) {
    for (ashlari_member *member = task->members; member; member = member->later)
        member->withdrawn = why;
}

void ashlari_schedule_commit(ashlar_world *world) {
    ashlari_schedule *schedule = &world->schedule;
    const double now = schedule->fresh ? ashlari_clock_read(&world->derive.clock) : 0;
    ashlari_task *edited = NULL;
    while (schedule->fresh) {
        ashlari_task *task = schedule->fresh;
        schedule->fresh = task->next_fresh;
        const uint8_t causes = task->fresh_causes & (ASHLARI_SHOWN_WHOLE | ASHLARI_FOR_STREAM);
        const bool joins = causes & ASHLARI_SHOWN_WHOLE;
        if (task->fresh_causes & ASHLARI_FOR_UNLOAD)
            keep_meshes_out(task, ASHLAR_ENDING_HALO_INCOMPLETE);
        ashlari_task_queue(world, task, task->fresh, causes, now, joins ? edited : NULL);
        if (joins) edited = task;
        if (schedule->strict) abort_outdated(world, task);
        task->fresh = 0;
    }
}

static void dissolve_group(ashlari_schedule *schedule, ashlari_task *leader) {
    ashlari_link_remove(&leader->work.link);
    for (ashlari_task *task = leader, *next; task; task = next) {
        next = task->next_in_group;
        task->leader = NULL;
        ashlari_task_prune(schedule, task);
    }
}

/* It may free the task. */
static void dequeue(ashlari_schedule *schedule, ashlari_task *task, ashlari_kinds kinds) {
    if (!task->queued) return;
    task->queued &= ~kinds;
    if (task->queued) return;
    schedule->jobs_left--;
    if (--task->leader->live == 0) dissolve_group(schedule, task->leader);
    ashlari_table_shrink(&schedule->tasks);
}

void ashlari_schedule_supersede(ashlari_schedule *schedule, const int32_t chunk[3],
                                ashlari_kinds kinds) {
    ashlari_task *task = ashlari_table_find(&schedule->tasks, chunk);
    if (!task) return;
    for (ashlari_member *member = task->members; member; member = member->later)
        member->kinds &= ~kinds;
    dequeue(schedule, task, kinds);
}

void ashlari_schedule_drop(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds) {
    ashlari_task *task = kinds ? ashlari_table_find(&world->schedule.tasks, chunk) : NULL;
    if (!task) return;
    if (kinds & ASHLARI_RENDER_KINDS) keep_meshes_out(task, ASHLAR_ENDING_CANCELLED);
    for (ashlari_member *member = task->members; member; member = member->later) {
        if (!(member->wave->work.causes & ASHLARI_SHOWN_WHOLE)) member->kinds &= ~kinds;
    }
    if (!task->leader || task->leader->work.causes & ASHLARI_SHOWN_WHOLE) return;
    /* Only edits and swaps make groups of more than one. */
    task->group_kinds &= ~kinds;
    ashlari_group_rank(world, task->leader);
    dequeue(&world->schedule, task, kinds);
}

ashlari_kinds ashlari_task_dirty_kinds(const ashlari_task *task) {
    if (!task) return 0;
    ashlari_kinds kinds = task->queued;
    for (const ashlari_member *member = task->members; member; member = member->later)
        kinds |= member->kinds;
    return kinds;
}

void ashlari_schedule_rank_again(ashlar_world *world) {
    const uint64_t distances = ashlari_bit(ASHLARI_DISTANCE_RANKS) - 1;
    ashlari_queue moved = {0};
    ashlari_queue_drain(
        &world->schedule.queue,
        distances << ASHLARI_RANK_CORE_STREAM | distances << ASHLARI_RANK_RENDER_STREAM, &moved);
    for (ashlari_link *link; (link = ashlari_queue_first(&moved)) != NULL;) {
        ashlari_work *work = ASHLARI_ITEM_OF(ashlari_work, link, link);
        if (work->is_wave) {
            ashlari_queue_push(&world->schedule.queue, link, ASHLARI_RANK_CORE_STREAM);
        } else {
            ashlari_group_rank(world, ASHLARI_ITEM_OF(ashlari_task, work, work));
        }
    }
}

ashlari_kinds ashlari_kinds_over(ashlari_kinds_at *ask, const ashlar_world *world,
                                 const int32_t chunk[3]) {
    const ashlar_box span = ashlari_span_around(&world->derive.mesh, chunk);
    return (ask(world, chunk) & ~ASHLARI_RENDER_KINDS) |
           (ask(world, span.min) & ASHLARI_RENDER_KINDS);
}

static ashlari_kinds dirty_at(const ashlar_world *world, const int32_t chunk[3]) {
    return ashlari_task_dirty_kinds(ashlari_table_find(&world->schedule.tasks, chunk));
}

ashlari_kinds ashlari_dirty_kinds(const ashlar_world *world, const int32_t chunk[3]) {
    return ashlari_kinds_over(dirty_at, world, chunk);
}
