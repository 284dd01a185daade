/* The rule for a climb, which the tile builder and the path check share. Climbable blocks must
 * touch the walker, in line with its centre, all the way up. Only the first cell above the bottom
 * and the last below the top may be missing. */
#ifndef ASHLARI_NAV_AGENT_LADDER_H
#define ASHLARI_NAV_AGENT_LADDER_H

#include "nav/agent/blocks.h"

/* How high the blocks that were added so far let a walker climb. */
typedef struct ashlari_ladder {
    int axis;       /* The axis perpendicular to the ledge. */
    int32_t centre; /* The walker's, on that axis. */
    int32_t half;
    int32_t side; /* Its centre on the other horizontal axis. */
    int32_t bottom;
    int32_t top;
    bool exists;
    bool has_grown;
} ashlari_ladder;

static inline ashlari_ladder ashlari_ladder_make(const ashlari_profile *profile, int axis,
                                                 int32_t centre, int32_t side, int32_t bottom) {
    ASHLARI_ASSERT(axis == 0 || axis == 1);
    ASHLARI_ASSERT(profile->climb > 0);
    return (ashlari_ladder){.axis = axis,
                            .centre = centre,
                            .half = profile->half[axis],
                            .side = side,
                            .bottom = bottom,
                            .top = bottom + ASHLARI_UNITS,
                            .has_grown = true};
}

/* Blocks come in any order, so all are added again until a pass gains no height. */
static inline bool ashlari_ladder_needs_pass(ashlari_ladder *ladder) {
    const bool has_grown = ladder->has_grown;
    ladder->has_grown = false;
    return has_grown;
}

static inline void ashlari_ladder_add(ashlari_ladder *ladder, const ashlari_block *block) {
    const ashlari_extent *box = &block->extent;
    const int axis = ladder->axis;
    if (!(block->roles & ASHLARI_CLIMBABLE) || box->low[axis] > ladder->centre + ladder->half ||
        box->high[axis] < ladder->centre - ladder->half || box->low[1 - axis] > ladder->side ||
        box->high[1 - axis] <= ladder->side || box->low[ASHLARI_UP] > ladder->top ||
        box->high[ASHLARI_UP] <= ladder->bottom)
        return;
    ladder->exists = true;
    ladder->has_grown |= box->high[ASHLARI_UP] > ladder->top;
    ladder->top = ashlari_max(ladder->top, box->high[ASHLARI_UP]);
}

static inline bool ashlari_ladder_reaches(const ashlari_ladder *ladder, int32_t height) {
    return ladder->exists && ladder->top >= height - ASHLARI_UNITS;
}

#endif
