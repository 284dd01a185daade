/* Looking up many chunks near one another. A chunk's 26 neighbours lie in eight of the lowest nodes
 * at most, so this walks down the tree once for each node instead of once for each chunk. */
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

/* Whether ashlari_box_views() can be used for `chunks`. */
ASHLARI_INLINE bool ashlari_has_fast_box(const ashlari_grid *grid, const ashlar_box *chunks) {
    return grid->tree.top && grid->tree.depth > 0 && ashlari_is_chunk(chunks->min) &&
           ashlari_is_chunk(chunks->max);
}

/* Whether ashlari_neighbor_views() can be used for `chunk`. */
ASHLARI_INLINE bool ashlari_has_fast_neighbors(const ashlari_grid *grid, const int32_t chunk[3]) {
    const ashlar_box around = {{chunk[0] - 1, chunk[1] - 1, chunk[2] - 1},
                               {chunk[0] + 1, chunk[1] + 1, chunk[2] + 1}};
    return ashlari_has_fast_box(grid, &around);
}

/* The view of every chunk that has no entry, or absent if that depends on the chunk. */
ASHLARI_INLINE ashlari_slot ashlari_sole_background(const ashlari_grid *grid) {
    return grid->backgrounds.open_air && !grid->evicted.blocks.top ? ASHLARI_AIR_TILE
                                                                   : ASHLARI_ABSENT;
}

/* Fills `out_views`, x fastest, for a box of chunks that is as wide as a halo at most. */
static inline void ashlari_box_views(const ashlari_grid *grid, const ashlar_box *chunks,
                                     ashlari_view *restrict out_views) {
    enum { MAX_BLOCKS = 5 }; /* That 17 chunks in a row can lie in. */
    ASHLARI_ASSERT(ashlari_has_fast_box(grid, chunks));
    const ashlar_box box = *chunks;
    const ashlar_box covering = ashlari_box_coarsen(&box, 2);
    const int32_t *first = covering.min;
    for (int axis = 0; axis < 3; axis++)
        ASHLARI_ASSERT(covering.max[axis] - first[axis] < MAX_BLOCKS);
    ashlari_neighbor_block blocks[MAX_BLOCKS][MAX_BLOCKS][MAX_BLOCKS];
    ASHLARI_EACH_IN_BOX (at, &covering) {
        blocks[at[2] - first[2]][at[1] - first[1]][at[0] - first[0]] = ashlari_neighbor_block_at(
            &grid->tree, (const int32_t[3]){4 * at[0], 4 * at[1], 4 * at[2]});
    }
    const ashlari_slot background = ashlari_sole_background(grid);
    const size_t first_x = (size_t)(box.min[0] & 3);
    const size_t end_x = first_x + (size_t)(box.max[0] - box.min[0] + 1);
    ashlari_view *next = out_views;
    for (int32_t z = box.min[2]; z <= box.max[2]; z++) {
        for (int32_t y = box.min[1]; y <= box.max[1]; y++) {
            const ashlari_neighbor_block *row = blocks[(z >> 2) - first[2]][(y >> 2) - first[1]];
            const size_t child = ashlari_child_index(0, (uint32_t)y, (uint32_t)z);
            for (size_t x = first_x; x < end_x; x++) {
                const ashlari_slot slot = row[x / 4].slots[(child | x % 4) & row[x / 4].mask];
                *next++ = ashlari_if_zero(slot, background, slot);
            }
        }
    }
    if (background != ASHLARI_ABSENT) return;
    ASHLARI_EACH_IN_BOX (at, chunks) {
        if (*out_views == ASHLARI_ABSENT) *out_views = ashlari_grid_fallback(grid, at);
        out_views++;
    }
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
    const ashlari_slot background = ashlari_sole_background(grid);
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
