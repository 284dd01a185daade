/* Jobs as the host sees them: taking, running and finishing one. */
#ifndef ASHLARI_WORLD_JOBS_JOB_H
#define ASHLARI_WORLD_JOBS_JOB_H

#include <ashlar/job.h>

/* Finishes a job as cancelled. Unlike the public call, it works while an edit is open. */
void ashlari_job_give_up(ashlar_job *job);

#endif
