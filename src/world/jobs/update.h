/* The budget and the counts of one update. ashlar_world_update() and the worker pool share them. */
#ifndef ASHLARI_WORLD_JOBS_UPDATE_H
#define ASHLARI_WORLD_JOBS_UPDATE_H

#include <ashlar/job.h>
#include <ashlar/world.h>
#include <stdbool.h>

/* The end of a call's time budget. */
typedef struct ashlari_deadline {
    const ashlar_clock *clock; /* NULL if it has none. */
    double time;
} ashlari_deadline;

/* Whether `seconds` is 0, or a time that `clock` can measure. */
bool ashlari_is_time_budget(const ashlar_clock *clock, double seconds);

/* The deadline that is `seconds` from now, or none for 0. */
ashlari_deadline ashlari_deadline_in(const ashlar_clock *clock, double seconds);
bool ashlari_deadline_has_passed(const ashlari_deadline *deadline);

typedef struct ashlari_update {
    ashlar_world *world;
    uint32_t jobs_allowed; /* Still to take. */
    ashlari_deadline deadline;
    bool has_goal;
    ashlar_box goal;     /* The chunks to make current. */
    uint32_t goal_kinds; /* The kinds that may still be dirty there, of those that it awaits. */
    int32_t awaited[3];  /* The one of them that was last found dirty. */
    uint32_t jobs_run;
    uint64_t meshes_before;
    ashlar_status status; /* The first failure. */
} ashlari_update;

/* Checks the arguments of a public call. */
ashlar_status ashlari_update_begin(ashlari_update *update, ashlar_world *world,
                                   const ashlar_update_options *options,
                                   ashlar_update_result *out_result);

/* Whether it has a goal, and no chunk of that is dirty. */
bool ashlari_update_meets_goal(ashlari_update *update);

/* Whether that goal was last found to lack a kind that is not slow. Until it has those, the update
 * neither takes nor runs a slow job. */
bool ashlari_update_skips_slow(const ashlari_update *update);

/* ashlari_schedule_hurry() for the chunk that an unmet goal waits for. False with no goal. */
bool ashlari_update_hurry(const ashlari_update *update);

/* NULL if there is no job, the budget is spent, the goal is met, or something has failed. */
ashlar_job *ashlari_update_take(ashlari_update *update);
void ashlari_update_finish(ashlari_update *update, ashlar_job *job);

ashlar_status ashlari_update_end(const ashlari_update *update, ashlar_update_result *out_result);

#endif
