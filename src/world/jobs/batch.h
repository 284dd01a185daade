/* The life of a wave: starting, giving out its members, and landing or being queued again. */
#ifndef ASHLARI_WORLD_JOBS_BATCH_H
#define ASHLARI_WORLD_JOBS_BATCH_H

#include "world/jobs/schedule.h"

/* The wave with the most urgent job among `ranks`, or NULL. It may start one. */
ashlar_status ashlari_wave_choose(ashlar_world *world, uint64_t ranks, ashlari_wave **out_wave);

/* The member that a wave with jobs to give would give next. */
ashlari_member *ashlari_wave_next_member(ashlari_wave *wave);

/* Notes that this member now has its job. */
void ashlari_wave_give(ashlar_world *world, ashlari_wave *wave);

/* Takes back a member whose job, of priority `rank`, was cancelled. */
void ashlari_wave_take_back(ashlar_world *world, ashlari_member *member, uint32_t rank);

/* Notes that a member's job is done, and lands every wave that then can. */
ashlar_status ashlari_wave_complete(ashlar_world *world, ashlari_member *member,
                                    ashlar_ending *out_ending);

/* Queues the work of a wave again, and that of all that must land after it. Their jobs end so. */
void ashlari_wave_abort(ashlar_world *world, ashlari_wave *wave, ashlar_ending ending);

/* For the world's end. Jobs that are out are cancelled, and live on by themselves. */
void ashlari_waves_destroy(ashlar_world *world);

#endif
