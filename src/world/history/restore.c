/* Undo: edits that bring back what an earlier snapshot holds.
 *
 * Roots share all that they have in common, so comparing the edit's tree with the snapshot's finds
 * what to restore at the cost of the differences. These are listed first and applied afterwards,
 * because a tree must not change while it is compared. */
#include "base/array.h"
#include "base/error.h"
#include "world/edit/draft.h"
#include "world/history/history.h"
#include "world/history/predict.h"
#include "world/history/saved.h"
#include "world/state/world.h"

#include <ashlar/restore.h>

#define BAD_SNAPSHOT "the snapshot is NULL, or of another world"

typedef struct difference {
    ashlar_box chunks;
    ashlari_slot now;
    ashlari_slot then;
} difference;

typedef struct restoring {
    ashlar_edit *edit;
    const ashlar_snapshot *snapshot;
    ashlari_grid then; /* The snapshot's source, and what the history adds to it. */
    ashlar_box cells;
    ashlari_array differences;
} restoring;

typedef ashlar_status restorer(restoring *job, const difference *found);

static ashlar_status list_difference(void *user, const ashlar_box *chunks, ashlari_slot now,
                                     ashlari_slot then) {
    restoring *job = user;
    return ashlari_array_push(&job->differences, &(difference){*chunks, now, then});
}

static ashlar_status list_in_region(void *user, const ashlar_box *chunks, ashlari_view now,
                                    ashlari_view then) {
    const ashlar_box region = ashlari_chunks_of(&((const restoring *)user)->cells);
    const ashlar_box part = ashlari_box_intersection(chunks, &region);
    return ashlari_box_is_empty(&part) ? ASHLAR_OK : list_difference(user, &part, now, then);
}

static ashlar_status restore_listed(restoring *job, restorer *restore) {
    const difference *listed = job->differences.items;
    for (size_t i = 0; i < job->differences.count; i++) ASHLARI_TRY(restore(job, &listed[i]));
    job->differences.count = 0;
    return ASHLAR_OK;
}

static ashlar_status restore_part_of_chunk(ashlar_edit *edit, const ashlar_box *cells,
                                           const int32_t chunk[3], ashlari_view then) {
    ASHLARI_EACH_IN_BOX (cell, cells) {
        const uint32_t index = ashlari_cell_index(cell);
        ASHLARI_TRY(
            ashlari_draft_fill_run(edit, chunk, index, 1, ashlari_view_material(then, index)));
    }
    for (ashlar_channel channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        const ashlari_blob *old = ashlari_view_extra(then, channel);
        const ashlari_view now = ashlari_grid_view(&edit->root->source, chunk);
        if (old == ashlari_view_extra(now, channel)) continue;
        uint8_t *values;
        ASHLARI_TRY(ashlari_draft_open_channel(edit, chunk, channel, &values));
        ASHLARI_EACH_IN_BOX (cell, cells)
            values[ashlari_cell_index(cell)] = ashlari_channel_get(old, ashlari_cell_index(cell));
    }
    return ASHLAR_OK;
}

static ashlar_status restore_cells(restoring *job, const difference *found) {
    ashlar_edit *edit = job->edit;
    const int32_t *chunk = found->chunks.min;
    if (found->now == ASHLARI_UNKNOWN_TILE) return ashlari_edit_meet_unknown(edit, chunk);
    if (found->then == ASHLARI_UNKNOWN_TILE) {
        if (edit->state->flags & ASHLAR_EDIT_SKIP_UNKNOWN) return ASHLAR_OK;
        return ashlari_edit_fail(edit, ASHLAR_ERROR_UNKNOWN_SPACE,
                                 "chunk (%ld, %ld, %ld) is not loaded in the snapshot to restore",
                                 (long)chunk[0], (long)chunk[1], (long)chunk[2]);
    }
    ASHLARI_TRY(ashlari_edit_check_chunks_unpredicted(edit, &found->chunks));
    const ashlar_box whole = ashlari_cells_of(&found->chunks);
    const ashlar_box part = ashlari_box_intersection(&whole, &job->cells);
    if (ashlari_box_covers(&part, &whole))
        return ashlari_edit_put(edit, &found->chunks, found->then);
    if (ashlari_is_tile(found->now) && ashlari_is_tile(found->then))
        return ashlar_edit_fill_box(edit, &part, ashlari_view_material(found->then, 0));
    return restore_part_of_chunk(edit, &part, chunk, found->then);
}

