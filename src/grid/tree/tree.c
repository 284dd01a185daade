/* Changing a tree: path copying, and moving the window. */
#include "grid/tree/tree.h"

#include "base/error.h"

#include <ashlar/edit.h>

/* Limits the work of one fill. Only nodes on the box's surface are entered, and each of the lowest
 * covers 4 x 4 chunks of that surface. */
enum { MAX_NODES_IN_A_FILL = ASHLAR_MAX_EDIT_CHUNKS / 16 };

typedef struct fill {
    ashlari_heap *heap;
    ashlar_box chunks;
    ashlari_slot slot;
    int32_t nodes_left;
} fill;

static void drop_node(void *object) {
    const ashlari_node *node = object;
    for (uint64_t rest = node->present; rest; rest &= rest - 1) {
        ashlari_slot_release(node->children[ashlari_lowest_bit(rest)]);
    }
}

static uint64_t all_if(bool condition) {
    return condition ? UINT64_MAX : 0;
}

static void combine_masks(ashlari_node *node) {
    node->stopping = node->branch.solid | node->unknown;
    node->not_air = node->stopping | node->absent;
}

static ashlari_node *create_node(ashlari_heap *heap, ashlari_slot uniform) {
    ASHLARI_ASSERT(!ashlari_is_branch(uniform));
    ashlari_node *node = ashlari_object_create(heap, sizeof *node, drop_node);
    if (!node) return NULL;
    node->branch.solid = all_if(ashlari_slot_has_solid(uniform));
    node->unknown = all_if(uniform == ASHLARI_UNKNOWN_TILE);
    node->absent = all_if(uniform == ASHLARI_ABSENT);
    node->present = ~node->absent;
    combine_masks(node);
    for (int i = 0; i < 64; i++) node->children[i] = uniform;
    return node;
}

static ashlari_node *copy_node(ashlari_heap *heap, const ashlari_node *shared) {
    ashlari_node *node = ashlari_object_create(heap, sizeof *node, drop_node);
    if (!node) return NULL;
    /* Skip the header: other threads may be changing its reference count. */
    const size_t skip = sizeof(ashlari_object);
    memcpy((char *)node + skip, (const char *)shared + skip, sizeof *node - skip);
    /* Each retain is likely to miss the cache, so prefetch all the children first. */
    for (uint64_t rest = node->present; rest; rest &= rest - 1) {
        const ashlari_slot child = node->children[ashlari_lowest_bit(rest)];
        if (!ashlari_is_tile(child)) ashlari_prefetch(ashlari_branch_of(child));
    }
    for (uint64_t rest = node->present; rest; rest &= rest - 1) {
        ashlari_slot_retain(node->children[ashlari_lowest_bit(rest)]);
    }
    return node;
}

/* Copy-on-write: makes `*slot` a node that nothing else refers to. A tile is split into 64. */
static ashlar_status make_unique(ashlari_heap *heap, ashlari_slot *slot) {
    const ashlari_node *old = ashlari_is_tile(*slot) ? NULL : ashlari_branch_of(*slot);
    if (old && ashlari_is_unique(old)) return ASHLAR_OK;
    const ashlari_node *node = old ? copy_node(heap, old) : create_node(heap, *slot);
    if (!node) return ASHLAR_ERROR_MEMORY;
    ashlari_release(old);
    *slot = ashlari_slot_of(node);
    return ASHLAR_OK;
}

static void assign_bit(uint64_t *mask, uint32_t index, bool value) {
    *mask = (*mask & ~ashlari_bit(index)) | (uint64_t)value << index;
}

static void refresh_masks(ashlari_node *node, int32_t depth, uint32_t index) {
    ASHLARI_ASSERT(index < 64 && ashlari_is_unique(node));
    const ashlari_slot slot = node->children[index];
    const ashlari_node *child =
        depth > 0 && ashlari_is_branch(slot) ? ashlari_branch_of(slot) : NULL;
    assign_bit(&node->branch.solid, index, ashlari_slot_has_solid(slot));
    assign_bit(&node->unknown, index, child ? child->unknown != 0 : slot == ASHLARI_UNKNOWN_TILE);
    assign_bit(&node->absent, index, child ? child->absent != 0 : slot == ASHLARI_ABSENT);
    assign_bit(&node->present, index, slot != ASHLARI_ABSENT);
    combine_masks(node);
}

static void collapse_if_uniform(ashlari_slot *slot) {
    const ashlari_node *node = ashlari_branch_of(*slot);
    const ashlari_slot first = node->children[0];
    if (ashlari_is_branch(first) || (node->present != 0 && node->present != UINT64_MAX)) return;
    for (int i = 1; i < 64; i++) {
        if (node->children[i] != first) return;
    }
    ashlari_release(node);
    *slot = first;
}

static ashlar_status fill_node(fill *change, ashlari_node *node, int32_t depth,
                               const int32_t origin[3]);

