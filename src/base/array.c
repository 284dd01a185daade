/* Growing and freeing an array. Its capacity doubles, so a push takes amortised constant time. */
#include "base/array.h"

#include <string.h>

ashlar_status ashlari_array_reserve(ashlari_array *array, size_t extra) {
    ASHLARI_ASSERT(array->item_size > 0 && array->count <= array->capacity);
    if (extra <= array->capacity - array->count) return ASHLAR_OK;
    const size_t max_count = SIZE_MAX / 2 / array->item_size;
    if (extra > max_count || array->count > max_count - extra) return ASHLAR_ERROR_MEMORY;
    size_t capacity = array->capacity ? array->capacity * 2 : 8;
    if (capacity < array->count + extra) capacity = array->count + extra;

    void *items = ashlari_allocate(array->heap, capacity * array->item_size);
    if (!items) return ASHLAR_ERROR_MEMORY;
    if (array->count) memcpy(items, array->items, array->count * array->item_size);
    if (array->capacity)
        ashlari_free(array->heap, array->items, array->capacity * array->item_size);
    array->items = items;
    array->capacity = capacity;
    return ASHLAR_OK;
}

ashlar_status ashlari_array_push(ashlari_array *array, const void *item) {
    const ashlar_status status = ashlari_array_reserve(array, 1);
    if (status != ASHLAR_OK) return status;
    memcpy((char *)array->items + array->count++ * array->item_size, item, array->item_size);
    return ASHLAR_OK;
}

void ashlari_array_clear(ashlari_array *array) {
    if (array->capacity)
        ashlari_free(array->heap, array->items, array->capacity * array->item_size);
    *array = ashlari_array_make(array->heap, array->item_size);
}
