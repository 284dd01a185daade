/* The exact DDA: the cells along a line, in order, under its tie policies.
 *
 * The walk goes from one crossing of grid planes to the next. At an edge or a corner, two or three
 * axes cross at once. Stepping a subset of those axes leads to one of the cells there, and the
 * contact policy says which subsets are visited.
 *
 * A line that lies in one or two grid planes runs between two or four rows of cells, called lanes,
 * and the plane policy may visit each.
 *
 * Every time is computed afresh from the origin, so no error accumulates. */
#ifndef ASHLARI_RAY_EXACT_WALK_H
#define ASHLARI_RAY_EXACT_WALK_H

#include "ray/exact/line.h"

typedef struct ashlari_walk {
    ashlari_time time;    /* Of the last crossing; 0 before the first. */
    ashlari_time next[3]; /* When each moving axis leaves `cell`. */
    int32_t cell[3];      /* The cell after the last crossing, in its highest lane. */
    uint32_t subsets;     /* Those left to visit, four bits each, lowest first. 0 at the end. */
    uint8_t tied;         /* A bit for each axis of the last crossing. */
    uint8_t lanes;        /* A bit for each axis on which the cell below is visited too. */
    uint8_t lane;         /* The bits of `lanes` on which the current cell is the one below. */
} ashlari_walk;

void ashlari_walk_begin(ashlari_walk *walk, const ashlari_line *line);

static inline bool ashlari_walk_is_over(const ashlari_walk *walk) {
    return walk->subsets == 0;
}

/* The axes that were stepped to reach the current cell. */
static inline uint32_t ashlari_walk_stepped(const ashlari_walk *walk) {
    return walk->subsets & 7;
}

/* Whether the current cell is the last before the next crossing. */
static inline bool ashlari_walk_is_settled(const ashlari_walk *walk) {
    return ashlari_walk_stepped(walk) == walk->tied && walk->lane == walk->lanes;
}

/* The current cell, but in `lane`. */
static inline void ashlari_walk_get_cell(const ashlari_walk *walk, const ashlari_line *line,
                                         uint32_t lane, int32_t out_cell[3]) {
    const uint32_t waiting = walk->tied & ~ashlari_walk_stepped(walk);
    for (int axis = 0; axis < 3; axis++) {
        out_cell[axis] = walk->cell[axis] - (int32_t)(waiting >> axis & 1) * line->step[axis] -
                         (int32_t)(lane >> axis & 1);
    }
}

/* The lane after `lane`, or 0 after the last. */
static inline uint32_t ashlari_next_lane(uint32_t lanes, uint32_t lane) {
    return (lane - lanes) & lanes;
}

void ashlari_walk_advance(ashlari_walk *walk, const ashlari_line *line);

/* Advances a settled walk until it leaves `cells`. On the moving axes, it must be within
 * `cells`. */
void ashlari_walk_skip(ashlari_walk *walk, const ashlari_line *line, const ashlar_box *cells);

/* Advances a walk that has just begun to the first crossing at or after `t`, which is positive. */
void ashlari_walk_seek(ashlari_walk *walk, const ashlari_line *line, double t);

/* When the line leaves the current cell, or ends. */
ashlari_time ashlari_walk_exit(const ashlari_walk *walk, const ashlari_line *line);

#endif
