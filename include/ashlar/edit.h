/** @file
 *  Changing a world. An edit is a transaction: all of it appears in one snapshot, or none.
 *
 *  The first call on an edit that fails spoils it: later calls return the same status, and so does
 *  the commit, which names the cause and changes nothing. It is enough to check the commit,
 *  since the NULL edit of a failed ashlar_edit_begin() is refused as well. A call on an edit that
 *  has ended is ASHLAR_ERROR_STATE and does nothing, through the next 255 edits; after those its
 *  pointer is used again. Any call may meet ASHLAR_ERROR_UNKNOWN_SPACE if it writes cells, and
 *  ASHLAR_ERROR_LIMIT for the limits below or ASHLAR_MAX_GAME_BYTES.
 *  Everything here is writer only. */
#ifndef ASHLAR_EDIT_H
#define ASHLAR_EDIT_H

#include "chunk.h"
#include "material.h"

/** Bits of ashlar_edit_options::flags. */
enum {
    /** Leave cells that are not loaded alone, rather than fail with ASHLAR_ERROR_UNKNOWN_SPACE. */
    ASHLAR_EDIT_SKIP_UNKNOWN = 1 << 0,
    /** Let its meshes appear one by one, nearest first and after other edits: for bulk loads. */
    ASHLAR_EDIT_PIECEMEAL = 1 << 1,
    /** Give up saved chunks on purpose, to reset or abandon an area. ashlar_edit_load_box() then
     *  replaces those that are not loaded, and ashlar_edit_unload() forgets that they are saved. */
    ASHLAR_EDIT_IGNORE_SAVED = 1 << 2,
    /** The edit is a client's guess at what its server will do. It shows at once, is never saved,
     *  and is taken back by the next ashlar_edit_apply_delta(). It may change loaded cells,
     *  channels, game bytes and overlays; all else is ASHLAR_ERROR_STATE. Until it is taken back,
     *  so is an ordinary edit that writes to the same chunks or overlays. */
    ASHLAR_EDIT_PREDICTED = 1 << 3
};

enum {
    ASHLAR_MAX_BACKGROUNDS = 16,
    /** The most chunks that a call or a commit may have to handle one by one. The inside of a large
     *  uniform region does not count; its surface does. */
    ASHLAR_MAX_EDIT_CHUNKS = 1 << 22
};

/** For ashlar_edit_begin(). */
typedef struct ashlar_edit_options {
    uint32_t struct_size;
    uint32_t flags;
} ashlar_edit_options;

/** What a commit changed. */
typedef struct ashlar_edit_result {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t version; /**< Of the snapshot in which the edit appears. */
    /** The tight bounds of the cells whose material, channels or overlays differ, loaded and
     *  unloaded ones included; empty if there are none. New game bytes count as their whole chunk,
     *  and a change of backgrounds as all that they cover. */
    ashlar_box changed_cells;
} ashlar_edit_result;

/** Opens an edit, which the world owns. A world has one at a time (else ASHLAR_ERROR_STATE). */
ASHLAR_API ashlar_status ashlar_edit_begin(ashlar_world *world, const ashlar_edit_options *options,
                                           ashlar_edit **out_edit);

/** Publishes the edit and ends it, also on failure. Queries see it at once; meshes follow in
 *  ashlar_world_update(). Palettes are compact from here on. `out_result` may be NULL. */
ASHLAR_API ashlar_status ashlar_edit_commit(ashlar_edit *edit, ashlar_edit_result *out_result,
                                            ashlar_error *error);

/** Ends the edit and changes nothing. Accepts NULL. */
ASHLAR_API void ashlar_edit_cancel(ashlar_edit *edit);

/** Sets one cell. */
ASHLAR_API ashlar_status ashlar_edit_set_cell(ashlar_edit *edit, const int32_t cell[3],
                                              ashlar_material_id material);

/** Sets every cell of a box. */
ASHLAR_API ashlar_status ashlar_edit_fill_box(ashlar_edit *edit, const ashlar_box *cells,
                                              ashlar_material_id material);

/** Sets every cell whose centre is within `radius` of `center`, both in world units. */
ASHLAR_API ashlar_status ashlar_edit_fill_sphere(ashlar_edit *edit, const double center[3],
                                                 double radius, ashlar_material_id material);

/** Sets those cells of a box that hold `from` to `to`. */
ASHLAR_API ashlar_status ashlar_edit_replace(ashlar_edit *edit, const ashlar_box *cells,
                                             ashlar_material_id from, ashlar_material_id to);

/** Copies a dense array into a box. An ASHLAR_UNKNOWN in it leaves that cell alone, loaded or not.
 *
 *  `materials` points at the value for `cells->min`. `strides` counts elements from one cell to the
 *  next along x, y and z, and may be zero or negative. NULL means packed: x fastest, z slowest. */
ASHLAR_API ashlar_status ashlar_edit_write_cells(ashlar_edit *edit, const ashlar_box *cells,
                                                 const ashlar_material_id *materials,
                                                 const int64_t strides[3]);

/** Copies one byte a cell into a channel, laid out as for ashlar_edit_write_cells(). */
ASHLAR_API ashlar_status ashlar_edit_write_channel(ashlar_edit *edit, const ashlar_box *cells,
                                                   ashlar_channel channel, const void *values,
                                                   const int64_t strides[3]);

/** Replaces a chunk's game bytes with a copy of these. A `size` of 0 removes them. */
ASHLAR_API ashlar_status ashlar_edit_set_game_bytes(ashlar_edit *edit, const int32_t chunk[3],
                                                    const void *bytes, size_t size);

/** Loads the unknown ones among `chunks` as all `material`. Known ones keep their cells, and those
 *  that are saved but not loaded stay unknown. */
ASHLAR_API ashlar_status ashlar_edit_load_box(ashlar_edit *edit, const ashlar_box *chunks,
                                              ashlar_material_id material);

/** Loads a copy of `content`, which may come from any world, in place of whatever is at `chunk`. */
ASHLAR_API ashlar_status ashlar_edit_load_chunk(ashlar_edit *edit, const int32_t chunk[3],
                                                const ashlar_chunk *content);

/** Forgets `chunks`. They become unknown, also where a background covers them. Edits to them that
 *  were not saved are discarded, and what is saved stays saved. */
ASHLAR_API ashlar_status ashlar_edit_unload(ashlar_edit *edit, const ashlar_box *chunks);

/** Tells the world that a save of the game's own format holds `chunks`. Those that are not loaded
 *  are then unknown, whatever the backgrounds say, until they are. The store and state records tell
 *  the world by themselves. */
ASHLAR_API ashlar_status ashlar_edit_mark_saved(ashlar_edit *edit, const ashlar_box *chunks);

/** Declares that `chunks` (NULL: everywhere) are all `material` wherever nothing is loaded or
 *  saved. They count as known, can be edited, and cost no memory. Of two backgrounds the later
 * wins, and one that it covers whole is removed. */
ASHLAR_API ashlar_status ashlar_edit_add_background(ashlar_edit *edit, const ashlar_box *chunks,
                                                    ashlar_material_id material);

/** Removes every background. Chunks that were edited inside one stay. */
ASHLAR_API ashlar_status ashlar_edit_clear_backgrounds(ashlar_edit *edit);

#endif
