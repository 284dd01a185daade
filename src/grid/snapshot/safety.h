/* The safety overlay of one piece of derived data: the cells that changed since its input.
 *
 * A tile, whose value is a version, stands for all the cells that the piece reads. */
#ifndef ASHLARI_GRID_SNAPSHOT_SAFETY_H
#define ASHLARI_GRID_SNAPSHOT_SAFETY_H

#include "grid/chunk/mask.h"
#include "grid/tree/tree.h"

typedef struct ashlari_safety {
    ashlari_branch branch;
    uint64_t version;
    ashlar_box cells; /* The bounds of the changes, which may lie in other chunks too. */
    ashlari_mask own; /* Those in its own chunk. */
} ashlari_safety;

/* Adds a change within `cells`. `own` is NULL if that is in another chunk. */
ashlar_status ashlari_safety_add(ashlari_tree *overlays, ashlari_heap *heap, const int32_t chunk[3],
                                 const ashlar_box *cells, const ashlari_mask *own,
                                 uint64_t version);

#endif
