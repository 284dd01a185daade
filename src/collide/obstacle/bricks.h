/* Masks and corners of the 4 x 4 x 4 children of a node: a chunk's bricks, or a brick's cells. */
#ifndef ASHLARI_COLLIDE_OBSTACLE_BRICKS_H
#define ASHLARI_COLLIDE_OBSTACLE_BRICKS_H

#include "grid/overlay/view.h"
#include "grid/tree/tree.h"

/* Culls a chunk or a brick: false if nothing in the cube of `size` cells at `corner` can change the
 * answer. */
typedef bool ashlari_scan_test(void *user, const int32_t corner[3], int32_t size,
                               ashlari_view view);

/* A mask of the children that `cells` overlap, for a node at `corner` whose children are 2^shift
 * cells wide. */
ASHLARI_INLINE uint64_t ashlari_children_in(const ashlar_box *cells, const int32_t corner[3],
                                            int shift) {
    uint64_t children = UINT64_MAX;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        children &= ashlari_children_between(axis, (cells->min[axis] - corner[axis]) >> shift,
                                             (cells->max[axis] - corner[axis]) >> shift);
    }
    return children;
}

ASHLARI_INLINE void ashlari_child_corner(const int32_t corner[3], uint32_t index, int32_t size,
                                         int32_t out_corner[3]) {
    ASHLARI_ASSERT(index < 64);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++)
        out_corner[axis] = corner[axis] + size * ashlari_child_offset(index, axis);
}

#endif
