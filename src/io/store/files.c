/* The store's files: their names, where the two copies of an index or a manifest lie in them, and
 * the order of operations that makes a save atomic. */
#include "io/store/files.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MANIFEST "manifest"
#define STAGED_MANIFEST "manifest.new"

enum { NUMBER_DIGITS = 16, MAGIC_SIZE = 8, HEADER_SIZE = MAGIC_SIZE + 4 };

ashlari_file_name ashlari_pack_name(uint64_t number) {
    ashlari_file_name name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 ".pack", number);
    return name;
}

static bool is_pack_name(const char *name) {
    return strspn(name, "0123456789abcdef") == NUMBER_DIGITS &&
           strcmp(name + NUMBER_DIGITS, ".pack") == 0;
}

static ashlar_status read_into(ashlari_folder *folder, ashlari_file file, uint64_t offset,
                               size_t size, ashlari_writer *out, ashlar_error *error) {
    uint8_t *room = ashlari_put_room(out, size);
    if (!room) return ashlari_store_report(error, out->status);
    const ashlar_status status = folder->calls->read(folder, file, offset, room, size, error);
    if (status != ASHLARI_ERROR_BAD_BLOCK) return status;
    /* A transient device fault gives the same error, so retry once. A real bad block fails
     * again. */
    return folder->calls->read(folder, file, offset, room, size, error);
}

ashlar_status ashlari_pack_read(const ashlari_pack *pack, uint64_t offset, size_t size,
                                ashlari_writer *out, ashlar_error *error) {
    ASHLARI_ASSERT(pack->file != ASHLARI_NO_FILE && !pack->lost);
    ASHLARI_ASSERT(offset + size <= pack->info.record_bytes);
    return read_into(pack->folder, pack->file, offset, size, out, error);
}

/* The search for an intact copy of a record that a file holds twice. */
typedef struct copy_search {
    ashlari_folder *folder;
    ashlari_file file;
    uint64_t file_size;
    const uint32_t *checksum; /* The expected checksum, or NULL to accept any. */
    ashlari_writer *record;
    ashlar_status status; /* ASHLAR_ERROR_CORRUPT until a copy is found or a read fails. */
    ashlar_error *error;
} copy_search;

/* True if there is an intact copy at `offset`. Each copy is read separately, since one bad block
 * fails a whole read. Does nothing once a copy has been found, or after an error that is not
 * damage. */
static bool try_copy(copy_search *search, uint64_t offset, uint64_t size) {
    if (!ashlari_is_damage(search->status) || size == 0 || offset + size > search->file_size)
        return false;
    ashlari_writer_reset(search->record);
    const ashlar_status status = read_into(search->folder, search->file, offset, (size_t)size,
                                           search->record, search->error);
    if (status != ASHLAR_OK) {
        search->status = status;
        return false;
    }
    const void *bytes = search->record->bytes.items;
    if (!ashlari_record_is_intact(bytes, (size_t)size) ||
        (search->checksum && ashlari_record_checksum(bytes, (size_t)size) != *search->checksum))
        return false;
    search->status = ASHLAR_OK;
    return true;
}

ashlar_status ashlari_pack_open(ashlari_pack *pack, ashlari_folder *folder,
                                const ashlari_pack_info *info, ashlari_writer *index,
                                ashlar_error *error) {
    ASHLARI_ASSERT(pack->file == ASHLARI_NO_FILE);
    const ashlari_file_name name = ashlari_pack_name(info->number);
    uint64_t file_size = 0;
    pack->folder = folder;
    const ashlar_status status =
        folder->calls->open(folder, name.text, &pack->file, &file_size, error);
    if (status != ASHLAR_OK)
        return status == ASHLAR_ERROR_NOT_FOUND ? ASHLAR_ERROR_CORRUPT : status;

    copy_search search = {folder, pack->file,           file_size, &info->index_checksum,
                          index,  ASHLAR_ERROR_CORRUPT, error};
    const uint64_t size = info->index_size;
    const uint64_t first_end = info->record_bytes + size;
    pack->has_gap = file_size >= first_end + ASHLARI_COPY_GAP + size;
    pack->needs_repair = !try_copy(&search, info->record_bytes, size) || !pack->has_gap;
    (void)try_copy(&search, first_end + ASHLARI_COPY_GAP, size);
    (void)try_copy(&search, first_end, size);
    if (search.status != ASHLAR_ERROR_CORRUPT) return search.status;
    return ashlari_fail(error, search.status, "%s",
                        first_end > file_size ? "the file is cut short" : "its index is damaged");
}

