/* Counting allocations against a heap's budget. */
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8 };

static void *default_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    (void)alignment;
    return malloc(size);
}

static void default_deallocate(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

ashlari_heap ashlari_heap_make(const ashlar_allocator *allocator, uint64_t budget) {
    /* Low enough that no sum of requests overflows. */
    const uint64_t max_budget = (uint64_t)1 << 52;
    return (ashlari_heap){{sizeof(ashlari_heap)},
                          (int64_t)(budget == 0 || budget > max_budget ? max_budget : budget),
                          *allocator};
}

ashlar_status ashlari_heap_create(const ashlar_allocator *allocator, uint64_t budget,
                                  ashlari_heap **out_heap) {
    const ashlar_allocator standard = {default_allocate, default_deallocate, NULL};
    if (!allocator) allocator = &standard;
    if (!allocator->allocate || !allocator->deallocate) return ASHLAR_ERROR_ARGUMENT;
    if (budget != 0 && budget < sizeof(ashlari_heap)) return ASHLAR_ERROR_MEMORY;

    ashlari_heap *heap = allocator->allocate(allocator->user, sizeof *heap, ALIGNMENT);
    if (!heap) return ASHLAR_ERROR_MEMORY;
    *heap = ashlari_heap_make(allocator, budget);
    *out_heap = heap;
    return ASHLAR_OK;
}

/* Frees the heap itself when its count reaches 0. */
static void subtract_bytes(ashlari_heap *heap, size_t size) {
    const int64_t remaining = ashlari_atomic_add(&heap->bytes, -(int64_t)size);
    ASHLARI_ASSERT(remaining >= 0);
    if (remaining != 0) return;
    const ashlar_allocator allocator = heap->allocator;
    allocator.deallocate(allocator.user, heap, sizeof *heap);
}

void ashlari_heap_abandon(ashlari_heap *heap) {
    subtract_bytes(heap, sizeof *heap);
}

static void *allocate_within(ashlari_heap *heap, size_t size, int64_t budget) {
    ASHLARI_ASSERT(size > 0);
    if (size > (uint64_t)budget) return NULL;
    void *memory = NULL;
    if (ashlari_atomic_add(&heap->bytes, (int64_t)size) <= budget) {
        memory = heap->allocator.allocate(heap->allocator.user, size, ALIGNMENT);
    }
    /* The caller still owns memory of this heap, so the count cannot reach 0 here. */
    if (!memory) ashlari_atomic_add(&heap->bytes, -(int64_t)size);
    return memory;
}

void *ashlari_allocate(ashlari_heap *heap, size_t size) {
    return allocate_within(heap, size, heap->budget);
}

void *ashlari_allocate_zeroed(ashlari_heap *heap, size_t size) {
    void *memory = ashlari_allocate(heap, size);
    if (memory) memset(memory, 0, size);
    return memory;
}

void ashlari_free(ashlari_heap *heap, void *memory, size_t size) {
    if (!memory) return;
    heap->allocator.deallocate(heap->allocator.user, memory, size);
    subtract_bytes(heap, size);
}

void *ashlari_object_create(ashlari_heap *heap, size_t size, void (*drop)(void *object)) {
    ASHLARI_ASSERT(size >= sizeof(ashlari_object));
    ashlari_object *object = ashlari_allocate(heap, size);
    if (object) *object = (ashlari_object){{1}, heap, drop, size};
    return object;
}

void *ashlari_content_create(ashlari_heap *heap, size_t size, void (*drop)(void *object)) {
    ASHLARI_ASSERT(size >= sizeof(ashlari_object));
    ashlari_object *object = allocate_within(heap, size, ashlari_heap_content_limit(heap));
    if (object) *object = (ashlari_object){{1}, heap, drop, size};
    return object;
}

void ashlari_object_destroy(ashlari_object *object) {
    ASHLARI_ASSERT(ashlari_atomic_load(&object->references) == 0);
    if (object->drop) object->drop(object);
    ashlari_free(object->heap, object, object->size);
}
