/* Jobs as the host sees them: taking, running and finishing one. */
#ifndef ASHLARI_WORLD_JOBS_JOB_H
#define ASHLARI_WORLD_JOBS_JOB_H

#include <ashlar/job.h>
#include <stdbool.h>

/* As ashlar_world_take_job(). With `skips_slow`, it takes no job of the slow lane. */
ashlar_status ashlari_job_take(ashlar_world *world, bool skips_slow, ashlar_job **out_job);

/* Finishes a job as cancelled. Unlike the public call, it works while an edit is open. */
void ashlari_job_give_up(ashlar_job *job);

#endif
