/* What a store holds after one save: its packs, and a tree that says where each chunk is.
 *
 * Like a root, a catalog is forked, changed and then published, so that loads never wait for a
 * save. Nothing here reads or writes a file. docs/formats/store.md specifies the bytes. */
#ifndef ASHLARI_IO_STORE_CATALOG_H
#define ASHLARI_IO_STORE_CATALOG_H

#include "grid/chunk/blob.h"
#include "grid/tree/tree.h"
#include "io/record/envelope.h"
#include "io/store/folder.h"

enum { ASHLARI_MAX_PACKS = 1 << 16, ASHLARI_MAX_SERIAL = (1 << 30) - 1 };

/* The zeros between the two copies of a manifest or an index, so that no block of the disk holds a
 * part of both. Release 1.0 left none. */
enum { ASHLARI_COPY_GAP = 4096 };

/* A pack as the manifest lists it. */
typedef struct ashlari_pack_facts {
    uint64_t number;       /* Which names its file. */
    uint64_t record_bytes; /* Two copies of its index follow them. */
    uint32_t index_size;
    uint32_t index_checksum;
    ashlar_box chunks; /* The bounds of its entries. */
} ashlari_pack_facts;

typedef struct ashlari_pack_record {
    int32_t chunk[3];
    uint32_t size;
    uint64_t offset;
    ashlari_atomic hash; /* Of its content in the world's ids; 0 until that has been seen. */
} ashlari_pack_record;

/* One immutable file. Counted. */
typedef struct ashlari_pack {
    ashlari_object object;
    ashlari_folder *folder;
    ashlari_file file;
    ashlari_pack_facts facts;
    uint32_t serial; /* Counts the packs of an open store from 1, oldest first. */
    bool lost;       /* Its index cannot be read. */
    bool has_gap;    /* Between the copies of its index. */
    bool fragile;    /* One bad block could cost its index, so the next save rewrites it. */
    bool unreadable; /* Copying from it has met damage. For the saving thread alone. */
    ashlari_array records;
    ashlari_tree regions; /* Its other entries, as in the catalog's tree. */
} ashlari_pack;

typedef struct ashlari_listed_pack {
    ashlari_pack *pack;
    uint64_t dead_bytes;
} ashlari_listed_pack;

typedef struct ashlari_catalog {
    ashlari_object object;
    ashlari_tree entries;
    ashlari_array packs; /* Of ashlari_listed_pack, oldest first. */
    uint64_t save_count;
    uint64_t written_bytes;
    ashlari_blob *state;      /* The state record. NULL until the first save. */
    ashlari_blob *game_bytes; /* May be NULL. */
} ashlari_catalog;

/* An entry is a tile of a pack's serial and either the index of a record, or what fills a region: a
 * saved material id or one of these. */
enum {
    ASHLARI_FILL_UNKNOWN = ASHLAR_UNKNOWN, /* Never saved, and no background answers for it. */
    ASHLARI_FILL_NOTHING,                  /* As if there were no entry: it hides older ones. */
    ASHLARI_FILL_LOST,                     /* A lost pack may have held it. In no file. */
    ASHLARI_FILL_RECORD                    /* Only from ashlari_entry_fill(). */
};

static inline ashlari_slot ashlari_entry_make(uint32_t serial, bool is_record, uint32_t value) {
    return ashlari_tile((uint64_t)serial << 33 | (uint64_t)is_record << 32 | value);
}

static inline bool ashlari_entry_is_record(ashlari_slot entry) {
    return ashlari_tile_value(entry) >> 32 & 1;
}

static inline uint32_t ashlari_entry_value(ashlari_slot entry) {
    return (uint32_t)ashlari_tile_value(entry);
}

/* For any slot of a catalog's tree, absent ones too. */
static inline uint32_t ashlari_entry_fill(ashlari_slot entry) {
    if (entry == ASHLARI_ABSENT) return ASHLARI_FILL_NOTHING;
    return ashlari_entry_is_record(entry) ? ASHLARI_FILL_RECORD : ashlari_entry_value(entry);
}

static inline ashlari_listed_pack *ashlari_catalog_pack(const ashlari_catalog *catalog, size_t i) {
    return (ashlari_listed_pack *)catalog->packs.items + i;
}

static inline ashlari_pack_record *ashlari_pack_record_at(const ashlari_pack *pack, size_t i) {
    return (ashlari_pack_record *)pack->records.items + i;
}

static inline uint64_t ashlari_pack_content_size(const ashlari_pack *pack) {
    return pack->facts.record_bytes + 2 * (uint64_t)pack->facts.index_size;
}

static inline uint64_t ashlari_pack_size(const ashlari_pack *pack) {
    return ashlari_pack_content_size(pack) + (pack->has_gap ? ASHLARI_COPY_GAP : 0);
}

/* These give NULL if memory ran out. */
ashlari_catalog *ashlari_catalog_create(ashlari_heap *heap);
ashlari_catalog *ashlari_catalog_fork(const ashlari_catalog *base);

/* The pack that holds `entry`, which is not absent. */
ashlari_listed_pack *ashlari_catalog_find(const ashlari_catalog *catalog, ashlari_slot entry);

/* Appends an empty pack, which the catalog owns. The calls that follow add to it. After a failure
 * of any of them, the catalog is fit only to be released. */
ashlar_status ashlari_catalog_add_pack(ashlari_catalog *catalog, uint32_t serial, uint64_t number,
                                       ashlari_pack **out_pack);
ashlar_status ashlari_catalog_add_record(ashlari_catalog *catalog, const int32_t chunk[3],
                                         uint32_t size, uint64_t hash);
ashlar_status ashlari_catalog_add_region(ashlari_catalog *catalog, const ashlar_box *chunks,
                                         uint32_t fill);
/* Marks all that the pack may have held. */
ashlar_status ashlari_catalog_lose_pack(ashlari_catalog *catalog, const ashlari_pack_facts *facts);

/* Drops a pack that no entry refers to. */
void ashlari_catalog_remove_pack(ashlari_catalog *catalog, size_t index);

/* Writes the index record of a complete pack, and notes it in the pack's facts. */
ashlar_status ashlari_index_write(ashlari_pack *pack, ashlari_compressor *compressor,
                                  ashlari_writer *out);

/* Adds the entries of an index record to the catalog's last pack, which is empty. */
ashlar_status ashlari_index_read(ashlari_catalog *catalog, ashlari_compressor *compressor,
                                 const void *bytes, size_t size, ashlar_error *error);

/* The most that a manifest's file holds: two copies of a state, game bytes and a list of packs. */
enum { ASHLARI_MAX_MANIFEST = 2 * (ASHLARI_MAX_SECTION + (1 << 25)) };

typedef struct ashlari_manifest {
    uint64_t save_count;
    uint64_t next_pack;  /* No pack has had this number, or a higher one. */
    ashlari_array packs; /* Of ashlari_pack_facts, by rising number. */
    ashlari_blob *state;
    ashlari_blob *game_bytes;
    bool fragile; /* One bad block could cost its file, so the next save rewrites it. */
} ashlari_manifest;

/* Writes the manifest's record. */
ashlar_status ashlari_manifest_write(const ashlari_catalog *catalog, uint64_t next_pack,
                                     ashlari_compressor *compressor, ashlari_writer *out);

/* Reads one, with memory from the compressor's heap. Clear the manifest whatever it returns. */
ashlar_status ashlari_manifest_read(ashlari_compressor *compressor, const void *bytes, size_t size,
                                    ashlari_manifest *out_manifest, ashlar_error *error);

void ashlari_manifest_clear(ashlari_manifest *manifest);

#endif
