/** @file
 *  Changing a world. An edit is a transaction: all of it appears in one snapshot, or none of it
 *  does. Call ashlar_edit_begin(), make any number of changes, and call ashlar_edit_commit().
 *
 *  Cells must be known before they can be written, and a new world is all unknown. Make space known
 *  with ashlar_edit_add_background(), ashlar_edit_load_box() or ashlar_edit_load_chunk().
 *
 *  Writes may come in any order, at the same cost. An open edit can be read, and sees its own
 *  writes: see ashlar_edit_get_cell().
 *
 *  **Errors are sticky**, so it is enough to check the commit. Once a call on an edit fails, later
 *  calls return the same status. So does the commit, which describes the cause and changes nothing.
 *  The NULL edit from a failed ashlar_edit_begin() is rejected too.
 *
 *  Any call that writes cells may return ASHLAR_ERROR_UNKNOWN_SPACE. Exceeding the limits below, or
 *  ASHLAR_MAX_GAME_BYTES, gives ASHLAR_ERROR_LIMIT. A call on an edit that has ended returns
 *  ASHLAR_ERROR_STATE and does nothing. That holds during the next 255 edits, after which the
 *  pointer is reused.
 *
 *  Every call here is writer only. */
#ifndef ASHLAR_EDIT_H
#define ASHLAR_EDIT_H

#include "chunk.h"
#include "material.h"

/** Bits of ashlar_edit_options::flags. */
enum {
    /** Skip cells that are not loaded, instead of failing with ASHLAR_ERROR_UNKNOWN_SPACE. */
    ASHLAR_EDIT_SKIP_UNKNOWN = 1 << 0,
    /** For bulk loads: publish the edit's meshes one by one instead of all together, nearest first,
     *  and after those of other edits. */
    ASHLAR_EDIT_PIECEMEAL = 1 << 1,
    /** Discard saved chunks on purpose, to reset or abandon an area. ashlar_edit_load_box() then
     *  also replaces chunks that are saved but not loaded, and ashlar_edit_unload() deletes its
     *  chunks: the next save erases them from the store. */
    ASHLAR_EDIT_IGNORE_SAVED = 1 << 2,
    /** Client-side prediction: the edit is a guess at what the server will do. It shows at once, is
     *  never saved, and is rolled back by the next ashlar_edit_apply_delta().
     *
     *  It may change loaded cells, channels, game bytes and overlays; anything else gives
     *  ASHLAR_ERROR_STATE. Until it is rolled back, an ordinary edit that writes to the same chunks
     *  or overlays also gives ASHLAR_ERROR_STATE. */
    ASHLAR_EDIT_PREDICTED = 1 << 3,
    /** For a game's tick, which changes unrelated things all over the world: parts of the edit
     *  whose meshes do not touch are published separately, nearest to a viewer first. No seam
     *  opens, and queries still see the whole edit at once. */
    ASHLAR_EDIT_TICK = 1 << 4
};

enum {
    ASHLAR_MAX_BACKGROUNDS = 16,
    /** The most chunks that one call or commit will process individually. In a large uniform
     *  region, only the chunks on its surface count. */
    ASHLAR_MAX_EDIT_CHUNKS = 1 << 22
};

/** Options for ashlar_edit_begin(). */
typedef struct ashlar_edit_options {
    uint32_t struct_size;
    uint32_t flags;
} ashlar_edit_options;

/** What a commit changed. */
typedef struct ashlar_edit_result {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t version; /**< The version of the snapshot in which the edit appears. */
    /** The tight AABB of the cells whose material, channels or overlays changed, including cells
     *  that were loaded or unloaded. Empty if there are none. New game bytes count as their whole
     *  chunk, and a change of backgrounds as everything that they cover. */
    ashlar_box changed_cells;
} ashlar_edit_result;

/** Starts an edit, which the world owns. Returns ASHLAR_ERROR_STATE if another edit is open. */
ASHLAR_API ashlar_status ashlar_edit_begin(ashlar_world *world, const ashlar_edit_options *options,
                                           ashlar_edit **out_edit);

/** Applies the edit to the world. The edit ends, whether or not this succeeds.
 *
 *  Queries on new snapshots see it at once; meshes follow in ashlar_world_update(). The commit also
 *  compacts the palettes of the edited chunks. `out_result` may be NULL. */
ASHLAR_API ashlar_status ashlar_edit_commit(ashlar_edit *edit, ashlar_edit_result *out_result,
                                            ashlar_error *error);

/** Ends the edit and discards its changes. Accepts NULL. */
ASHLAR_API void ashlar_edit_cancel(ashlar_edit *edit);

/** Reads the material of one cell, as ashlar_snapshot_get_cell() would if the edit were committed
 *  now. Use it for rules that must see earlier writes, such as those of a cellular automaton.
 *
 *  A cell that is not loaded reads as ASHLAR_UNKNOWN, which is no error. So does every cell once
 *  the edit has failed. Overlays are ignored: a cell under a door reads as what is stored there,
 *  which is what a write would replace. Never allocates. */
