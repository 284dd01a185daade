/* A smooth surface as blocks, so that the rest of navigation needs no triangles.
 *
 * As in Recast, the triangles are rasterized into upright columns, in each of which they make
 * solid spans. A span holds all the ground in its column, so blocks err only toward blocked. If the
 * triangles at its top are all within the slope limit, by their own gradient, it is a slope, which
 * supports a walker. Any other span only blocks.
 *
 * A hill thus becomes a flight of small steps, which the walker's step height must not limit. So
 * the tops of slopes are rounded up to heights that no box has, by which the rules tell the two
 * apart: see ashlari_can_step() and ashlari_block_is_underfoot(). Such a height is where the
 * walker's box rests, and ground.h brings a waypoint down from there to the surface. */
#ifndef ASHLARI_NAV_AGENT_COLUMNS_H
#define ASHLARI_NAV_AGENT_COLUMNS_H

#include "nav/agent/blocks.h"
#include "surface/terrain.h"

typedef struct ashlari_column_source {
    ashlari_terrain *terrain;
    const ashlari_profile *profile;
    const ashlari_material_table *materials;
    ashlar_up up;
    const int32_t *origin; /* The chunk that cells and blocks are relative to. */
    ashlari_heap
        *heap; /* For a workspace that speeds up a large visit. NULL to allocate nothing. */
} ashlari_column_source;

typedef ashlar_status ashlari_column_visitor(void *user, ashlari_block block);

/* Visits the blocks of each column that overlaps `cells`, which are in the world's axes. Within
 * those cells, a column's blocks do not depend on which others are asked for. */
ashlar_status ashlari_columns_visit(const ashlari_column_source *source, const ashlar_box *cells,
                                    ashlari_column_visitor *visitor, void *user);

#endif
