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
    const uint32_t fill = ashlari_entry_fill(entry);
    if (fill == ASHLARI_FILL_NOTHING || fill == ASHLARI_FILL_UNKNOWN) return ASHLAR_OK;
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
    const ashlari_tree *held; /* The world's chunks, as the edit found them. */
    ashlar_edit *edit;
    ashlar_error *error;
} loading;

static ashlar_status put_tile(const loading *load, const ashlar_box *chunks, ashlari_slot tile) {
    return ashlari_store_note(load->error,
                              ashlari_tree_fill(&load->edit->root->source.tree,
                                                ashlari_edit_heap(load->edit), chunks, tile));
}

static ashlar_status install_record(loading *load, const ashlar_box *chunks, ashlari_slot entry) {
    ashlar_store *store = load->store;
    ashlar_chunk *content = NULL;
    const ashlar_status status =
        load_record(store->catalog, entry, store->codec, &content, load->error);
    if (status == ASHLAR_OK)
        return ashlari_store_note(load->error,
                                  ashlari_edit_install(load->edit, chunks->min, content));
    if (!ashlari_is_damage(status) || !(store->flags & ASHLAR_STORE_SKIP_DAMAGED)) return status;
    store->damaged_chunks++;
    return put_tile(load, chunks, ASHLARI_UNKNOWN_TILE);
}

static ashlar_status install(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    loading *load = user;
    const uint32_t fill = ashlari_entry_fill(entry);
    if (fill == ASHLARI_FILL_RECORD) return install_record(load, chunks, entry);
    if (fill == ASHLARI_FILL_NOTHING) return ASHLAR_OK;
    if (fill > ASHLAR_LAST_MATERIAL) return put_tile(load, chunks, ASHLARI_UNKNOWN_TILE);
    return put_tile(load, chunks,
                    ashlari_tile(ashlari_id_in_world(load->store->codec->numbering, fill)));
}

static ashlar_status mark_if_absent(void *load, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? put_tile(load, chunks, ASHLARI_UNKNOWN_TILE) : ASHLAR_OK;
}

static ashlar_status mark_if_saved(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const loading *load = user;
    if (ashlari_entry_fill(entry) == ASHLARI_FILL_NOTHING) return ASHLAR_OK;
    return ashlari_tree_visit(load->held, chunks, mark_if_absent, user);
}

/* Makes the saved chunks that a background answers for unknown, so that the world asks for them. */
static ashlar_status mark_saved(loading *load, const ashlari_catalog *catalog) {
    const ashlari_backgrounds *backgrounds = &load->edit->root->source.backgrounds;
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        ASHLARI_TRY(ashlari_tree_visit(&catalog->entries, &backgrounds->items[i].chunks,
                                       mark_if_saved, load));
    }
    return ASHLAR_OK;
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
    return store->streams ? mark_saved(load, catalog)
                          : ashlari_tree_visit(&catalog->entries, &all, install, load);
}

static ashlar_status begin(loading *load, ashlar_world *world) {
    const ashlar_edit_options options = {sizeof options, ASHLAR_EDIT_PIECEMEAL};
    return ashlari_store_note(load->error, ashlar_edit_begin(world, &options, &load->edit));
}

static ashlar_status end(const loading *load, ashlar_status status) {
    if (status != ASHLAR_OK) {
        ashlar_edit_cancel(load->edit);
        return status;
    }
    ASHLARI_TRY(ashlar_edit_commit(load->edit, NULL, load->error));
    load->store->backgrounds = load->edit->world->root->source.backgrounds;
    return ASHLAR_OK;
}

ashlar_status ashlari_store_load_world(ashlar_store *store, ashlar_world *world,
                                       ashlar_error *error) {
    loading load = {store, &(ashlari_tree){0}, NULL, error};
    ASHLARI_TRY(begin(&load, world));
    ASHLARI_TRY(end(&load, fill_edit(&load)));
    store->least_version = store->flushed_version = world->root->version;
    if (!store->streams) store->base = ashlari_tree_copy(&world->root->source.tree);
    return ASHLAR_OK;
}

ashlar_status ashlari_store_follow_backgrounds(ashlar_store *store, ashlar_world *world,
                                               ashlar_error *error) {
    const ashlari_grid *source = &world->root->source;
    if (ashlari_backgrounds_equal(&store->backgrounds, &source->backgrounds)) return ASHLAR_OK;
    loading load = {store, &source->tree, NULL, error};
    ASHLARI_TRY(begin(&load, world));
    const ashlari_catalog *catalog = ashlari_store_take_catalog(store);
    const ashlar_status status = mark_saved(&load, catalog);
    ashlari_release(catalog);
    return end(&load, status);
}
