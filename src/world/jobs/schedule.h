/* What is dirty, and in which order it is rebuilt. Writer only.
 *
 * A dirty chunk has a task. The tasks that an edit marks form a group, and groups that share a task
 * merge. When its first job is taken a group becomes a wave, which pins the current root, and later
 * marks start a new group. A task can so be a member of several waves, and they land in the order
 * in which they began. Together that shows every edit whole, and never an older result over a
 * newer.
 *
 * Only marking and starting a wave allocate, so work that fails can always be queued again. */
#ifndef ASHLARI_WORLD_JOBS_SCHEDULE_H
#define ASHLARI_WORLD_JOBS_SCHEDULE_H

#include "world/state/tasks.h"

/* Marks count from ashlari_schedule_commit() on. `causes` are of this one mark. */
ashlar_status ashlari_schedule_mark(ashlari_schedule *schedule, const int32_t chunk[3],
                                    ashlari_kinds kinds, uint8_t causes);
void ashlari_schedule_commit(ashlar_world *world);
void ashlari_schedule_roll_back(ashlari_schedule *schedule);

/* Queues `kinds` of a task, in the group of `with` if that is not NULL. */
void ashlari_task_queue(ashlar_world *world, ashlari_task *task, ashlari_kinds kinds,
                        uint8_t causes, double since, ashlari_task *with);

/* Puts a group where it belongs in the queue. */
void ashlari_group_rank(ashlar_world *world, ashlari_task *leader);

/* Notes that `kinds` of `chunk` are current, and that no job that is out may replace them. */
void ashlari_schedule_supersede(ashlari_schedule *schedule, const int32_t chunk[3],
                                ashlari_kinds kinds);

/* Forgets the work on `kinds` of `chunk`, which are no longer wanted, unless an edit waits for it.
 */
void ashlari_schedule_drop(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds);

/* Frees a task that is in no group and no wave. */
void ashlari_task_prune(ashlari_schedule *schedule, ashlari_task *task);

/* The kinds that are queued or in a wave. `task` may be NULL. */
ashlari_kinds ashlari_task_dirty_kinds(const ashlari_task *task);

/* After a viewer has moved. */
void ashlari_schedule_rank_again(ashlar_world *world);

typedef ashlari_kinds ashlari_kinds_at(const ashlar_world *world, const int32_t chunk[3]);

/* Asks about `chunk`. For a mesh it asks about the lowest chunk of the span, which stands for all.
 */
ashlari_kinds ashlari_kinds_over(ashlari_kinds_at *ask, const ashlar_world *world,
                                 const int32_t chunk[3]);

/* The kinds that wait for a rebuild at `chunk`, or in the wide mesh that holds it. */
ashlari_kinds ashlari_dirty_kinds(const ashlar_world *world, const int32_t chunk[3]);

#endif
