/* Validating the scheduler. See base/validate.h. */
#ifndef ASHLARI_WORLD_JOBS_VALIDATE_H
#define ASHLARI_WORLD_JOBS_VALIDATE_H

#include "base/validate.h"

#include <ashlar/world.h>

/* Checks tasks, groups, batches, jobs and their queues, and that the dependencies of all that is
 * wanted are wanted too. Call it on the writer's thread, between public calls. */
ashlari_fault ashlari_schedule_validate(const ashlar_world *world);

#endif
