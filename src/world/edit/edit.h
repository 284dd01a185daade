/* An open edit: a root that is not yet published. */
#ifndef ASHLARI_WORLD_EDIT_EDIT_H
#define ASHLARI_WORLD_EDIT_EDIT_H

#include "world/state/edits.h"

/* Learns, in an edit of its own, which chunks have been saved since the last call. Every edit
 * begins with this. */
ashlar_status ashlari_collect_receipts(ashlar_world *world);

/* ashlar_edit_begin(), for an edit that the library ends before it returns to its caller. */
ashlar_status ashlari_edit_begin_internal(ashlar_world *world, uint32_t flags,
                                          ashlar_edit **out_edit);

/* Whether a call on `edit`, which may be NULL, can go ahead. */
static inline ashlar_status ashlari_edit_check(const ashlar_edit *edit) {
    if (!edit) return ASHLAR_ERROR_ARGUMENT;
    return edit->root ? edit->state->error.status : ASHLAR_ERROR_STATE;
}

/* Spoils the edit, unless it is already, and returns what spoiled it. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_edit_fail(ashlar_edit *edit, ashlar_status status, const char *format, ...);

/* The same with a standard message, if `status` is a failure. */
ashlar_status ashlari_edit_note(ashlar_edit *edit, ashlar_status status);

/* Spoils the edit because an argument of the public function `call` is invalid. */
ashlar_status ashlari_edit_reject(ashlar_edit *edit, const char *call, const char *fault);

#define ASHLARI_BAD_CHUNK_BOX "the box of chunks is NULL, out of range, or has min > max"

/* ashlari_edit_check() for a public `call` whose effect a prediction could not take back. */
ashlar_status ashlari_edit_check_unpredicted(ashlar_edit *edit, const char *call);

/* Whether the chunks that the edit writes must be saved before they are evicted. */
static inline bool ashlari_edit_leaves_unsaved(const ashlar_edit *edit) {
    return edit->root->settings.streams && !edit->state->by_stream &&
           !(edit->state->flags & ASHLAR_EDIT_PREDICTED);
}

/* For a call that is about to handle so many chunks one by one. */
static inline ashlar_status ashlari_edit_check_size(double chunks) {
    return chunks > ASHLAR_MAX_EDIT_CHUNKS ? ASHLAR_ERROR_LIMIT : ASHLAR_OK;
}

/* For a write that has reached unknown `chunk`: fails the edit, unless it skips those. */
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

#endif
