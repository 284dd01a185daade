/* One save: a pack, a manifest, and the rename that commits both. */
#include "io/store/save.h"

#include "base/error.h"
#include "base/sized.h"
#include "io/codec/state_record.h"
#include "io/store/files.h"

typedef struct save_request {
    const ashlar_snapshot *snapshot;
    ashlari_grid source; /* The snapshot's, without its predictions. */
    const ashlari_edited *edited;
    ashlar_save_options options;
} save_request;

/* Keeps the old blob if its bytes are the same, so that comparing pointers detects a change. */
static ashlar_status replace_blob(ashlari_heap *heap, ashlari_blob **blob, const void *bytes,
                                  size_t size) {
    const ashlari_blob *old = *blob;
    if (old && old->size == size && memcmp(old->bytes, bytes, size) == 0) return ASHLAR_OK;
    *blob = size ? ashlari_blob_create(heap, bytes, size) : NULL;
    ashlari_release(old);
    return size && !*blob ? ASHLAR_ERROR_MEMORY : ASHLAR_OK;
}

static ashlar_status add_state(const ashlar_store *store, ashlari_catalog *catalog,
                               const save_request *request) {
    const ashlari_array *state = &store->codec->record.bytes;
    ASHLARI_TRY(ashlari_codec_put_state(store->codec, request->snapshot, false));
    ASHLARI_TRY(replace_blob(store->heap, &catalog->state, state->items, state->count));
    if (!request->options.game_bytes) return ASHLAR_OK;
    return replace_blob(store->heap, &catalog->game_bytes, request->options.game_bytes,
                        request->options.game_byte_count);
}

/* Writes the pack and the staged manifest. What the store holds does not change until the
 * commit. */
static ashlar_status stage(ashlari_pack_writer *writer, const save_request *request,
                           bool may_compact, bool *out_differs) {
    ashlar_store *store = writer->store;
    ashlari_catalog *catalog = writer->catalog;
    ASHLARI_TRY(ashlari_pack_writer_add_changes(writer, &request->source, request->snapshot,
                                                request->edited));
    if (may_compact) ASHLARI_TRY(ashlari_pack_writer_compact(writer));
    ASHLARI_TRY(ashlari_pack_writer_finish(writer));
    ASHLARI_TRY(ashlari_store_report(writer->error, add_state(store, catalog, request)));
    *out_differs = writer->pack || store->manifest_dirty ||
                   catalog->state != store->catalog->state ||
                   catalog->game_bytes != store->catalog->game_bytes;
    if (*out_differs) {
        catalog->save_count++;
        ASHLARI_TRY(ashlari_store_stage_manifest(store, catalog, writer->error));
    }
    /* The world is told before the commit, since one that fails may still reach the disk. */
    return ashlari_store_report(writer->error,
                                ashlari_ledger_post(request->snapshot->ledger, &writer->saved,
                                                    request->snapshot->version, !request->edited));
}

static ashlar_status commit(ashlar_store *store, const ashlari_catalog *catalog,
                            ashlar_error *error) {
    ASHLARI_ASSERT(catalog->save_count == store->catalog->save_count + 1);
    ASHLARI_TRY(ashlari_store_commit_manifest(store, error));
    ashlari_retain(catalog);
    ashlari_store_publish(store, catalog);
    ashlari_store_remove_orphans(store);
    return ASHLAR_OK;
}

/* Compaction needs memory and disk space, and a lack of them must not keep edits from being
 * saved. So a save that fails after compaction has begun is retried without it. */
static ashlar_status write_save(ashlar_store *store, const save_request *request,
                                ashlar_error *error) {
    for (bool may_compact = true;; may_compact = false) {
        ashlari_pack_writer writer;
        bool differs = false;
        ashlar_status status = ashlari_pack_writer_begin(&writer, store, error);
        if (status == ASHLAR_OK) status = stage(&writer, request, may_compact, &differs);
        const bool staged = status == ASHLAR_OK;
        if (staged && differs) status = commit(store, writer.catalog, error);
        ashlari_pack_writer_end(&writer, staged);
        if (staged || !writer.is_compacting) return status;
        store->disk_was_full |= status == ASHLAR_ERROR_DISK_FULL;
    }
}

