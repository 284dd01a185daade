/* A hash table with separate chaining. */
#include "grid/tree/table.h"

#include "base/error.h"

enum { MIN_BUCKETS = 16 };

static ashlari_entry **bucket_of(const ashlari_table *table, const int32_t chunk[3]) {
    ASHLARI_ASSERT(table->bucket_count > 0 && !(table->bucket_count & (table->bucket_count - 1)));
    uint64_t hash = (uint32_t)chunk[0] * 0x9E3779B97F4A7C15U +
                    (uint32_t)chunk[1] * 0xC2B2AE3D27D4EB4FU +
                    (uint32_t)chunk[2] * 0x165667B19E3779F9U;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    return &table->buckets[(size_t)(hash >> 32) & (table->bucket_count - 1)];
}

static void insert(ashlari_table *table, ashlari_entry *entry) {
    ashlari_entry **bucket = bucket_of(table, entry->chunk);
    entry->next = *bucket;
    *bucket = entry;
}

/* If memory runs out, the old buckets stay, which is only slower. */
static void resize(ashlari_table *table, size_t bucket_count) {
    const ashlari_table old = *table;
    ashlari_entry **buckets =
        ashlari_allocate_zeroed(table->heap, bucket_count * sizeof(ashlari_entry *));
    if (!buckets) return;
    table->buckets = buckets;
    table->bucket_count = bucket_count;
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (ashlari_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            insert(table, entry);
        }
    }
    ashlari_free(table->heap, old.buckets, old.bucket_count * sizeof(ashlari_entry *));
}

void *ashlari_table_find(const ashlari_table *table, const int32_t chunk[3]) {
    ashlari_entry *entry = table->count ? *bucket_of(table, chunk) : NULL;
    while (entry && memcmp(entry->chunk, chunk, sizeof entry->chunk) != 0) entry = entry->next;
    return entry;
}

void *ashlari_table_obtain(ashlari_table *table, const int32_t chunk[3]) {
    ASHLARI_ASSERT(table->record_size >= sizeof(ashlari_entry));
    ashlari_entry *entry = ashlari_table_find(table, chunk);
    if (entry) return entry;
    if (table->count >= table->bucket_count)
        resize(table, table->bucket_count ? 2 * table->bucket_count : MIN_BUCKETS);
    entry = table->buckets ? ashlari_allocate_zeroed(table->heap, table->record_size) : NULL;
    if (!entry) return NULL;
    memcpy(entry->chunk, chunk, sizeof entry->chunk);
    insert(table, entry);
    table->count++;
    return entry;
}

void ashlari_table_remove(ashlari_table *table, void *record) {
    ASHLARI_ASSERT(ashlari_table_find(table, ((const ashlari_entry *)record)->chunk) == record);
    const ashlari_entry *entry = record;
    ashlari_entry **link = bucket_of(table, entry->chunk);
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    table->count--;
    ashlari_free(table->heap, record, table->record_size);
}

void ashlari_table_shrink(ashlari_table *table) {
    size_t bucket_count = table->bucket_count;
    while (bucket_count > MIN_BUCKETS && table->count < bucket_count / 8) bucket_count /= 2;
    if (bucket_count != table->bucket_count) resize(table, bucket_count);
}

ashlar_status ashlari_table_visit(const ashlari_table *table, const ashlar_box *chunks,
                                  ashlari_record_visitor *visitor, void *user) {
    if (table->count == 0) return ASHLAR_OK;
    if (chunks && ashlari_box_volume(chunks) < (double)table->bucket_count) {
        ASHLARI_EACH_IN_BOX (chunk, chunks) {
            void *record = ashlari_table_find(table, chunk);
            if (record) ASHLARI_TRY(visitor(user, record));
        }
        return ASHLAR_OK;
    }
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (ashlari_entry *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            if (!chunks || ashlari_box_contains(chunks, entry->chunk))
                ASHLARI_TRY(visitor(user, entry));
        }
    }
    return ASHLAR_OK;
}

void ashlari_table_clear(ashlari_table *table) {
    for (size_t i = 0; i < table->bucket_count; i++) {
        while (table->buckets[i]) ashlari_table_remove(table, table->buckets[i]);
    }
    ashlari_free(table->heap, table->buckets, table->bucket_count * sizeof(ashlari_entry *));
    *table = ashlari_table_make(table->heap, table->record_size);
}
