/* An open store: error reporting, publishing catalogs, closing, and queries about the store. */
#include "io/store/store.h"

#include "base/error.h"
#include "base/sized.h"

#include <stdarg.h>
#include <stdio.h>

ashlar_status ashlari_store_report(ashlar_error *error, ashlar_status status) {
    return status == ASHLAR_OK ? status : ashlari_report(error, status);
}

ashlar_status ashlari_store_add_context(ashlar_error *error, ashlar_status status,
                                        const char *format, ...) {
    ASHLARI_ASSERT(error);
    if (status == ASHLAR_OK) return status;
    const ashlar_error cause = *error;
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    return ashlari_fail(error, status, "%s: %s", context, cause.message);
}

ashlar_status ashlari_store_return(ashlar_status status, const ashlar_error *cause,
                                   ashlar_error *error) {
    if (status == ASHLARI_ERROR_BAD_BLOCK) status = ASHLAR_ERROR_IO;
    return ashlari_fail(error, status, "%s", status == ASHLAR_OK ? "" : cause->message);
}

const ashlari_catalog *ashlari_store_take_catalog(const ashlar_store *store) {
    return ashlari_shared_take(&store->published);
}

void ashlari_store_publish(ashlar_store *store, const ashlari_catalog *catalog) {
    store->catalog = catalog;
    ashlari_shared_put(&store->published, catalog);
}

void ashlari_store_set_base_sets(ashlar_store *store, const ashlar_snapshot *snapshot) {
    ASHLARI_ASSERT(!store->ledger || store->ledger == snapshot->ledger);
    if (!store->ledger) ashlari_retain(snapshot->ledger);
    store->ledger = snapshot->ledger;
    ashlari_chunk_set_clear(&store->base.evicted);
    store->base.evicted = ashlari_chunk_set_copy(&snapshot->source.evicted);
    ashlari_tree_clear(&store->deleted);
    store->deleted = ashlari_tree_copy(&snapshot->deleted);
}

void ashlar_store_close(ashlar_store *store) {
    if (!store) return;
    ashlari_store_publish(store, NULL);
    store->folder->calls->release(store->folder);
    ashlari_grid_clear(&store->base);
    ashlari_tree_clear(&store->deleted);
    if (store->serves_world) ashlari_atomic_exchange(&store->ledger->has_store, 0);
    ashlari_release(store->ledger);
    for (size_t i = 0; i < ASHLARI_SPARE_CODECS; i++)
        ashlar_codec_destroy(ashlari_pointer_of(store->spare_codecs[i].value));
    ashlar_codec_destroy(store->codec);
    ashlari_free(store->heap, store, sizeof *store);
}

ashlar_status ashlar_store_read_game_bytes(const ashlar_store *store, void *out_bytes,
                                           size_t capacity, size_t *out_size) {
    if (out_size) *out_size = 0;
    if (!store || (!out_bytes && capacity > 0) || !out_size) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_catalog *catalog = ashlari_store_take_catalog(store);
    const ashlari_blob *saved = catalog->game_bytes;
    const size_t size = saved ? (size_t)saved->size : 0;
    if (size > 0 && size <= capacity) memcpy(out_bytes, saved->bytes, size);
    ashlari_release(catalog);
    *out_size = size;
    return size <= capacity ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}

ashlar_status ashlar_store_get_info(const ashlar_store *store, ashlar_store_info *out_info) {
    if (!store || !ASHLARI_CAN_WRITE_SIZED(ashlar_store_info, out_info))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_catalog *catalog = ashlari_store_take_catalog(store);
    ashlar_store_info info = {.pack_count = (uint32_t)catalog->packs.count,
                              .save_count = catalog->save_count,
                              .written_bytes = catalog->written_bytes,
                              .damaged_chunks = store->damaged_chunks};
    for (size_t i = 0; i < catalog->packs.count; i++) {
        const ashlari_listed_pack *listed = ashlari_catalog_pack(catalog, i);
        info.pack_bytes += ashlari_pack_size(listed->pack);
        info.dead_bytes += listed->dead_bytes;
        info.lost_packs += listed->pack->lost;
    }
    ashlari_release(catalog);
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}
