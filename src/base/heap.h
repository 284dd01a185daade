/* Memory: allocation against a byte budget, and intrusive reference counting.
 *
 * A heap wraps the caller's allocator and counts the bytes in use. That count is also the heap's
 * own reference count: the heap lives until its creator has abandoned it and its last allocation is
 * freed. This is how snapshots outlive their world. */
#ifndef ASHLARI_BASE_HEAP_H
#define ASHLARI_BASE_HEAP_H

#include "base/assertion.h"
#include "base/platform/atomic.h"

#include <ashlar/base.h>

typedef struct ashlari_heap {
    ashlari_atomic bytes; /* In use. Includes the heap's own size until it is abandoned. */
    int64_t budget;
    ashlar_allocator allocator;
} ashlari_heap;

/* A heap to embed in something that outlives all its memory. It is never abandoned. */
ashlari_heap ashlari_heap_make(const ashlar_allocator *allocator, uint64_t budget);

/* A NULL `allocator` means malloc(), and a `budget` of 0 means no limit. */
ashlar_status ashlari_heap_create(const ashlar_allocator *allocator, uint64_t budget,
                                  ashlari_heap **out_heap);
/* Releases the creator's reference. */
void ashlari_heap_abandon(ashlari_heap *heap);

/* The bytes that may be in use after allocating a chunk or derived data. The last eighth of the
 * budget is kept for edits that unload: without it, a full world could never free memory. */
static inline int64_t ashlari_heap_content_limit(const ashlari_heap *heap) {
    return heap->budget - heap->budget / 8;
}

static inline bool ashlari_heap_is_full(const ashlari_heap *heap) {
    return ashlari_atomic_load(&heap->bytes) > ashlari_heap_content_limit(heap);
}

/* Uninitialised and aligned to 8 bytes, or NULL. `size` is not 0. */
void *ashlari_allocate(ashlari_heap *heap, size_t size);
void *ashlari_allocate_zeroed(ashlari_heap *heap, size_t size);
/* Accepts NULL. */
void ashlari_free(ashlari_heap *heap, void *memory, size_t size);

/* The first member of every reference-counted struct. */
typedef struct ashlari_object {
    ashlari_atomic references;
    ashlari_heap *heap;
    void (*drop)(void *object); /* Releases what the object refers to. May be NULL. */
    size_t size;
} ashlari_object;

/* An object of `size` bytes with one reference; all but its header is uninitialised. */
void *ashlari_object_create(ashlari_heap *heap, size_t size, void (*drop)(void *object));
/* As ashlari_object_create(), but fails above ashlari_heap_content_limit(). For chunks and derived
 * data. */
void *ashlari_content_create(ashlari_heap *heap, size_t size, void (*drop)(void *object));
void ashlari_object_destroy(ashlari_object *object);

/* Counts are not part of an object's value, so these take const pointers. Both accept NULL. */
ASHLARI_INLINE void ashlari_retain(const void *object) {
    ashlari_object *header = (ashlari_object *)object;
    ASHLARI_ASSERT(!header || ashlari_atomic_load(&header->references) > 0);
    if (header) ashlari_atomic_add(&header->references, 1);
}

ASHLARI_INLINE void ashlari_release(const void *object) {
    ashlari_object *header = (ashlari_object *)object;
    ASHLARI_ASSERT(!header || ashlari_atomic_load(&header->references) > 0);
    if (header && ashlari_atomic_add(&header->references, -1) == 0) ashlari_object_destroy(header);
}

/* Whether the caller has the only reference, and so may change the object in place. */
ASHLARI_INLINE bool ashlari_is_unique(const void *object) {
    return ashlari_atomic_load(&((const ashlari_object *)object)->references) == 1;
}

#endif
