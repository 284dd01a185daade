/* Finds the box that an ashlar_touch refers to. */
#ifndef ASHLARI_COLLIDE_QUERY_TOUCH_H
#define ASHLARI_COLLIDE_QUERY_TOUCH_H

#include <ashlar/sweep.h>

#include <stdbool.h>

/* The minimum or, if `positive`, the maximum on `axis` of the touched box, in world units. For an
 * object that is the object's whole box, whatever its material's shape. For a triangle it is the
 * contact point. The touch must be of a solid. */
double ashlari_touch_bound(const ashlar_snapshot *snapshot, const ashlar_touch *touch, int axis,
                           bool positive);

#endif
