/* The scheduler: what is dirty, and in which order it is rebuilt. For the writer's thread only.
 *
 * It keeps dirty flags for each chunk, and rebuilds them in batches that are published atomically.
 *
 * - A dirty chunk has a *task*, which says which kinds of derived data are outdated.
 * - The tasks that one edit marks form a *group*, and groups that share a task merge. Groups wait
 *   in a priority queue (group.h). A tick's tasks form a group for each connected part.
 * - When its first job is taken, a group becomes a *batch* (batch.h). The batch pins the current
 *   root, and all its jobs read that. Marks that come later start a new group.
 * - When its last job is finished, the batch's results go into one new root (publish.h).
 *
 * A task can so be a *member* of several batches at once, and those are published in the order in
 * which they began. So no root shows half of an edit, and no older result replaces a newer one.
 * dependencies.h explains how kinds that read other kinds fit in.
 *
 * There are two *lanes*, each with its own tasks and queue, so that no group, batch or job has
 * kinds of both. Navmesh tiles are in the slow lane, where every edit counts as a tick.
 *
 * Queueing allocates nothing once a task exists, so work that fails can always be queued again. */
#ifndef ASHLARI_WORLD_JOBS_SCHEDULE_H
#define ASHLARI_WORLD_JOBS_SCHEDULE_H

#include "world/state/tasks.h"

void ashlari_schedule_init(ashlar_world *world, bool strict);

/* Marks one kind of a chunk dirty. Marks take effect with the next commit, or are rolled back. */
ashlar_status ashlari_schedule_mark(ashlari_schedule *schedule, const int32_t chunk[3],
                                    uint32_t kind, uint8_t causes);
void ashlari_schedule_commit(ashlar_world *world);
void ashlari_schedule_roll_back(ashlari_schedule *schedule);

/* Before the commit of a tick: makes one part of all its marks among `chunks`. */
void ashlari_schedule_join_parts(ashlari_schedule *schedule, const ashlar_box *chunks);

/* Notes that `kinds` of `chunk` are current, and that no job that is out may replace them. */
void ashlari_schedule_supersede(ashlari_schedule *schedule, const int32_t chunk[3],
                                ashlari_kinds kinds);

/* Drops the work on `kinds` of `chunk`, which are no longer wanted, unless an edit waits for it. */
void ashlari_schedule_drop(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds);

/* Whether the work that `kinds` of a chunk wait for is queued, rather than parked or out as jobs.
 * If it is part of a tick, this moves it to the front of its rank. Edits keep their order. */
bool ashlari_schedule_hurry(ashlar_world *world, const int32_t chunk[3], ashlari_kinds kinds);

/* After a viewer has moved, the first notes that the streaming work is out of order. The second
 * sorts up to `count` groups of each lane by distance again. */
void ashlari_schedule_outdate_ranks(ashlari_schedule *schedule);
void ashlari_schedule_rerank(ashlar_world *world, uint32_t count);

typedef ashlari_kinds ashlari_kinds_at(const ashlar_world *world, const int32_t chunk[3]);

/* Calls `ask` for `chunk`, but takes the answer for a wide kind from the lowest chunk of its span.
 */
ashlari_kinds ashlari_kinds_over(ashlari_kinds_at *ask, const ashlar_world *world,
                                 const int32_t chunk[3]);

/* The kinds that wait for a rebuild at `chunk`, or in a wide result that holds it. */
ashlari_kinds ashlari_dirty_kinds(const ashlar_world *world, const int32_t chunk[3]);

#endif
