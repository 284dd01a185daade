/** @file
 *  Importing MagicaVoxel (.vox) scenes from memory.
 *
 *  A scene is what the editor shows at the first frame: every instance that is not hidden, where
 *  the scene graph puts it. One voxel becomes one cell. */
#ifndef ASHLAR_VOX_H
#define ASHLAR_VOX_H

#include "edit.h"

/** A scene that has been read and checked. It never changes, and belongs to no world. */
typedef struct ashlar_vox ashlar_vox;

enum { ASHLAR_VOX_COLORS = 256 /**< Colour indices run from 1 to 255; 0 is an empty cell. */ };

/** A file that exceeds one of these is ASHLAR_ERROR_LIMIT. */
enum {
    ASHLAR_MAX_VOX_BYTES = 1 << 30,
    ASHLAR_MAX_VOX_MODEL_SIZE = 256, /**< Cells along a side. */
    ASHLAR_MAX_VOX_MODELS = 1 << 18,
    ASHLAR_MAX_VOX_NODES = 1 << 20,  /**< Node ids lie below this. */
    ASHLAR_MAX_VOX_LAYERS = 1 << 16, /**< Layer ids lie below this. */
    ASHLAR_MAX_VOX_DEPTH = 1 << 10,  /**< Nodes from the root to a leaf. */
    /** Nodes in the graph, with a shared one counted once for each way to reach it. */
    ASHLAR_MAX_VOX_PLACED_NODES = 1 << 21,
    /** Voxels, summed over the visible instances. */
    ASHLAR_MAX_VOX_PLACED_VOXELS = 1 << 28,
    /** The bounds of each visible instance, rounded up to whole chunks and summed. */
    ASHLAR_MAX_VOX_PLACED_CHUNKS = 1 << 22
};

/** For ashlar_vox_create(). */
typedef struct ashlar_vox_options {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t byte_budget;              /**< The most to hold, also while reading. 0: no limit. */
    const ashlar_allocator *allocator; /**< Copied. NULL is malloc. */
    const void *reserved_pointer;
} ashlar_vox_options;

/** Reads a whole file. `bytes` are not needed afterwards.
 *
 *  Another format is ASHLAR_ERROR_UNSUPPORTED, and a truncated or contradictory file is
 *  ASHLAR_ERROR_CORRUPT. A file with nothing to show is valid. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_create(const void *bytes, size_t size,
                                           const ashlar_vox_options *options, ashlar_vox **out_vox,
                                           ashlar_error *error);

/** Frees the scene. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_vox_destroy(ashlar_vox *vox);

/** Gives the tight bounds of the cells that an import with no offset would set in a world with
 *  this up axis. They are empty if the scene is. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_get_bounds(const ashlar_vox *vox, ashlar_up up,
                                               ashlar_box *out_cells);

/** Sets `out_used[c]` to 1 if a visible instance has a voxel of colour c, else to 0. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_get_used_colors(const ashlar_vox *vox,
                                                    uint8_t out_used[ASHLAR_VOX_COLORS]);

/** Describes colour 1 to 255 as a cube named "vox.1" to "vox.255". Glass is
 *  ASHLAR_PASS_TRANSLUCENT, with its opacity as alpha; all else has alpha 255. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_get_material(const ashlar_vox *vox, uint32_t color,
                                                 ashlar_material *out_material);

/** Bits of ashlar_vox_import_options::flags. */
enum {
    ASHLAR_VOX_IMPORT_OPAQUE = 1 << 0 /**< Define glass as opaque, like every other colour. */
};

/** For ashlar_edit_import_vox(). */
typedef struct ashlar_vox_import_options {
    uint32_t struct_size;
    uint32_t flags;
    int32_t offset[3]; /**< Added to every cell, along the world's axes. */
    /** Colour c becomes material `first_material + c - 1`. The import defines those that it uses as
     *  ashlar_vox_get_material() does, but named "vox." and their id, so that scenes with separate
     *  ids never share a name. 0 means 1; at most ASHLAR_LAST_MATERIAL - 254. */
    ashlar_material_id first_material;
    uint16_t reserved;
    /** NULL, or ASHLAR_VOX_COLORS ids: colour c becomes `materials[c]`, and nothing is defined.
     *  ASHLAR_AIR carves, and ASHLAR_UNKNOWN leaves the colour out. `first_material` and
     *  ASHLAR_VOX_IMPORT_OPAQUE cannot be combined with it. */
    const ashlar_material_id *materials;
} ashlar_vox_import_options;

/** Sets the cells that the scene's voxels occupy, and leaves all others alone.
 *
 *  Files are Z up. For a Y-up world the scene is turned, never mirrored: cell (x, y, z) becomes
 *  (x, z, -1 - y). As in any edit, the cells must be known. `options` may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_import_vox(ashlar_edit *edit, const ashlar_vox *vox,
                                                const ashlar_vox_import_options *options);

#endif