/* Whether a saved chunk that the snapshot knows nothing of is deleted. That is right only if the
 * chunk was made since. In a streaming world it may have been generated, and the history undoes its
 * edits instead. And a snapshot from before a save was opened lacks that save's chunks. */
static bool deletes_new_chunks(const restoring *job) {
    const ashlar_world *world = job->edit->world;
    return !world->stream && job->snapshot->version > world->last_discovery;
}

static ashlar_status unload_or_delete(void *user, const ashlar_box *chunks, ashlari_slot evicted) {
    const restoring *job = user;
    return evicted == ASHLARI_MEMBER
               ? ashlari_edit_make_unknown(job->edit, &job->then.backgrounds, chunks)
               : ashlari_edit_delete(job->edit, &job->then.backgrounds, chunks);
}

static ashlar_status make_unknown(restoring *job, const ashlar_box *chunks) {
    if (!deletes_new_chunks(job))
        return ashlari_edit_make_unknown(job->edit, &job->then.backgrounds, chunks);
    return ashlari_chunk_set_visit(&job->then.evicted, chunks, unload_or_delete, job);
}

static ashlar_status restore_background(void *user, const ashlar_box *chunks, ashlari_slot tile) {
    restoring *job = user;
    if (tile == ASHLARI_UNKNOWN_TILE) return make_unknown(job, chunks);
    /* A streaming world saves only chunks with entries, so the tile becomes one. It then replaces
     * whatever the save has there. */
    return job->edit->world->stream ? ashlari_edit_put(job->edit, chunks, tile)
                                    : ashlari_edit_revert_to_background(job->edit, chunks, tile);
}

static ashlar_status restore_entry(restoring *job, const difference *found) {
    ashlar_edit *edit = job->edit;
    if (ashlari_is_content(found->then)) return ashlari_edit_put(edit, &found->chunks, found->then);
    edit->state->unloads = true;
    if (found->then == ASHLARI_UNKNOWN_TILE) return make_unknown(job, &found->chunks);
    return ashlari_backgrounds_visit(&job->then.backgrounds, &found->chunks, restore_background,
                                     job);
}

static ashlar_status restore_overlay(restoring *job, const difference *found) {
    const ashlari_overlay *now = ashlari_branch_of(found->now);
    const ashlari_overlay *then = ashlari_branch_of(found->then);
    if (!(now && ashlari_boxes_overlap(&now->cells, &job->cells)) &&
        !(then && ashlari_boxes_overlap(&then->cells, &job->cells)))
        return ASHLAR_OK;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
    if (now && then && memcmp(&now->given, &then->given, sizeof now->given) == 0) return ASHLAR_OK;
    ashlar_edit *edit = job->edit;
    const ashlar_overlay_id id = then ? then->id : now->id;
    ASHLARI_TRY(ashlari_edit_check_overlay_unpredicted(edit, id));
    if (id > edit->root->overlays.last_id) edit->root->overlays.last_id = id;
    return ashlari_overlays_put(&edit->root->overlays, ashlari_edit_heap(edit), id, then,
                                ashlari_world_next_version(edit->world));
}

static ashlar_status restore_overlays(restoring *job) {
    ASHLARI_TRY(ashlari_tree_diff(&job->edit->root->overlays.by_id, &job->snapshot->overlays.by_id,
                                  list_difference, job));
    return restore_listed(job, restore_overlay);
}

