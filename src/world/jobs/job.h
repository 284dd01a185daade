/* One member of a wave, on its way through the host. */
#ifndef ASHLARI_WORLD_JOBS_JOB_H
#define ASHLARI_WORLD_JOBS_JOB_H

#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"

struct ashlar_job {
    /* The writer's. */
    ashlar_world *world;    /* NULL once that is destroyed. */
    ashlari_member *member; /* NULL once its wave is aborted. */
    ashlari_link out;       /* In a queue until the job is finished. */
    ashlar_ending aborted_as;
    /* Fixed. */
    ashlari_heap *heap;
    ashlari_derive_options derive;
    ashlar_job_info info;
    ashlari_kinds kinds; /* Those that were wanted when it was taken. */
    /* What to read if it has no halo: its wave's, and counted only once that is aborted. */
    const ashlar_snapshot *root;
    /* The runner's. */
    ashlari_atomic cancelled;
    ashlar_halo *halo;
    ashlari_kinds to_build;
    ashlar_ending outcome; /* If nothing comes between. */
    bool ran;
    ashlar_status status;
    float seconds[ASHLARI_KIND_COUNT];
    ashlari_results results;
};

/* Finishes a job as cancelled. Unlike the public call, it can while an edit is open. */
void ashlari_job_give_up(ashlar_job *job);

#endif
