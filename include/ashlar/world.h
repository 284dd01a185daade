/** @file
 *  Creating a world, and keeping its derived data (meshes, light, colliders and navmesh tiles) up
 * to date. Start here.
 *
 *  Create a world with ashlar_world_create(), and change its cells with an edit (edit.h). Call
 *  ashlar_world_update() to rebuild what the edits affected. Then call
 *  ashlar_world_take_snapshot(), and draw or query that snapshot from any thread.
 *
 *  On one world, only one thread at a time may make the calls marked "writer only". */
#ifndef ASHLAR_WORLD_H
#define ASHLAR_WORLD_H

#include "collider.h"
#include "mesh.h"
#include "space.h"

/** A bit mask of the kinds of derived data, which the API calls *artifacts*. */
typedef uint32_t ashlar_artifacts;
enum {
    ASHLAR_ARTIFACT_MESH = 1 << 0,       /**< Render meshes (mesh.h). */
    ASHLAR_ARTIFACT_COLLIDER = 1 << 1,   /**< Box colliders (collider.h). */
    ASHLAR_ARTIFACT_NAVIGATION = 1 << 2, /**< Navmesh tiles (navigation.h). */
    ASHLAR_ARTIFACT_LIGHT = 1 << 3, /**< Light (light.h). ashlar_world_options::light adds it. */
    /** No derived data. Only for ::ashlar_world_options, where 0 means the default. */
    ASHLAR_ARTIFACT_NONE = 1 << 7
};

/** What to do with the result of a rebuild if its cells were edited while it ran. */
typedef uint32_t ashlar_bundle_policy;
enum {
    /** Publish it, since it is newer than the previous data, and then rebuild again. */
    ASHLAR_POLICY_LAGGING = 0,
    /** Discard it with its whole batch (see job.h). A chunk that is edited in every tick may then
     *  never be published. */
    ASHLAR_POLICY_STRICT = 1
};

/** What raycasts, sweeps, the mover and navigation meet where the cells are opaque cubes. All other
 *  materials, and objects, are boxes in any case. See terrain.h. */
typedef uint32_t ashlar_surface;
enum {
    /** Only for ::ashlar_world_options: the surface that the world's mesher draws, until a saved
     *  world is opened or a delta brings the sender's. */
    ASHLAR_SURFACE_DEFAULT = 0,
    ASHLAR_SURFACE_CELLS = 1,          /**< The cells, as boxes. */
    ASHLAR_SURFACE_MARCHING_CUBES = 2, /**< The triangles of that mesher, at level 0. */
    ASHLAR_SURFACE_DUAL_CONTOURING = 3 /**< The triangles of that mesher, at level 0. */
};

/** A time source for metrics and time budgets. It must be thread-safe: any thread that runs a job
 *  may read it, until the last job is finished. */
typedef struct ashlar_clock {
    double (*now)(void *user); /**< Returns seconds since any fixed moment: finite and monotonic. */
    void *user;
} ashlar_clock;

/** The budgets of a world that streams. See stream.h. */
typedef struct ashlar_stream_options ashlar_stream_options;

/** The sky of a world with light. See light.h. */
typedef struct ashlar_light_options ashlar_light_options;

/** Options for ashlar_world_create(). Everything that they point to is copied, and any pointer may
 *  be NULL. */
typedef struct ashlar_world_options {
    uint32_t struct_size;
    ashlar_up up;
    double cell_size; /**< The side of a cell in world units, from 2^-20 to 2^20. 0 means 1. */
    /** A hard limit on the memory of the world and everything made from it. 0 means no limit. The
     *  last eighth is reserved for edits that unload, so that a full world can still be emptied
     *  piece by piece. */
    uint64_t byte_budget;
    ashlar_simd simd;           /**< One that the machine lacks gives ASHLAR_ERROR_UNSUPPORTED. */
    ashlar_artifacts artifacts; /**< The derived data to build. 0 means meshes and navigation. */
    ashlar_bundle_policy bundle_policy;
    uint32_t reserved;
    const ashlar_allocator *allocator; /**< NULL means malloc. */
    const ashlar_clock *clock;         /**< For metrics and time budgets. */
    const ashlar_mesh_options *mesh;
    const ashlar_collider_options *collider;
    /** Turns on streaming: the world loads and builds what its viewers and tickets need, and evicts
     *  the rest. If NULL, the world holds whatever edits put there, and builds derived data for all
     *  of it. */
    const ashlar_stream_options *stream;
    const void *reserved_pointer;
    /** Turns on light: the world lights its cells from the sky and from lamps, and its meshes carry
     *  that light. For light without meshes, set `artifacts` to ASHLAR_ARTIFACT_LIGHT as well. */
    const ashlar_light_options *light;
    const void *reserved_pointer_2;
    /** The surface that queries meet. It is saved and sent with the world. Any value but the
     * default overrides a save's, and refuses a delta from a world with another. */
    ashlar_surface surface;
    uint32_t reserved_word;
} ashlar_world_options;

