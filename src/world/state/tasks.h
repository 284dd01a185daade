/* The records of the scheduler. world/jobs/schedule.h explains how they work together. */
#ifndef ASHLARI_WORLD_STATE_TASKS_H
#define ASHLARI_WORLD_STATE_TASKS_H

#include "base/queue.h"
#include "grid/tree/table.h"
#include "world/derive/kinds.h"

#include <ashlar/job.h>

typedef struct ashlari_task ashlari_task;
typedef struct ashlari_batch ashlari_batch;

/* Why a chunk was marked. Work that only removes results has no cause. */
enum {
    ASHLARI_FOR_EDIT = 1,
    ASHLARI_FOR_STREAM = 2,
    ASHLARI_FOR_LOD = 4,    /* A change of LOD. It is never as urgent as a small edit. */
    ASHLARI_FOR_UNLOAD = 8, /* A drawn result has been withdrawn, and no job may bring it back. */
    ASHLARI_FOR_TICK = 16, /* An edit whose results need only be published with those they touch. */
    ASHLARI_IF_READ_CHANGES = 32, /* Not a cause: only results that it reads are outdated. */
    /* Tasks that are marked for these causes form groups, each of which is published in one root.
     */
    ASHLARI_ATOMIC_CAUSES = ASHLARI_FOR_EDIT | ASHLARI_FOR_LOD | ASHLARI_FOR_TICK
};

/* Kinds with ASHLARI_IS_SLOW are scheduled in one lane, and all others in the other. */
enum { ASHLARI_MAIN_LANE, ASHLARI_SLOW_LANE, ASHLARI_LANE_COUNT };

/* The priorities of a lane's queue, the most urgent first. Each for streaming or ticks is the first
 * of ASHLARI_DISTANCE_RANKS, which rise with the distance from the nearest viewer. */
enum {
    ASHLARI_RANK_WITHDRAWAL = 0,
    ASHLARI_RANK_EDIT = 1,
    ASHLARI_RANK_CORE_STREAM = 2,
    ASHLARI_RANK_TICK = ASHLARI_RANK_CORE_STREAM,
    ASHLARI_RANK_LARGE_EDIT = 32,
    ASHLARI_RANK_RENDER_STREAM = 33,
    ASHLARI_RANK_SLOW_STREAM = ASHLARI_RANK_RENDER_STREAM, /* In the slow lane. */
    ASHLARI_DISTANCE_RANKS = 30
};

/* A group or a batch, as the queue sees it. */
typedef struct ashlari_work {
    ashlari_link link;
    bool is_batch;
    uint8_t lane;
    uint8_t causes;
    uint8_t waits; /* How often a group has waited for a dependency that was being built. */
} ashlari_work;

/* One task's part in one batch. It takes a job for each stage in which it has kinds, other than
 * one that it leaves to the leader of its cluster. */
typedef struct ashlari_member {
    ashlari_task *task;
    ashlari_batch *batch;
    struct ashlari_member *later;    /* Of the same task, in the next batch. */
    struct ashlari_member *returned; /* The next whose job was handed back. */
    struct ashlari_member *next_in_cluster;
    ashlar_job *job; /* While the host has it. */
    double since;    /* When the first change that it shows was made. */
    ashlari_kinds kinds;
    /* Kinds that have been unwanted or unloaded since the batch began. They are not published. */
    ashlari_kinds withdrawn;
    ashlari_kinds optional; /* Those to build only if a result that they read changes. */
    uint8_t withdrawn_as;   /* The ::ashlar_ending that says which of the two. */
    uint8_t stages;         /* A bit for each in which it has a job. */
    bool is_borrowed;       /* Its task was outside the group, which needed it as a dependency. */
    bool is_clustered;      /* It is in a cluster. See world/jobs/cluster.h. */
    bool leads_cluster;
    /* The rest is what its finished jobs have brought. */
    uint8_t stages_done;
    uint8_t outcome; /* An ::ashlar_ending, or 0 before the first. */
    ashlari_kinds attempted;
    ashlari_results results;
} ashlari_member;

/* Notes how a build of `kinds` has gone. One with nothing wanted leaves the outcome as it is, and a
 * missing input overrides it. */
static inline void ashlari_member_note_outcome(ashlari_member *member, ashlari_kinds kinds,
                                               ashlar_ending outcome) {
    if (!member->attempted || (kinds && outcome != ASHLAR_ENDING_PUBLISHED))
        member->outcome = (uint8_t)outcome;
    member->attempted |= kinds;
}

