/** @file
 *  Meshes: the visible faces of blocks as packed quads, or a smooth surface as triangles.
 *
 *  A mesh is immutable, counted, and owns its memory. Everything here may be called from any
 *  thread. */
#ifndef ASHLAR_MESH_H
#define ASHLAR_MESH_H

#include "halo.h"

/** What is visible of one chunk, or of a span of them. NULL is the mesh with no faces. */
typedef struct ashlar_mesh ashlar_mesh;

/** The algorithm that makes a mesh. The first two give blocks, the others a smooth surface. */
typedef uint32_t ashlar_mesher;
enum {
    /** Merges faces until no two quads would make one rectangle. They meet in T-junctions, where a
     *  rasterizer can leave single pixels undrawn: clear to the colour of the fog. */
    ASHLAR_MESHER_GREEDY = 0,
    ASHLAR_MESHER_FACES = 1, /**< One quad for each face, so cubes make no T-junctions. */
    ASHLAR_MESHER_MARCHING_CUBES = 2,
    ASHLAR_MESHER_DUAL_CONTOURING = 3
};

/** Bits of ashlar_mesh_options::flags. With either, a mesh depends on all 26 neighbours. */
enum {
    ASHLAR_MESH_OCCLUSION = 1 << 0, /**< Ambient occlusion at each vertex. */
    ASHLAR_MESH_LIGHT = 1 << 1      /**< ASHLAR_CHANNEL_LIGHT at each vertex. */
};

enum {
    ASHLAR_MAX_LEVEL = 4, /**< At level n, one of a mesh's own cells is 2^n of the world's wide. */
    ASHLAR_MAX_SKIRT_DEPTH = 16 /**< In cells of the world. */
};

/** How meshes are built. All zeros is greedy quads with no shade, one mesh a chunk. */
typedef struct ashlar_mesh_options {
    uint32_t struct_size;
    ashlar_mesher mesher;
    uint32_t flags;
    /** A mesh's side in cells of the world: 16 (or 0), 32 or 64. Meshes begin at its multiples, and
     *  each goes by its lowest chunk. */
    uint32_t span;
    uint32_t level; /**< The finest, and without `coarsest_level` that of every mesh. */
    /** Viewers choose levels up to this, which is what a mesh has away from them. 0 means
     *  `level`. */
    uint32_t coarsest_level;
    /** 0 stitches the borders between levels. Else skirts this deep hang from every border. */
    uint32_t skirt_depth;
} ashlar_mesh_options;

/** A rectangle of faces of one material. With `axis = face / 2`, it covers `width` cells along
 *  axis `(axis + 1) % 3` and `height` cells along axis `(axis + 2) % 3`. */
typedef struct ashlar_quad {
    uint8_t cell[3]; /**< The lowest cell that owns it, from the mesh's origin: 0 to 63. */
    ashlar_face face;
    uint8_t width;
    uint8_t height;
    ashlar_material_id material;
} ashlar_quad;

/** The shade at a rectangle's corners, in the order of ashlar_quad_get_corners(). */
typedef struct ashlar_shade {
    uint8_t light[4];  /**< 255 without ASHLAR_MESH_LIGHT. */
    uint8_t occlusion; /**< Two bits a corner, from the lowest: 0 is open, 3 is darkest. */
    uint8_t diagonal;  /**< Split it from this corner, 0 or 1, to the opposite one. */
    uint16_t reserved;
} ashlar_shade;

/** A visible rectangle of a partial shape. */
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
    uint8_t open_faces; /**< Bit f is set unless an opaque cube lies beyond ::ashlar_face f. */
    ashlar_material_id material;
    uint8_t light; /**< Its own; 255 without ASHLAR_MESH_LIGHT. */
    uint8_t reserved;
} ashlar_custom_cell;

/** A corner of a triangle: 40 bytes. */
typedef struct ashlar_vertex {
    float position[3]; /**< In cells of the world, from the mesh's origin. */
    float normal[3];   /**< Of length 1. */
    float uv[2];       /**< In cells of the world, so that a texture repeats once a cell. */
    uint32_t texture;  /**< From ashlar_material::textures. */
    ashlar_material_id material;
    uint8_t ambient; /**< What occlusion leaves: 255 in the open, down to 0. */
    uint8_t light;   /**< 255 without ASHLAR_MESH_LIGHT. */
} ashlar_vertex;

