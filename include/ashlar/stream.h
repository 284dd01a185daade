/** @file
 *  Streaming: loading chunks and building their derived data near the players, and evicting the
 *  rest.
 *
 *  A *viewer*, such as a player or a camera, keeps the world loaded within a radius. A *ticket*
 *  keeps a fixed box of chunks loaded. In each frame, move the viewers, call ashlar_world_stream(),
 *  and take the world's load and save requests with ashlar_world_take_request(). Answer them with
 *  ashlar_world_complete_request(), from a generator, a disk or a network, in any order and at any
 *  time. ashlar_store_serve() can answer them for you.
 *
 *  Every call here is writer only, and returns ASHLAR_ERROR_STATE while an edit is open. The calls
 *  on viewers work in any world. The others also return ASHLAR_ERROR_STATE unless the world was
 *  created with ashlar_world_options::stream. */
#ifndef ASHLAR_STREAM_H
#define ASHLAR_STREAM_H

#include "chunk.h"
#include "job.h"

struct ashlar_stream_options {
    uint32_t struct_size;
    /** The most rebuild jobs in flight at once for chunks that have streamed in. 0 means no
     *  limit. */
    uint32_t max_jobs_out;
    /** A target for resident memory, in bytes. To stay under it, the world loads less and evicts
     *  the furthest chunks. The maximum is three quarters of the world's byte budget, and 0 means
     *  that maximum. */
    uint64_t memory_budget;
    /** The most bytes of chunks in flight at once: loading, decoded or saving. 0 means 4 MiB. */
    uint64_t flight_budget;
    /** The percentage of each budget that is reserved for gameplay: colliders, navmesh tiles,
     *  tickets, and the cells that those need. From 1 to 90; 0 means 25. */
    uint32_t essential_percent;
    /** How many calls of ashlar_world_stream() to wait before retrying a failed request, up to
     *  65,536. The wait doubles with each consecutive failure, ten times at most. 0 means 4. */
    uint32_t retry_delay;
    /** A time budget for each ashlar_world_stream(): start no more work after this long, but always
     *  do a little of each sort. The nearest goes first, and ashlar_world_metrics::stream_backlog
     *  says whether any is left. 0 means no limit. Requires ashlar_world_options::clock. */
    double max_seconds;
};

/** A handle to a viewer. A world never reuses one. 0 means none. */
typedef uint64_t ashlar_viewer_id;
/** A handle to a ticket. A world never reuses one. 0 means none. */
typedef uint64_t ashlar_ticket_id;
/** A handle to a request. A world never reuses one. 0 means none. */
typedef uint64_t ashlar_request_id;

enum {
    ASHLAR_MAX_VIEWER_RADIUS = 1536 /**< In cells. More gives ASHLAR_ERROR_LIMIT. */
};

/** A point, such as a player or a camera, around which the world is loaded and LODs are chosen.
 *
 *  Lengths are in world units. Each kind of data has its own radius, and 0 asks for none of it. The
 *  cells that derived data needs are loaded even beyond `data_radius`. */
typedef struct ashlar_viewer {
    uint32_t struct_size;
    uint32_t reserved;
    double position[3];
    double data_radius; /**< How far to load cells. */
    double mesh_radius;
    double collider_radius;
    double navigation_radius;
    double vertical_radius; /**< Limits the other radii along the up axis. 0 means no limit. */
    /** Hysteresis: how far beyond its radius something stays once it is loaded. A value below one
     *  chunk counts as one chunk. */
    double margin;
    /** LOD by distance, if ashlar_mesh_options::coarsest_level is set. Level 1 begins at this
     *  distance, and each further level at twice the distance of the one before. 0 disables this
     *  rule. */
    double detail_distance;
    /** LOD by screen-space error: a level is allowed where 2^level - 1 cells look no larger than
     *  this many pixels. If both rules are set, the finer level wins. */
    double pixel_error;
    /** For `pixel_error`: half the view's height in pixels / tan(half its vertical field of
     *  view). */
    double focal_length;
    /** How far to build light for gameplay, in a world that has it. Meshes bring their own. */
    double light_radius;
} ashlar_viewer;

/** Adds a viewer. In a world that does not stream, a viewer only chooses LODs and which chunks are
 *  rebuilt first. */
ASHLAR_API ashlar_status ashlar_world_add_viewer(ashlar_world *world, const ashlar_viewer *viewer,
                                                 ashlar_viewer_id *out_id);

/** Moves or changes a viewer. This is almost free until the viewer enters another chunk. */
ASHLAR_API ashlar_status ashlar_world_set_viewer(ashlar_world *world, ashlar_viewer_id id,
                                                 const ashlar_viewer *viewer);

/** Removes a viewer. The next ashlar_world_stream() evicts whatever only this viewer needed. */
ASHLAR_API ashlar_status ashlar_world_remove_viewer(ashlar_world *world, ashlar_viewer_id id);

/** Adds a ticket, which keeps `chunks` loaded and `artifacts` built for them, however short memory
 *  is.
 *
 *  `artifacts` may be 0. Returns ASHLAR_ERROR_LIMIT for more than ASHLAR_MAX_EDIT_CHUNKS chunks. */
ASHLAR_API ashlar_status ashlar_world_add_ticket(ashlar_world *world, const ashlar_box *chunks,
                                                 ashlar_artifacts artifacts,
                                                 ashlar_ticket_id *out_id);

