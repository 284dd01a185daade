/** @file
 *  Rebuilding derived data on your engine's job system.
 *
 *  The writer calls ashlar_world_take_job(), any thread calls ashlar_job_run(), and the writer
 *  calls ashlar_job_finish(). ashlar_world_update() is a loop over these three calls.
 *
 *  A job rebuilds either the mesh and the collider of one chunk, or its navmesh tiles. The jobs for
 *  one edit's meshes form a *batch*. When the last of them is finished, their results are published
 *  together in one snapshot, so no frame shows half of an edit. Navmesh tiles have batches of their
 *  own, which no mesh waits for.
 *
 *  The writer-only calls return ASHLAR_ERROR_STATE while an edit is open. */
#ifndef ASHLAR_JOB_H
#define ASHLAR_JOB_H

#include "world.h"

/** The rebuild of one chunk, with all the input that it needs. */
typedef struct ashlar_job ashlar_job;

/** The result of a rebuild, or of a streaming request. */
typedef uint32_t ashlar_ending;
enum {
    ASHLAR_ENDING_NONE = 0,      /**< The call was rejected. */
    ASHLAR_ENDING_PUBLISHED = 1, /**< It was published, and is up to date. */
    /** It was published, since it is newer than the previous data, but the chunk has changed
     *  again. */
    ASHLAR_ENDING_PUBLISHED_BEHIND = 2,
    ASHLAR_ENDING_SOURCE_PENDING = 3, /**< The chunk is unknown. Its derived data is removed. */
    /** A neighbour is unknown. The derived data that needs it is removed. */
    ASHLAR_ENDING_HALO_INCOMPLETE = 4,
    ASHLAR_ENDING_FAILED = 5,       /**< Memory ran out. The work stays queued. */
    ASHLAR_ENDING_INCOMPATIBLE = 6, /**< It was built for another world, or other options. */
    ASHLAR_ENDING_STALE = 7,        /**< Its input has changed, so it was dropped. */
    ASHLAR_ENDING_CANCELLED = 8,    /**< It was cancelled, or is no longer wanted. */
    /** Not final: it was accepted, and will be published with the rest of its batch. */
    ASHLAR_ENDING_WAITING = 9,
    /** A navmesh tile would exceed ASHLAR_MAX_TILE_WORKSPACE. The chunk has none until its input
     *  changes. */
    ASHLAR_ENDING_OVER_LIMIT = 10
};

/** Returns a short description of `ending`, as a static string that is never NULL. Any thread. */
ASHLAR_API const char *ashlar_ending_describe(ashlar_ending ending);

/** Takes the most urgent job from the queue, or NULL if none can start now. You must pass every job
 *  to ashlar_job_finish().
 *
 *  The meshes and colliders of edits come first, then navmesh tiles, then the meshes of distant
 *  chunks that have streamed in. Within each class, the chunks nearest to a viewer come first.
 *  Writer only. */
ASHLAR_API ashlar_status ashlar_world_take_job(ashlar_world *world, ashlar_job **out_job);

/** What a job rebuilds, and how urgently. */
typedef struct ashlar_job_info {
    uint32_t struct_size;
    int32_t chunk[3];
    uint64_t generation; /**< The version of the snapshot that it builds from. */
    /** The kinds of data that it rebuilds; 0 if they are not wanted. */
    ashlar_artifacts artifacts;
    uint32_t priority;  /**< From 0, the most urgent, to 63. */
    uint32_t cancelled; /**< 1 if its result is no longer needed. */
    uint32_t reserved;
} ashlar_job_info;

/** Gets a job's chunk and priority, and whether it is still needed. Any thread. */
ASHLAR_API ashlar_status ashlar_job_get_info(const ashlar_job *job, ashlar_job_info *out_info);

/** Runs the rebuild.
 *
 *  It reads only what the job holds, so it may run during edits, and even during or after the
 *  world's destruction. A second call does nothing. Any thread, but only one for each job. */
ASHLAR_API ashlar_status ashlar_job_run(ashlar_job *job);

/** Asks a job to stop early. You must still finish it, which queues its work again. Accepts NULL.
 *  Any thread, until the job is finished. */
ASHLAR_API void ashlar_job_cancel(ashlar_job *job);

/** Hands a job's result to the world for publishing, and destroys the job.
 *
 *  The job must not be running. One that never ran counts as cancelled. It is destroyed even if the
 *  call returns ASHLAR_ERROR_MEMORY. `out_ending` may be NULL. Writer only, or any thread once the
 *  world is destroyed. */
ASHLAR_API ashlar_status ashlar_job_finish(ashlar_job *job, ashlar_ending *out_ending);

#endif
