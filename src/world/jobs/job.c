#include "world/jobs/job.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/jobs/batch.h"
#include "world/jobs/cluster.h"
#include "world/state/budget.h"
#include "world/state/world.h"

/* The ranks of the main lane whose jobs may start now. */
static uint64_t allowed_ranks(const ashlar_world *world) {
    const ashlari_stream *stream = world->stream;
    uint64_t ranks = UINT64_MAX;
    if (!stream) return ranks;
    if (ashlari_resident_bytes(world) > ashlari_render_limit(stream))
        ranks &= ~ASHLARI_RENDER_RANKS;
    const uint64_t max_out = stream->options.max_jobs_out;
    const uint64_t out = world->schedule.jobs_out.count;
    if (max_out == 0 || out == 0) return ranks;
    const uint64_t reserved = (max_out * stream->options.essential_percent + 99) / 100;
    if (out + reserved >= max_out) ranks &= ~ASHLARI_RENDER_RANKS;
    return out >= max_out ? ranks & ~ASHLARI_CORE_RANKS : ranks;
}

/* The slow lane's turn comes after all of the main lane but its streaming for the eye alone. */
static ashlar_status choose_batch(ashlar_world *world, bool skips_slow, ashlari_batch **out_batch) {
    ashlari_schedule *schedule = &world->schedule;
    const uint64_t ranks = allowed_ranks(world);
    if (skips_slow) return ashlari_batch_choose(world, ASHLARI_MAIN_LANE, ranks, out_batch);
    /* Its streaming is for gameplay, and so has the budget of the core. */
    const uint64_t slow_ranks =
        ranks & ASHLARI_CORE_RANKS ? UINT64_MAX : ashlari_bit(ASHLARI_RANK_SLOW_STREAM) - 1;
    if (schedule->owes_slow_job) {
        schedule->owes_slow_job = false;
        ASHLARI_TRY(ashlari_batch_choose(world, ASHLARI_SLOW_LANE, slow_ranks, out_batch));
        if (*out_batch) return ASHLAR_OK;
    }
    ASHLARI_TRY(
        ashlari_batch_choose(world, ASHLARI_MAIN_LANE, ranks & ~ASHLARI_RENDER_RANKS, out_batch));
    schedule->gave_main_job |= *out_batch != NULL;
    if (*out_batch) return ASHLAR_OK;
    schedule->starved_rounds = 0;
    schedule->gave_main_job = false;
    ASHLARI_TRY(ashlari_batch_choose(world, ASHLARI_SLOW_LANE, slow_ranks, out_batch));
    return *out_batch ? ASHLAR_OK
                      : ashlari_batch_choose(world, ASHLARI_MAIN_LANE, ranks, out_batch);
}

static uint32_t priority_of(const ashlari_work *work) {
    return work->lane == ASHLARI_SLOW_LANE ? ASHLARI_RANK_LARGE_EDIT : work->link.rank;
}

static void destroy(ashlar_job *job) {
    if (job->aborted_as) ashlari_release(job->root);
    ashlar_halo_destroy(job->halo);
    ashlari_results_clear(&job->results, job->to_build);
    if (job->cluster) ashlari_cluster_destroy(job->cluster);
    ashlari_free(job->heap, job, sizeof *job);
}

/* Gets the job's halo, and works out which kinds need a build. With `room`, `root` outlasts the
 * run, so the halo need not hold references. NULL if memory ran out. */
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
    const ashlari_batch *batch = job->member->batch;
    const int32_t *chunk = job->member->task->entry.chunk;
    job->kinds = job->member->kinds & ashlari_kinds_in_stage(&job->derive, batch->stage) &
                 ashlari_wanted_kinds(world, chunk) &
                 ashlari_kinds_of(&job->derive, batch->pinned, job->derive.artifacts);
    job->kinds &= ~job->derive.spreading;
    job->outcome = ASHLAR_ENDING_CANCELLED;
    job->info = (ashlar_job_info){.chunk = {chunk[0], chunk[1], chunk[2]},
                                  .generation = batch->pinned->version,
                                  .artifacts = ashlari_artifacts_of(&job->derive, job->kinds),
                                  .priority = priority_of(&batch->work)};
    if (job->member->leads_cluster && batch->stage == 0) {
        job->cluster = ashlari_cluster_create(world, job->member);
        if (!job->cluster) return ASHLAR_ERROR_MEMORY;
        job->info.artifacts |= ashlari_artifacts_of(&job->derive, job->derive.spreading);
        job->root = batch->pinned;
    }
    if (!job->kinds) return ASHLAR_OK;
    /* With a root to read later, all the work moves to the thread that runs the job. */
    if (ashlari_batch_keeps_root(batch)) {
        job->root = batch->pinned;
    } else {
        (void)plan(job, batch->pinned, NULL);
    }
    return job->status;
}

