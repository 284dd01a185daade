#include "grid/grid.h"

ashlari_view ashlari_grid_locate(const ashlari_grid *grid, const int32_t chunk[3],
                                 ashlar_box *out_extent) {
    int32_t level;
    const ashlari_slot slot = ashlari_tree_find(&grid->tree, chunk, &level);
    if (level >= 0) {
        const int32_t block[3] = {chunk[0] >> 2 * level, chunk[1] >> 2 * level,
                                  chunk[2] >> 2 * level};
        *out_extent = ashlari_block_chunks(block, level);
    } else {
        const ashlar_box window = ashlari_tree_window(&grid->tree);
        *out_extent = ashlari_all_chunks();
        ashlari_box_avoid(out_extent, &window, chunk);
    }
    if (slot != ASHLARI_ABSENT) return slot;
    ashlari_backgrounds_narrow(&grid->backgrounds, chunk, out_extent);
    return ashlari_backgrounds_get(&grid->backgrounds, chunk);
}

static ashlar_status grow_bounds(void *user, const ashlar_box *chunks, ashlari_slot before,
                                 ashlari_slot after) {
    (void)before;
    ashlar_box *bounds = user;
    if (!ashlari_slot_has_solid(after) && after != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    ashlar_box cells = ashlari_cells_of(chunks);
    if (ashlari_box_covers(bounds, &cells)) return ASHLAR_OK;
    if (ashlari_is_branch(after)) {
        const ashlar_box bricks = ashlari_children_bounds(ashlari_view_chunk(after)->branch.solid);
        for (int axis = 0; axis < 3; axis++) {
            cells.max[axis] = cells.min[axis] + 4 * bricks.max[axis] + 3;
            cells.min[axis] += 4 * bricks.min[axis];
        }
    }
    *bounds = ashlari_box_join(bounds, &cells);
    return ASHLAR_OK;
}

void ashlari_grid_update_bounds(ashlari_grid *grid, const ashlari_grid *before) {
    grid->bounds = before->tree.top ? before->bounds : ashlari_box_none();
    (void)ashlari_tree_diff(&before->tree, &grid->tree, grow_bounds, &grid->bounds);
    if (!grid->tree.top || grid->tree.level >= ASHLARI_MAX_TREE_LEVEL - 1) return;
    /* Otherwise they would trail behind a viewer for ever. */
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box window = ashlari_tree_window(&grid->tree);
    const ashlar_box chunks = ashlari_box_meet(&window, &all);
    const ashlar_box cells = ashlari_cells_of(&chunks);
    grid->bounds = ashlari_box_meet(&grid->bounds, &cells);
    if (ashlari_box_is_empty(&grid->bounds)) grid->bounds = ashlari_box_none();
}

typedef struct resolver {
    const ashlari_backgrounds *backgrounds;
    ashlari_visitor *visitor;
    void *user;
} resolver;

static ashlar_status resolve(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const resolver *to = user;
    if (slot != ASHLARI_ABSENT) return to->visitor(to->user, chunks, slot);
    return ashlari_backgrounds_visit(to->backgrounds, chunks, to->visitor, to->user);
}

ashlar_status ashlari_grid_visit(const ashlari_grid *grid, const ashlar_box *chunks,
                                 ashlari_visitor *visitor, void *user) {
    resolver to = {&grid->backgrounds, visitor, user};
    return ashlari_tree_visit(&grid->tree, chunks, resolve, &to);
}

/* A region is split by the backgrounds of one side, then of the other, and then reported. */
typedef struct comparison {
    const ashlari_grid *before;
    const ashlari_grid *after;
    ashlari_diff_visitor *visitor;
    void *user;
    ashlari_view before_view;
    ashlari_slot after_slot;
} comparison;

static ashlar_status report(void *user, const ashlar_box *chunks, ashlari_view after) {
    const comparison *both = user;
    if (both->before_view == after) return ASHLAR_OK;
    return both->visitor(both->user, chunks, both->before_view, after);
}

static ashlar_status resolve_after(void *user, const ashlar_box *chunks, ashlari_view before) {
    comparison *both = user;
    both->before_view = before;
    resolver to = {&both->after->backgrounds, report, both};
    return resolve(&to, chunks, both->after_slot);
}

static ashlar_status resolve_both(void *user, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    comparison *both = user;
    both->after_slot = after;
    resolver to = {&both->before->backgrounds, resolve_after, both};
    return resolve(&to, chunks, before);
}

ashlar_status ashlari_grid_diff_entries(const ashlari_grid *before, const ashlari_grid *after,
                                        ashlari_diff_visitor *visitor, void *user) {
    comparison both = {.before = before, .after = after, .visitor = visitor, .user = user};
    return ashlari_tree_diff(&before->tree, &after->tree, resolve_both, &both);
}

static ashlar_status if_absent_after(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? resolve_both(user, chunks, slot, slot) : ASHLAR_OK;
}

static ashlar_status if_absent_before(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const comparison *both = user;
    if (slot != ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_tree_visit(&both->after->tree, chunks, if_absent_after, user);
}

ashlar_status ashlari_grid_diff_backgrounds(const ashlari_grid *before, const ashlari_grid *after,
                                            ashlari_diff_visitor *visitor, void *user) {
    if (ashlari_backgrounds_equal(&before->backgrounds, &after->backgrounds)) return ASHLAR_OK;
    comparison both = {.before = before, .after = after, .visitor = visitor, .user = user};
    const ashlar_box everywhere = ashlari_all_chunks();
    return ashlari_tree_visit(&before->tree, &everywhere, if_absent_before, &both);
}
