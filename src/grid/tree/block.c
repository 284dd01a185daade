#include "grid/tree/block.h"

#include "base/error.h"

ashlar_box ashlari_block_bounds(const int32_t block[3], uint64_t mask) {
    /* Project the mask along z onto one slice, and that along y onto one row. */
    uint64_t slice = mask | mask >> 32;
    slice = (slice | slice >> 16) & 0xFFFF;
    const uint64_t row = (slice | slice >> 4 | slice >> 8 | slice >> 12) & 0xF;
    const uint64_t folded[3] = {row, slice, mask};
    ashlar_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] =
            block[axis] * 4 + (int32_t)(ashlari_lowest_bit(folded[axis]) >> 2 * axis);
        bounds.max[axis] =
            block[axis] * 4 + (int32_t)(ashlari_highest_bit(folded[axis]) >> 2 * axis);
    }
    return bounds;
}

ashlar_box ashlari_block_take_box(const int32_t block[3], uint64_t *mask) {
    int32_t first[3];
    ashlari_block_first(block, *mask, first);
    ashlar_box box = ashlari_box_at(first);
    uint64_t taken = ashlari_block_bit(first);
    for (int axis = 0; axis < 3; axis++) {
        const int stride = 1 << 2 * axis;
        for (uint64_t layer = taken << stride; (box.max[axis] & 3) < 3 && !(layer & ~*mask);
             layer <<= stride) {
            taken |= layer;
            box.max[axis]++;
        }
    }
    *mask &= ~taken;
    return box;
}

/* A block's node, or the slot that stands for all its chunks. The tree's depth is not 0: such a
 * tree's only node need not be aligned to a block. */
static ashlari_slot find_block(const ashlari_tree *tree, const int32_t block[3]) {
    ASHLARI_ASSERT(tree->depth > 0);
    /* Counted in blocks, the tree is one step shallower, and its leaves are the lowest nodes. */
    ashlari_tree of_blocks = *tree;
    of_blocks.depth--;
    return ashlari_tree_get(&of_blocks, block);
}

ashlari_block_entries ashlari_tree_read_block(const ashlari_tree *tree, const int32_t block[3]) {
    ashlari_block_entries entries = {0};
    if (!tree->top) return entries;
    if (tree->depth == 0) {
        const ashlar_box own = ashlari_block_chunks(block, 1);
        const ashlar_box window = ashlari_window_chunks(tree);
        const ashlar_box both = ashlari_box_intersection(&own, &window);
        ASHLARI_EACH_IN_BOX (chunk, &both) {
            const ashlari_slot slot = ashlari_tree_get(tree, chunk);
            if (slot != ASHLARI_ABSENT) entries.present |= ashlari_block_bit(chunk);
            if (slot == ASHLARI_UNKNOWN_TILE) entries.unknown |= ashlari_block_bit(chunk);
        }
        return entries;
    }
    const ashlari_slot slot = find_block(tree, block);
    if (ashlari_is_branch(slot)) {
        const ashlari_node *node = ashlari_branch_of(slot);
        return (ashlari_block_entries){node->present, node->unknown};
    }
    return (ashlari_block_entries){slot != ASHLARI_ABSENT ? UINT64_MAX : 0,
                                   slot == ASHLARI_UNKNOWN_TILE ? UINT64_MAX : 0};
}

static uint64_t assign(uint64_t mask, uint64_t bits, bool value) {
    return value ? mask | bits : mask & ~bits;
}

/* Leaves the node's derived masks, and those of the nodes above it, to the next change. */
static void fill_children(ashlari_node *node, uint64_t children, ashlari_slot tile) {
    ASHLARI_ASSERT(ashlari_is_unique(node));
    for (uint64_t rest = children; rest; rest &= rest - 1) {
        ashlari_slot *child = &node->children[ashlari_lowest_bit(rest)];
        ashlari_slot_release(*child);
        *child = tile;
    }
    node->branch.solid = assign(node->branch.solid, children, ashlari_slot_has_solid(tile));
    node->unknown = assign(node->unknown, children, tile == ASHLARI_UNKNOWN_TILE);
    node->absent = assign(node->absent, children, tile == ASHLARI_ABSENT);
    node->present = ~node->absent;
}

/* Setting the first chunk copies the path to the block's node, and setting the last brings that
 * path up to date. The chunks in between are written straight into the node. */
ashlar_status ashlari_tree_fill_block(ashlari_tree *tree, ashlari_heap *heap,
                                      const int32_t block[3], uint64_t chunks, ashlari_slot tile) {
    ASHLARI_ASSERT(!ashlari_is_branch(tile));
    while (chunks) {
        int32_t chunk[3];
        ashlari_block_first(block, chunks, chunk);
        ASHLARI_ASSERT(ashlari_tree_get(tree, chunk) != tile);
        ASHLARI_TRY(ashlari_tree_set(tree, heap, chunk, tile));
        chunks &= chunks - 1;
        if (!(chunks & (chunks - 1)) || tree->depth == 0) continue;
        const uint64_t last = ashlari_bit(ashlari_highest_bit(chunks));
        fill_children(ashlari_branch_of(find_block(tree, block)), chunks ^ last, tile);
        chunks = last;
    }
    return ASHLAR_OK;
}

static bool matches(ashlari_slot *tile, ashlari_slot slot) {
    if (slot == *tile || !ashlari_is_content(slot)) return true;
    if (*tile != ASHLARI_UNKNOWN_TILE || !ashlari_is_tile(slot)) return false;
    *tile = slot;
    return true;
}

ashlar_status ashlari_match_tile(void *tile, const ashlar_box *chunks, ashlari_slot slot) {
    (void)chunks;
    return matches(tile, slot) ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

bool ashlari_tree_is_uniform(const ashlari_tree *tree, const ashlar_box *chunks,
                             ashlari_slot *tile) {
    if (!tree->top) return true;
    if (tree->depth == 0)
        return ashlari_tree_visit(tree, chunks, ashlari_match_tile, tile) == ASHLAR_OK;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    ASHLARI_EACH_IN_BOX (block, &blocks) {
        const ashlari_slot slot = find_block(tree, block);
        if (!ashlari_is_branch(slot)) {
            if (!matches(tile, slot)) return false;
            continue;
        }
        const ashlari_node *node = ashlari_branch_of(slot);
        const uint64_t suspects = *tile == ASHLARI_AIR_TILE ? node->branch.solid : node->present;
        for (uint64_t rest = suspects & ashlari_block_mask(block, chunks); rest; rest &= rest - 1) {
            if (!matches(tile, node->children[ashlari_lowest_bit(rest)])) return false;
        }
    }
    return true;
}
