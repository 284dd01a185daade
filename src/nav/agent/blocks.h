/* The world as one profile meets it: a list of AABBs, called blocks, each with its roles and its
 * cost. A block may be many cells, part of a cell, an overlay object, or a column of smooth
 * ground (columns.h). */
#ifndef ASHLARI_NAV_AGENT_BLOCKS_H
#define ASHLARI_NAV_AGENT_BLOCKS_H

#include "base/array.h"
#include "grid/snapshot/halo.h"
#include "nav/agent/profile.h"

/* The roles of a block, as bits. */
enum {
    ASHLARI_BLOCKS = 1 << 0,     /* The body may not overlap it. */
    ASHLARI_SUPPORTS = 1 << 1,   /* A walker can be on its top; any other agent within it. */
    ASHLARI_CLIMBABLE = 1 << 2,  /* A ladder, for a profile that climbs. */
    ASHLARI_WET = 1 << 3,        /* The agent swims there. */
    ASHLARI_NOT_LOADED = 1 << 4, /* Unknown space. It blocks, and no tile is built near it. */
    /* A solid that a walker is forbidden. Its block is a unit higher than it is, so that no part of
     * the walker's footprint can rest on it. */
    ASHLARI_NO_FOOTING = 1 << 5,
    ASHLARI_SLOPE = 1 << 6 /* A column of smooth ground that a walker can stand on. */
};

/* The kind of terrain at a position. All of a region has the same. */
typedef struct ashlari_ground {
    float cost;
    bool wet;
} ashlari_ground;

typedef struct ashlari_block {
    ashlari_extent extent;
    float cost;
    uint16_t roles;
    uint16_t sag; /* Of a slope: how far under its top the ground is at its lowest. */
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

/* Whether a block under a walker's centre is near enough to its feet, which are at `height` and
 * `depth` above the block's top. On a slope the walker's box rests on its uphill corner, well above
 * the ground at its centre. Anywhere else, that ground must be within a step. */
ASHLARI_INLINE bool ashlari_block_is_underfoot(const ashlari_profile *profile,
                                               const ashlari_block *block, int64_t height,
                                               int32_t depth) {
    if (!(block->roles & ASHLARI_SUPPORTS) || depth < 0) return false;
    return block->roles & ASHLARI_SLOPE && ashlari_is_on_slope(profile, height)
               ? depth <= profile->max_sag
               : depth + block->sag <= profile->step;
}

/* Whether block `index` is the first in the list with its ground, and that is not the plain one. A
 * loop over the blocks so meets each special ground once. */
bool ashlari_block_starts_a_ground(const ashlari_block *blocks, size_t index);

/* True if every cell of the chunk is a plain solid cube to the agent. */
bool ashlari_view_is_all_solid(const ashlari_profile *profile,
                               const ashlari_material_table *materials, ashlari_view view);

/* A block with the roles and the cost of a material, and an empty extent. */
ashlari_block ashlari_block_of(const ashlari_profile *profile,
                               const ashlari_material_table *materials,
                               ashlar_material_id material);

/* Whether space that is all of one material is one block, or empty, to the agent. */
bool ashlari_fills_space_evenly(const ashlari_profile *profile,
                                const ashlari_material_table *materials,
                                ashlar_material_id material, ashlari_block *out_block);

/* Whether the agent cannot tell one material of a table from one of another, or of the same: in a
 * cell, and as an object. */
bool ashlari_cells_are_alike(const ashlari_profile *profile,
                             const ashlari_material_table *const tables[2],
                             const ashlar_material_id materials[2]);
bool ashlari_objects_are_alike(const ashlari_profile *profile,
                               const ashlari_material_table *const tables[2],
                               const ashlar_material_id materials[2]);

/* Lists the blocks within the profile's reach of a complete halo's chunk. */
ashlar_status ashlari_blocks_gather(const ashlar_halo *halo, const ashlari_profile *profile,
                                    ashlari_array *blocks);

typedef void ashlari_block_visitor(void *user, ashlari_block block);

/* Visits the blocks that a tile would be built from, cut off at the sides of `cells`. Both are
 * relative to the chunk `origin`; `cells` and `origin` are in the world's axes. Never allocates. */
void ashlari_blocks_visit(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                          const int32_t origin[3], const ashlar_box *cells,
                          ashlari_block_visitor *visitor, void *user);

/* The same, without the columns of a smooth surface. */
void ashlari_blocks_visit_boxes(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                                const int32_t origin[3], const ashlar_box *cells,
                                ashlari_block_visitor *visitor, void *user);

#endif
