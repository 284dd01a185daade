/* A set of chunks, as bit masks in the tiles of a tree. */
#include "grid/tree/chunk_set.h"

#include "base/error.h"

#include <ashlar/edit.h>

static const int32_t BLOCK_SHIFTS[3] = {ASHLARI_BLOCK_SHIFT_X, ASHLARI_BLOCK_SHIFT_Y,
                                        ASHLARI_BLOCK_SHIFT_Z};

static ashlar_box blocks_of(const ashlar_box *chunks) {
    ashlar_box blocks;
    for (int axis = 0; axis < 3; axis++) {
        blocks.min[axis] = chunks->min[axis] >> BLOCK_SHIFTS[axis];
        blocks.max[axis] = chunks->max[axis] >> BLOCK_SHIFTS[axis];
    }
    return blocks;
}

ashlar_box ashlari_chunk_set_all_blocks(void) {
    const ashlar_box all = ashlari_all_chunks();
    return blocks_of(&all);
}

/* The chunks of `blocks`, clipped to the valid range, which a tree's window may overhang. */
static ashlar_box chunks_in(const ashlar_box *blocks) {
    const ashlar_box all = ashlari_chunk_set_all_blocks();
    ashlar_box chunks = ashlari_box_intersection(blocks, &all);
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] *= 1 << BLOCK_SHIFTS[axis];
        chunks.max[axis] = (chunks.max[axis] + 1) * (1 << BLOCK_SHIFTS[axis]) - 1;
    }
    return chunks;
}

static uint32_t bit_of(const int32_t chunk[3]) {
    return 1U << ((chunk[0] & 3) | (chunk[1] & 1) << 2 | (chunk[2] & 3) << 3);
}

static uint32_t mask_in(ashlari_slot slot) {
    return (uint32_t)ashlari_tile_value(slot);
}

static bool is_mixed(uint32_t mask) {
    return mask != 0 && mask != ASHLARI_WHOLE_BLOCK;
}

static ashlari_slot membership(uint32_t mask, const int32_t chunk[3]) {
    return mask & bit_of(chunk) ? ASHLARI_MEMBER : ASHLARI_ABSENT;
}

bool ashlari_chunk_set_contains(const ashlari_chunk_set *set, const int32_t chunk[3]) {
    const ashlar_box single = ashlari_box_at(chunk);
    const ashlar_box block = blocks_of(&single);
    return mask_in(ashlari_tree_get(&set->blocks, block.min)) & bit_of(chunk);
}

/* The bits of a block's chunks that lie in `chunks`, which must overlap the block. */
static uint32_t bits_within(const int32_t block[3], const ashlar_box *chunks) {
    static const uint32_t FIRST_LAYERS[3] = {0x11111111, 0x0F0F0F0F, 0x000000FF};
    static const uint32_t STRIDES[3] = {1, 4, 8};
    uint32_t bits = ASHLARI_WHOLE_BLOCK;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t side = 1 << BLOCK_SHIFTS[axis];
        const int32_t first = ashlari_max(chunks->min[axis] - block[axis] * side, 0);
        const int32_t last = ashlari_min(chunks->max[axis] - block[axis] * side, side - 1);
        uint32_t layers = 0;
        for (int32_t i = first; i <= last; i++)
            layers |= FIRST_LAYERS[axis] << STRIDES[axis] * (uint32_t)i;
        bits &= layers;
    }
    return bits;
}

void ashlari_chunk_set_narrow(const ashlari_chunk_set *set, const int32_t chunk[3],
                              ashlar_box *extent) {
    if (!set->blocks.top) return;
    const ashlar_box single = ashlari_box_at(chunk);
    const ashlar_box block = blocks_of(&single);
    int32_t depth;
    if (is_mixed(mask_in(ashlari_tree_find(&set->blocks, block.min, &depth)))) {
        *extent = single;
    } else if (depth < 0) {
        const ashlar_box window = ashlari_tree_window(&set->blocks);
        const ashlar_box covered = chunks_in(&window);
        ashlari_box_avoid(extent, &covered, chunk);
    } else {
        const ashlar_box cube = ashlari_box_coarsen(&block, 2 * depth);
        const ashlar_box blocks = ashlari_box_refine(&cube, 2 * depth);
        const ashlar_box uniform = chunks_in(&blocks);
        *extent = ashlari_box_intersection(extent, &uniform);
    }
}

typedef struct change {
    ashlari_chunk_set *set;
    ashlari_heap *heap;
    const ashlar_box *chunks;
    bool adds;
} change;