enum { ASHLAR_MESH_PASSES = 4 /**< The values of ::ashlar_pass that are drawn. */ };

/** Where a mesh is, what it was made from, and how its arrays are divided. */
typedef struct ashlar_mesh_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that everything in it is relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was made from. */
    uint64_t source_version; /**< The version of its chunk then. */
    uint64_t rules_version;
    ashlar_mesher mesher;
    uint32_t flags; /**< Those of its options. */
    uint32_t span;  /**< Its side, in cells of the world: 16, 32 or 64. */
    uint32_t level; /**< Each of its own cells, which quads count, is 2^level of the world's. */
    /** The tightest box around all that it holds, in cells of the world from its origin. */
    float bounds_min[3];
    float bounds_max[3];
    /** The quads of pass p and face f are those from entry `6 * p + f` up to the next. */
    uint32_t quad_starts[6 * ASHLAR_MESH_PASSES + 1];
    uint32_t facet_starts[ASHLAR_MESH_PASSES + 1]; /**< The same for the facets of each pass. */
    uint32_t index_starts[ASHLAR_MESH_PASSES + 1]; /**< And for the indices of a smooth mesh. */
    uint32_t vertex_count;                         /**< Of a smooth mesh. */
    uint32_t custom_count;
    uint32_t skirt_index_count; /**< So many of the last indices are those of skirts. */
} ashlar_mesh_info;

/** Lends the published mesh that begins at `chunk` for as long as the snapshot lives. It is NULL
 *  before an update has built it, if it has no faces, and while a chunk that it reads is unknown.
 *  To list the meshes, see ashlar_diff_create(). */
ASHLAR_API ashlar_status ashlar_snapshot_get_mesh(const ashlar_snapshot *snapshot,
                                                  const int32_t chunk[3],
                                                  const ashlar_mesh **out_mesh);

/** Lends the quads for as long as the mesh lives. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_quads(const ashlar_mesh *mesh,
                                               const ashlar_quad **out_quads, size_t *out_count);

/** Lends a smooth mesh's vertices, and three indices for each triangle, counter-clockwise seen
 *  from its front, for as long as the mesh lives. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_triangles(const ashlar_mesh *mesh,
                                                   const ashlar_vertex **out_vertices,
                                                   size_t *out_vertex_count,
                                                   const uint32_t **out_indices,
                                                   size_t *out_index_count);

/** Describes a mesh that is not NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_info(const ashlar_mesh *mesh, ashlar_mesh_info *out_info);

/** Lends the versions of the chunks that a mesh was made from, its own first, for as long as the
 *  mesh lives. They are a record only, and keep no chunk alive. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_inputs(const ashlar_mesh *mesh,
                                                const ashlar_lease **out_inputs, size_t *out_count);

/** Gives x, y and z of a quad's four corners, counter-clockwise seen from its front, in the mesh's
 *  own cells from its origin. */
ASHLAR_API ashlar_status ashlar_quad_get_corners(const ashlar_quad *quad, float out_corners[12]);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_mesh_retain(const ashlar_mesh *mesh);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_mesh_release(const ashlar_mesh *mesh);

/** Gives the footprint that a halo needs for ashlar_mesh_build() with these options. */
ASHLAR_API ashlar_status ashlar_mesh_get_footprint(const ashlar_mesh_options *options,
                                                   ashlar_footprint *out_footprint);

/** Builds the mesh that begins at a halo's chunk, at the levels of the halo's snapshot, for the
 *  caller to release. An incomplete halo is ASHLAR_ERROR_UNKNOWN_SPACE, since unknown cells are
 *  neither air nor solid. */
ASHLAR_API ashlar_status ashlar_mesh_build(const ashlar_halo *halo,
                                           const ashlar_mesh_options *options,
                                           ashlar_mesh **out_mesh);

#endif
