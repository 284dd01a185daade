/** @file
 *  Publishing by hand, for engines that schedule derivation themselves: list what is dirty, take a
 *  halo, build from it, make a bundle, and publish that if it is still current. */
#ifndef ASHLAR_BUNDLE_H
#define ASHLAR_BUNDLE_H

#include "job.h"
#include "navigation.h"

/** What was derived from one halo, with the halo's leases and versions. */
typedef struct ashlar_bundle ashlar_bundle;

/** A chunk whose derived data needs a rebuild. */
typedef struct ashlar_dirty_chunk {
    int32_t chunk[3];
    ashlar_artifacts artifacts; /**< Those that are behind the cells. */
    uint64_t group;             /**< Equal for chunks that must land together not to flicker. */
    uint64_t reserved;
} ashlar_dirty_chunk;

/** Lists the dirty chunks, but for those in a wave whose first job has been taken.
 *
 *  `out_count` gets the number that there are. If that is more than `capacity`, the first ones are
 *  written and the status is ASHLAR_ERROR_LIMIT. The most urgent come first, group by group. Writer
 *  only. */
ASHLAR_API ashlar_status ashlar_world_list_dirty(const ashlar_world *world,
                                                 ashlar_dirty_chunk *out_chunks, size_t capacity,
                                                 size_t *out_count);

/** Gives the footprint that a halo needs for `artifacts` with the world's options. Writer only. */
ASHLAR_API ashlar_status ashlar_world_get_footprint(const ashlar_world *world,
                                                    ashlar_artifacts artifacts,
                                                    ashlar_footprint *out_footprint);

/** What was built from a halo, for ashlar_bundle_create(). */
typedef struct ashlar_bundle_content {
    uint32_t struct_size;
    /** What the bundle replaces. For each of these, NULL below means that there is none. */
    ashlar_artifacts artifacts;
    ashlar_status status; /**< That of the first build that failed, if any did. */
    uint32_t reserved;
    const ashlar_mesh *mesh;
    const ashlar_collider *collider;
    /** By profile, up to ASHLAR_MAX_PROFILES. Those past the count are NULL. */
    const ashlar_nav_tile *const *tiles;
    size_t tile_count;
} ashlar_bundle_content;

/** Makes a bundle. It takes over `halo` if it succeeds, and adds references to the content. Any
 *  thread. */
ASHLAR_API ashlar_status ashlar_bundle_create(ashlar_halo *halo,
                                              const ashlar_bundle_content *content,
                                              ashlar_bundle **out_bundle);

/** Drops a bundle unpublished, and ends its leases. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_bundle_destroy(ashlar_bundle *bundle);

/** Publishes `count` bundles in one snapshot if all are current, whatever the bundle policy.
 *
 *  If any is incompatible, failed or stale, none lands, and the others end as cancelled. A current
 *  bundle whose chunk is unknown, incomplete or unwanted withdraws what was shown.
 *
 *  The bundles are destroyed, unless the status is ASHLAR_ERROR_ARGUMENT or ASHLAR_ERROR_STATE.
 *  `out_endings` gets one ending for each, and may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_world_publish_bundles(ashlar_world *world,
                                                      ashlar_bundle *const *bundles, size_t count,
                                                      ashlar_ending *out_endings);

#endif
