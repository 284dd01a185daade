/* The pool's calls in a build without threads, so that every build exports the same. */
#include "base/error.h"

#include <ashlar/pool.h>

ashlar_status ashlar_pool_create(ashlar_world *world, const ashlar_pool_options *options,
                                 ashlar_pool **out_pool, ashlar_error *error) {
    (void)world;
    (void)options;
    if (out_pool) *out_pool = NULL;
    return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED, "Ashlar was built without ASHLAR_POOL");
}

void ashlar_pool_destroy(ashlar_pool *pool) {
    (void)pool;
}

ashlar_status ashlar_pool_poll(ashlar_pool *pool, ashlar_update_result *out_result) {
    return ashlar_pool_update(pool, NULL, out_result);
}

ashlar_status ashlar_pool_update(ashlar_pool *pool, const ashlar_update_options *options,
                                 ashlar_update_result *out_result) {
    (void)pool;
    (void)options;
    (void)out_result;
    return ASHLAR_ERROR_UNSUPPORTED;
}