static ashlar_status keep_if_unknown(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    ashlar_store *store = user;
    if (slot != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_tree_fill(&store->base.tree, store->heap, chunks, slot);
}

/* Running out of memory here is harmless: the next save examines again whatever the base lacks. */
static void update_base(ashlar_store *store, const save_request *request) {
    ashlari_store_set_base_sets(store, request->snapshot);
    if (request->edited && !request->edited->has_unloads) return;
    ashlari_tree_clear(&store->base.tree);
    if (request->snapshot->settings.streams) {
        const ashlar_box all = ashlari_all_chunks();
        (void)ashlari_tree_visit(&request->source.tree, &all, keep_if_unknown, store);
    } else {
        store->base.tree = ashlari_tree_copy(&request->source.tree);
    }
}

ashlar_status ashlari_check_all_loaded(const ashlar_snapshot *snapshot, ashlar_error *error) {
    /* A save whose receipt the snapshot has not seen may hold a chunk that has since been
     * unloaded. */
    const ashlari_ledger *ledger = snapshot->ledger;
    const bool may_lack_some =
        (uint64_t)ashlari_atomic_load(&ledger->posted) > snapshot->receipts_collected &&
        (uint64_t)ashlari_atomic_load(&ledger->last_version) < snapshot->last_discard;
    if (!snapshot->source.evicted.blocks.top && !may_lack_some) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE,
                        "a new save would lack the chunks that are saved but not loaded; save "
                        "through the store that has them, or load them first");
}

static ashlar_status save_locked(ashlar_store *store, save_request *request, ashlar_error *error) {
    ASHLARI_ASSERT(ashlari_atomic_load(&store->saving));
    const ashlar_snapshot *snapshot = request->snapshot;
    if (snapshot->version < store->min_version) {
        return ashlari_fail(error, ASHLAR_ERROR_STATE,
                            "the snapshot is older than the last that was saved or opened");
    }
    if (store->flags & ASHLAR_STORE_REPLACE && !store->catalog->state)
        ASHLARI_TRY(ashlari_check_all_loaded(snapshot, error));
    request->source = ashlari_grid_copy(&snapshot->source);
    ashlar_status status = ashlari_store_report(
        error, ashlari_predictions_hide_chunks(&snapshot->predictions, store->heap,
                                               &request->source.tree));
    if (status == ASHLAR_OK) status = write_save(store, request, error);
    if (status == ASHLAR_OK) {
        store->min_version = snapshot->version;
        update_base(store, request);
    }
    ashlari_grid_clear(&request->source);
    return status;
}

ashlar_status ashlari_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                 const ashlari_edited *edited, const ashlar_save_options *options,
                                 ashlar_error *error) {
    save_request request = {.snapshot = snapshot, .edited = edited};
    if (snapshot->object.heap != ashlari_store_world_heap(store))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the store is another world's");
    ASHLARI_TRY(ashlari_store_read_save_options(options, &request.options, error));
    if (store->flags & ASHLAR_STORE_READ_ONLY)
        return ashlari_fail(error, ASHLAR_ERROR_STATE, "the store is open for reading only");
    if (ashlari_atomic_exchange(&store->saving, 1))
        return ashlari_fail(error, ASHLAR_ERROR_BUSY, "another save is running");
    const ashlar_status status = save_locked(store, &request, error);
    ashlari_atomic_exchange(&store->saving, 0);
    return status;
}

ashlar_status ashlari_store_read_save_options(const ashlar_save_options *given,
                                              ashlar_save_options *out_options,
                                              ashlar_error *error) {
    if (!ASHLARI_READ_SIZED(ashlar_save_options, out_options, given) ||
        out_options->reserved_pointer)
        return ashlari_check_options("save", ASHLARI_SIZE_FAULT, error);
    if (!out_options->game_bytes && out_options->game_byte_count)
        return ashlari_check_options("save", "game_bytes is NULL", error);
    if (out_options->game_byte_count <= ASHLAR_MAX_GAME_BYTES) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_LIMIT, "a save has %d game bytes at most",
                        ASHLAR_MAX_GAME_BYTES);
}

ashlar_status ashlar_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                const ashlar_save_options *options, ashlar_error *error) {
    if (!store || !snapshot)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "store or snapshot is NULL");
    ashlar_error cause = {0};
    return ashlari_store_return(ashlari_store_save(store, snapshot, NULL, options, &cause), &cause,
                                error);
}
