/* The worker pool. The writer puts jobs in ring buffers, and workers move them to another as they
 * run them. One mutex guards all, so jobs are moved several at a time. Urgent jobs have a ring of
 * their own, so that an edit's meshes pass the navmesh tiles that were handed out before. */
#include "base/error.h"
#include "base/platform/thread.h"
#include "base/sized.h"
#include "world/jobs/batch.h"
#include "world/jobs/job.h"
#include "world/jobs/update.h"
#include "world/state/world.h"

#include <ashlar/pool.h>

/* The condition variables of the monitor. */
enum { HAS_WORK, HAS_RESULTS };
enum {
    DEFAULT_QUEUE = 256,
    MAX_QUEUE = 1 << 16,
    WRITER_GRAIN = 16, /* Jobs that the writer hands out or collects under one lock. */
    WORKER_GRAIN = 8,  /* The most that a thread runs before it looks at the rings again. */
    /* Jobs in flight for each worker in an update: enough to keep it busy. With a limit there are
     * half as many, so that the update ends soon after it. */
    JOBS_PER_WORKER = 64
};

typedef struct ring {
    ashlar_job **jobs;
    uint32_t first;
    uint32_t count;
} ring;

struct ashlar_pool {
    ashlar_world *world;
    ashlari_heap *heap;
    size_t size;
    uint32_t capacity;
    uint32_t planned_threads; /* Unlike `thread_count`, it is fixed before any worker starts. */
    uint32_t out;             /* Taken and not yet finished. Only the writer uses it. */
    ashlari_monitor monitor;
    ring urgent;
    ring waiting;
    ring done;
    uint32_t sleepers[2];
    bool stopping;
    uint32_t thread_count;
    ashlari_thread threads[];
};

static void push(const ashlar_pool *pool, ring *jobs, ashlar_job *job) {
    ASHLARI_ASSERT(job && jobs->count < pool->capacity);
    jobs->jobs[(jobs->first + jobs->count++) % pool->capacity] = job;
}

static ashlar_job *pop(const ashlar_pool *pool, ring *jobs) {
    if (jobs->count == 0) return NULL;
    ashlar_job *job = jobs->jobs[jobs->first];
    jobs->first = (jobs->first + 1) % pool->capacity;
    jobs->count--;
    return job;
}

static ring *first_ring(ashlar_pool *pool) {
    return pool->urgent.count > 0 ? &pool->urgent : &pool->waiting;
}

static bool is_slow(const ashlar_job *job) {
    return job->kinds & job->derive.slow;
}

static bool is_urgent(const ashlar_job *job) {
    return job->info.priority < ASHLARI_RANK_RENDER_STREAM && !is_slow(job);
}

static void sleep_until(ashlar_pool *pool, int condition) {
    pool->sleepers[condition]++;
    ashlari_monitor_wait(&pool->monitor, condition);
    pool->sleepers[condition]--;
}

static void wake(ashlar_pool *pool, int condition) {
    if (pool->sleepers[condition] > 0) ashlari_monitor_wake_all(&pool->monitor, condition);
}

/* How many of so many jobs a thread runs in a row: several, but only while that leaves the other
 * threads enough (guided self-scheduling). */
static uint32_t share_of(const ashlar_pool *pool, uint32_t jobs) {
    const uint32_t share = jobs / (2 * (pool->planned_threads + 1));
    return share < 1 ? 1 : share < WORKER_GRAIN ? share : WORKER_GRAIN;
}

/* Another core wrote these jobs last, and fetching one takes as long as a part of its build. */
static void prefetch_ahead(ashlar_job *const *jobs, uint32_t current, uint32_t count) {
    if (current + 2 < count) ashlari_prefetch_range(jobs[current + 2], sizeof **jobs);
}

