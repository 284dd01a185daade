/* Reading a tree: regions, bounds, and the difference between two. */
#include "grid/tree/tree.h"

#include "base/error.h"

#define SPREAD_4(base) (base), (base) + 1, (base) + 2, (base) + 3
#define SPREAD_16(base)                                                                            \
    SPREAD_4(base), SPREAD_4((base) + 64), SPREAD_4((base) + 128), SPREAD_4((base) + 192)
#define SPREAD_64(base)                                                                            \
    SPREAD_16(base), SPREAD_16((base) + (1 << 12)), SPREAD_16((base) + (2 << 12)),                 \
        SPREAD_16((base) + (3 << 12))
const uint32_t ashlari_spread_pairs[256] = {SPREAD_64(0), SPREAD_64(1 << 18), SPREAD_64(2 << 18),
                                            SPREAD_64(3 << 18)};

typedef struct visit {
    ashlar_box chunks;
    ashlari_visitor *visitor;
    void *user;
} visit;

static ashlar_status visit_node(const visit *walk, const ashlari_node *node, int32_t depth,
                                const int32_t origin[3]) {
    const ashlar_box own = {{origin[0], origin[1], origin[2]},
                            {origin[0] + 3, origin[1] + 3, origin[2] + 3}};
    const ashlar_box wanted = ashlari_box_coarsen(&walk->chunks, 2 * depth);
    const ashlar_box blocks = ashlari_box_intersection(&own, &wanted);
    ASHLARI_EACH_IN_BOX (at, &blocks) {
        const ashlari_slot slot = node->children[ashlari_child_index(
            (uint32_t)(at[0] - origin[0]), (uint32_t)(at[1] - origin[1]),
            (uint32_t)(at[2] - origin[2]))];
        if (depth > 0 && ashlari_is_branch(slot)) {
            const int32_t inner[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
            ASHLARI_TRY(visit_node(walk, ashlari_branch_of(slot), depth - 1, inner));
        } else {
            const ashlar_box block = ashlari_block_chunks(at, depth);
            const ashlar_box part = ashlari_box_intersection(&block, &walk->chunks);
            ASHLARI_TRY(walk->visitor(walk->user, &part, slot));
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_tree_visit(const ashlari_tree *tree, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user) {
    const ashlar_box window = ashlari_tree_window(tree);
    ashlar_box outside[6];
    const uint32_t count = ashlari_box_subtract(chunks, &window, outside);
    for (uint32_t i = 0; i < count; i++) ASHLARI_TRY(visitor(user, &outside[i], ASHLARI_ABSENT));
    if (!tree->top) return ASHLAR_OK;
    const visit walk = {*chunks, visitor, user};
    return visit_node(&walk, tree->top, tree->depth, tree->origin);
}

static void widen_by_solids(ashlar_box *bounds, const ashlari_node *node, int32_t depth,
                            const int32_t origin[3]) {
    for (uint64_t rest = node->branch.solid; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        const ashlar_box block = ashlari_block_chunks(at, depth);
        if (depth == 0 || ashlari_is_tile(node->children[index])) {
            *bounds = ashlari_box_union(bounds, &block);
        } else if (!ashlari_box_covers(bounds, &block)) {
            const int32_t inner[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
            widen_by_solids(bounds, ashlari_branch_of(node->children[index]), depth - 1, inner);
        }
    }
}

ashlar_box ashlari_tree_solid_bounds(const ashlari_tree *tree) {
    ashlar_box bounds = ashlari_box_none();
    if (tree->top) widen_by_solids(&bounds, tree->top, tree->depth, tree->origin);
    return bounds;
}

/* Two trees may have different windows. A block that overlaps a tree's window, and is larger than
 * the top's children, has no node in that tree. This value, which is no valid pointer, takes the
 * node's place. */
#define ABOVE_WINDOW ((ashlari_slot)2)

typedef struct comparison {
    const ashlari_tree *trees[2];
    ashlari_diff_visitor *visitor;
    void *user;
} comparison;

/* The slot of the block `at` in `tree`, given the slot of the block above it. */
static ashlari_slot slot_under(const ashlari_tree *tree, ashlari_slot parent, int32_t depth,
                               const int32_t at[3]) {
    if (parent != ABOVE_WINDOW) {
        if (!ashlari_is_branch(parent)) return parent;
        const ashlari_node *node = ashlari_branch_of(parent);
        return node
            ->children[ashlari_child_index((uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2])];
    }
    const ashlar_box window = ashlari_tree_window(tree);
    const ashlar_box block = ashlari_block_chunks(at, depth);
    if (!tree->top || !ashlari_boxes_overlap(&window, &block)) return ASHLARI_ABSENT;
    if (depth > tree->depth) return ABOVE_WINDOW;
    return tree->top->children[ashlari_child_index((uint32_t)(at[0] - tree->origin[0]),
                                                   (uint32_t)(at[1] - tree->origin[1]),
                                                   (uint32_t)(at[2] - tree->origin[2]))];
}

static ashlar_status compare_slots(const comparison *both, const ashlari_slot slots[2],
                                   int32_t depth, const int32_t at[3]);

static ashlar_status compare_blocks(const comparison *both, const ashlari_slot parents[2],
                                    int32_t depth, const ashlar_box *blocks) {
    ASHLARI_EACH_IN_BOX (at, blocks) {
        const ashlari_slot slots[2] = {slot_under(both->trees[0], parents[0], depth, at),
                                       slot_under(both->trees[1], parents[1], depth, at)};
        if (slots[0] != slots[1] || slots[0] == ABOVE_WINDOW)
            ASHLARI_TRY(compare_slots(both, slots, depth, at));
    }
    return ASHLAR_OK;
}

/* It takes no branch on what it finds, since the CPU could not predict where that is. */
static uint64_t differing_children(const ashlari_node *before, const ashlari_node *after) {
    const uint64_t present = before->present | after->present;
    uint64_t differing = 0;
    for (uint32_t first = 0; first < 64; first += 8) {
        if (!(present >> first & 0xFF)) continue;
        uint32_t bits = 0;
        for (uint32_t i = 8; i-- > 0;)
            bits = 2 * bits + (before->children[first + i] != after->children[first + i]);
        differing |= (uint64_t)bits << first;
    }
    return differing;
}

/* The usual case: a node and its copy, which share most of their children. */
static ashlar_status compare_nodes(const comparison *both, const ashlari_node *before,
                                   const ashlari_node *after, int32_t depth,
                                   const int32_t origin[3]) {
    for (uint64_t rest = differing_children(before, after); rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        const ashlari_slot slots[2] = {before->children[index], after->children[index]};
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        ASHLARI_TRY(compare_slots(both, slots, depth, at));
    }
    return ASHLAR_OK;
}

static bool is_node(ashlari_slot slot) {
    return ashlari_is_branch(slot) && slot != ABOVE_WINDOW;
}

static ashlar_status compare_slots(const comparison *both, const ashlari_slot slots[2],
                                   int32_t depth, const int32_t at[3]) {
    if (depth == 0 || !(ashlari_is_branch(slots[0]) || ashlari_is_branch(slots[1]))) {
        const ashlar_box chunks = ashlari_block_chunks(at, depth);
        return both->visitor(both->user, &chunks, slots[0], slots[1]);
    }
    const ashlar_box inner = ashlari_block_chunks(at, 1);
    if (!is_node(slots[0]) || !is_node(slots[1]))
        return compare_blocks(both, slots, depth - 1, &inner);
    return compare_nodes(both, ashlari_branch_of(slots[0]), ashlari_branch_of(slots[1]), depth - 1,
                         inner.min);
}

ashlar_status ashlari_tree_diff(const ashlari_tree *before, const ashlari_tree *after,
                                ashlari_diff_visitor *visitor, void *user) {
    if (before->top == after->top) return ASHLAR_OK;
    const comparison both = {{before, after}, visitor, user};
    if (before->top && after->top && before->depth == after->depth &&
        memcmp(before->origin, after->origin, sizeof before->origin) == 0)
        return compare_nodes(&both, before->top, after->top, before->depth, before->origin);
    const ashlari_slot parents[2] = {ABOVE_WINDOW, ABOVE_WINDOW};
    const int32_t depth = ashlari_max(before->depth, after->depth);
    ashlar_box windows[2] = {ashlari_tree_window(before), ashlari_tree_window(after)};
    for (int i = 0; i < 2; i++) windows[i] = ashlari_box_coarsen(&windows[i], 2 * depth);

    ASHLARI_TRY(compare_blocks(&both, parents, depth, &windows[0]));
    ashlar_box rest[6];
    const uint32_t count = ashlari_box_subtract(&windows[1], &windows[0], rest);
    for (uint32_t i = 0; i < count; i++)
        ASHLARI_TRY(compare_blocks(&both, parents, depth, &rest[i]));
    return ASHLAR_OK;
}
