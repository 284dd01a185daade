/* A persistent sparse 64-tree, keyed by chunk coordinates. It maps each chunk to a slot.
 *
 * Each node has 4 x 4 x 4 children, with a 64-bit mask for each question that a query asks about
 * them. As in OpenVDB, a child may be a tile: one value for a whole region. A node whose children
 * are all the same tile is replaced by that tile.
 *
 * Persistence is by path copying. A change copies the shared nodes on its path and alters unshared
 * ones in place, so copying a tree only adds a reference to its top node.
 *
 * Depth is counted up from the leaves: a slot at depth d is 4^d chunks wide. The region under the
 * top node is the window. It may begin at any multiple of the size of the top's children, so the
 * tree is only as deep as its content is wide, wherever that content lies. */
#ifndef ASHLARI_GRID_TREE_TREE_H
#define ASHLARI_GRID_TREE_TREE_H

#include "grid/tree/box.h"
#include "grid/tree/slot.h"

enum { ASHLARI_MAX_TREE_DEPTH = 13 };

typedef struct ashlari_node {
    ashlari_branch branch;
    uint64_t unknown;  /* Children with a part that is marked unknown. */
    uint64_t absent;   /* Children with a part that has no entry. */
    uint64_t present;  /* Children with any entry. */
    uint64_t stopping; /* Solid or unknown: what a ray tests if absent space is air. */
    uint64_t not_air;  /* `stopping`, or absent: what it tests otherwise. */
    ashlari_slot children[64];
} ashlari_node;

/* A zeroed tree is empty. */
typedef struct ashlari_tree {
    ashlari_node *top;
    int32_t depth;     /* The top's children are 4^depth chunks wide. */
    int32_t origin[3]; /* The window's corner, in units of the top's children. */
} ashlari_tree;

ASHLARI_INLINE uint32_t ashlari_child_index(uint32_t x, uint32_t y, uint32_t z) {
    return (x & 3) | (y & 3) << 2 | (z & 3) << 4;
}

ASHLARI_INLINE int32_t ashlari_child_offset(uint32_t index, int axis) {
    return (int32_t)(index >> (2 * axis) & 3);
}

/* A mask of the 4x4x4 children of a node whose coordinate on `axis` is from `first` to `last`.
 * `first` may be below the node, and `last` above it. */
ASHLARI_INLINE uint64_t ashlari_children_between(int axis, int32_t first, int32_t last) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3 && first <= 4 && last >= -1);
    static const uint64_t below[3][5] = {
        {0, 0x1111111111111111, 0x3333333333333333, 0x7777777777777777, UINT64_MAX},
        {0, 0x000F000F000F000F, 0x00FF00FF00FF00FF, 0x0FFF0FFF0FFF0FFF, UINT64_MAX},
        {0, 0x000000000000FFFF, 0x00000000FFFFFFFF, 0x0000FFFFFFFFFFFF, UINT64_MAX}};
    return below[axis][ashlari_min(last, 3) + 1] - below[axis][ashlari_max(first, 0)];
}

/* Each byte with its four pairs of bits moved 6 bits apart. For x, y and z side by side, that gives
 * the child indices of a chunk at the lowest ASHLARI_SPREAD_DEPTHS depths: its Morton code. */
enum { ASHLARI_SPREAD_DEPTHS = 4 };
extern const uint32_t ashlari_spread_pairs[256];

/* The slot that contains `chunk`, and its depth. Outside the window the depth is -1. */
ASHLARI_INLINE ashlari_slot ashlari_tree_find(const ashlari_tree *tree, const int32_t chunk[3],
                                              int32_t *out_depth) {
    int32_t depth = tree->depth;
    const uint32_t x = (uint32_t)((chunk[0] >> 2 * depth) - tree->origin[0]);
    const uint32_t y = (uint32_t)((chunk[1] >> 2 * depth) - tree->origin[1]);
    const uint32_t z = (uint32_t)((chunk[2] >> 2 * depth) - tree->origin[2]);
    *out_depth = -1;
    if (!tree->top || (x | y | z) > 3) return ASHLARI_ABSENT;
    ashlari_slot slot = tree->top->children[x + 4 * (y + 4 * z)];
    while (ASHLARI_UNLIKELY(depth > ASHLARI_SPREAD_DEPTHS) && ashlari_is_branch(slot)) {
        const int32_t shift = 2 * --depth;
        const ashlari_node *node = ashlari_branch_of(slot);
        slot = node->children[ashlari_child_index((uint32_t)(chunk[0] >> shift),
                                                  (uint32_t)(chunk[1] >> shift),
                                                  (uint32_t)(chunk[2] >> shift))];
    }
    const uint32_t *spread = ashlari_spread_pairs;
    const uint32_t path =
        spread[chunk[0] & 255] + 4 * (spread[chunk[1] & 255] + 4 * spread[chunk[2] & 255]);
    while (depth > 0 && ashlari_is_branch(slot)) {
        const ashlari_node *node = ashlari_branch_of(slot);
        slot = node->children[path >> 6 * --depth & 63];
    }
    *out_depth = depth;
    return slot;
}

