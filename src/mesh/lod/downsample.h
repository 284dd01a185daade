/* Downsampling: the material and light of one cell at LOD n, from the (2^n)^3 cells in it. */
#ifndef ASHLARI_MESH_LOD_DOWNSAMPLE_H
#define ASHLARI_MESH_LOD_DOWNSAMPLE_H

#include "grid/snapshot/halo.h"

typedef struct ashlari_coarse_cell {
    ashlar_material_id material;
    uint8_t light;
} ashlari_coarse_cell;

/* Whether a material is drawn as a whole cube that can be seen through. */
static inline bool ashlari_is_clear_cube(const ashlari_material_table *materials,
                                         ashlar_material_id material) {
    return ashlari_traits_of(materials, material)->look & ASHLARI_LOOK_CUBES & ~ASHLARI_LOOK_OPAQUE;
}

/* One chunk after another, at one LOD. Set the first three fields, and zero the rest. */
typedef struct ashlari_downsampler {
    const ashlari_material_table *materials;
    uint32_t lod;
    int up;
    ashlari_view view;
    ashlari_mask opaque;
    ashlari_mask clear;
} ashlari_downsampler;

/* The cell `at` of a chunk that is 16 >> lod cells wide; docs/detail.md has the rule. */
ashlari_coarse_cell ashlari_downsample(ashlari_downsampler *downsampler, ashlari_view view,
                                       const int32_t at[3]);

#endif
