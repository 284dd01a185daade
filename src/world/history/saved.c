#include "world/history/saved.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"
#include "world/stream/resident.h"

static ashlar_status add_evicted(ashlar_snapshot *root, const ashlar_box *chunks) {
    return ashlari_chunk_set_add(&root->source.evicted, ashlari_saved_heap(root), chunks);
}

static ashlar_status remove_evicted(ashlar_snapshot *root, const ashlar_box *chunks) {
    return ashlari_chunk_set_remove(&root->source.evicted, ashlari_saved_heap(root), chunks);
}

static ashlar_status add_saved(ashlar_snapshot *root, const ashlar_box *chunks) {
    return ashlari_chunk_set_add(&root->saved, ashlari_saved_heap(root), chunks);
}

/* A placeholder has the tile that was loaded, and the version of the root before that. With the
 * unknown tile, it stands for whatever streaming loads there, and has the version before the
 * unload. */
static ashlari_slot make_placeholder(uint64_t version, ashlari_slot tile) {
    return ashlari_tile(version << 16 | ashlari_tile_value(tile));
}

static uint64_t placeholder_version(ashlari_slot placeholder) {
    return ashlari_tile_value(placeholder) >> 16;
}

static ashlari_slot placeholder_tile(ashlari_slot placeholder) {
    return ashlari_tile(ashlari_tile_value(placeholder) & 0xFFFF);
}

/* The commit. */

typedef struct placeholder_check {
    ashlar_snapshot *root;
    ashlari_tree listed; /* A copy, which can be walked while the root's changes. */
    ashlari_slot tile;   /* Of the placeholder at hand. */
    bool by_stream;
} placeholder_check;

static ashlar_status drop_if_replaced(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const placeholder_check *check = user;
    const bool remains = check->tile == ASHLARI_UNKNOWN_TILE
                             ? check->by_stream || !ashlari_is_content(slot)
                             : slot == check->tile;
    if (remains) return ASHLAR_OK;
    return ashlari_tree_fill(&check->root->placeholders, ashlari_saved_heap(check->root), chunks,
                             ASHLARI_ABSENT);
}

static ashlar_status check_placeholder(void *user, const ashlar_box *chunks,
                                       ashlari_slot placeholder) {
    placeholder_check *check = user;
    if (placeholder == ASHLARI_ABSENT) return ASHLAR_OK;
    check->tile = placeholder_tile(placeholder);
    return ashlari_tree_visit(&check->root->source.tree, chunks, drop_if_replaced, check);
}

static ashlar_status check_changed(void *user, const ashlar_box *chunks, ashlari_slot before,
                                   ashlari_slot after) {
    (void)before;
    (void)after;
    const placeholder_check *check = user;
    return ashlari_tree_visit(&check->listed, chunks, check_placeholder, user);
}

/* A placeholder ends when its chunk is written, and a loaded box's also when that is unloaded. A
 * prediction is no write yet. */
static ashlar_status update_placeholders(const ashlar_edit *edit) {
    ashlar_snapshot *root = edit->root;
    const ashlar_snapshot *before = edit->world->root;
    if (!root->placeholders.top || edit->state->flags & ASHLAR_EDIT_PREDICTED) return ASHLAR_OK;
    placeholder_check check = {root, ashlari_tree_copy(&root->placeholders), ASHLARI_ABSENT,
                               edit->state->by_stream};
    ashlar_status status =
        ashlari_tree_diff(&before->placeholders, &check.listed, check_changed, &check);
    if (status == ASHLAR_OK)
        status = ashlari_tree_diff(&before->source.tree, &root->source.tree, check_changed, &check);
    if (status == ASHLAR_OK)
        status = ashlari_diff_confirmations(before, root, check_changed, &check);
    ashlari_tree_clear(&check.listed);
    return status;
}

static ashlar_status drop_unless_evicted(void *user, const ashlar_box *chunks,
                                         ashlari_slot evicted) {
    ashlar_snapshot *root = user;
    if (evicted == ASHLARI_MEMBER) return ASHLAR_OK;
    return ashlari_chunk_set_remove(&root->saved, ashlari_saved_heap(root), chunks);
}

