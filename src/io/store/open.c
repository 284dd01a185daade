/* Opening a store in a folder: the lock, the manifest, and the indexes of the packs. */
#include "io/store/open.h"

#include "base/error.h"
#include "io/store/files.h"
#include "io/store/load.h"
#include "io/store/save.h"
#include "world/history/saved.h"
#include "world/state/world.h"
#include "world/stream/resident.h"
#include "world/transaction.h"

/* How many times a reader retries because a writer has compacted away a pack that it needed. */
enum { MAX_RESTARTS = 64 };

static ashlar_status read_pack(ashlar_store *store, ashlari_catalog *catalog,
                               const ashlari_pack_info *info, ashlari_writer *index,
                               ashlar_error *error) {
    ashlari_pack *pack = NULL;
    ASHLARI_TRY(ashlari_store_report(
        error, ashlari_catalog_add_pack(catalog, ++store->last_serial, info->number, &pack)));
    const ashlar_status status = ashlari_pack_open(pack, store->folder, info, index, error);
    if (status != ASHLAR_OK) {
        if (!ashlari_is_damage(status) || !(store->flags & ASHLAR_STORE_SKIP_DAMAGED))
            return status;
        return ashlari_store_report(error, ashlari_catalog_lose_pack(catalog, info));
    }
    ASHLARI_TRY(ashlari_index_read(catalog, &store->codec->compressor, index->bytes.items,
                                   info->index_size, error));
    if (pack->info.record_bytes != info->record_bytes)
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "its index contradicts the manifest");
    pack->info = *info;
    return ASHLAR_OK;
}

static ashlar_status read_packs(ashlar_store *store, ashlari_catalog *catalog,
                                const ashlari_manifest *manifest, ashlar_error *error) {
    ashlari_writer index = ashlari_writer_make(store->heap);
    ashlar_status status = ASHLAR_OK;
    for (size_t i = 0; i < manifest->packs.count && status == ASHLAR_OK; i++) {
        const ashlari_pack_info *info = (const ashlari_pack_info *)manifest->packs.items + i;
        const ashlari_file_name name = ashlari_pack_name(info->number);
        status = read_pack(store, catalog, info, &index, error);
        (void)ashlari_store_add_context(error, status, "%s", name.text);
    }
    ashlari_writer_clear(&index);
    return status;
}

/* Makes the store's catalog from a manifest, or an empty one for a world that is to be replaced. */
static ashlar_status build_catalog(ashlar_store *store, const ashlari_manifest *manifest,
                                   ashlar_error *error) {
    ashlari_catalog *catalog = ashlari_catalog_create(store->heap);
    if (!catalog) return ashlari_store_out_of_memory(error);
    ashlari_store_publish(store, catalog);
    store->next_pack = manifest->next_pack;
    store->manifest_dirty = manifest->needs_repair;
    if (store->flags & ASHLAR_STORE_REPLACE) return ASHLAR_OK;
    catalog->save_count = manifest->save_count;
    catalog->state = manifest->state;
    catalog->game_bytes = manifest->game_bytes;
    ashlari_retain(catalog->state);
    ashlari_retain(catalog->game_bytes);
    return read_packs(store, catalog, manifest, error);
}

/* Reads the manifest. If there is none and the flags allow that, it gives an empty one. */
static ashlar_status find_manifest(const ashlar_store *store, ashlari_manifest *out_manifest,
                                   bool *out_exists, ashlar_error *error) {
    const ashlar_status status =
        ashlari_store_read_manifest(store->folder, &store->codec->compressor, out_manifest, error);
    *out_exists = status == ASHLAR_OK;
    if (status != ASHLAR_OK && status != ASHLAR_ERROR_NOT_FOUND) return status;
    if (out_manifest->state || !(store->flags & (ASHLAR_STORE_MUST_EXIST | ASHLAR_STORE_READ_ONLY)))
        return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_NOT_FOUND, "there is no saved world");
}

static bool has_lost_packs(const ashlari_catalog *catalog) {
    for (size_t i = 0; i < catalog->packs.count; i++) {
        if (ashlari_catalog_pack(catalog, i)->pack->lost) return true;
    }
    return false;
}

/* A reader takes no lock, so a writer may remove a pack meanwhile. A missing pack counts as
 * damage only if the manifest is unchanged on the next try. */
static ashlar_status open_to_read(ashlar_store *store, ashlar_error *error) {
    ASHLARI_ASSERT(store->flags & ASHLAR_STORE_READ_ONLY);
    uint64_t tried = UINT64_MAX;
    for (int restart = 0; restart < MAX_RESTARTS; restart++) {
        ashlari_manifest manifest;
        bool exists;
        ashlar_status status = find_manifest(store, &manifest, &exists, error);
        const bool is_settled = status != ASHLAR_OK || manifest.next_pack == tried;
        tried = manifest.next_pack;
        if (status == ASHLAR_OK) status = build_catalog(store, &manifest, error);
        ashlari_manifest_clear(&manifest);
        if (is_settled || status == ASHLAR_ERROR_MEMORY) return status;
        if (status == ASHLAR_OK && !has_lost_packs(store->catalog)) return status;
    }
    return ashlari_fail(error, ASHLAR_ERROR_BUSY, "a writer saves faster than the world opens");
}