static ashlar_status restore_materials(ashlar_edit *edit, const ashlari_material_table *then) {
    if (then == edit->root->materials) return ASHLAR_OK;
    const uint32_t count = edit->root->materials->count;
    for (uint32_t id = 1; (id < count || id < then->count) && id <= ASHLAR_LAST_MATERIAL; id++) {
        ashlar_material material;
        ashlari_materials_get(then, (ashlar_material_id)id, &material);
        ASHLARI_TRY(ashlari_materials_define(&edit->root->materials, (ashlar_material_id)id,
                                             &material, ashlari_edit_up(edit),
                                             edit->world->root->materials->version + 1));
    }
    return ASHLAR_OK;
}

static void set_predictions(const ashlar_edit *edit, const ashlari_predictions *predictions) {
    ashlari_predictions *own = &edit->root->predictions;
    ashlari_tree_clear(&own->chunks);
    ashlari_tree_clear(&own->overlays);
    own->chunks = ashlari_tree_copy(&predictions->chunks);
    own->overlays = ashlari_tree_copy(&predictions->overlays);
}

static ashlar_status restore_region(restoring *job, uint32_t flags) {
    const ashlari_grid *now = &job->edit->root->source;
    ASHLARI_TRY(ashlari_drafts_compact(job->edit));
    ASHLARI_TRY(ashlari_history_rewind(job->edit, job->snapshot, false, &job->then));
    ASHLARI_TRY(ashlari_grid_diff_entries(now, &job->then, list_in_region, job));
    ASHLARI_TRY(ashlari_grid_diff_backgrounds(now, &job->then, list_in_region, job));
    ASHLARI_TRY(restore_listed(job, restore_cells));
    return flags & ASHLAR_RESTORE_OVERLAYS ? restore_overlays(job) : ASHLAR_OK;
}

static ashlar_status refuse_deleted(void *edit, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    return ashlari_edit_fail(edit, ASHLAR_ERROR_UNKNOWN_SPACE,
                             "chunk (%ld, %ld, %ld) is not loaded in the snapshot, and has been "
                             "deleted from the save since",
                             (long)chunks->min[0], (long)chunks->min[1], (long)chunks->min[2]);
}

static ashlar_status refuse_if_evicted(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const restoring *job = user;
    if (ashlari_is_content(slot)) return ASHLAR_OK;
    return ashlari_chunk_set_visit_members(&job->then.evicted, chunks, refuse_deleted, job->edit);
}

static ashlar_status check_deletion(void *user, const ashlar_box *chunks, ashlari_slot then,
                                    ashlari_slot now) {
    (void)then;
    (void)now;
    const restoring *job = user;
    return ashlari_tree_visit(&job->then.tree, chunks, refuse_if_evicted, user);
}

static ashlar_status list_unless_held(void *job, const ashlar_box *chunks, ashlari_slot then) {
    return ashlari_is_content(then) ? ASHLAR_OK
                                    : list_difference(job, chunks, ASHLARI_MEMBER, then);
}

/* A chunk that was made, saved and evicted since the snapshot is unknown on both sides, so only the
 * sets of evicted chunks tell it apart. */
static ashlar_status list_if_new(void *user, const ashlar_box *chunks, ashlari_slot now,
                                 ashlari_slot then) {
    (void)then;
    const restoring *job = user;
    if (now != ASHLARI_MEMBER) return ASHLAR_OK;
    return ashlari_tree_visit(&job->then.tree, chunks, list_unless_held, user);
}

static ashlar_status restore_unknown(restoring *job, const difference *found) {
    return make_unknown(job, &found->chunks);
}

