/* The borders between cells that opaque partial shapes, such as slabs and stairs, cover whole. */
#ifndef ASHLARI_LIGHT_BORDERS_H
#define ASHLARI_LIGHT_BORDERS_H

#include "light/flood.h"

/* Whether light that enters or leaves a cell may be stopped by its shape. */
static inline bool ashlari_shape_stops_light(const ashlari_traits *traits) {
    return traits->look == ASHLARI_LOOK_SHAPE && traits->pass == ASHLAR_PASS_OPAQUE;
}

/* Sets `has_shut` of a chunk, and its `shut` planes if there are any. */
void ashlari_light_find_shut(const ashlari_material_table *materials, ashlari_flooded *own);

#endif
