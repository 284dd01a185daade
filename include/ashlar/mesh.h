/** @file
 *  Render meshes: the visible faces of blocks as packed quads, or a smooth surface as triangles.
 *
 *  A world builds its meshes in ashlar_world_update(), as ashlar_world_options::mesh describes.
 *  Find those that changed with ashlar_diff_create(), and get each with ashlar_snapshot_get_mesh().
 *  Then convert it to vertex and index buffers (buffers.h), or read the packed data (here and in
 *  blocks.h). To build a mesh yourself, pass a halo (halo.h) to ashlar_mesh_build().
 *
 *  *Level* means level of detail (LOD). A mesh at level n is made of *LOD cells*, each 2^n world
 *  cells wide, so level 0 is full detail.
 *
 *  A mesh is immutable and reference-counted, and owns its memory. Every call here is
 *  thread-safe. */
#ifndef ASHLAR_MESH_H
#define ASHLAR_MESH_H

#include "halo.h"

/** The visible geometry of one chunk, or of a cube of chunks (see ashlar_mesh_options::span). NULL
 *  stands for a mesh with no faces. */
typedef struct ashlar_mesh ashlar_mesh;

/** The meshing algorithm. The first two make blocks, and the others a smooth surface. */
typedef uint32_t ashlar_mesher;
enum {
    /** Greedy meshing: merges faces until no two quads would form one rectangle. */
    ASHLAR_MESHER_GREEDY = 0,
    ASHLAR_MESHER_FACES = 1, /**< One quad for each face. */
    ASHLAR_MESHER_MARCHING_CUBES = 2,
    ASHLAR_MESHER_DUAL_CONTOURING = 3
};

/** Bits of ashlar_mesh_options::flags. With any, a mesh depends on all 26 neighbours. */
enum {
    ASHLAR_MESH_OCCLUSION = 1 << 0, /**< Bake ambient occlusion into each vertex. */
    /** Bake ASHLAR_CHANNEL_LIGHT into each vertex. A world that has light of its own bakes that
     *  instead, with or without this flag. */
    ASHLAR_MESH_LIGHT = 1 << 1,
    /** Only in ashlar_mesh_info::flags, beside ASHLAR_MESH_LIGHT: the mesh has the four channels of
     *  its world's light. Each `light` byte is then the brightest of them. */
    ASHLAR_MESH_WORLD_LIGHT = 1 << 2,
    /** Give the vertices of a smooth mesh material weights (::ashlar_vertex_blend). */
    ASHLAR_MESH_BLEND = 1 << 3
};

enum {
    ASHLAR_MAX_LEVEL = 4,       /**< The coarsest LOD. */
    ASHLAR_MAX_SKIRT_DEPTH = 16 /**< In world cells. */
};

/** How meshes are built. All zeros means greedy quads with no occlusion or light, and one mesh for
 *  each chunk. */
typedef struct ashlar_mesh_options {
    uint32_t struct_size;
    ashlar_mesher mesher;
    uint32_t flags;
    /** The side of a mesh in world cells: 16, 32 or 64. 0 means 16. Meshes begin at multiples of
     *  the span, and each is identified by its lowest chunk. Greedy quads merge across it. */
    uint32_t span;
    uint32_t level; /**< The finest LOD. Without `coarsest_level`, every mesh has it. */
    /** The coarsest LOD that viewers may choose, which is also the LOD of meshes far from any
     *  viewer. 0 means the same as `level`. */
    uint32_t coarsest_level;
    /** How to close the seams between LODs. 0 stitches them. Any other value hangs skirts, that
     *  many world cells deep, from every border. */
    uint32_t skirt_depth;
} ashlar_mesh_options;

/** A rectangle of merged block faces with one material, measured in LOD cells. With
 *  `axis = face / 2`, it covers `width` cells along axis `(axis + 1) % 3` and `height` cells along
 *  axis `(axis + 2) % 3`. */
typedef struct ashlar_quad {
    uint8_t cell[3]; /**< Its lowest cell, relative to the mesh's origin: 0 to 63. */
    ashlar_face face;
    uint8_t width; /**< Like `height`, from 1 to the mesh's span in LOD cells: 64 at most. */
    uint8_t height;
    ashlar_material_id material;
} ashlar_quad;

