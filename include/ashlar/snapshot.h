/** @file
 *  Snapshots, and reading their cells.
 *
 *  A snapshot is an immutable view of the whole world at one moment, and every query runs on one.
 *  Get it from ashlar_world_take_snapshot(), and release it when you are done. It stays valid after
 *  later edits, and even after its world is destroyed.
 *
 *  Every call here is thread-safe, so any number of threads may query a snapshot at once. None
 *  allocates. */
#ifndef ASHLAR_SNAPSHOT_H
#define ASHLAR_SNAPSHOT_H

#include "chunk.h"

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_snapshot_retain(const ashlar_snapshot *snapshot);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_snapshot_release(const ashlar_snapshot *snapshot);

/** The settings, versions and bounds of a snapshot. */
typedef struct ashlar_snapshot_info {
    uint32_t struct_size;
    ashlar_up up;
    double cell_size;
    uint64_t version; /**< Increases with every change to the world. */
    /** The version of the material table. Each edit that changes the table raises it. */
    uint64_t rules_version;
    /** The AABB of the loaded chunks that hold anything but air, not counting backgrounds. May be
     *  empty. */
    ashlar_box solid_chunks;
    ashlar_simd simd; /**< The instruction set in use; never ASHLAR_SIMD_BEST. */
    uint32_t background_count;
} ashlar_snapshot_info;

/** Gets a snapshot's settings, versions and bounds. */
ASHLAR_API ashlar_status ashlar_snapshot_get_info(const ashlar_snapshot *snapshot,
                                                  ashlar_snapshot_info *out_info);

/** Gets the extent and the material of background number `index`. Backgrounds are numbered in the
 *  order in which they were added. */
ASHLAR_API ashlar_status ashlar_snapshot_get_background(const ashlar_snapshot *snapshot,
                                                        uint32_t index, ashlar_box *out_chunks,
                                                        ashlar_material_id *out_material);

/** Reads the material of one cell. A cell that is not loaded reads as ASHLAR_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_snapshot_get_cell(const ashlar_snapshot *snapshot,
                                                  const int32_t cell[3],
                                                  ashlar_material_id *out_material);

/** Reads the materials of `count` cells at any positions, faster than separate calls. `cells` holds
 *  x, y and z for each. */
ASHLAR_API ashlar_status ashlar_snapshot_get_cell_batch(const ashlar_snapshot *snapshot,
                                                        const int32_t *cells, size_t count,
                                                        ashlar_material_id *out_materials);

/** Copies the materials in a box into a dense array. The layout is as for
 *  ashlar_edit_write_cells(). */
ASHLAR_API ashlar_status ashlar_snapshot_read_cells(const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells,
                                                    ashlar_material_id *out_materials,
                                                    const int64_t strides[3]);

/** Copies a channel's values in a box into a dense array, with one byte for each cell. Unknown
 *  cells read as 0. */
ASHLAR_API ashlar_status ashlar_snapshot_read_channel(const ashlar_snapshot *snapshot,
                                                      const ashlar_box *cells,
                                                      ashlar_channel channel, void *out_values,
                                                      const int64_t strides[3]);

#endif
