/* A zone: the chunks within a radius of a box of chunks. It is the shape of a viewer's range. */
#ifndef ASHLARI_WORLD_STATE_ZONE_H
#define ASHLARI_WORLD_STATE_ZONE_H

#include "world/derive/kind.h"

/* Lengths are in chunks. A zone with an empty box is empty. */
typedef struct ashlari_zone {
    ashlar_box box;
    int32_t radius_squared;
    int32_t reach[3]; /* Caps the radius on each axis. */
} ashlari_zone;

static inline ashlari_zone ashlari_zone_none(void) {
    return (ashlari_zone){.box = ashlari_box_none()};
}

ashlari_zone ashlari_zone_grow(const ashlari_zone *zone, int32_t margin);
ashlar_box ashlari_zone_bounds(const ashlari_zone *zone);

/* The chunks of a block (grid/tree/block.h) that are in the zone. */
uint64_t ashlari_zone_mask(const ashlari_zone *zone, const int32_t block[3]);

/* A *row* is this many blocks along x, with a bit for each. */
enum { ASHLARI_ROW_BLOCKS = 64 };

/* The blocks from x = `min` to `max`, in the row that begins at x = `first`. */
static inline uint64_t ashlari_row_range(int32_t first, int32_t min, int32_t max) {
    min = ashlari_max(min - first, 0);
    max = ashlari_min(max - first, ASHLARI_ROW_BLOCKS - 1);
    return min > max ? 0 : UINT64_MAX << min & UINT64_MAX >> (ASHLARI_ROW_BLOCKS - 1 - max);
}

/* The blocks of the row that begins at `first` that the zone touches, or that it holds `whole`. */
uint64_t ashlari_zone_row(const ashlari_zone *zone, const int32_t first[3], bool whole);

#endif