static ashlar_status change_block(const change *job, const int32_t block[3]) {
    const uint32_t bits = bits_within(block, job->chunks);
    const uint32_t old = mask_in(ashlari_tree_get(&job->set->blocks, block));
    const uint32_t mask = job->adds ? old | bits : old & ~bits;
    if (mask == old) return ASHLAR_OK;
    return ashlari_tree_set(&job->set->blocks, job->heap, block,
                            mask ? ashlari_tile(mask) : ASHLARI_ABSENT);
}

static ashlar_status change_border(void *user, const ashlar_box *blocks, ashlari_slot slot) {
    const change *job = user;
    if (mask_in(slot) == (job->adds ? ASHLARI_WHOLE_BLOCK : 0)) return ASHLAR_OK;
    if (ashlari_box_volume(blocks) > ASHLAR_MAX_EDIT_CHUNKS) return ASHLAR_ERROR_LIMIT;
    ASHLARI_EACH_IN_BOX (block, blocks) ASHLARI_TRY(change_block(job, block));
    return ASHLAR_OK;
}

/* Blocks wholly inside the box change in one fill, and those on its border one by one. */
static ashlar_status change_box(change *job) {
    ASHLARI_ASSERT(ashlari_is_chunk_box(job->chunks));
    const ashlar_box touched = blocks_of(job->chunks);
    if (ashlari_box_is_single(&touched)) return change_block(job, touched.min);
    const ashlar_box around = ashlari_box_grow(job->chunks, 1);
    const ashlar_box reached = blocks_of(&around);
    const ashlar_box inside = ashlari_box_grow(&reached, -1);
    ashlar_box border[6];
    const uint32_t count = ashlari_box_subtract(&touched, &inside, border);
    ashlari_tree old = ashlari_tree_copy(&job->set->blocks);
    ashlar_status status = ASHLAR_OK;
    for (uint32_t i = 0; i < count && status == ASHLAR_OK; i++)
        status = ashlari_tree_visit(&old, &border[i], change_border, job);
    ashlari_tree_clear(&old);
    if (status != ASHLAR_OK || ashlari_box_is_empty(&inside)) return status;
    return ashlari_tree_fill(&job->set->blocks, job->heap, &inside,
                             job->adds ? ashlari_tile(ASHLARI_WHOLE_BLOCK) : ASHLARI_ABSENT);
}

ashlar_status ashlari_chunk_set_add(ashlari_chunk_set *set, ashlari_heap *heap,
                                    const ashlar_box *chunks) {
    return change_box(&(change){set, heap, chunks, true});
}

ashlar_status ashlari_chunk_set_remove(ashlari_chunk_set *set, ashlari_heap *heap,
                                       const ashlar_box *chunks) {
    return set->blocks.top ? change_box(&(change){set, heap, chunks, false}) : ASHLAR_OK;
}

typedef struct walk {
    const ashlar_box *chunks;
    bool members_only;
    ashlari_visitor *visitor;
    void *user;
} walk;