ashlar_status ashlari_job_take(ashlar_world *world, bool skips_slow, ashlar_job **out_job) {
    *out_job = NULL;
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_batch *batch;
    ASHLARI_TRY(choose_batch(world, skips_slow, &batch));
    if (!batch) return ASHLAR_OK;
    ashlar_job *job = ashlari_allocate(world->heap, sizeof *job);
    if (job) {
        *job = (ashlar_job){.world = world,
                            .member = ashlari_batch_next_member(batch),
                            .heap = world->heap,
                            .derive = world->derive};
    }
    if (!job || prepare(world, job) != ASHLAR_OK) {
        if (job) destroy(job);
        /* A batch holds its root, and with that the chunks that could be unloaded to make room. */
        ashlari_batch_abort(world, batch, ASHLAR_ENDING_FAILED);
        return ASHLAR_ERROR_MEMORY;
    }
    ASHLARI_ASSERT(!job->member->job);
    job->member->job = job;
    ashlari_queue_push(&world->schedule.jobs_out, &job->out, job->info.priority);
    ashlari_batch_give(world, batch);
    *out_job = job;
    return ASHLAR_OK;
}

ashlar_status ashlar_world_take_job(ashlar_world *world, ashlar_job **out_job) {
    return out_job ? ashlari_job_take(world, false, out_job) : ASHLAR_ERROR_ARGUMENT;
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

static ashlar_status build(ashlar_job *job, const ashlar_halo *halo, uint32_t kind) {
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(&job->derive, kind);
    ASHLARI_ASSERT(halo && job->results.slots[kind] == ASHLARI_ABSENT);
    const ashlari_build_input input = {.derive = &job->derive,
                                       .instance = kind - descriptor->first_kind,
                                       .halo = halo,
                                       .root = job->root,
                                       .kind = kind};
    const ashlar_status status = descriptor->build(&input, &job->results.slots[kind]);
    if (status != ASHLAR_ERROR_LIMIT) return status;
    /* Trying again would end the same way, and keep the rest of the batch from being published. */
    job->results.incomplete |= 1U << kind;
    job->outcome = ASHLAR_ENDING_OVER_LIMIT;
    return ASHLAR_OK;
}

ashlar_status ashlar_job_run(ashlar_job *job) {
    if (!job) return ASHLAR_ERROR_ARGUMENT;
    if (job->ran) return job->status;
    job->ran = true;
    ashlari_halo_storage room;
    const ashlar_halo *halo =
        job->root && job->kinds && !is_cancelled(job) ? plan(job, job->root, &room) : job->halo;
    double began = job->to_build || job->cluster ? ashlari_clock_read(&job->derive.clock) : 0;
    ASHLARI_EACH_KIND (kind, job->to_build) {
        if (job->status != ASHLAR_OK || is_cancelled(job)) break;
        job->status = build(job, halo, kind);
        const double ended = ashlari_clock_read(&job->derive.clock);
        job->seconds[kind] = (float)(ended - began);
        began = ended;
    }
    if (job->cluster && job->status == ASHLAR_OK && !is_cancelled(job)) {
        job->status = ashlari_cluster_build(job->cluster, &job->derive, job->root);
        job->seconds[ashlari_lowest_bit(job->derive.spreading)] =
            (float)(ashlari_clock_read(&job->derive.clock) - began);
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

/* Ends a job whose results will not be published. */
static ashlar_status discard(ashlar_world *world, ashlar_job *job, ashlar_ending *out_ending) {
    ashlari_member *member = job->member;
    const ashlar_status status = member ? job->status : ASHLAR_OK;
    *out_ending = !member               ? job->aborted_as
                  : status != ASHLAR_OK ? ASHLAR_ENDING_FAILED
                                        : ASHLAR_ENDING_CANCELLED;
    destroy(job);
    ashlari_stats_note_ending(&world->stats, *out_ending);
    if (!member) return status;
    if (status == ASHLAR_OK) {
        ashlari_batch_take_back(world, member);
    } else {
        member->job = NULL;
        ashlari_batch_abort(world, member->batch, ASHLAR_ENDING_FAILED);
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

/* Moves a job's results to its member, beside those of earlier stages. */
static void hand_in(ashlar_job *job, ashlari_member *member) {
    ASHLARI_ASSERT(member->job == job && !(member->attempted & job->kinds));
    member->job = NULL;
    ashlari_member_note_outcome(member, job->kinds, job->outcome);
    member->results.incomplete |= job->results.incomplete;
    ASHLARI_EACH_KIND (kind, job->to_build) member->results.slots[kind] = job->results.slots[kind];
    job->to_build = 0;
    if (job->cluster) ashlari_cluster_hand_in(job->cluster, &job->derive, member);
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
    ASHLARI_EACH_KIND (kind, job->to_build | (job->cluster ? job->derive.spreading : 0))
        ashlari_samples_add(&world->stats.builds[job->derive.artifact_of[kind]],
                            job->seconds[kind]);
    ashlari_member *member = job->member;
    hand_in(job, member);
    destroy(job);
    return ashlari_batch_complete(world, member, out_ending);
}

const char *ashlar_ending_describe(ashlar_ending ending) {
    static const char names[][20] = {"none",           "published",       "published behind",
                                     "source pending", "halo incomplete", "failed",
                                     "incompatible",   "stale",           "cancelled",
                                     "waiting",        "over limit"};
    return ending <= ASHLAR_ENDING_OVER_LIMIT ? names[ending] : "not an ending";
}
