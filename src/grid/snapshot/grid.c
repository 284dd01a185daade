/* Visiting and comparing grids, with evicted chunks and backgrounds taken into account. */
#include "grid/snapshot/grid.h"

#include "base/error.h"

ashlari_view ashlari_grid_locate(const ashlari_grid *grid, const int32_t chunk[3],
                                 ashlar_box *out_extent) {
    int32_t depth;
    const ashlari_slot slot = ashlari_tree_find(&grid->tree, chunk, &depth);
    *out_extent = ashlari_slot_extent(&grid->tree, grid->tree.top != NULL, chunk, depth);
    if (slot != ASHLARI_ABSENT) return slot;
    ashlari_backgrounds_narrow(&grid->backgrounds, chunk, out_extent);
    if (ashlari_backgrounds_get(&grid->backgrounds, chunk) != ASHLARI_UNKNOWN_TILE)
        ashlari_chunk_set_narrow(&grid->evicted, chunk, out_extent);
    return ashlari_grid_fallback(grid, chunk);
}

static ashlar_status grow_bounds(void *user, const ashlar_box *chunks, ashlari_slot before,
                                 ashlari_slot after) {
    (void)before;
    ashlar_box *bounds = user;
    if (!ashlari_slot_has_solid(after) && after != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    ashlar_box cells = ashlari_cells_of(chunks);
    if (ashlari_box_covers(bounds, &cells)) return ASHLAR_OK;
    if (ashlari_is_branch(after))
        cells = ashlari_bricks_cells(ashlari_view_chunk(after)->branch.solid, chunks->min);
    *bounds = ashlari_box_union(bounds, &cells);
    return ASHLAR_OK;
}

void ashlari_grid_update_bounds(ashlari_grid *grid, const ashlari_grid *before) {
    grid->bounds = before->tree.top ? before->bounds : ashlari_box_none();
    (void)ashlari_tree_diff(&before->tree, &grid->tree, grow_bounds, &grid->bounds);
    if (!grid->tree.top || grid->tree.depth >= ASHLARI_MAX_TREE_DEPTH - 1) return;
    /* Clip the bounds to the window. Otherwise they would only grow, and trail behind a moving
     * viewer. */
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box window = ashlari_tree_window(&grid->tree);
    const ashlar_box chunks = ashlari_box_intersection(&window, &all);
    const ashlar_box cells = ashlari_cells_of(&chunks);
    grid->bounds = ashlari_box_intersection(&grid->bounds, &cells);
    if (ashlari_box_is_empty(&grid->bounds)) grid->bounds = ashlari_box_none();
}

typedef struct resolver {
    const ashlari_grid *grid;
    ashlari_visitor *visitor;
    void *user;
} resolver;

static ashlar_status resolve_evicted(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const resolver *to = user;
    if (slot != ASHLARI_ABSENT) return to->visitor(to->user, chunks, slot);
    return ashlari_chunk_set_visit(&to->grid->evicted, chunks, to->visitor, to->user);
}

static ashlar_status resolve(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const resolver *to = user;
    if (slot != ASHLARI_ABSENT) return to->visitor(to->user, chunks, slot);
    return ashlari_backgrounds_visit(&to->grid->backgrounds, chunks, to->visitor, to->user);
}

ashlar_status ashlari_grid_visit_slots(const ashlari_grid *grid, const ashlar_box *chunks,
                                       ashlari_visitor *visitor, void *user) {
    if (!grid->evicted.blocks.top) return ashlari_tree_visit(&grid->tree, chunks, visitor, user);
    resolver to = {grid, visitor, user};
    return ashlari_tree_visit(&grid->tree, chunks, resolve_evicted, &to);
}

ashlar_status ashlari_grid_visit(const ashlari_grid *grid, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user) {
    /* With no background, an evicted chunk is as unknown as the space around it. */
    resolver to = {grid, visitor, user};
    return grid->backgrounds.count ? ashlari_grid_visit_slots(grid, chunks, resolve, &to)
                                   : ashlari_tree_visit(&grid->tree, chunks, resolve, &to);
}

/* The state of a diff. Where a slot is absent, its region is split by evicted chunks or
 * backgrounds: first those of `before`, then those of `after`. The parts that still differ are
 * reported. */
typedef struct comparison {
    const ashlari_grid *before;
    const ashlari_grid *after;
    ashlari_visitor *split; /* resolve() or resolve_evicted(). */
    ashlari_diff_visitor *visitor;
    void *user;
    ashlari_slot slots[2]; /* Of the region at hand. */
} comparison;

static ashlar_status report(void *user, const ashlar_box *chunks, ashlari_slot after) {
    const comparison *both = user;
    if (both->slots[0] == after) return ASHLAR_OK;
    return both->visitor(both->user, chunks, both->slots[0], after);
}

static ashlar_status split_after(void *user, const ashlar_box *chunks, ashlari_slot before) {
    comparison *both = user;
    both->slots[0] = before;
    resolver to = {both->after, report, both};
    return both->split(&to, chunks, both->slots[1]);
}

static ashlar_status split_both(void *user, const ashlar_box *chunks, ashlari_slot before,
                                ashlari_slot after) {
    comparison *both = user;
    both->slots[1] = after;
    resolver to = {both->before, split_after, both};
    return both->split(&to, chunks, before);
}

static ashlar_status if_absent_after(void *both, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? split_both(both, chunks, slot, slot) : ASHLAR_OK;
}

static ashlar_status if_no_entry_before(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const comparison *both = user;
    if (slot != ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_tree_visit(&both->after->tree, chunks, if_absent_after, user);
}

static ashlar_status on_changed_eviction(void *user, const ashlar_box *chunks, ashlari_slot before,
                                         ashlari_slot after) {
    (void)before;
    (void)after;
    const comparison *both = user;
    return ashlari_tree_visit(&both->before->tree, chunks, if_no_entry_before, user);
}

ashlar_status ashlari_grid_diff_slots(const ashlari_grid *before, const ashlari_grid *after,
                                      ashlari_diff_visitor *visitor, void *user) {
    if (!before->evicted.blocks.top && !after->evicted.blocks.top)
        return ashlari_tree_diff(&before->tree, &after->tree, visitor, user);
    comparison both = {before, after, resolve_evicted, visitor, user, {0}};
    ASHLARI_TRY(ashlari_tree_diff(&before->tree, &after->tree, split_both, &both));
    return ashlari_chunk_set_diff(&before->evicted, &after->evicted, on_changed_eviction, &both);
}

ashlar_status ashlari_grid_diff_entries(const ashlari_grid *before, const ashlari_grid *after,
                                        ashlari_diff_visitor *visitor, void *user) {
    comparison both = {before, after, resolve, visitor, user, {0}};
    return ashlari_grid_diff_slots(before, after, split_both, &both);
}

static ashlar_status if_absent_before(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const comparison *both = user;
    if (slot != ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_grid_visit_slots(both->after, chunks, if_absent_after, user);
}

ashlar_status ashlari_grid_diff_backgrounds(const ashlari_grid *before, const ashlari_grid *after,
                                            ashlari_diff_visitor *visitor, void *user) {
    if (ashlari_backgrounds_equal(&before->backgrounds, &after->backgrounds)) return ASHLAR_OK;
    comparison both = {before, after, resolve, visitor, user, {0}};
    const ashlar_box everywhere = ashlari_all_chunks();
    return ashlari_grid_visit_slots(before, &everywhere, if_absent_before, &both);
}
