/** @file
 *  Chunks: immutable blocks of 16^3 cells, the unit of loading, saving and streaming.
 *
 *  Create one from generated cells with ashlar_chunk_create(), and put it in a world with
 *  ashlar_edit_load_chunk() or ashlar_world_complete_request(). ashlar_snapshot_take_chunk() gets
 *  one back out. Besides materials, a chunk may hold *channels* (one extra byte for each cell) and
 *  *game bytes* (user data that Ashlar stores and does not interpret).
 *
 *  In an array of a chunk's cells, cell (x, y, z) has index x + 16 * y + 256 * z. */
#ifndef ASHLAR_CHUNK_H
#define ASHLAR_CHUNK_H

#include "material.h"

/** The content of a chunk. It is reference-counted, and has no position. */
typedef struct ashlar_chunk ashlar_chunk;

/** An optional extra byte for each cell. Where a channel was never written, it reads as 0 and takes
 *  no memory. */
typedef uint32_t ashlar_channel;
enum {
    ASHLAR_CHANNEL_LIGHT = 0,  /**< uint8_t, computed by the game. */
    ASHLAR_CHANNEL_DENSITY = 1 /**< int8_t: positive inside the surface, negative outside. */
};

enum {
    ASHLAR_MAX_GAME_BYTES = 1 << 24 /**< The most user data that one chunk can hold. */
};

/** How a chunk's cells are compressed in memory. The smallest form is always chosen. */
typedef uint32_t ashlar_chunk_form;
enum {
    ASHLAR_CHUNK_UNKNOWN = 0, /**< Not loaded. */
    ASHLAR_CHUNK_UNIFORM = 1, /**< All one material, with no data for each cell. */
    ASHLAR_CHUNK_PALETTE = 2, /**< ceil(log2 n) bits a cell for n materials. */
    ASHLAR_CHUNK_RAW = 3      /**< 16 bits a cell. */
};

/** The data for ashlar_chunk_create(). Everything is copied, and any pointer may be NULL. */
typedef struct ashlar_chunk_content {
    uint32_t struct_size;
    uint32_t game_byte_count;
    const ashlar_material_id *cells; /**< ASHLAR_CHUNK_CELLS ids. NULL is all air. */
    const uint8_t *light;            /**< ASHLAR_CHUNK_CELLS values. */
    const int8_t *density;           /**< ASHLAR_CHUNK_CELLS values. */
    const void *game_bytes;
} ashlar_chunk_content;

/** The version and the storage of one chunk. */
typedef struct ashlar_chunk_info {
    uint32_t struct_size;
    ashlar_chunk_form form;
    /** Changes whenever the content does. Comparable only within one world. 0 if unknown. */
    uint64_t version;
    uint32_t material_count; /**< Distinct materials, air included. */
    uint32_t payload_bytes;  /**< The size of the cell data: 512 bytes for each bit a cell. */
    uint32_t channels;       /**< Bit n is set if ::ashlar_channel n holds anything but zeros. */
    ashlar_material_id material; /**< The material of a uniform chunk; otherwise ASHLAR_UNKNOWN. */
    uint16_t reserved;
} ashlar_chunk_info;

/** Creates a chunk from arrays of cells, ready to be loaded into a world. It uses `world`'s
 *  allocator.
 *
 *  Returns ASHLAR_ERROR_LIMIT for more than ASHLAR_MAX_GAME_BYTES game bytes. Any thread. */
ASHLAR_API ashlar_status ashlar_chunk_create(const ashlar_world *world,
                                             const ashlar_chunk_content *content,
                                             ashlar_chunk **out_chunk);

/** Adds a reference. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_chunk_retain(const ashlar_chunk *chunk);

/** Drops a reference. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_chunk_release(const ashlar_chunk *chunk);

/** Copies the materials in a box of a chunk into a dense array, as ashlar_snapshot_read_cells()
 *  does. `cells` is in the chunk's own coordinates, from 0 to 15, or NULL for the whole chunk. Any
 *  thread; never allocates. */
ASHLAR_API ashlar_status ashlar_chunk_read_cells(const ashlar_chunk *chunk, const ashlar_box *cells,
                                                 ashlar_material_id *out_materials,
                                                 const int64_t strides[3]);

/** As ashlar_chunk_read_cells(), for a channel, with one byte for each cell. */
ASHLAR_API ashlar_status ashlar_chunk_read_channel(const ashlar_chunk *chunk,
                                                   const ashlar_box *cells, ashlar_channel channel,
                                                   void *out_values, const int64_t strides[3]);

/** Lists a chunk's palette: each material that its cells hold, air included, in ascending order.
 *
 *  `out_count` gets their number, which is at most ASHLAR_CHUNK_CELLS. If that exceeds `capacity`,
 *  the first `capacity` are written and the call returns ASHLAR_ERROR_LIMIT. Any thread; never
 *  allocates. */
ASHLAR_API ashlar_status ashlar_chunk_list_materials(const ashlar_chunk *chunk,
                                                     ashlar_material_id *out_materials,
                                                     size_t capacity, size_t *out_count);

/** Gets a chunk's game bytes (user data), or NULL and 0 if it has none. They are valid for as long
 *  as the chunk lives. Any thread. */
ASHLAR_API ashlar_status ashlar_chunk_get_game_bytes(const ashlar_chunk *chunk,
                                                     const void **out_bytes, size_t *out_size);

/** Gets a reference to the content at position `chunk`, or NULL if that chunk is unknown. Like
 *  every read of a snapshot, it includes predicted edits. The caller releases it. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_take_chunk(const ashlar_snapshot *snapshot,
                                                    const int32_t chunk[3],
                                                    ashlar_chunk **out_chunk);

/** Gets the version and the storage form of `chunk`. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_get_chunk_info(const ashlar_snapshot *snapshot,
                                                        const int32_t chunk[3],
                                                        ashlar_chunk_info *out_info);

/** Gets a chunk's game bytes (user data), or NULL and 0 if it has none. They are valid for as long
 *  as the snapshot lives.
 *
 *  Returns ASHLAR_ERROR_UNKNOWN_SPACE if the chunk is unknown. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_game_bytes(const ashlar_snapshot *snapshot,
                                                        const int32_t chunk[3],
                                                        const void **out_bytes, size_t *out_size);

#endif
