/* What a touch is a touch of. */
#ifndef ASHLARI_COLLIDE_QUERY_TOUCH_H
#define ASHLARI_COLLIDE_QUERY_TOUCH_H

#include <ashlar/sweep.h>

#include <stdbool.h>

/* Where the solid box that was touched ends along `axis`, in world units. An object's box is its
 * own, whatever its material's shape. The touch is not of unknown space. */
double ashlari_touch_bound(const ashlar_snapshot *snapshot, const ashlar_touch *touch, int axis,
                           bool positive);

#endif