static ashlar_status reconcile_member(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    ashlar_snapshot *root = user;
    return ashlari_chunk_set_visit(&root->source.evicted, chunks, drop_unless_evicted, root);
}

/* Restores the invariant: `evicted` is exactly the members of `saved` that have no content. */
static ashlar_status reconcile(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    ashlar_snapshot *root = user;
    if (ashlari_is_content(slot)) return remove_evicted(root, chunks);
    if (ashlari_box_is_single(chunks)) return reconcile_member(root, chunks, slot);
    ashlari_chunk_set saved = ashlari_chunk_set_copy(&root->saved);
    const ashlar_status status =
        ashlari_chunk_set_visit_members(&saved, chunks, reconcile_member, root);
    ashlari_chunk_set_clear(&saved);
    return status;
}

static ashlar_status on_changed_slot(void *user, const ashlar_box *chunks, ashlari_slot before,
                                     ashlari_slot after) {
    (void)before;
    const ashlar_edit *edit = user;
    if (ashlari_is_content(after) && ashlari_edit_leaves_unsaved(edit))
        ASHLARI_TRY(add_saved(edit->root, chunks));
    return reconcile(edit->root, chunks, after);
}

static ashlar_status on_changed_eviction(void *user, const ashlar_box *chunks, ashlari_slot before,
                                         ashlari_slot after) {
    (void)before;
    (void)after;
    ashlar_snapshot *root = user;
    return ashlari_tree_visit(&root->source.tree, chunks, reconcile, root);
}

ashlar_status ashlari_saved_update(ashlar_edit *edit) {
    ashlar_snapshot *root = edit->root;
    const ashlari_grid *before = &edit->world->root->source;
    ASHLARI_TRY(update_placeholders(edit));
    if (!root->saved.blocks.top && !ashlari_edit_leaves_unsaved(edit)) return ASHLAR_OK;
    ashlari_chunk_set evicted = ashlari_chunk_set_copy(&root->source.evicted);
    const ashlar_status status =
        ashlari_chunk_set_diff(&before->evicted, &evicted, on_changed_eviction, root);
    ashlari_chunk_set_clear(&evicted);
    ASHLARI_TRY(status);
    ASHLARI_TRY(ashlari_diff_confirmations(edit->world->root, root, on_changed_slot, edit));
    return ashlari_tree_diff(&before->tree, &root->source.tree, on_changed_slot, edit);
}

/* The calls of an edit. */

static ashlar_status fill(const ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot slot) {
    return ashlari_tree_fill(&edit->root->source.tree, ashlari_edit_heap(edit), chunks, slot);
}

/* Any status but success ends the walk. */
static ashlar_status stop_unless_unknown(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)user;
    (void)chunks;
    return slot == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

static bool is_all_unknown(const ashlari_grid *grid, const ashlar_box *chunks) {
    const ashlar_box corner = ashlari_box_at(chunks->max);
    return ashlari_grid_visit_slots(grid, &corner, stop_unless_unknown, NULL) == ASHLAR_OK &&
           ashlari_grid_visit_slots(grid, chunks, stop_unless_unknown, NULL) == ASHLAR_OK;
}

/* An evicted chunk has no entry. Amid space that is marked unknown, that gap would keep its nodes
 * from collapsing, and memory would grow with the save. So the gaps around `chunk` are closed. */
static ashlar_status merge_unknown(const ashlar_edit *edit, const int32_t chunk[3]) {
    const ashlari_grid *grid = &edit->root->source;
    if (!grid->evicted.blocks.top) return ASHLAR_OK;
    const ashlar_box single = ashlari_box_at(chunk);
    for (;;) {
        int32_t depth;
        (void)ashlari_tree_find(&grid->tree, chunk, &depth);
        if (depth < 0 || depth == grid->tree.depth || !grid->tree.top->unknown) return ASHLAR_OK;
        const ashlar_box place = ashlari_box_coarsen(&single, 2 * (depth + 1));
        const ashlar_box parent = ashlari_block_chunks(place.min, depth + 1);
        if (!is_all_unknown(grid, &parent)) return ASHLAR_OK;
        ASHLARI_TRY(fill(edit, &parent, ASHLARI_UNKNOWN_TILE));
    }
}

