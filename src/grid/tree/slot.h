/* A slot is the tagged word that a tree stores for a cubic region. It is absent (no entry), a tile
 * (one value for the whole region), or a branch (a pointer to a reference-counted object). */
#ifndef ASHLARI_GRID_TREE_SLOT_H
#define ASHLARI_GRID_TREE_SLOT_H

#include "base/heap.h"

#include <ashlar/material.h>

/* Zero is absent. An odd slot is a tile, with its value in the upper bits. Any other points at an
 * ashlari_branch: a leaf if the region is one chunk, and else a node. */
typedef uint64_t ashlari_slot;

#define ASHLARI_ABSENT ((ashlari_slot)0)
#define ASHLARI_AIR_TILE ((ashlari_slot)1)
#define ASHLARI_UNKNOWN_TILE ((ashlari_slot)ASHLAR_UNKNOWN * 2 + 1)

/* The first member of every node and leaf. */
typedef struct ashlari_branch {
    ashlari_object object;
    /* Occupancy of its 4 x 4 x 4 parts: bit x + 4 * y + 16 * z is set if that part has any known
     * cell that is not air. */
    uint64_t solid;
} ashlari_branch;

ASHLARI_INLINE ashlari_slot ashlari_tile(uint64_t value) {
    return value << 1 | 1;
}

ASHLARI_INLINE bool ashlari_is_tile(ashlari_slot slot) {
    return slot & 1;
}

ASHLARI_INLINE uint64_t ashlari_tile_value(ashlari_slot slot) {
    return slot >> 1;
}

ASHLARI_INLINE bool ashlari_is_branch(ashlari_slot slot) {
    return !(slot & 1) && slot != ASHLARI_ABSENT;
}

/* Whether a slot of the source grid has known cells. */
ASHLARI_INLINE bool ashlari_is_content(ashlari_slot slot) {
    return slot != ASHLARI_ABSENT && slot != ASHLARI_UNKNOWN_TILE;
}

ASHLARI_INLINE ashlari_slot ashlari_slot_of(const void *branch) {
    return (ashlari_slot)(uintptr_t)branch;
}

/* NULL for an absent slot; not for tiles. */
ASHLARI_INLINE void *ashlari_branch_of(ashlari_slot slot) {
    return (void *)(uintptr_t)slot; /* NOLINT(performance-no-int-to-ptr) */
}

ASHLARI_INLINE bool ashlari_slot_has_solid(ashlari_slot slot) {
    if (ashlari_is_branch(slot)) return ((ashlari_branch *)ashlari_branch_of(slot))->solid != 0;
    return slot > ASHLARI_AIR_TILE && slot != ASHLARI_UNKNOWN_TILE;
}

ASHLARI_INLINE void ashlari_slot_retain(ashlari_slot slot) {
    if (!ashlari_is_tile(slot)) ashlari_retain(ashlari_branch_of(slot));
}

ASHLARI_INLINE void ashlari_slot_release(ashlari_slot slot) {
    if (!ashlari_is_tile(slot)) ashlari_release(ashlari_branch_of(slot));
}

#endif
