#include "grid/tree/table.h"

#include "base/error.h"

enum { LEAST_CHAINS = 16 };

static ashlari_entry **chain_of(const ashlari_table *table, const int32_t chunk[3]) {
    uint64_t hash = (uint32_t)chunk[0] * 0x9E3779B97F4A7C15U +
                    (uint32_t)chunk[1] * 0xC2B2AE3D27D4EB4FU +
                    (uint32_t)chunk[2] * 0x165667B19E3779F9U;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    return &table->chains[(size_t)(hash >> 32) & (table->chain_count - 1)];
}

static void insert(ashlari_table *table, ashlari_entry *entry) {
    ashlari_entry **chain = chain_of(table, entry->chunk);
    entry->next = *chain;
    *chain = entry;
}

/* If memory runs out, the chains stay as they are, which is only slower. */
static void resize(ashlari_table *table, size_t chain_count) {
    const ashlari_table old = *table;
    ashlari_entry **chains =
        ashlari_allocate_zeroed(table->heap, chain_count * sizeof(ashlari_entry *));
    if (!chains) return;
    table->chains = chains;
    table->chain_count = chain_count;
    for (size_t i = 0; i < old.chain_count; i++) {
        for (ashlari_entry *entry = old.chains[i], *next; entry; entry = next) {
            next = entry->next;
            insert(table, entry);
        }
    }
    ashlari_free(table->heap, old.chains, old.chain_count * sizeof(ashlari_entry *));
}

void *ashlari_table_find(const ashlari_table *table, const int32_t chunk[3]) {
    ashlari_entry *entry = table->count ? *chain_of(table, chunk) : NULL;
    while (entry && memcmp(entry->chunk, chunk, sizeof entry->chunk) != 0) entry = entry->next;
    return entry;
}

void *ashlari_table_obtain(ashlari_table *table, const int32_t chunk[3]) {
    ashlari_entry *entry = ashlari_table_find(table, chunk);
    if (entry) return entry;
    if (table->count >= table->chain_count)
        resize(table, table->chain_count ? 2 * table->chain_count : LEAST_CHAINS);
    entry = table->chains ? ashlari_allocate_zeroed(table->heap, table->record_size) : NULL;
    if (!entry) return NULL;
    memcpy(entry->chunk, chunk, sizeof entry->chunk);
    insert(table, entry);
    table->count++;
    return entry;
}

void ashlari_table_remove(ashlari_table *table, void *record) {
    const ashlari_entry *entry = record;
    ashlari_entry **link = chain_of(table, entry->chunk);
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    table->count--;
    ashlari_free(table->heap, record, table->record_size);
}

void ashlari_table_shrink(ashlari_table *table) {
    size_t chain_count = table->chain_count;
    while (chain_count > LEAST_CHAINS && table->count < chain_count / 8) chain_count /= 2;
    if (chain_count != table->chain_count) resize(table, chain_count);
}

ashlar_status ashlari_table_visit(const ashlari_table *table, const ashlar_box *chunks,
                                  ashlari_record_visitor *visitor, void *user) {
    if (table->count == 0) return ASHLAR_OK;
    if (chunks && ashlari_box_volume(chunks) < (double)table->chain_count) {
        ASHLARI_EACH_IN_BOX (chunk, chunks) {
            void *record = ashlari_table_find(table, chunk);
            if (record) ASHLARI_TRY(visitor(user, record));
        }
        return ASHLAR_OK;
    }
    for (size_t i = 0; i < table->chain_count; i++) {
        for (ashlari_entry *entry = table->chains[i], *next; entry; entry = next) {
            next = entry->next;
            if (!chunks || ashlari_box_contains(chunks, entry->chunk))
                ASHLARI_TRY(visitor(user, entry));
        }
    }
    return ASHLAR_OK;
}

void ashlari_table_clear(ashlari_table *table) {
    for (size_t i = 0; i < table->chain_count; i++) {
        while (table->chains[i]) ashlari_table_remove(table, table->chains[i]);
    }
    ashlari_free(table->heap, table->chains, table->chain_count * sizeof(ashlari_entry *));
    *table = ashlari_table_make(table->heap, table->record_size);
}