ashlar_status ashlari_edit_mark_unknown(ashlar_edit *edit, const ashlar_box *chunks) {
    ASHLARI_TRY(fill(edit, chunks, ASHLARI_UNKNOWN_TILE));
    return merge_unknown(edit, chunks->min);
}

typedef struct unloading {
    ashlar_edit *edit;
    const ashlari_backgrounds *backgrounds;
} unloading;

/* Only under a background does an unknown chunk that is not saved need an entry. */
static ashlar_status discard(const unloading *job, const ashlar_box *chunks) {
    ASHLARI_TRY(remove_evicted(job->edit->root, chunks));
    ASHLARI_TRY(fill(job->edit, chunks, ASHLARI_ABSENT));
    for (uint32_t i = 0; i < job->backgrounds->count; i++) {
        const ashlar_box covered =
            ashlari_box_intersection(chunks, &job->backgrounds->items[i].chunks);
        if (!ashlari_box_is_empty(&covered))
            ASHLARI_TRY(ashlari_edit_mark_unknown(job->edit, &covered));
    }
    return ASHLAR_OK;
}

static ashlar_status evict(void *edit, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    ASHLARI_TRY(add_evicted(((ashlar_edit *)edit)->root, chunks));
    ASHLARI_TRY(fill(edit, chunks, ASHLARI_ABSENT));
    return merge_unknown(edit, chunks->min);
}

static ashlar_status add_placeholder(const ashlar_edit *edit, const ashlar_box *chunks,
                                     ashlari_slot tile) {
    return ashlari_tree_fill(&edit->root->placeholders, ashlari_saved_heap(edit->root), chunks,
                             make_placeholder(edit->world->root->version, tile));
}

static ashlar_status discard_unsaved_edits(void *job, void *user) {
    const ashlari_resident *record = user;
    const ashlar_edit *edit = ((const unloading *)job)->edit;
    const ashlar_box chunk = ashlari_box_at(record->entry.chunk);
    if (record->edited) ASHLARI_TRY(add_placeholder(edit, &chunk, ASHLARI_UNKNOWN_TILE));
    if (!record->never_saved) return ASHLAR_OK;
    edit->root->last_discard = edit->world->last_version + 1;
    return discard(job, &chunk);
}

static ashlar_status stamp_if_present(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const ashlar_edit *edit = user;
    if (slot == ASHLARI_ABSENT) return ASHLAR_OK;
    /* A receipt is compared with this, so it must be later than every snapshot. */
    ASHLARI_ASSERT(edit->world->last_version > edit->world->root->version);
    return ashlari_tree_fill(&edit->root->deleted, ashlari_saved_heap(edit->root), chunks,
                             ashlari_tile(edit->world->last_version));
}

/* Has the next save erase what is loaded, saved or marked unknown among `chunks`. */
static ashlar_status note_deletion(ashlar_edit *edit, const ashlar_box *chunks) {
    (void)ashlari_world_next_version(edit->world);
    return ashlari_grid_visit_slots(&edit->root->source, chunks, stamp_if_present, edit);
}

ashlar_status ashlari_edit_delete(ashlar_edit *edit, const ashlari_backgrounds *backgrounds,
                                  const ashlar_box *chunks) {
    ASHLARI_TRY(ashlari_edit_drop_predictions(edit, chunks));
    ASHLARI_TRY(note_deletion(edit, chunks));
    return discard(&(unloading){edit, backgrounds}, chunks);
}

static ashlar_status note_if_unsaved(void *user, const ashlar_box *chunks, ashlari_slot saved) {
    const ashlar_edit *edit = user;
    ashlar_snapshot *root = edit->root;
    if (saved == ASHLARI_MEMBER) return ASHLAR_OK;
    /* A host that pages chunks out through a codec does not say which ones it has written. */
    if (!root->settings.streams && ashlari_atomic_load(&root->ledger->has_encoded_chunk))
        return add_saved(root, chunks);
    root->last_discard = edit->world->last_version + 1;
    return ASHLAR_OK;
}

static ashlar_status note_if_content(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const ashlar_edit *edit = user;
    if (!ashlari_is_content(slot)) return ASHLAR_OK;
    return ashlari_chunk_set_visit(&edit->world->root->saved, chunks, note_if_unsaved, user);
}

