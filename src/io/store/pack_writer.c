/* Writing a pack file, and compacting older packs into it. */
#include "io/store/pack_writer.h"

#include "base/error.h"
#include "io/store/files.h"

enum {
    WRITE_SIZE = 1 << 16,
    /* From this size on, a pack is rewritten only once it is half dead. */
    LARGE_PACK_BYTES = 1 << 25,
    INDEX_ALLOWANCE = 256 /* Stands for the new pack's index, whose size is not known yet. */
};

ashlar_status ashlari_pack_writer_begin(ashlari_pack_writer *writer, ashlar_store *store,
                                        ashlar_error *error) {
    ASHLARI_ASSERT(ashlari_atomic_load(&store->saving));
    *writer = (ashlari_pack_writer){.store = store,
                                    .catalog = ashlari_catalog_fork(store->catalog),
                                    .pending = ashlari_writer_make(store->heap),
                                    .error = error};
    if (!writer->catalog) return ashlari_store_out_of_memory(error);
    return ashlari_store_report(error,
                                ashlari_catalog_add_pack(writer->catalog, store->last_serial + 1,
                                                         store->next_pack, &writer->pack));
}

static ashlar_status add_pack_context(const ashlari_pack_writer *writer, ashlar_status status) {
    if (status == ASHLAR_OK) return status;
    const ashlari_file_name name = ashlari_pack_name(writer->pack->info.number);
    return ashlari_store_add_context(writer->error, status, "cannot write %s", name.text);
}

static ashlar_status append_pending(ashlari_pack_writer *writer) {
    ashlari_pack *pack = writer->pack;
    ashlari_folder *folder = writer->store->folder;
    if (!pack->folder) {
        ASHLARI_ASSERT(pack->info.number == writer->store->next_pack);
        /* A number is never used twice, since a save that failed may have reached the disk. */
        const ashlari_file_name name = ashlari_pack_name(writer->store->next_pack++);
        writer->store->last_serial++;
        pack->folder = folder;
        ASHLARI_TRY(add_pack_context(
            writer, folder->calls->create(folder, name.text, &pack->file, writer->error)));
    }
    const ashlari_array *bytes = &writer->pending.bytes;
    if (bytes->count == 0) return ASHLAR_OK;
    return add_pack_context(writer, folder->calls->append(folder, pack->file, bytes->items,
                                                          bytes->count, writer->error));
}

ashlar_status ashlari_pack_writer_add_record(ashlari_pack_writer *writer, const int32_t chunk[3],
                                             size_t size, uint64_t hash) {
    ASHLARI_TRY(ashlari_store_report(writer->error, writer->pending.status));
    ASHLARI_ASSERT(size <= writer->pending.bytes.count);
    ASHLARI_TRY(ashlari_store_report(
        writer->error, ashlari_catalog_add_record(writer->catalog, chunk, (uint32_t)size, hash)));
    if (writer->pending.bytes.count < WRITE_SIZE) return ASHLAR_OK;
    ASHLARI_TRY(append_pending(writer));
    ashlari_writer_reset(&writer->pending);
    return ASHLAR_OK;
}

/* Records are copied without decoding, so a damaged one is neither fixed nor made worse. A read
 * error ends the copy but does not fail the save: the remaining records stay in their pack. */
static ashlar_status copy_records(ashlari_pack_writer *writer, ashlari_pack *from, bool *out_all) {
    ASHLARI_ASSERT(from != writer->pack);
    *out_all = false;
    for (size_t i = 0; i < from->records.count; i++) {
        const ashlari_pack_record *record = ashlari_pack_record_at(from, i);
        if (ashlari_tree_get(&writer->catalog->entries, record->chunk) !=
            ashlari_entry_make(from->serial, true, (uint32_t)i))
            continue;
        const ashlar_status status =
            ashlari_pack_read(from, record->offset, record->size, &writer->pending, writer->error);
        if (status == ASHLAR_ERROR_MEMORY) return status;
        if (status != ASHLAR_OK) {
            writer->pending.bytes.count -= record->size;
            from->unreadable = ashlari_is_damage(status);
            return ASHLAR_OK;
        }
        ASHLARI_TRY(ashlari_pack_writer_add_record(writer, record->chunk, record->size,
                                                   (uint64_t)ashlari_atomic_load(&record->hash)));
    }
    *out_all = true;
    return ASHLAR_OK;
}

