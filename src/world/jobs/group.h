/* Tasks, and the groups in which they wait for a batch. See world/jobs/schedule.h.
 *
 * A group is a linked list of tasks that all point at the first, its leader. Merging is union by
 * size. Only groups with an atomic cause have more than one task. */
#ifndef ASHLARI_WORLD_JOBS_GROUP_H
#define ASHLARI_WORLD_JOBS_GROUP_H

#include "world/state/tasks.h"

static inline bool ashlari_work_is_atomic(const ashlari_work *work) {
    return work->causes & ASHLARI_ATOMIC_CAUSES;
}

/* Queues `kinds` of a task, in the group of `with` if that is not NULL. */
void ashlari_task_queue(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds,
                        uint8_t causes, double since, ashlari_task *with);

/* Takes `kinds` of a task out of the queue. It may free the task. */
void ashlari_task_dequeue(ashlari_schedule *schedule, ashlari_task *task, ashlari_kinds kinds);

/* The same for a task that is a group by itself, which is ranked for the kinds that are left. */
void ashlari_task_dequeue_alone(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds);

/* Frees a task if it is in no group and no batch, and has no fresh mark. */
void ashlari_task_prune(ashlari_schedule *schedule, ashlari_task *task);

/* The kinds that are queued or in a batch. `task` may be NULL. */
ashlari_kinds ashlari_task_dirty_kinds(const ashlari_task *task);

/* Makes one group of two leaders' groups. The caller then ranks it. */
void ashlari_groups_merge(ashlari_task *a, ashlari_task *b);

/* Puts a group where it belongs in the queue. */
void ashlari_group_rank(ashlar_world *world, ashlari_task *leader);

/* The same, after a viewer has moved. */
void ashlari_group_rerank(ashlar_world *world, ashlari_task *leader);

#endif
