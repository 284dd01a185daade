/* Invalidation: finding the derived data that an edit has made stale.
 *
 * A commit diffs the old root against the new one, skipping the subtrees that they share. Each
 * difference is then marked for each kind of derived data that can tell it (impact.h), in every
 * chunk whose footprint holds it (marking.h). lod.h does the same for meshes that span several
 * chunks. */
#ifndef ASHLARI_WORLD_DIRTY_INVALIDATE_H
#define ASHLARI_WORLD_DIRTY_INVALIDATE_H

#include "grid/snapshot/root.h"

typedef struct ashlari_invalidation {
    bool any;         /* Whether the roots differ at all. */
    ashlar_box cells; /* The bounds of the cells that do. */
} ashlari_invalidation;

/* Marks whatever reads a difference between the world's current root and `after`, which gets the
 * safety overlays. The caller then commits the schedule, or rolls it back. */
ashlar_status ashlari_invalidate(ashlar_world *world, ashlar_snapshot *after, uint32_t edit_flags,
                                 ashlari_invalidation *out_changes);

#endif
