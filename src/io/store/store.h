/* The store: a crash-safe, log-structured save in a folder.
 *
 * Each save writes what has changed as one immutable pack file. It then commits by atomically
 * renaming a new manifest, which lists the live packs, over the old one. Later packs override
 * earlier ones. Small and mostly dead packs are compacted into the new pack, as in a size-tiered
 * log-structured merge tree. In memory, a copy-on-write catalog says where each chunk is, so
 * loads never wait for a save. docs/formats/store.md is the specification.
 *
 * Each module uses only those before it: folder, catalog, index and manifest, store, files,
 * pack_writer, changes, load, save, open, and then path and serve.
 *
 * Internal functions of the store take an `error` that is never NULL, and fill it on failure. */
#ifndef ASHLARI_IO_STORE_STORE_H
#define ASHLARI_IO_STORE_STORE_H

#include "base/shared.h"
#include "io/codec/codec.h"
#include "io/store/catalog.h"

#include <ashlar/store.h>

enum { ASHLARI_SPARE_CODECS = 8 };

struct ashlar_store {
    ashlari_heap *heap;
    ashlari_folder *folder;
    ashlar_codec *codec; /* For opening and saving. Loads work with clones of it. */
    uint32_t flags;
    uint32_t damaged_chunks;

    uint64_t flushed_version; /* For a streaming world: its version at the last flush or open. */

    ashlari_shared published;                          /* The catalog, for loads. */
    ashlari_atomic spare_codecs[ASHLARI_SPARE_CODECS]; /* Each points at a codec, or is 0. */

    ashlari_atomic saving;          /* A try-lock, which guards the fields below. */
    const ashlari_catalog *catalog; /* `published` holds the reference. */
    uint64_t next_pack;
    uint32_t last_serial;
    uint64_t min_version; /* Older snapshots may not be saved. */
    bool manifest_dirty;  /* The manifest on disk may not match the catalog, or needs repair. */
    bool disk_was_full;   /* Compaction has filled the disk, so packs are no longer repaired. */
    /* The chunks of the last snapshot that was saved or opened, which the next save is diffed
     * against. For a streaming world it holds no content, since eviction must free that memory. */
    ashlari_grid base;
    ashlari_tree deleted;   /* That snapshot's deletions, all of them already erased. */
    ashlari_ledger *ledger; /* The world's. It keeps alive the heap of those sets. */
    bool serves_world;      /* It has set the ledger's `has_store`. */
};

static inline ashlari_heap *ashlari_store_world_heap(const ashlar_store *store) {
    return store->codec->anchor->heap;
}

/* Whether a failure to read is the fault of the file. Any other, such as a lack of memory, file
 * descriptors or permission, says nothing about what is saved. */
static inline bool ashlari_is_damage(ashlar_status status) {
    return status == ASHLAR_ERROR_CORRUPT || status == ASHLARI_ERROR_BAD_BLOCK;
}

/* Fills `error` with the standard message if `status` is a failure. */
ashlar_status ashlari_store_report(ashlar_error *error, ashlar_status status);

static inline ashlar_status ashlari_store_out_of_memory(ashlar_error *error) {
    (void)ashlari_store_report(error, ASHLAR_ERROR_MEMORY);
    return ASHLAR_ERROR_MEMORY;
}

/* If `status` is a failure, prefixes the message with formatted context and a colon. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_store_add_context(ashlar_error *error, ashlar_status status,
                                        const char *format, ...);

/* Passes the outcome of a public call to the caller's `error`, which may be NULL. */
ashlar_status ashlari_store_return(ashlar_status status, const ashlar_error *cause,
                                   ashlar_error *error);

/* Returns a new reference to the current catalog. Thread-safe. */
const ashlari_catalog *ashlari_store_take_catalog(const ashlar_store *store);

/* Makes `catalog` the current one, taking over the caller's reference. */
void ashlari_store_publish(ashlar_store *store, const ashlari_catalog *catalog);

/* Records the evicted and deleted chunks of `snapshot` as the base of the next save. */
void ashlari_store_set_base_sets(ashlar_store *store, const ashlar_snapshot *snapshot);

#endif