ASHLARI_INLINE ashlari_slot ashlari_tree_get(const ashlari_tree *tree, const int32_t chunk[3]) {
    int32_t depth;
    return ashlari_tree_find(tree, chunk, &depth);
}

static inline ashlari_tree ashlari_tree_copy(const ashlari_tree *tree) {
    ashlari_retain(tree->top);
    return *tree;
}

static inline void ashlari_tree_clear(ashlari_tree *tree) {
    ashlari_release(tree->top);
    *tree = (ashlari_tree){0};
}

/* The chunks of the block at `at`, in coordinates whose unit is 4^depth chunks. */
static inline ashlar_box ashlari_block_chunks(const int32_t at[3], int32_t depth) {
    ASHLARI_ASSERT(depth >= 0 && depth <= ASHLARI_MAX_TREE_DEPTH);
    const ashlar_box block = ashlari_box_at(at);
    return ashlari_box_refine(&block, 2 * depth);
}

/* The window that a tree's depth and origin describe, whether or not it has a top. */
static inline ashlar_box ashlari_window_chunks(const ashlari_tree *tree) {
    ashlar_box blocks = ashlari_box_at(tree->origin);
    for (int axis = 0; axis < 3; axis++) blocks.max[axis] += 3;
    return ashlari_box_refine(&blocks, 2 * tree->depth);
}

/* The chunks around `chunk` that share its slot, given the depth that ashlari_tree_find() reported.
 * Outside the window, it is a box of chunks on one side of the window. */
ASHLARI_INLINE ashlar_box ashlari_slot_extent(const ashlari_tree *tree, bool has_top,
                                              const int32_t chunk[3], int32_t depth) {
    if (depth >= 0) {
        const int32_t block[3] = {chunk[0] >> 2 * depth, chunk[1] >> 2 * depth,
                                  chunk[2] >> 2 * depth};
        return ashlari_block_chunks(block, depth);
    }
    const ashlar_box window = ashlari_window_chunks(tree);
    ashlar_box extent = ashlari_all_chunks();
    if (has_top) ashlari_box_avoid(&extent, &window, chunk);
    return extent;
}

/* The chunks under the top; an empty box for the empty tree. */
ashlar_box ashlari_tree_window(const ashlari_tree *tree);

/* Sets all `chunks` to a tile or to absent, or a single chunk to a leaf, which it retains. If it
 * fails, the tree is still valid but may have a part of the change. */
ashlar_status ashlari_tree_fill(ashlari_tree *tree, ashlari_heap *heap, const ashlar_box *chunks,
                                ashlari_slot slot);

ashlar_status ashlari_tree_set(ashlari_tree *tree, ashlari_heap *heap, const int32_t chunk[3],
                               ashlari_slot slot);

/* Makes the tree as shallow as its content allows. */
ashlar_status ashlari_tree_trim(ashlari_tree *tree, ashlari_heap *heap);

/* A visitor is given one chunk with its leaf, or a box of chunks that share a tile or are absent.
 * An error ends the walk. */
typedef ashlar_status ashlari_visitor(void *user, const ashlar_box *chunks, ashlari_slot slot);

/* Visits each of `chunks` once, absent ones too. The tree must not change meanwhile. */
ashlar_status ashlari_tree_visit(const ashlari_tree *tree, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user);

/* The bounds of the chunks that hold anything solid. */
ashlar_box ashlari_tree_solid_bounds(const ashlari_tree *tree);

typedef ashlar_status ashlari_diff_visitor(void *user, const ashlar_box *chunks,
                                           ashlari_slot before, ashlari_slot after);

/* Visits the chunks whose slots differ. It skips shared nodes, so it costs what has changed. */
ashlar_status ashlari_tree_diff(const ashlari_tree *before, const ashlari_tree *after,
                                ashlari_diff_visitor *visitor, void *user);

#endif
