/* Visiting the entries of a tree from a center outward, by best-first search.
 *
 * Near the center the order is exact. A block of the tree that is far away for its size is visited
 * whole, which bounds the search's open list however large the tree is. */
#ifndef ASHLARI_IO_DELTA_NEAREST_H
#define ASHLARI_IO_DELTA_NEAREST_H

#include "grid/snapshot/grid.h"

/* What a visitor returns to end the walk without an error. */
#define ASHLARI_STOP ASHLAR_ERROR_BUSY

typedef struct ashlari_nearest_walk {
    ashlari_heap *heap;
    int32_t center[3];
    /* A tile is visited in one piece where this grid is uniform, and else chunk by chunk. */
    const ashlari_grid *grid;
    /* No entry that has yet to be visited is nearer than the square root of this. */
    uint64_t squared_distance;
} ashlari_nearest_walk;

/* Visits the entries that `tree` has at the start, so the visitor may change it. The visitor gets
 * no absent slot. */
ashlar_status ashlari_visit_nearest(ashlari_nearest_walk *walk, const ashlari_tree *tree,
                                    ashlari_visitor *visitor, void *user);

#endif
