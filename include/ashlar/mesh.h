/** @file
 *  Meshes: the visible faces of a chunk's opaque cubes, as packed quads.
 *
 *  A mesh is immutable, counted, and owns its memory. Everything here may be called from any
 *  thread. */
#ifndef ASHLAR_MESH_H
#define ASHLAR_MESH_H

#include "halo.h"

/** NULL stands for the mesh with no faces. */
typedef struct ashlar_mesh ashlar_mesh;

typedef uint32_t ashlar_mesher;
enum {
    ASHLAR_MESHER_GREEDY = 0, /**< Merges faces until no two quads would make one rectangle. */
    ASHLAR_MESHER_FACES = 1   /**< One quad for each face. */
};

typedef struct ashlar_mesh_options {
    uint32_t struct_size;
    ashlar_mesher mesher;
} ashlar_mesh_options;

/** A rectangle of faces of one material. With `axis = face / 2`, it covers `width` cells along
 *  axis `(axis + 1) % 3` and `height` cells along axis `(axis + 2) % 3`. */
typedef struct ashlar_quad {
    uint8_t cell[3]; /**< The lowest cell that owns it, relative to the mesh's origin. */
    ashlar_face face;
    uint8_t width;
    uint8_t height;
    ashlar_material_id material;
} ashlar_quad;

typedef struct ashlar_mesh_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that quads are relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was made from. */
    uint64_t source_version; /**< The version of its chunk then. */
    uint64_t rules_version;
    /** The quads of ::ashlar_face f are those from `face_starts[f]` up to `face_starts[f + 1]`. */
    uint32_t face_starts[7];
    ashlar_mesher mesher;
} ashlar_mesh_info;

/** Lends the published mesh of `chunk` for as long as the snapshot lives. It is NULL until an
 * update reaches the chunk, and if that found no faces, or found the chunk or a neighbour unknown.
 * To list the meshes, see ashlar_diff_create(). */
ASHLAR_API ashlar_status ashlar_snapshot_get_mesh(const ashlar_snapshot *snapshot,
                                                  const int32_t chunk[3],
                                                  const ashlar_mesh **out_mesh);

/** Lends the quads for as long as the mesh lives. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_quads(const ashlar_mesh *mesh,
                                               const ashlar_quad **out_quads, size_t *out_count);

/** Describes a mesh that is not NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_info(const ashlar_mesh *mesh, ashlar_mesh_info *out_info);

/** Lends the versions of the chunks that a mesh was made from, its own first, for as long as the
 *  mesh lives. They are a record only, and keep no chunk alive. `mesh` may be NULL. */
ASHLAR_API ashlar_status ashlar_mesh_get_inputs(const ashlar_mesh *mesh,
                                                const ashlar_lease **out_inputs, size_t *out_count);

/** Gives x, y and z of a quad's four corners, counter-clockwise seen from its front, in cells from
 *  the mesh's origin. */
ASHLAR_API ashlar_status ashlar_quad_get_corners(const ashlar_quad *quad, float out_corners[12]);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_mesh_retain(const ashlar_mesh *mesh);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_mesh_release(const ashlar_mesh *mesh);

/** Gives the footprint that a halo needs for ashlar_mesh_build() with these options. */
ASHLAR_API ashlar_status ashlar_mesh_get_footprint(const ashlar_mesh_options *options,
                                                   ashlar_footprint *out_footprint);

/** Meshes a halo's chunk, for the caller to release. An incomplete halo is
 *  ASHLAR_ERROR_UNKNOWN_SPACE, since unknown cells are neither air nor solid. */
ASHLAR_API ashlar_status ashlar_mesh_build(const ashlar_halo *halo,
                                           const ashlar_mesh_options *options,
                                           ashlar_mesh **out_mesh);

#endif
