/* The worker pool. The writer puts jobs in one ring buffer, and workers move them to another as
 * they run them. One mutex guards both, so jobs are moved several at a time. */
#include "base/error.h"
#include "base/platform/thread.h"
#include "base/sized.h"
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
    WORKER_GRAIN = 4   /* Jobs that a thread runs before it looks at the rings again. */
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

static void sleep_until(ashlar_pool *pool, int condition) {
    pool->sleepers[condition]++;
    ashlari_monitor_wait(&pool->monitor, condition);
    pool->sleepers[condition]--;
}

static void wake(ashlar_pool *pool, int condition) {
    if (pool->sleepers[condition] > 0) ashlari_monitor_wake_all(&pool->monitor, condition);
}

static void work(void *user) {
    ashlar_pool *pool = user;
    ashlari_monitor_enter(&pool->monitor);
    while (!pool->stopping) {
        if (pool->waiting.count == 0) {
            sleep_until(pool, HAS_WORK);
            continue;
        }
        /* Several at once, but only while that leaves the other threads enough. */
        ashlar_job *jobs[WORKER_GRAIN];
        const uint32_t count =
            pool->waiting.count >= 2 * WORKER_GRAIN * pool->planned_threads ? WORKER_GRAIN : 1;
        for (uint32_t i = 0; i < count; i++) jobs[i] = pop(pool, &pool->waiting);
        ashlari_monitor_leave(&pool->monitor);
        for (uint32_t i = 0; i < count; i++) (void)ashlar_job_run(jobs[i]);
        ashlari_monitor_enter(&pool->monitor);
        for (uint32_t i = 0; i < count; i++) push(pool, &pool->done, jobs[i]);
        wake(pool, HAS_RESULTS);
    }
    ashlari_monitor_leave(&pool->monitor);
}

static ashlar_pool *allocate_pool(ashlar_world *world, uint32_t thread_count, uint32_t capacity) {
    const size_t head = sizeof(ashlar_pool) + thread_count * sizeof(ashlari_thread);
    const size_t size = head + (size_t)2 * capacity * sizeof(ashlar_job *);
    ashlar_pool *pool = ashlari_allocate_zeroed(world->heap, size);
    if (!pool) return NULL;
    pool->world = world;
    pool->heap = world->heap;
    pool->size = size;
    pool->capacity = capacity;
    pool->planned_threads = thread_count;
    pool->waiting.jobs = (void *)((char *)pool + head);
    pool->done.jobs = pool->waiting.jobs + capacity;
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
        ashlari_job_give_up(pop(pool, pool->done.count ? &pool->done : &pool->waiting));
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
    for (uint32_t i = 0; i < count; i++) ashlari_update_finish(update, jobs[i]);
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
    for (uint32_t i = 0; i < count; i++) push(pool, &pool->waiting, jobs[i]);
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

/* Runs a job on the writer's thread, or else waits until a worker has run one. */
static void help(ashlar_pool *pool, ashlari_update *update) {
    ashlar_job *job = ashlari_update_take(update);
    if (!job) {
        ashlari_monitor_enter(&pool->monitor);
        job = pop(pool, &pool->waiting);
        while (!job && pool->done.count == 0) sleep_until(pool, HAS_RESULTS);
        ashlari_monitor_leave(&pool->monitor);
        if (!job) return;
        pool->out--;
    }
    (void)ashlar_job_run(job);
    ashlari_update_finish(update, job);
}

ashlar_status ashlar_pool_update(ashlar_pool *pool, const ashlar_update_options *options,
                                 ashlar_update_result *out_result) {
    ashlari_update update;
    if (!pool) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_update_begin(&update, pool->world, options, out_result));
    /* Enough to keep the workers busy, and few enough to end soon after a deadline. */
    const uint32_t enough = 2 * WRITER_GRAIN * pool->thread_count;
    const uint32_t max_out = enough < pool->capacity ? enough : pool->capacity;
    for (;;) {
        while (collect(pool, &update)) {
        }
        while (feed(pool, &update, max_out)) {
        }
        if (pool->out == 0 || ashlari_update_meets_goal(&update))
            return ashlari_update_end(&update, out_result);
        for (int i = 0; i < WORKER_GRAIN && pool->out > 0 && !ashlari_update_meets_goal(&update);
             i++)
            help(pool, &update);
    }
}
