/* The ray kernel for frozen images, which always uses the descent. See base/simd/dispatch.h. */
#include "frozen/scene.inl"

#include "frozen/trace.h"
#include "ray/kernel/descent.inl"

bool ASHLARI_KERNEL(ashlari_frozen_trace_ray)(const ashlari_ray_query *query, const ashlar_ray *ray,
                                              ashlar_ray_hit *out_hit) {
    const ashlari_frozen_header *header = &scene_image(query)->header;
    descent down;
    down.ray.given = ray;
    down.ray.hit = out_hit;
    /* The deepest tree spans more cells than an int32_t counts. */
    if (!header->top || header->depth == ASHLARI_MAX_TREE_DEPTH || !load_ray(query, &down.ray))
        return finish_exactly(query, &down.ray, 0);
    descend_alone(query, &down);
    return true;
}
