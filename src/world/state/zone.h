/* A zone: the chunks within a radius of a box of chunks. */
#ifndef ASHLARI_WORLD_STATE_ZONE_H
#define ASHLARI_WORLD_STATE_ZONE_H

#include "grid/tree/box.h"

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
bool ashlari_zone_holds(const ashlari_zone *zone, const int32_t chunk[3]);

typedef ashlar_status ashlari_chunk_visitor(void *user, const int32_t chunk[3]);

/* Visits what `zone` has and `hole` lacks, row by row, so that a small move costs a surface. */
ashlar_status ashlari_zone_visit_difference(const ashlari_zone *zone, const ashlari_zone *hole,
                                            ashlari_chunk_visitor *visitor, void *user);

#endif
