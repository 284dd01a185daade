/** @file
 *  Colliders: the solids of a chunk or a region as merged boxes, for hosts with a physics engine.
 *
 *  A collider is immutable, counted, and owns its memory. Everything here may be called from any
 *  thread. */
#ifndef ASHLAR_COLLIDER_H
#define ASHLAR_COLLIDER_H

#include "halo.h"
#include "overlay.h"

/** The solids of one chunk as merged boxes. NULL is the collider with no boxes. */
typedef struct ashlar_collider ashlar_collider;

/** The most cells along a side of a listed region: a float holds every sixteenth up to here. */
enum { ASHLAR_MAX_COLLIDER_REGION = 1 << 20 };

/** Bits of ashlar_collider_options::flags. */
enum {
    /** Merge only cells of one material, so that each box can have its own friction. */
    ASHLAR_COLLIDER_KEEP_MATERIALS = 1 << 0
};

/** What counts as solid in a collider, and how it is merged. */
typedef struct ashlar_collider_options {
    uint32_t struct_size;
    ashlar_layers layers; /**< What is solid. 0 is ASHLAR_LAYER_BODY. */
    uint32_t flags;
} ashlar_collider_options;

/** A solid box. Boxes overlap only where objects, or the boxes of one partial shape, do. */
typedef struct ashlar_collider_box {
    float min[3]; /**< In cells from the origin of its collider or region. */
    float max[3];
    /** The object that it is a part of, or 0. Doors merge as cells do. */
    ashlar_overlay_id overlay;
    /** That of its lowest cell, and with ASHLAR_COLLIDER_KEEP_MATERIALS of all its cells. */
    ashlar_material_id material;
    /** Bit f is set if solids cover the whole of ::ashlar_face f, so that nothing can touch it.
     *  Objects cover nothing, and theirs are set only where a chunk or region cuts them. */
    uint8_t buried_faces;
    uint8_t reserved[5];
} ashlar_collider_box;

/** Where a collider is, and what it was made from. */
typedef struct ashlar_collider_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that boxes are relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was made from. */
    uint64_t source_version; /**< The version of its chunk then. */
    uint64_t rules_version;
    ashlar_layers layers; /**< What it was made for; never 0. */
    uint32_t flags;       /**< Those of its options. */
} ashlar_collider_info;

/** Lends the published collider of `chunk` for as long as the snapshot lives, in a world that
 *  derives colliders. It may be behind the cells: see ashlar_snapshot_get_safety_overlay(). */
ASHLAR_API ashlar_status ashlar_snapshot_get_collider(const ashlar_snapshot *snapshot,
                                                      const int32_t chunk[3],
                                                      const ashlar_collider **out_collider);

/** Lends the boxes for as long as the collider lives. `collider` may be NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_boxes(const ashlar_collider *collider,
                                                   const ashlar_collider_box **out_boxes,
                                                   size_t *out_count);

/** Describes a collider that is not NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_info(const ashlar_collider *collider,
                                                  ashlar_collider_info *out_info);

/** Lends the versions of the chunks that a collider was made from, its own first, for as long as
 *  it lives. They are a record only, and keep no chunk alive. `collider` may be NULL. */
ASHLAR_API ashlar_status ashlar_collider_get_inputs(const ashlar_collider *collider,
                                                    const ashlar_lease **out_inputs,
                                                    size_t *out_count);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_collider_retain(const ashlar_collider *collider);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_collider_release(const ashlar_collider *collider);

/** Gives the footprint that a halo needs for ashlar_collider_build() with these options. */
ASHLAR_API ashlar_status ashlar_collider_get_footprint(const ashlar_collider_options *options,
                                                       ashlar_footprint *out_footprint);

/** Builds the collider of a halo's chunk, for the caller to release. `options` may be NULL.
 *
 *  It is NULL if nothing in the chunk is solid. It is also NULL if the chunk is all solid cubes and
 *  buried on all six sides, so that solid rock costs nothing: a body can get there only through
 *  another collider. An incomplete halo is ASHLAR_ERROR_UNKNOWN_SPACE, since unknown cells are
 *  neither air nor solid. */
ASHLAR_API ashlar_status ashlar_collider_build(const ashlar_halo *halo,
                                               const ashlar_collider_options *options,
                                               ashlar_collider **out_collider);

/** Lists all that is solid within `cells`, buried rock too, as boxes relative to `cells->min`.
 *
 *  It reads the cells themselves, so it sees an edit as soon as that commits, and it never
 *  allocates. Solids outside `cells` bury faces too. Unknown space is listed as boxes of
 *  ASHLAR_UNKNOWN, whatever the layers, and buries only the faces of such boxes.
 *
 *  `out_count` gets the number of boxes that there are. If that is more than `capacity`, the first
 *  ones are written and the status is ASHLAR_ERROR_LIMIT. */
ASHLAR_API ashlar_status ashlar_snapshot_list_boxes(const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells,
                                                    const ashlar_collider_options *options,
                                                    ashlar_collider_box *out_boxes, size_t capacity,
                                                    size_t *out_count);

#endif
