/** @file
 *  Worker threads, for hosts with no job system. A pool is built on the calls of job.h.
 *
 *  Everything here is writer only. In a build without ASHLAR_POOL there is no pool to be had. */
#ifndef ASHLAR_POOL_H
#define ASHLAR_POOL_H

#include "world.h"

/** Threads that run the jobs of one world. */
typedef struct ashlar_pool ashlar_pool;

enum { ASHLAR_MAX_POOL_THREADS = 256 };

/** For ashlar_pool_create(). */
typedef struct ashlar_pool_options {
    uint32_t struct_size;
    uint32_t thread_count; /**< Besides the writer. 0 means 1. */
    /** The most jobs to have out at once, up to 65,536: about a frame's worth. 0 means 256. */
    uint32_t queue_size;
} ashlar_pool_options;

/** Starts the threads. More of them or of jobs than allowed is ASHLAR_ERROR_LIMIT, and a library
 *  that was built without them gives ASHLAR_ERROR_UNSUPPORTED. */
ASHLAR_API ashlar_status ashlar_pool_create(ashlar_world *world, const ashlar_pool_options *options,
                                            ashlar_pool **out_pool, ashlar_error *error);

/** Stops the threads, and hands their jobs back to the world to be done again. It is the one
 *  call that may follow the world's end. Accepts NULL. */
ASHLAR_API void ashlar_pool_destroy(ashlar_pool *pool);

/** Publishes what the workers have built, and gives them more. It never waits for a job, so it
 *  suits a frame loop. While an edit is open it is ASHLAR_ERROR_STATE. `out_result` may be NULL. */
ASHLAR_API ashlar_status ashlar_pool_poll(ashlar_pool *pool, ashlar_update_result *out_result);

/** As ashlar_world_update(), with the workers beside the calling thread. It waits for every job
 *  that is out, unless `until_current` is met first: the rest are then left for a later call. */
ASHLAR_API ashlar_status ashlar_pool_update(ashlar_pool *pool, const ashlar_update_options *options,
                                            ashlar_update_result *out_result);

#endif
