/** @file
 *  Halos: the input for building one chunk's derived data yourself. You do not need them if you use
 *  ashlar_world_update().
 *
 *  A mesh, a collider or a navmesh tile depends on its own chunk and on a border of cells around it
 *  (also called an apron, or ghost cells). A *footprint* says how wide that border is, and a *halo*
 *  holds the chunk with its border. Get a footprint, for example from ashlar_mesh_get_footprint(),
 *  pass it to ashlar_halo_create(), and pass the halo to ashlar_mesh_build() or another builder.
 *
 *  A halo is immutable. It holds a reference (a *lease*) to each of its chunks and to nothing else,
 *  so a slow job does not keep a whole snapshot alive. Every call here is thread-safe. */
#ifndef ASHLAR_HALO_H
#define ASHLAR_HALO_H

#include "chunk.h"

/** A chunk and its border, as they were in one snapshot. */
typedef struct ashlar_halo ashlar_halo;

enum {
    ASHLAR_MAX_HALO_WIDTH = 128 /**< The widest border of a footprint, in cells. */
};

/** Bits of ashlar_footprint::flags. */
enum {
    /** The build reads the objects and doors themselves. Without this flag, it still sees the cells
     *  that overlays replace. */
    ASHLAR_FOOTPRINT_OVERLAYS = 1 << 0,
    /** The build is of a mesh, which reads more in some worlds. With light, or if a material has a
     *  `liquid_level`, the halo has all 26 neighbours. With light it also keeps its whole snapshot
     *  alive, since light depends on far more cells. */
    ASHLAR_FOOTPRINT_MESH = 1 << 1
};

/** How far a build reads beyond its own chunk, and which data it reads. */
typedef struct ashlar_footprint {
    uint32_t below[3];  /**< Cells past the chunk's low side on each axis. */
    uint32_t above[3];  /**< Cells past its high side. */
    uint32_t neighbors; /**< Adjacent chunks: 6 (faces), 18 (with edges) or 26 (with corners). */
    uint32_t channels;  /**< Bit n is set if it reads ::ashlar_channel n. */
    uint32_t flags;
    uint32_t reserved;
} ashlar_footprint;

/** The position and version of one chunk that a halo holds. */
typedef struct ashlar_lease {
    uint64_t version;         /**< 0 if the chunk was unknown. */
    uint64_t overlay_version; /**< Changes whenever the chunk's overlays do; 0 if it had none. */
    int32_t chunk[3];
    uint32_t reserved;
} ashlar_lease;

/** The position of a halo, and the versions that it was taken from. */
typedef struct ashlar_halo_info {
    uint32_t struct_size;
    int32_t chunk[3];
    uint64_t generation;    /**< The version of the snapshot that it came from. */
    uint64_t rules_version; /**< The version of the material table in that snapshot. */
    uint32_t lease_count;
    /** How many of its chunks are unknown. If any are, the halo is *incomplete*. */
    uint32_t unknown_count;
} ashlar_halo_info;

/** Creates a halo of `chunk` and the neighbours that `footprint` reaches. It succeeds even if some
 *  of them are unknown. */
ASHLAR_API ashlar_status ashlar_halo_create(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                            const ashlar_footprint *footprint,
                                            ashlar_halo **out_halo);

/** Frees the halo, and releases its chunks. Accepts NULL. */
ASHLAR_API void ashlar_halo_destroy(ashlar_halo *halo);

/** Gets a halo's position and versions, and whether it is complete. */
ASHLAR_API ashlar_status ashlar_halo_get_info(const ashlar_halo *halo, ashlar_halo_info *out_info);

/** Gets the position and version of the halo's chunk number `index`. Index 0 is its own chunk. */
ASHLAR_API ashlar_status ashlar_halo_get_lease(const ashlar_halo *halo, uint32_t index,
                                               ashlar_lease *out_lease);

/** Copies a box of cells into a dense array, as ashlar_snapshot_read_cells() does, but with
 *  overlays applied. `cells` is in world cell coordinates. Cells outside the footprint read as
 *  ASHLAR_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_halo_read_cells(const ashlar_halo *halo, const ashlar_box *cells,
                                                ashlar_material_id *out_materials,
                                                const int64_t strides[3]);

/** Copies a channel's values in a box into a dense array, as ashlar_snapshot_read_channel() does.
 *  Cells that are unknown or outside the footprint read as 0.
 *
 *  The footprint must name `channel`, or ashlar_halo_check_stale() would miss a change to it. Any
 *  other channel is ASHLAR_ERROR_ARGUMENT. */
ASHLAR_API ashlar_status ashlar_halo_read_channel(const ashlar_halo *halo, const ashlar_box *cells,
                                                  ashlar_channel channel, void *out_values,
                                                  const int64_t strides[3]);

/** Tests whether a halo is out of date.
 *
 *  Sets `out_stale` to 1 if `snapshot` differs from the halo anywhere in its footprint, or in the
 *  definition of a material that its chunks use, and otherwise to 0. With ASHLAR_FOOTPRINT_MESH,
 *  a difference in light counts too. `snapshot` must be of the same world. */
ASHLAR_API ashlar_status ashlar_halo_check_stale(const ashlar_halo *halo,
                                                 const ashlar_snapshot *snapshot,
                                                 uint32_t *out_stale);

#endif
