/* Without overlays, the two grids share one tree. With them, each change to the source is copied to
 * the resolved grid, and the chunks under overlays then get new patches. */
#include "world/resolve.h"

#include "base/error.h"
#include "grid/overlay/patch.h"

static ashlar_status resolve_chunk(ashlar_snapshot *root, const int32_t chunk[3],
                                   const ashlari_overlay_list *list) {
    ashlari_heap *heap = root->object.heap;
    const ashlari_view source = ashlari_grid_view(&root->source, chunk);
    if (!list || source == ASHLARI_UNKNOWN_TILE) {
        return ashlari_tree_set(&root->grid.tree, heap, chunk,
                                ashlari_tree_get(&root->source.tree, chunk));
    }
    const ashlari_patch *old = ashlari_view_patch(ashlari_tree_get(&root->grid.tree, chunk));
    if (old && old->source == source && old->list == list) return ASHLAR_OK;
    const ashlar_chunk *leaf = ashlari_patch_create(heap, chunk, source, list);
    if (!leaf) return ASHLAR_ERROR_MEMORY;
    const ashlar_status status =
        ashlari_tree_set(&root->grid.tree, heap, chunk, ashlari_slot_of(leaf));
    ashlari_release(leaf);
    return status;
}

static ashlar_status on_list(void *root, const ashlar_box *chunks, ashlari_slot list) {
    if (list == ASHLARI_ABSENT) return ASHLAR_OK;
    return resolve_chunk(root, chunks->min, ashlari_branch_of(list));
}

static ashlar_status on_changed_list(void *root, const ashlar_box *chunks, ashlari_slot before,
                                     ashlari_slot after) {
    (void)before;
    return resolve_chunk(root, chunks->min, ashlari_branch_of(after));
}

static ashlar_status on_changed_source(void *user, const ashlar_box *chunks, ashlari_slot before,
                                       ashlari_slot after) {
    (void)before;
    ashlar_snapshot *root = user;
    ASHLARI_TRY(ashlari_tree_fill(&root->grid.tree, root->object.heap, chunks, after));
    return ashlari_tree_visit(&root->overlays.by_chunk, chunks, on_list, root);
}

static ashlar_status on_changed_eviction(void *user, const ashlar_box *chunks, ashlari_slot before,
                                         ashlari_slot after) {
    (void)before;
    (void)after;
    ashlar_snapshot *root = user;
    return ashlari_tree_visit(&root->overlays.by_chunk, chunks, on_list, root);
}

static ashlar_status resolve_tree(const ashlar_snapshot *before, ashlar_snapshot *after) {
    ashlari_heap *heap = after->object.heap;
    ashlari_tree *lists = &after->overlays.by_chunk;
    if (!lists->top) {
        ashlari_tree_clear(&after->grid.tree);
        after->grid.tree = ashlari_tree_copy(&after->source.tree);
        return ASHLAR_OK;
    }
    ASHLARI_TRY(
        ashlari_tree_diff(&before->source.tree, &after->source.tree, on_changed_source, after));
    ASHLARI_TRY(ashlari_chunk_set_diff(&before->source.evicted, &after->source.evicted,
                                       on_changed_eviction, after));
    if (lists->top != before->overlays.by_chunk.top) {
        ASHLARI_TRY(ashlari_tree_trim(lists, heap));
        ASHLARI_TRY(ashlari_tree_trim(&after->overlays.by_id, heap));
        ASHLARI_TRY(ashlari_tree_diff(&before->overlays.by_chunk, lists, on_changed_list, after));
    }
    if (!ashlari_backgrounds_equal(&before->source.backgrounds, &after->source.backgrounds)) {
        const ashlar_box all = ashlari_all_chunks();
        ASHLARI_TRY(ashlari_tree_visit(lists, &all, on_list, after));
    }
    return ashlari_tree_trim(&after->grid.tree, heap);
}

ashlar_status ashlari_resolve(const ashlar_snapshot *before, ashlar_snapshot *after) {
    after->grid.backgrounds = after->source.backgrounds;
    ashlari_chunk_set_clear(&after->grid.evicted);
    /* Only under a background does it matter to a query that a chunk is evicted. */
    if (after->source.backgrounds.count > 0)
        after->grid.evicted = ashlari_chunk_set_copy(&after->source.evicted);
    ASHLARI_TRY(resolve_tree(before, after));
    ashlari_grid_update_bounds(&after->grid, &before->grid);
    return ASHLAR_OK;
}