static ashlar_status fill_block(fill *change, ashlari_slot *slot, int32_t depth,
                                const int32_t at[3]) {
    if (*slot == change->slot) return ASHLAR_OK;
    const ashlar_box block = ashlari_block_chunks(at, depth);
    if (ashlari_box_covers(&change->chunks, &block)) {
        ashlari_slot_retain(change->slot);
        ashlari_slot_release(*slot);
        *slot = change->slot;
        return ASHLAR_OK;
    }
    ASHLARI_ASSERT(depth > 0);
    if (change->nodes_left-- == 0) return ASHLAR_ERROR_LIMIT;
    ASHLARI_TRY(make_unique(change->heap, slot));
    const int32_t origin[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
    const ashlar_status status = fill_node(change, ashlari_branch_of(*slot), depth - 1, origin);
    collapse_if_uniform(slot);
    return status;
}

static ashlar_status fill_node(fill *change, ashlari_node *node, int32_t depth,
                               const int32_t origin[3]) {
    ASHLARI_ASSERT(depth >= 0 && ashlari_is_unique(node));
    ashlar_box blocks = ashlari_box_coarsen(&change->chunks, 2 * depth);
    for (int axis = 0; axis < 3; axis++) {
        blocks.min[axis] = ashlari_max(blocks.min[axis], origin[axis]);
        blocks.max[axis] = ashlari_min(blocks.max[axis], origin[axis] + 3);
    }
    ASHLARI_EACH_IN_BOX (at, &blocks) {
        const uint32_t index =
            ashlari_child_index((uint32_t)(at[0] - origin[0]), (uint32_t)(at[1] - origin[1]),
                                (uint32_t)(at[2] - origin[2]));
        const ashlar_status status = fill_block(change, &node->children[index], depth, at);
        refresh_masks(node, depth, index);
        if (status != ASHLAR_OK) return status;
    }
    return ASHLAR_OK;
}

/* As fill_node() for a single chunk, which needs no boxes. `at` is counted from the window's
 * corner. */
static ashlar_status set_in_node(ashlari_heap *heap, ashlari_node *node, int32_t depth,
                                 const uint32_t at[3], ashlari_slot slot) {
    ASHLARI_ASSERT(depth >= 0 && ashlari_is_unique(node));
    const uint32_t index =
        ashlari_child_index(at[0] >> 2 * depth, at[1] >> 2 * depth, at[2] >> 2 * depth);
    ashlari_slot *child = &node->children[index];
    if (*child == slot) return ASHLAR_OK;
    ashlar_status status = ASHLAR_OK;
    if (depth == 0) {
        ashlari_slot_retain(slot);
        ashlari_slot_release(*child);
        *child = slot;
    } else {
        ASHLARI_TRY(make_unique(heap, child));
        status = set_in_node(heap, ashlari_branch_of(*child), depth - 1, at, slot);
        collapse_if_uniform(child);
    }
    refresh_masks(node, depth, index);
    return status;
}

/* Fills the part of `chunks` that is in the window. */
static ashlar_status fill_window(ashlari_tree *tree, ashlari_heap *heap, const ashlar_box *chunks,
                                 ashlari_slot slot) {
    ashlari_slot top = ashlari_slot_of(tree->top);
    ASHLARI_TRY(make_unique(heap, &top));
    tree->top = ashlari_branch_of(top);
    fill change = {heap, *chunks, slot, MAX_NODES_IN_A_FILL};
    return fill_node(&change, tree->top, tree->depth, tree->origin);
}

/* Visits the entries under `node`. It does not enter nodes whose slots are at depth `finest`, but
 * visits them whole. */
static ashlar_status each_block(const ashlari_node *node, int32_t depth, const int32_t origin[3],
                                int32_t finest, ashlari_visitor *visitor, void *user) {
    for (uint64_t rest = node ? node->present : 0; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        const ashlari_slot slot = node->children[index];
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        if (depth > finest && ashlari_is_branch(slot)) {
            const int32_t inner[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
            ASHLARI_TRY(
                each_block(ashlari_branch_of(slot), depth - 1, inner, finest, visitor, user));
        } else {
            const ashlar_box chunks = ashlari_block_chunks(at, depth);
            ASHLARI_TRY(visitor(user, &chunks, slot));
        }
    }
    return ASHLAR_OK;
}

static ashlar_status widen_bounds(void *bounds, const ashlar_box *chunks, ashlari_slot slot) {
    (void)slot;
    *(ashlar_box *)bounds = ashlari_box_union(bounds, chunks);
    return ASHLAR_OK;
}

/* The bounds of all entries, rounded outward to slots at depth `finest`. */
static ashlar_box content_bounds(const ashlari_tree *tree, int32_t finest) {
    ashlar_box bounds = ashlari_box_none();
    (void)each_block(tree->top, tree->depth, tree->origin, finest, widen_bounds, &bounds);
    return bounds;
}

static bool fits_a_window(const ashlar_box *chunks, int32_t depth) {
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2 * depth);
    for (int axis = 0; axis < 3; axis++) {
        if (blocks.max[axis] - blocks.min[axis] > 3) return false;
    }
    return true;
}

typedef struct move {
    ashlari_tree tree;
    ashlari_heap *heap;
} move;

/* A block fills exactly one slot of the new tree, so a node moves without being entered. */
static ashlar_status move_block(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    move *to = user;
    return fill_window(&to->tree, to->heap, chunks, slot);
}

/* Rebuilds the top at `depth`, so that the window begins at the corner of `chunks`. */
static ashlar_status move_window(ashlari_tree *tree, ashlari_heap *heap, const ashlar_box *chunks,
                                 int32_t depth) {
    ASHLARI_ASSERT(depth >= 0 && depth <= ASHLARI_MAX_TREE_DEPTH);
    ASHLARI_ASSERT(fits_a_window(chunks, depth));
    move to = {{.depth = depth}, heap};
    for (int axis = 0; axis < 3; axis++) to.tree.origin[axis] = chunks->min[axis] >> (2 * depth);
    const ashlar_status status =
        each_block(tree->top, tree->depth, tree->origin, depth, move_block, &to);
    ashlari_tree_clear(status == ASHLAR_OK ? tree : &to.tree);
    if (status == ASHLAR_OK) *tree = to.tree;
    return status;
}

ashlar_box ashlari_tree_window(const ashlari_tree *tree) {
    return tree->top ? ashlari_window_chunks(tree) : ashlari_box_none();
}

ashlar_status ashlari_tree_fill(ashlari_tree *tree, ashlari_heap *heap, const ashlar_box *chunks,
                                ashlari_slot slot) {
    ASHLARI_ASSERT(!ashlari_is_branch(slot) || ashlari_box_is_single(chunks));
    const ashlar_box window = ashlari_tree_window(tree);
    if (slot == ASHLARI_ABSENT) {
        if (!ashlari_boxes_overlap(&window, chunks)) return ASHLAR_OK;
    } else if (!ashlari_box_covers(&window, chunks)) {
        const ashlar_box content = content_bounds(tree, tree->depth);
        const ashlar_box needed = ashlari_box_union(&content, chunks);
        int32_t depth = tree->depth;
        while (!fits_a_window(&needed, depth)) depth++;
        ASHLARI_TRY(move_window(tree, heap, &needed, depth));
    }
    const ashlar_status status = fill_window(tree, heap, chunks, slot);
    if (tree->top && tree->top->present == 0) ashlari_tree_clear(tree);
    return status;
}

ashlar_status ashlari_tree_set(ashlari_tree *tree, ashlari_heap *heap, const int32_t chunk[3],
                               ashlari_slot slot) {
    uint32_t at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (uint32_t)(chunk[axis] - tree->origin[axis] * (1 << 2 * tree->depth));
    if (!tree->top || (at[0] | at[1] | at[2]) >> 2 * tree->depth > 3) {
        const ashlar_box single = ashlari_box_at(chunk);
        return ashlari_tree_fill(tree, heap, &single, slot);
    }
    ashlari_slot top = ashlari_slot_of(tree->top);
    ASHLARI_TRY(make_unique(heap, &top));
    tree->top = ashlari_branch_of(top);
    const ashlar_status status = set_in_node(heap, tree->top, tree->depth, at, slot);
    if (tree->top->present == 0) ashlari_tree_clear(tree);
    return status;
}

/* Which of the 16 slices across `axis`, each as thick as a grandchild of the top, have an entry. */
static uint32_t slices_in_use(const ashlari_node *top, int axis) {
    static const uint64_t first_slices[3] = {0x1111111111111111U, 0x000F000F000F000FU, 0xFFFFU};
    uint32_t slices = 0;
    for (uint64_t rest = top->present; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        const ashlari_slot slot = top->children[index];
        const uint64_t present = ashlari_is_tile(slot)
                                     ? UINT64_MAX
                                     : ((const ashlari_node *)ashlari_branch_of(slot))->present;
        for (int32_t i = 0; i < 4; i++) {
            slices |= (uint32_t)((present >> (i << 2 * axis) & first_slices[axis]) != 0)
                      << (4 * ashlari_child_offset(index, axis) + i);
        }
    }
    return slices;
}

/* Whether the content fits a window one step shallower. Every commit asks, so it reads only masks.
 */
static bool is_too_deep(const ashlari_tree *tree) {
    /* Such content spans two children at most on each axis. */
    if (!tree->top || tree->depth == 0 || ashlari_count_bits(tree->top->present) > 8) return false;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t slices = slices_in_use(tree->top, axis);
        if (slices && slices >> ashlari_lowest_bit(slices) > 0xF) return false;
    }
    return true;
}

ashlar_status ashlari_tree_trim(ashlari_tree *tree, ashlari_heap *heap) {
    while (is_too_deep(tree)) {
        const ashlar_box content = content_bounds(tree, tree->depth - 1);
        ASHLARI_TRY(move_window(tree, heap, &content, tree->depth - 1));
    }
    return ASHLAR_OK;
}