static void work(void *user) {
    ashlar_pool *pool = user;
    ashlari_monitor_enter(&pool->monitor);
    while (!pool->stopping) {
        ring *from = first_ring(pool);
        if (from->count == 0) {
            sleep_until(pool, HAS_WORK);
            continue;
        }
        ashlar_job *jobs[WORKER_GRAIN];
        const uint32_t share = share_of(pool, from->count);
        uint32_t count = 0;
        /* A slow job goes alone, since results are handed back only when all have run. */
        do jobs[count++] = pop(pool, from);
        while (count < share &&
               (from == &pool->urgent || !(is_slow(jobs[0]) || is_slow(from->jobs[from->first]))));
        ashlari_monitor_leave(&pool->monitor);
        for (uint32_t i = 0; i < count; i++) {
            prefetch_ahead(jobs, i, count);
            (void)ashlar_job_run(jobs[i]);
        }
        ashlari_monitor_enter(&pool->monitor);
        for (uint32_t i = 0; i < count; i++) push(pool, &pool->done, jobs[i]);
        wake(pool, HAS_RESULTS);
    }
    ashlari_monitor_leave(&pool->monitor);
}

static ashlar_pool *allocate_pool(ashlar_world *world, uint32_t thread_count, uint32_t capacity) {
    const size_t head = sizeof(ashlar_pool) + thread_count * sizeof(ashlari_thread);
    const size_t size = head + (size_t)3 * capacity * sizeof(ashlar_job *);
    ashlar_pool *pool = ashlari_allocate_zeroed(world->heap, size);
    if (!pool) return NULL;
    pool->world = world;
    pool->heap = world->heap;
    pool->size = size;
    pool->capacity = capacity;
    pool->planned_threads = thread_count;
    pool->waiting.jobs = (void *)((char *)pool + head);
    pool->urgent.jobs = pool->waiting.jobs + capacity;
    pool->done.jobs = pool->urgent.jobs + capacity;
    if (ashlari_monitor_init(&pool->monitor)) return pool;
    ashlari_free(world->heap, pool, size);
    return NULL;
}

ashlar_status ashlar_pool_create(ashlar_world *world, const ashlar_pool_options *options,
                                 ashlar_pool **out_pool, ashlar_error *error) {
    if (out_pool) *out_pool = NULL;
    ashlar_pool_options chosen;
    if (!world || !out_pool || !ASHLARI_READ_SIZED(ashlar_pool_options, &chosen, options))
        return ashlari_report(error, ASHLAR_ERROR_ARGUMENT);
    if (chosen.thread_count > ASHLAR_MAX_POOL_THREADS || chosen.queue_size > MAX_QUEUE) {
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT, "a pool has %d threads and %d jobs at most",
                            ASHLAR_MAX_POOL_THREADS, MAX_QUEUE);
    }
    const uint32_t thread_count = chosen.thread_count ? chosen.thread_count : 1;
    ashlar_pool *pool =
        allocate_pool(world, thread_count, chosen.queue_size ? chosen.queue_size : DEFAULT_QUEUE);
    if (!pool) return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    for (; pool->thread_count < thread_count; pool->thread_count++) {
        ashlari_thread *thread = &pool->threads[pool->thread_count];
        *thread = (ashlari_thread){.run = work, .user = pool};
        if (ashlari_thread_start(thread)) continue;
        ashlar_pool_destroy(pool);
        return ashlari_fail(error, ASHLAR_ERROR_MEMORY, "the system refused to start a thread");
    }
    *out_pool = pool;
    return ashlari_report(error, ASHLAR_OK);
}

void ashlar_pool_destroy(ashlar_pool *pool) {
    if (!pool) return;
    ashlari_monitor_enter(&pool->monitor);
    pool->stopping = true;
    wake(pool, HAS_WORK);
    ashlari_monitor_leave(&pool->monitor);
    for (uint32_t i = 0; i < pool->thread_count; i++) ashlari_thread_join(&pool->threads[i]);
    for (; pool->out > 0; pool->out--)
        ashlari_job_give_up(pop(pool, pool->done.count ? &pool->done : first_ring(pool)));
    ashlari_monitor_destroy(&pool->monitor);
    ashlari_free(pool->heap, pool, pool->size);
}

