/* The description of one mesh to build, for the builders that handle LOD and spans. */
#ifndef ASHLARI_MESH_LOD_PLAN_H
#define ASHLARI_MESH_LOD_PLAN_H

#include "mesh/blocks/free.h"
#include "surface/field.h"

typedef struct ashlari_mesh_plan {
    const ashlar_halo *halo; /* Complete, and without overlays. */
    const ashlar_mesh_options *options;
    const uint8_t *lods; /* Of the mesh and its neighbours, by ashlari_neighbor_index(). */
    uint32_t lod;
    int32_t chunks; /* Along its side. */
    int32_t side;   /* In its own cells. */
    int up;
    bool has_shores; /* It is smooth, and there is a liquid in it or beside it. */
    ashlari_free_geometry *free_geometry; /* Collects it. NULL if no material has any. */
} ashlari_mesh_plan;

/* The LOD of the chunk at `offset` from the mesh's lowest, which is in it or beside it. */
static inline uint8_t ashlari_plan_lod_at(const ashlari_mesh_plan *plan, const int32_t offset[3]) {
    int32_t side[3];
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_ASSERT(offset[axis] >= -1 && offset[axis] <= plan->chunks);
        side[axis] = (offset[axis] >= plan->chunks) - (offset[axis] < 0);
    }
    return plan->lods[ashlari_neighbor_index(side[0], side[1], side[2])];
}

/* The info of the mesh while it holds nothing. */
static inline ashlar_mesh_info ashlari_plan_describe(const ashlari_mesh_plan *plan) {
    ashlar_mesh_info info;
    ashlari_mesh_describe(plan->halo, plan->options, &info);
    info.span = plan->options->span;
    info.level = plan->lod;
    return info;
}

#endif