/* The first copy is located by the header and the second by the size of the file, so damage to
 * one of those leaves the other copy readable. */
static ashlar_status find_manifest_record(copy_search *search, bool *out_needs_repair) {
    const uint64_t file_size = search->file_size;
    if (file_size > ASHLARI_MAX_MANIFEST)
        return ashlari_fail(search->error, ASHLAR_ERROR_CORRUPT, "it is larger than any can be");
    uint32_t record_size = 0;
    const ashlar_status status = read_into(search->folder, search->file, MAGIC_SIZE,
                                           sizeof record_size, search->record, search->error);
    if (status == ASHLAR_OK) {
        memcpy(&record_size, search->record->bytes.items, sizeof record_size);
    } else {
        search->status = status;
    }
    *out_needs_repair = !try_copy(search, HEADER_SIZE, record_size) ||
                        file_size != HEADER_SIZE + ASHLARI_COPY_GAP + 2 * (uint64_t)record_size;
    static const uint64_t GAPS[2] = {ASHLARI_COPY_GAP, 0};
    for (size_t i = 0; i < 2; i++) {
        if (file_size < HEADER_SIZE + GAPS[i]) continue;
        const uint64_t size = (file_size - HEADER_SIZE - GAPS[i]) / 2;
        (void)try_copy(search, file_size - size, size);
    }
    if (search->status != ASHLAR_ERROR_CORRUPT) return search->status;
    return ashlari_fail(search->error, search->status, "both of its copies are damaged");
}

static void detect_pack(void *found, const char *name) {
    *(bool *)found |= is_pack_name(name);
}

/* A store writes its first manifest before any pack. So packs without a manifest are a damaged
 * world, and must not be removed as orphans. */
static ashlar_status report_missing_manifest(ashlari_folder *folder, ashlar_error *error) {
    bool has_packs = false;
    ASHLARI_TRY(ashlari_store_add_context(
        error, folder->calls->list(folder, detect_pack, &has_packs, error),
        "cannot list the folder"));
    return has_packs ? ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the manifest is missing")
                     : ashlari_fail(error, ASHLAR_ERROR_NOT_FOUND, "there is no saved world");
}

ashlar_status ashlari_store_read_manifest(ashlari_folder *folder, ashlari_compressor *compressor,
                                          ashlari_manifest *out_manifest, ashlar_error *error) {
    *out_manifest = (ashlari_manifest){0};
    ashlari_file file = ASHLARI_NO_FILE;
    uint64_t size = 0;
    ashlar_status status = folder->calls->open(folder, MANIFEST, &file, &size, error);
    if (status == ASHLAR_ERROR_NOT_FOUND) return report_missing_manifest(folder, error);
    ASHLARI_TRY(ashlari_store_add_context(error, status, "cannot open the manifest"));

    ashlari_writer record = ashlari_writer_make(compressor->heap);
    copy_search search = {folder, file, size, NULL, &record, ASHLAR_ERROR_CORRUPT, error};
    bool needs_repair = false;
    status = find_manifest_record(&search, &needs_repair);
    folder->calls->close(folder, file);
    if (ashlari_store_add_context(error, status, "cannot read the manifest") == ASHLAR_OK) {
        status = ashlari_manifest_read(compressor, record.bytes.items, record.bytes.count,
                                       out_manifest, error);
        out_manifest->needs_repair = needs_repair;
    }
    ashlari_writer_clear(&record);
    return status;
}

void ashlari_put_copy_gap(ashlari_writer *out) {
    uint8_t *gap = ashlari_put_room(out, ASHLARI_COPY_GAP);
    if (gap) memset(gap, 0, ASHLARI_COPY_GAP);
}

