/* An open edit: a root that is not yet published. */
#ifndef ASHLARI_WORLD_EDIT_H
#define ASHLARI_WORLD_EDIT_H

#include "grid/root.h"

#include <ashlar/edit.h>

/* Chunks that an edit keeps decoded, so that many small writes encode each only once. */
enum { ASHLARI_MAX_DRAFTS = 128 };

struct ashlar_edit {
    ashlar_world *world;
    ashlar_snapshot *root; /* NULL while no edit is open. */
    uint32_t flags;
    ashlar_error error; /* The first failure. */
    bool unloads;
    bool by_stream; /* It loads or evicts what is saved already. */
    uint64_t drafts_opened;
    int32_t drafts[ASHLARI_MAX_DRAFTS][3]; /* A ring of where the latest were opened. */
};

/* Whether a call on `edit`, which may be NULL, can go ahead. */
static inline ashlar_status ashlari_edit_check(const ashlar_edit *edit) {
    if (!edit) return ASHLAR_ERROR_ARGUMENT;
    return edit->root ? edit->error.status : ASHLAR_ERROR_STATE;
}

/* Spoils the edit, unless it is already, and returns what spoiled it. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_edit_fail(ashlar_edit *edit, ashlar_status status, const char *format, ...);

/* The same with a standard message, if `status` is a failure. */
ashlar_status ashlari_edit_note(ashlar_edit *edit, ashlar_status status);

/* Spoils the edit because an argument of the public function `call` is invalid. */
ashlar_status ashlari_edit_reject(ashlar_edit *edit, const char *call, const char *fault);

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

#endif
