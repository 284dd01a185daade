/* Cell and chunk coordinates, and integer AABBs of them. A box includes both its corners. */
#ifndef ASHLARI_GRID_TREE_BOX_H
#define ASHLARI_GRID_TREE_BOX_H

#include "base/assertion.h"
#include "base/platform/bits.h"

#include <ashlar/space.h>
#include <stdbool.h>

/* Whether all three coordinates lie in [-limit, limit); `limit` is a power of two. */
ASHLARI_INLINE bool ashlari_within(const int32_t at[3], uint32_t limit) {
    return (((uint32_t)at[0] + limit) | ((uint32_t)at[1] + limit) | ((uint32_t)at[2] + limit)) <
           2 * limit;
}

ASHLARI_INLINE bool ashlari_is_cell(const int32_t cell[3]) {
    return cell && ashlari_within(cell, ASHLAR_CELL_LIMIT);
}

ASHLARI_INLINE bool ashlari_is_chunk(const int32_t chunk[3]) {
    return chunk && ashlari_within(chunk, ASHLAR_CHUNK_LIMIT);
}

ASHLARI_INLINE void ashlari_chunk_of(const int32_t cell[3], int32_t out_chunk[3]) {
    for (int axis = 0; axis < 3; axis++) out_chunk[axis] = cell[axis] >> 4;
}

/* A cell's index in its chunk: x + 16 * y + 256 * z. */
ASHLARI_INLINE uint32_t ashlari_cell_index(const int32_t cell[3]) {
    return (uint32_t)((cell[0] & 15) | (cell[1] & 15) << 4 | (cell[2] & 15) << 8);
}

