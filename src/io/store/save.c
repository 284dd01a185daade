/* One save: a pack, a manifest, and the rename that commits both. */
#include "base/error.h"
#include "base/sized.h"
#include "io/store/pack.h"

typedef struct save {
    const ashlar_snapshot *snapshot;
    ashlari_grid source; /* The snapshot's, without its predictions. */
    const ashlari_edited *edited;
    ashlar_save_options options;
} save;

/* Keeps the blob that is there if it has these bytes, so that its address tells of a change. */
static ashlar_status replace_blob(ashlari_heap *heap, ashlari_blob **blob, const void *bytes,
                                  size_t size) {
    const ashlari_blob *old = *blob;
    if (old && old->size == size && memcmp(old->bytes, bytes, size) == 0) return ASHLAR_OK;
    *blob = size ? ashlari_blob_create(heap, bytes, size) : NULL;
    ashlari_release(old);
    return size && !*blob ? ASHLAR_ERROR_MEMORY : ASHLAR_OK;
}

static ashlar_status add_state(const ashlar_store *store, ashlari_catalog *catalog,
                               const save *what) {
    const ashlari_array *state = &store->codec->record.bytes;
    ASHLARI_TRY(ashlari_codec_put_state(store->codec, what->snapshot, false));
    ASHLARI_TRY(replace_blob(store->heap, &catalog->state, state->items, state->count));
    if (!what->options.game_bytes) return ASHLAR_OK;
    return replace_blob(store->heap, &catalog->game_bytes, what->options.game_bytes,
                        what->options.game_byte_count);
}

/* Does all that has no effect on the folder yet. */
static ashlar_status stage(ashlari_packer *packer, const save *what, bool may_reclaim,
                           bool *out_differs) {
    ashlar_store *store = packer->store;
    ashlari_catalog *catalog = packer->catalog;
    ASHLARI_TRY(
        ashlari_packer_add_changes(packer, &what->source, &what->snapshot->deleted, what->edited));
    if (may_reclaim) ASHLARI_TRY(ashlari_packer_reclaim(packer));
    ASHLARI_TRY(ashlari_packer_finish(packer));
    ASHLARI_TRY(ashlari_store_note(packer->error, add_state(store, catalog, what)));
    *out_differs = packer->pack || store->may_differ || catalog->state != store->catalog->state ||
                   catalog->game_bytes != store->catalog->game_bytes;
    if (*out_differs) {
        catalog->save_count++;
        ASHLARI_TRY(ashlari_store_stage_manifest(store, catalog, packer->error));
    }
    /* The world is told before the commit, since one that fails may still reach the disk. */
    return ashlari_store_note(packer->error,
                              ashlari_ledger_post(what->snapshot->ledger, &packer->saved,
                                                  what->snapshot->version, !what->edited));
}

static ashlar_status commit(ashlar_store *store, const ashlari_catalog *catalog,
                            ashlar_error *error) {
    ASHLARI_TRY(ashlari_store_commit_manifest(store, error));
    ashlari_retain(catalog);
    ashlari_store_publish(store, catalog);
    ashlari_store_sweep(store);
    return ASHLAR_OK;
}

/* Reclaiming takes memory and room on the disk. That must not keep edits from being saved,
 * so a failure after it has begun is tried again without. */
static ashlar_status write_save(ashlar_store *store, const save *what, ashlar_error *error) {
    for (bool may_reclaim = true;; may_reclaim = false) {
        ashlari_packer packer;
        bool differs = false;
        ashlar_status status = ashlari_packer_begin(&packer, store, error);
        if (status == ASHLAR_OK) status = stage(&packer, what, may_reclaim, &differs);
        const bool staged = status == ASHLAR_OK;
        if (staged && differs) status = commit(store, packer.catalog, error);
        ashlari_packer_end(&packer, staged);
        if (staged || !packer.reclaims) return status;
        store->lacks_room |= status == ASHLAR_ERROR_DISK_FULL;
    }
}

static ashlar_status keep_if_unknown(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    ashlar_store *store = user;
    if (slot != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_tree_fill(&store->base.tree, store->heap, chunks, slot);
}

/* What is missing from the base, for lack of memory, is only looked at again by the next save. */
static void renew_base(ashlar_store *store, const save *what) {
    ashlari_store_keep_sets(store, what->snapshot);
    if (what->edited && !what->edited->has_unloads) return;
    ashlari_tree_clear(&store->base.tree);
    if (what->snapshot->settings.streams) {
        const ashlar_box all = ashlari_all_chunks();
        (void)ashlari_tree_visit(&what->source.tree, &all, keep_if_unknown, store);
    } else {
        store->base.tree = ashlari_tree_copy(&what->source.tree);
    }
}

ashlar_status ashlari_check_all_loaded(const ashlar_snapshot *snapshot, ashlar_error *error) {
    /* A save that the snapshot has not heard of may hold a chunk that was then unloaded. */
    const ashlari_ledger *ledger = snapshot->ledger;
    const bool may_lack_some =
        (uint64_t)ashlari_atomic_load(&ledger->posted) > snapshot->receipts_collected &&
        (uint64_t)ashlari_atomic_load(&ledger->last_version) < snapshot->last_discard;
    if (!snapshot->source.evicted.blocks.top && !may_lack_some) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE,
                        "a new save would lack the chunks that are saved but not loaded; save "
                        "through the store that has them, or load them first");
}

static ashlar_status save_in_turn(ashlar_store *store, save *what, ashlar_error *error) {
    const ashlar_snapshot *snapshot = what->snapshot;
    if (snapshot->version < store->least_version) {
        return ashlari_fail(error, ASHLAR_ERROR_STATE,
                            "the snapshot is older than the last that was saved or opened");
    }
    if (store->flags & ASHLAR_STORE_REPLACE && !store->catalog->state)
        ASHLARI_TRY(ashlari_check_all_loaded(snapshot, error));
    what->source = ashlari_grid_copy(&snapshot->source);
    ashlar_status status =
        ashlari_store_note(error, ashlari_predictions_hide_chunks(&snapshot->predictions,
                                                                  store->heap, &what->source.tree));
    if (status == ASHLAR_OK) status = write_save(store, what, error);
    if (status == ASHLAR_OK) {
        store->least_version = snapshot->version;
        renew_base(store, what);
    }
    ashlari_grid_clear(&what->source);
    return status;
}

ashlar_status ashlari_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                 const ashlari_edited *edited, const ashlar_save_options *options,
                                 ashlar_error *error) {
    save what = {.snapshot = snapshot, .edited = edited};
    if (snapshot->object.heap != ashlari_store_world_heap(store))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the store is another world's");
    ASHLARI_TRY(ashlari_store_read_save_options(options, &what.options, error));
    if (store->flags & ASHLAR_STORE_READ_ONLY)
        return ashlari_fail(error, ASHLAR_ERROR_STATE, "the store is open for reading only");
    if (ashlari_atomic_exchange(&store->saving, 1))
        return ashlari_fail(error, ASHLAR_ERROR_BUSY, "another save is running");
    const ashlar_status status = save_in_turn(store, &what, error);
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
    return ashlari_store_conclude(ashlari_store_save(store, snapshot, NULL, options, &cause),
                                  &cause, error);
}
