/* A least-significant-digit radix sort, one byte in each pass. It skips the bytes that all keys
 * share. */
#include "import/voxelize/radix_sort.h"

#include "base/assertion.h"
#include "base/error.h"

static void sort_by_byte(const ashlari_record *from, ashlari_record *to, size_t count,
                         uint32_t shift) {
    size_t next[257] = {0};
    for (size_t i = 0; i < count; i++) next[(from[i].key >> shift & 255) + 1]++;
    for (int byte = 1; byte < 256; byte++) next[byte] += next[byte - 1];
    for (size_t i = 0; i < count; i++) to[next[from[i].key >> shift & 255]++] = from[i];
    ASHLARI_ASSERT(next[255] == count);
}

ashlar_status ashlari_radix_sort(ashlari_array *records) {
    const size_t item_size = sizeof(ashlari_record);
    ASHLARI_ASSERT(records->item_size == item_size);
    const ashlari_record *items = records->items;
    uint64_t differing = 0;
    for (size_t i = 1; i < records->count; i++) differing |= items[i].key ^ items[0].key;
    if (differing == 0) return ASHLAR_OK;

    ashlari_array spare = ashlari_array_make(records->heap, item_size);
    ASHLARI_TRY(ashlari_array_reserve(&spare, records->count));
    spare.count = records->count;
    for (uint32_t shift = 0; shift < 64; shift += 8) {
        if ((differing >> shift & 255) == 0) continue;
        sort_by_byte(records->items, spare.items, records->count, shift);
        const ashlari_array sorted = spare;
        spare = *records;
        *records = sorted;
    }
    ashlari_array_clear(&spare);
    return ASHLAR_OK;
}