static inline ashlar_box ashlari_box_at(const int32_t at[3]) {
    return (ashlar_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
}

static inline ashlar_box ashlari_box_cube(int32_t min, int32_t max) {
    return (ashlar_box){{min, min, min}, {max, max, max}};
}

/* An empty box whose union with any box is that box. */
static inline ashlar_box ashlari_box_none(void) {
    return ashlari_box_cube(INT32_MAX, INT32_MIN);
}

static inline ashlar_box ashlari_all_chunks(void) {
    return ashlari_box_cube(-ASHLAR_CHUNK_LIMIT, ASHLAR_CHUNK_LIMIT - 1);
}

static inline bool ashlari_box_is_empty(const ashlar_box *box) {
    return box->min[0] > box->max[0] || box->min[1] > box->max[1] || box->min[2] > box->max[2];
}

static inline bool ashlari_box_is_single(const ashlar_box *box) {
    return box->min[0] == box->max[0] && box->min[1] == box->max[1] && box->min[2] == box->max[2];
}

static inline bool ashlari_is_cell_box(const ashlar_box *box) {
    return box && ashlari_is_cell(box->min) && ashlari_is_cell(box->max) &&
           !ashlari_box_is_empty(box);
}

static inline bool ashlari_is_chunk_box(const ashlar_box *box) {
    return box && ashlari_is_chunk(box->min) && ashlari_is_chunk(box->max) &&
           !ashlari_box_is_empty(box);
}

ASHLARI_INLINE bool ashlari_box_contains(const ashlar_box *box, const int32_t at[3]) {
    return at[0] >= box->min[0] && at[0] <= box->max[0] && at[1] >= box->min[1] &&
           at[1] <= box->max[1] && at[2] >= box->min[2] && at[2] <= box->max[2];
}

static inline bool ashlari_box_covers(const ashlar_box *outer, const ashlar_box *inner) {
    return ashlari_box_contains(outer, inner->min) && ashlari_box_contains(outer, inner->max);
}

static inline ashlar_box ashlari_box_intersection(const ashlar_box *a, const ashlar_box *b) {
    ashlar_box both;
    for (int axis = 0; axis < 3; axis++) {
        both.min[axis] = ashlari_max(a->min[axis], b->min[axis]);
        both.max[axis] = ashlari_min(a->max[axis], b->max[axis]);
    }
    return both;
}

static inline ashlar_box ashlari_box_union(const ashlar_box *a, const ashlar_box *b) {
    ashlar_box either;
    for (int axis = 0; axis < 3; axis++) {
        either.min[axis] = ashlari_min(a->min[axis], b->min[axis]);
        either.max[axis] = ashlari_max(a->max[axis], b->max[axis]);
    }
    return either;
}

static inline bool ashlari_boxes_overlap(const ashlar_box *a, const ashlar_box *b) {
    const ashlar_box both = ashlari_box_intersection(a, b);
    return !ashlari_box_is_empty(&both);
}

static inline ashlar_box ashlari_box_grow(const ashlar_box *box, int32_t margin) {
    ashlar_box grown;
    for (int axis = 0; axis < 3; axis++) {
        grown.min[axis] = box->min[axis] - margin;
        grown.max[axis] = box->max[axis] + margin;
    }
    return grown;
}

/* Converts a box to coarser units: the aligned blocks, 2^shift wide, that it overlaps. */
static inline ashlar_box ashlari_box_coarsen(const ashlar_box *box, int32_t shift) {
    ashlar_box coarse;
    for (int axis = 0; axis < 3; axis++) {
        coarse.min[axis] = box->min[axis] >> shift;
        coarse.max[axis] = box->max[axis] >> shift;
    }
    return coarse;
}

/* The reverse: converts a box of such blocks to the units that they are made of. */
static inline ashlar_box ashlari_box_refine(const ashlar_box *box, int32_t shift) {
    ashlar_box fine;
    for (int axis = 0; axis < 3; axis++) {
        fine.min[axis] = box->min[axis] * (1 << shift);
        fine.max[axis] = box->max[axis] * (1 << shift) + ((1 << shift) - 1);
    }
    return fine;
}

static inline ashlar_box ashlari_chunks_of(const ashlar_box *cells) {
    return ashlari_box_coarsen(cells, 4);
}

static inline ashlar_box ashlari_cells_of(const ashlar_box *chunks) {
    return ashlari_box_refine(chunks, 4);
}

static inline ashlar_box ashlari_cells_of_chunk(const int32_t chunk[3]) {
    const ashlar_box single = ashlari_box_at(chunk);
    return ashlari_cells_of(&single);
}

/* The part of `cells` that lies in `chunk`, in coordinates from 0 to 15. They must overlap. */
static inline ashlar_box ashlari_box_in_chunk(const ashlar_box *cells, const int32_t chunk[3]) {
    const ashlar_box whole = ashlari_cells_of_chunk(chunk);
    ashlar_box local = ashlari_box_intersection(cells, &whole);
    ASHLARI_ASSERT(!ashlari_box_is_empty(&local));
    for (int axis = 0; axis < 3; axis++) {
        local.min[axis] &= 15;
        local.max[axis] &= 15;
    }
    return local;
}

/* A huge volume is rounded, which is good enough to compare with a limit. */
static inline double ashlari_box_volume(const ashlar_box *box) {
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) volume *= (double)box->max[axis] - box->min[axis] + 1;
    return volume;
}

/* Moves `at` to the next point of `box`, x fastest. After the last point, it wraps to the first and
 * returns false. */
static inline bool ashlari_box_advance(const ashlar_box *box, int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < box->max[axis]) {
            at[axis]++;
            return true;
        }
        at[axis] = box->min[axis];
    }
    return false;
}

/* Runs the statement that follows for each point `at` of a box. */
#define ASHLARI_EACH_IN_BOX(at, box)                                                               \
    for (int32_t at[4] = {(box)->min[0], (box)->min[1], (box)->min[2],                             \
                          !ashlari_box_is_empty(box)};                                             \
         (at)[3]; (at)[3] = ashlari_box_advance(box, at))

/* Splits a box of two chunks or more at its most aligned plane, so that repeated halving arrives at
 * the tree's own blocks. */
void ashlari_box_halve(const ashlar_box *chunks, ashlar_box out_halves[2]);

/* Splits the part of `box` outside `hole` into disjoint boxes, and returns their number. */
uint32_t ashlari_box_subtract(const ashlar_box *box, const ashlar_box *hole, ashlar_box out[6]);

/* Clips `extent` so that it no longer overlaps `obstacle`, keeping the side that contains `at`.
 * `at` must be outside `obstacle`. */
void ashlari_box_avoid(ashlar_box *extent, const ashlar_box *obstacle, const int32_t at[3]);

#endif
