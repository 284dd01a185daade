/* The transaction: beginning, failing, committing. */
#include "base/error.h"
#include "base/sized.h"
#include "world/draft.h"
#include "world/invalidate.h"
#include "world/resolve.h"
#include "world/world.h"

#include <stdarg.h>
#include <stdio.h>

ashlar_status ashlari_edit_fail(ashlar_edit *edit, ashlar_status status, const char *format, ...) {
    if (edit->error.status == ASHLAR_OK) {
        va_list arguments;
        va_start(arguments, format);
        edit->error.status = status;
        (void)vsnprintf(edit->error.message, sizeof edit->error.message, format, arguments);
        va_end(arguments);
    }
    return edit->error.status;
}

ashlar_status ashlari_edit_note(ashlar_edit *edit, ashlar_status status) {
    if (status == ASHLAR_OK) return status;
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

ashlar_status ashlari_edit_meet_unknown(ashlar_edit *edit, const int32_t chunk[3]) {
    if (edit->flags & ASHLAR_EDIT_SKIP_UNKNOWN) return ASHLAR_OK;
    return ashlari_edit_fail(edit, ASHLAR_ERROR_UNKNOWN_SPACE,
                             "chunk (%ld, %ld, %ld) is not loaded; load it, add a background, or "
                             "edit with ASHLAR_EDIT_SKIP_UNKNOWN",
                             (long)chunk[0], (long)chunk[1], (long)chunk[2]);
}

ashlar_status ashlar_edit_begin(ashlar_world *world, const ashlar_edit_options *options,
                                ashlar_edit **out_edit) {
    if (out_edit) *out_edit = NULL;
    ashlar_edit_options chosen;
    if (!world || !ASHLARI_READ_SIZED(ashlar_edit_options, &chosen, options) ||
        chosen.flags & ~(uint32_t)(ASHLAR_EDIT_SKIP_UNKNOWN | ASHLAR_EDIT_PIECEMEAL) || !out_edit) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_edit *edit = &world->edit;
    if (edit->root) return ASHLAR_ERROR_STATE;
    edit->world = world;
    edit->root = ashlari_root_fork(world->root);
    edit->flags = chosen.flags;
    edit->error.status = ASHLAR_OK;
    edit->unloads = edit->by_stream = false;
    edit->drafts_opened = 0;
    if (!edit->root) return ASHLAR_ERROR_MEMORY;
    *out_edit = edit;
    return ASHLAR_OK;
}

void ashlar_edit_cancel(ashlar_edit *edit) {
    if (!edit) return;
    ashlari_release(edit->root);
    edit->root = NULL;
}

/* Makes the edit's root fit to publish. */
static ashlar_status complete_root(ashlar_edit *edit, ashlari_invalidation *out_changes) {
    ashlar_world *world = edit->world;
    ashlar_snapshot *root = edit->root;
    ASHLARI_TRY(ashlari_drafts_seal(edit));
    ASHLARI_TRY(ashlari_tree_trim(&root->source.tree, world->heap));
    if (root->rules != world->root->rules)
        ASHLARI_TRY(ashlari_rules_finish(root->rules, &edit->error));
    ASHLARI_TRY(ashlari_resolve(world->root, root));
    root->version = ashlari_world_next_version(world);
    ASHLARI_TRY(ashlari_invalidate(world, root, edit->flags & ASHLAR_EDIT_PIECEMEAL, out_changes));
    if (world->stream && !edit->by_stream) ASHLARI_TRY(ashlari_residents_prepare(world, root));
    return edit->unloads || !ashlari_heap_is_full(world->heap) ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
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
    if (world->stream && !edit->by_stream) ashlari_residents_conclude(world, before, edit->root);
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
    if (edit->error.status == ASHLAR_OK) ashlari_edit_note(edit, publish_root(edit, &changes));
    if (edit->error.status != ASHLAR_OK) {
        if (error) *error = edit->error;
        ashlar_edit_cancel(edit);
        return edit->error.status;
    }
    ashlar_edit_cancel(edit);
    result.version = edit->world->root->version;
    if (!ashlari_box_is_empty(&changes.cells)) result.changed_cells = changes.cells;
    ashlari_write_sized(out_result, &result, sizeof result);
    return ashlari_report(error, ASHLAR_OK);
}
