/* The in-memory index of a store after one save: its packs, and a tree that maps each chunk to
 * its newest entry.
 *
 * A catalog is copy-on-write, like a world's root: a save forks it, changes the fork and
 * publishes that. Nothing here reads or writes a file. The index and manifest records, from
 * which a catalog is rebuilt, are specified in docs/formats/store.md. */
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
typedef struct ashlari_pack_info {
    uint64_t number;       /* The number in its file name. */
    uint64_t record_bytes; /* The size of all records. Two copies of the index follow. */
    uint32_t index_size;
    uint32_t index_checksum;
    ashlar_box chunks; /* The bounds of its entries. */
} ashlari_pack_info;

typedef struct ashlari_pack_record {
    int32_t chunk[3];
    uint32_t size;
    uint64_t offset;
    ashlari_atomic hash; /* Content hash, in world ids. 0 if not known yet. */
} ashlari_pack_record;

/* An immutable pack file. Reference-counted, and shared between catalogs. */
typedef struct ashlari_pack {
    ashlari_object object;
    ashlari_folder *folder;
    ashlari_file file;
    ashlari_pack_info info;
    uint32_t serial;       /* Its id in entries. Ascends from 1, and is not saved. */
    bool lost;             /* Its index cannot be read. */
    bool has_gap;          /* The copies of its index have a gap between them. */
    bool needs_repair;     /* One bad block could destroy its index. */
    bool unreadable;       /* Compaction met damage in it. Saving thread only. */
    ashlari_array records; /* Of ashlari_pack_record, in file order. */
    ashlari_tree regions;  /* Its entries that are not records, encoded as in the catalog. */
} ashlari_pack;

typedef struct ashlari_listed_pack {
    ashlari_pack *pack;
    uint64_t dead_bytes; /* The size of its records that later entries have replaced. */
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

/* An entry is a tile whose value packs three fields: the pack's serial (from bit 33), whether it
 * is a record (bit 32), and then either the record's index or the fill of a uniform region. A
 * fill is a saved material id or one of these. */
enum {
    ASHLARI_FILL_UNKNOWN = ASHLAR_UNKNOWN, /* Never saved, and no background applies. */
    ASHLARI_FILL_NOTHING,                  /* A tombstone: it erases older entries. */
    ASHLARI_FILL_LOST,                     /* A lost pack may have held it. Never written. */
    ASHLARI_FILL_RECORD                    /* Only from ashlari_entry_fill(). */
};

static inline ashlari_slot ashlari_entry_make(uint32_t serial, bool is_record, uint32_t value) {
    ASHLARI_ASSERT(serial >= 1 && serial <= ASHLARI_MAX_SERIAL);
    ASHLARI_ASSERT(is_record || value <= ASHLARI_FILL_LOST);
    return ashlari_tile((uint64_t)serial << 33 | (uint64_t)is_record << 32 | value);
}

static inline uint32_t ashlari_entry_serial(ashlari_slot entry) {
    return (uint32_t)(ashlari_tile_value(entry) >> 33);
}

static inline bool ashlari_entry_is_record(ashlari_slot entry) {
    return ashlari_tile_value(entry) >> 32 & 1;
}

static inline uint32_t ashlari_entry_value(ashlari_slot entry) {
    return (uint32_t)ashlari_tile_value(entry);
}

/* Accepts any slot of a catalog's tree, even an absent one. */
static inline uint32_t ashlari_entry_fill(ashlari_slot entry) {
    if (entry == ASHLARI_ABSENT) return ASHLARI_FILL_NOTHING;
    return ashlari_entry_is_record(entry) ? ASHLARI_FILL_RECORD : ashlari_entry_value(entry);
}

static inline ashlari_listed_pack *ashlari_catalog_pack(const ashlari_catalog *catalog, size_t i) {
    ASHLARI_ASSERT(i < catalog->packs.count);
    return (ashlari_listed_pack *)catalog->packs.items + i;
}

static inline ashlari_pack_record *ashlari_pack_record_at(const ashlari_pack *pack, size_t i) {
    ASHLARI_ASSERT(i < pack->records.count);
    return (ashlari_pack_record *)pack->records.items + i;
}

static inline uint64_t ashlari_pack_content_size(const ashlari_pack *pack) {
    return pack->info.record_bytes + 2 * (uint64_t)pack->info.index_size;
}

static inline uint64_t ashlari_pack_size(const ashlari_pack *pack) {
    return ashlari_pack_content_size(pack) + (pack->has_gap ? ASHLARI_COPY_GAP : 0);
}

/* These give NULL if memory ran out. */
ashlari_catalog *ashlari_catalog_create(ashlari_heap *heap);
ashlari_catalog *ashlari_catalog_fork(const ashlari_catalog *base);

/* The pack that holds `entry`, which is not absent. */
ashlari_listed_pack *ashlari_catalog_find(const ashlari_catalog *catalog, ashlari_slot entry);

/* Appends an empty pack, which the catalog owns. The next three calls add to that pack. If any
 * of the four fails, the catalog may only be released. */
ashlar_status ashlari_catalog_add_pack(ashlari_catalog *catalog, uint32_t serial, uint64_t number,
                                       ashlari_pack **out_pack);
ashlar_status ashlari_catalog_add_record(ashlari_catalog *catalog, const int32_t chunk[3],
                                         uint32_t size, uint64_t hash);
ashlar_status ashlari_catalog_add_region(ashlari_catalog *catalog, const ashlar_box *chunks,
                                         uint32_t fill);
/* Marks the last pack as lost, and with it every chunk in the bounds of `info`. */
ashlar_status ashlari_catalog_lose_pack(ashlari_catalog *catalog, const ashlari_pack_info *info);

/* Drops a pack that no entry refers to. */
void ashlari_catalog_remove_pack(ashlari_catalog *catalog, size_t index);

/* Writes the index record of a complete pack, and sets its size and checksum in `info`. */
ashlar_status ashlari_index_write(ashlari_pack *pack, ashlari_compressor *compressor,
                                  ashlari_writer *out);

/* Adds the entries of an index record to the catalog's last pack, which is empty. */
ashlar_status ashlari_index_read(ashlari_catalog *catalog, ashlari_compressor *compressor,
                                 const void *bytes, size_t size, ashlar_error *error);

/* The maximum size of a manifest file: two copies of a state, game bytes and a list of packs. */
enum { ASHLARI_MAX_MANIFEST = 2 * (ASHLARI_MAX_SECTION + (1 << 25)) };

typedef struct ashlari_manifest {
    uint64_t save_count;
    uint64_t next_pack;  /* No pack has had this number, or a higher one. */
    ashlari_array packs; /* Of ashlari_pack_info, by rising number. */
    ashlari_blob *state;
    ashlari_blob *game_bytes;
    bool needs_repair; /* One bad block could destroy it, so the next save rewrites it. */
} ashlari_manifest;

/* Writes the manifest's record. */
ashlar_status ashlari_manifest_write(const ashlari_catalog *catalog, uint64_t next_pack,
                                     ashlari_compressor *compressor, ashlari_writer *out);

/* Reads a manifest record, with memory from the compressor's heap. The caller must clear the
 * manifest, even after a failure. */
ashlar_status ashlari_manifest_read(ashlari_compressor *compressor, const void *bytes, size_t size,
                                    ashlari_manifest *out_manifest, ashlar_error *error);

void ashlari_manifest_clear(ashlari_manifest *manifest);

#endif
