#include "world/jobs/group.h"

#include "world/state/world.h"

/* An edit of up to this many chunks, such as a player's dig, goes ahead of all streaming. */
enum { SMALL_EDIT = 64 };

void ashlari_task_prune(ashlari_schedule *schedule, ashlari_task *task) {
    if (task->leader || task->members || task->fresh) return;
    ASHLARI_ASSERT(!task->queued && !task->needed && !task->work.link.queue);
    ashlari_table_remove(&schedule->tasks, task);
}

static uint32_t rank_of(const ashlar_world *world, const ashlari_task *leader) {
    const bool core =
        leader->group_kinds & world->derive.core || ashlari_is_kept(world, leader->entry.chunk);
    const bool is_small = leader->work.causes & ASHLARI_FOR_EDIT && leader->size <= SMALL_EDIT;
    if (ashlari_work_is_atomic(&leader->work))
        return core || is_small ? ASHLARI_RANK_EDIT : ASHLARI_RANK_LARGE_EDIT;
    if (leader->work.causes == 0) return ASHLARI_RANK_WITHDRAWAL;
    return (core ? ASHLARI_RANK_CORE_STREAM : ASHLARI_RANK_RENDER_STREAM) +
           ashlari_interests_distance_rank(&world->interests, leader->entry.chunk);
}

void ashlari_group_rank(ashlar_world *world, ashlari_task *leader) {
    ASHLARI_ASSERT(leader->leader == leader && leader->live > 0);
    const uint32_t rank = rank_of(world, leader);
    ashlari_link *link = &leader->work.link;
    if (link->queue != &world->schedule.queue || link->rank != rank)
        ashlari_queue_push(&world->schedule.queue, link, rank);
}

void ashlari_groups_merge(ashlari_task *a, ashlari_task *b) {
    ASHLARI_ASSERT(a->leader == a && b->leader == b);
    if (a == b) return;
    ashlari_task *large = a->size >= b->size ? a : b;
    ashlari_task *small = large == a ? b : a;
    ashlari_link_remove(&small->work.link);
    large->work.causes |= small->work.causes;
    ASHLARI_ASSERT(ashlari_work_is_atomic(&large->work));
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
    ASHLARI_ASSERT(kinds != 0 && !(causes & ASHLARI_FOR_UNLOAD));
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
    if (with) ashlari_groups_merge(with->leader, task->leader);
    ashlari_group_rank(world, task->leader);
}

static void dissolve_group(ashlari_schedule *schedule, ashlari_task *leader) {
    ashlari_link_remove(&leader->work.link);
    for (ashlari_task *task = leader, *next; task; task = next) {
        next = task->next_in_group;
        task->leader = NULL;
        ashlari_task_prune(schedule, task);
    }
}

void ashlari_task_dequeue(ashlari_schedule *schedule, ashlari_task *task, ashlari_kinds kinds) {
    if (!task->queued) return;
    task->queued &= ~kinds;
    if (task->queued) return;
    ASHLARI_ASSERT(schedule->jobs_left > 0 && task->leader->live > 0);
    schedule->jobs_left--;
    if (--task->leader->live == 0) dissolve_group(schedule, task->leader);
    ashlari_table_shrink(&schedule->tasks);
}

void ashlari_task_dequeue_alone(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds) {
    ASHLARI_ASSERT(task->leader == task && task->size == 1);
    task->group_kinds &= ~kinds;
    ashlari_group_rank(world, task);
    ashlari_task_dequeue(&world->schedule, task, kinds);
}

ashlari_kinds ashlari_task_dirty_kinds(const ashlari_task *task) {
    if (!task) return 0;
    ashlari_kinds kinds = task->queued;
    for (const ashlari_member *member = task->members; member; member = member->later)
        kinds |= member->kinds;
    return kinds;
}
