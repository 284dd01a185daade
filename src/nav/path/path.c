/* The public accessors of a path. */
#include "nav/path/path.h"

#include "base/sized.h"
#include "base/vec3.h"

ashlar_status ashlar_path_get_waypoints(const ashlar_path *path,
                                        const ashlar_waypoint **out_waypoints, size_t *out_count) {
    if (out_waypoints) *out_waypoints = path ? path->waypoints : NULL;
    if (out_count) *out_count = path && out_waypoints ? path->count : 0;
    return out_waypoints && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_path_get_info(const ashlar_path *path, ashlar_path_info *out_info) {
    if (!path || !ASHLARI_CAN_WRITE_SIZED(ashlar_path_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    ashlar_path_info info = path->info;
    for (size_t i = 1; i < path->count; i++)
        info.length += vec3_length(vec3_sub(vec3_load(path->waypoints[i].position),
                                            vec3_load(path->waypoints[i - 1].position)));
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

void ashlar_path_destroy(ashlar_path *path) {
    if (!path) return;
    ashlari_release(path->profile);
    ashlari_free(path->heap, path, path->size);
}
