#include "world/history/history.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"
#include "world/stream/block.h"

/* Entries and their content may each take this share of the memory budget, up to the maximum. */
enum { BUDGET_SHARE = 16, MAX_BYTES = 64 << 20 };

struct ashlari_history_entry {
    ashlari_object object; /* The log has one reference, and roots have the others. */
    ashlari_history_entry *next;
    uint64_t version; /* Of the edit. */
    ashlar_box chunks;
    ashlari_slot before; /* Unknown if they were not loaded, or their content was given up. */
    bool is_cut_off;     /* It has left the log while a snapshot still pointed at it. */
};

static ashlari_history_entry *latest_of(const ashlar_snapshot *root) {
    return (ashlari_history_entry *)root->history;
}

static uint64_t bytes_of(ashlari_slot slot) {
    return ashlari_is_branch(slot) ? ashlari_content_bytes(ashlari_branch_of(slot)) : 0;
}

static ashlar_status append(ashlari_history *history, ashlar_snapshot *root,
                            const ashlar_box *chunks, ashlari_slot before) {
    ashlari_history_entry *entry = ashlari_object_create(root->object.heap, sizeof *entry, NULL);
    if (!entry) return ASHLAR_ERROR_MEMORY;
    *entry = (ashlari_history_entry){
        .object = entry->object, .version = root->version, .chunks = *chunks, .before = before};
    ashlari_slot_retain(before);
    history->entry_bytes += sizeof *entry;
    history->content_bytes += bytes_of(before);
    ASHLARI_ASSERT(!root->history || !latest_of(root)->next);
    if (root->history) latest_of(root)->next = entry;
    ashlari_release(root->history);
    ashlari_retain(entry);
    root->history = &entry->object;
    return ASHLAR_OK;
}

/* Frees an entry's content, and keeps its note of which chunks were edited. */
static void strip(ashlari_history *history, ashlari_history_entry *entry) {
    if (!ashlari_is_branch(entry->before)) return;
    ASHLARI_ASSERT(history->content_bytes >= bytes_of(entry->before));
    history->content_bytes -= bytes_of(entry->before);
    ashlari_slot_release(entry->before);
    entry->before = ASHLARI_UNKNOWN_TILE;
}

/* Returns the entry after it. */
static ashlari_history_entry *remove_entry(ashlari_history *history, ashlari_history_entry *entry) {
    ashlari_history_entry *next = entry->next;
    strip(history, entry);
    history->entry_bytes -= sizeof *entry;
    entry->next = NULL;
    entry->is_cut_off = true;
    ashlari_release(entry);
    return next;
}

ashlar_status ashlari_history_start(ashlari_history *history, ashlar_snapshot *root) {
    const ashlar_box none = ashlari_box_none();
    ASHLARI_TRY(append(history, root, &none, ASHLARI_UNKNOWN_TILE));
    history->oldest = history->stripped = latest_of(root);
    return ASHLAR_OK;
}

void ashlari_history_clear(ashlari_history *history) {
    while (history->oldest) history->oldest = remove_entry(history, history->oldest);
}

typedef struct logging {
    ashlari_stream *stream;
    ashlar_snapshot *root;
} logging;

/* Any status but success ends the walk. */
static ashlar_status stop_unless_logged(void *user, void *record) {
    (void)user;
    return ((const ashlari_resident *)record)->first_edit ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

static ashlar_status log_change(void *user, const ashlar_box *chunks, ashlari_slot before,
                                ashlari_slot after) {
    const logging *job = user;
    if (!ashlari_is_content(after) ||
        ashlari_table_visit(&job->stream->residents, chunks, stop_unless_logged, NULL) == ASHLAR_OK)
        return ASHLAR_OK;
    return append(&job->stream->history, job->root, chunks,
                  ashlari_is_content(before) ? before : ASHLARI_UNKNOWN_TILE);
}

ashlar_status ashlari_history_log(ashlar_world *world, ashlar_snapshot *after) {
    return ashlari_tree_diff(&world->root->source.tree, &after->source.tree, log_change,
                             &(logging){world->stream, after});
}

void ashlari_history_trim(ashlar_world *world) {
    ashlari_history *history = &world->stream->history;
    ashlari_history_entry *latest = latest_of(world->root);
    /* What follows the published root's entry is of a commit that failed. */
    while (latest->next) latest->next = remove_entry(history, latest->next);

    const uint64_t share = world->stream->options.memory_budget / BUDGET_SHARE;
    const uint64_t room = share < MAX_BYTES ? share : MAX_BYTES;
    while (history->oldest != latest &&
           (ashlari_is_unique(history->oldest) || history->entry_bytes > room)) {
        if (history->stripped == history->oldest) history->stripped = history->oldest->next;
        history->oldest = remove_entry(history, history->oldest);
    }
    strip(history, history->oldest);
    while (history->content_bytes > room) {
        ASHLARI_ASSERT(history->stripped != latest);
        history->stripped = history->stripped->next;
        strip(history, history->stripped);
    }
}

/* Whether no save has the edit of `entry` to `chunk`, so that unloading the chunk undoes it. */
static bool is_only_in_memory(const ashlar_edit *edit, const ashlari_history_entry *entry,
                              const int32_t chunk[3]) {
    const ashlari_resident *record = ashlari_table_find(&edit->world->stream->residents, chunk);
    return (record && record->first_edit == entry->version &&
            !ashlari_resident_save_began(record)) ||
           !ashlari_chunk_set_contains(&edit->root->saved, chunk);
}

static ashlar_status rewind_entry(ashlar_edit *edit, const ashlari_history_entry *entry,
                                  bool strict, ashlari_grid *then) {
    ASHLARI_EACH_IN_BOX (chunk, &entry->chunks) {
        /* The snapshot knows it, or an earlier entry did. */
        if (ashlari_grid_view(then, chunk) != ASHLARI_UNKNOWN_TILE) continue;
        if (entry->before != ASHLARI_UNKNOWN_TILE) {
            ASHLARI_TRY(
                ashlari_tree_set(&then->tree, ashlari_edit_heap(edit), chunk, entry->before));
        } else if (strict && !is_only_in_memory(edit, entry, chunk)) {
            return ashlari_edit_fail(edit, ASHLAR_ERROR_UNKNOWN_SPACE,
                                     "chunk (%ld, %ld, %ld) has changed since the snapshot, which "
                                     "does not hold it, and what it held before is gone",
                                     (long)chunk[0], (long)chunk[1], (long)chunk[2]);
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_history_rewind(ashlar_edit *edit, const ashlar_snapshot *snapshot,
                                     bool strict, ashlari_grid *then) {
    const ashlari_history_entry *entry = latest_of(snapshot);
    if (!entry) return ASHLAR_OK;
    if (entry->is_cut_off && strict) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_UNKNOWN_SPACE,
                                 "the snapshot is too old to restore: more chunks have been loaded "
                                 "and edited since than the memory budget lets the world remember");
    }
    while ((entry = entry->next) != NULL) ASHLARI_TRY(rewind_entry(edit, entry, strict, then));
    return ASHLAR_OK;
}
