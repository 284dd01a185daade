/* The store's API in a build without ASHLAR_STORE. The calls fail as unsupported, and exist so
 * that every build exports the same symbols. */
#include "base/error.h"

#include <ashlar/store.h>

static ashlar_status refuse(ashlar_error *error) {
    return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED, "Ashlar was built without ASHLAR_STORE");
}

ashlar_status ashlar_snapshot_save(const ashlar_snapshot *snapshot, const char *path,
                                   const ashlar_store_options *options, ashlar_error *error) {
    (void)snapshot;
    return ashlar_store_open(NULL, path, options, NULL, error);
}

ashlar_status ashlar_world_open(const char *path, const ashlar_world_options *world_options,
                                const ashlar_store_options *options, ashlar_world **out_world,
                                ashlar_store **out_store, ashlar_error *error) {
    (void)world_options;
    if (out_world) *out_world = NULL;
    return ashlar_store_open(NULL, path, options, out_store, error);
}

ashlar_status ashlar_store_open(ashlar_world *world, const char *path,
                                const ashlar_store_options *options, ashlar_store **out_store,
                                ashlar_error *error) {
    (void)world;
    (void)path;
    (void)options;
    if (out_store) *out_store = NULL;
    return refuse(error);
}

void ashlar_store_close(ashlar_store *store) {
    (void)store;
}

ashlar_status ashlar_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                const ashlar_save_options *options, ashlar_error *error) {
    (void)snapshot;
    return ashlar_store_flush(store, NULL, options, error);
}

ashlar_status ashlar_store_flush(ashlar_store *store, ashlar_world *world,
                                 const ashlar_save_options *options, ashlar_error *error) {
    (void)options;
    return ashlar_store_serve(store, world, NULL, NULL, error);
}

ashlar_status ashlar_store_load_chunk(ashlar_store *store, const int32_t chunk[3],
                                      ashlar_chunk **out_chunk, ashlar_error *error) {
    (void)store;
    (void)chunk;
    if (out_chunk) *out_chunk = NULL;
    return refuse(error);
}

ashlar_status ashlar_store_serve(ashlar_store *store, ashlar_world *world,
                                 const ashlar_serve_options *options, uint32_t *out_answered,
                                 ashlar_error *error) {
    (void)store;
    (void)world;
    (void)options;
    if (out_answered) *out_answered = 0;
    return refuse(error);
}

ashlar_status ashlar_store_read_game_bytes(const ashlar_store *store, void *out_bytes,
                                           size_t capacity, size_t *out_size) {
    (void)out_bytes;
    (void)capacity;
    if (out_size) *out_size = 0;
    return ashlar_store_get_info(store, NULL);
}

ashlar_status ashlar_store_get_info(const ashlar_store *store, ashlar_store_info *out_info) {
    (void)store;
    (void)out_info;
    return ASHLAR_ERROR_UNSUPPORTED;
}
