/** @file
 *  A built-in thread pool that rebuilds derived data, for hosts with no job system. It is built on
 *  the calls of job.h.
 *
 *  Create a pool, and use it instead of ashlar_world_update(): call ashlar_pool_poll() in each
 *  frame, or ashlar_pool_update() to wait for the results.
 *
 *  Every call here is writer only. A library that was built without ASHLAR_POOL cannot create a
 *  pool. */
#ifndef ASHLAR_POOL_H
#define ASHLAR_POOL_H

#include "world.h"

/** The worker threads that run the jobs of one world. */
typedef struct ashlar_pool ashlar_pool;

enum { ASHLAR_MAX_POOL_THREADS = 256 };

/** Options for ashlar_pool_create(). */
typedef struct ashlar_pool_options {
    uint32_t struct_size;
    uint32_t thread_count; /**< Worker threads, not counting the writer. 0 means 1. */
    /** The most jobs in flight at once, up to 65,536. Choose about one frame's worth. 0 means
     *  256. */
    uint32_t queue_size;
} ashlar_pool_options;

/** Creates a pool, and starts its threads.
 *
 *  Returns ASHLAR_ERROR_LIMIT if `thread_count` or `queue_size` is too large, and
 *  ASHLAR_ERROR_UNSUPPORTED if the library was built without the pool. */
ASHLAR_API ashlar_status ashlar_pool_create(ashlar_world *world, const ashlar_pool_options *options,
                                            ashlar_pool **out_pool, ashlar_error *error);

/** Stops the threads and frees the pool. Their jobs go back to the world's queue.
 *
 *  This is the only call on a pool that is allowed after its world is destroyed. Accepts NULL. */
ASHLAR_API void ashlar_pool_destroy(ashlar_pool *pool);

/** Publishes what the workers have built, and gives them more jobs. It never waits for a job, so it
 *  suits a frame loop.
 *
 *  Returns ASHLAR_ERROR_STATE while an edit is open. `out_result` may be NULL. */
ASHLAR_API ashlar_status ashlar_pool_poll(ashlar_pool *pool, ashlar_update_result *out_result);

/** Rebuilds and publishes as ashlar_world_update() does, on the workers and the calling thread
 *  together.
 *
 *  It waits for every job in flight. If the chunks of `until_current` are up to date sooner, it
 *  returns then, and leaves the other jobs for a later call. */
ASHLAR_API ashlar_status ashlar_pool_update(ashlar_pool *pool, const ashlar_update_options *options,
                                            ashlar_update_result *out_result);

#endif
