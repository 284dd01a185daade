/* The rules of face culling, one cell at a time, and access to the cells around a chunk. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_CULL_H
#define ASHLARI_MESH_BLOCKS_KERNEL_CULL_H

#include "base/assertion.h"
#include "grid/snapshot/halo.h"

/* Whether `other` hides the faces of `own` where the two touch. An opaque material hides every
 * face. A see-through one hides only its own faces, and see-through ones of its cull group. */
static inline bool ashlari_hides(const ashlari_material_table *materials, ashlar_material_id other,
                                 ashlar_material_id own) {
    ASHLARI_ASSERT(own != ASHLAR_AIR);
    const ashlari_traits *theirs = ashlari_traits_of(materials, other);
    const ashlari_traits *ours = ashlari_traits_of(materials, own);
    if (!(theirs->look & (ASHLARI_LOOK_CUBES | ASHLARI_LOOK_SHAPE))) return false;
    if (theirs->pass == ASHLAR_PASS_OPAQUE || other == own) return true;
    if (ours->pass == ASHLAR_PASS_OPAQUE) return false;
    const uint32_t group = ours->definition->material.cull_group;
    return group != 0 && group == theirs->definition->material.cull_group;
}

/* Whether `other`, which lies beyond `face` of a cube of `own`, hides all of that face. */
static inline bool ashlari_hides_face(const ashlari_material_table *materials,
                                      ashlar_material_id other, ashlar_material_id own, int face) {
    const ashlari_traits *theirs = ashlari_traits_of(materials, other);
    /* Where two cells of a liquid meet, their tops are equally high. */
    if (materials->features & ASHLARI_LIQUID_FEATURES &&
        ashlari_features_of(theirs) & ASHLARI_LIQUID_FEATURES &&
        ashlari_is_liquid(ashlari_traits_of(materials, own)->definition) &&
        ashlari_is_same_liquid(materials, own, ashlari_liquid_in(materials, other)))
        return true;
    return ashlari_hides(materials, other, own) &&
           (theirs->look != ASHLARI_LOOK_SHAPE ||
            ashlari_outline_of(theirs)->full_sides >> (face ^ 1) & 1);
}

/* The ASHLARI_LOOK_* bits of a view's materials. It may include looks that no cell has. */
ASHLARI_INLINE uint32_t ashlari_view_looks(ashlari_view view,
                                           const ashlari_material_table *materials) {
    if (ashlari_view_is_uniform(view))
        return ashlari_traits_of(materials, ashlari_view_material(view, 0))->look;
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (materials->looks == ASHLARI_LOOK_OPAQUE || chunk->palette_size == 0)
        return materials->looks;
    uint32_t looks = 0;
    for (uint32_t i = 0; i < chunk->palette_size; i++)
        looks |= ashlari_traits_of(materials, ashlari_chunk_palette(chunk)[i])->look;
    return looks;
}

/* The neighbouring chunk across `face`. */
ASHLARI_INLINE ashlari_view ashlari_view_beyond(const ashlar_halo *halo, int face) {
    ASHLARI_ASSERT(face >= 0 && face < 6);
    const int32_t stride = halo->strides[face / 2];
    return halo->views[halo->own + (face & 1 ? stride : -stride)];
}

/* For these three, `cell` is relative to the corner of the halo's chunk, and may lie outside it. */
ASHLARI_INLINE ashlari_view ashlari_view_around(const ashlar_halo *halo, const int32_t cell[3]) {
    return ashlari_halo_view(halo, cell[0] >> 4, cell[1] >> 4, cell[2] >> 4);
}

ASHLARI_INLINE ashlar_material_id ashlari_material_around(const ashlar_halo *halo,
                                                          const int32_t cell[3]) {
    return ashlari_view_material(ashlari_view_around(halo, cell), ashlari_cell_index(cell));
}

ASHLARI_INLINE ashlar_material_id ashlari_material_beyond(const ashlar_halo *halo,
                                                          const int32_t cell[3], int face) {
    const int32_t beyond[3] = {cell[0] + (face == 1) - (face == 0),
                               cell[1] + (face == 3) - (face == 2),
                               cell[2] + (face == 5) - (face == 4)};
    return ashlari_material_around(halo, beyond);
}

#endif
