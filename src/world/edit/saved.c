#include "world/edit/saved.h"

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

/* Receipts. */

typedef struct collection {
    ashlar_world *world;
    ashlar_snapshot *root; /* A fork of the world's. */
} collection;

/* Where a background answers by now, the saved content has been undone since its snapshot was
 * taken, and the next save erases it. */
static ashlar_status adopt_if_unknown(void *root, const ashlar_box *chunks, ashlari_slot tile) {
    if (tile != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    ASHLARI_TRY(add_saved(root, chunks));
    return add_evicted(root, chunks);
}

static ashlar_status adopt_slot(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    ashlar_snapshot *root = user;
    if (ashlari_is_content(slot)) return add_saved(root, chunks);
    if (slot != ASHLARI_ABSENT) return adopt_if_unknown(root, chunks, slot);
    return ashlari_backgrounds_visit(&root->source.backgrounds, chunks, adopt_if_unknown, root);
}

static ashlar_status adopt(void *user, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    const collection *job = user;
    ashlari_residents_note_saved(job->world, chunks);
    return ashlari_tree_visit(&job->root->source.tree, chunks, adopt_slot, job->root);
}

ashlar_status ashlari_saved_collect(ashlar_world *world) {
    ashlari_ledger *ledger = world->root->ledger;
    ashlari_receipt *latest = ashlari_ledger_peek(ledger);
    if (!latest) return ASHLAR_OK;
    collection job = {world, ashlari_root_fork(world->root)};
    ashlar_status status = job.root ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
    const ashlar_box all = ashlari_all_chunks();
    for (const ashlari_receipt *next = latest; next && status == ASHLAR_OK; next = next->next)
        status = ashlari_chunk_set_visit_members(&next->chunks, &all, adopt, &job);
    if (status != ASHLAR_OK) {
        ashlari_release(job.root);
        return status;
    }
    ashlari_world_publish(world, job.root);
    ashlari_ledger_drop(ledger, latest);
    return ASHLAR_OK;
}

/* The commit. */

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

/* Content is never evicted, and a chunk with none is saved only if it is evicted. */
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
    if (!root->saved.blocks.top && !ashlari_edit_leaves_unsaved(edit)) return ASHLAR_OK;
    ashlari_chunk_set evicted = ashlari_chunk_set_copy(&root->source.evicted);
    const ashlar_status status =
        ashlari_chunk_set_diff(&before->evicted, &evicted, on_changed_eviction, root);
    ashlari_chunk_set_clear(&evicted);
    ASHLARI_TRY(status);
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
        int32_t level;
        (void)ashlari_tree_find(&grid->tree, chunk, &level);
        if (level < 0 || level == grid->tree.depth || !grid->tree.top->unknown) return ASHLAR_OK;
        const ashlar_box place = ashlari_box_coarsen(&single, 2 * (level + 1));
        const ashlar_box parent = ashlari_block_chunks(place.min, level + 1);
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

static ashlar_status discard_if_never_saved(void *job, void *user) {
    const ashlari_resident *record = user;
    const ashlar_box chunk = ashlari_box_at(record->entry.chunk);
    return record->never_saved ? discard(job, &chunk) : ASHLAR_OK;
}

ashlar_status ashlari_edit_forget(ashlar_edit *edit, const ashlari_backgrounds *backgrounds,
                                  const ashlar_box *chunks) {
    const ashlari_chunk_set *saved = &edit->root->saved;
    unloading job = {edit, backgrounds};
    ASHLARI_TRY(ashlari_edit_drop_predictions(edit, chunks));
    if (edit->state->flags & ASHLAR_EDIT_IGNORE_SAVED) return discard(&job, chunks);
    if (!ashlari_box_is_single(chunks) || !ashlari_chunk_set_contains(saved, chunks->min))
        ASHLARI_TRY(discard(&job, chunks));
    ASHLARI_TRY(ashlari_chunk_set_visit_members(saved, chunks, evict, edit));
    const ashlari_stream *stream = edit->world->stream;
    return stream ? ashlari_table_visit(&stream->residents, chunks, discard_if_never_saved, &job)
                  : ASHLAR_OK;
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

ashlar_status ashlari_edit_uncover(ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot tile) {
    ASHLARI_TRY(ashlari_edit_drop_predictions(edit, chunks));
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
    return ashlari_chunk_set_visit_members(&edit->root->source.evicted, chunks, fill_member,
                                           &(filling){edit, ASHLARI_ABSENT});
}

static ashlar_status keep_if_loaded(void *root, const ashlar_box *chunks, ashlari_slot slot) {
    return ashlari_is_content(slot) ? remove_evicted(root, chunks) : ASHLAR_OK;
}

static ashlar_status mark_saved(ashlar_edit *edit, const ashlar_box *chunks) {
    ashlar_snapshot *root = edit->root;
    ashlari_residents_note_saved(edit->world, chunks);
    ASHLARI_TRY(add_saved(root, chunks));
    ASHLARI_TRY(add_evicted(root, chunks));
    return ashlari_tree_visit(&root->source.tree, chunks, keep_if_loaded, root);
}

ashlar_status ashlar_edit_mark_saved(ashlar_edit *edit, const ashlar_box *chunks) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!ashlari_is_chunk_box(chunks))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHUNK_BOX);
    return ashlari_edit_note(edit, mark_saved(edit, chunks));
}
