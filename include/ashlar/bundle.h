/** @file
 *  Rebuilding and publishing derived data with your own scheduler. Most games need only
 *  ashlar_world_update(), pool.h or job.h.
 *
 *  List the chunks that need a rebuild with ashlar_world_list_dirty(). For each, create a halo
 *  (halo.h) with the footprint from ashlar_world_get_footprint(), and build its mesh, collider and
 *  navmesh tiles from that. Wrap the results with ashlar_bundle_create(), and pass them to
 *  ashlar_world_publish_bundles(), which publishes them if their input has not changed
 *  meanwhile.
 *
 *  Light depends on more than a halo holds, so only jobs build it, and the meshes of a world that
 *  has it. A bundle with such a mesh ends as ASHLAR_ENDING_INCOMPATIBLE. */
#ifndef ASHLAR_BUNDLE_H
#define ASHLAR_BUNDLE_H

#include "job.h"
#include "navigation.h"

/** The results of one chunk's rebuild, with the halo that records which chunk versions they
 *  read. */
typedef struct ashlar_bundle ashlar_bundle;

/** A chunk whose derived data needs a rebuild. */
typedef struct ashlar_dirty_chunk {
    int32_t chunk[3];
    ashlar_artifacts artifacts; /**< The kinds of derived data that are out of date. */
    uint64_t group; /**< Publish chunks with the same group together, or the world may flicker. */
    uint64_t reserved;
} ashlar_dirty_chunk;

/** Lists the chunks that need a rebuild, group by group, with the most urgent first. Chunks are
 *  left out once a job of their batch has been taken (see job.h).
 *
 *  `out_count` gets the total number. If that exceeds `capacity`, the first `capacity` are written
 *  and the call returns ASHLAR_ERROR_LIMIT. Writer only. */
ASHLAR_API ashlar_status ashlar_world_list_dirty(const ashlar_world *world,
                                                 ashlar_dirty_chunk *out_chunks, size_t capacity,
                                                 size_t *out_count);

/** Gets the footprint that a halo needs to build `artifacts` with this world's options. Writer
 *  only. */
ASHLAR_API ashlar_status ashlar_world_get_footprint(const ashlar_world *world,
                                                    ashlar_artifacts artifacts,
                                                    ashlar_footprint *out_footprint);

/** What was built from a halo, for ashlar_bundle_create(). */
typedef struct ashlar_bundle_content {
    uint32_t struct_size;
    /** The kinds of derived data that the bundle replaces. For these kinds, a NULL pointer below
     *  means that the chunk has none. */
    ashlar_artifacts artifacts;
    /** The status of the first build that failed, or ASHLAR_OK. A tile's ASHLAR_ERROR_LIMIT does
     * not keep the rest from being published, so build that too, and prefer any other failure here.
     */
    ashlar_status status;
    uint32_t reserved;
    const ashlar_mesh *mesh;
    const ashlar_collider *collider;
    /** Navmesh tiles, indexed by profile, up to ASHLAR_MAX_PROFILES. Profiles from `tile_count` on
     *  count as NULL. */
    const ashlar_nav_tile *const *tiles;
    size_t tile_count;
} ashlar_bundle_content;

/** Wraps the results of a rebuild for publishing. On success the bundle owns `halo`, and holds its
 *  own references to the content. Any thread. */
ASHLAR_API ashlar_status ashlar_bundle_create(ashlar_halo *halo,
                                              const ashlar_bundle_content *content,
                                              ashlar_bundle **out_bundle);

/** Discards a bundle without publishing it, and releases its halo. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_bundle_destroy(ashlar_bundle *bundle);

/** Publishes `count` bundles together in one snapshot, provided that all are up to date. The
 *  world's ::ashlar_bundle_policy does not apply.
 *
 *  If any bundle is incompatible, failed or stale, none is published, and the others end as
 *  ASHLAR_ENDING_CANCELLED. If a bundle is up to date but its chunk is unknown, lacks a neighbour
 *  or is no longer wanted, the data published earlier for that chunk is removed.
 *
 *  The call destroys the bundles, unless it returns ASHLAR_ERROR_ARGUMENT or ASHLAR_ERROR_STATE.
 *  `out_endings` gets the result for each bundle, and may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_world_publish_bundles(ashlar_world *world,
                                                      ashlar_bundle *const *bundles, size_t count,
                                                      ashlar_ending *out_endings);

#endif
