/* The public list of differences between two snapshots. */
#include "base/array.h"
#include "base/error.h"
#include "grid/snapshot/root.h"

struct ashlar_diff {
    ashlari_array changes;
};

static ashlar_status add_chunk_change(void *changes, const ashlar_box *chunks, ashlari_view before,
                                      ashlari_view after) {
    ashlar_change change = {*chunks, ASHLAR_CHANGE_EDITED, 0};
    if (before == ASHLARI_UNKNOWN_TILE) change.kind = ASHLAR_CHANGE_LOADED;
    if (after == ASHLARI_UNKNOWN_TILE) change.kind = ASHLAR_CHANGE_UNLOADED;
    return ashlari_array_push(changes, &change);
}

static ashlar_status add_derived_change(void *changes, const ashlar_box *chunks,
                                        ashlari_slot before, ashlari_slot after) {
    ashlar_change change = {*chunks, ASHLAR_CHANGE_REPLACED, 0};
    if (before == ASHLARI_ABSENT) change.kind = ASHLAR_CHANGE_ADDED;
    if (after == ASHLARI_ABSENT) change.kind = ASHLAR_CHANGE_REMOVED;
    return ashlari_array_push(changes, &change);
}

static const ashlari_tree *tree_of(const ashlar_snapshot *root, ashlar_subject subject) {
    switch (subject) {
    case ASHLAR_SUBJECT_MESHES:
        return &root->derived[ASHLARI_MESHES].results;
    case ASHLAR_SUBJECT_COLLIDERS:
        return &root->derived[ASHLARI_COLLIDERS].results;
    case ASHLAR_SUBJECT_SAFETY_OVERLAYS:
        return &root->derived[ASHLARI_COLLIDERS].safety;
    case ASHLAR_SUBJECT_LIGHT:
        return &root->derived[ASHLARI_LIGHT].results;
    default:
        return &root->overlays.by_chunk;
    }
}

static ashlar_status list_changes(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                  ashlar_subject subject, ashlari_array *changes) {
    if (subject != ASHLAR_SUBJECT_CHUNKS) {
        return ashlari_tree_diff(tree_of(before, subject), tree_of(after, subject),
                                 add_derived_change, changes);
    }
    ASHLARI_TRY(
        ashlari_grid_diff_entries(&before->source, &after->source, add_chunk_change, changes));
    return ashlari_grid_diff_backgrounds(&before->source, &after->source, add_chunk_change,
                                         changes);
}

ashlar_status ashlar_diff_create(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                 ashlar_subject subject, ashlar_diff **out_diff) {
    if (out_diff) *out_diff = NULL;
    if (!after || !out_diff || subject > ASHLAR_SUBJECT_LIGHT ||
        (before && before->object.heap != after->object.heap)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_diff *diff = ashlari_allocate(after->object.heap, sizeof *diff);
    if (!diff) return ASHLAR_ERROR_MEMORY;
    diff->changes = ashlari_array_make(after->object.heap, sizeof(ashlar_change));

    const ashlar_snapshot nothing = {0};
    const ashlar_status status =
        list_changes(before ? before : &nothing, after, subject, &diff->changes);
    if (status == ASHLAR_OK) {
        *out_diff = diff;
    } else {
        ashlar_diff_destroy(diff);
    }
    return status;
}

void ashlar_diff_destroy(ashlar_diff *diff) {
    if (!diff) return;
    ashlari_array_clear(&diff->changes);
    ashlari_free(diff->changes.heap, diff, sizeof *diff);
}

ashlar_status ashlar_diff_get_changes(const ashlar_diff *diff, const ashlar_change **out_changes,
                                      size_t *out_count) {
    if (out_changes) *out_changes = diff ? diff->changes.items : NULL;
    if (out_count) *out_count = diff && out_changes ? diff->changes.count : 0;
    return diff && out_changes && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