static ashlar_status restore_chunks(restoring *job) {
    ashlar_snapshot *root = job->edit->root;
    ASHLARI_TRY(ashlari_drafts_compact(job->edit));
    ASHLARI_TRY(ashlari_history_rewind(job->edit, job->snapshot, true, &job->then));
    ASHLARI_TRY(ashlari_tree_diff(&job->snapshot->deleted, &root->deleted, check_deletion, job));
    ASHLARI_TRY(ashlari_grid_diff_slots(&root->source, &job->then, list_difference, job));
    ASHLARI_TRY(restore_listed(job, restore_entry));
    root->source.backgrounds = job->then.backgrounds;
    if (!deletes_new_chunks(job)) return ASHLAR_OK;
    ASHLARI_TRY(
        ashlari_chunk_set_diff(&root->source.evicted, &job->then.evicted, list_if_new, job));
    return restore_listed(job, restore_unknown);
}

static void restore_covers(ashlar_edit *edit, const ashlar_snapshot *snapshot) {
    ashlari_tree_clear(&edit->root->sky.covers);
    edit->root->sky.covers = ashlari_tree_copy(&snapshot->sky.covers);
    ashlari_retain(snapshot);
    ashlari_release(edit->state->restored);
    edit->state->restored = snapshot;
}

static ashlar_status restore_world(restoring *job) {
    set_predictions(job->edit, &(ashlari_predictions){0});
    ASHLARI_TRY(restore_chunks(job));
    ASHLARI_TRY(restore_materials(job->edit, job->snapshot->materials));
    ASHLARI_TRY(ashlari_edit_set_surface(job->edit, job->snapshot->settings.surface));
    job->edit->root->settings.surface_is_a_guess = job->snapshot->settings.surface_is_a_guess;
    ASHLARI_TRY(restore_overlays(job));
    set_predictions(job->edit, &job->snapshot->predictions);
    /* A client that goes back to a snapshot expects the capped delta that it expected then. */
    ashlari_retain(job->snapshot->inbox);
    ashlari_release(job->edit->root->inbox);
    job->edit->root->inbox = job->snapshot->inbox;
    /* Streaming keeps its own covers, and loads what they lack. */
    if (!job->edit->world->stream) restore_covers(job->edit, job->snapshot);
    return ASHLAR_OK;
}

static bool is_own(const ashlar_edit *edit, const ashlar_snapshot *snapshot) {
    return snapshot && snapshot->object.heap == ashlari_edit_heap(edit);
}

static restoring begin(ashlar_edit *edit, const ashlar_snapshot *snapshot,
                       const ashlar_box *cells) {
    return (restoring){edit, snapshot, ashlari_grid_copy(&snapshot->source),
                       cells ? *cells : ashlari_box_cube(-ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1),
                       ashlari_array_make(ashlari_edit_heap(edit), sizeof(difference))};
}

static ashlar_status end(restoring *job, ashlar_status status) {
    ashlari_grid_clear(&job->then);
    ashlari_array_clear(&job->differences);
    return ashlari_edit_fail_on(job->edit, status);
}

ashlar_status ashlar_edit_restore_region(ashlar_edit *edit, const ashlar_snapshot *snapshot,
                                         const ashlar_box *cells, uint32_t flags) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!is_own(edit, snapshot)) return ashlari_edit_reject(edit, __func__, BAD_SNAPSHOT);
    if (cells && !ashlari_is_cell_box(cells))
        return ashlari_edit_reject(edit, __func__, "the box is out of range, or has min > max");
    if (flags & ~(uint32_t)ASHLAR_RESTORE_OVERLAYS)
        return ashlari_edit_reject(edit, __func__, "a flag is unknown");
    restoring job = begin(edit, snapshot, cells);
    return end(&job, restore_region(&job, flags));
}

ashlar_status ashlar_edit_restore_world(ashlar_edit *edit, const ashlar_snapshot *snapshot) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!is_own(edit, snapshot)) return ashlari_edit_reject(edit, __func__, BAD_SNAPSHOT);
    restoring job = begin(edit, snapshot, NULL);
    return end(&job, restore_world(&job));
}
