/* This folder keeps track of content that is not in the grid: chunks that are saved but not loaded
 * (this file), and what edits replaced (history.h, predict.h). Its public calls bring such content
 * in or take it out: load.c and restore.c.
 *
 * The index of saved chunks keeps a saved chunk from ever being taken for empty space.
 *
 * A root has two sets. `saved` lists the chunks that a save holds, and `source.evicted` those of
 * them that are not loaded. An evicted chunk is unknown whatever the backgrounds say, and only an
 * explicit load replaces it. Any other chunk that is unknown inside a background needs an entry in
 * the tree that says so.
 *
 * During an edit, the calls below keep `evicted` right for every chunk that has no content. The
 * commit then derives the rest. A store never infers that a chunk is gone: it erases only what the
 * root's `deleted` lists.
 *
 * A snapshot may be saved after its chunks were unloaded, so the world can learn late that a chunk
 * is saved. If ashlar_edit_load_box() or streaming has filled it meanwhile, the root lists it among
 * its `placeholders`. A store never writes one over saved content, and the late receipt evicts it.
 * So the result is the same as if the save had run first. */
#ifndef ASHLARI_WORLD_HISTORY_SAVED_H
#define ASHLARI_WORLD_HISTORY_SAVED_H

#include "world/edit/edit.h"

/* Marks the chunks of `latest`, and of the receipts before it, as saved. */
ashlar_status ashlari_saved_adopt(ashlar_edit *edit, const ashlari_receipt *latest);

/* Brings both sets up to date with an edit that is about to be published. */
ashlar_status ashlari_saved_update(ashlar_edit *edit);

/* Makes `chunks` unknown under `backgrounds`, which are those that the edit will end with. */
ashlar_status ashlari_edit_make_unknown(ashlar_edit *edit, const ashlari_backgrounds *backgrounds,
                                        const ashlar_box *chunks);

/* The same for some `chunks` of a block (grid/tree/block.h) in a streaming world. They are loaded,
 * and have no unsaved edits and no predictions. */
ashlar_status ashlari_edit_evict(ashlar_edit *edit, const int32_t block[3], uint64_t chunks);

/* Makes `chunks` unknown, and deletes them from the save. */
ashlar_status ashlari_edit_delete(ashlar_edit *edit, const ashlari_backgrounds *backgrounds,
                                  const ashlar_box *chunks);

/* Lets a background answer for `chunks` again, with `tile`, in place of what was edited or saved.
 */
ashlar_status ashlari_edit_revert_to_background(ashlar_edit *edit, const ashlar_box *chunks,
                                                ashlari_slot tile);

/* Removes the entries of `chunks`, so that the backgrounds answer for all that are not saved. */
ashlar_status ashlari_edit_remove_entries(ashlar_edit *edit, const ashlar_box *chunks);

/* Marks `chunks` as unknown though a background may cover them. They have no content. */
ashlar_status ashlari_edit_mark_unknown(ashlar_edit *edit, const ashlar_box *chunks);

/* Loads the unknown `chunks` as `tile`, but for those that are saved. */
ashlar_status ashlari_edit_load_unsaved(ashlar_edit *edit, const ashlar_box *chunks,
                                        ashlari_slot tile);

static inline ashlari_heap *ashlari_saved_heap(const ashlar_snapshot *root) {
    return ashlari_ledger_heap(root->ledger);
}

#endif
