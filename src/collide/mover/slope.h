/* The slope rule: which contacts are ground, beyond what their normals tell.
 *
 * A *tread* is a surface within the slope limit. What lies between two treads is a *riser*, be it
 * an upright face or a patch of steep triangles. A riser no higher than the step height is a
 * *step*, its top is an *edge*, and the tread below it is its *foot*. Where steps follow one
 * another and together exceed the step height, the line through their edges is a slope like any
 * other.
 *
 *                   En ______       steep if  rise > run * max_gradient
 *               _____|      ^
 *      E0 _____|            | rise  En is the first edge that is more than
 *   _____|<--- run -->      v       a step above the foot of E0
 *   foot
 *
 * Among boxes a flight runs along an axis. Where a tread is in one along each, their gradients are
 * the two components of the slope's.
 *
 * The ground is felt out with casts of a tiny cube, so the rule holds for every type of obstacle.
 */
#ifndef ASHLARI_COLLIDE_MOVER_SLOPE_H
#define ASHLARI_COLLIDE_MOVER_SLOPE_H

#include "collide/mover/state.h"

/* The height of the edge that a contact with a solid belongs to: a box's top, or on a triangle the
 * contact itself. */
double ashlari_mover_edge_height(const ashlari_mover *mover, const ashlar_touch *touch);

/* Finds the foot of the riser that a contact is on, if that is within `depth` of the contact. */
bool ashlari_mover_find_foot(const ashlari_mover *mover, const ashlar_touch *touch, double depth,
                             double *out_foot);

/* Whether the riser that a contact is on, with its foot at height `foot`, begins a slope that is
 * steeper than the limit. */
bool ashlari_mover_starts_steep_slope(const ashlari_mover *mover, const ashlar_touch *touch,
                                      double foot);

/* For a body that rests on a walkable contact: whether that is only a tread in a steep slope, which
 * the body must slide off. If so, `out_normal` gets the slope's normal, and else it is untouched.
 * It may be the touch's own. */
bool ashlari_mover_sheds_body(const ashlari_mover *mover, const ashlar_touch *touch,
                              double out_normal[3]);

#endif
