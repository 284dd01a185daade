/* The cells of a world. A chunk is what the tree holds for it; failing that, unknown if it is
 * evicted; and failing that, what the backgrounds say. */
#ifndef ASHLARI_GRID_SNAPSHOT_GRID_H
#define ASHLARI_GRID_SNAPSHOT_GRID_H

#include "grid/overlay/view.h"
#include "grid/snapshot/background.h"
#include "grid/tree/chunk_set.h"

/* All zeros is a grid in which everything is unknown. */
typedef struct ashlari_grid {
    ashlari_tree tree;
    ashlari_backgrounds backgrounds;
    ashlari_chunk_set evicted; /* The chunks that are saved but not loaded. */
    /* Holds every cell of the tree that is solid or marked unknown. It is not always tight. */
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

/* A grid with references of its own to the same content. */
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

/* The view of `chunk`, and a large box of chunks around it that have the same. */
ashlari_view ashlari_grid_locate(const ashlari_grid *grid, const int32_t chunk[3],
                                 ashlar_box *out_extent);

/* Brings `bounds` up to date in a grid that was changed from `before`. */
void ashlari_grid_update_bounds(ashlari_grid *grid, const ashlari_grid *before);

/* As ashlari_tree_visit(), with views for slots. */
ashlar_status ashlari_grid_visit(const ashlari_grid *grid, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user);

/* As ashlari_tree_visit() and ashlari_tree_diff(), where an evicted chunk counts as an entry that
 * is unknown. So an absent slot means that the backgrounds answer. */
ashlar_status ashlari_grid_visit_slots(const ashlari_grid *grid, const ashlar_box *chunks,
                                       ashlari_visitor *visitor, void *user);
ashlar_status ashlari_grid_diff_slots(const ashlari_grid *before, const ashlari_grid *after,
                                      ashlari_diff_visitor *visitor, void *user);

/* Visits the chunks whose views differ and that either side has an entry for, or has evicted. */
ashlar_status ashlari_grid_diff_entries(const ashlari_grid *before, const ashlari_grid *after,
                                        ashlari_diff_visitor *visitor, void *user);

/* Visits the other chunks whose views differ: those that only a background answers for. */
ashlar_status ashlari_grid_diff_backgrounds(const ashlari_grid *before, const ashlari_grid *after,
                                            ashlari_diff_visitor *visitor, void *user);

#endif