/** Creates an empty world, in which all space is unknown (not loaded). Any thread. */
ASHLAR_API ashlar_status ashlar_world_create(const ashlar_world_options *options,
                                             ashlar_world **out_world, ashlar_error *error);

/** Destroys a world, and any edit that is open on it.
 *
 *  Snapshots, jobs and everything else made from the world stay valid until you release or finish
 *  them. Accepts NULL. Writer only. */
ASHLAR_API void ashlar_world_destroy(ashlar_world *world);

/** Takes an immutable snapshot of the world's current state, for queries and drawing. The caller
 *  releases it.
 *
 *  Any thread. It takes constant time, never allocates, and never waits for an edit or an
 *  update. */
ASHLAR_API ashlar_status ashlar_world_take_snapshot(const ashlar_world *world,
                                                    ashlar_snapshot **out_snapshot);

/** Gets the surface that queries meet in a snapshot, which is never ASHLAR_SURFACE_DEFAULT. */
ASHLAR_API ashlar_status ashlar_snapshot_get_surface(const ashlar_snapshot *snapshot,
                                                     ashlar_surface *out_surface);

/** Limits the work of one ashlar_world_update(). With all zeros, it runs until nothing is left to
 *  rebuild. */
typedef struct ashlar_update_options {
    uint32_t struct_size;
    uint32_t max_jobs; /**< The most rebuilds to run in this call. 0 means no limit. */
    /** A time budget: start no rebuild after this long, but always run at least one. 0 means no
     *  limit. Requires ashlar_world_options::clock. */
    double max_seconds;
    /** Stop as soon as none of these chunks is waiting for a rebuild, which may be at once. Use it
     *  to wait for the mesh around the camera. Edits are rebuilt in their usual order, but awaited
     *  navmesh tiles and parts of a tick go ahead of others as near to a viewer. No tile is begun
     *  while a mesh or a collider is awaited. NULL means no such stop. More than
     *  ASHLAR_MAX_EDIT_CHUNKS chunks give ASHLAR_ERROR_LIMIT. */
    const ashlar_box *until_current;
    const void *reserved_pointer;
    /** The kinds of derived data that `until_current` waits for. 0 means all of them. A camera
     *  needs only ASHLAR_ARTIFACT_MESH. */
    ashlar_artifacts until_artifacts;
    uint32_t reserved;
} ashlar_update_options;

/** What an update did, and what is left. */
typedef struct ashlar_update_result {
    uint32_t struct_size;
    uint32_t jobs_run;         /**< Rebuilds that this call ran. */
    uint32_t jobs_left;        /**< Rebuilds still to do; 0 when the world is idle. */
    uint32_t meshes_published; /**< Meshes that this call added, replaced or removed. */
} ashlar_update_result;

/** Rebuilds and publishes the derived data that edits have made out of date, on the calling thread.
 *  To use other threads, see pool.h and job.h.
 *
 *  All the meshes of one edit appear in the same snapshot, even if they take several calls to
 *  build. After ASHLAR_ERROR_MEMORY, the work stays queued. `out_result` may be NULL. Returns
 *  ASHLAR_ERROR_STATE while an edit is open. Writer only. */
ASHLAR_API ashlar_status ashlar_world_update(ashlar_world *world,
                                             const ashlar_update_options *options,
                                             ashlar_update_result *out_result);

#endif
