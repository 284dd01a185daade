#include "world/edit/edit.h"

#include "base/assertion.h"
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

ashlar_status ashlari_edit_fail(ashlar_edit *edit, ashlar_status status, const char *format, ...) {
    ASHLARI_ASSERT(status != ASHLAR_OK && edit->root);
    if (edit->state->error.status == ASHLAR_OK) {
        va_list arguments;
        va_start(arguments, format);
        edit->state->error.status = status;
        (void)vsnprintf(edit->state->error.message, sizeof edit->state->error.message, format,
                        arguments);
        va_end(arguments);
    }
    return edit->state->error.status;
}

ashlar_status ashlari_edit_fail_with(ashlar_edit *edit, ashlar_status status) {
    if (status != ASHLAR_ERROR_LIMIT)
        return ashlari_edit_fail(edit, status, "%s", ashlar_status_describe(status));
    return ashlari_edit_fail(
        edit, status,
        "the edit handles more than %d chunks one by one; split it, or use a background",
        ASHLAR_MAX_EDIT_CHUNKS);
}

ashlar_status ashlari_edit_reject(ashlar_edit *edit, const char *call, const char *fault) {
    return ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "%s: %s", call, fault);
}

ashlar_status ashlari_edit_check_unpredicted(ashlar_edit *edit, const char *call) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!(edit->state->flags & ASHLAR_EDIT_PREDICTED)) return ASHLAR_OK;
    return ashlari_edit_fail(edit, ASHLAR_ERROR_STATE,
                             "%s: a predicted edit changes only loaded cells and overlays", call);
}

ashlar_status ashlari_edit_meet_unknown(ashlar_edit *edit, const int32_t chunk[3]) {
    if (edit->state->flags & ASHLAR_EDIT_SKIP_UNKNOWN) return ASHLAR_OK;
    const char *fault = ashlari_chunk_set_contains(&edit->root->source.evicted, chunk)
                            ? "is saved but not loaded; load it"
                            : "is not loaded; load it, add a background";
    return ashlari_edit_fail(edit, ASHLAR_ERROR_UNKNOWN_SPACE,
                             "chunk (%ld, %ld, %ld) %s, or edit with ASHLAR_EDIT_SKIP_UNKNOWN",
                             (long)chunk[0], (long)chunk[1], (long)chunk[2], fault);
}

static ashlar_status refuse_if_kept(void *edit, const ashlar_box *places, ashlari_slot kept) {
    (void)places;
    if (kept == ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_edit_fail(edit, ASHLAR_ERROR_STATE,
                             "the edit changes a chunk or overlay under a prediction, and would be "
                             "taken back with it; undo the predictions first, or predict it too");
}

ashlar_status ashlari_edit_check_apart(ashlar_edit *edit, const ashlari_tree *confirmed,
                                       const ashlar_box *places) {
    if (edit->state->flags & ASHLAR_EDIT_PREDICTED) return ASHLAR_OK;
    return ashlari_tree_visit(confirmed, places, refuse_if_kept, edit);
}

ashlar_status ashlari_edit_check_overlay_unpredicted(ashlar_edit *edit, ashlar_overlay_id id) {
    int32_t place[3];
    ashlari_overlay_key(id, place);
    const ashlar_box single = ashlari_box_at(place);
    const ashlari_tree *confirmed = &edit->root->predictions.overlays;
    return confirmed->top ? ashlari_edit_check_apart(edit, confirmed, &single) : ASHLAR_OK;
}
