/** @file
 *  Chunks: immutable blocks of 16^3 cells, with optional channels.
 *
 *  Arrays of a chunk's cells are ordered x + 16 * y + 256 * z. */
#ifndef ASHLAR_CHUNK_H
#define ASHLAR_CHUNK_H

#include "material.h"

/** A counted reference to a chunk's content, which has no position. */
typedef struct ashlar_chunk ashlar_chunk;

/** One optional byte a cell. It reads as 0 where it was never written, and then costs nothing. */
typedef uint32_t ashlar_channel;
enum {
    ASHLAR_CHANNEL_LIGHT = 0,  /**< uint8_t, computed by the game. */
    ASHLAR_CHANNEL_DENSITY = 1 /**< int8_t: positive inside the surface, negative outside. */
};

enum { ASHLAR_MAX_GAME_BYTES = 1 << 24 /**< For each chunk. */ };

/** How a chunk's cells are stored: always the smallest of these. */
typedef uint32_t ashlar_chunk_form;
enum {
    ASHLAR_CHUNK_UNKNOWN = 0, /**< Not loaded. */
    ASHLAR_CHUNK_UNIFORM = 1, /**< One material, no payload. */
    ASHLAR_CHUNK_PALETTE = 2, /**< ceil(log2 n) bits a cell for n materials. */
    ASHLAR_CHUNK_RAW = 3      /**< 16 bits a cell. */
};

/** What a new chunk holds. Everything is copied, and every pointer may be NULL. */
typedef struct ashlar_chunk_content {
    uint32_t struct_size;
    uint32_t game_byte_count;
    const ashlar_material_id *cells; /**< ASHLAR_CHUNK_CELLS ids. NULL is all air. */
    const uint8_t *light;            /**< ASHLAR_CHUNK_CELLS values. */
    const int8_t *density;           /**< ASHLAR_CHUNK_CELLS values. */
    const void *game_bytes;
} ashlar_chunk_content;

/** How a chunk is stored. */
typedef struct ashlar_chunk_info {
    uint32_t struct_size;
    ashlar_chunk_form form;
    /** Differs whenever the content does, within one world. 0 for an unknown chunk. */
    uint64_t version;
    uint32_t material_count; /**< Distinct materials, air included. */
    uint32_t payload_bytes;  /**< 512 for each bit a cell. */
    uint32_t channels;       /**< Bit n is set if ::ashlar_channel n holds anything but zeros. */
    ashlar_material_id material; /**< That of a uniform chunk; else ASHLAR_UNKNOWN. */
    uint16_t reserved;
} ashlar_chunk_info;

/** Encodes a chunk with `world`'s allocator, to be loaded later. More game bytes than
 *  ASHLAR_MAX_GAME_BYTES are ASHLAR_ERROR_LIMIT. Any thread. */
ASHLAR_API ashlar_status ashlar_chunk_create(const ashlar_world *world,
                                             const ashlar_chunk_content *content,
                                             ashlar_chunk **out_chunk);

/** Adds a reference. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_chunk_retain(const ashlar_chunk *chunk);

/** Drops a reference. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_chunk_release(const ashlar_chunk *chunk);

/** Gives a reference to the content at `chunk`, for the caller to release, or NULL if it is
 *  unknown. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_take_chunk(const ashlar_snapshot *snapshot,
                                                    const int32_t chunk[3],
                                                    ashlar_chunk **out_chunk);

/** Describes how `chunk` is stored. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_get_chunk_info(const ashlar_snapshot *snapshot,
                                                        const int32_t chunk[3],
                                                        ashlar_chunk_info *out_info);

/** Lends a chunk's game bytes for as long as the snapshot lives; NULL and 0 if it has none. An
 *  unknown chunk is ASHLAR_ERROR_UNKNOWN_SPACE. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_game_bytes(const ashlar_snapshot *snapshot,
                                                        const int32_t chunk[3],
                                                        const void **out_bytes, size_t *out_size);

#endif
