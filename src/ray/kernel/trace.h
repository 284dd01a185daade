/* The fast paths of ray casts. Their results equal those of ray/exact/cast.h, bit for bit.
 *
 * A short ray takes a DDA over occupancy bits (stepper.inl). A long ray descends the 64-tree
 * (descent.inl), testing all children of a node at once (child_cull.inl). Batches interleave many
 * rays to hide memory latency (batch.inl). All use rounded arithmetic, and pass a ray to the exact
 * cast wherever rounding could change its result (tracer.inl), or where the descent may have missed
 * an evicted chunk (evicted.inl). */
#ifndef ASHLARI_RAY_KERNEL_TRACE_H
#define ASHLARI_RAY_KERNEL_TRACE_H

#include "ray/exact/cast.h"

/* These return false if any ray is invalid. */
typedef bool ashlari_ray_tracer(const ashlari_ray_query *query, const ashlar_ray *ray,
                                ashlar_ray_hit *out_hit);
ASHLARI_DECLARE_KERNEL(ashlari_ray_tracer, ashlari_trace_ray);

typedef bool ashlari_batch_tracer(const ashlari_ray_query *query, const ashlar_ray *rays,
                                  size_t count, ashlar_ray_hit *out_hits);
ASHLARI_DECLARE_KERNEL(ashlari_batch_tracer, ashlari_trace_rays);

#endif
