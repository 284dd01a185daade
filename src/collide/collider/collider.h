/* The collider object, and building one. */
#ifndef ASHLARI_COLLIDE_COLLIDER_COLLIDER_H
#define ASHLARI_COLLIDE_COLLIDER_COLLIDER_H

#include "grid/snapshot/halo.h"

#include <ashlar/collider.h>

/* One allocation: this header, the inputs, then the boxes. */
struct ashlar_collider {
    ashlari_branch branch;
    ashlar_collider_info info;
    ashlar_collider_box *boxes;
    size_t box_count;
    size_t input_count;
    ashlar_lease inputs[];
};

/* Checks a caller's options, or NULL, and resolves their defaults. Returns any fault. */
const char *ashlari_collider_read_options(const ashlar_collider_options *given,
                                          ashlar_collider_options *out_options);

ashlar_footprint ashlari_collider_footprint(void);

#endif
