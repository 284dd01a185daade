/** @file
 *  Converts a block or smooth mesh to vertex and index buffers that are ready to draw.
 *
 *  Call ashlar_mesh_get_layout() for the sizes, allocate or map the buffers, and fill them with
 *  ashlar_mesh_write_buffers(). Any thread.
 *
 *  In this header, a *quad* is any face of a block: an ::ashlar_quad or an ::ashlar_facet. Quads
 *  can be written in two compact formats, which buffers.glsl, in this folder, decodes. Everything
 *  else, such as a smooth surface, a model or a liquid with a level, is *free geometry*, and always
 *  takes ::ashlar_vertex. */
#ifndef ASHLAR_BUFFERS_H
#define ASHLAR_BUFFERS_H

#include "mesh.h"

enum {
    /** The most vertices that 16-bit indices can address. Index 65535 is never used, because it
     *  means primitive restart. */
    ASHLAR_MAX_SHORT_VERTICES = 65535
};

/** How a mesh's quads are written. All formats draw the same triangles, in the same order. */
typedef uint32_t ashlar_buffer_format;
enum {
    /** Four ::ashlar_vertex and six indices, in the same buffers as the free geometry: 172 or 184
     *  bytes a quad. */
    ASHLAR_BUFFERS_WIDE = 0,
    /** Four ::ashlar_packed_vertex: 48 bytes a quad. Draw them with the shared index buffer of
     *  ashlar_quad_write_indices(). */
    ASHLAR_BUFFERS_PACKED = 1,
    /** One record that the vertex shader fetches (vertex pulling): 8 bytes a quad, 4 more if the
     *  mesh has facets, and 4 more for each light channel. Draw them with the same shared index
     *  buffer, and no vertex attributes. docs/buffers.md gives the bits. */
    ASHLAR_BUFFERS_PULLED = 2
};

/** A corner of a quad in 12 bytes. A shader reads it as one attribute of three 32-bit integers. */
typedef struct ashlar_packed_vertex {
    /** Bits 0 to 10 of each are x, y or z, in sixteenths of a LOD cell from the mesh's origin.
     *
     *  | Element | Bits | Meaning |
     *  |---|---|---|
     *  | 0 | 11 to 13 | the ::ashlar_face |
     *  | 0 | 14 and 15 | quarter turns of the texture |
     *  | 1 | 11 and 12 | ambient occlusion: 0 is open, 3 is darkest |
     *  | 1 | 13 and 14 | which corner it is, in the order of ashlar_quad_get_corners() |
     *  | 1 | 15 | set if the quad must not grow (see ::ASHLAR_BUFFERS_EXACT) |
     *
     *  The other bits are reserved. */
    uint16_t position[3];
    ashlar_material_id material;
    /** Sky, red, green and blue. The first holds ashlar_vertex::light, and the others 0, in a mesh
     *  with one light channel or none. */
    uint8_t light[4];
} ashlar_packed_vertex;

/** The sizes of a mesh's buffers, and the range to draw in each render pass. The first three counts
 *  and ranges are for ASHLAR_BUFFERS_WIDE, and those after the bounds for the compact formats. */
typedef struct ashlar_buffer_layout {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t index_count; /**< Three for each triangle, counter-clockwise seen from its front. */
    /** ::ashlar_pass p uses the indices from `index_starts[p]` up to `index_starts[p + 1]`. */
    uint32_t index_starts[ASHLAR_MESH_PASSES + 1];
    float bounds_min[3]; /**< The mesh's AABB, as in ::ashlar_mesh_info. */
    float bounds_max[3];
    uint32_t quad_count; /**< Facets included. */
    /** Pass p has the quads from `quad_starts[p]` up to `quad_starts[p + 1]`. Multiply by six for
     *  its range in the shared index buffer. */
    uint32_t quad_starts[ASHLAR_MESH_PASSES + 1];
    uint32_t pulled_quad_size; /**< Bytes for each of this mesh's quads in ASHLAR_BUFFERS_PULLED. */
    /** The mesh's LOD and the shape of its pulled quads. Pass it to buffers.glsl. */
    uint32_t encoding;
    uint32_t free_vertex_count; /**< Like `vertex_count`, for the free geometry alone. */
    uint32_t free_index_count;
    uint32_t free_index_starts[ASHLAR_MESH_PASSES + 1];
} ashlar_buffer_layout;

/** Bits of ashlar_buffers::flags. */
enum {
    /** Put every vertex exactly on its quad's corner, as an exporter that welds them needs.
     *
     *  Without this, opaque and cut-out quads grow a hair in their plane. That closes the cracks
     *  which a rasterizer leaves where the corner of one lies on the edge of another. */
    ASHLAR_BUFFERS_EXACT = 1 << 0
};

/** The destination of ashlar_mesh_write_buffers(). It is only written and never read, so it may be
 *  mapped GPU memory. */
