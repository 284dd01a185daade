/* The parts of the public ray casts that snapshots and frozen images share.
 *
 * A cast has two implementations with identical results. ray/kernel is fast, and gives up on near
 * ties. ray/exact is slower and decides everything. On smooth terrain, ray/smooth
 * finds the ground, and leaves the rest to ray/exact. */
#ifndef ASHLARI_RAY_QUERY_H
#define ASHLARI_RAY_QUERY_H

#include "base/sized.h"
#include "ray/exact/hit.h"
#include "ray/overhang.h"
#include "ray/smooth/cast.h"

ASHLARI_INLINE void ashlari_ray_query_set_smooth(ashlari_ray_query *query,
                                                 const ashlari_smooth_scene *scene) {
    query->smooth = scene;
    query->filter.skips_ground = true;
}

/* Applies `options`, which may be NULL, to a query that has its defaults. False if invalid. */
ASHLARI_INLINE bool ashlari_ray_query_choose(ashlari_ray_query *query,
                                             const ashlar_ray_options *options) {
    if (!options) return true;
    ashlar_ray_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_ray_options, &chosen, options)) return false;
    query->policy = (ashlari_policy){chosen.contact, chosen.plane, chosen.ends};
    if (chosen.layers) query->filter.layers = chosen.layers;
    query->filter.ignored = chosen.ignored;
    query->filter.ignored_count = chosen.ignored_count;
    query->filter.also_ignored = 0;
    query->visit_budget = chosen.visit_budget;
    query->pass_unknown = chosen.flags & ASHLAR_RAY_PASS_UNKNOWN;
    return ashlari_policy_is_valid(&query->policy) && ashlari_layers_are_valid(chosen.layers) &&
           !(chosen.flags & ~(uint32_t)ASHLAR_RAY_PASS_UNKNOWN) && chosen.reserved == 0 &&
           (chosen.ignored || chosen.ignored_count == 0);
}

/* The bodies of ashlar_snapshot_cast_ray_batch(), ashlar_cast_begin() and
 * ashlar_snapshot_check_sight_batch(), for any scene. Pass NULL for a query whose arguments were
 * invalid. */
ASHLARI_INLINE ashlar_status ashlari_cast_batch(const ashlari_ray_query *query,
                                                ashlari_batch_tracer *trace, const ashlar_ray *rays,
                                                size_t count, ashlar_ray_hit *out_hits) {
    if (count > 0 && !out_hits) return ASHLAR_ERROR_ARGUMENT;
    if (!query || (count > 0 && !rays)) {
        for (size_t i = 0; i < count; i++) ashlari_hit_clear(&out_hits[i], ASHLAR_OUTCOME_NONE, 0);
        return ASHLAR_ERROR_ARGUMENT;
    }
    return trace(query, rays, count, out_hits) ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlari_cast_store(ashlar_cast *cast, const ashlari_ray_query *query,
                                 const ashlar_ray *ray, ashlari_cast_stepper *next);
ashlar_status ashlari_check_sights(const ashlari_ray_query *given, ashlari_batch_tracer *trace,
                                   const double *from, const double *to, size_t count,
                                   ashlar_sight *out_sights);

#endif
