/* Writing the pack of one save: first the changes, then the live entries of the packs being
 * compacted. The pack is the last in its catalog. Its file is created on the first write, so a
 * save with no changes makes none. */
#ifndef ASHLARI_IO_STORE_PACK_WRITER_H
#define ASHLARI_IO_STORE_PACK_WRITER_H

#include "io/store/store.h"

/* What has changed in a streaming world since it was last flushed. */
typedef struct ashlari_edited {
    ashlari_array chunks; /* Of int32_t[3]. */
    bool has_unloads;     /* Chunks were unloaded, or the backgrounds changed. */
} ashlari_edited;

typedef struct ashlari_pack_writer {
    ashlar_store *store;
    ashlari_catalog *catalog; /* A fork of the store's. */
    ashlari_pack *pack;       /* NULL once it has turned out to be empty. */
    ashlari_writer pending;   /* Bytes that are yet to go to the file. */
    ashlari_chunk_set saved;  /* Chunks to report to the world as saved. */
    bool is_compacting;       /* Compaction has begun. */
    ashlar_error *error;
} ashlari_pack_writer;

/* The caller must call ashlari_pack_writer_end(), even after a failure. */
ashlar_status ashlari_pack_writer_begin(ashlari_pack_writer *writer, ashlar_store *store,
                                        ashlar_error *error);

/* Erases the chunks that `snapshot` has deleted since the last save, and then adds those of its
 * `source` that differ from the store. If `edited` is not NULL, only those are looked at. */
ashlar_status ashlari_pack_writer_add_changes(ashlari_pack_writer *writer,
                                              const ashlari_grid *source,
                                              const ashlar_snapshot *snapshot,
                                              const ashlari_edited *edited);

/* Adds the last `size` pending bytes to the catalog as the record of `chunk`. */
ashlar_status ashlari_pack_writer_add_record(ashlari_pack_writer *writer, const int32_t chunk[3],
                                             size_t size, uint64_t hash);

/* Copies the live entries of packs that are small, mostly dead or in need of repair, and drops
 * those packs from the catalog. */
ashlar_status ashlari_pack_writer_compact(ashlari_pack_writer *writer);

/* Writes the index, and makes the pack's bytes durable. */
ashlar_status ashlari_pack_writer_finish(ashlari_pack_writer *writer);

/* Frees the writer. `keep_file` must be true if a manifest may refer to the pack. */
void ashlari_pack_writer_end(ashlari_pack_writer *writer, bool keep_file);

#endif
