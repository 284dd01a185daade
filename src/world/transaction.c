#include "world/transaction.h"

#include "base/assertion.h"
#include "base/error.h"
#include "base/sized.h"
#include "grid/sky/update.h"
#include "world/dirty/invalidate.h"
#include "world/edit/draft.h"
#include "world/history/history.h"
#include "world/history/predict.h"
#include "world/history/saved.h"
#include "world/jobs/schedule.h"
#include "world/resolve.h"
#include "world/state/world.h"
#include "world/stream/resident.h"

static ashlar_status open_edit(ashlar_world *world, uint32_t flags, ashlar_edit *edit) {
    ASHLARI_ASSERT(!world->edits.open);
    ashlari_edit_state *state = &world->edits.state;
    *edit = (ashlar_edit){world, ashlari_root_fork(world->root), state};
    if (!edit->root) return ASHLAR_ERROR_MEMORY;
    state->flags = flags;
    state->error.status = ASHLAR_OK;
    state->unloads = state->by_stream = state->remembers_unloads = state->loads_piecemeal = false;
    state->drafts = (ashlari_drafts){.chunks = ashlari_array_make(world->heap, sizeof(int32_t[3]))};
    world->edits.open = edit;
    return ASHLAR_OK;
}

ashlar_status ashlari_collect_receipts(ashlar_world *world) {
    ASHLARI_TRY(ashlari_world_check_writable(world));
    ashlari_ledger *ledger = world->root->ledger;
    ashlari_receipt *latest = ashlari_ledger_peek(ledger);
    if (!latest) return ASHLAR_OK;
    ashlar_edit *edit = &world->edits.internal;
    ASHLARI_TRY(open_edit(world, ASHLAR_EDIT_PIECEMEAL, edit));
    edit->state->unloads = true; /* A full world must get past this to be emptied. */
    (void)ashlari_edit_fail_on(edit, ashlari_saved_adopt(edit, latest));
    ASHLARI_TRY(ashlar_edit_commit(edit, NULL, NULL));
    ashlari_ledger_drop(ledger, latest);
    return ASHLAR_OK;
}

