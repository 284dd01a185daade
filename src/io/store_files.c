/* The store's files: their names, and the order of operations that makes a save atomic. */
#include "base/error.h"
#include "io/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MANIFEST "manifest"
#define STAGED_MANIFEST "manifest.new"

enum { NUMBER_DIGITS = 16 };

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
    if (!room) return ashlari_store_note(error, out->status);
    return folder->calls->read(folder, file, offset, room, size, error);
}

ashlar_status ashlari_pack_read(const ashlari_pack *pack, uint64_t offset, size_t size,
                                ashlari_writer *out, ashlar_error *error) {
    return read_into(pack->folder, pack->file, offset, size, out, error);
}

static void note_pack(void *found, const char *name) {
    *(bool *)found |= is_pack_name(name);
}

/* A store writes its first manifest before any pack, so packs without one are a damaged world, and
 * must not be taken for litter. */
static ashlar_status explain_absence(ashlari_folder *folder, ashlar_error *error) {
    bool has_packs = false;
    ASHLARI_TRY(ashlari_store_explain(error,
                                      folder->calls->list(folder, note_pack, &has_packs, error),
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
    if (status == ASHLAR_ERROR_NOT_FOUND) return explain_absence(folder, error);
    ASHLARI_TRY(ashlari_store_explain(error, status, "cannot open the manifest"));

    ashlari_writer bytes = ashlari_writer_make(compressor->heap);
    status = size > ASHLARI_MAX_MANIFEST
                 ? ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "it is larger than any can be")
                 : read_into(folder, file, 0, (size_t)size, &bytes, error);
    folder->calls->close(folder, file);
    if (ashlari_store_explain(error, status, "cannot read the manifest") == ASHLAR_OK) {
        status = ashlari_manifest_read(compressor, bytes.bytes.items, bytes.bytes.count,
                                       out_manifest, error);
    }
    ashlari_writer_clear(&bytes);
    return status;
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
    ashlari_folder *folder = store->folder;
    ashlari_writer bytes = ashlari_writer_make(store->heap);
    ashlar_status status =
        ashlari_store_note(error, ashlari_manifest_write(catalog, store->next_pack,
                                                         &store->codec->compressor, &bytes));
    if (status == ASHLAR_OK) status = write_whole(folder, STAGED_MANIFEST, &bytes.bytes, error);
    /* Otherwise the rename could reach the disk before the name of a pack that it needs. */
    if (status == ASHLAR_OK) status = folder->calls->sync_names(folder, error);
    if (status != ASHLAR_OK) (void)folder->calls->remove(folder, STAGED_MANIFEST, NULL);
    catalog->written_bytes += bytes.bytes.count;
    ashlari_writer_clear(&bytes);
    return ashlari_store_explain(error, status, "cannot write the manifest");
}

ashlar_status ashlari_store_commit_manifest(ashlar_store *store, ashlar_error *error) {
    ashlari_folder *folder = store->folder;
    ashlar_status status = folder->calls->rename(folder, STAGED_MANIFEST, MANIFEST, error);
    if (status == ASHLAR_OK) status = folder->calls->sync_names(folder, error);
    store->may_differ = status != ASHLAR_OK;
    return ashlari_store_explain(error, status, "cannot replace the manifest");
}

static int compare_with_pack(const void *number, const void *listed) {
    const uint64_t first = *(const uint64_t *)number;
    const uint64_t second = ((const ashlari_listed_pack *)listed)->pack->facts.number;
    return (first > second) - (first < second);
}

static void remove_if_dead(void *user, const char *name) {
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

void ashlari_store_sweep(const ashlar_store *store) {
    (void)store->folder->calls->list(store->folder, remove_if_dead, (void *)store, NULL);
}
