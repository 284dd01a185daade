/* The fast path of ray casts. It gives the same results as ray/exact/cast.h, to the bit. */
#ifndef ASHLARI_RAY_KERNEL_TRACE_H
#define ASHLARI_RAY_KERNEL_TRACE_H

#include "ray/exact/cast.h"

/* These say false if any ray is invalid. */
typedef bool ashlari_ray_tracer(const ashlari_ray_query *query, const ashlar_ray *ray,
                                ashlar_ray_hit *out_hit);
ASHLARI_DECLARE_KERNEL(ashlari_ray_tracer, ashlari_trace_ray);

typedef bool ashlari_batch_tracer(const ashlari_ray_query *query, const ashlar_ray *rays,
                                  size_t count, ashlar_ray_hit *out_hits);
ASHLARI_DECLARE_KERNEL(ashlari_batch_tracer, ashlari_trace_rays);

#endif
