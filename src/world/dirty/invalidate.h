/* Invalidation: diffs the old root against an edit's new one, and has each difference marked for
 * each kind of derived data (world/dirty/marking.h). */
#ifndef ASHLARI_WORLD_DIRTY_INVALIDATE_H
#define ASHLARI_WORLD_DIRTY_INVALIDATE_H

#include "grid/snapshot/root.h"

typedef struct ashlari_invalidation {
    bool any;         /* Whether the roots differ at all. */
    ashlar_box cells; /* The bounds of the cells that do. */
} ashlari_invalidation;

/* Marks whatever reads a difference between the world's current root and `after`, which gets the
 * safety overlays. The caller then commits the schedule, or rolls it back. */
ashlar_status ashlari_invalidate(ashlar_world *world, ashlar_snapshot *after, bool piecemeal,
                                 ashlari_invalidation *out_changes);

#endif