/* A chunk with dirty results in one lane. */
struct ashlari_task {
    ashlari_entry entry;
    ashlari_kinds queued;   /* Dirty, and in no batch yet. */
    ashlari_kinds optional; /* Those of them that had no mark but ASHLARI_IF_READ_CHANGES. */
    /* What the commit under way has marked. */
    ashlari_kinds fresh;
    ashlari_kinds fresh_required;
    ashlari_kinds fresh_unloaded;
    uint8_t fresh_causes;
    uint8_t lane;
    double since;            /* When the oldest of the queued changes was made. */
    ashlari_member *members; /* The earliest first. */
    ashlari_link in_ages;    /* In a world with a clock. */
    double first_since;      /* No `since` of it, or of its members, is earlier. */
    ashlari_task *next_fresh;
    ashlari_task *leader; /* The first task of its group, or NULL outside a group. */
    ashlari_task *next_in_group;
    ashlari_kinds needed; /* Only while a group starts: see world/jobs/dependencies.h. */
    /* The rest describes a group, and is valid in its leader. */
    ashlari_kinds group_kinds;
    ashlari_work work;
    uint32_t distance; /* For a tick: the lowest distance rank of its tasks. */
    uint32_t size;
    uint32_t live; /* Tasks with anything queued. Publishing a bundle can empty the others. */
    ashlari_task *checked; /* Where the search for earlier batches goes on. */
};

struct ashlari_batch {
    ashlari_work work;
    ashlari_link ending; /* In the list of those to publish, or to abort. */
    /* The root that its jobs read, with the results of its earlier stages added. NULL once no job
     * needs it. */
    const ashlar_snapshot *pinned;
    uint32_t count;
    uint32_t taken; /* The next member to get a job in this stage, or `count`. */
    uint32_t job_count;
    uint32_t finished;        /* Jobs, of all stages. */
    uint32_t stage_end;       /* This stage is over when so many are finished. */
    uint32_t blocked_members; /* Those whose task is in an earlier batch too. */
    uint8_t stage;
    uint8_t wait_rank;     /* The rank of `parked` in which groups wait for this batch. */
    bool has_dependencies; /* Some build reads results from `pinned`. */
    bool has_clusters;
    ashlari_member *returned;
    ashlari_member members[];
};

/* One stage of one member, on its way through the host. */
struct ashlar_job {
    /* For the writer. */
    ashlar_world *world;    /* NULL once that is destroyed. */
    ashlari_member *member; /* NULL once its batch is aborted. */
    ashlari_link out;       /* In `jobs_out` until the job is finished. */
    ashlar_ending aborted_as;
    /* Fixed once it is taken. */
    ashlari_heap *heap;
    ashlari_derive_options derive;
    ashlar_job_info info;
    ashlari_kinds kinds; /* Those that were wanted when it was taken. */
    /* Its batch's root, unless it has a halo. It holds a reference only after an abort. */
    const ashlar_snapshot *root;
    struct ashlari_cluster *cluster; /* If its member leads one, and this is the first stage. */
    /* For the thread that runs it. */
    ashlari_atomic cancelled;
    ashlar_halo *halo;
    ashlari_kinds to_build;
    ashlar_ending outcome; /* How it ends if nothing interferes. */
    bool ran;
    ashlar_status status;
    float seconds[ASHLARI_KIND_COUNT];
    ashlari_results results;
};

typedef struct ashlari_lane {
    ashlari_table tasks;
    ashlari_queue queue; /* Groups, and batches with jobs to give. */
} ashlari_lane;

typedef struct ashlari_schedule {
    ashlari_lane lanes[ASHLARI_LANE_COUNT];
    ashlari_kinds slow_kinds;
    ashlari_task *fresh; /* The tasks that the commit under way has marked, in order. */
    ashlari_task *last_fresh;
    /* Groups that wait for a batch to end: any batch in rank 0, else one with that `wait_rank`. */
    ashlari_queue parked;
    ashlari_queue jobs_out; /* By priority. */
    ashlari_queue ready;    /* Batches that are about to be published. */
    /* Every task, so that the metrics find the oldest change without a look at each. Rank 0 has
     * those that have had a kind with safety overlays, and rank 1 the rest by `first_since`. */
    ashlari_queue ages;
    uint64_t jobs_left; /* Unfinished jobs of batches, and one for each queued task. */
    uint64_t batch_count;
    struct ashlari_head_start *head_start; /* Or NULL. See world/jobs/batch.h. */
    uint8_t last_wait_rank;
    /* A round is the time from one edit to the next, if the main lane gave any job in it. */
    bool gave_main_job;     /* In this round. */
    uint8_t starved_rounds; /* Since the slow lane last had a turn that it was not owed. */
    bool owes_slow_job;
    bool strict; /* ASHLAR_POLICY_STRICT. */
} ashlari_schedule;

static inline uint32_t ashlari_lane_of(const ashlari_schedule *schedule, uint32_t kind) {
    return schedule->slow_kinds >> kind & 1 ? ASHLARI_SLOW_LANE : ASHLARI_MAIN_LANE;
}

/* NULL if nothing of that lane is dirty at `chunk`. */
static inline ashlari_task *ashlari_task_find(const ashlari_schedule *schedule, uint32_t lane,
                                              const int32_t chunk[3]) {
    const ashlari_table *tasks = &schedule->lanes[lane].tasks;
    return tasks->count > 0 ? ashlari_table_find(tasks, chunk) : NULL;
}

/* The queue of a group's or a batch's lane. */
static inline ashlari_queue *ashlari_queue_for(ashlari_schedule *schedule,
                                               const ashlari_work *work) {
    return &schedule->lanes[work->lane].queue;
}

#endif
