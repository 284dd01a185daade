/** @file
 *  Box colliders for an external physics engine: the solid cells of a chunk or a region, merged
 *  into AABBs. Ashlar's own queries (ray.h, sweep.h, mover.h) do not need them.
 *
 *  There are three ways to get boxes:
 *  - Create the world with ASHLAR_ARTIFACT_COLLIDER, and read the collider of each chunk with
 *    ashlar_snapshot_get_collider(). It lags behind edits; safety.h covers the delay.
 *  - Build the collider of one chunk yourself, with ashlar_collider_build().
 *  - List the boxes of any region straight from the cells, with ashlar_snapshot_list_boxes().
 *
 *  With ASHLAR_COLLIDER_TRIANGLES, the ground of a smooth world comes as triangles instead.
 *
 *  A collider is immutable and reference-counted, and owns its memory. Every call here is
 *  thread-safe. */
#ifndef ASHLAR_COLLIDER_H
#define ASHLAR_COLLIDER_H

#include "halo.h"
#include "overlay.h"
#include "terrain.h"

/** The solids of one chunk as merged AABBs. NULL stands for an empty one. */
typedef struct ashlar_collider ashlar_collider;

/** The longest side of a region for ashlar_snapshot_list_boxes(), in cells. Up to this size, a
 *  float holds every sixteenth of a cell exactly. */
enum { ASHLAR_MAX_COLLIDER_REGION = 1 << 20 };

/** The longest side of a region for ashlar_snapshot_create_triangle_collider(), in cells. */
enum { ASHLAR_MAX_TRIANGLE_REGION = 256 };

/** Bits of ashlar_collider_options::flags. */
enum {
    /** Merge only cells of the same material, so that each box can have its own friction. */
    ASHLAR_COLLIDER_KEEP_MATERIALS = 1 << 0,
    /** In a smooth world, leave the ground out of the boxes, and give each collider the triangles
     *  that queries meet: see ashlar_collider_get_triangle_collider(). A collider then depends on
     *  all 26 neighbours, and on the density. */
    ASHLAR_COLLIDER_TRIANGLES = 1 << 1
};

/** What counts as solid in a collider, and how it is merged. */
typedef struct ashlar_collider_options {
    uint32_t struct_size;
    ashlar_layers layers; /**< The layers that count as solid. 0 means ASHLAR_LAYER_BODY. */
    uint32_t flags;
} ashlar_collider_options;

/** One solid AABB. Boxes overlap only where object overlays do, or the boxes and the liquid of one
 *  cell, or where a box rises above its cell. Such a box may stick out of its chunk or region. */
typedef struct ashlar_collider_box {
    float min[3]; /**< In cells from the origin of its collider or region. */
    float max[3];
    /** The object overlay that it is part of, or 0. Doors are merged like ordinary cells. */
    ashlar_overlay_id overlay;
    /** The material of its lowest cell. With ASHLAR_COLLIDER_KEEP_MATERIALS, all its cells have
     *  it. */
    ashlar_material_id material;
    /** The internal faces: bit f is set if other solids cover all of ::ashlar_face f. Drop contacts
     *  on these, so that a sliding body does not catch on seams (ghost collisions). Objects never
     *  cover a face, and an object's own bits are set only where the border of the chunk or region
     *  cuts it. */
    uint8_t buried_faces;
    uint8_t reserved[5];
} ashlar_collider_box;

/** The position of a collider, and the versions that it was built from. */
typedef struct ashlar_collider_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that boxes are relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was built from. */
    uint64_t source_version; /**< The version of its chunk in that snapshot. */
    uint64_t rules_version;  /**< The version of the material table in that snapshot. */
    ashlar_layers layers;    /**< The layers that it was built for; never 0. */
    uint32_t flags;          /**< The flags that it was built with. */
} ashlar_collider_info;