ashlar_status ashlari_edit_make_unknown(ashlar_edit *edit, const ashlari_backgrounds *backgrounds,
                                        const ashlar_box *chunks) {
    const ashlari_chunk_set *saved = &edit->root->saved;
    unloading job = {edit, backgrounds};
    ASHLARI_TRY(ashlari_edit_drop_predictions(edit, chunks));
    ASHLARI_TRY(ashlari_tree_visit(&edit->root->source.tree, chunks, note_if_content, edit));
    if (!ashlari_box_is_single(chunks) || !ashlari_chunk_set_contains(saved, chunks->min))
        ASHLARI_TRY(discard(&job, chunks));
    ASHLARI_TRY(ashlari_chunk_set_visit_members(saved, chunks, evict, edit));
    const ashlari_stream *stream = edit->world->stream;
    return stream ? ashlari_table_visit(&stream->residents, chunks, discard_unsaved_edits, &job)
                  : ASHLAR_OK;
}

/* Any status but success ends the walk. */
static ashlar_status stop_at_member(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)user;
    (void)chunks;
    (void)member;
    return ASHLAR_ERROR_STATE;
}

ashlar_status ashlari_edit_evict(ashlar_edit *edit, const int32_t block[3], uint64_t chunks) {
    ashlar_snapshot *root = edit->root;
    const ashlari_backgrounds *backgrounds = &root->source.backgrounds;
    const ashlar_box whole = ashlari_block_chunks(block, 1);
    bool is_plain = chunks && (!root->saved.blocks.top ||
                               ashlari_chunk_set_visit_members(&root->saved, &whole, stop_at_member,
                                                               NULL) == ASHLAR_OK);
    for (uint32_t i = 0; i < backgrounds->count; i++)
        is_plain &= !ashlari_boxes_overlap(&backgrounds->items[i].chunks, &whole);
    /* What is neither saved nor under a background leaves no trace. */
    if (is_plain) {
        root->last_discard = edit->world->last_version + 1;
        return ashlari_tree_fill_block(&root->source.tree, ashlari_edit_heap(edit), block, chunks,
                                       ASHLARI_ABSENT);
    }
    while (chunks) {
        const ashlar_box box = ashlari_block_take_box(block, &chunks);
        ASHLARI_TRY(ashlari_edit_make_unknown(edit, backgrounds, &box));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_edit_remove_entries(ashlar_edit *edit, const ashlar_box *chunks) {
    ASHLARI_TRY(fill(edit, chunks, ASHLARI_ABSENT));
    return ashlari_chunk_set_visit_members(&edit->root->saved, chunks, evict, edit);
}

typedef struct filling {
    ashlar_edit *edit;
    ashlari_slot slot;
} filling;

static ashlar_status fill_member(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    const filling *job = user;
    return fill(job->edit, chunks, job->slot);
}

ashlar_status ashlari_edit_revert_to_background(ashlar_edit *edit, const ashlar_box *chunks,
                                                ashlari_slot tile) {
    ASHLARI_TRY(ashlari_edit_drop_predictions(edit, chunks));
    ASHLARI_TRY(note_deletion(edit, chunks));
    ASHLARI_TRY(remove_evicted(edit->root, chunks));
    ASHLARI_TRY(fill(edit, chunks, ASHLARI_ABSENT));
    if (!edit->world->stream) return ASHLAR_OK;
    /* No request erases a saved chunk, so the tile becomes content that is saved in its place. */
    return ashlari_chunk_set_visit_members(&edit->root->saved, chunks, fill_member,
                                           &(filling){edit, tile});
}

ashlar_status ashlari_edit_load_unsaved(ashlar_edit *edit, const ashlar_box *chunks,
                                        ashlari_slot tile) {
    ASHLARI_TRY(fill(edit, chunks, tile));
    if (edit->state->flags & ASHLAR_EDIT_IGNORE_SAVED) return ASHLAR_OK;
    if (edit->root->last_discard) ASHLARI_TRY(add_placeholder(edit, chunks, tile));
    return ashlari_chunk_set_visit_members(&edit->root->source.evicted, chunks, fill_member,
                                           &(filling){edit, ASHLARI_ABSENT});
}

static ashlar_status keep_if_loaded(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const ashlar_edit *edit = user;
    if (ashlari_is_content(slot)) return remove_evicted(edit->root, chunks);
    edit->world->last_discovery = edit->world->last_version;
    return ASHLAR_OK;
}

static ashlar_status mark_saved(ashlar_edit *edit, const ashlar_box *chunks) {
    ashlar_snapshot *root = edit->root;
    ashlari_residents_note_saved(edit->world, chunks);
    ASHLARI_TRY(add_saved(root, chunks));
    if (ashlari_box_is_single(chunks) &&
        ashlari_is_content(ashlari_tree_get(&root->source.tree, chunks->min)))
        return ASHLAR_OK;
    ASHLARI_TRY(add_evicted(root, chunks));
    return ashlari_tree_visit(&root->source.tree, chunks, keep_if_loaded, edit);
}

/* The same for some `chunks` of a block. */
static ashlar_status mark_mask_saved(ashlar_edit *edit, const int32_t block[3], uint64_t chunks) {
    ashlar_snapshot *root = edit->root;
    ashlari_heap *heap = ashlari_saved_heap(root);
    ashlari_residents_note_mask_saved(edit->world, block, chunks);
    ASHLARI_TRY(ashlari_chunk_set_add_mask(&root->saved, heap, block, chunks));
    const ashlari_block_entries entries = ashlari_tree_read_block(&root->source.tree, block);
    const uint64_t unloaded = chunks & (~entries.present | entries.unknown);
    if (unloaded) edit->world->last_discovery = edit->world->last_version;
    return ashlari_chunk_set_add_mask(&root->source.evicted, heap, block, unloaded);
}

typedef struct adoption {
    ashlar_edit *edit;
    uint64_t version; /* Of the receipt at hand. */
} adoption;

static ashlar_status evict_if_later(void *user, const ashlar_box *chunks,
                                    ashlari_slot placeholder) {
    const adoption *job = user;
    if (placeholder == ASHLARI_ABSENT || placeholder_version(placeholder) < job->version)
        return ASHLAR_OK;
    ashlari_residents_outdate_loads(job->edit->world, chunks);
    ASHLARI_TRY(ashlari_edit_drop_predictions(job->edit, chunks));
    return evict(job->edit, chunks, ASHLARI_MEMBER);
}

static ashlar_status adopt_unless_deleted(void *user, const ashlar_box *chunks, ashlari_slot when) {
    const adoption *job = user;
    if (ashlari_tile_value(when) > job->version) return ASHLAR_OK;
    ASHLARI_TRY(mark_saved(job->edit, chunks));
    return ashlari_tree_visit(&job->edit->root->placeholders, chunks, evict_if_later, user);
}

static ashlar_status adopt(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    const adoption *job = user;
    return ashlari_tree_visit(&job->edit->root->deleted, chunks, adopt_unless_deleted, user);
}

/* A receipt may list a viewer's whole range, and the writer cannot go on until it is adopted. So
 * only the chunks that are deleted or placeholders are taken one by one. */
static ashlar_status adopt_mask(void *user, const int32_t block[3], uint64_t chunks) {
    const adoption *job = user;
    const ashlar_snapshot *root = job->edit->root;
    const uint64_t special = chunks & (ashlari_tree_read_block(&root->deleted, block).present |
                                       ashlari_tree_read_block(&root->placeholders, block).present);
    ASHLARI_EACH_IN_MASK (chunk, block, special) {
        const ashlar_box single = ashlari_box_at(chunk);
        ASHLARI_TRY(adopt(user, &single, ASHLARI_MEMBER));
    }
    return mark_mask_saved(job->edit, block, chunks & ~special);
}

ashlar_status ashlari_saved_adopt(ashlar_edit *edit, const ashlari_receipt *latest) {
    for (const ashlari_receipt *receipt = latest; receipt; receipt = receipt->next) {
        adoption job = {edit, receipt->version};
        ASHLARI_TRY(ashlari_chunk_set_visit_masks(&receipt->chunks, adopt, adopt_mask, &job));
        edit->root->receipts_collected++;
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_mark_saved(ashlar_edit *edit, const ashlar_box *chunks) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!ashlari_is_chunk_box(chunks))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHUNK_BOX);
    return ashlari_edit_fail_on(edit, mark_saved(edit, chunks));
}
