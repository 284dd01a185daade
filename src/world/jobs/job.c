#include "world/jobs/job.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/jobs/batch.h"
#include "world/state/budget.h"
#include "world/state/world.h"

/* The ranks of the schedule whose jobs may start now. */
static uint64_t allowed_ranks(const ashlar_world *world) {
    const ashlari_stream *stream = world->stream;
    uint64_t ranks = UINT64_MAX;
    if (!stream) return ranks;
    if (ashlari_resident_bytes(world) > ashlari_render_limit(stream))
        ranks &= ~ASHLARI_RENDER_RANKS;
    const uint64_t most = stream->options.max_jobs_out;
    const uint64_t out = world->schedule.jobs_out.count;
    if (most == 0 || out == 0) return ranks;
    const uint64_t reserved = (most * stream->options.essential_percent + 99) / 100;
    if (out + reserved >= most) ranks &= ~ASHLARI_RENDER_RANKS;
    return out >= most ? ranks & ~ASHLARI_CORE_RANKS : ranks;
}

static void destroy(ashlar_job *job) {
    if (job->aborted_as) ashlari_release(job->root);
    ashlar_halo_destroy(job->halo);
    ashlari_results_clear(&job->results, job->to_build);
    ashlari_free(job->heap, job, sizeof *job);
}

/* Finds what the job will read, and settles all that is clear from the start. With `room`, `root`
 * outlasts the run, and the halo may be borrowed. NULL if memory ran out. */
static const ashlar_halo *plan(ashlar_job *job, const ashlar_snapshot *root,
                               ashlari_halo_storage *room) {
    const ashlar_footprint footprint = ashlari_kinds_footprint(&job->derive, root, job->kinds);
    const ashlar_halo *halo =
        room ? ashlari_halo_borrow(root, job->info.chunk, &footprint, room) : NULL;
    if (!halo) {
        job->status = ashlar_halo_create(root, job->info.chunk, &footprint, &job->halo);
        halo = job->halo;
    }
    if (!halo) return NULL;
    job->to_build = job->kinds;
    job->outcome = ashlari_results_plan(&job->derive, root, halo, &job->to_build, &job->results);
    return halo;
}

static ashlar_status prepare(const ashlar_world *world, ashlar_job *job) {
    const ashlari_wave *wave = job->member->wave;
    const int32_t *chunk = job->member->task->entry.chunk;
    job->kinds = job->member->kinds & ashlari_wanted_kinds(world, chunk) &
                 ashlari_kinds_of(&job->derive, wave->pinned, job->derive.artifacts);
    job->outcome = ASHLAR_ENDING_CANCELLED;
    job->info = (ashlar_job_info){.chunk = {chunk[0], chunk[1], chunk[2]},
                                  .generation = wave->pinned->version,
                                  .artifacts = ashlari_artifacts_of(job->kinds),
                                  .priority = wave->work.link.rank};
    if (!job->kinds) return ASHLAR_OK;
    /* A larger wave keeps its root anyway, so the chunks are first touched by the runner. */
    if (wave->count > 1) {
        job->root = wave->pinned;
    } else {
        (void)plan(job, wave->pinned, NULL);
    }
    return job->status;
}

ashlar_status ashlar_world_take_job(ashlar_world *world, ashlar_job **out_job) {
    if (!out_job) return ASHLAR_ERROR_ARGUMENT;
    *out_job = NULL;
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_wave *wave;
    ASHLARI_TRY(ashlari_wave_choose(world, allowed_ranks(world), &wave));
    if (!wave) return ASHLAR_OK;
    ashlar_job *job = ashlari_allocate(world->heap, sizeof *job);
    if (job) {
        *job = (ashlar_job){.world = world,
                            .member = ashlari_wave_next_member(wave),
                            .heap = world->heap,
                            .derive = world->derive};
    }
    if (!job || prepare(world, job) != ASHLAR_OK) {
        if (job) destroy(job);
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
    ashlari_halo_storage room;
    const ashlar_halo *halo =
        job->root && !is_cancelled(job) ? plan(job, job->root, &room) : job->halo;
    double began = job->to_build ? ashlari_clock_read(&job->derive.clock) : 0;
    ASHLARI_EACH_KIND (kind, job->to_build) {
        if (job->status != ASHLAR_OK || is_cancelled(job)) break;
        job->status = ashlari_kind_build(&job->derive, kind, halo, &job->results.slots[kind]);
        const double ended = ashlari_clock_read(&job->derive.clock);
        job->seconds[kind] = (float)(ended - began);
        began = ended;
    }
    ashlar_halo_destroy(job->halo);
    job->halo = NULL;
    if (job->status != ASHLAR_OK || is_cancelled(job))
        ashlari_results_clear(&job->results, job->to_build);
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
    *out_ending = !member               ? job->aborted_as
                  : status != ASHLAR_OK ? ASHLAR_ENDING_FAILED
                                        : ASHLAR_ENDING_CANCELLED;
    destroy(job);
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
        destroy(job);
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
        destroy(job);
        return ASHLAR_OK;
    }
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_link_remove(&job->out);
    if (!job->member || !job->ran || job->status != ASHLAR_OK || is_cancelled(job))
        return discard(world, job, out_ending);
    ASHLARI_EACH_KIND (kind, job->to_build)
        ashlari_stats_note_build(&world->stats, kind, job->seconds[kind]);
    ashlari_member *member = job->member;
    member->job = NULL;
    member->outcome = job->outcome;
    member->attempted = job->kinds;
    member->results = job->results;
    job->to_build = 0;
    destroy(job);
    return ashlari_wave_complete(world, member, out_ending);
}

const char *ashlar_ending_describe(ashlar_ending ending) {
    static const char names[][20] = {"none",           "published",       "published behind",
                                     "source pending", "halo incomplete", "failed",
                                     "incompatible",   "stale",           "cancelled",
                                     "waiting"};
    return ending <= ASHLAR_ENDING_WAITING ? names[ending] : "not an ending";
}
