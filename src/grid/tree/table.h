/* A hash table of records keyed by chunk. Records never move. It is not thread-safe. */
#ifndef ASHLARI_GRID_TREE_TABLE_H
#define ASHLARI_GRID_TREE_TABLE_H

#include "base/heap.h"
#include "grid/tree/box.h"

/* The first member of every record. */
typedef struct ashlari_entry {
    struct ashlari_entry *next;
    int32_t chunk[3];
} ashlari_entry;

typedef struct ashlari_table {
    ashlari_heap *heap;
    size_t record_size;
    ashlari_entry **buckets;
    size_t bucket_count; /* Those in use. */
    size_t mask;         /* The smallest power of two that is not below that, less one. */
    size_t capacity;     /* Of `buckets`: 0, or a power of two. */
    size_t count;
} ashlari_table;

static inline ashlari_table ashlari_table_make(ashlari_heap *heap, size_t record_size) {
    return (ashlari_table){.heap = heap, .record_size = record_size};
}

/* NULL if there is none. */
void *ashlari_table_find(const ashlari_table *table, const int32_t chunk[3]);

/* Finds the record for `chunk`, or adds a zeroed one. NULL if memory ran out. */
void *ashlari_table_obtain(ashlari_table *table, const int32_t chunk[3]);

void ashlari_table_remove(ashlari_table *table, void *record);

/* Frees some buckets if the table has become sparse, and all but a few if it is empty. */
void ashlari_table_shrink(ashlari_table *table);

/* A visitor may remove the record that it is given. It must not add or remove any other. */
typedef ashlar_status ashlari_record_visitor(void *user, void *record);

/* Visits the records within `chunks`, or all if that is NULL. It scans the box or the table,
 * whichever is smaller. An error ends the walk. */
ashlar_status ashlari_table_visit(const ashlari_table *table, const ashlar_box *chunks,
                                  ashlari_record_visitor *visitor, void *user);

void ashlari_table_clear(ashlari_table *table);

#endif
