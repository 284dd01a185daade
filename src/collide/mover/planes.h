/* Clips a velocity against the contact planes that a body touches. */
#ifndef ASHLARI_COLLIDE_MOVER_PLANES_H
#define ASHLARI_COLLIDE_MOVER_PLANES_H

#include "base/assertion.h"
#include "base/exact.h"
#include "collide/narrow/tolerances.h"

#include <stdbool.h>

enum { ASHLARI_MAX_PLANES = 6 };

typedef struct ashlari_planes {
    int count;
    double normals[ASHLARI_MAX_PLANES][3];
} ashlari_planes;

static inline double ashlari_mover_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void ashlari_mover_cross(const double a[3], const double b[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        out[axis] = a[next] * b[last] - a[last] * b[next];
    }
}

bool ashlari_normals_match(const double a[3], const double b[3]);

/* The unit normal of the upright wall that faces as `normal` does. False if there is none. */
bool ashlari_normal_flatten(const double normal[3], int up, double out_normal[3]);

/* Takes from `velocity` what leads into that wall. */
void ashlari_clip_horizontal(const double normal[3], int up, double velocity[3]);

/* False if the plane is there already, or there is no room. */
bool ashlari_planes_add(ashlari_planes *planes, const double normal[3]);

/* The velocity nearest to `desired` that enters no plane: itself, along one plane, along the crease
 * of two, or zero. The two arrays must differ. */
void ashlari_planes_clip(const ashlari_planes *planes, const double desired[3],
                         double out_velocity[3]);

/* The same, but the result rises no faster than `desired` does: planes that would lift it, as the
 * crease of a wall and a slope can, act as upright walls. */
void ashlari_planes_clip_without_lift(const ashlari_planes *planes, int up, const double desired[3],
                                      double out_velocity[3]);

#endif
