#include "io/store/pack.h"

#include "base/error.h"

enum {
    WRITE_SIZE = 1 << 16,
    /* From this size on, a pack is rewritten only once it is half dead. */
    SETTLED_BYTES = 1 << 25,
    LEAST_WEIGHT = 256 /* Of a new pack, whose index is not counted yet. */
};

ashlar_status ashlari_packer_begin(ashlari_packer *packer, ashlar_store *store,
                                   ashlar_error *error) {
    *packer = (ashlari_packer){.store = store,
                               .catalog = ashlari_catalog_fork(store->catalog),
                               .pending = ashlari_writer_make(store->heap),
                               .error = error};
    if (!packer->catalog) return ashlari_store_lack_memory(error);
    return ashlari_store_note(error,
                              ashlari_catalog_add_pack(packer->catalog, store->last_serial + 1,
                                                       store->next_pack, &packer->pack));
}

static ashlar_status explain(const ashlari_packer *packer, ashlar_status status) {
    if (status == ASHLAR_OK) return status;
    const ashlari_file_name name = ashlari_pack_name(packer->pack->facts.number);
    return ashlari_store_explain(packer->error, status, "cannot write %s", name.text);
}

static ashlar_status append_pending(ashlari_packer *packer) {
    ashlari_pack *pack = packer->pack;
    ashlari_folder *folder = packer->store->folder;
    if (!pack->folder) {
        /* A number is never used twice, since a save that failed may have reached the disk. */
        const ashlari_file_name name = ashlari_pack_name(packer->store->next_pack++);
        packer->store->last_serial++;
        pack->folder = folder;
        ASHLARI_TRY(
            explain(packer, folder->calls->create(folder, name.text, &pack->file, packer->error)));
    }
    const ashlari_array *bytes = &packer->pending.bytes;
    if (bytes->count == 0) return ASHLAR_OK;
    return explain(packer, folder->calls->append(folder, pack->file, bytes->items, bytes->count,
                                                 packer->error));
}

ashlar_status ashlari_packer_add_record(ashlari_packer *packer, const int32_t chunk[3], size_t size,
                                        uint64_t hash) {
    ASHLARI_TRY(ashlari_store_note(packer->error, packer->pending.status));
    ASHLARI_TRY(ashlari_store_note(
        packer->error, ashlari_catalog_add_record(packer->catalog, chunk, (uint32_t)size, hash)));
    if (packer->pending.bytes.count < WRITE_SIZE) return ASHLAR_OK;
    ASHLARI_TRY(append_pending(packer));
    ashlari_writer_reset(&packer->pending);
    return ASHLAR_OK;
}

/* Records move as they are, so a damaged one stays as damaged and no more. One that cannot be
 * read ends the copy, which is no failure of the save: the rest stay where they are. */
static ashlar_status copy_records(ashlari_packer *packer, ashlari_pack *from, bool *out_all) {
    *out_all = false;
    for (size_t i = 0; i < from->records.count; i++) {
        const ashlari_pack_record *record = ashlari_pack_record_at(from, i);
        if (ashlari_tree_get(&packer->catalog->entries, record->chunk) !=
            ashlari_entry_make(from->serial, true, (uint32_t)i))
            continue;
        const ashlar_status status =
            ashlari_pack_read(from, record->offset, record->size, &packer->pending, packer->error);
        if (status == ASHLAR_ERROR_MEMORY) return status;
        if (status != ASHLAR_OK) {
            packer->pending.bytes.count -= record->size;
            from->unreadable = ashlari_is_damage(status);
            return ASHLAR_OK;
        }
        ASHLARI_TRY(ashlari_packer_add_record(packer, record->chunk, record->size,
                                              (uint64_t)ashlari_atomic_load(&record->hash)));
    }
    *out_all = true;
    return ASHLAR_OK;
}

typedef struct region_copy {
    ashlari_catalog *catalog;
    ashlari_tree entries; /* As they were before the copy, which changes the catalog's. */
    ashlari_slot wanted;
} region_copy;