static ashlar_status visit_blocks(void *user, const ashlar_box *blocks, ashlari_slot slot) {
    const walk *to = user;
    const uint32_t mask = mask_in(slot);
    if (mask == 0 && to->members_only) return ASHLAR_OK;
    const ashlar_box whole = chunks_in(blocks);
    const ashlar_box part = ashlari_box_intersection(&whole, to->chunks);
    if (!is_mixed(mask)) return to->visitor(to->user, &part, membership(mask, part.min));
    ASHLARI_EACH_IN_BOX (chunk, &part) {
        if (to->members_only && !(mask & bit_of(chunk))) continue;
        const ashlar_box single = ashlari_box_at(chunk);
        ASHLARI_TRY(to->visitor(to->user, &single, membership(mask, chunk)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_chunk_set_visit(const ashlari_chunk_set *set, const ashlar_box *chunks,
                                      ashlari_visitor *visitor, void *user) {
    if (ashlari_box_is_single(chunks)) {
        const bool held = ashlari_chunk_set_contains(set, chunks->min);
        return visitor(user, chunks, held ? ASHLARI_MEMBER : ASHLARI_ABSENT);
    }
    const ashlar_box blocks = blocks_of(chunks);
    walk to = {chunks, false, visitor, user};
    return ashlari_tree_visit(&set->blocks, &blocks, visit_blocks, &to);
}

ashlar_status ashlari_chunk_set_visit_members(const ashlari_chunk_set *set,
                                              const ashlar_box *chunks, ashlari_visitor *visitor,
                                              void *user) {
    if (!set->blocks.top) return ASHLAR_OK;
    const ashlar_box blocks = blocks_of(chunks);
    walk to = {chunks, true, visitor, user};
    return ashlari_tree_visit(&set->blocks, &blocks, visit_blocks, &to);
}

/* A cube is two blocks high. Each of its four layers in z has a byte of each block's mask. */
_Static_assert(ASHLARI_BLOCK_SHIFT_X == 2 && ASHLARI_BLOCK_SHIFT_Y == 1 &&
                   ASHLARI_BLOCK_SHIFT_Z == 2,
               "see mask_of_cube() and mask_of_half()");

static uint64_t mask_of_cube(uint32_t mask, int32_t half) {
    uint64_t chunks = 0;
    for (int32_t z = 0; z < 4; z++)
        chunks |= (uint64_t)(mask >> 8 * z & 255) << (16 * z + 8 * half);
    return chunks;
}

static uint32_t mask_of_half(uint64_t chunks, int32_t half) {
    uint32_t mask = 0;
    for (int32_t z = 0; z < 4; z++)
        mask |= (uint32_t)(chunks >> (16 * z + 8 * half) & 255) << 8 * z;
    return mask;
}

ashlar_status ashlari_chunk_set_add_mask(ashlari_chunk_set *set, ashlari_heap *heap,
                                         const int32_t cube[3], uint64_t chunks) {
    for (int32_t half = 0; half < 2; half++) {
        const uint32_t bits = mask_of_half(chunks, half);
        if (!bits) continue;
        const int32_t block[3] = {cube[0], 2 * cube[1] + half, cube[2]};
        const uint32_t old = mask_in(ashlari_tree_get(&set->blocks, block));
        if (bits & ~old)
            ASHLARI_TRY(ashlari_tree_set(&set->blocks, heap, block, ashlari_tile(old | bits)));
    }
    return ASHLAR_OK;
}

/* As many as one of the lowest nodes has. */
enum { MAX_BLOCKS_AS_MASKS = 64 };

typedef struct mask_walk {
    ashlari_visitor *on_box;
    ashlari_mask_visitor *on_mask;
    void *user;
} mask_walk;

static ashlar_status visit_as_masks(void *user, const ashlar_box *blocks, ashlari_slot slot) {
    const mask_walk *to = user;
    const uint32_t mask = mask_in(slot);
    if (mask == 0) return ASHLAR_OK;
    if (!is_mixed(mask) && ashlari_box_volume(blocks) > MAX_BLOCKS_AS_MASKS) {
        const ashlar_box chunks = chunks_in(blocks);
        return to->on_box(to->user, &chunks, ASHLARI_MEMBER);
    }
    ASHLARI_EACH_IN_BOX (block, blocks) {
        const int32_t cube[3] = {block[0], block[1] >> 1, block[2]};
        ASHLARI_TRY(to->on_mask(to->user, cube, mask_of_cube(mask, block[1] & 1)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_chunk_set_visit_masks(const ashlari_chunk_set *set, ashlari_visitor *on_box,
                                            ashlari_mask_visitor *on_mask, void *user) {
    const ashlar_box all = ashlari_chunk_set_all_blocks();
    return ashlari_tree_visit(&set->blocks, &all, visit_as_masks,
                              &(mask_walk){on_box, on_mask, user});
}

typedef struct comparison {
    ashlari_diff_visitor *visitor;
    void *user;
} comparison;

static ashlar_status compare_blocks(void *user, const ashlar_box *blocks, ashlari_slot before,
                                    ashlari_slot after) {
    const comparison *to = user;
    const uint32_t masks[2] = {mask_in(before), mask_in(after)};
    const ashlar_box chunks = chunks_in(blocks);
    if (!is_mixed(masks[0]) && !is_mixed(masks[1])) {
        return to->visitor(to->user, &chunks, membership(masks[0], chunks.min),
                           membership(masks[1], chunks.min));
    }
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        if (!((masks[0] ^ masks[1]) & bit_of(chunk))) continue;
        const ashlar_box single = ashlari_box_at(chunk);
        ASHLARI_TRY(to->visitor(to->user, &single, membership(masks[0], chunk),
                                membership(masks[1], chunk)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_chunk_set_diff(const ashlari_chunk_set *before,
                                     const ashlari_chunk_set *after, ashlari_diff_visitor *visitor,
                                     void *user) {
    comparison to = {visitor, user};
    return ashlari_tree_diff(&before->blocks, &after->blocks, compare_blocks, &to);
}
