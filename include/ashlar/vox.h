/** @file
 *  Importing MagicaVoxel (.vox) scenes from memory.
 *
 *  Parse the file with ashlar_vox_create(), and then place it in a world, as often as you like,
 *  with ashlar_edit_import_vox(). The other calls tell its bounds and colours beforehand.
 *
 *  The scene is what the editor shows at the first frame: every instance that is not hidden, placed
 *  by the scene graph. One voxel becomes one cell. */
#ifndef ASHLAR_VOX_H
#define ASHLAR_VOX_H

#include "edit.h"

/** A parsed and validated scene. It is immutable, and belongs to no world. */
typedef struct ashlar_vox ashlar_vox;

enum { ASHLAR_VOX_COLORS = 256 /**< Colour indices run from 1 to 255; 0 is an empty cell. */ };

/** The limits on a file. Exceeding one gives ASHLAR_ERROR_LIMIT. */
enum {
    ASHLAR_MAX_VOX_BYTES = 1 << 30,
    ASHLAR_MAX_VOX_MODEL_SIZE = 256, /**< Cells along a side. */
    ASHLAR_MAX_VOX_MODELS = 1 << 18,
    ASHLAR_MAX_VOX_NODES = 1 << 20,  /**< Node ids lie below this. */
    ASHLAR_MAX_VOX_LAYERS = 1 << 16, /**< Layer ids lie below this. */
    ASHLAR_MAX_VOX_DEPTH = 1 << 10,  /**< Nodes from the root to a leaf. */
    /** Nodes in the scene graph, counting a shared node once for each path to it. */
    ASHLAR_MAX_VOX_PLACED_NODES = 1 << 21,
    /** Voxels, summed over the visible instances. */
    ASHLAR_MAX_VOX_PLACED_VOXELS = 1 << 28,
    /** The bounds of each visible instance, rounded up to whole chunks and summed. */
    ASHLAR_MAX_VOX_PLACED_CHUNKS = 1 << 22
};

/** Options for ashlar_vox_create(). */
typedef struct ashlar_vox_options {
    uint32_t struct_size;
    uint32_t reserved;
    /** The most memory to use, including during parsing. 0 means no limit. */
    uint64_t byte_budget;
    const ashlar_allocator *allocator; /**< Copied. NULL means malloc. */
    const void *reserved_pointer;
} ashlar_vox_options;

/** Parses a whole .vox file. `bytes` is not needed afterwards.
 *
 *  Returns ASHLAR_ERROR_UNSUPPORTED for another format, and ASHLAR_ERROR_CORRUPT for a truncated or
 *  inconsistent file. A file with nothing to show is valid. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_create(const void *bytes, size_t size,
                                           const ashlar_vox_options *options, ashlar_vox **out_vox,
                                           ashlar_error *error);

/** Frees the scene. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_vox_destroy(ashlar_vox *vox);

/** Gets the tight AABB of the cells that an import would set, with no offset, in a world with this
 *  up axis. It is empty if the scene is empty. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_get_bounds(const ashlar_vox *vox, ashlar_up up,
                                               ashlar_box *out_cells);

/** Finds which palette colours the scene uses. Sets `out_used[c]` to 1 if a visible instance has a
 *  voxel of colour c, and otherwise to 0. Any thread. */
ASHLAR_API ashlar_status ashlar_vox_get_used_colors(const ashlar_vox *vox,
                                                    uint8_t out_used[ASHLAR_VOX_COLORS]);

/** Gets a material for palette colour 1 to 255: a cube named "vox.1" to "vox.255".
 *
 *  Glass gets ASHLAR_PASS_TRANSLUCENT, with its opacity as alpha. All other colours have alpha 255.
 *  Any thread. */
ASHLAR_API ashlar_status ashlar_vox_get_material(const ashlar_vox *vox, uint32_t color,
                                                 ashlar_material *out_material);

/** Bits of ashlar_vox_import_options::flags. */
enum {
    ASHLAR_VOX_IMPORT_OPAQUE = 1 << 0 /**< Define glass as opaque, like every other colour. */
};

/** Options for ashlar_edit_import_vox(). */
typedef struct ashlar_vox_import_options {
    uint32_t struct_size;
    uint32_t flags;
    int32_t offset[3]; /**< Added to every cell, along the world's axes. */
    /** The material id for colour 1; colour c becomes `first_material + c - 1`. 0 means 1, and the
     *  maximum is ASHLAR_LAST_MATERIAL - 254.
     *
     *  The import defines the materials that it uses, as ashlar_vox_get_material() describes them.
     *  But it names each "vox." followed by its material id, so that scenes with separate ids never
     *  share a name. */
    ashlar_material_id first_material;
    uint16_t reserved;
    /** Your own mapping from colours to materials, or NULL. It has ASHLAR_VOX_COLORS entries:
     *  colour c becomes `materials[c]`, and the import defines no materials. ASHLAR_AIR carves, and
     *  ASHLAR_UNKNOWN skips the colour. It cannot be combined with `first_material` or
     *  ASHLAR_VOX_IMPORT_OPAQUE. */
    const ashlar_material_id *materials;
} ashlar_vox_import_options;

/** Places a scene in the world. It sets the cells that the scene's voxels occupy, and leaves all
 *  others alone.
 *
 *  The files are Z-up. For a Y-up world the scene is rotated, never mirrored: cell (x, y, z)
 *  becomes (x, z, -1 - y). As in any edit, the cells must be known. `options` may be NULL. Writer
 *  only. */
ASHLAR_API ashlar_status ashlar_edit_import_vox(ashlar_edit *edit, const ashlar_vox *vox,
                                                const ashlar_vox_import_options *options);

#endif
