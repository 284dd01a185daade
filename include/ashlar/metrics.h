/** @file
 *  Diagnostics. ashlar_world_get_metrics() gives statistics for a debug HUD or a profiler, and
 *  ashlar_world_explain_cell() answers "why is this wall missing?".
 *
 *  Times are in seconds, measured with ashlar_world_options::clock, and are 0 if there is no clock.
 *  Every call here is writer only, and never allocates. */
#ifndef ASHLAR_METRICS_H
#define ASHLAR_METRICS_H

#include "overlay.h"
#include "world.h"

/** The median and the 99th percentile of the last 256 samples. */
typedef struct ashlar_percentiles {
    double p50;
    double p99;
} ashlar_percentiles;

/** A world's memory use, queue lengths and latencies at one moment. */
typedef struct ashlar_world_metrics {
    uint32_t struct_size;
    uint32_t jobs_left;      /**< Rebuilds still to do, including `jobs_out`. */
    uint64_t resident_bytes; /**< All memory that counts against the byte budget. */
    uint32_t jobs_out;       /**< Jobs that were taken and are not finished. */
    uint32_t requests_out;   /**< Streaming requests that were taken and are not answered. */
    uint32_t loads_queued;
    uint32_t saves_queued;
    uint32_t wanted_chunks;  /**< Chunks that viewers and tickets want loaded. */
    uint32_t unsaved_chunks; /**< Chunks with edits that no save has confirmed. */
    uint64_t bytes_in_flight;
    double unknown_share; /**< The fraction of the wanted chunks that are unknown, from 0 to 1. */
    double dirty_age;     /**< The age of the oldest change that derived data does not show yet. */
    double safety_overlay_age;       /**< The same, for colliders and navmesh tiles alone. */
    ashlar_percentiles artifact_lag; /**< The time from a change until a rebuild showed it. */
    ashlar_percentiles mesh_rebuild; /**< The time that one build takes. */
    ashlar_percentiles collider_rebuild;
    ashlar_percentiles navigation_rebuild;
    /** The total of rebuilds and loads that were dropped as out of date. */
    uint64_t stale_dropped;
    uint64_t endings[16]; /**< The total of rebuilds with each ::ashlar_ending. */
    /** The work that ashlar_world_stream() could do now, such as what its time budget left over. 0
     *  means none. It is a rough count of regions of 4 x 4 x 4 chunks, not a time. */
    uint64_t stream_backlog;
    ashlar_percentiles light_rebuild; /**< The time of one build, which lights several chunks. */
} ashlar_world_metrics;

/** Gets the world's current statistics. If the world has a clock, this loops over the dirty
 *  colliders and navmesh tiles. */
ASHLAR_API ashlar_status ashlar_world_get_metrics(const ashlar_world *world,
                                                  ashlar_world_metrics *out_metrics);

/** Where a chunk is on its way from unloaded to published. */
typedef uint32_t ashlar_chunk_state;
enum {
    ASHLAR_STATE_UNLOADED = 1,  /**< Unknown, and no load is in progress. */
    ASHLAR_STATE_LOADING = 2,   /**< The host has taken its load request. */
    ASHLAR_STATE_DECODED = 3,   /**< Arrived; the next ashlar_world_stream() publishes it. */
    ASHLAR_STATE_DERIVING = 4,  /**< Known, but its derived data is out of date. */
    ASHLAR_STATE_PUBLISHED = 5, /**< Known, with nothing left to rebuild. */
    ASHLAR_STATE_EVICTING = 6,  /**< It will be unloaded once it is saved. */
    ASHLAR_STATE_FAILED = 7,    /**< Its load or save failed, and will be retried. */
    ASHLAR_STATE_CANCELLED = 8  /**< Its load or save was cancelled. */
};

/** Everything that a world knows about one cell. In each array of versions, entry 0 is for the
 *  cell's chunk, and entry 1 + f for its neighbour at ::ashlar_face f. */
typedef struct ashlar_explanation {
    uint32_t struct_size;
    ashlar_chunk_state state;
    uint64_t snapshot_version;
    uint64_t rules_version;    /**< The version of the material table. */
    ashlar_material_id stored; /**< The material in the cell, without overlays. */
    ashlar_material_id seen;   /**< The material that queries see, with overlays. */
    uint32_t overlay_count;    /**< The number of enabled overlays that reach into the cell. */
    /** The overlay that decides `seen`. If none does, the last object in the cell, or 0. */
    ashlar_overlay_id overlay;
    ashlar_artifacts wanted;     /**< The derived data that the chunk should have. */
    ashlar_artifacts dirty;      /**< The derived data that is out of date. */
    ashlar_artifacts incomplete; /**< What cannot be built until `missing_chunk` is loaded. */
    int32_t missing_chunk[3];
    uint32_t in_safety_overlay; /**< 1 if the collider does not show the cell's last change. */
    uint32_t unsaved;           /**< 1 if the chunk has edits that no save has confirmed. */
    uint64_t halo_versions[7];  /**< The current chunk versions. 0 means unknown. */
    /** The version of the snapshot that the mesh was built from; 0 if no mesh is published. */
    uint64_t mesh_generation;
    uint64_t mesh_versions[7]; /**< The chunk versions that the mesh was built from. */
    uint64_t collider_generation;
    uint64_t collider_versions[7];
    char summary[256]; /**< One line of English that gives the likeliest reason. */
} ashlar_explanation;

/** Reports the state of a cell and of its derived data in the world's current snapshot, to help
 *  find out why it looks or collides wrongly. */
ASHLAR_API ashlar_status ashlar_world_explain_cell(const ashlar_world *world, const int32_t cell[3],
                                                   ashlar_explanation *out_explanation);

#endif
