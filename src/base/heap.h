/* Allocation against a budget, and counted objects.
 *
 * A heap lives while its creator holds it or any byte is out, so snapshots outlive their world. */
#ifndef ASHLARI_BASE_HEAP_H
#define ASHLARI_BASE_HEAP_H

#include "base/platform/atomic.h"

#include <ashlar/base.h>

typedef struct ashlari_heap {
    ashlari_atomic bytes; /* Doubles as the count: the creator's share is the heap's own size. */
    int64_t budget;
    ashlar_allocator allocator;
} ashlari_heap;

/* A heap to embed in something that outlives all its memory. It is never abandoned. */
ashlari_heap ashlari_heap_make(const ashlar_allocator *allocator, uint64_t budget);

/* `allocator` may be NULL, and a `budget` of 0 is none. */
ashlar_status ashlari_heap_create(const ashlar_allocator *allocator, uint64_t budget,
                                  ashlari_heap **out_heap);
/* Gives up the creator's share. */
void ashlari_heap_abandon(ashlari_heap *heap);

/* The last eighth of the budget is for edits that unload. Without it a full world would be stuck.
 */
static inline int64_t ashlari_heap_room(const ashlari_heap *heap) {
    return heap->budget - heap->budget / 8;
}

static inline bool ashlari_heap_is_full(const ashlari_heap *heap) {
    return ashlari_atomic_load(&heap->bytes) > ashlari_heap_room(heap);
}

/* Uninitialised and aligned to 8 bytes, or NULL. `size` is not 0. */
void *ashlari_allocate(ashlari_heap *heap, size_t size);
void *ashlari_allocate_zeroed(ashlari_heap *heap, size_t size);
/* Accepts NULL. */
void ashlari_free(ashlari_heap *heap, void *memory, size_t size);

/* The first member of everything that is counted. */
typedef struct ashlari_object {
    ashlari_atomic references;
    ashlari_heap *heap;
    void (*drop)(void *object); /* Releases what the object refers to. May be NULL. */
    size_t size;
} ashlari_object;

/* An object of `size` bytes with one reference; all but its header is uninitialised. */
void *ashlari_object_create(ashlari_heap *heap, size_t size, void (*drop)(void *object));
/* The same for chunks and derived data, which stay within the heap's room. */
void *ashlari_content_create(ashlari_heap *heap, size_t size, void (*drop)(void *object));
void ashlari_object_destroy(ashlari_object *object);

/* Counts are not part of an object's value, so these take const pointers. Both accept NULL. */
ASHLARI_INLINE void ashlari_retain(const void *object) {
    if (object) ashlari_atomic_add(&((ashlari_object *)object)->references, 1);
}

ASHLARI_INLINE void ashlari_release(const void *object) {
    ashlari_object *header = (ashlari_object *)object;
    if (header && ashlari_atomic_add(&header->references, -1) == 0) ashlari_object_destroy(header);
}

/* The holder of the only reference may change an object in place. */
ASHLARI_INLINE bool ashlari_is_unique(const void *object) {
    return ashlari_atomic_load(&((const ashlari_object *)object)->references) == 1;
}

#endif
