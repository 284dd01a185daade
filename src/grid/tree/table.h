/* A hash table of records by chunk, for one thread. Records keep their addresses. */
#ifndef ASHLARI_GRID_TREE_TABLE_H
#define ASHLARI_GRID_TREE_TABLE_H

#include "base/heap.h"
#include "grid/tree/box.h"

/* How a record begins. */
typedef struct ashlari_entry {
    struct ashlari_entry *next;
    int32_t chunk[3];
} ashlari_entry;

typedef struct ashlari_table {
    ashlari_heap *heap;
    size_t record_size;
    ashlari_entry **chains;
    size_t chain_count; /* 0, or a power of two. */
    size_t count;
} ashlari_table;

static inline ashlari_table ashlari_table_make(ashlari_heap *heap, size_t record_size) {
    return (ashlari_table){.heap = heap, .record_size = record_size};
}

/* NULL if there is none. */
void *ashlari_table_find(const ashlari_table *table, const int32_t chunk[3]);

/* The record for `chunk`, which is zeroed if it is new. NULL if memory ran out. */
void *ashlari_table_obtain(ashlari_table *table, const int32_t chunk[3]);

void ashlari_table_remove(ashlari_table *table, void *record);

/* Gives back the room that few records no longer need. */
void ashlari_table_shrink(ashlari_table *table);

/* May remove the record that it gets, and no other; and may add none. */
typedef ashlar_status ashlari_record_visitor(void *user, void *record);

/* Visits the records within `chunks`, or all for NULL, at the cost of the box or of the table,
 * whichever is less. An error ends the walk. */
ashlar_status ashlari_table_visit(const ashlari_table *table, const ashlar_box *chunks,
                                  ashlari_record_visitor *visitor, void *user);

void ashlari_table_clear(ashlari_table *table);

#endif
