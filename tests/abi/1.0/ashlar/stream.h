/** @file
 *  Streaming: keeping what is near the viewers loaded and derived, and nothing else.
 *
 *  The world asks for loads and saves, and the host answers in any order and at any time, from a
 *  generator, a disk or a network. Everything here is writer only, and fails with
 *  ASHLAR_ERROR_STATE while an edit is open. All but the viewers need a world that was created with
 *  ashlar_world_options::stream, and fail likewise in any other. */
#ifndef ASHLAR_STREAM_H
#define ASHLAR_STREAM_H

#include "chunk.h"
#include "job.h"

struct ashlar_stream_options {
    uint32_t struct_size;
    /** The most jobs to have out at once for what has streamed in. 0: no limit. */
    uint32_t max_jobs_out;
    /** The resident bytes to stay under, by loading less and shedding what is furthest. It is three
     *  quarters of the world's byte budget at most, and 0 means that. */
    uint64_t memory_budget;
    /** The most bytes of chunks to be loading, decoded or saving at once. 0 means 4 MiB. */
    uint64_t flight_budget;
    /** The share of each budget that only colliders, navigation, tickets and their cells may use:
     *  from 1 to 90. 0 means 25. */
    uint32_t essential_percent;
    /** Calls of ashlar_world_stream() before a failed request is repeated, up to 65,536. The wait
     *  doubles with each failure in a row, ten times at most. 0 means 4. */
    uint32_t retry_delay;
};

/** Names one viewer of a world, and never another. 0 is none. */
typedef uint64_t ashlar_viewer_id;
/** Names one ticket of a world, and never another. 0 is none. */
typedef uint64_t ashlar_ticket_id;
/** Names one request of a world, and never another. 0 is none. */
typedef uint64_t ashlar_request_id;

enum { ASHLAR_MAX_VIEWER_RADIUS = 1536 /**< In cells. More is ASHLAR_ERROR_LIMIT. */ };

/** A place around which the world is wanted. Lengths are in world units, and a radius of 0 is none.
 *  The cells that derived data needs are loaded whatever `data_radius` says. */
typedef struct ashlar_viewer {
    uint32_t struct_size;
    uint32_t reserved;
    double position[3];
    double data_radius;
    double mesh_radius;
    double collider_radius;
    double navigation_radius;
    double vertical_radius; /**< Caps the others along the up axis. 0 does not. */
    double margin; /**< How much further things stay once they are there. A chunk at least. */
    /** With ashlar_mesh_options::coarsest_level: level 1 will do from this far on, and each further
     *  level from twice as far as the last. 0 asks for nothing. */
    double detail_distance;
    /** Or a level will do where 2^level - 1 cells look no larger than this many pixels. With both,
     *  the finer level wins. */
    double pixel_error;
    double focal_length; /**< For that: half the view's height in pixels / tan(half its angle). */
} ashlar_viewer;

/** Adds a viewer. In a world that does not stream, it only sets the detail, and what is rebuilt
 *  first. */
ASHLAR_API ashlar_status ashlar_world_add_viewer(ashlar_world *world, const ashlar_viewer *viewer,
                                                 ashlar_viewer_id *out_id);

/** Moves or changes a viewer. It costs next to nothing until the viewer enters another chunk. */
ASHLAR_API ashlar_status ashlar_world_set_viewer(ashlar_world *world, ashlar_viewer_id id,
                                                 const ashlar_viewer *viewer);

/** Removes a viewer. What only it wanted goes in the next ashlar_world_stream(). */
ASHLAR_API ashlar_status ashlar_world_remove_viewer(ashlar_world *world, ashlar_viewer_id id);

/** Keeps `chunks` loaded, and `artifacts` (which may be 0) derived for them, under any pressure.
 *  More than ASHLAR_MAX_EDIT_CHUNKS is ASHLAR_ERROR_LIMIT. */
ASHLAR_API ashlar_status ashlar_world_add_ticket(ashlar_world *world, const ashlar_box *chunks,
                                                 ashlar_artifacts artifacts,
                                                 ashlar_ticket_id *out_id);

/** Removes a ticket. What only it wanted goes in the next ashlar_world_stream(). */
ASHLAR_API ashlar_status ashlar_world_remove_ticket(ashlar_world *world, ashlar_ticket_id id);

/** Follows the viewers and tickets, evicts, and publishes the chunks that have arrived. Call it
 *  once a frame, before taking requests and jobs. After a failure the rest is left for next
 *  time. */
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
    /** What to save: a reference, for the caller to release. NULL for a load. */
    ashlar_chunk *content;
    const void *reserved_pointer;
} ashlar_request;

/** Takes the most urgent request, or one of kind ASHLAR_REQUEST_NONE if none can start now. Each
 *  counts against the flight budget until it is completed, failed or cancelled. A chunk is never
 *  loaded or saved again while a save of it is out. */
ASHLAR_API ashlar_status ashlar_world_take_request(ashlar_world *world,
                                                   ashlar_request *out_request);

/** Answers a request: a load with `content`, to which it adds a reference; a save with NULL, once
 *  that is durable. NULL content for a load is air.
 *
 *  A load ends as ASHLAR_ENDING_WAITING, and lands in the next ashlar_world_stream(). It is dropped
 *  as stale if the chunk has arrived by another way, or as cancelled if it is no longer wanted. A
 *  save ends as published, or as published behind if the chunk has been edited again. A second
 *  answer is stale. `out_ending` may be NULL. */
ASHLAR_API ashlar_status ashlar_world_complete_request(ashlar_world *world, ashlar_request_id id,
                                                       const ashlar_chunk *content,
                                                       ashlar_ending *out_ending);

/** Gives up on a request, which is repeated after the retry delay. An unloaded chunk stays unknown,
 *  and an unsaved one stays loaded. A second answer does nothing. */
ASHLAR_API ashlar_status ashlar_world_fail_request(ashlar_world *world, ashlar_request_id id);

/** Hands a request back. If it is still needed, it is repeated after the next stream call. */
ASHLAR_API ashlar_status ashlar_world_cancel_request(ashlar_world *world, ashlar_request_id id);

/** Sets `out_needed` to 0 if the answer to a request would be dropped, and else to 1. */
ASHLAR_API ashlar_status ashlar_world_check_request(const ashlar_world *world, ashlar_request_id id,
                                                    uint32_t *out_needed);

/** Asks for a save of every edited chunk, near or far: for an autosave, or before quitting. */
ASHLAR_API ashlar_status ashlar_world_request_saves(ashlar_world *world);

/** For hosts that save whole snapshots: every edit in `snapshot`, of this world, is durable. */
ASHLAR_API ashlar_status ashlar_world_confirm_saved(ashlar_world *world,
                                                    const ashlar_snapshot *snapshot);

/** Sets `out_waiting` to the number of `chunks` that are unknown, or whose `artifacts` (which may
 *  be 0) are unwanted, incomplete or behind. With 0 the area is ready. More chunks than
 *  ASHLAR_MAX_EDIT_CHUNKS is ASHLAR_ERROR_LIMIT. Any world, and also while an edit is open. */
ASHLAR_API ashlar_status ashlar_world_check_ready(const ashlar_world *world,
                                                  const ashlar_box *chunks,
                                                  ashlar_artifacts artifacts,
                                                  uint32_t *out_waiting);

#endif
