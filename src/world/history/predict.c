#include "world/history/predict.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/edit/draft.h"
#include "world/history/saved.h"
#include "world/state/world.h"

#include <ashlar/delta.h>

/* A change to the source tree or to the overlays by id, and the tree of what was confirmed there.
 */
typedef struct recording {
    ashlar_edit *edit;
    ashlari_tree *confirmed;
    const ashlari_tree *earlier; /* The same, before this edit. */
    ashlari_slot replaced;
} recording;

/* Of several predictions in one place, the first replaced what was confirmed. */
static ashlar_status keep_if_first(void *user, const ashlar_box *places, ashlari_slot kept) {
    const recording *job = user;
    if (kept != ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_tree_fill(job->confirmed, ashlari_edit_heap(job->edit), places, job->replaced);
}

static ashlar_status keep_replaced(void *user, const ashlar_box *places, ashlari_slot before,
                                   ashlari_slot after) {
    (void)after;
    recording *job = user;
    ASHLARI_ASSERT(before != ASHLARI_UNKNOWN_TILE); /* A prediction loads nothing. */
    job->replaced = before == ASHLARI_ABSENT ? ASHLARI_WAS_ABSENT : before;
    return ashlari_tree_visit(job->earlier, places, keep_if_first, job);
}

ashlar_status ashlari_prediction_record(ashlar_edit *edit) {
    ASHLARI_ASSERT(edit->state->flags & ASHLAR_EDIT_PREDICTED);
    const ashlar_snapshot *before = edit->world->root;
    ashlar_snapshot *after = edit->root;
    if (before->materials != after->materials) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_STATE,
                                 "a predicted edit cannot change materials or profiles");
    }
    recording job = {edit, &after->predictions.chunks, &before->predictions.chunks, 0};
    ASHLARI_TRY(ashlari_tree_diff(&before->source.tree, &after->source.tree, keep_replaced, &job));
    job = (recording){edit, &after->predictions.overlays, &before->predictions.overlays, 0};
    return ashlari_tree_diff(&before->overlays.by_id, &after->overlays.by_id, keep_replaced, &job);
}

static ashlar_status undo_chunks(void *user, const ashlar_box *chunks, ashlari_slot confirmed) {
    ashlar_edit *edit = user;
    if (confirmed == ASHLARI_ABSENT) return ASHLAR_OK;
    if (confirmed != ASHLARI_WAS_ABSENT) return ashlari_edit_put(edit, chunks, confirmed);
    return ashlari_edit_remove_entries(edit, chunks);
}

ashlar_status ashlari_edit_undo_predicted_chunks(ashlar_edit *edit, const ashlar_box *chunks) {
    const ashlari_tree *kept = &edit->root->predictions.chunks;
    if (!kept->top) return ASHLAR_OK;
    ashlari_tree confirmed = ashlari_tree_copy(kept);
    const ashlar_status status = ashlari_tree_visit(&confirmed, chunks, undo_chunks, edit);
    ashlari_tree_clear(&confirmed);
    ASHLARI_TRY(status);
    return ashlari_edit_drop_predictions(edit, chunks);
}

static ashlar_status undo_overlay(void *user, const ashlar_box *place, ashlari_slot confirmed) {
    ashlar_edit *edit = user;
    if (confirmed == ASHLARI_ABSENT) return ASHLAR_OK;
    ashlari_overlays *overlays = &edit->root->overlays;
    const ashlari_overlay *then =
        confirmed == ASHLARI_WAS_ABSENT ? NULL : ashlari_branch_of(confirmed);
    /* Added overlays with consecutive ids may share one tile. */
    ASHLARI_EACH_IN_BOX (at, place) {
        const ashlari_overlay *now = ashlari_branch_of(ashlari_tree_get(&overlays->by_id, at));
        if (now == then) continue;
        ASHLARI_TRY(ashlari_overlays_put(overlays, ashlari_edit_heap(edit),
                                         then ? then->id : now->id, then,
                                         ashlari_world_next_version(edit->world)));
    }
    return ASHLAR_OK;
}

static ashlar_status undo_all(ashlar_edit *edit) {
    const ashlar_box all = ashlari_all_chunks();
    ashlari_tree *overlays = &edit->root->predictions.overlays;
    ASHLARI_TRY(ashlari_edit_undo_predicted_chunks(edit, &all));
    ASHLARI_TRY(ashlari_tree_visit(overlays, &all, undo_overlay, edit));
    ashlari_tree_clear(overlays);
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_undo_predictions(ashlar_edit *edit) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    return ashlari_edit_fail_on(edit, undo_all(edit));
}