ASHLAR_API ashlar_status ashlar_edit_get_cell(ashlar_edit *edit, const int32_t cell[3],
                                              ashlar_material_id *out_material);

/** Copies the materials in a box into a dense array, as ashlar_edit_get_cell() reads them. The
 *  layout is as for ashlar_edit_write_cells(). Never allocates. */
ASHLAR_API ashlar_status ashlar_edit_read_cells(ashlar_edit *edit, const ashlar_box *cells,
                                                ashlar_material_id *out_materials,
                                                const int64_t strides[3]);

/** Copies a channel's values in a box into a dense array, with one byte for each cell, and with the
 *  edit's writes so far. Unknown cells read as 0. For one cell, pass a box of that cell and NULL
 *  `strides`, which is as fast as ashlar_edit_get_cell(). Never allocates. */
ASHLAR_API ashlar_status ashlar_edit_read_channel(ashlar_edit *edit, const ashlar_box *cells,
                                                  ashlar_channel channel, void *out_values,
                                                  const int64_t strides[3]);

/** Sets the material of one cell. */
ASHLAR_API ashlar_status ashlar_edit_set_cell(ashlar_edit *edit, const int32_t cell[3],
                                              ashlar_material_id material);

/** Sets every cell in a box to `material`. */
ASHLAR_API ashlar_status ashlar_edit_fill_box(ashlar_edit *edit, const ashlar_box *cells,
                                              ashlar_material_id material);

/** Sets every cell whose centre is within `radius` of `center` to `material`. Both are in world
 *  units. */
ASHLAR_API ashlar_status ashlar_edit_fill_sphere(ashlar_edit *edit, const double center[3],
                                                 double radius, ashlar_material_id material);

/** Replaces material `from` with material `to` within a box. */
ASHLAR_API ashlar_status ashlar_edit_replace(ashlar_edit *edit, const ashlar_box *cells,
                                             ashlar_material_id from, ashlar_material_id to);

/** Copies a dense 3D array of materials into a box. Where the array holds ASHLAR_UNKNOWN, the cell
 *  is left alone, and need not be loaded.
 *
 *  `materials` points at the value for `cells->min`. `strides` gives the number of elements from
 *  one cell to the next along x, y and z, and each may be zero or negative. NULL means tightly
 *  packed, with x varying fastest and z slowest. */
ASHLAR_API ashlar_status ashlar_edit_write_cells(ashlar_edit *edit, const ashlar_box *cells,
                                                 const ashlar_material_id *materials,
                                                 const int64_t strides[3]);

/** Copies a dense array of one byte for each cell into a channel. The layout is as for
 *  ashlar_edit_write_cells(). */
ASHLAR_API ashlar_status ashlar_edit_write_channel(ashlar_edit *edit, const ashlar_box *cells,
                                                   ashlar_channel channel, const void *values,
                                                   const int64_t strides[3]);

/** Replaces a chunk's game bytes (user data) with a copy of `bytes`. A `size` of 0 removes them. */
ASHLAR_API ashlar_status ashlar_edit_set_game_bytes(ashlar_edit *edit, const int32_t chunk[3],
                                                    const void *bytes, size_t size);

/** Makes a box of chunks known, by filling the unknown ones with `material`. Known chunks keep
 *  their cells, and chunks that are saved but not loaded stay unknown. */
ASHLAR_API ashlar_status ashlar_edit_load_box(ashlar_edit *edit, const ashlar_box *chunks,
                                              ashlar_material_id material);

/** Puts a copy of `content` at position `chunk`, replacing whatever is there. `content` may come
 *  from any world. */
ASHLAR_API ashlar_status ashlar_edit_load_chunk(ashlar_edit *edit, const int32_t chunk[3],
                                                const ashlar_chunk *content);

/** Unloads `chunks`, so that they become unknown, even where a background covers them. Their
 *  unsaved edits are discarded; what was saved stays saved. */
ASHLAR_API ashlar_status ashlar_edit_unload(ashlar_edit *edit, const ashlar_box *chunks);

/** Tells the world that `chunks` exist in a save of the game's own format. Those that are not
 *  loaded then stay unknown until you load them, even where a background covers them.
 *
 *  You do not need this with store.h or with the state records of codec.h, which tell the world
 *  themselves. */
ASHLAR_API ashlar_status ashlar_edit_mark_saved(ashlar_edit *edit, const ashlar_box *chunks);

/** Adds a *background*: a default material, such as endless air or bedrock, for those of `chunks`
 *  that are neither loaded nor saved. NULL `chunks` means everywhere.
 *
 *  Such chunks count as known, can be edited, and take no memory. Where backgrounds overlap, the
 *  later one wins. An earlier background that the new one covers completely is removed. */
ASHLAR_API ashlar_status ashlar_edit_add_background(ashlar_edit *edit, const ashlar_box *chunks,
                                                    ashlar_material_id material);

/** Removes every background. Chunks that were edited inside one stay. */
ASHLAR_API ashlar_status ashlar_edit_clear_backgrounds(ashlar_edit *edit);

#endif
