/* Records that are sorted by a 64-bit key. */
#ifndef ASHLARI_IMPORT_VOXELIZE_RECORDS_H
#define ASHLARI_IMPORT_VOXELIZE_RECORDS_H

#include "base/array.h"

typedef struct ashlari_record {
    uint64_t key;
    uint32_t value;
} ashlari_record;

/* Sorts an array of records. Those with one key keep their order. */
ashlar_status ashlari_records_sort(ashlari_array *records);

#endif