/** The light and ambient occlusion at the corners of a quad or a facet, in the order of
 *  ashlar_quad_get_corners(). */
typedef struct ashlar_shade {
    uint8_t light[4];  /**< 255 without ASHLAR_MESH_LIGHT. */
    uint8_t occlusion; /**< Two bits for each corner, lowest bits first: 0 is open, 3 is darkest. */
    uint8_t diagonal;  /**< Split into triangles from this corner, 0 or 1, to the opposite one. */
    uint16_t reserved;
} ashlar_shade;

/** A visible rectangle of a partial shape, such as a slab or a stair. */
typedef struct ashlar_facet {
    uint8_t cell[3];
    ashlar_face face;
    ashlar_material_box box; /**< In sixteenths of the cell, and flat on the axis of `face`. */
    ashlar_material_id material;
    ashlar_shade shade;
} ashlar_facet;

/** A cell whose material has ASHLAR_MATERIAL_CUSTOM, for the game to draw. */
typedef struct ashlar_custom_cell {
    uint8_t cell[3];
    uint8_t open_faces; /**< Bit f is set unless an opaque cube covers ::ashlar_face f. */
    ashlar_material_id material;
    uint8_t light; /**< The light in this cell; 255 without ASHLAR_MESH_LIGHT. */
    uint8_t reserved;
} ashlar_custom_cell;

/** A vertex for rendering: 40 bytes. */
typedef struct ashlar_vertex {
    float position[3]; /**< In world cells, relative to the mesh's origin. */
    float normal[3];   /**< Unit length. */
    float uv[2];       /**< In world cells, so that a texture repeats once for each cell. */
    uint32_t texture;  /**< From ashlar_material::textures. */
    ashlar_material_id material;
    uint8_t ambient; /**< Ambient occlusion: 255 in the open, down to 0. */
    uint8_t light;   /**< 255 without ASHLAR_MESH_LIGHT. */
} ashlar_vertex;

/** The world's light at a vertex: sky, red, green and blue, each averaged apart. A channel runs
 *  from 0 to 255, which is 17 times the level of a cell. */
typedef struct ashlar_vertex_light {
    uint8_t channels[4];
} ashlar_vertex_light;

/** The weights of up to four materials at a vertex, for texture splatting.
 *
 *  The three vertices of a triangle have the same `materials` in the same order. So a shader takes
 *  those from any of them, and interpolates `weights`. */
typedef struct ashlar_vertex_blend {
    ashlar_material_id materials[4]; /**< ASHLAR_AIR where there are fewer than four. */
    uint8_t weights[4];              /**< They add up to 255. */
} ashlar_vertex_blend;

/** One of a mesh's arrays, for ashlar_mesh_get_lights(). */
typedef uint32_t ashlar_mesh_part;
enum {
    ASHLAR_MESH_PART_QUADS = 0,        /**< Four lights for each, in the order of its corners. */
    ASHLAR_MESH_PART_FACETS = 1,       /**< Likewise. */
    ASHLAR_MESH_PART_CUSTOM_CELLS = 2, /**< One for each. */
    ASHLAR_MESH_PART_VERTICES = 3      /**< One for each vertex of ashlar_mesh_get_triangles(). */
};

enum {
    ASHLAR_MESH_PASSES = 4 /**< The number of ::ashlar_pass values that are drawn. */
};

/** The position of a mesh, the versions that it was built from, and the ranges in its arrays. */
typedef struct ashlar_mesh_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that everything in it is relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was built from. */
    uint64_t source_version; /**< The version of its chunk in that snapshot. */
    uint64_t rules_version;  /**< The version of the material table in that snapshot. */
    ashlar_mesher mesher;
    uint32_t flags; /**< The flags that it was built with. */
    uint32_t span;  /**< Its side in world cells: 16, 32 or 64. */
    uint32_t level; /**< Its LOD. Multiply the coordinates of quads by 2^level for world cells. */
    /** The tight AABB of all its content, in world cells relative to its origin. */
    float bounds_min[3];
    float bounds_max[3];
    /** The quads of pass p and face f run from `quad_starts[6 * p + f]` up to the next entry. */
    uint32_t quad_starts[6 * ASHLAR_MESH_PASSES + 1];
    uint32_t facet_starts[ASHLAR_MESH_PASSES + 1]; /**< The same for the facets of each pass. */
    /** The same for the indices of ashlar_mesh_get_triangles(). */
    uint32_t index_starts[ASHLAR_MESH_PASSES + 1];
    uint32_t vertex_count; /**< The number of vertices that they index. */
    uint32_t custom_count;
    /** How many indices belong to skirts. They are the last of a smooth surface's. */
    uint32_t skirt_index_count;
    /** How many vertices and indices, at the ends of their arrays, belong to models and liquids.
     *  Any before them are a smooth surface's. */
    uint32_t block_vertex_count;
    uint32_t block_index_count;
} ashlar_mesh_info;