static ashlar_status take_lock(const ashlar_store *store, ashlar_error *error) {
    if (store->flags & ASHLAR_STORE_MUST_EXIST) {
        /* Look for a manifest first, to leave no lock file in a folder that is not a store. */
        ashlari_manifest manifest;
        bool exists;
        const ashlar_status status = find_manifest(store, &manifest, &exists, error);
        ashlari_manifest_clear(&manifest);
        ASHLARI_TRY(status);
    }
    return ashlari_store_add_context(
        error, store->folder->calls->lock(store->folder, "lock", error), "cannot lock the world");
}

static ashlar_status open_to_write(ashlar_store *store, bool may_load, ashlar_error *error) {
    ASHLARI_ASSERT(!(store->flags & ASHLAR_STORE_READ_ONLY));
    ASHLARI_TRY(take_lock(store, error));
    ashlari_manifest manifest;
    bool exists;
    ashlar_status status = find_manifest(store, &manifest, &exists, error);
    if (status == ASHLAR_OK && manifest.state && !may_load &&
        !(store->flags & ASHLAR_STORE_REPLACE)) {
        status = ashlari_fail(error, ASHLAR_ERROR_STATE,
                              "there is a saved world already; ASHLAR_STORE_REPLACE replaces it");
    }
    if (status == ASHLAR_OK) status = build_catalog(store, &manifest, error);
    ashlari_manifest_clear(&manifest);
    ASHLARI_TRY(status);
    if (exists) {
        /* The last writer may have ended between its rename and making that durable. */
        return ashlari_store_add_context(error,
                                         store->folder->calls->sync_names(store->folder, error),
                                         "cannot sync the folder");
    }
    ASHLARI_TRY(ashlari_store_stage_manifest(store, (ashlari_catalog *)store->catalog, error));
    return ashlari_store_commit_manifest(store, error);
}

/* Starts a new store. Chunks that the world has saved elsewhere count as unsaved again, so that
 * they are not evicted before this store has them. */
static ashlar_status start_empty(ashlar_store *store, ashlar_world *world, ashlar_error *error) {
    ASHLARI_TRY(ashlari_store_report(error, ashlari_collect_receipts(world)));
    ASHLARI_TRY(ashlari_check_all_loaded(world->root, error));
    ASHLARI_TRY(ashlari_store_report(error, ashlari_residents_mark_unsaved(world)));
    ashlari_store_set_base_sets(store, world->root);
    return ASHLAR_OK;
}

/* A flush lets a world evict what it has saved, so a second store would never see those edits. */
static ashlar_status claim_world(ashlar_store *store, const ashlar_world *world,
                                 ashlar_error *error) {
    ashlari_store_set_base_sets(store, world->root);
    store->serves_world = ashlari_atomic_replace(&world->ledger->has_store, 0, 1);
    if (store->serves_world) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_BUSY,
                        "a world that streams saves to one store at a time; close the other");
}

static ashlar_status open_in_world(ashlar_store *store, ashlar_world *world, ashlar_error *error) {
    const bool writes = !(store->flags & ASHLAR_STORE_READ_ONLY);
    if (writes && world && world->stream) ASHLARI_TRY(claim_world(store, world, error));
    ASHLARI_TRY(writes ? open_to_write(store, world != NULL, error) : open_to_read(store, error));
    if (world) {
        ASHLARI_TRY(
            (store->catalog->state ? ashlari_store_load_world : start_empty)(store, world, error));
    }
    if (writes && !(store->flags & ASHLAR_STORE_REPLACE)) ashlari_store_remove_orphans(store);
    return ASHLAR_OK;
}

ashlar_status ashlari_store_open(ashlari_folder *folder, ashlar_world *world,
                                 ashlari_heap *world_heap, const ashlar_store_options *options,
                                 ashlar_store **out_store, ashlar_error *error) {
    ASHLARI_ASSERT(!world || world->heap == world_heap);
    const ashlar_codec_options codec_options = {sizeof codec_options, options->compression_level};
    ashlar_codec *codec = NULL;
    const ashlar_status made = ashlari_codec_create(world_heap, &codec_options, &codec);
    ashlar_store *store = made == ASHLAR_OK ? ashlari_allocate(codec->heap, sizeof *store) : NULL;
    if (!store) {
        ashlar_codec_destroy(codec);
        folder->calls->release(folder);
        return ashlari_store_out_of_memory(error);
    }
    *store = (ashlar_store){
        .heap = codec->heap, .folder = folder, .codec = codec, .flags = options->flags};
    const ashlar_status status = open_in_world(store, world, error);
    if (status == ASHLAR_OK) {
        *out_store = store;
    } else {
        ashlar_store_close(store);
    }
    return status;
}
