/* Reading chunks: one on request, or all of them into a world. */
#include "io/store/load.h"

#include "base/error.h"
#include "io/codec/hash.h"
#include "io/codec/state_record.h"
#include "io/store/files.h"
#include "world/edit/draft.h"
#include "world/history/saved.h"
#include "world/state/world.h"
#include "world/transaction.h"

static ashlar_status add_chunk_context(const ashlari_catalog *catalog, ashlari_slot entry,
                                       const int32_t chunk[3], ashlar_status status,
                                       ashlar_error *error) {
    if (status == ASHLAR_OK) return status;
    const ashlari_file_name name =
        ashlari_pack_name(ashlari_catalog_find(catalog, entry)->pack->info.number);
    return ashlari_store_add_context(error, status, "chunk (%ld, %ld, %ld) in %s", (long)chunk[0],
                                     (long)chunk[1], (long)chunk[2], name.text);
}

static ashlar_status load_record(const ashlari_catalog *catalog, ashlari_slot entry,
                                 ashlar_codec *codec, ashlar_chunk **out_chunk,
                                 ashlar_error *error) {
    ASHLARI_ASSERT(ashlari_entry_is_record(entry));
    const ashlari_pack *pack = ashlari_catalog_find(catalog, entry)->pack;
    ashlari_pack_record *record = ashlari_pack_record_at(pack, ashlari_entry_value(entry));
    ashlari_writer *buffer = &codec->record;
    ashlari_writer_reset(buffer);
    ashlar_status status = ashlari_pack_read(pack, record->offset, record->size, buffer, error);
    if (status == ASHLAR_OK)
        status =
            ashlar_codec_decode_chunk(codec, buffer->bytes.items, record->size, out_chunk, error);
    /* Saves skip a chunk whose hash matches its record. A record that failed to load gets no
     * hash, so that it is written again. */
    const uint64_t hash =
        status == ASHLAR_OK ? ashlari_view_hash(ashlari_slot_of(*out_chunk), 0) : 0;
    ashlari_atomic_exchange(&record->hash, (int64_t)hash);
    return add_chunk_context(catalog, entry, record->chunk, status, error);
}

/* A codec serves one thread at a time, so concurrent loads take theirs from a lock-free pool. */
static ashlar_codec *borrow_codec(ashlar_store *store) {
    ashlar_codec *codec = NULL;
    for (size_t i = 0; i < ASHLARI_SPARE_CODECS && !codec; i++)
        codec = ashlari_pointer_of(ashlari_atomic_exchange(&store->spare_codecs[i], 0));
    if (!codec) (void)ashlar_codec_clone(store->codec, &codec);
    return codec;
}

static void return_codec(ashlar_store *store, ashlar_codec *codec) {
    for (size_t i = 0; i < ASHLARI_SPARE_CODECS; i++) {
        if (ashlari_atomic_replace(&store->spare_codecs[i], 0, ashlari_word_of(codec))) return;
    }
    ashlar_codec_destroy(codec);
}

static ashlar_status load_chunk(ashlar_store *store, const ashlari_catalog *catalog,
                                const int32_t chunk[3], ashlar_chunk **out_chunk,
                                ashlar_error *error) {
    const ashlari_slot entry = ashlari_tree_get(&catalog->entries, chunk);
    if (ashlari_entry_is_record(entry)) {
        ashlar_codec *codec = borrow_codec(store);
        if (!codec) return ashlari_store_out_of_memory(error);
        const ashlar_status status = load_record(catalog, entry, codec, out_chunk, error);
        return_codec(store, codec);
        return status;
    }
    const uint32_t fill = ashlari_entry_fill(entry);
    if (fill == ASHLARI_FILL_NOTHING || fill == ASHLARI_FILL_UNKNOWN) return ASHLAR_OK;
    if (fill == ASHLARI_FILL_LOST) {
        return add_chunk_context(
            catalog, entry, chunk,
            ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "that file is missing or damaged"), error);
    }
    ASHLARI_ASSERT(fill <= ASHLAR_LAST_MATERIAL);
    *out_chunk = ashlari_chunk_uniform(ashlari_store_world_heap(store),
                                       ashlari_id_in_world(store->codec->id_map, fill));
    return *out_chunk ? ASHLAR_OK : ashlari_store_out_of_memory(error);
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
    return ashlari_store_return(status, &cause, error);
}

typedef struct world_loader {
    ashlar_store *store;
    ashlar_edit *edit;
    ashlar_error *error;
} world_loader;

static ashlar_status add_to_set(const world_loader *load, ashlari_chunk_set *set,
                                const ashlar_box *chunks) {
    return ashlari_store_report(
        load->error, ashlari_chunk_set_add(set, ashlari_saved_heap(load->edit->root), chunks));
}

