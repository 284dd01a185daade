/** @file
 *  Creating a world and keeping its derived data current.
 *
 *  One thread at a time may make the calls marked "writer only" on a world. */
#ifndef ASHLAR_WORLD_H
#define ASHLAR_WORLD_H

#include "collider.h"
#include "mesh.h"
#include "space.h"

/** A set of kinds of derived data. */
typedef uint32_t ashlar_artifacts;
enum {
    ASHLAR_ARTIFACT_MESH = 1 << 0,
    ASHLAR_ARTIFACT_COLLIDER = 1 << 1,
    ASHLAR_ARTIFACT_NAVIGATION = 1 << 2,
    ASHLAR_ARTIFACT_NONE = 1 << 7 /**< The empty set, for ::ashlar_world_options alone. */
};

/** What becomes of a rebuild whose input changed while it ran. */
typedef uint32_t ashlar_bundle_policy;
enum {
    /** It lands, as it is newer than what is shown, and is rebuilt again. */
    ASHLAR_POLICY_LAGGING = 0,
    /** It is dropped with its whole wave. What is edited on every tick may then never show. */
    ASHLAR_POLICY_STRICT = 1
};

/** The host's clock. It may be read from any thread that runs a job, until the last is finished. */
typedef struct ashlar_clock {
    double (*now)(void *user); /**< In seconds from any start; finite, and never falling. */
    void *user;
} ashlar_clock;

/** The budgets of a world that streams. See stream.h. */
typedef struct ashlar_stream_options ashlar_stream_options;

/** For ashlar_world_create(). All that a pointer leads to is copied, and any may be NULL. */
typedef struct ashlar_world_options {
    uint32_t struct_size;
    ashlar_up up;
    double cell_size; /**< World units along a cell, from 2^-20 to 2^20. 0 means 1. */
    /** The most that the world and all made from it may hold; 0 is no limit. The last eighth is
     *  kept for edits that unload, so that a full world can be emptied piece by piece. */
    uint64_t byte_budget;
    ashlar_simd simd;           /**< One that the machine lacks is ASHLAR_ERROR_UNSUPPORTED. */
    ashlar_artifacts artifacts; /**< What to derive. 0 is meshes and navigation. */
    ashlar_bundle_policy bundle_policy;
    uint32_t reserved;
    const ashlar_allocator *allocator; /**< NULL is malloc. */
    const ashlar_clock *clock;         /**< For metrics and time budgets. */
    const ashlar_mesh_options *mesh;
    const ashlar_collider_options *collider;
    /** With these, the world loads and derives what its viewers and tickets want, and evicts the
     *  rest. Without, it holds what edits put there, and derives all of it. */
    const ashlar_stream_options *stream;
    const void *reserved_pointer;
} ashlar_world_options;

/** Creates a world in which all space is unknown. Any thread. */
ASHLAR_API ashlar_status ashlar_world_create(const ashlar_world_options *options,
                                             ashlar_world **out_world, ashlar_error *error);

/** Destroys a world, and an edit that is open on it. Snapshots, jobs and all else made from the
 *  world stay valid until they are released or finished. Accepts NULL. Writer only. */
ASHLAR_API void ashlar_world_destroy(ashlar_world *world);

/** Takes the current state, to be released by the caller. Any thread; constant time; never
 *  allocates, and never waits for an edit or an update. */
ASHLAR_API ashlar_status ashlar_world_take_snapshot(const ashlar_world *world,
                                                    ashlar_snapshot **out_snapshot);

/** When ashlar_world_update() stops. All zeros runs until nothing is left to rebuild. */
typedef struct ashlar_update_options {
    uint32_t struct_size;
    uint32_t max_jobs; /**< The most rebuilds to run in this call. 0 runs until idle. */
    /** Start no rebuild after this long, but one at least. 0: no limit. Needs a clock. */
    double max_seconds;
    /** Stop as soon as none of these chunks waits for a rebuild, which may be at once: for the mesh
     *  that a camera is in. Rebuilds still run in their usual order. NULL goes on. More than
     *  ASHLAR_MAX_EDIT_CHUNKS is ASHLAR_ERROR_LIMIT. */
    const ashlar_box *until_current;
    const void *reserved_pointer;
} ashlar_update_options;

/** What an update did, and what is left. */
typedef struct ashlar_update_result {
    uint32_t struct_size;
    uint32_t jobs_run;         /**< Rebuilds that this call ran. */
    uint32_t jobs_left;        /**< Rebuilds still to do; 0 when the world is idle. */
    uint32_t meshes_published; /**< Meshes that this call added, replaced or withdrew. */
} ashlar_update_result;

/** Rebuilds what edits have touched, on the calling thread, and publishes it.
 *
 *  All the meshes of one edit appear in the same snapshot, however many calls they take. After
 *  ASHLAR_ERROR_MEMORY the work stays queued. `out_result` may be NULL. Writer only, and not while
 *  an edit is open (else ASHLAR_ERROR_STATE). */
ASHLAR_API ashlar_status ashlar_world_update(ashlar_world *world,
                                             const ashlar_update_options *options,
                                             ashlar_update_result *out_result);

#endif
