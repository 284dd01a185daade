/* The public ray casts and lines of sight in a frozen image. */
#include "ray/query.h"
#include "frozen/scene.inl"
#include "frozen/terrain.h"
#include "frozen/trace.h"

static bool read_query(const ashlar_frozen *frozen, const ashlar_ray_options *options,
                       ashlar_layers default_layers, ashlari_ray_query *out_query) {
    if (!frozen) return false;
    *out_query = (ashlari_ray_query){
        .scene = frozen, .unit = frozen->header.cell_size, .filter.layers = default_layers};
    if (frozen->roles) ashlari_ray_query_set_smooth(out_query, &ashlari_smooth_frozen);
    if (!ashlari_ray_query_choose(out_query, options)) return false;
    ashlari_ray_query_find_overhang(out_query, &frozen->shapes, frozen->header.up);
    return true;
}

/* A ray with a visit budget always takes the exact cast, as in a snapshot. */
static bool cast_all(const ashlari_ray_query *query, const ashlar_ray *rays, size_t count,
                     ashlar_ray_hit *out_hits) {
    if (query->smooth)
        return ashlari_smooth_cast_all(query, ashlari_frozen_cast_next, rays, count, out_hits);
    ashlari_ray_tracer *trace =
        ASHLARI_KERNEL_FOR(scene_image(query)->simd, ashlari_frozen_trace_ray);
    bool all_valid = true;
    for (size_t i = 0; i < count; i++) {
        all_valid &= query->visit_budget
                         ? ashlari_frozen_cast_once(query, &rays[i], 0, &out_hits[i])
                         : trace(query, &rays[i], &out_hits[i]);
    }
    if (query->tall_axis && !query->visit_budget)
        ashlari_correct_for_overhangs(query, trace, ashlari_frozen_cast_once, rays, count,
                                      out_hits);
    return all_valid;
}

ashlar_status ashlar_frozen_cast_ray_batch(const ashlar_frozen *frozen, const ashlar_ray *rays,
                                           size_t count, const ashlar_ray_options *options,
                                           ashlar_ray_hit *out_hits) {
    ashlari_ray_query query;
    const bool valid = read_query(frozen, options, ASHLAR_LAYER_RAY, &query);
    return ashlari_cast_batch(valid ? &query : NULL, cast_all, rays, count, out_hits);
}

ashlar_status ashlar_frozen_cast_ray(const ashlar_frozen *frozen, const ashlar_ray *ray,
                                     const ashlar_ray_options *options, ashlar_ray_hit *out_hit) {
    return ashlar_frozen_cast_ray_batch(frozen, ray, 1, options, out_hit);
}

ashlar_status ashlar_cast_begin_frozen(ashlar_cast *cast, const ashlar_frozen *frozen,
                                       const ashlar_ray *ray, const ashlar_ray_options *options) {
    ashlari_ray_query query;
    const bool valid = read_query(frozen, options, ASHLAR_LAYER_RAY, &query);
    return ashlari_cast_store(cast, valid ? &query : NULL, ray, ashlari_frozen_cast_next);
}

ashlar_status ashlar_frozen_check_sight_batch(const ashlar_frozen *frozen, const double *from,
                                              const double *to, size_t count,
                                              const ashlar_ray_options *options,
                                              ashlar_sight *out_sights) {
    ashlari_ray_query query;
    const bool valid = read_query(frozen, options, ASHLAR_LAYER_SIGHT, &query);
    return ashlari_check_sights(valid ? &query : NULL, cast_all, from, to, count, out_sights);
}

ashlar_status ashlar_frozen_check_sight(const ashlar_frozen *frozen, const double from[3],
                                        const double to[3], const ashlar_ray_options *options,
                                        ashlar_sight *out_sight) {
    return ashlar_frozen_check_sight_batch(frozen, from, to, 1, options, out_sight);
}
