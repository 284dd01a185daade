/* The store's insides. Its functions take an `error` that is never NULL, and fill it on failure. */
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

    uint64_t flushed_version; /* Of the last flush or the opening, if the world streams. */

    ashlari_shared published;                          /* The catalog, for loads. */
    ashlari_atomic spare_codecs[ASHLARI_SPARE_CODECS]; /* Each points at a codec, or is 0. */

    ashlari_atomic saving;          /* The thread that sets it owns the rest. */
    const ashlari_catalog *catalog; /* `published` holds the reference. */
    uint64_t next_pack;
    uint32_t last_serial;
    uint64_t least_version; /* Of a snapshot that may be saved. */
    bool may_differ;        /* The manifest on disk may not be the catalog's, or is fragile. */
    bool lacks_room; /* Reclaiming has filled the disk, so fragile packs are left as they are. */
    /* The chunks of the last snapshot that was saved or opened, to compare the next with. Of a
     * world that streams no content is kept, since evicting it must free its memory. */
    ashlari_grid base;
    ashlari_tree deleted;   /* That snapshot's, all of which has been erased. */
    ashlari_ledger *ledger; /* The world's, in whose heap those sets live. */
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
ashlar_status ashlari_store_note(ashlar_error *error, ashlar_status status);

static inline ashlar_status ashlari_store_lack_memory(ashlar_error *error) {
    (void)ashlari_store_note(error, ASHLAR_ERROR_MEMORY);
    return ASHLAR_ERROR_MEMORY;
}

/* Puts words and a colon before the message, if `status` is a failure. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_store_explain(ashlar_error *error, ashlar_status status, const char *format,
                                    ...);

/* Passes the outcome of a public call to the caller's `error`, which may be NULL. */
ashlar_status ashlari_store_conclude(ashlar_status status, const ashlar_error *cause,
                                     ashlar_error *error);

/* A reference to the current catalog. Any thread. */
const ashlari_catalog *ashlari_store_take_catalog(const ashlar_store *store);

/* Makes `catalog`, whose reference it takes, the current one. */
void ashlari_store_publish(ashlar_store *store, const ashlari_catalog *catalog);

/* ashlar_store_open() in a folder, which it takes over whatever it returns. `options` are valid.
 * With no `world` it loads nothing, and serves to save a snapshot of `world_heap`. */
ashlar_status ashlari_store_open(ashlari_folder *folder, ashlar_world *world,
                                 ashlari_heap *world_heap, const ashlar_store_options *options,
                                 ashlar_store **out_store, ashlar_error *error);

/* Notes that the store is up to date with what `snapshot` has evicted and deleted. */
void ashlari_store_keep_sets(ashlar_store *store, const ashlar_snapshot *snapshot);

/* Applies the catalog to a world, as one edit. */
ashlar_status ashlari_store_load_world(ashlar_store *store, ashlar_world *world,
                                       ashlar_error *error);

/* Refuses `snapshot` as the start of a new save, if it has saved chunks that it does not hold. */
ashlar_status ashlari_check_all_loaded(const ashlar_snapshot *snapshot, ashlar_error *error);

ashlar_status ashlari_store_read_save_options(const ashlar_save_options *given,
                                              ashlar_save_options *out_options,
                                              ashlar_error *error);

/* What the edits to a world that streams have done since it was last flushed. */
typedef struct ashlari_edited {
    ashlari_array chunks; /* Of int32_t[3]. */
    bool has_unloads;     /* Or new backgrounds. */
} ashlari_edited;

/* Saves `snapshot`: of its chunks only the `edited`, if that is given. */
ashlar_status ashlari_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                 const ashlari_edited *edited, const ashlar_save_options *options,
                                 ashlar_error *error);

/* The store's files, in store_files.c. */

typedef struct ashlari_file_name {
    char text[ASHLARI_MAX_FILE_NAME + 1];
} ashlari_file_name;

ashlari_file_name ashlari_pack_name(uint64_t number);

/* Opens the file of a pack, and leaves a sound copy of its index in `index`. A file that is missing
 * is ASHLAR_ERROR_CORRUPT. */
ashlar_status ashlari_pack_open(ashlari_pack *pack, ashlari_folder *folder,
                                const ashlari_pack_facts *facts, ashlari_writer *index,
                                ashlar_error *error);

/* Appends `size` bytes of a pack to `out`. */
ashlar_status ashlari_pack_read(const ashlari_pack *pack, uint64_t offset, size_t size,
                                ashlari_writer *out, ashlar_error *error);

void ashlari_put_copy_gap(ashlari_writer *out);

/* ASHLAR_ERROR_NOT_FOUND only if the folder has neither a manifest nor packs. Clear the manifest
 * whatever it returns. */
ashlar_status ashlari_store_read_manifest(ashlari_folder *folder, ashlari_compressor *compressor,
                                          ashlari_manifest *out_manifest, ashlar_error *error);

/* Makes a catalog's manifest and the names of its packs durable, with no effect yet. */
ashlar_status ashlari_store_stage_manifest(ashlar_store *store, ashlari_catalog *catalog,
                                           ashlar_error *error);

/* Puts the staged manifest in place, durably. After a failure either one may be there. */
ashlar_status ashlari_store_commit_manifest(ashlar_store *store, ashlar_error *error);

/* Removes the packs that the catalog, whose manifest is durable, does not list. What cannot be
 * removed now is left for the next time. */
void ashlari_store_sweep(const ashlar_store *store);

#endif