/** Removes a ticket. The next ashlar_world_stream() evicts whatever only this ticket needed. */
ASHLAR_API ashlar_status ashlar_world_remove_ticket(ashlar_world *world, ashlar_ticket_id id);

/** Advances streaming: works out what the viewers and tickets need, evicts the rest, and publishes
 *  the chunks that have arrived.
 *
 *  Call it once a frame, before taking requests and jobs. If it fails, or runs out of
 *  ashlar_stream_options::max_seconds, the next calls do the remaining work. */
ASHLAR_API ashlar_status ashlar_world_stream(ashlar_world *world);

/** What a request asks for. */
typedef uint32_t ashlar_request_kind;
enum {
    ASHLAR_REQUEST_NONE = 0, /**< There is no request to take. */
    ASHLAR_REQUEST_LOAD = 1,
    ASHLAR_REQUEST_SAVE = 2
};

/** A load or a save that the world asks of the host. */
typedef struct ashlar_request {
    ashlar_request_id id;
    ashlar_request_kind kind;
    int32_t chunk[3];
    uint32_t failures; /**< How often it has failed in a row. */
    uint32_t reserved;
    /** For a save, the chunk to write. The caller releases it. NULL for a load. */
    ashlar_chunk *content;
    const void *reserved_pointer;
} ashlar_request;

/** Takes the most urgent load or save request. Its kind is ASHLAR_REQUEST_NONE if none can start
 *  now.
 *
 *  A request counts against the flight budget until you complete, fail or cancel it. While a
 *  chunk's save is in flight, that chunk is neither loaded nor saved again. */
ASHLAR_API ashlar_status ashlar_world_take_request(ashlar_world *world,
                                                   ashlar_request *out_request);

/** Reports that a request succeeded. For a load, pass the chunk as `content`, or NULL for air; the
 *  world adds its own reference. For a save, pass NULL, once the data is durable.
 *
 *  `out_ending` may be NULL. It gets:
 *  - ASHLAR_ENDING_WAITING for a load, which the next ashlar_world_stream() publishes.
 *  - ASHLAR_ENDING_CANCELLED for a load that is dropped because it is no longer wanted.
 *  - ASHLAR_ENDING_STALE for a load that is dropped because the chunk has arrived in another way
 *    or has been saved meanwhile, and for a second answer to any request.
 *  - ASHLAR_ENDING_PUBLISHED for a save.
 *  - ASHLAR_ENDING_PUBLISHED_BEHIND for a save whose chunk has been edited again. */
ASHLAR_API ashlar_status ashlar_world_complete_request(ashlar_world *world, ashlar_request_id id,
                                                       const ashlar_chunk *content,
                                                       ashlar_ending *out_ending);

/** Completes a load with a run of air: its chunk, and the `count` - 1 chunks straight above it.
 *  UINT32_MAX means that there is nothing but air above.
 *
 *  Use it in a tall world with light, which then learns that the sun comes through without loading
 *  every chunk up to the sky. Chunks of the run that the world holds, or knows to be saved,
 *  are left as they are. `out_ending` is as for ashlar_world_complete_request(), and may be NULL.
 *
 *  Returns ASHLAR_ERROR_ARGUMENT for a save, or a `count` of 0. After ASHLAR_ERROR_MEMORY the
 *  request is still in flight. */
ASHLAR_API ashlar_status ashlar_world_complete_with_air(ashlar_world *world, ashlar_request_id id,
                                                        uint32_t count, ashlar_ending *out_ending);

/** Reports that a request failed. It is retried after the retry delay.
 *
 *  Meanwhile a chunk that failed to load stays unknown, and one that failed to save stays loaded. A
 *  second answer to a request does nothing. */
ASHLAR_API ashlar_status ashlar_world_fail_request(ashlar_world *world, ashlar_request_id id);

/** Returns a request unanswered. If it is still needed, it is issued again after the next
 *  ashlar_world_stream(). */
ASHLAR_API ashlar_status ashlar_world_cancel_request(ashlar_world *world, ashlar_request_id id);

/** Tests whether a request is still worth answering. Sets `out_needed` to 0 if the answer would be
 *  dropped, and otherwise to 1. */
ASHLAR_API ashlar_status ashlar_world_check_request(const ashlar_world *world, ashlar_request_id id,
                                                    uint32_t *out_needed);

/** Queues a save request for every edited chunk, near or far: for an autosave, or before
 *  quitting. */
ASHLAR_API ashlar_status ashlar_world_request_saves(ashlar_world *world);

/** Tells the world that every edit in `snapshot` has been saved durably. Use it if you save whole
 *  snapshots. `snapshot` must be of this world. */
ASHLAR_API ashlar_status ashlar_world_confirm_saved(ashlar_world *world,
                                                    const ashlar_snapshot *snapshot);

/** Tests whether an area is ready, for example before a teleport. It is if `out_waiting` gets 0.
 *
 *  `out_waiting` counts the `chunks` that are unknown, or whose `artifacts` are not wanted, lack a
 *  neighbour or are out of date. `artifacts` may be 0. Returns ASHLAR_ERROR_LIMIT for more than
 *  ASHLAR_MAX_EDIT_CHUNKS chunks. Unlike the other calls here, it works in any world, and while an
 *  edit is open. */
ASHLAR_API ashlar_status ashlar_world_check_ready(const ashlar_world *world,
                                                  const ashlar_box *chunks,
                                                  ashlar_artifacts artifacts,
                                                  uint32_t *out_waiting);

#endif
