/* Level of detail (LOD): which one each mesh has, and how block meshes are built at it.
 *
 * A mesh at LOD n has cells 2^n wide, and covers a *span* of 1, 2 or 4 chunks along each side. A
 * root keeps the chosen LODs in a tree of tiles, so that a batch of jobs sees one choice
 * throughout, just as it sees one state of the cells. Where the tree has no entry, the LOD is the
 * coarsest.
 *
 * The block mesher knows nothing of LOD. span.c downsamples the cells (downsample.h) into ordinary
 * chunks (mesh/lod/chunk.h), meshes each of those, and joins the results (join.h), merging quads
 * across their borders (merge.h). Cracks between LODs are closed either by culling against what
 * each neighbour really shows, or by skirts (skirts.h). Smooth terrain skips samples instead: see
 * surface/contour.h. */
#ifndef ASHLARI_MESH_LOD_LOD_H
#define ASHLARI_MESH_LOD_LOD_H

#include "mesh/buffers/mesh.h"

/* These take options that have been read. */

/* A mesh is 2^shift chunks wide. */
static inline int32_t ashlari_span_shift(const ashlar_mesh_options *options) {
    return (int32_t)(options->span / 32);
}

/* The chunks of the mesh that holds `chunk`. The lowest stands for it. */
static inline ashlar_box ashlari_span_around(const ashlar_mesh_options *options,
                                             const int32_t chunk[3]) {
    ASHLARI_ASSERT(options->span == 16 || options->span == 32 || options->span == 64);
    ashlar_box box = ashlari_box_at(chunk);
    box = ashlari_box_coarsen(&box, ashlari_span_shift(options));
    return ashlari_box_refine(&box, ashlari_span_shift(options));
}

static inline bool ashlari_span_begins_at(const ashlar_mesh_options *options,
                                          const int32_t chunk[3]) {
    return !((chunk[0] | chunk[1] | chunk[2]) & ((1 << ashlari_span_shift(options)) - 1));
}

/* The meshes, counted in spans, whose lowest chunk is among `chunks`. */
static inline ashlar_box ashlari_spans_beginning_in(const ashlar_mesh_options *options,
                                                    const ashlar_box *chunks) {
    ashlar_box box = *chunks;
    for (int axis = 0; axis < 3; axis++) box.min[axis] += (1 << ashlari_span_shift(options)) - 1;
    return ashlari_box_coarsen(&box, ashlari_span_shift(options));
}

/* On how many axes a neighbour can lie apart for its LOD to matter: smooth meshes meet along
 * edges, and only shade and the slopes of liquids read across a corner. */
static inline int ashlari_lod_reach(const ashlar_mesh_options *options,
                                    const ashlari_material_table *materials) {
    if (options->skirt_depth > 0) return 0;
    if (options->flags & ASHLARI_MESH_SHADED || materials->features & ASHLARI_HAS_LEVELS) return 3;
    return ashlari_mesher_is_smooth(options->mesher) ? 2 : 1;
}

static inline bool ashlari_has_lods(const ashlar_mesh_options *options) {
    return options->coarsest_level > options->level;
}

uint8_t ashlari_lod_of(const ashlar_mesh_options *options, ashlari_slot entry);

/* The LODs that the mesh at `chunk` is built for, by ashlari_neighbor_index(). A neighbour whose
 * LOD makes no difference to it has the mesh's own. */
void ashlari_lods_read(const ashlar_mesh_options *options, const ashlari_material_table *materials,
                       const ashlari_tree *tree, const int32_t chunk[3], uint8_t out_lods[27]);

/* Gives the mesh's own LOD to those neighbours. */
void ashlari_lods_simplify(const ashlar_mesh_options *options,
                           const ashlari_material_table *materials, uint8_t lods[27]);

#endif