/* Finishes up to WRITER_GRAIN jobs. False if there were none. */
static bool collect(ashlar_pool *pool, ashlari_update *update) {
    ashlar_job *jobs[WRITER_GRAIN];
    uint32_t count = 0;
    ashlari_monitor_enter(&pool->monitor);
    while (count < WRITER_GRAIN && pool->done.count > 0) jobs[count++] = pop(pool, &pool->done);
    ashlari_monitor_leave(&pool->monitor);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(jobs, i, count);
        ashlari_update_finish(update, jobs[i]);
    }
    ASHLARI_ASSERT(pool->out >= count);
    pool->out -= count;
    return count > 0;
}

/* Hands out up to WRITER_GRAIN jobs, while under `max_out` are out. False if there were none. */
static bool feed(ashlar_pool *pool, ashlari_update *update, uint32_t max_out) {
    ashlar_job *jobs[WRITER_GRAIN];
    uint32_t count = 0;
    while (count < WRITER_GRAIN && pool->out + count < max_out &&
           (jobs[count] = ashlari_update_take(update)) != NULL)
        count++;
    if (count == 0) return false;
    pool->out += count;
    ashlari_monitor_enter(&pool->monitor);
    for (uint32_t i = 0; i < count; i++)
        push(pool, is_urgent(jobs[i]) ? &pool->urgent : &pool->waiting, jobs[i]);
    wake(pool, HAS_WORK);
    ashlari_monitor_leave(&pool->monitor);
    return true;
}

ashlar_status ashlar_pool_poll(ashlar_pool *pool, ashlar_update_result *out_result) {
    ashlari_update update;
    if (!pool) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_update_begin(&update, pool->world, NULL, out_result));
    while (collect(pool, &update)) {
    }
    while (feed(pool, &update, pool->capacity)) {
    }
    return ashlari_update_end(&update, out_result);
}

/* Takes back the first job that no worker has begun, or NULL. */
static ashlar_job *reclaim(ashlar_pool *pool, bool skips_slow) {
    ring *from = first_ring(pool);
    for (uint32_t i = 0; i < from->count; i++) {
        ashlar_job **place = &from->jobs[(from->first + i) % pool->capacity];
        ashlar_job *job = *place;
        if (skips_slow && is_slow(job)) continue;
        *place = pop(pool, from); /* The first fills the gap. */
        return job;
    }
    return NULL;
}

/* Runs a job on the writer's thread, or else waits until a worker has run one. */
static void help(ashlar_pool *pool, ashlari_update *update) {
    /* Once the awaited jobs are in the rings, new ones would only delay them. */
    const bool takes = !update->has_goal || ashlari_update_hurry(update);
    ashlar_job *job = takes ? ashlari_update_take(update) : NULL;
    if (!job) {
        ashlari_monitor_enter(&pool->monitor);
        job = reclaim(pool, ashlari_update_skips_slow(update));
        while (!job && pool->done.count == 0) sleep_until(pool, HAS_RESULTS);
        ashlari_monitor_leave(&pool->monitor);
        if (!job) return;
        pool->out--;
    }
    (void)ashlar_job_run(job);
    ashlari_update_finish(update, job);
}

static void run_jobs(ashlar_pool *pool, ashlari_update *update, uint32_t max_out) {
    for (;;) {
        while (collect(pool, update)) {
        }
        while (feed(pool, update, max_out)) {
        }
        if (pool->out == 0 || ashlari_update_meets_goal(update)) return;
        for (uint32_t left = share_of(pool, pool->out);
             left > 0 && pool->out > 0 && !ashlari_update_meets_goal(update); left--)
            help(pool, update);
    }
}

ashlar_status ashlar_pool_update(ashlar_pool *pool, const ashlar_update_options *options,
                                 ashlar_update_result *out_result) {
    ashlari_update update;
    if (!pool) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_update_begin(&update, pool->world, options, out_result));
    const bool has_limit =
        update.deadline.clock || update.has_goal || update.jobs_allowed < UINT32_MAX;
    const uint32_t enough = (JOBS_PER_WORKER * pool->thread_count) >> has_limit;
    ashlari_head_start head_start;
    if (!has_limit) ashlari_head_start_begin(pool->world, &head_start);
    run_jobs(pool, &update, enough < pool->capacity ? enough : pool->capacity);
    ashlari_head_start_end(pool->world);
    return ashlari_update_end(&update, out_result);
}
