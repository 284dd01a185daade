#include "ray/overhang.h"

#include <math.h>

/* The exact cast takes over at the next grid plane, but the probe may have stopped in the middle of
 * the ray's cell. So this goes back two cells, to before that cell began. */
static double rewind_time(const ashlar_ray *ray, double unit, double t) {
    double speed = 0;
    for (int axis = 0; axis < 3; axis++) speed = ashlari_fmax(speed, fabs(ray->direction[axis]));
    return t * speed > 4 * unit ? t - 2 * unit / speed : 0;
}

void ashlari_correct_for_overhangs(const ashlari_ray_query *query, ashlari_ray_tracer *trace,
                                   ashlari_exact_caster *cast_exactly, const ashlar_ray *rays,
                                   size_t count, ashlar_ray_hit *hits) {
    ASHLARI_ASSERT(query->tall_axis != 0 && query->visit_budget == 0);
    ashlari_ray_query probing = *query;
    probing.filter.layers = ASHLARI_LAYER_TALL;
    for (size_t i = 0; i < count; i++) {
        ashlar_ray_hit *hit = &hits[i];
        if (hit->outcome == ASHLAR_OUTCOME_NONE) continue;
        ashlar_ray probe = rays[i];
        probe.origin[query->tall_axis] -= ASHLARI_RAY_PROBE_DEPTH * query->unit;
        probe.end = ashlari_fmin(probe.end, hit->t * (1 + ASHLARI_RAY_HANDOVER_MARGIN));
        ashlar_ray_hit found;
        (void)trace(&probing, &probe, &found);
        if (found.outcome == ASHLAR_OUTCOME_MISS) continue;
        /* A ray that has passed unknown space must meet that again, to say so. */
        const double clear_until =
            hit->flags & ASHLAR_HIT_PROVISIONAL ? 0 : rewind_time(&rays[i], query->unit, found.t);
        (void)cast_exactly(query, &rays[i], clear_until, hit);
    }
}
