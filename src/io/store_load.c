/* Reading chunks: one on request, or all of them into a world. */
#include "base/error.h"
#include "io/hash.h"
#include "io/store.h"
#include "world/draft.h"
#include "world/world.h"

static ashlar_status blame(const ashlari_catalog *catalog, ashlari_slot entry,
                           const int32_t chunk[3], ashlar_status status, ashlar_error *error) {
    if (status == ASHLAR_OK) return status;
    const ashlari_file_name name =
        ashlari_pack_name(ashlari_catalog_find(catalog, entry)->pack->facts.number);
    return ashlari_store_explain(error, status, "chunk (%ld, %ld, %ld) in %s", (long)chunk[0],
                                 (long)chunk[1], (long)chunk[2], name.text);
}

static ashlar_status load_record(const ashlari_catalog *catalog, ashlari_slot entry,
                                 ashlar_codec *codec, ashlar_chunk **out_chunk,
                                 ashlar_error *error) {
    const ashlari_pack *pack = ashlari_catalog_find(catalog, entry)->pack;
    ashlari_pack_record *record = ashlari_pack_record_at(pack, ashlari_entry_value(entry));
    ashlari_writer *buffer = &codec->record;
    ashlari_writer_reset(buffer);
    ashlar_status status = ashlari_pack_read(pack, record->offset, record->size, buffer, error);
    if (status == ASHLAR_OK)
        status =
            ashlar_codec_decode_chunk(codec, buffer->bytes.items, record->size, out_chunk, error);
    /* A record that failed must not pass for a copy of anything that is saved later. */
    const uint64_t hash = status == ASHLAR_OK ? ashlari_view_hash(ashlari_slot_of(*out_chunk)) : 0;
    ashlari_atomic_exchange(&record->hash, (int64_t)hash);
    return blame(catalog, entry, record->chunk, status, error);
}

static ashlar_codec *borrow_codec(ashlar_store *store) {
    ashlari_spin_lock(&store->lock);
    ashlar_codec *codec = store->spare_count ? store->spare_codecs[--store->spare_count] : NULL;
    ashlari_spin_unlock(&store->lock);
    if (!codec) (void)ashlar_codec_clone(store->codec, &codec);
    return codec;
}

static void return_codec(ashlar_store *store, ashlar_codec *codec) {
    ashlari_spin_lock(&store->lock);
    const bool kept = store->spare_count < ASHLARI_SPARE_CODECS;
    if (kept) store->spare_codecs[store->spare_count++] = codec;
    ashlari_spin_unlock(&store->lock);
    if (!kept) ashlar_codec_destroy(codec);
}

static ashlar_status load_chunk(ashlar_store *store, const ashlari_catalog *catalog,
                                const int32_t chunk[3], ashlar_chunk **out_chunk,
                                ashlar_error *error) {
    const ashlari_slot entry = ashlari_tree_get(&catalog->entries, chunk);
    if (ashlari_entry_is_record(entry)) {
        ashlar_codec *codec = borrow_codec(store);
        if (!codec) return ashlari_store_lack_memory(error);
        const ashlar_status status = load_record(catalog, entry, codec, out_chunk, error);
        return_codec(store, codec);
        return status;
    }
    const uint32_t fill = ashlari_entry_value(entry);
    if (entry == ASHLARI_ABSENT || fill == ASHLARI_FILL_UNKNOWN) return ASHLAR_OK;
    if (fill == ASHLARI_FILL_LOST) {
        return blame(catalog, entry, chunk,
                     ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "that file is missing or damaged"),
                     error);
    }
    *out_chunk = ashlari_chunk_uniform(ashlari_store_world_heap(store),
                                       ashlari_id_in_world(store->codec->numbering, fill));
    return *out_chunk ? ASHLAR_OK : ashlari_store_lack_memory(error);
}

