/* A hash table with separate chaining, and linear hashing (Litwin, 1980): it grows by splitting one
 * bucket at a time, and shrinks by merging one. So no call stalls a frame to rehash every record.
 */
#include "grid/tree/table.h"

#include "base/error.h"

enum { MIN_BUCKETS = 16, MERGES_PER_SHRINK = 1024 };

static ashlari_entry **bucket_of(const ashlari_table *table, const int32_t chunk[3]) {
    ASHLARI_ASSERT(table->bucket_count > 0 && table->bucket_count <= table->mask + 1);
    uint64_t hash = (uint32_t)chunk[0] * 0x9E3779B97F4A7C15U +
                    (uint32_t)chunk[1] * 0xC2B2AE3D27D4EB4FU +
                    (uint32_t)chunk[2] * 0x165667B19E3779F9U;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    const size_t index = (size_t)(hash >> 32) & table->mask;
    /* A bucket that is not in use yet is still a part of the one that it will be split from. */
    return &table->buckets[index & table->mask >> (index >= table->bucket_count)];
}

static void insert(ashlari_table *table, ashlari_entry *entry) {
    ashlari_entry **bucket = bucket_of(table, entry->chunk);
    entry->next = *bucket;
    *bucket = entry;
}

/* Inserts the records of a chain that has been taken out of its bucket. */
static void insert_chain(ashlari_table *table, ashlari_entry *entry) {
    for (ashlari_entry *next; entry; entry = next) {
        next = entry->next;
        insert(table, entry);
    }
}

/* If memory runs out, the old array stays. */
static bool set_capacity(ashlari_table *table, size_t capacity) {
    ashlari_entry **buckets = ashlari_allocate(table->heap, capacity * sizeof(ashlari_entry *));
    if (!buckets) return false;
    for (size_t i = 0; i < table->bucket_count; i++) buckets[i] = table->buckets[i];
    ashlari_free(table->heap, table->buckets, table->capacity * sizeof(ashlari_entry *));
    table->buckets = buckets;
    table->capacity = capacity;
    return true;
}

/* Without the memory for that, the table is only slower. */
static void split_bucket(ashlari_table *table) {
    if (table->bucket_count == table->capacity && !set_capacity(table, 2 * table->capacity)) return;
    const size_t added = table->bucket_count++;
    if (added > table->mask) table->mask = 2 * table->mask + 1;
    ashlari_entry **old = &table->buckets[added & table->mask >> 1];
    ashlari_entry *chain = *old;
    *old = table->buckets[added] = NULL;
    insert_chain(table, chain);
}

/* Makes an empty table as small as it gets. */
static void reset_buckets(ashlari_table *table) {
    table->bucket_count = MIN_BUCKETS;
    table->mask = MIN_BUCKETS - 1;
    for (size_t i = 0; i < MIN_BUCKETS; i++) table->buckets[i] = NULL;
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
    if (!table->buckets) {
        if (!set_capacity(table, MIN_BUCKETS)) return NULL;
        reset_buckets(table);
    }
    if (table->count >= table->bucket_count) split_bucket(table);
    entry = ashlari_allocate_zeroed(table->heap, table->record_size);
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
    if (table->capacity <= MIN_BUCKETS || table->count >= table->capacity / 8) return;
    if (table->count == 0) reset_buckets(table);
    for (int i = 0; i < MERGES_PER_SHRINK && table->bucket_count > MIN_BUCKETS &&
                    table->count < table->bucket_count / 4;
         i++) {
        ashlari_entry *chain = table->buckets[--table->bucket_count];
        if (table->bucket_count == (table->mask + 1) / 2) table->mask /= 2;
        insert_chain(table, chain);
    }
    if (table->mask + 1 < table->capacity) (void)set_capacity(table, table->mask + 1);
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
    ashlari_free(table->heap, table->buckets, table->capacity * sizeof(ashlari_entry *));
    *table = ashlari_table_make(table->heap, table->record_size);
}