/** Gets the published mesh whose lowest chunk is `chunk`. It is valid for as long as the snapshot
 *  lives.
 *
 *  The mesh is NULL if no update has built it yet, if it has no faces, or while a chunk that it
 *  depends on is unknown. To list the meshes, see ashlar_diff_create(). */
ASHLAR_API ashlar_status ashlar_snapshot_get_mesh(const ashlar_snapshot *snapshot,
                                                  const int32_t chunk[3],
                                                  const ashlar_mesh **out_mesh);

/** Gets a mesh's packed quads, which are valid for as long as it lives. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_quads(const ashlar_mesh *mesh,
                                               const ashlar_quad **out_quads, size_t *out_count);

/** Gets the vertices and indices of a mesh's smooth surface and shores, models, and liquids that
 *  have a level or that something stands in. They are valid for as long as it lives.
 *
 *  Each triangle has three indices, counter-clockwise seen from its front. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_triangles(const ashlar_mesh *mesh,
                                                   const ashlar_vertex **out_vertices,
                                                   size_t *out_vertex_count,
                                                   const uint32_t **out_indices,
                                                   size_t *out_index_count);

/** Gets the four light channels that go with one of a mesh's arrays, which are valid for as long as
 *  it lives. There are none unless its world has light. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_lights(const ashlar_mesh *mesh, ashlar_mesh_part part,
                                                const ashlar_vertex_light **out_lights,
                                                size_t *out_count);

/** Gets the material weights of each vertex of ashlar_mesh_get_triangles(), which are valid for as
 *  long as the mesh lives. There are none without ASHLAR_MESH_BLEND. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_blends(const ashlar_mesh *mesh,
                                                const ashlar_vertex_blend **out_blends,
                                                size_t *out_count);

/** Gets a mesh's origin, LOD, bounds, versions and ranges. `mesh` must not be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_info(const ashlar_mesh *mesh, ashlar_mesh_info *out_info);

/** Gets the versions of the chunks that a mesh was built from, with its own chunk first.
 *
 *  The array is valid for as long as the mesh lives. It is only a record, and keeps no chunk alive.
 *  `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_inputs(const ashlar_mesh *mesh,
                                                const ashlar_lease **out_inputs, size_t *out_count);

/** Computes x, y and z for each of a quad's four corners, counter-clockwise seen from its front.
 *  They are in LOD cells, relative to the mesh's origin. */
ASHLAR_API ashlar_status ashlar_quad_get_corners(const ashlar_quad *quad, float out_corners[12]);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_mesh_retain(const ashlar_mesh *mesh);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_mesh_release(const ashlar_mesh *mesh);

/** Gets the footprint that a halo needs for ashlar_mesh_build() with these options. */
ASHLAR_API ashlar_status ashlar_mesh_get_footprint(const ashlar_mesh_options *options,
                                                   ashlar_footprint *out_footprint);

/** Builds the mesh whose lowest chunk is the halo's chunk, at the LODs in the halo's snapshot. The
 *  caller releases it.
 *
 *  Returns ASHLAR_ERROR_UNKNOWN_SPACE if the halo has unknown chunks, since those are neither air
 *  nor solid.
 *
 *  In a world with light, the mesh has the light of the halo's cells. Where the snapshot's is
 * behind or absent, this call works it out, which is slower. It is also ASHLAR_ERROR_UNKNOWN_SPACE
 * if that light depends on unknown chunks. */
ASHLAR_API ashlar_status ashlar_mesh_build(const ashlar_halo *halo,
                                           const ashlar_mesh_options *options,
                                           ashlar_mesh **out_mesh);

#endif
