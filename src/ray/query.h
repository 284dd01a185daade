/* The parts of the public casts that do not depend on the scene. */
#ifndef ASHLARI_RAY_QUERY_H
#define ASHLARI_RAY_QUERY_H

#include "base/sized.h"
#include "ray/kernel/trace.h"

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
    query->visit_budget = chosen.visit_budget;
    query->pass_unknown = chosen.flags & ASHLAR_RAY_PASS_UNKNOWN;
    return ashlari_policy_is_valid(&query->policy) && ashlari_layers_are_valid(chosen.layers) &&
           !(chosen.flags & ~(uint32_t)ASHLAR_RAY_PASS_UNKNOWN) && chosen.reserved == 0 &&
           (chosen.ignored || chosen.ignored_count == 0);
}

/* The rest of ashlar_cast_begin() and ashlar_snapshot_check_sight_batch(). The query is NULL if it
 * was invalid. */
ashlar_status ashlari_cast_store(ashlar_cast *cast, const ashlari_ray_query *query,
                                 const ashlar_ray *ray, ashlari_cast_stepper *next);
ashlar_status ashlari_check_sights(const ashlari_ray_query *given, ashlari_batch_tracer *trace,
                                   const double *from, const double *to, size_t count,
                                   ashlar_sight *out_sights);

#endif
