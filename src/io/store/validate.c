/* The invariants of a store's catalog. */
#include "io/store/validate.h"

#include "grid/tree/validate.h"

/* Unlike ashlari_catalog_find(), this does not rely on the order of serials. */
static const ashlari_pack *find_pack(const ashlari_catalog *catalog, uint32_t serial) {
    for (size_t i = 0; i < catalog->packs.count; i++) {
        const ashlari_pack *pack = ashlari_catalog_pack(catalog, i)->pack;
        if (pack->serial == serial) return pack;
    }
    return NULL;
}

static ashlar_status stop_if_different(void *expected, const ashlar_box *chunks,
                                       ashlari_slot slot) {
    (void)chunks;
    return slot == *(const ashlari_slot *)expected ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

static bool is_filled_with(const ashlari_tree *tree, const ashlar_box *chunks, ashlari_slot entry) {
    return ashlari_tree_visit(tree, chunks, stop_if_different, &entry) == ASHLAR_OK;
}

static ashlari_fault validate_entry(const void *catalog, const ashlar_box *chunks,
                                    ashlari_slot entry) {
    ASHLARI_REQUIRE(ashlari_is_tile(entry));
    const ashlari_pack *pack = find_pack(catalog, ashlari_entry_serial(entry));
    ASHLARI_REQUIRE(pack != NULL);
    ASHLARI_REQUIRE(pack->lost == (ashlari_entry_fill(entry) == ASHLARI_FILL_LOST));
    if (pack->lost) return NULL;
    if (!ashlari_entry_is_record(entry)) {
        ASHLARI_REQUIRE(is_filled_with(&pack->regions, chunks, entry));
        return NULL;
    }
    ASHLARI_REQUIRE(ashlari_entry_value(entry) < pack->records.count);
    const ashlari_pack_record *record = ashlari_pack_record_at(pack, ashlari_entry_value(entry));
    const ashlar_box own_chunk = ashlari_box_at(record->chunk);
    ASHLARI_REQUIRE(ashlari_box_covers(&own_chunk, chunks));
    return NULL;
}

static ashlari_fault validate_region(const void *user, const ashlar_box *chunks,
                                     ashlari_slot entry) {
    const ashlari_pack *pack = user;
    ASHLARI_REQUIRE(ashlari_is_tile(entry) && ashlari_entry_serial(entry) == pack->serial);
    ASHLARI_REQUIRE(ashlari_entry_fill(entry) <= ASHLARI_FILL_NOTHING);
    ASHLARI_REQUIRE(ashlari_box_covers(&pack->info.chunks, chunks));
    return NULL;
}

static ashlari_fault validate_records(const ashlari_catalog *catalog,
                                      const ashlari_listed_pack *listed) {
    const ashlari_pack *pack = listed->pack;
    uint64_t offset = 0;
    uint64_t dead_bytes = 0;
    for (uint32_t i = 0; i < pack->records.count; i++) {
        const ashlari_pack_record *record = ashlari_pack_record_at(pack, i);
        const ashlar_box chunk = ashlari_box_at(record->chunk);
        ASHLARI_REQUIRE(record->size > 0 && record->size <= ASHLARI_MAX_CHUNK_RECORD);
        ASHLARI_REQUIRE(record->offset == offset);
        ASHLARI_REQUIRE(ashlari_box_covers(&pack->info.chunks, &chunk));
        /* A record is live, or a newer entry has replaced it. */
        const ashlari_slot entry = ashlari_tree_get(&catalog->entries, record->chunk);
        ASHLARI_REQUIRE(entry != ASHLARI_ABSENT && ashlari_entry_serial(entry) >= pack->serial);
        if (entry != ashlari_entry_make(pack->serial, true, i)) dead_bytes += record->size;
        offset += record->size;
    }
    ASHLARI_REQUIRE(pack->lost || offset == pack->info.record_bytes);
    ASHLARI_REQUIRE(dead_bytes == listed->dead_bytes);
    return NULL;
}

static ashlari_fault validate_pack(const ashlar_store *store, size_t index) {
    const ashlari_listed_pack *listed = ashlari_catalog_pack(store->catalog, index);
    const ashlari_pack *pack = listed->pack;
    ASHLARI_REQUIRE(ashlari_atomic_load(&pack->object.references) > 0);
    ASHLARI_REQUIRE(pack->serial >= 1 && pack->serial <= store->last_serial);
    ASHLARI_REQUIRE(pack->info.number < store->next_pack);
    if (index > 0) {
        const ashlari_pack *older = listed[-1].pack;
        ASHLARI_REQUIRE(older->serial < pack->serial);
        ASHLARI_REQUIRE(older->info.number < pack->info.number);
    }
    ASHLARI_REQUIRE(!ashlari_box_is_empty(&pack->info.chunks));
    if (pack->lost) {
        ASHLARI_REQUIRE(pack->records.count == 0 && !pack->regions.top);
    } else {
        ASHLARI_REQUIRE(pack->folder == store->folder && pack->file != ASHLARI_NO_FILE);
        ASHLARI_REQUIRE(pack->info.index_size > 0);
        ASHLARI_REQUIRE(pack->has_gap || pack->needs_repair);
    }
    ASHLARI_VALIDATE(ashlari_tree_validate(&pack->regions, validate_region, pack));
    return validate_records(store->catalog, listed);
}

ashlari_fault ashlari_store_validate(const ashlar_store *store) {
    ASHLARI_REQUIRE(ashlari_atomic_load(&store->saving) == 0);
    const ashlari_catalog *catalog = store->catalog;
    const ashlari_catalog *published = ashlari_shared_take(&store->published);
    const bool is_published = catalog && catalog == published;
    ashlari_release(published);
    ASHLARI_REQUIRE(is_published);
    ASHLARI_REQUIRE(catalog->packs.count <= ASHLARI_MAX_PACKS);
    ASHLARI_REQUIRE(catalog->state || (catalog->packs.count == 0 && catalog->save_count == 0));
    for (size_t i = 0; i < catalog->packs.count; i++) ASHLARI_VALIDATE(validate_pack(store, i));
    return ashlari_tree_validate(&catalog->entries, validate_entry, catalog);
}
