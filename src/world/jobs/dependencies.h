/* Making sure that a batch has the results which its builds read.
 *
 * A build must read results that were derived from the very cells that it reads itself. A result
 * that is not dirty when the batch pins its root is such a one. For each that is dirty:
 *
 * - If it is queued for an edit, that edit's group merges with this one, since both are atomic.
 * - If it is queued by itself, as in streaming, the batch *borrows* its task, and builds it too.
 * - If another batch is building it, a streaming group waits for that. An edit does not wait, but
 *   borrows the task and builds the result again, and so does a group that has waited too often.
 *
 * The batch then runs in stages, in topological order. Between two stages it adds its results to a
 * private fork of its root, for the next stage to read. All stages are published together.
 *
 * A result that an edit outdates only through its dependencies is *optional*: it is not built if
 * the part of them that it reads comes out as it was (a build system's early cutoff). That needs
 * the published result to fit the published dependencies, so none is optional while an earlier
 * batch has its task. */
#ifndef ASHLARI_WORLD_JOBS_DEPENDENCIES_H
#define ASHLARI_WORLD_JOBS_DEPENDENCIES_H

#include "base/array.h"
#include "world/state/tasks.h"

/* Finds the dirty results that a group reads, directly or not, and has not queued itself. Each is
 * added to `needed` of its task, and those tasks are listed in `tasks`, an empty array of pointers.
 *
 * If `out_can_start` is false, the group has been merged or parked instead. Whatever happens, the
 * caller ends with ashlari_dependencies_forget(). */
ashlar_status ashlari_dependencies_gather(ashlar_world *world, ashlari_task *leader,
                                          ashlari_array *tasks, bool *out_can_start);

void ashlari_dependencies_forget(ashlari_array *tasks);

/* Parks a group until `batch` ends, and lends the batch the group's priority if that is higher. */
void ashlari_group_wait(ashlari_schedule *schedule, ashlari_task *leader, ashlari_batch *batch);

/* Adds the results of the stage that has just ended to the batch's root, and drops the optional
 * work of the next that has proved needless. That may be all the work that was left. */
ashlar_status ashlari_dependencies_stage(ashlar_world *world, ashlari_batch *batch);

#endif
