/* Masks of a chunk's columns, and the coordinates of stacks. sky.h explains both. */
#ifndef ASHLARI_GRID_SKY_COLUMNS_H
#define ASHLARI_GRID_SKY_COLUMNS_H

#include "grid/snapshot/root.h"

/* Bit x of a row. The rows run along z if Y is up, and along y if Z is up. */
typedef struct ashlari_columns {
    _Alignas(8) uint16_t rows[16];
} ashlari_columns;

static inline ashlari_columns ashlari_all_columns(void) {
    ashlari_columns all;
    memset(&all, 0xFF, sizeof all);
    return all;
}

static inline bool ashlari_columns_equal(const ashlari_columns *a, const ashlari_columns *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool ashlari_columns_are_none(const ashlari_columns *columns) {
    return ashlari_columns_equal(columns, &(ashlari_columns){{0}});
}

static inline bool ashlari_columns_are_all(const ashlari_columns *columns) {
    const ashlari_columns all = ashlari_all_columns();
    return ashlari_columns_equal(columns, &all);
}

static inline int ashlari_up_axis(const ashlar_snapshot *root) {
    return root->settings.up == ASHLAR_UP_Z ? 2 : 1;
}

/* The height of the highest chunks under the sky. */
static inline int32_t ashlari_sky_top(const ashlar_snapshot *root) {
    return root->settings.sky_height / ASHLAR_CHUNK_SIZE - 1;
}

/* The chunks from height `low` to `high` in the stacks of `chunks`. */
static inline ashlar_box ashlari_stacks_between(const ashlar_snapshot *root,
                                                const ashlar_box *chunks, int32_t low,
                                                int32_t high) {
    ashlar_box part = *chunks;
    part.min[ashlari_up_axis(root)] = low;
    part.max[ashlari_up_axis(root)] = high;
    return part;
}

/* The keys of the stacks of `chunks`. */
static inline ashlar_box ashlari_stacks_of(const ashlar_snapshot *root, const ashlar_box *chunks) {
    return ashlari_stacks_between(root, chunks, 0, 0);
}

/* What one of the sky's trees has for the stack of `chunk`, or NULL. */
static inline const void *ashlari_stack_get(const ashlar_snapshot *root, const ashlari_tree *tree,
                                            const int32_t chunk[3]) {
    const bool z_is_up = ashlari_up_axis(root) == 2;
    const int32_t stack[3] = {chunk[0], z_is_up ? chunk[1] : 0, z_is_up ? 0 : chunk[2]};
    return ashlari_branch_of(ashlari_tree_get(tree, stack));
}

#endif
