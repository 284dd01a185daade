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
    const uint64_t most = (uint64_t)1 << 52;
    return (ashlari_heap){{sizeof(ashlari_heap)},
                          (int64_t)(budget == 0 || budget > most ? most : budget),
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

static void give_back(ashlari_heap *heap, size_t size) {
    if (ashlari_atomic_add(&heap->bytes, -(int64_t)size) != 0) return;
    const ashlar_allocator allocator = heap->allocator;
    allocator.deallocate(allocator.user, heap, sizeof *heap);
}

void ashlari_heap_abandon(ashlari_heap *heap) {
    give_back(heap, sizeof *heap);
}

static void *allocate_within(ashlari_heap *heap, size_t size, int64_t budget) {
    if (size > (uint64_t)budget) return NULL;
    void *memory = NULL;
    if (ashlari_atomic_add(&heap->bytes, (int64_t)size) <= budget) {
        memory = heap->allocator.allocate(heap->allocator.user, size, ALIGNMENT);
    }
    /* The caller holds something of this heap, so this is never the last share. */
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
    give_back(heap, size);
}

void *ashlari_object_create(ashlari_heap *heap, size_t size, void (*drop)(void *object)) {
    ashlari_object *object = ashlari_allocate(heap, size);
    if (object) *object = (ashlari_object){{1}, heap, drop, size};
    return object;
}

void *ashlari_content_create(ashlari_heap *heap, size_t size, void (*drop)(void *object)) {
    ashlari_object *object = allocate_within(heap, size, ashlari_heap_room(heap));
    if (object) *object = (ashlari_object){{1}, heap, drop, size};
    return object;
}

void ashlari_object_destroy(ashlari_object *object) {
    if (object->drop) object->drop(object);
    ashlari_free(object->heap, object, object->size);
}
