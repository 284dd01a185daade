/* Colliders: a chunk's solids as a short list of boxes, for a host's physics engine.
 *
 * solids.h finds the solid cells as bit masks, and merge.h covers them with boxes by greedy
 * merging, the three-dimensional form of greedy meshing. Each box notes which of its faces are
 * buried in other solids, so that the engine can drop contacts on internal edges. That is why a
 * collider depends on its six neighbours. region.c lists the same boxes for any region, on
 * demand. In a smooth world, triangles.c may stand in for the boxes of the ground. */
#ifndef ASHLARI_COLLIDE_COLLIDER_COLLIDER_H
#define ASHLARI_COLLIDE_COLLIDER_COLLIDER_H

#include "grid/snapshot/halo.h"

#include <ashlar/collider.h>

/* One allocation: this header, the inputs, then the boxes. */
struct ashlar_collider {
    ashlari_branch branch;
    ashlar_collider_info info;
    ashlar_triangle_collider *triangles; /* Owned, or NULL. */
    ashlar_collider_box *boxes;
    size_t box_count;
    size_t input_count;
    ashlar_lease inputs[];
};

/* Checks a caller's options, which may be NULL, and resolves their defaults. Returns what is wrong
 * with them, or NULL. */
const char *ashlari_collider_read_options(const ashlar_collider_options *given,
                                          ashlar_collider_options *out_options);

ashlar_footprint ashlari_collider_footprint(const ashlar_collider_options *options,
                                            ashlar_surface surface);

/* The triangles of a halo's chunk, in a smooth world. `*out_collider` is left alone if there are
 * none. */
ashlar_status ashlari_collider_build_triangles(const ashlar_halo *halo, ashlar_layers layers,
                                               ashlar_triangle_collider **out_collider);

#endif
