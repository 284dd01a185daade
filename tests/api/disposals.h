/* For made(): each destroys what a call has made, and returns a measure of it. */
#ifndef TESTS_API_DISPOSALS_H
#define TESTS_API_DISPOSALS_H

#include "support/support.h"

#define UNMEASURED(name, destroy)                                                                  \
    static inline uint64_t name(void *object) {                                                    \
        destroy(object);                                                                           \
        return object != NULL;                                                                     \
    }

/* By the length of the array that it lends. */
#define MEASURED(name, destroy, lend, element)                                                     \
    static inline uint64_t name(void *object) {                                                    \
        const element *elements;                                                                   \
        size_t count;                                                                              \
        assert_ok(lend(object, &elements, &count));                                                \
        destroy(object);                                                                           \
        return count;                                                                              \
    }

UNMEASURED(a_snapshot, ashlar_snapshot_release)
UNMEASURED(an_edit, ashlar_edit_cancel)
UNMEASURED(a_halo, ashlar_halo_destroy)
UNMEASURED(a_bundle, ashlar_bundle_destroy)
UNMEASURED(a_search, ashlar_search_destroy)
UNMEASURED(a_codec, ashlar_codec_destroy)
UNMEASURED(a_frozen, ashlar_frozen_close)
UNMEASURED(a_vox, ashlar_vox_destroy)
UNMEASURED(a_pool, ashlar_pool_destroy)
UNMEASURED(a_store, ashlar_store_close)
MEASURED(a_collider, ashlar_collider_release, ashlar_collider_get_boxes, ashlar_collider_box)
MEASURED(a_diff, ashlar_diff_destroy, ashlar_diff_get_changes, ashlar_change)
MEASURED(a_delta, ashlar_delta_destroy, ashlar_delta_get_bytes, void)
MEASURED(a_path, ashlar_path_destroy, ashlar_path_get_waypoints, ashlar_waypoint)
MEASURED(a_triangle_collider, ashlar_triangle_collider_destroy,
         ashlar_triangle_collider_get_triangles, ashlar_collider_triangle)

static inline uint64_t a_world(void *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(snapshot, NULL, &hash));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return hash;
}

static inline uint64_t a_chunk(void *chunk) {
    uint64_t hash = 0;
    if (chunk) assert_ok(ashlar_chunk_hash(chunk, &hash));
    ashlar_chunk_release(chunk);
    return hash;
}

static inline uint64_t a_mesh(void *mesh) {
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &layout));
    ashlar_mesh_release(mesh);
    return layout.index_count;
}

static inline uint64_t a_tile(void *tile) {
    size_t count;
    ashlar_nav_tile_list_polygons(tile, NULL, 0, &count);
    ashlar_nav_tile_release(tile);
    return count;
}

static inline uint64_t a_job(void *job) {
    assert_ok(ashlar_job_finish(job, NULL));
    return 0;
}

#endif
