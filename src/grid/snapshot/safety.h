/* A safety overlay records the cells that have changed since a chunk's derived data was built.
 * Until the rebuild is published, those cells must not be trusted in the old data.
 *
 * In a tree of safety overlays, a tile means that all the cells which the data reads have changed.
 * The tile's value is a version. */
#ifndef ASHLARI_GRID_SNAPSHOT_SAFETY_H
#define ASHLARI_GRID_SNAPSHOT_SAFETY_H

#include "grid/chunk/mask.h"
#include "grid/tree/tree.h"

typedef struct ashlari_safety {
    ashlari_branch branch;
    uint64_t version;
    ashlar_box cells; /* The bounds of the changes, which may lie in other chunks too. */
    ashlari_mask own; /* The changed cells in this chunk. */
} ashlari_safety;

/* Records a change within `cells` in the overlay of `chunk`. `own` marks the changed cells, or is
 * NULL if they are in another chunk. */
ashlar_status ashlari_safety_add(ashlari_tree *overlays, ashlari_heap *heap, const int32_t chunk[3],
                                 const ashlar_box *cells, const ashlari_mask *own,
                                 uint64_t version);

#endif
