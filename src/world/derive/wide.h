/* Meshes that are made of more than their own chunk: those of a wider span, and smooth ones, whose
 * cubes reach to the first samples of the next chunks. Each has the task of its lowest chunk. */
#ifndef ASHLARI_WORLD_DERIVE_WIDE_H
#define ASHLARI_WORLD_DERIVE_WIDE_H

#include "mesh/lod/lod.h"
#include "world/derive/kinds.h"

static inline bool ashlari_kind_is_wide(const ashlari_derive_options *derive, uint32_t kind) {
    return kind == ASHLARI_MESHES &&
           (derive->mesh.span > ASHLAR_CHUNK_SIZE || ashlari_mesher_is_smooth(derive->mesh.mesher));
}

/* How many chunks past its lowest a mesh is made of. */
static inline int32_t ashlari_wide_extent(const ashlar_mesh_options *options) {
    return (int32_t)options->span / ASHLAR_CHUNK_SIZE - !ashlari_mesher_is_smooth(options->mesher);
}

/* Whether a mesh begins at `chunk`, and any chunk that it is made of is solid or unknown. */
bool ashlari_wide_may_yield(const ashlar_mesh_options *options, const ashlari_grid *grid,
                            const int32_t chunk[3]);

#endif