ashlar_status ashlari_edit_begin_internal(ashlar_world *world, uint32_t flags,
                                          ashlar_edit **out_edit) {
    ASHLARI_TRY(ashlari_collect_receipts(world));
    ASHLARI_TRY(open_edit(world, flags, &world->edits.internal));
    *out_edit = &world->edits.internal;
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_begin(ashlar_world *world, const ashlar_edit_options *options,
                                ashlar_edit **out_edit) {
    const uint32_t known_flags = ASHLAR_EDIT_SKIP_UNKNOWN | ASHLAR_EDIT_PIECEMEAL |
                                 ASHLAR_EDIT_IGNORE_SAVED | ASHLAR_EDIT_PREDICTED |
                                 ASHLAR_EDIT_TICK;
    if (out_edit) *out_edit = NULL;
    ashlar_edit_options chosen;
    if (!world || !ASHLARI_READ_SIZED(ashlar_edit_options, &chosen, options) ||
        chosen.flags & ~known_flags || !out_edit) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ASHLARI_TRY(ashlari_collect_receipts(world));
    ashlari_edits *edits = &world->edits;
    ASHLARI_TRY(open_edit(world, chosen.flags, &edits->handles[edits->next]));
    edits->next = (edits->next + 1) % ASHLARI_EDIT_HANDLES;
    *out_edit = edits->open;
    return ASHLAR_OK;
}

void ashlar_edit_cancel(ashlar_edit *edit) {
    if (!edit || !edit->root) return;
    ASHLARI_ASSERT(edit->world->edits.open == edit);
    ashlari_array_clear(&edit->state->drafts.chunks);
    ashlari_release(edit->state->restored);
    edit->state->restored = NULL;
    ashlari_release(edit->root);
    edit->root = NULL;
    edit->world->edits.open = NULL;
}

/* Runs every step of a commit that can fail. */
static ashlar_status complete_root(ashlar_edit *edit, ashlari_invalidation *out_changes) {
    ashlar_world *world = edit->world;
    ashlar_snapshot *root = edit->root;
    ASHLARI_ASSERT(world->edits.open == edit && ashlari_is_unique(root));
    ASHLARI_TRY(ashlari_drafts_compact(edit));
    ASHLARI_TRY(ashlari_tree_trim(&root->source.tree, world->heap));
    if (root->materials != world->root->materials)
        ASHLARI_TRY(ashlari_materials_finish(root->materials, &edit->state->error));
    const bool makes_records = world->stream && !edit->state->by_stream;
    if (makes_records) ASHLARI_TRY(ashlari_residents_check_limit(world, root));
    if (edit->state->flags & ASHLAR_EDIT_PREDICTED) ASHLARI_TRY(ashlari_prediction_record(edit));
    ASHLARI_TRY(ashlari_saved_update(edit));
    ASHLARI_TRY(ashlari_resolve(world->root, root));
    if (root->settings.has_light)
        ASHLARI_TRY(ashlari_sky_update(world->root, root, edit->state->restored,
                                       edit->state->remembers_unloads));
    root->version = ashlari_world_next_version(world);
    ASHLARI_TRY(ashlari_invalidate(world, root, edit->state->flags, out_changes));
    if (makes_records) {
        ASHLARI_TRY(ashlari_residents_prepare(world, root));
        ASHLARI_TRY(ashlari_history_log(world, root));
    }
    /* The last eighth of the budget is only for edits that free memory. */
    return edit->state->unloads || !ashlari_heap_is_full(world->heap) ? ASHLAR_OK
                                                                      : ASHLAR_ERROR_MEMORY;
}

/* Publishes the edit's root, or leaves the world as it was. */
static ashlar_status publish_root(ashlar_edit *edit, ashlari_invalidation *out_changes) {
    ashlar_world *world = edit->world;
    const ashlar_snapshot *before = world->root;
    const ashlar_status status = complete_root(edit, out_changes);
    ashlari_retain(before);
    if (status == ASHLAR_OK && out_changes->any) {
        ashlari_retain(edit->root);
        ashlari_world_publish(world, edit->root);
        ashlari_schedule_commit(world);
    } else {
        ashlari_schedule_roll_back(&world->schedule);
    }
    if (world->stream && !edit->state->by_stream) {
        ashlari_residents_conclude(world, before, edit->root,
                                   edit->state->flags & ASHLAR_EDIT_PREDICTED);
    }
    ashlari_release(before);
    return status;
}

ashlar_status ashlar_edit_commit(ashlar_edit *edit, ashlar_edit_result *out_result,
                                 ashlar_error *error) {
    const bool writable = ASHLARI_CAN_WRITE_SIZED(ashlar_edit_result, out_result);
    ashlar_edit_result result = {.changed_cells = ashlari_box_cube(0, -1)};
    if (writable) ashlari_write_sized(out_result, &result, sizeof result);
    if (!edit)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the edit is NULL: did ashlar_edit_begin fail?");
    if (!edit->root) return ashlari_fail(error, ASHLAR_ERROR_STATE, "the edit has already ended");
    if (out_result && !writable)
        ashlari_edit_reject(edit, __func__, "the result's struct_size is wrong");

    ashlari_invalidation changes = {0};
    if (edit->state->error.status == ASHLAR_OK)
        ashlari_edit_fail_on(edit, publish_root(edit, &changes));
    ashlar_edit_cancel(edit);
    if (edit->world->stream) ashlari_history_trim(edit->world);
    if (edit->state->error.status != ASHLAR_OK) {
        if (error) *error = edit->state->error;
        return edit->state->error.status;
    }
    result.version = edit->world->root->version;
    if (!ashlari_box_is_empty(&changes.cells)) result.changed_cells = changes.cells;
    ashlari_write_sized(out_result, &result, sizeof result);
    return ashlari_report(error, ASHLAR_OK);
}
