/* What is dirty, and in which order it is rebuilt. Writer only.
 *
 * A dirty chunk has a task. The tasks that an edit marks form a group, and groups that share a task
 * merge. When its first job is taken a group becomes a wave, which pins the current root, and later
 * marks start a new group. A task can so be a member of several waves, and they land in the order
 * in which they began. Together that shows every edit whole, and never an older result over a
 * newer.
 *
 * Only marking and starting a wave allocate, so work that fails can always be queued again. */
#ifndef ASHLARI_WORLD_SCHEDULE_H
#define ASHLARI_WORLD_SCHEDULE_H

#include "base/queue.h"
#include "grid/table.h"
#include "world/landing.h"

#include <ashlar/job.h>

typedef struct ashlari_task ashlari_task;
typedef struct ashlari_wave ashlari_wave;

/* Why a chunk was marked. A withdrawal has none of the first three. */
enum {
    ASHLARI_FOR_EDIT = 1,
    ASHLARI_FOR_STREAM = 2,
    ASHLARI_FOR_SWAP = 4,   /* Of levels. It shows whole as an edit does, but is never a dig. */
    ASHLARI_FOR_UNLOAD = 8, /* Its mesh has been withdrawn, and none that is under way may show. */
    ASHLARI_SHOWN_WHOLE = ASHLARI_FOR_EDIT | ASHLARI_FOR_SWAP
};

/* The ranks of the queue. Those for streaming are followed by one for each distance. */
enum {
    ASHLARI_RANK_WITHDRAWAL = 0,
    ASHLARI_RANK_EDIT = 1,
    ASHLARI_RANK_CORE_STREAM = 2,
    ASHLARI_RANK_LARGE_EDIT = 32,
    ASHLARI_RANK_RENDER_STREAM = 33,
    ASHLARI_DISTANCE_RANKS = 30
};

/* A group or a wave, as the queue sees it. */
typedef struct ashlari_work {
    ashlari_link link;
    bool is_wave;
    uint8_t causes;
} ashlari_work;

typedef struct ashlari_member {
    ashlari_task *task;
    ashlari_wave *wave;
    struct ashlari_member *later;    /* Of the same task, in the next wave. */
    struct ashlari_member *returned; /* The next whose job was handed back. */
    ashlar_job *job;                 /* While it is out. */
    double since;                    /* When the first change that it shows was made. */
    ashlari_kinds kinds;
    ashlar_ending withdrawn; /* Why it has been without a mesh, which it then leaves so; or 0. */
    ashlar_ending outcome;   /* Of its job, once that is finished. The rest are set with it. */
    ashlari_kinds attempted;
    ashlari_results results;
} ashlari_member;

struct ashlari_task {
    ashlari_entry entry;
    ashlari_kinds queued; /* Changed since the last wave began. */
    ashlari_kinds fresh;  /* Marked by the commit under way. */
    uint8_t fresh_causes;
    double since;
    ashlari_member *members; /* The earliest first. */
    ashlari_task *next_fresh;
    ashlari_task *leader; /* NULL outside a group. */
    ashlari_task *next_in_group;
    /* The rest is the group's, and holds in its leader. */
    ashlari_work work;
    ashlari_kinds group_kinds;
    uint32_t size;
    uint32_t live; /* Tasks with anything queued; publishing by hand leaves others behind. */
    ashlari_task *checked; /* No task before this was in the way of a start when last looked at. */
};

struct ashlari_wave {
    ashlari_work work;
    ashlari_link ending;           /* In the list of those to land, or to abort. */
    const ashlar_snapshot *pinned; /* NULL once no more jobs will be made from it. */
    uint32_t count;
    uint32_t taken;
    uint32_t finished;
    uint32_t behind_others; /* Members with an earlier one that has not landed. */
    ashlari_member *returned;
    ashlari_member members[];
};

typedef struct ashlari_schedule {
    ashlari_table tasks;
    ashlari_task *fresh;
    ashlari_task *last_fresh;
    ashlari_queue queue;    /* Groups, and waves with jobs to give. */
    ashlari_queue parked;   /* Groups that wait for a wave to end. */
    ashlari_queue jobs_out; /* By priority. */
    ashlari_queue ready;    /* Waves that are about to land. */
    uint64_t jobs_left;
    uint64_t wave_count;
    bool strict;
} ashlari_schedule;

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

#endif
