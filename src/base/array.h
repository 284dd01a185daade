/* A growable array of plain values. */
#ifndef ASHLARI_BASE_ARRAY_H
#define ASHLARI_BASE_ARRAY_H

#include "base/heap.h"

typedef struct ashlari_array {
    ashlari_heap *heap;
    void *items; /* Never NULL, because C forbids even NULL + 0, which a loop would compute. */
    size_t item_size;
    size_t count;
    size_t capacity;
} ashlari_array;

static inline ashlari_array ashlari_array_make(ashlari_heap *heap, size_t item_size) {
    static const uint64_t nothing = 0;
    return (ashlari_array){.heap = heap, .items = (void *)&nothing, .item_size = item_size};
}

/* Makes room for `extra` more items, so that as many pushes cannot fail. */
ashlar_status ashlari_array_reserve(ashlari_array *array, size_t extra);
/* Appends a copy of `item`. */
ashlar_status ashlari_array_push(ashlari_array *array, const void *item);
/* Frees the storage. The array stays usable, and is empty. */
void ashlari_array_clear(ashlari_array *array);

#endif