static ashlar_status list_if_saved(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const world_loader *load = user;
    const uint32_t fill = ashlari_entry_fill(entry);
    if (fill == ASHLARI_FILL_NOTHING || fill == ASHLARI_FILL_UNKNOWN) return ASHLAR_OK;
    return add_to_set(load, &load->edit->root->saved, chunks);
}

static ashlar_status mark_if_unknown(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const world_loader *load = user;
    if (ashlari_entry_fill(entry) != ASHLARI_FILL_UNKNOWN) return ASHLAR_OK;
    return ashlari_store_report(load->error, ashlari_edit_mark_unknown(load->edit, chunks));
}

/* A world that streams starts with all its saved chunks evicted. */
static ashlar_status evict_all(world_loader *load) {
    ashlar_snapshot *root = load->edit->root;
    root->source.evicted = ashlari_chunk_set_copy(&root->saved);
    for (uint32_t i = 0; i < root->source.backgrounds.count; i++) {
        ASHLARI_TRY(ashlari_tree_visit(&load->store->catalog->entries,
                                       &root->source.backgrounds.items[i].chunks, mark_if_unknown,
                                       load));
    }
    return ASHLAR_OK;
}

static ashlar_status install_record(const world_loader *load, const ashlar_box *chunks,
                                    ashlari_slot entry) {
    ASHLARI_ASSERT(ashlari_box_is_single(chunks));
    ashlar_store *store = load->store;
    ashlar_chunk *content = NULL;
    const ashlar_status status =
        load_record(store->catalog, entry, store->codec, &content, load->error);
    if (status == ASHLAR_OK)
        return ashlari_store_report(load->error,
                                    ashlari_edit_install(load->edit, chunks->min, content));
    if (!ashlari_is_damage(status) || !(store->flags & ASHLAR_STORE_SKIP_DAMAGED)) return status;
    store->damaged_chunks++;
    return add_to_set(load, &load->edit->root->source.evicted, chunks);
}

static ashlar_status install(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const world_loader *load = user;
    const uint32_t fill = ashlari_entry_fill(entry);
    if (fill == ASHLARI_FILL_RECORD) return install_record(load, chunks, entry);
    if (fill == ASHLARI_FILL_LOST)
        return add_to_set(load, &load->edit->root->source.evicted, chunks);
    if (fill > ASHLAR_LAST_MATERIAL) return mark_if_unknown(user, chunks, entry);
    const ashlari_slot tile = ashlari_tile(ashlari_id_in_world(load->store->codec->id_map, fill));
    return ashlari_store_report(load->error, ashlari_edit_put(load->edit, chunks, tile));
}

static ashlar_status refuse_content(void *error, const ashlar_box *chunks, ashlari_slot slot) {
    (void)chunks;
    if (!ashlari_is_content(slot)) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE,
                        "the world holds chunks; open a saved one before loading or editing any");
}

static ashlar_status fill_edit(world_loader *load) {
    const ashlar_store *store = load->store;
    const ashlari_catalog *catalog = store->catalog;
    ashlar_snapshot *root = load->edit->root;
    const ashlar_box all = ashlari_all_chunks();
    ASHLARI_TRY(ashlari_tree_visit(&root->source.tree, &all, refuse_content, load->error));
    ASHLARI_TRY(ashlari_codec_apply_state(store->codec, load->edit, catalog->state->bytes,
                                          (size_t)catalog->state->size, load->error));
    ashlari_grid_clear(&root->source);
    ashlari_chunk_set_clear(&root->saved);
    load->edit->world->last_discovery = load->edit->world->last_version;
    ASHLARI_TRY(ashlari_tree_visit(&catalog->entries, &all, list_if_saved, load));
    return root->settings.streams ? evict_all(load)
                                  : ashlari_tree_visit(&catalog->entries, &all, install, load);
}

ashlar_status ashlari_store_load_world(ashlar_store *store, ashlar_world *world,
                                       ashlar_error *error) {
    ASHLARI_ASSERT(store->catalog->state && world->heap == ashlari_store_world_heap(store));
    world_loader load = {store, NULL, error};
    ASHLARI_TRY(ashlari_store_report(
        error, ashlari_edit_begin_internal(world, ASHLAR_EDIT_PIECEMEAL, &load.edit)));
    const ashlar_status status = fill_edit(&load);
    if (status != ASHLAR_OK) {
        ashlar_edit_cancel(load.edit);
        return status;
    }
    ASHLARI_TRY(ashlar_edit_commit(load.edit, NULL, error));
    store->min_version = store->flushed_version = world->root->version;
    /* A world that streams has no content yet. */
    store->base.tree = ashlari_tree_copy(&world->root->source.tree);
    ashlari_store_set_base_sets(store, world->root);
    return ASHLAR_OK;
}
