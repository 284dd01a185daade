/* Shading the geometry that lies within one cell: facets, models and the surfaces of liquids.
 *
 * A whole face of the cell is shaded as a cube's would be, and that is interpolated. Geometry on
 * the cell's boundary that looks outward is lit from the neighbour in front of it, and any other
 * from the cell's own layer. */
#ifndef ASHLARI_MESH_BLOCKS_SHADING_H
#define ASHLARI_MESH_BLOCKS_SHADING_H

#include "grid/material/outline.h"
#include "mesh/blocks/kernel/cull.h"
#include "mesh/light/reader.h"

/* The values at the four corners of a whole face. */
typedef struct ashlari_face_shading {
    int lights[4][4]; /* For each channel. */
    int occlusions[4];
} ashlari_face_shading;

/* A cell, and the shading samples (mesh/buffers/corners.h) around it. */
typedef struct ashlari_cell_shading {
    const ashlar_halo *halo;
    uint32_t flags; /* The mesh's. */
    int32_t at[3];
    uint32_t sampled;        /* A bit for each of the samples that has been taken. */
    uint16_t samples[4][27]; /* For each channel, the 3^3 cells with x fastest. */
    int last_plane;          /* The face and layer that `last` was shaded for, or -1. */
    ashlari_face_shading last;
} ashlari_cell_shading;

typedef struct ashlari_point_shade {
    ashlar_vertex_light channels;
    uint8_t light; /* These two are as in ashlar_vertex. */
    uint8_t ambient;
} ashlari_point_shade;

/* Nothing is read until it is needed. */
ASHLARI_INLINE void ashlari_cell_shading_open(ashlari_cell_shading *cell, const ashlar_halo *halo,
                                              uint32_t flags, const int32_t at[3]) {
    cell->halo = halo;
    cell->flags = flags;
    memcpy(cell->at, at, sizeof cell->at);
    cell->sampled = 0;
    cell->last_plane = -1;
}

/* Gives sample `i`, for a caller that has read it already. */
ASHLARI_INLINE void ashlari_cell_shading_set(ashlari_cell_shading *cell, int i, bool is_open,
                                             ashlar_vertex_light light) {
    for (int channel = 0; channel < 4; channel++)
        cell->samples[channel][i] = is_open ? ASHLARI_OPEN | light.channels[channel] : 0;
    cell->sampled |= 1U << i;
}

ASHLARI_INLINE bool ashlari_is_opaque_around(const ashlar_halo *halo, const int32_t at[3]) {
    return ashlari_traits_of(halo->materials, ashlari_material_around(halo, at))->look ==
           ASHLARI_LOOK_OPAQUE;
}

/* Shades a visible rectangle of a mesh that has a flag of ASHLARI_MESH_SHADED. */
ashlar_shade ashlari_shade_rectangle(ashlari_cell_shading *cell, const ashlari_rectangle *rectangle,
                                     ashlar_vertex_light out_lights[4]);

/* Shades a point of geometry that looks toward `face`. It is in cells from the cell's lowest
 * corner, and is clamped to the cell. With ASHLAR_FACE_NONE it has the cell's own light, and no
 * occlusion. The mesh may have any flags. */
ashlari_point_shade ashlari_shade_point(ashlari_cell_shading *cell, int face, const float point[3]);

#endif
