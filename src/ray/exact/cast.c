/* The exact cast, in a snapshot. */
#include "ray/exact/snapshot_scene.inl"

#include "ray/exact/cast_steps.inl"

void ashlari_cast_begin(ashlari_cast *cast, const ashlari_ray_query *query, const ashlar_ray *ray) {
    cast->query = *query;
    cast->best.exists = cast->reported.exists = cast->passed.exists = false;
    ashlari_line_init(&cast->line, ray, &query->policy);
    ashlari_walk_begin(&cast->walk, &cast->line);
}

void ashlari_cast_next(ashlari_cast *cast, ashlar_ray_hit *out_hit) {
    cast_next(cast, out_hit);
}

bool ashlari_cast_once(const ashlari_ray_query *query, const ashlar_ray *ray, double clear_until,
                       ashlar_ray_hit *out_hit) {
    return cast_once(query, ray, clear_until, ashlari_cast_next, out_hit);
}
