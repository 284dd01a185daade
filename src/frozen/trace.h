/* The fast path of ray/kernel/trace.h, in a frozen image. */
#ifndef ASHLARI_FROZEN_TRACE_H
#define ASHLARI_FROZEN_TRACE_H

#include "ray/kernel/trace.h"

ASHLARI_DECLARE_KERNEL(ashlari_ray_tracer, ashlari_frozen_trace_ray);

#endif
