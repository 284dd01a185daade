/* Writing the one pack of a save: what has changed, and then what is left of packs to be reclaimed.
 * The pack is the last of its catalog, and gets a file only once it has something to hold. */
#ifndef ASHLARI_IO_STORE_PACK_H
#define ASHLARI_IO_STORE_PACK_H

#include "io/store/store.h"

typedef struct ashlari_packer {
    ashlar_store *store;
    ashlari_catalog *catalog; /* A fork of the store's. */
    ashlari_pack *pack;       /* NULL once it has turned out to be empty. */
    ashlari_writer pending;   /* Bytes that are yet to go to the file. */
    ashlari_chunk_set saved;  /* What the save holds that its snapshot may not know to be saved. */
    bool reclaims;            /* It has begun to copy from older packs. */
    ashlar_error *error;
} ashlari_packer;

/* Call ashlari_packer_end() whatever this returns. */
ashlar_status ashlari_packer_begin(ashlari_packer *packer, ashlar_store *store,
                                   ashlar_error *error);

/* Adds what the store lacks of `source`: all of it, or only what was `edited` if that is given.
 * First it erases what has been `deleted` since the last save. */
ashlar_status ashlari_packer_add_changes(ashlari_packer *packer, const ashlari_grid *source,
                                         const ashlari_tree *deleted, const ashlari_edited *edited);

/* Enters the last `size` pending bytes as the record of `chunk`. */
ashlar_status ashlari_packer_add_record(ashlari_packer *packer, const int32_t chunk[3], size_t size,
                                        uint64_t hash);

/* Takes over the live entries of packs that are small, mostly dead or fragile, and drops those. */
ashlar_status ashlari_packer_reclaim(ashlari_packer *packer);

/* Writes the index, and makes the pack's bytes durable. */
ashlar_status ashlari_packer_finish(ashlari_packer *packer);

/* Removes the file, unless a manifest may refer to it. */
void ashlari_packer_end(ashlari_packer *packer, bool keep_file);

#endif
