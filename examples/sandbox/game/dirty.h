/* Dirty boxes: the cells near the player in which a cellular automaton may have work to do. As in
 * Noita, the area is cut into tiles that each keep one bounding box. So a lake at rest costs
 * nothing, even between two waterfalls. */
#ifndef SANDBOX_GAME_DIRTY_H
#define SANDBOX_GAME_DIRTY_H

#include <ashlar/ashlar.h>

enum { DIRTY_TILES = 3 * 3 * 3, DIRTY_WIDTH = 3 * 16 };

typedef struct dirty_boxes {
    int32_t corner[3]; /* The lowest cell of the area. */
    /* They do not overlap, and each comes after those below it. A clean tile's has min > max. */
    ashlar_box boxes[DIRTY_TILES];
} dirty_boxes;

/* A clean area around `center`. */
dirty_boxes dirty_make(const int32_t center[3]);

/* Marks the part of `cells` that lies in the area. */
void dirty_mark(dirty_boxes *d, const ashlar_box *cells);

/* Marks what `old` had marked, and what lay outside its area. */
void dirty_inherit(dirty_boxes *d, const dirty_boxes *old);

/* Marks each cell that differs between two snapshots, the one above it, and those up to `reach` to
 * the sides of both. `before` may be NULL. */
ashlar_status dirty_mark_changes(dirty_boxes *d, const ashlar_snapshot *before,
                                 const ashlar_snapshot *now, int32_t reach);

#endif
