/* Filling in an ashlar_ray_hit. */
#ifndef ASHLARI_RAY_EXACT_HIT_H
#define ASHLARI_RAY_EXACT_HIT_H

#include "base/exact.h"

#include <ashlar/ray.h>
#include <math.h>

ASHLARI_INLINE void ashlari_hit_clear(ashlar_ray_hit *hit, ashlar_outcome outcome, double t) {
    /* In two parts: for one memset() of this size, compilers choose a slow string instruction. */
    memset(hit, 0, 48);
    memset((char *)hit + 48, 0, sizeof *hit - 48);
    hit->outcome = outcome;
    hit->t = t;
    hit->face = ASHLAR_FACE_NONE;
}

/* Sets the point, distance and front cell of a hit whose cell and face are set. `offset` leads from
 * the origin to the hit, on the box from `min` to `max`. All are in cells. */
ASHLARI_INLINE void ashlari_hit_locate(ashlar_ray_hit *hit, const double origin[3],
                                       const double offset[3], const double min[3],
                                       const double max[3], double cell_size) {
    hit->distance =
        sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]) * cell_size;
    for (int axis = 0; axis < 3; axis++) {
        const double point =
            ashlari_fmin(ashlari_fmax(origin[axis] + offset[axis], min[axis]), max[axis]);
        hit->point[axis] = point * cell_size + 0; /* Never a negative zero. */
        hit->front_cell[axis] = hit->cell[axis];
    }
    if (hit->face == ASHLAR_FACE_NONE) return;
    const int axis = hit->face / 2;
    const int positive = hit->face & 1;
    const double *const sides[2] = {min, max};
    hit->point[axis] = sides[positive][axis] * cell_size;
    hit->front_cell[axis] += 2 * positive - 1;
}

#endif
