/* The exact cast of ray/exact/cast.h, in a frozen image. */
#ifndef ASHLARI_FROZEN_CAST_H
#define ASHLARI_FROZEN_CAST_H

#include "ray/exact/cast.h"

bool ashlari_frozen_cast_once(const ashlari_ray_query *query, const ashlar_ray *ray,
                              double clear_until, ashlar_ray_hit *out_hit);
ashlari_cast_stepper ashlari_frozen_cast_next;

#endif
