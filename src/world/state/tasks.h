/* The records of the scheduler. world/jobs/schedule.h explains how they work together. */
#ifndef ASHLARI_WORLD_STATE_TASKS_H
#define ASHLARI_WORLD_STATE_TASKS_H

#include "base/queue.h"
#include "grid/tree/table.h"
#include "world/derive/kinds.h"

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

#endif
