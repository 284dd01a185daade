/* Edits: transactions on a world, by copy-on-write.
 *
 * An edit owns a fork of the published root, which shares every node with it. A write copies the
 * nodes on its path and changes the copies, so readers see nothing until the commit swaps the fork
 * in, and cancelling is just releasing it. A failed write needs no undoing either: it spoils the
 * edit, and a spoiled edit is never published.
 *
 * This folder has the calls that write: brush.c and sculpt.c (shapes), dense.c (arrays), overlay.c,
 * material.c and profile.c. Cells go through draft.h, and read.c reads them back. The calls that
 * load, unload and undo are in world/history. Each starts with ashlari_edit_check(), rejects bad
 * arguments, and reports any other failure through ashlari_edit_fail_on(). world/transaction.h has
 * the commit. */
#ifndef ASHLARI_WORLD_EDIT_EDIT_H
#define ASHLARI_WORLD_EDIT_EDIT_H

#include "world/state/edits.h"

/* ASHLAR_OK if a call on `edit`, which may be NULL, ended or spoiled, can go ahead. */
static inline ashlar_status ashlari_edit_check(const ashlar_edit *edit) {
    if (!edit) return ASHLAR_ERROR_ARGUMENT;
    return edit->root ? edit->state->error.status : ASHLAR_ERROR_STATE;
}

/* Spoils the edit with this error. Only the first is kept, and that one is returned. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_edit_fail(ashlar_edit *edit, ashlar_status status, const char *format, ...);

/* The same with a standard message. */
ashlar_status ashlari_edit_fail_with(ashlar_edit *edit, ashlar_status status);

/* Spoils the edit if `status` is a failure, and returns it. */
static inline ashlar_status ashlari_edit_fail_on(ashlar_edit *edit, ashlar_status status) {
    return status == ASHLAR_OK ? status : ashlari_edit_fail_with(edit, status);
}

/* Spoils the edit because an argument of the public function `call` is invalid. */
ashlar_status ashlari_edit_reject(ashlar_edit *edit, const char *call, const char *fault);

#define ASHLARI_BAD_CHUNK_BOX "the box of chunks is NULL, out of range, or has min > max"
#define ASHLARI_BAD_ARRAY "the array or box is NULL, or the box or strides are out of range"
#define ASHLARI_BAD_CHANNEL "there is no such channel"

/* Whether a caller's array is a single valid cell, which needs no strides and no loops. */
static inline bool ashlari_is_one_cell(const ashlar_box *cells, const int64_t strides[3]) {
    return cells && !strides && ashlari_box_is_single(cells) && ashlari_is_cell(cells->min);
}

/* ashlari_edit_check(), and refuses a predicted edit: for a public `call` that cannot be undone. */
ashlar_status ashlari_edit_check_unpredicted(ashlar_edit *edit, const char *call);

/* These spoil an ordinary edit that is about to write where a prediction is open, since taking the
 * prediction back would take the write with it. `confirmed` is a tree of the root's `predictions`.
 */
ashlar_status ashlari_edit_check_apart(ashlar_edit *edit, const ashlari_tree *confirmed,
                                       const ashlar_box *places);

static inline ashlar_status ashlari_edit_check_chunks_unpredicted(ashlar_edit *edit,
                                                                  const ashlar_box *chunks) {
    const ashlari_tree *confirmed = &edit->root->predictions.chunks;
    return confirmed->top ? ashlari_edit_check_apart(edit, confirmed, chunks) : ASHLAR_OK;
}

ashlar_status ashlari_edit_check_overlay_unpredicted(ashlar_edit *edit, ashlar_overlay_id id);

/* Whether the chunks that the edit writes must be saved before they are evicted. */
static inline bool ashlari_edit_leaves_unsaved(const ashlar_edit *edit) {
    return edit->root->settings.streams && !edit->state->by_stream &&
           !(edit->state->flags & ASHLAR_EDIT_PREDICTED);
}

/* ASHLAR_ERROR_LIMIT if a call may not handle this many chunks one by one. */
static inline ashlar_status ashlari_edit_check_size(double chunks) {
    return chunks > ASHLAR_MAX_EDIT_CHUNKS ? ASHLAR_ERROR_LIMIT : ASHLAR_OK;
}

/* Call this when a write reaches an unknown chunk. It spoils the edit, unless that skips them. */
ashlar_status ashlari_edit_meet_unknown(ashlar_edit *edit, const int32_t chunk[3]);

static inline ashlar_up ashlari_edit_up(const ashlar_edit *edit) {
    return edit->root->settings.up;
}

static inline ashlari_heap *ashlari_edit_heap(const ashlar_edit *edit) {
    return edit->root->object.heap;
}

/* Forgets what predictions replaced in `chunks`, for a call that gives them new content or none. */
static inline ashlar_status ashlari_edit_drop_predictions(const ashlar_edit *edit,
                                                          const ashlar_box *chunks) {
    return ashlari_tree_fill(&edit->root->predictions.chunks, ashlari_edit_heap(edit), chunks,
                             ASHLARI_ABSENT);
}

/* Sets the surface that queries meet. If it is another, all navmesh tiles are built again. */
ashlar_status ashlari_edit_set_surface(ashlar_edit *edit, ashlar_surface surface);

#endif
