/* The store's files: reading packs and the manifest, and replacing the manifest atomically. */
#ifndef ASHLARI_IO_STORE_FILES_H
#define ASHLARI_IO_STORE_FILES_H

#include "io/store/store.h"

typedef struct ashlari_file_name {
    char text[ASHLARI_MAX_FILE_NAME + 1];
} ashlari_file_name;

ashlari_file_name ashlari_pack_name(uint64_t number);

/* Opens the file of a pack, and reads an intact copy of its index into `index`. A missing file
 * is ASHLAR_ERROR_CORRUPT. */
ashlar_status ashlari_pack_open(ashlari_pack *pack, ashlari_folder *folder,
                                const ashlari_pack_info *info, ashlari_writer *index,
                                ashlar_error *error);

/* Appends `size` bytes of a pack to `out`. */
ashlar_status ashlari_pack_read(const ashlari_pack *pack, uint64_t offset, size_t size,
                                ashlari_writer *out, ashlar_error *error);

void ashlari_put_copy_gap(ashlari_writer *out);

/* Returns ASHLAR_ERROR_NOT_FOUND only if the folder has neither a manifest nor packs. The caller
 * must clear the manifest, even after a failure. */
ashlar_status ashlari_store_read_manifest(ashlari_folder *folder, ashlari_compressor *compressor,
                                          ashlari_manifest *out_manifest, ashlar_error *error);

/* Writes the catalog's manifest under a temporary name, and syncs it and the folder. What the
 * store holds does not change yet. */
ashlar_status ashlari_store_stage_manifest(ashlar_store *store, ashlari_catalog *catalog,
                                           ashlar_error *error);

/* Renames the staged manifest into place, and syncs the folder. After a failure, either the old
 * or the new one may be on disk. */
ashlar_status ashlari_store_commit_manifest(ashlar_store *store, ashlar_error *error);

/* Removes the packs that the catalog does not list. The catalog's manifest must be durable. A
 * file that cannot be removed is left for the next time. */
void ashlari_store_remove_orphans(const ashlar_store *store);

#endif
