/* Checking a tree's masks against its children, and that uniform nodes have been collapsed. */
#include "grid/tree/validate.h"

typedef struct entry_check {
    ashlari_slot_validator *check;
    const void *user;
    const ashlari_tree *earlier;
} entry_check;

static bool has_bit(uint64_t mask, uint32_t index) {
    return mask >> index & 1;
}

/* `inner` is the child if that is a node, and else NULL. */
static ashlari_fault validate_masks(const ashlari_node *node, uint32_t index,
                                    const ashlari_node *inner) {
    const ashlari_slot slot = node->children[index];
    ASHLARI_REQUIRE(has_bit(node->present, index) == (slot != ASHLARI_ABSENT));
    ASHLARI_REQUIRE(has_bit(node->branch.solid, index) == ashlari_slot_has_solid(slot));
    ASHLARI_REQUIRE(has_bit(node->unknown, index) ==
                    (inner ? inner->unknown != 0 : slot == ASHLARI_UNKNOWN_TILE));
    ASHLARI_REQUIRE(has_bit(node->absent, index) ==
                    (inner ? inner->absent != 0 : slot == ASHLARI_ABSENT));
    return NULL;
}

static bool is_one_tile(const ashlari_node *node) {
    for (int i = 1; i < 64; i++) {
        if (node->children[i] != node->children[0]) return false;
    }
    return !ashlari_is_branch(node->children[0]);
}

/* Whether `tree` has this very branch for the block `at`. */
static bool has_branch(const ashlari_tree *tree, int32_t depth, const int32_t at[3],
                       ashlari_slot branch) {
    if (!tree->top || depth > tree->depth) return false;
    int32_t shift = 2 * (tree->depth - depth);
    uint32_t inside[3];
    for (int axis = 0; axis < 3; axis++)
        inside[axis] = (uint32_t)(at[axis] - tree->origin[axis] * (1 << shift));
    if ((inside[0] | inside[1] | inside[2]) >> shift > 3) return false;
    ashlari_slot slot = ashlari_slot_of(tree->top);
    for (; shift >= 0 && ashlari_is_branch(slot); shift -= 2) {
        const ashlari_node *node = ashlari_branch_of(slot);
        slot = node->children[ashlari_child_index(inside[0] >> shift, inside[1] >> shift,
                                                  inside[2] >> shift)];
    }
    return slot == branch;
}

static ashlari_fault validate_node(const ashlari_node *node, int32_t depth, const int32_t origin[3],
                                   const entry_check *entries) {
    ASHLARI_REQUIRE(ashlari_atomic_load(&node->branch.object.references) > 0);
    ASHLARI_REQUIRE(node->stopping == (node->branch.solid | node->unknown));
    ASHLARI_REQUIRE(node->not_air == (node->stopping | node->absent));
    for (uint32_t index = 0; index < 64; index++) {
        const ashlari_slot slot = node->children[index];
        const ashlari_node *inner =
            depth > 0 && ashlari_is_branch(slot) ? ashlari_branch_of(slot) : NULL;
        ASHLARI_VALIDATE(validate_masks(node, index, inner));
        if (slot == ASHLARI_ABSENT) continue;
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        if (ashlari_is_branch(slot) && has_branch(entries->earlier, depth, at, slot)) continue;
        if (inner) {
            ASHLARI_REQUIRE(!is_one_tile(inner));
            const int32_t inner_origin[3] = {4 * at[0], 4 * at[1], 4 * at[2]};
            ASHLARI_VALIDATE(validate_node(inner, depth - 1, inner_origin, entries));
        } else if (entries->check) {
            const ashlar_box chunks = ashlari_block_chunks(at, depth);
            ASHLARI_VALIDATE(entries->check(entries->user, &chunks, slot));
        }
    }
    return NULL;
}

ashlari_fault ashlari_tree_validate_since(const ashlari_tree *tree, const ashlari_tree *earlier,
                                          ashlari_slot_validator *check, const void *user) {
    if (!tree->top || tree->top == earlier->top) return NULL;
    ASHLARI_REQUIRE(tree->depth >= 0 && tree->depth <= ASHLARI_MAX_TREE_DEPTH);
    ASHLARI_REQUIRE(tree->top->present != 0);
    return validate_node(tree->top, tree->depth, tree->origin,
                         &(entry_check){check, user, earlier});
}

ashlari_fault ashlari_tree_validate(const ashlari_tree *tree, ashlari_slot_validator *check,
                                    const void *user) {
    return ashlari_tree_validate_since(tree, &(ashlari_tree){0}, check, user);
}

static ashlari_fault validate_block(const void *user, const ashlar_box *blocks, ashlari_slot slot) {
    (void)user;
    const ashlar_box all = ashlari_chunk_set_all_blocks();
    ASHLARI_REQUIRE(ashlari_box_covers(&all, blocks));
    ASHLARI_REQUIRE(ashlari_is_tile(slot));
    ASHLARI_REQUIRE(ashlari_tile_value(slot) > 0 &&
                    ashlari_tile_value(slot) <= ASHLARI_WHOLE_BLOCK);
    return NULL;
}

ashlari_fault ashlari_chunk_set_validate(const ashlari_chunk_set *set) {
    return ashlari_tree_validate(&set->blocks, validate_block, NULL);
}

ashlari_fault ashlari_chunk_set_validate_since(const ashlari_chunk_set *set,
                                               const ashlari_chunk_set *earlier) {
    return ashlari_tree_validate_since(&set->blocks, &earlier->blocks, validate_block, NULL);
}

ashlar_status ashlari_check_slot(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    ashlari_slot_check *walk = user;
    walk->fault = walk->check(walk->user, chunks, slot);
    return walk->fault ? ASHLAR_ERROR_CORRUPT : ASHLAR_OK;
}

ashlar_status ashlari_check_slot_before(void *user, const ashlar_box *chunks, ashlari_slot before,
                                        ashlari_slot after) {
    (void)after;
    return ashlari_check_slot(user, chunks, before);
}

ashlar_status ashlari_check_slot_after(void *user, const ashlar_box *chunks, ashlari_slot before,
                                       ashlari_slot after) {
    (void)before;
    return ashlari_check_slot(user, chunks, after);
}
