/* From the change between two roots to the derived data that it outdates. */
#ifndef ASHLARI_WORLD_INVALIDATE_H
#define ASHLARI_WORLD_INVALIDATE_H

#include "grid/root.h"

typedef struct ashlari_invalidation {
    bool any;         /* Whether the roots differ at all. */
    ashlar_box cells; /* The bounds of the cells that do. */
    uint64_t newly_dirty;
} ashlari_invalidation;

/* Marks dirty, in `after`, whatever reads a difference from the world's current root. */
ashlar_status ashlari_invalidate(const ashlar_world *world, ashlar_snapshot *after,
                                 ashlari_invalidation *out_changes);

#endif
