/** @file
 *  Gauges for a debug overlay, and the answer to "why is this wall missing?".
 *
 *  Times are in seconds by ashlar_world_options::clock, and are 0 without one. Everything here is
 *  writer only, and never allocates. */
#ifndef ASHLAR_METRICS_H
#define ASHLAR_METRICS_H

#include "overlay.h"
#include "world.h"

/** The median and the 99th percentile of the last 256 samples. */
typedef struct ashlar_percentiles {
    double p50;
    double p99;
} ashlar_percentiles;

/** A world's memory, queues and delays at one moment. */
typedef struct ashlar_world_metrics {
    uint32_t struct_size;
    uint32_t jobs_left;      /**< Rebuilds still to do, those that are out included. */
    uint64_t resident_bytes; /**< All that counts against the byte budget. */
    uint32_t jobs_out;
    uint32_t requests_out;
    uint32_t loads_queued;
    uint32_t saves_queued;
    uint32_t wanted_chunks;  /**< Those that viewers and tickets want loaded. */
    uint32_t unsaved_chunks; /**< Those whose edits no save has confirmed. */
    uint64_t bytes_in_flight;
    double unknown_share;      /**< Of the wanted chunks, from 0 to 1. */
    double dirty_age;          /**< Of the oldest change that derived data does not show yet. */
    double safety_overlay_age; /**< The same for colliders and navigation alone. */
    ashlar_percentiles artifact_lag; /**< From a change until a rebuild showed it. */
    ashlar_percentiles mesh_rebuild; /**< The time of one build. */
    ashlar_percentiles collider_rebuild;
    ashlar_percentiles navigation_rebuild;
    uint64_t stale_dropped; /**< Rebuilds and loads that came too late, ever. */
    uint64_t endings[16];   /**< How many rebuilds have had each ::ashlar_ending, ever. */
} ashlar_world_metrics;

/** Reads the world's gauges. With a clock, it costs a pass over the dirty chunks. */
ASHLAR_API ashlar_status ashlar_world_get_metrics(const ashlar_world *world,
                                                  ashlar_world_metrics *out_metrics);

/** Where a chunk is on its way from unloaded to published. */
typedef uint32_t ashlar_chunk_state;
enum {
    ASHLAR_STATE_UNLOADED = 1,  /**< Unknown, and no load is out. */
    ASHLAR_STATE_LOADING = 2,   /**< The host has its load. */
    ASHLAR_STATE_DECODED = 3,   /**< It has arrived, and lands in the next stream call. */
    ASHLAR_STATE_DERIVING = 4,  /**< Known, with derived data that is behind. */
    ASHLAR_STATE_PUBLISHED = 5, /**< Known, with nothing left to rebuild. */
    ASHLAR_STATE_EVICTING = 6,  /**< It goes once it is saved. */
    ASHLAR_STATE_FAILED = 7,    /**< Its load or save failed, and waits to be repeated. */
    ASHLAR_STATE_CANCELLED = 8  /**< Its load or save was called off. */
};

/** All that a world knows about one cell. Each array of versions has that of the cell's chunk, and
 *  then that of its neighbour at each ::ashlar_face. */
typedef struct ashlar_explanation {
    uint32_t struct_size;
    ashlar_chunk_state state;
    uint64_t snapshot_version;
    uint64_t rules_version;
    ashlar_material_id stored;   /**< What the source holds. */
    ashlar_material_id seen;     /**< What queries see. */
    uint32_t overlay_count;      /**< Overlays that are on and reach into the cell. */
    ashlar_overlay_id overlay;   /**< The one that decides `seen`; else the last object; else 0. */
    ashlar_artifacts wanted;     /**< What the chunk is to have. */
    ashlar_artifacts dirty;      /**< What is behind. */
    ashlar_artifacts incomplete; /**< What cannot be built, for want of `missing_chunk`. */
    int32_t missing_chunk[3];
    uint32_t in_safety_overlay; /**< 1 if the collider does not show the cell's last change. */
    uint32_t unsaved;           /**< 1 if the chunk has edits that no save has confirmed. */
    uint64_t halo_versions[7];  /**< Now. 0 is unknown. */
    uint64_t mesh_generation;   /**< 0 if no mesh is published. */
    uint64_t mesh_versions[7];  /**< When that was built. */
    uint64_t collider_generation;
    uint64_t collider_versions[7];
    char summary[256]; /**< One line of English that gives the likeliest reason. */
} ashlar_explanation;

/** Tells all that the world knows about a cell in its current snapshot. */
ASHLAR_API ashlar_status ashlar_world_explain_cell(const ashlar_world *world, const int32_t cell[3],
                                                   ashlar_explanation *out_explanation);

#endif