typedef struct region_copy {
    ashlari_catalog *catalog;
    ashlari_tree entries; /* The entries before the copy, which changes the catalog's own. */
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

static ashlar_status copy_regions(const ashlari_pack_writer *writer, const ashlari_pack *from) {
    region_copy copy = {writer->catalog, ashlari_tree_copy(&writer->catalog->entries), 0};
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_status status = ashlari_tree_visit(&from->regions, &all, copy_region, &copy);
    ashlari_tree_clear(&copy.entries);
    return ashlari_store_report(writer->error, status);
}

/* Size-tiered compaction. An old pack is merged into the new one if that is at least half its
 * size. So each record is copied O(log n) times, and there are O(log n) small packs. Only live
 * entries are copied, so their order does not matter. */
ashlar_status ashlari_pack_writer_compact(ashlari_pack_writer *writer) {
    const bool has_changes = !ashlari_box_is_empty(&writer->pack->info.chunks);
    uint64_t new_size = INDEX_ALLOWANCE + writer->pack->info.record_bytes;
    for (size_t i = writer->catalog->packs.count - 1; i-- > 0;) {
        const ashlari_listed_pack listed = *ashlari_catalog_pack(writer->catalog, i);
        /* Entries under a lost pack only seem dead. They are needed if its file is restored. */
        if (listed.pack->lost) break;
        ASHLARI_ASSERT(listed.dead_bytes <= listed.pack->info.record_bytes);
        const uint64_t live = ashlari_pack_content_size(listed.pack) - listed.dead_bytes;
        const bool is_small = live < LARGE_PACK_BYTES && live <= 2 * new_size;
        const bool merges = has_changes && (is_small || listed.dead_bytes > live);
        const bool repairs = listed.pack->needs_repair && !writer->store->disk_was_full;
        if (listed.pack->unreadable || !(merges || repairs)) continue;
        writer->is_compacting = true;
        bool copied_all;
        ASHLARI_TRY(copy_records(writer, listed.pack, &copied_all));
        if (!copied_all) continue;
        ASHLARI_TRY(copy_regions(writer, listed.pack));
        ashlari_catalog_remove_pack(writer->catalog, i);
        new_size += live;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_pack_writer_finish(ashlari_pack_writer *writer) {
    ASHLARI_ASSERT(writer->pack ==
                   ashlari_catalog_pack(writer->catalog, writer->catalog->packs.count - 1)->pack);
    ashlari_pack *pack = writer->pack;
    if (ashlari_box_is_empty(&pack->info.chunks)) {
        ashlari_catalog_remove_pack(writer->catalog, writer->catalog->packs.count - 1);
        writer->pack = NULL;
        return ASHLAR_OK;
    }
    ASHLARI_TRY(append_pending(writer));
    ASHLARI_TRY(ashlari_store_report(
        writer->error,
        ashlari_index_write(pack, &writer->store->codec->compressor, &writer->pending)));
    ashlari_put_copy_gap(&writer->pending);
    ASHLARI_TRY(ashlari_store_report(writer->error, writer->pending.status));
    ASHLARI_TRY(append_pending(writer));
    /* The second copy, with no gap after it. */
    writer->pending.bytes.count = pack->info.index_size;
    ASHLARI_TRY(append_pending(writer));
    pack->has_gap = true;
    writer->catalog->written_bytes += ashlari_pack_size(pack);
    return add_pack_context(writer,
                            pack->folder->calls->sync(pack->folder, pack->file, writer->error));
}

void ashlari_pack_writer_end(ashlari_pack_writer *writer, bool keep_file) {
    const ashlari_pack *pack = writer->pack;
    if (pack && pack->folder && !keep_file) {
        const ashlari_file_name name = ashlari_pack_name(pack->info.number);
        (void)pack->folder->calls->remove(pack->folder, name.text, NULL);
    }
    ashlari_release(writer->catalog);
    ashlari_chunk_set_clear(&writer->saved);
    ashlari_writer_clear(&writer->pending);
}
