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
bool ashlari_zone_holds(const ashlari_zone *zone, const int32_t chunk[3]);

/* Visits the chunks that are in `zone` and not in `hole`. It works row by row, so a small move
 * costs the zone's surface and not its volume. */
ashlar_status ashlari_zone_visit_difference(const ashlari_zone *zone, const ashlari_zone *hole,
                                            ashlari_chunk_visitor *visitor, void *user);

#endif
