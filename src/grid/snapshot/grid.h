/* A grid is all the cells of a world. To find a chunk, it tries three things in order: the tree's
 * entry; the set of evicted chunks, which read as unknown; and the backgrounds. A chunk that none
 * of them has is unknown. */
#ifndef ASHLARI_GRID_SNAPSHOT_GRID_H
#define ASHLARI_GRID_SNAPSHOT_GRID_H

#include "grid/overlay/view.h"
#include "grid/snapshot/background.h"
#include "grid/tree/chunk_set.h"

/* In a zeroed grid, everything is unknown. */
typedef struct ashlari_grid {
    ashlari_tree tree;
    ashlari_backgrounds backgrounds;
    ashlari_chunk_set evicted; /* The chunks that are saved but not loaded. */
    /* A conservative AABB of the tree's cells that are solid or marked unknown. */
    ashlar_box bounds;
} ashlari_grid;

/* The view of a chunk for which the tree has no entry. */
ASHLARI_INLINE ashlari_view ashlari_grid_fallback(const ashlari_grid *grid,
                                                  const int32_t chunk[3]) {
    const ashlari_slot tile = ashlari_backgrounds_get(&grid->backgrounds, chunk);
    if (!grid->evicted.blocks.top || tile == ASHLARI_UNKNOWN_TILE) return tile;
    return ashlari_chunk_set_contains(&grid->evicted, chunk) ? ASHLARI_UNKNOWN_TILE : tile;
}

ASHLARI_INLINE ashlari_view ashlari_grid_view(const ashlari_grid *grid, const int32_t chunk[3]) {
    const ashlari_slot slot = ashlari_tree_get(&grid->tree, chunk);
    return slot != ASHLARI_ABSENT ? slot : ashlari_grid_fallback(grid, chunk);
}

ASHLARI_INLINE ashlar_material_id ashlari_grid_material(const ashlari_grid *grid,
                                                        const int32_t cell[3]) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    return ashlari_view_material(ashlari_grid_view(grid, chunk), ashlari_cell_index(cell));
}

/* A shallow copy, which retains the trees. */
static inline ashlari_grid ashlari_grid_copy(const ashlari_grid *grid) {
    ashlari_retain(grid->tree.top);
    ashlari_retain(grid->evicted.blocks.top);
    return *grid;
}

/* Releases the references of a copy. */
static inline void ashlari_grid_clear(ashlari_grid *grid) {
    ashlari_tree_clear(&grid->tree);
    ashlari_chunk_set_clear(&grid->evicted);
}

/* The view of `chunk`, and a box of chunks around it with the same view, for skipping empty
 * space. */
ashlari_view ashlari_grid_locate(const ashlari_grid *grid, const int32_t chunk[3],
                                 ashlar_box *out_extent);

/* Brings `bounds` up to date in a grid that was changed from `before`. */
void ashlari_grid_update_bounds(ashlari_grid *grid, const ashlari_grid *before);

/* As ashlari_tree_visit(), but it gives views, so no slot is absent. */
ashlar_status ashlari_grid_visit(const ashlari_grid *grid, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user);

/* As ashlari_tree_visit() and ashlari_tree_diff(), but an evicted chunk is given as the unknown
 * tile. An absent slot then means that the backgrounds apply. */
ashlar_status ashlari_grid_visit_slots(const ashlari_grid *grid, const ashlar_box *chunks,
                                       ashlari_visitor *visitor, void *user);
ashlar_status ashlari_grid_diff_slots(const ashlari_grid *before, const ashlari_grid *after,
                                      ashlari_diff_visitor *visitor, void *user);

/* Visits the chunks whose views differ and that either side has an entry for, or has evicted. */
ashlar_status ashlari_grid_diff_entries(const ashlari_grid *before, const ashlari_grid *after,
                                        ashlari_diff_visitor *visitor, void *user);

/* Visits the remaining chunks whose views differ: those that have only a background on both
 * sides. */
ashlar_status ashlari_grid_diff_backgrounds(const ashlari_grid *before, const ashlari_grid *after,
                                            ashlari_diff_visitor *visitor, void *user);

#endif