ashlar_status ashlar_store_load_chunk(ashlar_store *store, const int32_t chunk[3],
                                      ashlar_chunk **out_chunk, ashlar_error *error) {
    if (out_chunk) *out_chunk = NULL;
    if (!store || !ashlari_is_chunk(chunk) || !out_chunk)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "an argument is NULL, or the chunk is out of range");
    const ashlari_catalog *catalog = ashlari_store_take_catalog(store);
    ashlar_error cause = {0};
    const ashlar_status status = load_chunk(store, catalog, chunk, out_chunk, &cause);
    ashlari_release(catalog);
    return ashlari_store_conclude(status, &cause, error);
}

typedef struct loading {
    ashlar_store *store;
    ashlar_edit *edit;
    ashlar_error *error;
} loading;

/* Keeps a background from answering for an entry. */
static ashlar_status leave_unknown(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const loading *load = user;
    if (entry == ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_store_note(load->error, ashlar_edit_unload(load->edit, chunks));
}

static ashlar_status install_record(loading *load, const ashlar_box *chunks, ashlari_slot entry) {
    ashlar_store *store = load->store;
    ashlar_chunk *content = NULL;
    const ashlar_status status =
        load_record(store->catalog, entry, store->codec, &content, load->error);
    if (status == ASHLAR_OK)
        return ashlari_store_note(load->error,
                                  ashlari_edit_install(load->edit, chunks->min, content));
    const bool is_damage = status == ASHLAR_ERROR_CORRUPT || status == ASHLAR_ERROR_IO;
    if (!is_damage || !(store->flags & ASHLAR_STORE_SKIP_DAMAGED)) return status;
    store->damaged_chunks++;
    return leave_unknown(load, chunks, entry);
}

static ashlar_status install(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    loading *load = user;
    if (ashlari_entry_is_record(entry)) return install_record(load, chunks, entry);
    const uint32_t fill = ashlari_entry_value(entry);
    if (entry == ASHLARI_ABSENT || fill >= ASHLARI_FILL_UNKNOWN)
        return leave_unknown(load, chunks, entry);
    const ashlari_slot tile =
        ashlari_tile(ashlari_id_in_world(load->store->codec->numbering, fill));
    return ashlari_store_note(load->error,
                              ashlari_tree_fill(&load->edit->root->source.tree,
                                                ashlari_edit_heap(load->edit), chunks, tile));
}

static ashlar_status refuse_content(void *error, const ashlar_box *chunks, ashlari_slot slot) {
    (void)chunks;
    if (slot == ASHLARI_ABSENT || slot == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE,
                        "the world holds chunks; open a saved one before loading or editing any");
}

static ashlar_status fill_edit(loading *load) {
    const ashlar_store *store = load->store;
    const ashlari_catalog *catalog = store->catalog;
    ashlari_grid *source = &load->edit->root->source;
    const ashlar_box all = ashlari_all_chunks();
    ASHLARI_TRY(ashlari_tree_visit(&source->tree, &all, refuse_content, load->error));
    ashlari_tree_clear(&source->tree);
    ASHLARI_TRY(ashlari_codec_apply_state(store->codec, load->edit, catalog->state->bytes,
                                          (size_t)catalog->state->size, load->error));
    if (!store->streams) return ashlari_tree_visit(&catalog->entries, &all, install, load);
    for (uint32_t i = 0; i < source->backgrounds.count; i++) {
        ASHLARI_TRY(ashlari_tree_visit(&catalog->entries, &source->backgrounds.items[i].chunks,
                                       leave_unknown, load));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_store_load_world(ashlar_store *store, ashlar_world *world,
                                       ashlar_error *error) {
    loading load = {store, NULL, error};
    const ashlar_edit_options options = {sizeof options, ASHLAR_EDIT_PIECEMEAL};
    ASHLARI_TRY(ashlari_store_note(error, ashlar_edit_begin(world, &options, &load.edit)));
    const ashlar_status status = fill_edit(&load);
    if (status != ASHLAR_OK) {
        ashlar_edit_cancel(load.edit);
        return status;
    }
    load.edit->unloads = false; /* It frees nothing, so the budget's reserve is not for it. */
    ASHLARI_TRY(ashlar_edit_commit(load.edit, NULL, error));
    store->least_version = world->root->version;
    if (!store->streams) store->base = ashlari_tree_copy(&world->root->source.tree);
    return ASHLAR_OK;
}
