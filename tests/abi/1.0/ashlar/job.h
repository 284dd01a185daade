/** @file
 *  Running rebuilds on the host's own threads: the writer takes a job, any thread runs it, and the
 *  writer finishes it. ashlar_world_update() is a loop over these calls.
 *
 *  A job rebuilds what is outdated of one chunk. The jobs of one edit form a wave, which lands in
 *  one snapshot when the last of them is finished. Writer calls fail with ASHLAR_ERROR_STATE while
 *  an edit is open. */
#ifndef ASHLAR_JOB_H
#define ASHLAR_JOB_H

#include "world.h"

/** The rebuild of one chunk, with all the input that it needs. */
typedef struct ashlar_job ashlar_job;

/** What became of a rebuild, or of a request. */
typedef uint32_t ashlar_ending;
enum {
    ASHLAR_ENDING_NONE = 0,      /**< The call was refused. */
    ASHLAR_ENDING_PUBLISHED = 1, /**< It landed, and is current. */
    /** It landed, as it is newer than what was shown, but the chunk has changed again. */
    ASHLAR_ENDING_PUBLISHED_BEHIND = 2,
    ASHLAR_ENDING_SOURCE_PENDING = 3,  /**< The chunk is unknown. What it had is withdrawn. */
    ASHLAR_ENDING_HALO_INCOMPLETE = 4, /**< A neighbour is unknown; likewise. */
    ASHLAR_ENDING_FAILED = 5,          /**< Memory ran out. The work stays queued. */
    ASHLAR_ENDING_INCOMPATIBLE = 6,    /**< It was made for another world, or other options. */
    ASHLAR_ENDING_STALE = 7,           /**< Its input has changed, so it was dropped. */
    ASHLAR_ENDING_CANCELLED = 8,       /**< It was called off, or is no longer wanted. */
    /** Not an ending yet: it was accepted, and lands with the rest of its wave or batch. */
    ASHLAR_ENDING_WAITING = 9
};

/** A few static words that describe `ending`; never NULL. Any thread. */
ASHLAR_API const char *ashlar_ending_describe(ashlar_ending ending);

/** Takes the most urgent job, or NULL if none can start now. Every job must be finished.
 *
 *  Small edits come first, then colliders and navigation, then meshes; within each, the nearest to
 *  a viewer. Writer only. */
ASHLAR_API ashlar_status ashlar_world_take_job(ashlar_world *world, ashlar_job **out_job);

/** What a job rebuilds, and how urgently. */
typedef struct ashlar_job_info {
    uint32_t struct_size;
    int32_t chunk[3];
    uint64_t generation;        /**< The version of the snapshot that it builds from. */
    ashlar_artifacts artifacts; /**< What it brings up to date; 0 if that is not wanted. */
    uint32_t priority;          /**< From 0, the most urgent, to 63. */
    uint32_t cancelled;         /**< 1 if its result is no longer needed. */
    uint32_t reserved;
} ashlar_job_info;

/** Describes a job. Any thread. */
ASHLAR_API ashlar_status ashlar_job_get_info(const ashlar_job *job, ashlar_job_info *out_info);

/** Does the work. It reads nothing but what the job holds, so it may overlap edits and even the
 *  world's destruction. A second call does nothing. Any one thread. */
ASHLAR_API ashlar_status ashlar_job_run(ashlar_job *job);

/** Asks a job to stop early. It must still be finished; its work is then queued again. Accepts
 *  NULL. Any thread, until the job is finished. */
ASHLAR_API void ashlar_job_cancel(ashlar_job *job);

/** Hands back a job that is not running, and destroys it. One that never ran counts as cancelled.
 *
 *  The job is gone after ASHLAR_ERROR_MEMORY too. `out_ending` may be NULL. Writer only; once the
 *  world is destroyed, any thread. */
ASHLAR_API ashlar_status ashlar_job_finish(ashlar_job *job, ashlar_ending *out_ending);

#endif
