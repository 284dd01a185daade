/* The mesh object, which every mesher makes and the rest of this folder reads.
 *
 * A mesh is immutable and reference counted. It keeps blocks compactly, as quads for full cubes and
 * facets for partial shapes, and keeps smooth terrain, models and sloping liquids as indexed
 * triangles. On request, all of these are written to buffers for a GPU (formats.h). */
#ifndef ASHLARI_MESH_BUFFERS_MESH_H
#define ASHLARI_MESH_BUFFERS_MESH_H

#include "base/assertion.h"
#include "grid/snapshot/halo.h"
#include "mesh/buffers/options.h"

#include <ashlar/mesh.h>
#include <float.h>

/* Quads are sorted into one range for each pass and direction, at 6 * pass + face. */
enum { ASHLARI_QUAD_RANGES = 6 * ASHLAR_MESH_PASSES };

enum { ASHLARI_MESH_PARTS = ASHLAR_MESH_PART_VERTICES + 1 };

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
    /* By ashlar_mesh_part, and parallel to it. All NULL without ASHLAR_MESH_WORLD_LIGHT. */
    ashlar_vertex_light *lights[ASHLARI_MESH_PARTS];
    ashlar_vertex_blend *blends; /* One for each vertex; NULL without ASHLAR_MESH_BLEND. */
    uint8_t lods[27];            /* Its own and its neighbours', when it was built. */
    uint8_t skirt_depth;
    size_t input_count;
    ashlar_lease inputs[]; /* The version of each chunk that it was built from. */
};

/* How many lights each element of a part has. */
ASHLARI_INLINE size_t ashlari_lights_in(ashlar_mesh_part part) {
    return part <= ASHLAR_MESH_PART_FACETS ? 4 : 1;
}

/* The lights at the corners of a quad or a facet. NULL if the mesh has none. */
ASHLARI_INLINE const ashlar_vertex_light *
ashlari_corner_lights(const ashlar_mesh *mesh, ashlar_mesh_part part, size_t index) {
    return mesh->lights[part] ? mesh->lights[part] + 4 * index : NULL;
}

/* Copies the lights of `count` elements of a part, if the meshes have any. They may be the same. */
ASHLARI_INLINE void ashlari_copy_lights(ashlar_mesh_part part, const ashlar_mesh *to, size_t at,
                                        const ashlar_mesh *from, size_t first, size_t count) {
    if (!to->lights[part]) return;
    const size_t each = ashlari_lights_in(part);
    memmove(to->lights[part] + each * at, from->lights[part] + each * first,
            each * count * sizeof(ashlar_vertex_light));
}

/* The weights of a vertex that has only one material. */
ASHLARI_INLINE ashlar_vertex_blend ashlari_blend_of(ashlar_material_id material) {
    return (ashlar_vertex_blend){{material}, {255}};
}

/* Makes the bounding box empty, with min above max. */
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

/* Fills in the info of an empty mesh of `halo`'s chunk. */
void ashlari_mesh_describe(const ashlar_halo *halo, const ashlar_mesh_options *options,
                           ashlar_mesh_info *out_info);

/* Allocates a mesh with room for everything that `info` counts, and for its inputs. The arrays are
 * left uninitialised. NULL if memory runs out. */
ashlar_mesh *ashlari_mesh_create(ashlari_heap *heap, const ashlar_mesh_info *info,
                                 size_t input_count);

/* Like ashlari_mesh_create(), with the chunks of `halo` recorded as its inputs. */
ashlar_mesh *ashlari_mesh_allocate(const ashlar_halo *halo, const ashlar_mesh_info *info);

/* Copies the quads, facets and custom cells to a mesh that has room for just as many. */
void ashlari_mesh_copy_blocks(ashlar_mesh *to, const ashlar_mesh *from);

/* Records the chunks of `halo` as the inputs of a mesh that has room for them. */
static inline void ashlari_mesh_set_inputs(ashlar_mesh *mesh, const ashlar_halo *halo) {
    ASHLARI_ASSERT(mesh->input_count == halo->lease_count);
    for (uint32_t i = 0; i < halo->lease_count; i++) mesh->inputs[i] = ashlari_halo_lease(halo, i);
}

#endif