typedef struct ashlar_buffers {
    uint32_t struct_size;
    uint32_t index_size; /**< Bytes in an index: 2 or 4. 0 means 4. */
    ashlar_vertex *vertices;
    void *indices;
    uint32_t vertex_capacity;
    uint32_t index_capacity;
    /** Receives the quads in a compact format, and must be aligned to 4 bytes. `vertices` and
     *  `indices` then get only the free geometry, and may be NULL if there is none. */
    void *quads;
    uint32_t quad_bytes; /**< The capacity of `quads`, in bytes. */
    ashlar_buffer_format format;
    uint32_t flags;
    uint32_t reserved;
    /** Optional, and parallel to `vertices`: the four light channels of each. In a world with no
     *  light of its own, the first is ashlar_vertex::light and the others are 0. */
    ashlar_vertex_light *lights;
    /** Optional, and parallel to `vertices`: the material weights of each. A vertex of a block,
     *  or of a smooth mesh without ASHLAR_MESH_BLEND, gives all the weight to its own material. */
    ashlar_vertex_blend *blends;
} ashlar_buffers;

/** Gets the buffer sizes and draw ranges of a mesh, in constant time.
 *
 *  `mesh` may be NULL. Returns ASHLAR_ERROR_LIMIT if it needs more than 2^32 - 1 indices. */
ASHLAR_API ashlar_status ashlar_mesh_get_layout(const ashlar_mesh *mesh,
                                                ashlar_buffer_layout *out_layout);

/** Writes a mesh into your buffers. `snapshot` supplies the texture ids and the up axis for blocks.
 *
 *  Returns ASHLAR_ERROR_LIMIT and writes nothing if a buffer is too small, or if the indices are
 *  16-bit and `vertices` would get more than ASHLAR_MAX_SHORT_VERTICES. `mesh` may be NULL. Never
 *  allocates. */
ASHLAR_API ashlar_status ashlar_mesh_write_buffers(const ashlar_mesh *mesh,
                                                   const ashlar_snapshot *snapshot,
                                                   const ashlar_buffers *buffers,
                                                   ashlar_error *error);

/** Writes the index buffer that all meshes share in the compact formats: 0, 1, 2, 2, 3, 0, and four
 *  more for each further quad. It draws any mesh of up to `quad_count` quads.
 *
 *  `out_indices` has room for `6 * quad_count` indices of `index_size` bytes: 2 or 4, where 0 means
 *  4. Returns ASHLAR_ERROR_LIMIT if they are 16-bit and the quads have more than
 *  ASHLAR_MAX_SHORT_VERTICES corners, or if there would be more than 2^32 - 1 indices. */
ASHLAR_API ashlar_status ashlar_quad_write_indices(size_t quad_count, uint32_t index_size,
                                                   void *out_indices);

/** Which of a mesh's index buffers is meant, and the ranges of ::ashlar_buffer_layout that describe
 *  it. */
typedef uint32_t ashlar_geometry;
enum {
    ASHLAR_GEOMETRY_ALL = 0,   /**< That of ASHLAR_BUFFERS_WIDE: `index_starts`. */
    ASHLAR_GEOMETRY_QUADS = 1, /**< Compact quads, in place of the shared one: `quad_starts`. */
    ASHLAR_GEOMETRY_FREE = 2   /**< The free geometry beside those: `free_index_starts`. */
};

/** Bits of ashlar_sort_options::flags. */
enum {
    /** Sort the translucent and the liquid pass as one, for a renderer that draws both in one call.
     *  Otherwise each keeps its own range. */
    ASHLAR_SORT_ACROSS_PASSES = 1 << 0
};

/** Options for ashlar_mesh_sort_indices(). */
typedef struct ashlar_sort_options {
    uint32_t struct_size;
    uint32_t index_size; /**< Bytes in an index: 2 or 4. 0 means 4. */
    ashlar_geometry geometry;
    uint32_t flags;
} ashlar_sort_options;

/** Writes the indices of a mesh's blended faces in back-to-front order, for the vertices that
 *  ashlar_mesh_write_buffers() wrote. `eye` is in cells from the mesh's origin, as vertices are.
 *
 *  `out_indices` has room for `capacity` indices. It gets those of ASHLAR_PASS_TRANSLUCENT and then
 *  of ASHLAR_PASS_LIQUID, and nothing else. It is never read, so it may be that range of a mapped
 *  index buffer. Returns ASHLAR_ERROR_LIMIT if it is too small, or if the indices are 16-bit and
 *  there are too many vertices. `mesh` and `options` may be NULL. Allocates while it runs. */
ASHLAR_API ashlar_status ashlar_mesh_sort_indices(const ashlar_mesh *mesh, const double eye[3],
                                                  const ashlar_sort_options *options,
                                                  void *out_indices, size_t capacity);

#endif
