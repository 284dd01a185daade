/* Fast casts among tall boxes.
 *
 * The fast paths skip air, so they miss the part of a fence that rises into the air above it. But a
 * ray that touches that part passes through the fence's own cell if it is lowered by 3/4 cell. So
 * each ray is traced again, lowered, as a probe that only tall materials stop. Where the probe
 * meets one, the exact cast takes over. A world with no tall boxes does none of this. */
#ifndef ASHLARI_RAY_OVERHANG_H
#define ASHLARI_RAY_OVERHANG_H

#include "ray/kernel/trace.h"

typedef bool ashlari_exact_caster(const ashlari_ray_query *query, const ashlar_ray *ray,
                                  double clear_until, ashlar_ray_hit *out_hit);

/* Sets a query's `tall_axis`, once its layers are chosen. */
ASHLARI_INLINE void ashlari_ray_query_find_overhang(ashlari_ray_query *query,
                                                    const ashlari_shape_summary *shapes,
                                                    ashlar_up up) {
    if (ASHLARI_UNLIKELY(shapes->tall_layers & query->filter.layers))
        query->tall_axis = (uint8_t)ashlari_vertical(up);
}

/* Corrects the hits that the fast paths gave for `rays`. The two functions are the scene's. */
void ashlari_correct_for_overhangs(const ashlari_ray_query *query, ashlari_ray_tracer *trace,
                                   ashlari_exact_caster *cast_exactly, const ashlar_ray *rays,
                                   size_t count, ashlar_ray_hit *hits);

#endif
