/* Sorting records by a 64-bit key. */
#ifndef ASHLARI_IMPORT_VOXELIZE_RADIX_SORT_H
#define ASHLARI_IMPORT_VOXELIZE_RADIX_SORT_H

#include "base/array.h"

typedef struct ashlari_record {
    uint64_t key;
    uint32_t value;
} ashlari_record;

/* Sorts an array of records. The sort is stable. */
ashlar_status ashlari_radix_sort(ashlari_array *records);

#endif
