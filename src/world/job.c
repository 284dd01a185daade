#include "world/job.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/pressure.h"
#include "world/wave.h"
#include "world/world.h"

void ashlari_job_destroy(ashlar_job *job) {
    ashlar_halo_destroy(job->halo);
    ashlari_results_clear(&job->results);
    ashlari_free(job->heap, job, sizeof *job);
}

/* Leases what the job will read, and settles all that is clear from the start. */
static ashlar_status prepare(const ashlar_world *world, ashlar_job *job) {
    const ashlar_snapshot *pinned = job->member->wave->pinned;
    const int32_t *chunk = job->member->task->entry.chunk;
    job->kinds = job->member->kinds & ashlari_wanted_kinds(world, chunk) &
                 ashlari_kinds_of(&job->recipe, pinned, job->recipe.artifacts);
    job->ending = ASHLAR_ENDING_CANCELLED;
    if (job->kinds) {
        const ashlar_footprint footprint =
            ashlari_kinds_footprint(&job->recipe, pinned, job->kinds);
        ASHLARI_TRY(ashlar_halo_create(pinned, chunk, &footprint, &job->halo));
        job->ending =
            ashlari_results_plan(&job->recipe, pinned, job->halo, &job->kinds, &job->results);
    }
    job->info = (ashlar_job_info){.chunk = {chunk[0], chunk[1], chunk[2]},
                                  .generation = pinned->version,
                                  .artifacts = ashlari_artifacts_of(job->kinds),
                                  .priority = job->member->wave->work.link.rank};
    return ASHLAR_OK;
}

ashlar_status ashlar_world_take_job(ashlar_world *world, ashlar_job **out_job) {
    if (!out_job) return ASHLAR_ERROR_ARGUMENT;
    *out_job = NULL;
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_wave *wave;
    ASHLARI_TRY(ashlari_wave_choose(world, ashlari_pressure_job_ranks(world), &wave));
    if (!wave) return ASHLAR_OK;
    ashlar_job *job = ashlari_allocate(world->heap, sizeof *job);
    if (job) {
        *job = (ashlar_job){.world = world,
                            .member = ashlari_wave_next_member(wave),
                            .heap = world->heap,
                            .recipe = world->recipe};
    }
    if (!job || prepare(world, job) != ASHLAR_OK) {
        if (job) ashlari_job_destroy(job);
        /* A wave holds its root, and with that the chunks that could be unloaded to make room. */
        ashlari_wave_abort(world, wave, ASHLAR_ENDING_FAILED);
        return ASHLAR_ERROR_MEMORY;
    }
    job->member->job = job;
    ashlari_queue_push(&world->schedule.jobs_out, &job->out, job->info.priority);
    ashlari_wave_give(world, wave);
    *out_job = job;
    return ASHLAR_OK;
}

static bool is_cancelled(const ashlar_job *job) {
    return ashlari_atomic_load(&job->cancelled) != 0;
}

ashlar_status ashlar_job_get_info(const ashlar_job *job, ashlar_job_info *out_info) {
    if (!job || !ASHLARI_CAN_WRITE_SIZED(ashlar_job_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    ashlar_job_info info = job->info;
    info.cancelled = is_cancelled(job);
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

ashlar_status ashlar_job_run(ashlar_job *job) {
    if (!job) return ASHLAR_ERROR_ARGUMENT;
    if (job->ran) return job->status;
    job->ran = true;
    double began = job->kinds ? ashlari_clock_read(&job->recipe.clock) : 0;
    ASHLARI_EACH_KIND (kind, job->kinds) {
        if (job->status != ASHLAR_OK || is_cancelled(job)) break;
        job->status = ashlari_kind_build(&job->recipe, kind, job->halo, &job->results.slots[kind]);
        const double ended = ashlari_clock_read(&job->recipe.clock);
        job->seconds[kind] = (float)(ended - began);
        began = ended;
    }
    ashlar_halo_destroy(job->halo);
    job->halo = NULL;
    if (job->status != ASHLAR_OK || is_cancelled(job)) ashlari_results_clear(&job->results);
    return job->status;
}

void ashlar_job_cancel(ashlar_job *job) {
    if (job) ashlari_atomic_exchange(&job->cancelled, 1);
}

/* For a job whose results do not land. */
static ashlar_status discard(ashlar_world *world, ashlar_job *job, ashlar_ending *out_ending) {
    ashlari_member *member = job->member;
    const ashlar_status status = member ? job->status : ASHLAR_OK;
    const uint32_t rank = job->info.priority;
    *out_ending = !member               ? job->ending
                  : status != ASHLAR_OK ? ASHLAR_ENDING_FAILED
                                        : ASHLAR_ENDING_CANCELLED;
    ashlari_job_destroy(job);
    ashlari_stats_note_ending(&world->stats, *out_ending);
    if (!member) return status;
    if (status == ASHLAR_OK) {
        ashlari_wave_take_back(world, member, rank);
    } else {
        member->job = NULL;
        ashlari_wave_abort(world, member->wave, ASHLAR_ENDING_FAILED);
    }
    return status;
}

void ashlari_job_give_up(ashlar_job *job) {
    ashlar_ending ending;
    ashlari_link_remove(&job->out);
    if (job->world) {
        (void)discard(job->world, job, &ending);
    } else {
        ashlari_job_destroy(job);
    }
}

ashlar_status ashlar_job_finish(ashlar_job *job, ashlar_ending *out_ending) {
    ashlar_ending unused;
    if (!out_ending) out_ending = &unused;
    *out_ending = ASHLAR_ENDING_NONE;
    if (!job) return ASHLAR_ERROR_ARGUMENT;
    ashlar_world *world = job->world;
    if (!world) {
        *out_ending = ASHLAR_ENDING_CANCELLED;
        ashlari_job_destroy(job);
        return ASHLAR_OK;
    }
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_link_remove(&job->out);
    if (!job->member || !job->ran || job->status != ASHLAR_OK || is_cancelled(job))
        return discard(world, job, out_ending);
    ASHLARI_EACH_KIND (kind, job->kinds)
        ashlari_stats_note_build(&world->stats, kind, job->seconds[kind]);
    return ashlari_wave_complete(world, job->member, out_ending);
}

const char *ashlar_ending_describe(ashlar_ending ending) {
    static const char names[][20] = {"none",           "published",       "published behind",
                                     "source pending", "halo incomplete", "failed",
                                     "incompatible",   "stale",           "cancelled",
                                     "waiting"};
    return ending <= ASHLAR_ENDING_WAITING ? names[ending] : "not an ending";
}
