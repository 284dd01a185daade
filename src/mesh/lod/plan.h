/* What one mesh is to be built from, and the builders for all but a plain chunk of blocks. */
#ifndef ASHLARI_MESH_LOD_PLAN_H
#define ASHLARI_MESH_LOD_PLAN_H

#include "mesh/buffers/mesh.h"
#include "surface/field.h"

typedef struct ashlari_mesh_plan {
    const ashlar_halo *halo; /* Complete, and without overlays. */
    const ashlar_mesh_options *options;
    const uint8_t *lods; /* Of the mesh and its neighbours, by ashlari_side_index(). */
    uint32_t lod;
    int32_t chunks; /* Along its side. */
    int32_t side;   /* In its own cells. */
    int up;
} ashlari_mesh_plan;

/* The level of the chunk at `offset` from the mesh's lowest, which is in it or beside it. */
static inline uint8_t ashlari_plan_lod_at(const ashlari_mesh_plan *plan, const int32_t offset[3]) {
    int32_t side[3];
    for (int axis = 0; axis < 3; axis++)
        side[axis] = (offset[axis] >= plan->chunks) - (offset[axis] < 0);
    return plan->lods[ashlari_side_index(side[0], side[1], side[2])];
}

/* For each of these, `*out_mesh` is NULL on entry, and stays so if there is nothing to draw. */

/* Blocks at any level and span. With a smooth mesher, the opaque cubes are left out. */
ashlar_status ashlari_mesh_span(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh);

/* The skirts of such a mesh, as a part to join. */
ashlar_status ashlari_mesh_block_skirts(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh);

/* The smooth surface, with the blocks that it does not stand for. */
ashlar_status ashlari_mesh_smooth(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh);

/* The info of the mesh while it holds nothing. */
static inline ashlar_mesh_info ashlari_plan_describe(const ashlari_mesh_plan *plan) {
    ashlar_mesh_info info;
    ashlari_mesh_describe(plan->halo, plan->options, &info);
    info.span = plan->options->span;
    info.level = plan->lod;
    return info;
}

#endif
