/* The transaction: beginning, failing, committing. */
#include "base/error.h"
#include "base/sized.h"
#include "world/draft.h"
#include "world/invalidate.h"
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
        chosen.flags & ~(uint32_t)ASHLAR_EDIT_SKIP_UNKNOWN || !out_edit) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_edit *edit = &world->edit;
    if (edit->root) return ASHLAR_ERROR_STATE;
    edit->world = world;
    edit->root = ashlari_root_fork(world->root);
    edit->flags = chosen.flags;
    edit->error.status = ASHLAR_OK;
    edit->unloads = false;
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
    ASHLARI_TRY(ashlari_tree_trim(&root->grid.tree, world->heap));
    if (root->rules != world->root->rules)
        ASHLARI_TRY(ashlari_rules_finish(root->rules, &edit->error));
    root->version = ashlari_world_next_version(world);
    ASHLARI_TRY(ashlari_invalidate(world, root, out_changes));
    return edit->unloads || !ashlari_heap_is_full(world->heap) ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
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
    if (edit->error.status == ASHLAR_OK) ashlari_edit_note(edit, complete_root(edit, &changes));
    if (edit->error.status != ASHLAR_OK) {
        if (error) *error = edit->error;
        ashlar_edit_cancel(edit);
        return edit->error.status;
    }
    ashlar_world *world = edit->world;
    if (changes.any) {
        ashlari_retain(edit->root);
        ashlari_world_publish(world, edit->root);
        world->dirty_count += changes.newly_dirty;
    }
    ashlar_edit_cancel(edit);
    result.version = world->root->version;
    if (!ashlari_box_is_empty(&changes.cells)) result.changed_cells = changes.cells;
    ashlari_write_sized(out_result, &result, sizeof result);
    return ashlari_report(error, ASHLAR_OK);
}
