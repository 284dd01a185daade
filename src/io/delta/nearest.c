#include "io/delta/nearest.h"

#include "base/array.h"
#include "base/error.h"

/* A block is visited whole from this many times its width away: one of 4 chunks from 16 on. */
enum { FAR_WIDTHS = 4 };

typedef struct block {
    uint64_t squared_distance;
    ashlari_slot slot;
    int32_t at[3]; /* In units of its own width, which is 4^depth chunks. */
    int32_t depth;
} block;

typedef struct search {
    ashlari_nearest_walk *walk;
    ashlari_tree tree;
    ashlari_array open; /* A binary heap of blocks, nearest first. */
    ashlari_visitor *visitor;
    void *user;
} search;

/* The array must have room. */
static void push(ashlari_array *open, const block *item) {
    block *items = open->items;
    size_t at = open->count++;
    for (; at > 0 && item->squared_distance < items[(at - 1) / 2].squared_distance;
         at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = *item;
}

static block pop(ashlari_array *open) {
    block *items = open->items;
    const block nearest = items[0];
    const block last = items[--open->count];
    size_t at = 0;
    for (size_t child = 1; child < open->count; at = child, child = 2 * child + 1) {
        child += child + 1 < open->count &&
                 items[child + 1].squared_distance < items[child].squared_distance;
        if (last.squared_distance <= items[child].squared_distance) break;
        items[at] = items[child];
    }
    items[at] = last;
    return nearest;
}

/* Pushes the children of a node, or the 64 parts of a tile. */
static ashlar_status expand(search *job, ashlari_slot parent, int32_t depth,
                            const int32_t origin[3]) {
    ASHLARI_TRY(ashlari_array_reserve(&job->open, 64));
    uint64_t squares[3][4];
    const int64_t width = (int64_t)1 << 2 * depth;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 4; i++) {
            const int64_t low = (origin[axis] + i) * width - job->walk->center[axis];
            const int64_t gap = low > 0 ? low : low + width <= 0 ? low + width - 1 : 0;
            squares[axis][i] = (uint64_t)(gap * gap);
        }
    }
    const ashlari_node *node = ashlari_is_tile(parent) ? NULL : ashlari_branch_of(parent);
    for (uint64_t rest = node ? node->present : UINT64_MAX; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        block child = {.slot = node ? node->children[index] : parent, .depth = depth};
        for (int axis = 0; axis < 3; axis++) {
            child.at[axis] = origin[axis] + ashlari_child_offset(index, axis);
            child.squared_distance += squares[axis][ashlari_child_offset(index, axis)];
        }
        push(&job->open, &child);
    }
    return ASHLAR_OK;
}

static ashlar_status visit_if_present(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const search *job = user;
    return slot == ASHLARI_ABSENT ? ASHLAR_OK : job->visitor(job->user, chunks, slot);
}

static bool is_uniform(const ashlari_grid *grid, const ashlar_box *chunks) {
    ashlar_box extent;
    (void)ashlari_grid_locate(grid, chunks->min, &extent);
    return ashlari_box_covers(&extent, chunks);
}

static ashlar_status open_block(search *job, const block *item) {
    const ashlar_box chunks = ashlari_block_chunks(item->at, item->depth);
    if (item->depth == 0 || (ashlari_is_tile(item->slot) && is_uniform(job->walk->grid, &chunks)))
        return job->visitor(job->user, &chunks, item->slot);
    const uint64_t far = (uint64_t)FAR_WIDTHS << 2 * item->depth;
    if (item->squared_distance >= far * far)
        return ashlari_tree_visit(&job->tree, &chunks, visit_if_present, job);
    const int32_t origin[3] = {item->at[0] * 4, item->at[1] * 4, item->at[2] * 4};
    return expand(job, item->slot, item->depth - 1, origin);
}

ashlar_status ashlari_visit_nearest(ashlari_nearest_walk *walk, const ashlari_tree *tree,
                                    ashlari_visitor *visitor, void *user) {
    if (!tree->top) return ASHLAR_OK;
    search job = {walk, ashlari_tree_copy(tree), ashlari_array_make(walk->heap, sizeof(block)),
                  visitor, user};
    ashlar_status status = expand(&job, ashlari_slot_of(tree->top), tree->depth, tree->origin);
    while (status == ASHLAR_OK && job.open.count > 0) {
        const block item = pop(&job.open);
        walk->squared_distance = item.squared_distance;
        status = open_block(&job, &item);
    }
    ashlari_array_clear(&job.open);
    ashlari_tree_clear(&job.tree);
    return status == ASHLARI_STOP ? ASHLAR_OK : status;
}
