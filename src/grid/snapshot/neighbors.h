/* Looking up a chunk's 26 neighbours at once. They lie in eight of the lowest nodes at most, so
 * this walks down the tree once for each node instead of once for each chunk. */
#ifndef ASHLARI_GRID_SNAPSHOT_NEIGHBORS_H
#define ASHLARI_GRID_SNAPSHOT_NEIGHBORS_H

#include "grid/snapshot/grid.h"

/* The slots of 4 x 4 x 4 chunks. `mask` is 63 for a node's children, or 0 if one slot covers the
 * whole block. */
typedef struct ashlari_neighbor_block {
    const ashlari_slot *slots;
    uint32_t mask;
} ashlari_neighbor_block;

/* The block that contains `chunk`. */
ASHLARI_INLINE ashlari_neighbor_block ashlari_neighbor_block_at(const ashlari_tree *tree,
                                                                const int32_t chunk[3]) {
    ASHLARI_ASSERT(tree->top && tree->depth > 0);
    static const ashlari_slot absent = ASHLARI_ABSENT;
    int32_t shift = 2 * tree->depth;
    const uint32_t x = (uint32_t)(chunk[0] - tree->origin[0] * (1 << shift));
    const uint32_t y = (uint32_t)(chunk[1] - tree->origin[1] * (1 << shift));
    const uint32_t z = (uint32_t)(chunk[2] - tree->origin[2] * (1 << shift));
    if ((x | y | z) >> shift > 3) return (ashlari_neighbor_block){&absent, 0};
    for (const ashlari_node *node = tree->top;; shift -= 2) {
        const ashlari_slot *slot =
            &node->children[ashlari_child_index(x >> shift, y >> shift, z >> shift)];
        if (!ashlari_is_branch(*slot)) return (ashlari_neighbor_block){slot, 0};
        node = ashlari_branch_of(*slot);
        if (shift == 2) return (ashlari_neighbor_block){node->children, 63};
    }
}

/* Whether ashlari_neighbor_views() can be used for `chunk`. */
ASHLARI_INLINE bool ashlari_has_fast_neighbors(const ashlari_grid *grid, const int32_t chunk[3]) {
    const int32_t below[3] = {chunk[0] - 1, chunk[1] - 1, chunk[2] - 1};
    const int32_t above[3] = {chunk[0] + 1, chunk[1] + 1, chunk[2] + 1};
    return grid->tree.top && grid->tree.depth > 0 && ashlari_is_chunk(below) &&
           ashlari_is_chunk(above);
}

/* Fills `out_views`, x fastest, for the offsets from -1 to 1 that are non-zero on `max_axes` axes
 * at most. */
ASHLARI_INLINE void ashlari_neighbor_views(const ashlari_grid *grid, const int32_t chunk[3],
                                           int max_axes, ashlari_view out_views[27]) {
    ASHLARI_ASSERT(ashlari_has_fast_neighbors(grid, chunk));
    /* On each axis, one neighbour at most lies in another block than the chunk. */
    int32_t other_block[3];
    uint32_t crossings = 0;
    uint32_t children[3][3];
    uint32_t crosses[3][3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t within = (uint32_t)chunk[axis] & 3;
        for (uint32_t i = 0; i < 3; i++) children[axis][i] = (within + i + 3) % 4 << 2 * axis;
        crosses[axis][0] = (uint32_t)(within == 0) << axis;
        crosses[axis][1] = 0;
        crosses[axis][2] = (uint32_t)(within == 3) << axis;
        crossings |= crosses[axis][0] | crosses[axis][2];
        other_block[axis] = chunk[axis] + (within == 3) - (within == 0);
    }
    ashlari_neighbor_block blocks[8];
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        if (i & ~crossings || (int)(i % 2 + i / 2 % 2 + i / 4) > max_axes) continue;
        const int32_t at[3] = {(i & 1 ? other_block : chunk)[0], (i & 2 ? other_block : chunk)[1],
                               (i & 4 ? other_block : chunk)[2]};
        blocks[i] = ashlari_neighbor_block_at(&grid->tree, at);
    }
    const bool all_air = grid->backgrounds.open_air && !grid->evicted.blocks.top;
    const ashlari_slot background = all_air ? ASHLARI_AIR_TILE : ASHLARI_ABSENT;
    ASHLARI_UNROLL
    for (int z = 0; z < 3; z++) {
        ASHLARI_UNROLL
        for (int i = 0; i < 9; i++) {
            const int x = i % 3;
            const int y = i / 3;
            if ((x != 1) + (y != 1) + (z != 1) > max_axes) continue;
            const ashlari_neighbor_block *block =
                &blocks[crosses[0][x] | crosses[1][y] | crosses[2][z]];
            ashlari_slot slot =
                block->slots[(children[0][x] | children[1][y] | children[2][z]) & block->mask];
            slot = ashlari_if_zero(slot, background, slot);
            if (slot == ASHLARI_ABSENT)
                slot = ashlari_grid_fallback(
                    grid, (const int32_t[3]){chunk[0] + x - 1, chunk[1] + y - 1, chunk[2] + z - 1});
            out_views[9 * z + i] = slot;
        }
    }
}

#endif
