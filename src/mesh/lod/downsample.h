/* Downsampling: the material and light of one cell at LOD n, from the (2^n)^3 cells in it. */
#ifndef ASHLARI_MESH_LOD_DOWNSAMPLE_H
#define ASHLARI_MESH_LOD_DOWNSAMPLE_H

#include "mesh/light/reader.h"

typedef struct ashlari_coarse_cell {
    ashlar_material_id material;
    uint16_t light; /* A value, as in mesh/light/reader.h. It is 0 in a mesh without light. */
} ashlari_coarse_cell;

/* The see-through cube that a material counts as at a coarse LOD: itself, or else the liquid in its
 * cell, or else air. */
static inline ashlar_material_id ashlari_clear_form(const ashlari_material_table *materials,
                                                    ashlar_material_id material) {
    if (ashlari_traits_of(materials, material)->look & ASHLARI_LOOK_CUBES & ~ASHLARI_LOOK_OPAQUE)
        return material;
    return materials->features & ASHLARI_LIQUID_FEATURES ? ashlari_liquid_in(materials, material)
                                                         : ASHLAR_AIR;
}

/* One chunk after another, at one LOD. Set the first four fields, and zero the rest. */
typedef struct ashlari_downsampler {
    const ashlar_halo *halo;
    uint32_t flags; /* The mesh's. */
    uint32_t lod;
    int up;
    ashlari_view view;
    ashlari_mask opaque;
    ashlari_mask clear;
} ashlari_downsampler;

/* The cell `at` of the halo's chunk at `offset`, which is 16 >> lod cells wide. docs/detail.md has
 * the rule. */
ashlari_coarse_cell ashlari_downsample(ashlari_downsampler *downsampler, const int32_t offset[3],
                                       const int32_t at[3]);

#endif