/** Gets the published collider of `chunk`, in a world that derives colliders. It is valid for as
 *  long as the snapshot lives.
 *
 *  It may not show the latest edits yet: see ashlar_snapshot_get_safety_overlay(). */
ASHLAR_API ashlar_status ashlar_snapshot_get_collider(const ashlar_snapshot *snapshot,
                                                      const int32_t chunk[3],
                                                      const ashlar_collider **out_collider);

/** Gets a collider's boxes, which are valid for as long as it lives. `collider` may be NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_boxes(const ashlar_collider *collider,
                                                   const ashlar_collider_box **out_boxes,
                                                   size_t *out_count);

/** Gets the triangles of a collider that was built with ASHLAR_COLLIDER_TRIANGLES, or NULL if it
 * has none. They are those of the chunk's level 0 mesh, relative to the collider's origin, and each
 * has the material of a solid cell beside it. They are valid for as long as the collider lives, so
 * do not destroy them. `collider` may be NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_triangle_collider(
    const ashlar_collider *collider, const ashlar_triangle_collider **out_triangles);

/** Gets a collider's origin and versions. `collider` must not be NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_info(const ashlar_collider *collider,
                                                  ashlar_collider_info *out_info);

/** Gets the versions of the chunks that a collider was built from, with its own chunk first.
 *
 *  The array is valid for as long as the collider lives. It is only a record, and keeps no chunk
 *  alive. `collider` may be NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_inputs(const ashlar_collider *collider,
                                                    const ashlar_lease **out_inputs,
                                                    size_t *out_count);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_collider_retain(const ashlar_collider *collider);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_collider_release(const ashlar_collider *collider);

/** Gets the footprint that a halo needs for ashlar_collider_build() with these options. */
ASHLAR_API ashlar_status ashlar_collider_get_footprint(const ashlar_collider_options *options,
                                                       ashlar_footprint *out_footprint);

/** Builds the collider of a halo's chunk. The caller releases it.
 *
 *  The collider is NULL if nothing in the chunk is solid. It is also NULL if the chunk is all solid
 *  cubes and is covered on all six sides: a body can get there only through another collider, so
 *  solid rock costs nothing.
 *
 *  Returns ASHLAR_ERROR_UNKNOWN_SPACE if the halo has unknown chunks, since those are neither air
 *  nor solid. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_collider_build(const ashlar_halo *halo,
                                               const ashlar_collider_options *options,
                                               ashlar_collider **out_collider);

/** Lists everything solid within `cells` as AABBs relative to `cells->min`. Unlike a collider, the
 *  list includes fully enclosed rock.
 *
 *  It reads the cells directly, so it sees an edit as soon as that commits. Solids outside `cells`
 *  count when faces are marked as buried. Unknown space is listed as boxes of ASHLAR_UNKNOWN,
 *  whatever the layers; these bury each other's faces, but never those of a solid.
 *
 *  `out_count` gets the total number of boxes. If that exceeds `capacity`, the first `capacity` are
 *  written and the call returns ASHLAR_ERROR_LIMIT. Never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_list_boxes(const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells,
                                                    const ashlar_collider_options *options,
                                                    ashlar_collider_box *out_boxes, size_t capacity,
                                                    size_t *out_count);

/** Creates a collider of the smooth surface in and around `cells`, relative to `cells->min`. It has
 *  every triangle that a change to one of those cells can move, so it covers a safety overlay
 *  (safety.h). The caller destroys it. It is NULL if there is no triangle, as in a world of blocks.
 *
 *  It reads the cells directly, so it sees an edit as soon as that commits. Triangles that depend
 * on unknown space have the material ASHLAR_UNKNOWN. Of `options`, only the layers matter. */
ASHLAR_API ashlar_status ashlar_snapshot_create_triangle_collider(
    const ashlar_snapshot *snapshot, const ashlar_box *cells,
    const ashlar_collider_options *options, ashlar_triangle_collider **out_collider);

#endif
