/* A persistent 4x4x4-ary tree over chunk coordinates.
 *
 * A change copies the nodes on its path that are shared, and alters the others in place, so a copy
 * of a tree is one more reference to its top. A node whose children are one and the same tile is
 * replaced by that tile. The top is a window at any multiple of its child size, which keeps the
 * tree as shallow as its content, wherever that lies. */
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
    uint64_t stopping; /* Solid or unknown, which is what a ray looks at in open air. */
    uint64_t not_air;  /* Those, or absent. */
    ashlari_slot children[64];
} ashlari_node;

/* All zeros is the empty tree. */
typedef struct ashlari_tree {
    ashlari_node *top;
    int32_t depth;     /* The top's children are 4^depth chunks wide. */
    int32_t origin[3]; /* The top's first child, counted in such children. */
} ashlari_tree;

ASHLARI_INLINE uint32_t ashlari_child_index(uint32_t x, uint32_t y, uint32_t z) {
    return (x & 3) | (y & 3) << 2 | (z & 3) << 4;
}

ASHLARI_INLINE int32_t ashlari_child_offset(uint32_t index, int axis) {
    return (int32_t)(index >> (2 * axis) & 3);
}

/* The slot that holds `chunk`, which is 4^`out_level` chunks wide; -1 outside the window. */
ASHLARI_INLINE ashlari_slot ashlari_tree_find(const ashlari_tree *tree, const int32_t chunk[3],
                                              int32_t *out_level) {
    int32_t shift = 2 * tree->depth;
    const uint32_t x = (uint32_t)(chunk[0] - tree->origin[0] * (1 << shift));
    const uint32_t y = (uint32_t)(chunk[1] - tree->origin[1] * (1 << shift));
    const uint32_t z = (uint32_t)(chunk[2] - tree->origin[2] * (1 << shift));
    const ashlari_node *node = tree->top;
    *out_level = -1;
    if (!node || (x | y | z) >> shift > 3) return ASHLARI_ABSENT;
    for (;; shift -= 2) {
        const ashlari_slot slot =
            node->children[ashlari_child_index(x >> shift, y >> shift, z >> shift)];
        if (shift == 0 || !ashlari_is_branch(slot)) {
            *out_level = shift / 2;
            return slot;
        }
        node = ashlari_branch_of(slot);
    }
}

ASHLARI_INLINE ashlari_slot ashlari_tree_get(const ashlari_tree *tree, const int32_t chunk[3]) {
    int32_t level;
    return ashlari_tree_find(tree, chunk, &level);
}

static inline ashlari_tree ashlari_tree_copy(const ashlari_tree *tree) {
    ashlari_retain(tree->top);
    return *tree;
}

static inline void ashlari_tree_clear(ashlari_tree *tree) {
    ashlari_release(tree->top);
    *tree = (ashlari_tree){0};
}

/* The chunks of the block `at`, which is 4^level chunks wide. */
static inline ashlar_box ashlari_block_chunks(const int32_t at[3], int32_t level) {
    const ashlar_box block = ashlari_box_at(at);
    return ashlari_box_refine(&block, 2 * level);
}

/* The chunks under the top; an empty box for the empty tree. */
ashlar_box ashlari_tree_window(const ashlari_tree *tree);

/* Sets all `chunks` to a tile or to absent, or a single one to a leaf, which gains a reference.
 * After a failure the tree is sound, but may hold a part of the change. */
ashlar_status ashlari_tree_fill(ashlari_tree *tree, ashlari_heap *heap, const ashlar_box *chunks,
                                ashlari_slot slot);

ashlar_status ashlari_tree_set(ashlari_tree *tree, ashlari_heap *heap, const int32_t chunk[3],
                               ashlari_slot slot);

/* Drops the levels that the content no longer needs. */
ashlar_status ashlari_tree_trim(ashlari_tree *tree, ashlari_heap *heap);

/* Gets a single chunk with its leaf, or any number with one slot. An error ends the walk. */
typedef ashlar_status ashlari_visitor(void *user, const ashlar_box *chunks, ashlari_slot slot);

/* Visits each of `chunks` once, absent ones too. The tree must not change meanwhile. */
ashlar_status ashlari_tree_visit(const ashlari_tree *tree, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user);

/* The bounds of the chunks that hold anything solid. */
ashlar_box ashlari_tree_solid_bounds(const ashlari_tree *tree);

typedef ashlar_status ashlari_diff_visitor(void *user, const ashlar_box *chunks,
                                           ashlari_slot before, ashlari_slot after);

/* Visits the chunks whose slots differ, without entering shared nodes. */
ashlar_status ashlari_tree_diff(const ashlari_tree *before, const ashlari_tree *after,
                                ashlari_diff_visitor *visitor, void *user);

#endif
