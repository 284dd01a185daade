/* The free geometry of blocks: what does not fit in a quad or a facet, and so is kept as triangles.
 *
 * That is the quads of models (models.c), the surface of liquids that have a level or that
 * something stands in (liquids.c), and the shores of a smooth mesh (shores.h). It is collected
 * beside the rest of a mesh, chunk by chunk, and appended to the finished mesh. So it works alike
 * for every span and mesher, and a world that has no such material runs none of it. */
#ifndef ASHLARI_MESH_BLOCKS_FREE_H
#define ASHLARI_MESH_BLOCKS_FREE_H

#include "base/array.h"
#include "mesh/blocks/shading.h"

enum { ASHLARI_FREE_FEATURES = ASHLARI_HAS_MODELS | ASHLARI_LIQUID_FEATURES };

typedef struct ashlari_free_geometry {
    const ashlar_mesh_options *options;
    ashlari_array vertices;
    ashlari_array lights; /* One for each vertex, with ASHLAR_MESH_WORLD_LIGHT. */
    ashlari_array indices[ASHLAR_MESH_PASSES];
} ashlari_free_geometry;

/* One chunk of a mesh. Its cells are LOD cells. */
typedef struct ashlari_free_chunk {
    const ashlar_halo *halo;
    ashlar_box cells;  /* Those that belong to the mesh, from 0 to 15. */
    int32_t offset[3]; /* From the mesh's origin to the chunk's. */
    uint32_t lod;
    /* A bit for each chunk that shows a LOD above 0, by ashlari_neighbor_index(). */
    uint32_t coarse;
} ashlari_free_chunk;

/* A convex polygon, counter-clockwise seen from its front. */
typedef struct ashlari_polygon {
    uint32_t count;
    float corners[5][3]; /* In world cells from the mesh's origin. */
    float uv[5][2];
    ashlari_point_shade shades[5];
    float normal[3];
    uint32_t texture;
    ashlar_material_id material;
    ashlar_pass pass;
} ashlari_polygon;

ashlari_free_geometry ashlari_free_geometry_make(ashlari_heap *heap,
                                                 const ashlar_mesh_options *options);
void ashlari_free_geometry_clear(ashlari_free_geometry *geometry);

ashlar_status ashlari_free_geometry_add_chunk(ashlari_free_geometry *geometry,
                                              const ashlari_free_chunk *chunk);

/* Replaces `*mesh`, which may be NULL, by one that has the geometry too, which is not empty.
 * `empty` describes the mesh in that case. After a failure `*mesh` is as it was. */
ashlar_status ashlari_free_geometry_append(const ashlari_free_geometry *geometry,
                                           const ashlar_halo *halo, const ashlar_mesh_info *empty,
                                           ashlar_mesh **mesh);

/* For models, liquids and shores. */

/* Makes room for so many more quads in each pass, so that the arrays are not copied as they grow.
 */
ashlar_status ashlari_reserve_quads(ashlari_free_geometry *geometry,
                                    const size_t counts[ASHLAR_MESH_PASSES]);

/* Adds a fan of triangles from the first corner. With `is_back`, they face the other way. */
ashlar_status ashlari_add_polygon(ashlari_free_geometry *geometry, const ashlari_polygon *polygon,
                                  bool is_back);

/* Selects the chunk's cells that belong to the mesh and have any of `features`. False if none do.
 */
bool ashlari_select_features(const ashlari_free_chunk *chunk, uint32_t features,
                             ashlari_mask *out_cells);

/* Adds a polygon of a liquid that looks toward `face`. It has its shades, and its corners from the
 * corner of cell `at`. */
ashlar_status ashlari_add_liquid_polygon(ashlari_free_geometry *geometry,
                                         const ashlari_free_chunk *chunk, const int32_t at[3],
                                         int face, ashlar_material_id liquid,
                                         ashlari_polygon *polygon);

/* Finds those of `cells` whose neighbour across `face` is not in the mask of their own chunk, or in
 * that of the next. False if there are none. */
bool ashlari_find_exposed(const ashlari_mask *cells, int face, const ashlari_mask *own,
                          const ashlari_mask *next, ashlari_mask *out_exposed);

/* The position in the mesh of a point in cell `at`. */
ASHLARI_INLINE void ashlari_place_point(const ashlari_free_chunk *chunk, const int32_t at[3],
                                        const float point[3], float out_position[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_position[axis] =
            ((float)(chunk->offset[axis] + at[axis]) + point[axis]) * (float)(1 << chunk->lod);
}

ashlar_status ashlari_add_models(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk);
ashlar_status ashlari_add_liquids(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk);

#endif
