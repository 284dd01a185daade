/** @file
 *  Snapshots, and reading their cells.
 *
 *  A snapshot is an immutable view of the whole world at one moment, and every query runs on one.
 *  Get it from ashlar_world_take_snapshot(), and release it when you are done. It stays valid after
 *  later edits, and even after its world is destroyed.
 *
 *  The calls here see the stored cells, without overlays. All are thread-safe, so any number of
 *  threads may query a snapshot at once, each with cursors and finders of its own. None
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

/** Reads cells that lie near one another, such as a cell's neighbours, faster than
 *  ashlar_snapshot_get_cell(). Like OpenVDB's accessor, it caches the chunks that it read last.
 *
 *  The caller owns the storage, and may copy or discard it at any time. It borrows its snapshot, so
 *  keep that alive. */
typedef struct ashlar_cursor {
    uint64_t opaque[64];
} ashlar_cursor;

/** Points `cursor` at a snapshot, overwriting it. If this fails, reading from it fails too. */
ASHLAR_API ashlar_status ashlar_cursor_begin(ashlar_cursor *cursor,
                                             const ashlar_snapshot *snapshot);

/** Reads the material of one cell, as ashlar_snapshot_get_cell() does. The cell may be anywhere. */
ASHLAR_API ashlar_status ashlar_cursor_get_cell(ashlar_cursor *cursor, const int32_t cell[3],
                                                ashlar_material_id *out_material);

/** Reads a channel's value in one cell into the byte at `out_value`. An unknown cell reads as 0. */
ASHLAR_API ashlar_status ashlar_cursor_get_channel(ashlar_cursor *cursor, const int32_t cell[3],
                                                   ashlar_channel channel, void *out_value);

/** A resumable search for the cells of some materials in a box. It skips each chunk whose palette
 *  has none of them, and each uniform region whole, so the box may be of any size.
 *
 *  The caller owns the storage, and may copy or discard it at any time. It borrows its snapshot, so
 *  keep that alive. */
typedef struct ashlar_finder {
    uint64_t opaque[1152];
} ashlar_finder;

/** Options for ashlar_finder_begin(). */
typedef struct ashlar_finder_options {
    uint32_t struct_size;
    /** Limits the work in one ashlar_finder_next(): the most chunks and uniform regions to visit. 0
     *  means no limit. */
    uint32_t visit_budget;
} ashlar_finder_options;

/** A cell that a finder has found. */
typedef struct ashlar_found_cell {
    int32_t cell[3];
    ashlar_material_id material;
    uint16_t reserved;
} ashlar_found_cell;

/** Starts a search of `cells` for any of `materials`, overwriting `finder`. If this fails,
 *  ashlar_finder_next() fails too.
 *
 *  `materials` is copied. It may have air, but not ASHLAR_UNKNOWN. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_finder_begin(ashlar_finder *finder, const ashlar_snapshot *snapshot,
                                             const ashlar_box *cells,
                                             const ashlar_material_id *materials,
                                             size_t material_count,
                                             const ashlar_finder_options *options);

/** Gets the next cells that match, each once. They come chunk by chunk. Chunks, and the cells in
 *  each, are in order of z, then y, then x. `capacity` must be at least 1.
 *
 *  Use the `out_count` cells whatever `out_outcome` is. It tells how the whole search stands:
 *  - ASHLAR_OUTCOME_UNFINISHED: more cells match than fit, or the budget ran out. Call again.
 *  - ASHLAR_OUTCOME_UNKNOWN: it is over, but a part of the box is not loaded and may hold more.
 *  - ASHLAR_OUTCOME_HIT: it is over, and has given every cell that matches.
 *  - ASHLAR_OUTCOME_MISS: it is over, and no cell of the box matches.
 *
 *  Once it is over, further calls give no cell and the same outcome. */
ASHLAR_API ashlar_status ashlar_finder_next(ashlar_finder *finder, ashlar_found_cell *out_cells,
                                            size_t capacity, size_t *out_count,
                                            ashlar_outcome *out_outcome);

#endif
