/* Shores: where a liquid meets smooth ground.
 *
 * A liquid is drawn in whole cells, but smooth ground does not fill its cells, which would leave a
 * gap. So each visible face of the liquid is carried on to the centres of the ground cells around
 * it, where the ground hides the rest. On a gentle beach the ground is still under water there, so
 * the top first floods the cells in which it is. The ground itself never moves. */
#ifndef ASHLARI_MESH_BLOCKS_SHORES_H
#define ASHLARI_MESH_BLOCKS_SHORES_H

#include "mesh/blocks/free.h"

/* How far to the side, in cells, a mesh of level 0 looks for a liquid. */
enum { ASHLARI_SHORE_REACH = 5 };

/* In cells: how far inside the ground the edge of a shore stays. Ground that is flush with the
 * liquid would otherwise z-fight with it. */
#define ASHLARI_SHORE_DEPTH (1.0F / 32)

static inline bool ashlari_has_liquids(const ashlari_material_table *materials) {
    return materials->looks & 1 << ASHLAR_PASS_LIQUID || materials->features & ASHLARI_HAS_LEVELS;
}

/* An ashlari_material_test of a table. */
bool ashlari_is_wet(const void *materials, ashlar_material_id material);

/* `world` is the halo of the whole mesh, with the cells of level 0. */
ashlar_status ashlari_add_shores(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk,
                                 const ashlar_halo *world);

/* Does that for the sides and bottoms of liquids. */
ashlar_status ashlari_add_shore_sides(ashlari_free_geometry *geometry,
                                      const ashlari_free_chunk *chunk);

#endif
