/* The obstacles in a region, gathered once for a caller that will make several queries there. */
#ifndef ASHLARI_COLLIDE_OBSTACLE_OBSTACLE_SET_H
#define ASHLARI_COLLIDE_OBSTACLE_OBSTACLE_SET_H

#include "collide/obstacle/obstacle.h"

/* A set lives on the stack beside a body and a terrain reader, and a call may use 64 KiB. */
enum { ASHLARI_MAX_SET_OBSTACLES = 112 };

typedef struct ashlari_terrain ashlari_terrain;

typedef struct ashlari_obstacle_set {
    ashlari_aabb bounds; /* The set has every obstacle that touches these. */
    uint32_t count;
    uint32_t box_count; /* Boxes and runs come first, and then triangles. */
    bool has_passable;  /* If not, nothing there is a liquid. */
    ashlari_obstacle obstacles[ASHLARI_MAX_SET_OBSTACLES];
} ashlari_obstacle_set;

/* Gathers what touches `bounds`. False if they are too large, or hold too much: the set is then of
 * no use. `terrain` is NULL unless the world is smooth. */
bool ashlari_obstacle_set_fill(ashlari_obstacle_set *set, const ashlar_snapshot *snapshot,
                               const ashlari_filter *filter, ashlari_terrain *terrain,
                               const ashlari_aabb *bounds);

/* False if `set` is NULL. */
ASHLARI_INLINE bool ashlari_obstacle_set_covers(const ashlari_obstacle_set *set,
                                                const ashlari_aabb *bounds) {
    if (!set) return false;
    bool covers = true;
    for (int axis = 0; axis < 3; axis++) {
        covers &= (bounds->min.at[axis] >= set->bounds.min.at[axis]) &
                  (bounds->max.at[axis] <= set->bounds.max.at[axis]);
    }
    return covers;
}

#endif
