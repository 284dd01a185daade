/* Blocks of 4 x 4 x 4 chunks, and sets of a block's chunks as 64-bit masks.
 *
 * A block is what one of a tree's lowest nodes covers, and a mask has that node's order of bits. So
 * code that works on many chunks at once can combine its own masks with the tree's. */
#ifndef ASHLARI_GRID_TREE_BLOCK_H
#define ASHLARI_GRID_TREE_BLOCK_H

#include "grid/tree/tree.h"

ASHLARI_INLINE void ashlari_block_of_chunk(const int32_t chunk[3], int32_t out_block[3]) {
    for (int axis = 0; axis < 3; axis++) out_block[axis] = chunk[axis] >> 2;
}

/* The mask of `chunk` alone, in its block. */
ASHLARI_INLINE uint64_t ashlari_block_bit(const int32_t chunk[3]) {
    return ashlari_bit(
        ashlari_child_index((uint32_t)chunk[0], (uint32_t)chunk[1], (uint32_t)chunk[2]));
}

/* The chunk of the lowest bit of `mask`, which is not 0. */
ASHLARI_INLINE void ashlari_block_first(const int32_t block[3], uint64_t mask,
                                        int32_t out_chunk[3]) {
    const uint32_t index = ashlari_lowest_bit(mask);
    for (int axis = 0; axis < 3; axis++)
        out_chunk[axis] = block[axis] * 4 + ashlari_child_offset(index, axis);
}

/* Runs the statement that follows for each `chunk` of a block's mask. */
#define ASHLARI_EACH_IN_MASK(chunk, block, mask)                                                   \
    for (uint64_t chunk##_rest = (mask); chunk##_rest; chunk##_rest = 0)                           \
        for (int32_t chunk[3];                                                                     \
             chunk##_rest && (ashlari_block_first(block, chunk##_rest, chunk), true);              \
             chunk##_rest &= chunk##_rest - 1)

/* The part of `chunks` that lies in a block. They must overlap. */
ASHLARI_INLINE uint64_t ashlari_block_mask(const int32_t block[3], const ashlar_box *chunks) {
    /* For each axis, the chunks whose offset is n or more. */
    static const uint64_t from[3][5] = {
        {UINT64_MAX, 0xEEEEEEEEEEEEEEEE, 0xCCCCCCCCCCCCCCCC, 0x8888888888888888, 0},
        {UINT64_MAX, 0xFFF0FFF0FFF0FFF0, 0xFF00FF00FF00FF00, 0xF000F000F000F000, 0},
        {UINT64_MAX, 0xFFFFFFFFFFFF0000, 0xFFFFFFFF00000000, 0xFFFF000000000000, 0}};
    uint64_t mask = UINT64_MAX;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t first = ashlari_max(chunks->min[axis] - block[axis] * 4, 0);
        const int32_t last = ashlari_min(chunks->max[axis] - block[axis] * 4, 3);
        ASHLARI_ASSERT(first <= last);
        mask &= from[axis][first] & ~from[axis][last + 1];
    }
    return mask;
}

/* The bounds of a mask that is not 0. */
ashlar_box ashlari_block_bounds(const int32_t block[3], uint64_t mask);

/* Removes a box of chunks from a mask that is not 0, and returns it. It grows the box greedily, so
 * that few calls empty the mask. */
ashlar_box ashlari_block_take_box(const int32_t block[3], uint64_t *mask);

/* What a tree holds in one block. */
typedef struct ashlari_block_entries {
    uint64_t present; /* The chunks with any entry. */
    uint64_t unknown; /* Those of them that are marked unknown. */
} ashlari_block_entries;

ashlari_block_entries ashlari_tree_read_block(const ashlari_tree *tree, const int32_t block[3]);

/* As ashlari_tree_set() for some `chunks` of a block, none of which has that tile yet, or is absent
 * yet. */
ashlar_status ashlari_tree_fill_block(ashlari_tree *tree, ashlari_heap *heap,
                                      const int32_t block[3], uint64_t chunks, ashlari_slot tile);

/* Whether each of a few `chunks` is absent, marked unknown, or one and the same tile. Pass that in
 * `tile`, or pass the unknown tile to have it replaced by the one that is found. A leaf with no
 * solid cell may count as air. */
bool ashlari_tree_is_uniform(const ashlari_tree *tree, const ashlar_box *chunks,
                             ashlari_slot *tile);

/* One step of that test, as a visitor. It fails for a slot that does not fit `tile`. */
ashlar_status ashlari_match_tile(void *tile, const ashlar_box *chunks, ashlari_slot slot);

#endif
