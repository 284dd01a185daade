/** @file
 *  Reading cells from a snapshot.
 *
 *  A snapshot never changes, and outlives its world. Any number of threads may ask it at once.
 *  Nothing here allocates. */
#ifndef ASHLAR_SNAPSHOT_H
#define ASHLAR_SNAPSHOT_H

#include "chunk.h"

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_snapshot_retain(const ashlar_snapshot *snapshot);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_snapshot_release(const ashlar_snapshot *snapshot);

/** A snapshot as a whole. */
typedef struct ashlar_snapshot_info {
    uint32_t struct_size;
    ashlar_up up;
    double cell_size;
    uint64_t version;       /**< Higher in every later snapshot of the world that differs. */
    uint64_t rules_version; /**< Raised by each edit that changes the material table. */
    /** The bounds of the loaded chunks that hold anything but air, backgrounds aside. May be
     *  empty. */
    ashlar_box solid_chunks;
    ashlar_simd simd; /**< The kernels in use; never ASHLAR_SIMD_BEST. */
    uint32_t background_count;
} ashlar_snapshot_info;

/** Describes the snapshot as a whole. */
ASHLAR_API ashlar_status ashlar_snapshot_get_info(const ashlar_snapshot *snapshot,
                                                  ashlar_snapshot_info *out_info);

/** Reads background `index`, counted in the order in which they were added. */
ASHLAR_API ashlar_status ashlar_snapshot_get_background(const ashlar_snapshot *snapshot,
                                                        uint32_t index, ashlar_box *out_chunks,
                                                        ashlar_material_id *out_material);

/** Reads one cell. One that is not loaded reads as ASHLAR_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_snapshot_get_cell(const ashlar_snapshot *snapshot,
                                                  const int32_t cell[3],
                                                  ashlar_material_id *out_material);

/** Reads `count` scattered cells, faster than one by one. `cells` holds x, y and z for each. */
ASHLAR_API ashlar_status ashlar_snapshot_get_cell_batch(const ashlar_snapshot *snapshot,
                                                        const int32_t *cells, size_t count,
                                                        ashlar_material_id *out_materials);

/** Copies a box into a dense array, laid out as for ashlar_edit_write_cells(). */
ASHLAR_API ashlar_status ashlar_snapshot_read_cells(const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells,
                                                    ashlar_material_id *out_materials,
                                                    const int64_t strides[3]);

/** Copies a box of a channel into a dense array, one byte a cell. Unknown cells read as 0. */
ASHLAR_API ashlar_status ashlar_snapshot_read_channel(const ashlar_snapshot *snapshot,
                                                      const ashlar_box *cells,
                                                      ashlar_channel channel, void *out_values,
                                                      const int64_t strides[3]);

#endif
