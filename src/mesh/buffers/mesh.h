/* The mesh object, and the options for building one. */
#ifndef ASHLARI_MESH_BUFFERS_MESH_H
#define ASHLARI_MESH_BUFFERS_MESH_H

#include "grid/snapshot/halo.h"
#include "mesh/buffers/options.h"

#include <ashlar/mesh.h>
#include <float.h>

/* Quads are sorted into one range for each pass and direction, at 6 * pass + face. */
enum { ASHLARI_QUAD_RANGES = 6 * ASHLAR_MESH_PASSES };

/* One allocation: this header, the inputs, then the arrays, whose lengths are in `info`. */
struct ashlar_mesh {
    ashlari_branch branch;
    ashlar_mesh_info info;
    ashlar_quad *quads;
    ashlar_shade *shades; /* One for each quad; NULL unless a flag of ASHLARI_MESH_SHADED is set. */
    ashlar_facet *facets;
    ashlar_custom_cell *customs;
    ashlar_vertex *vertices;
    uint32_t *indices;
    uint8_t lods[27]; /* Those that it was built for. */
    uint8_t skirt_depth;
    size_t input_count;
    ashlar_lease inputs[];
};

static inline void ashlari_bounds_clear(ashlar_mesh_info *info) {
    for (int axis = 0; axis < 3; axis++) {
        info->bounds_min[axis] = FLT_MAX;
        info->bounds_max[axis] = -FLT_MAX;
    }
}

ASHLARI_INLINE void ashlari_bounds_add(ashlar_mesh_info *restrict info, const float point[3]) {
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float low = info->bounds_min[axis];
        const float high = info->bounds_max[axis];
        info->bounds_min[axis] = low < point[axis] ? low : point[axis];
        info->bounds_max[axis] = high > point[axis] ? high : point[axis];
    }
}

/* The info of a mesh of `halo`'s chunk that holds nothing yet. */
void ashlari_mesh_describe(const ashlar_halo *halo, const ashlar_mesh_options *options,
                           ashlar_mesh_info *out_info);

/* A mesh with uninitialised room for all that `info` counts, and for its inputs; or NULL. */
ashlar_mesh *ashlari_mesh_create(ashlari_heap *heap, const ashlar_mesh_info *info,
                                 size_t input_count);

/* The same, with the leases of `halo` as its inputs. */
ashlar_mesh *ashlari_mesh_allocate(const ashlar_halo *halo, const ashlar_mesh_info *info);

#endif
