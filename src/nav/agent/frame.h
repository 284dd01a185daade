/* Navigation's axes and units. Axis 0 is X, axis 1 the other horizontal axis, and axis 2 is up,
 * whichever way is up in the world. Lengths are fixed point, in units of 1/1024 cell. */
#ifndef ASHLARI_NAV_AGENT_FRAME_H
#define ASHLARI_NAV_AGENT_FRAME_H

#include "base/assertion.h"
#include "grid/tree/box.h"

enum {
    ASHLARI_UP = 2,
    ASHLARI_UNIT_SHIFT = 10,
    ASHLARI_UNITS = 1 << ASHLARI_UNIT_SHIFT,
    ASHLARI_TILE_UNITS = ASHLAR_CHUNK_SIZE * ASHLARI_UNITS
};

/* An AABB in units, usually from a tile's corner. It includes `low` and excludes `high`. */
typedef struct ashlari_extent {
    int32_t low[3];
    int32_t high[3];
} ashlari_extent;

/* Converts an axis from the world's to navigation's. The same call converts it back. */
ASHLARI_INLINE int ashlari_nav_axis(ashlar_up up, int axis) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3);
    return up == ASHLAR_UP_Z || axis == 0 ? axis : 3 - axis;
}

/* Converts coordinates in the same way. `to` may be `from`. */
ASHLARI_INLINE void ashlari_nav_swap(ashlar_up up, const int32_t from[3], int32_t to[3]) {
    const int32_t second = up == ASHLAR_UP_Z ? from[1] : from[2];
    const int32_t third = up == ASHLAR_UP_Z ? from[2] : from[1];
    to[0] = from[0];
    to[1] = second;
    to[2] = third;
}

/* Converts units to cells, rounding up. */
ASHLARI_INLINE int32_t ashlari_cells_for(int32_t units) {
    return (units + ASHLARI_UNITS - 1) >> ASHLARI_UNIT_SHIFT;
}

#endif
