#include "world/jobs/update.h"

#include "base/error.h"
#include "base/exact.h"
#include "base/sized.h"
#include "world/derive/table.h"
#include "world/jobs/job.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"

bool ashlari_is_time_budget(const ashlar_clock *clock, double seconds) {
    return ashlari_magnitude(seconds) <= ashlari_magnitude(DBL_MAX) &&
           (seconds == 0 || (seconds > 0 && clock->now));
}

ashlari_deadline ashlari_deadline_in(const ashlar_clock *clock, double seconds) {
    if (seconds == 0) return (ashlari_deadline){NULL, 0};
    return (ashlari_deadline){clock, ashlari_clock_read(clock) + seconds};
}

bool ashlari_deadline_has_passed(const ashlari_deadline *deadline) {
    return deadline->clock && ashlari_clock_read(deadline->clock) >= deadline->time;
}

ashlar_status ashlari_update_begin(ashlari_update *update, ashlar_world *world,
                                   const ashlar_update_options *options,
                                   ashlar_update_result *out_result) {
    ashlar_update_options chosen;
    if (!world || !ASHLARI_READ_SIZED(ashlar_update_options, &chosen, options) ||
        (out_result && !ASHLARI_CAN_WRITE_SIZED(ashlar_update_result, out_result)) ||
        !ashlari_is_time_budget(&world->derive.clock, chosen.max_seconds) ||
        (chosen.until_current && !ashlari_is_chunk_box(chosen.until_current)) ||
        !ashlari_artifacts_are_valid(world->derive.table, chosen.until_artifacts) ||
        chosen.reserved_pointer || chosen.reserved)
        return ASHLAR_ERROR_ARGUMENT;
    if (chosen.until_current && ashlari_box_volume(chosen.until_current) > ASHLAR_MAX_EDIT_CHUNKS)
        return ASHLAR_ERROR_LIMIT;
    *update =
        (ashlari_update){.world = world,
                         .jobs_allowed = chosen.max_jobs ? chosen.max_jobs : UINT32_MAX,
                         .deadline = ashlari_deadline_in(&world->derive.clock, chosen.max_seconds),
                         .meshes_before = world->stats.published[ASHLARI_MESH_ARTIFACT],
                         .status = ashlari_world_check_writable(world)};
    if (chosen.until_current) {
        update->has_goal = true;
        update->goal = *chosen.until_current;
        update->goal_kinds = chosen.until_artifacts
                                 ? ashlari_kinds_for(&world->derive, chosen.until_artifacts)
                                 : UINT32_MAX;
        memcpy(update->awaited, update->goal.min, sizeof update->awaited);
    }
    return update->status == ASHLAR_OK ? ASHLAR_OK : ashlari_update_end(update, out_result);
}

/* The search resumes at the chunk that was dirty last time, so it usually ends at once. */
static bool is_current(ashlari_update *update, ashlari_kinds kinds) {
    int32_t *at = update->awaited;
    for (uint32_t left = (uint32_t)ashlari_box_volume(&update->goal); kinds && left > 0; left--) {
        if (ashlari_dirty_kinds(update->world, at) & kinds) return false;
        for (int axis = 0; axis < 3 && ++at[axis] > update->goal.max[axis]; axis++)
            at[axis] = update->goal.min[axis];
    }
    return true;
}

bool ashlari_update_meets_goal(ashlari_update *update) {
    const ashlari_kinds slow = update->world->derive.slow;
    if (!update->has_goal || !is_current(update, update->goal_kinds & ~slow)) return false;
    update->goal_kinds &= slow;
    return is_current(update, update->goal_kinds);
}

bool ashlari_update_skips_slow(const ashlari_update *update) {
    return update->goal_kinds & ~update->world->derive.slow;
}

bool ashlari_update_hurry(const ashlari_update *update) {
    const ashlari_kinds ignored =
        ashlari_update_skips_slow(update) ? update->world->derive.slow : 0;
    return update->has_goal &&
           ashlari_schedule_hurry(update->world, update->awaited, update->goal_kinds & ~ignored);
}

ashlar_job *ashlari_update_take(ashlari_update *update) {
    ashlar_job *job = NULL;
    if (update->status != ASHLAR_OK || update->jobs_allowed == 0 ||
        ashlari_update_meets_goal(update))
        return NULL;
    const bool skips_slow = ashlari_update_skips_slow(update);
    (void)ashlari_update_hurry(update);
    /* Once the caller waits for navmesh tiles alone, those do not wait for meshes elsewhere. */
    if (update->has_goal && !skips_slow) update->world->schedule.owes_slow_job = true;
    update->status = ashlari_job_take(update->world, skips_slow, &job);
    update->jobs_allowed -= job != NULL;
    return job;
}

void ashlari_update_finish(ashlari_update *update, ashlar_job *job) {
    const ashlar_status status = ashlar_job_finish(job, NULL);
    if (update->status == ASHLAR_OK) update->status = status;
    update->jobs_run += status == ASHLAR_OK;
    if (ashlari_deadline_has_passed(&update->deadline)) update->jobs_allowed = 0;
}

ashlar_status ashlari_update_end(const ashlari_update *update, ashlar_update_result *out_result) {
    const ashlar_world *world = update->world;
    const ashlar_update_result result = {
        .jobs_run = update->jobs_run,
        .jobs_left = ashlari_saturate(world->schedule.jobs_left),
        .meshes_published = ashlari_saturate(world->stats.published[ASHLARI_MESH_ARTIFACT] -
                                             update->meshes_before)};
    ashlari_write_sized(out_result, &result, sizeof result);
    return update->status;
}

ashlar_status ashlar_world_update(ashlar_world *world, const ashlar_update_options *options,
                                  ashlar_update_result *out_result) {
    ashlari_update update;
    ASHLARI_TRY(ashlari_update_begin(&update, world, options, out_result));
    for (ashlar_job *job; (job = ashlari_update_take(&update)) != NULL;) {
        (void)ashlar_job_run(job);
        ashlari_update_finish(&update, job);
    }
    return ashlari_update_end(&update, out_result);
}
