#include "world/jobs/group.h"

#include "world/state/world.h"

/* An edit of up to this many chunks, such as a player's dig, goes ahead of all streaming. */
enum { SMALL_EDIT = 64 };

void ashlari_task_prune(ashlari_schedule *schedule, ashlari_task *task) {
    if (task->leader || task->members || task->fresh) return;
    ASHLARI_ASSERT(!task->queued && !task->needed && !task->work.link.queue);
    ashlari_link_remove(&task->in_ages);
    ashlari_table_remove(&schedule->lanes[task->lane].tasks, task);
}

static uint32_t distance_of(const ashlar_world *world, const ashlari_task *task) {
    return ashlari_interests_distance_rank(&world->interests, task->entry.chunk);
}

static void come_nearer(ashlari_task *leader, uint32_t distance) {
    if (distance < leader->distance) leader->distance = distance;
}

static bool is_core(const ashlar_world *world, const ashlari_task *leader) {
    return leader->group_kinds & world->derive.core || ashlari_is_kept(world, leader->entry.chunk);
}

static uint32_t stream_rank_of(const ashlar_world *world, const ashlari_task *task) {
    if (task->lane == ASHLARI_SLOW_LANE) return ASHLARI_RANK_SLOW_STREAM;
    /* A chunk's mesh goes ahead of the chunk's own slow work. */
    return is_core(world, task) ||
                   ashlari_task_find(&world->schedule, ASHLARI_SLOW_LANE, task->entry.chunk)
               ? ASHLARI_RANK_CORE_STREAM
               : ASHLARI_RANK_RENDER_STREAM;
}

static uint32_t rank_of(const ashlar_world *world, const ashlari_task *leader) {
    const uint8_t causes = leader->work.causes;
    if (causes == 0) return ASHLARI_RANK_WITHDRAWAL;
    if (!ashlari_work_is_atomic(&leader->work))
        return stream_rank_of(world, leader) + distance_of(world, leader);
    if (causes & ASHLARI_FOR_EDIT && leader->size <= SMALL_EDIT) return ASHLARI_RANK_EDIT;
    if (causes & ASHLARI_FOR_TICK && !(causes & ASHLARI_FOR_EDIT && is_core(world, leader)))
        return ASHLARI_RANK_TICK + leader->distance;
    return is_core(world, leader) ? ASHLARI_RANK_EDIT : ASHLARI_RANK_LARGE_EDIT;
}

void ashlari_group_rank(ashlar_world *world, ashlari_task *leader) {
    ASHLARI_ASSERT(leader->leader == leader && leader->live > 0);
    const uint32_t rank = rank_of(world, leader);
    ashlari_link *link = &leader->work.link;
    ashlari_queue *queue = ashlari_queue_for(&world->schedule, &leader->work);
    if (link->queue != queue || link->rank != rank) ashlari_queue_push(queue, link, rank);
}

void ashlari_group_rerank(ashlar_world *world, ashlari_task *leader) {
    leader->distance = ASHLARI_DISTANCE_RANKS - 1;
    const bool is_tick = leader->work.causes & ASHLARI_FOR_TICK;
    for (const ashlari_task *task = leader; is_tick && task; task = task->next_in_group)
        come_nearer(leader, distance_of(world, task));
    ashlari_group_rank(world, leader);
}

void ashlari_groups_merge(ashlari_task *a, ashlari_task *b) {
    ASHLARI_ASSERT(a->leader == a && b->leader == b && a->lane == b->lane);
    if (a == b) return;
    ashlari_task *large = a->size >= b->size ? a : b;
    ashlari_task *small = large == a ? b : a;
    ashlari_link_remove(&small->work.link);
    large->work.causes |= small->work.causes;
    ASHLARI_ASSERT(ashlari_work_is_atomic(&large->work));
    large->group_kinds |= small->group_kinds;
    come_nearer(large, small->distance);
    large->size += small->size;
    large->live += small->live;
    large->checked = large;
    ashlari_task *last = small;
    for (; last->next_in_group; last = last->next_in_group) last->leader = large;
    last->leader = large;
    last->next_in_group = large->next_in_group;
    large->next_in_group = small;
}

static void list_by_age(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds) {
    const uint32_t rank = !(kinds & world->derive.with_safety);
    if (!task->in_ages.queue) task->first_since = task->since;
    if (!task->in_ages.queue || rank < task->in_ages.rank)
        ashlari_queue_push(&world->schedule.ages, &task->in_ages, rank);
}

void ashlari_task_queue(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds,
                        uint8_t causes, double since, ashlari_task *with) {
    ASHLARI_ASSERT(kinds != 0 && !(causes & ASHLARI_FOR_UNLOAD));
    if (!task->leader) {
        task->leader = task->checked = task;
        task->next_in_group = NULL;
        task->work = (ashlari_work){.lane = task->lane};
        task->distance = ASHLARI_DISTANCE_RANKS - 1;
        task->group_kinds = task->live = 0;
        task->size = 1;
    }
    if (!task->queued || since < task->since) task->since = since;
    if (world->derive.clock.now) list_by_age(world, task, kinds);
    task->leader->live += !task->queued;
    world->schedule.jobs_left += !task->queued;
    task->queued |= kinds;
    task->optional &= ~kinds;
    task->leader->group_kinds |= kinds;
    task->leader->work.causes |= causes;
    if (causes & ASHLARI_FOR_TICK) come_nearer(task->leader, distance_of(world, task));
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
    task->optional &= ~kinds;
    if (task->queued) return;
    ASHLARI_ASSERT(schedule->jobs_left > 0 && task->leader->live > 0);
    schedule->jobs_left--;
    ashlari_table *tasks = &schedule->lanes[task->lane].tasks;
    if (--task->leader->live == 0) dissolve_group(schedule, task->leader);
    ashlari_table_shrink(tasks);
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
