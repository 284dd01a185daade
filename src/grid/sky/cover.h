/* A cover stands for chunks that are not loaded, and says in which columns the sun passes them.
 *
 * It comes from a chunk that was evicted, from a host that answers a load with a run of air, or
 * from a delta. So the chunks between a lit one and the sky need not stay in memory. Covers serve
 * the sky alone: to every query that space is still unknown.
 *
 * An edit changes its root's covers with the calls below. Its commit (update.h) then drops those of
 * chunks that are known, or whose content may have changed. A replica keeps just what its sender
 * gives it, and a cover then counts only where the grid is unknown. */
#ifndef ASHLARI_GRID_SKY_COVER_H
#define ASHLARI_GRID_SKY_COVER_H

#include "grid/sky/columns.h"

typedef struct ashlari_cover {
    int32_t low; /* The heights of its chunks. */
    int32_t high;
    ashlari_columns open;
    /* A bit for each material in them, so that most changes to materials leave it valid. */
    uint64_t materials;
    /* Mostly absent. Where `open` depends on the shapes in the next chunk, the view itself. */
    ashlari_view cells;
} ashlari_cover;

/* The covers of one stack, from the top down. They do not overlap. */
typedef struct ashlari_covers {
    const ashlari_cover *items;
    size_t count;
} ashlari_covers;

/* A leaf of the root's tree. It is never empty. */
typedef struct ashlari_cover_leaf {
    ashlari_branch branch;
    size_t count;
    ashlari_cover items[];
} ashlari_cover_leaf;

static inline ashlari_covers ashlari_covers_of(const ashlar_snapshot *root,
                                               const int32_t chunk[3]) {
    const ashlari_cover_leaf *leaf = ashlari_stack_get(root, &root->sky.covers, chunk);
    return leaf ? (ashlari_covers){leaf->items, leaf->count} : (ashlari_covers){NULL, 0};
}

/* Materials share bits, but undefined ones have their own. So a game that defines its materials as
 * it meets them loses no covers. */
static inline uint64_t ashlari_cover_material_bit(ashlar_material_id id, bool is_defined) {
    return ashlari_bit(id % 32U + (is_defined ? 0 : 32));
}

/* The highest cover that begins at or below `height`, or NULL. */
const ashlari_cover *ashlari_covers_find(ashlari_covers covers, int32_t height);

bool ashlari_cover_equals(const ashlari_cover *a, const ashlari_cover *b);

/* If any of these fails, the root is still valid but may have a part of the change. */

/* Adds a cover to the stack of `chunk`, in place of what it had at those heights. */
ashlar_status ashlari_covers_add(ashlar_snapshot *root, const int32_t chunk[3],
                                 const ashlari_cover *cover);

/* Replaces all the covers of the stacks of `chunks`. */
ashlar_status ashlari_covers_set(ashlar_snapshot *root, const ashlar_box *chunks,
                                 ashlari_covers covers);

ashlar_status ashlari_covers_remove(ashlar_snapshot *root, const ashlar_box *chunks);

/* Removes each cover that has any of these bits of `materials`. */
ashlar_status ashlari_covers_remove_materials(ashlar_snapshot *root, uint64_t materials);

#endif
