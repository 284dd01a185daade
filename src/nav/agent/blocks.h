/* All that a tile's agent can meet, as a list of boxes. */
#ifndef ASHLARI_NAV_AGENT_BLOCKS_H
#define ASHLARI_NAV_AGENT_BLOCKS_H

#include "base/array.h"
#include "grid/snapshot/halo.h"
#include "nav/agent/profile.h"

/* What a block is to the agent. */
enum {
    ASHLARI_BLOCKS = 1 << 0,
    ASHLARI_SUPPORTS = 1 << 1,  /* A walker can be on its top; any other agent within it. */
    ASHLARI_CLIMBABLE = 1 << 2, /* It can be climbed. */
    ASHLARI_WET = 1 << 3,
    ASHLARI_NOT_LOADED = 1 << 4 /* Unknown space. It blocks, and no tile is built near it. */
};

/* What travel somewhere is like. Regions are of one ground each. */
typedef struct ashlari_ground {
    float cost;
    bool wet;
} ashlari_ground;

typedef struct ashlari_block {
    ashlari_extent extent;
    float cost;
    uint32_t roles;
} ashlari_block;

static inline ashlari_ground ashlari_plain_ground(void) {
    return (ashlari_ground){1, false};
}

static inline ashlari_ground ashlari_block_ground(const ashlari_block *block) {
    return (ashlari_ground){block->cost, block->roles & ASHLARI_WET};
}

static inline bool ashlari_grounds_equal(ashlari_ground a, ashlari_ground b) {
    return a.cost == b.cost && a.wet == b.wet;
}

/* Whether block `index` is the first to carry with its ground, and that is not the plain one. */
bool ashlari_block_starts_a_ground(const ashlari_block *blocks, size_t index);

/* Whether the agent cannot be anywhere in a chunk with this view. */
bool ashlari_view_is_all_solid(const ashlari_profile *profile,
                               const ashlari_material_table *materials, ashlari_view view);

/* The roles and the cost of a material. Its extent is not set. */
ashlari_block ashlari_block_of(const ashlari_profile *profile,
                               const ashlari_material_table *materials,
                               ashlar_material_id material);

/* Lists the blocks within the profile's reach of a complete halo's chunk. */
ashlar_status ashlari_blocks_gather(const ashlar_halo *halo, const ashlari_profile *profile,
                                    ashlari_array *blocks);

typedef void ashlari_block_visitor(void *user, ashlari_block block);

/* Visits the blocks that a tile would be built from, cut off at the sides of `cells`. Both are
 * relative to the chunk `origin`; `cells` and `origin` are in the world's axes. Never allocates. */
void ashlari_blocks_visit(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                          const int32_t origin[3], const ashlar_box *cells,
                          ashlari_block_visitor *visitor, void *user);

#endif