static ashlar_status put_manifest_file(const ashlar_store *store, const ashlari_catalog *catalog,
                                       ashlari_writer *out) {
    ashlari_writer record = ashlari_writer_make(store->heap);
    ashlari_writer_fail(
        out, ashlari_manifest_write(catalog, store->next_pack, &store->codec->compressor, &record));
    const uint32_t size = (uint32_t)record.bytes.count;
    ashlari_put_bytes(out, "ASHLAR\r\n", MAGIC_SIZE);
    ashlari_put_bytes(out, &size, sizeof size);
    ashlari_put_bytes(out, record.bytes.items, size);
    ashlari_put_copy_gap(out);
    ashlari_put_bytes(out, record.bytes.items, size);
    ashlari_writer_clear(&record);
    return out->status;
}

static ashlar_status write_whole(ashlari_folder *folder, const char *name,
                                 const ashlari_array *bytes, ashlar_error *error) {
    ashlari_file file = ASHLARI_NO_FILE;
    ASHLARI_TRY(folder->calls->create(folder, name, &file, error));
    ashlar_status status = folder->calls->append(folder, file, bytes->items, bytes->count, error);
    if (status == ASHLAR_OK) status = folder->calls->sync(folder, file, error);
    folder->calls->close(folder, file);
    return status;
}

ashlar_status ashlari_store_stage_manifest(ashlar_store *store, ashlari_catalog *catalog,
                                           ashlar_error *error) {
    ASHLARI_ASSERT(!(store->flags & ASHLAR_STORE_READ_ONLY));
    ashlari_folder *folder = store->folder;
    ashlari_writer bytes = ashlari_writer_make(store->heap);
    ashlar_status status = ashlari_store_report(error, put_manifest_file(store, catalog, &bytes));
    if (status == ASHLAR_OK) status = write_whole(folder, STAGED_MANIFEST, &bytes.bytes, error);
    /* Otherwise the rename could reach the disk before the name of a pack that it needs. */
    if (status == ASHLAR_OK) status = folder->calls->sync_names(folder, error);
    if (status != ASHLAR_OK) (void)folder->calls->remove(folder, STAGED_MANIFEST, NULL);
    catalog->written_bytes += bytes.bytes.count;
    ashlari_writer_clear(&bytes);
    return ashlari_store_add_context(error, status, "cannot write the manifest");
}

ashlar_status ashlari_store_commit_manifest(ashlar_store *store, ashlar_error *error) {
    ASHLARI_ASSERT(!(store->flags & ASHLAR_STORE_READ_ONLY));
    ashlari_folder *folder = store->folder;
    ashlar_status status = folder->calls->rename(folder, STAGED_MANIFEST, MANIFEST, error);
    if (status == ASHLAR_OK) status = folder->calls->sync_names(folder, error);
    store->manifest_dirty = status != ASHLAR_OK;
    return ashlari_store_add_context(error, status, "cannot replace the manifest");
}

static int compare_with_pack(const void *number, const void *listed) {
    const uint64_t first = *(const uint64_t *)number;
    const uint64_t second = ((const ashlari_listed_pack *)listed)->pack->info.number;
    return (first > second) - (first < second);
}

static void remove_if_orphan(void *user, const char *name) {
    const ashlar_store *store = user;
    const ashlari_array *packs = &store->catalog->packs;
    if (is_pack_name(name)) {
        const uint64_t number = strtoull(name, NULL, 16);
        if (packs->count &&
            bsearch(&number, packs->items, packs->count, packs->item_size, compare_with_pack))
            return;
    } else if (strcmp(name, STAGED_MANIFEST) != 0) {
        return;
    }
    (void)store->folder->calls->remove(store->folder, name, NULL);
}

void ashlari_store_remove_orphans(const ashlar_store *store) {
    ASHLARI_ASSERT(!(store->flags & ASHLAR_STORE_READ_ONLY));
    (void)store->folder->calls->list(store->folder, remove_if_orphan, (void *)store, NULL);
}