static ashlar_status copy_if_live(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const region_copy *copy = user;
    if (entry != copy->wanted) return ASHLAR_OK;
    return ashlari_catalog_add_region(copy->catalog, chunks, ashlari_entry_value(entry));
}

static ashlar_status copy_region(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    region_copy *copy = user;
    if (entry == ASHLARI_ABSENT) return ASHLAR_OK;
    copy->wanted = entry;
    return ashlari_tree_visit(&copy->entries, chunks, copy_if_live, copy);
}

static ashlar_status copy_regions(const ashlari_packer *packer, const ashlari_pack *from) {
    region_copy copy = {packer->catalog, ashlari_tree_copy(&packer->catalog->entries), 0};
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_status status = ashlari_tree_visit(&from->regions, &all, copy_region, &copy);
    ashlari_tree_clear(&copy.entries);
    return ashlari_store_note(packer->error, status);
}

/* A pack joins one that is at least half its size, so a record is copied a logarithmic number of
 * times, and there are as few packs. Only live entries move, so their order does not matter. */
ashlar_status ashlari_packer_reclaim(ashlari_packer *packer) {
    const bool has_changes = !ashlari_box_is_empty(&packer->pack->facts.chunks);
    uint64_t weight = LEAST_WEIGHT + packer->pack->facts.record_bytes;
    for (size_t i = packer->catalog->packs.count - 1; i-- > 0;) {
        const ashlari_listed_pack listed = *ashlari_catalog_pack(packer->catalog, i);
        /* What a lost pack hides only seems dead, and is needed if that file is restored. */
        if (listed.pack->lost) break;
        const uint64_t live = ashlari_pack_content_size(listed.pack) - listed.dead_bytes;
        const bool is_small = live < SETTLED_BYTES && live <= 2 * weight;
        const bool merges = has_changes && (is_small || listed.dead_bytes > live);
        const bool repairs = listed.pack->fragile && !packer->store->lacks_room;
        if (listed.pack->unreadable || !(merges || repairs)) continue;
        packer->reclaims = true;
        bool copied_all;
        ASHLARI_TRY(copy_records(packer, listed.pack, &copied_all));
        if (!copied_all) continue;
        ASHLARI_TRY(copy_regions(packer, listed.pack));
        ashlari_catalog_remove_pack(packer->catalog, i);
        weight += live;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_packer_finish(ashlari_packer *packer) {
    ashlari_pack *pack = packer->pack;
    if (ashlari_box_is_empty(&pack->facts.chunks)) {
        ashlari_catalog_remove_pack(packer->catalog, packer->catalog->packs.count - 1);
        packer->pack = NULL;
        return ASHLAR_OK;
    }
    ASHLARI_TRY(append_pending(packer));
    ASHLARI_TRY(ashlari_store_note(
        packer->error,
        ashlari_index_write(pack, &packer->store->codec->compressor, &packer->pending)));
    ashlari_put_copy_gap(&packer->pending);
    ASHLARI_TRY(ashlari_store_note(packer->error, packer->pending.status));
    ASHLARI_TRY(append_pending(packer));
    packer->pending.bytes.count =
        pack->facts.index_size; /* The second copy, with no gap after it. */
    ASHLARI_TRY(append_pending(packer));
    pack->has_gap = true;
    packer->catalog->written_bytes += ashlari_pack_size(pack);
    return explain(packer, pack->folder->calls->sync(pack->folder, pack->file, packer->error));
}

void ashlari_packer_end(ashlari_packer *packer, bool keep_file) {
    const ashlari_pack *pack = packer->pack;
    if (pack && pack->folder && !keep_file) {
        const ashlari_file_name name = ashlari_pack_name(pack->facts.number);
        (void)pack->folder->calls->remove(pack->folder, name.text, NULL);
    }
    ashlari_release(packer->catalog);
    ashlari_chunk_set_clear(&packer->saved);
    ashlari_writer_clear(&packer->pending);
}
