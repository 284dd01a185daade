/** @file
 *  Chunks and a world's state as bytes, and hashes of content. No file is involved.
 *
 *  A saved world is one record for each chunk, and one state record that names their materials.
 *  Records are versioned and checksummed, and every later release reads them. Equal content may
 *  give different bytes, so compare hashes. store.h keeps such records on disk.
 *
 *  A damaged record is ASHLAR_ERROR_CORRUPT, and one of a newer format ASHLAR_ERROR_UNSUPPORTED. A
 *  state of over 256 MiB, or with more materials than there are ids, is ASHLAR_ERROR_LIMIT. */
#ifndef ASHLAR_CODEC_H
#define ASHLAR_CODEC_H

#include "chunk.h"

/** Working memory, and the match between a world's material ids and those of its saved records.
 *  One thread at a time may use it. It may outlive its world. It draws on the world's allocator but
 *  not on its byte budget, so that a full world can be saved. */
typedef struct ashlar_codec ashlar_codec;

/** For ashlar_codec_create() and ashlar_codec_resume(). */
typedef struct ashlar_codec_options {
    uint32_t struct_size;
    int32_t compression_level; /**< zstd's, from 1 to 19. 0 means 3. */
} ashlar_codec_options;

/** Creates a codec for a new save, or for a peer with the same material ids. Any thread. */
ASHLAR_API ashlar_status ashlar_codec_create(const ashlar_world *world,
                                             const ashlar_codec_options *options,
                                             ashlar_codec **out_codec);

/** Creates a codec for an existing save, whose state record it applies to `world` as one edit.
 *
 *  Define the game's materials first. A saved material becomes the world's of the same name, or
 *  without a name the one of the same id. One that the world lacks is defined as it was saved, at
 *  its old id if that is free. The saved backgrounds replace the world's, and overlays return with
 *  their ids. The saved chunks are unknown until they are loaded, also inside a background. A world
 *  that has had overlays, or has an edit open, is ASHLAR_ERROR_STATE, and one with another cell
 * size or up axis ASHLAR_ERROR_ARGUMENT. Writer only. */
ASHLAR_API ashlar_status ashlar_codec_resume(ashlar_world *world, const void *state,
                                             size_t state_size, const ashlar_codec_options *options,
                                             ashlar_codec **out_codec, ashlar_error *error);

/** Creates another codec for the same save, for use on another thread. Any thread. */
ASHLAR_API ashlar_status ashlar_codec_clone(const ashlar_codec *codec, ashlar_codec **out_codec);

/** Frees the codec, and the record that it lent. Accepts NULL. */
ASHLAR_API void ashlar_codec_destroy(ashlar_codec *codec);

/** Encodes cells, channels and game bytes, and lends the record until the codec next encodes. */
ASHLAR_API ashlar_status ashlar_codec_encode_chunk(ashlar_codec *codec, const ashlar_chunk *chunk,
                                                   const void **out_bytes, size_t *out_size);

/** Makes a chunk for the codec's world, to be released by the caller. */
ASHLAR_API ashlar_status ashlar_codec_decode_chunk(ashlar_codec *codec, const void *bytes,
                                                   size_t size, ashlar_chunk **out_chunk,
                                                   ashlar_error *error);

/** Encodes cell size, up axis, materials, backgrounds and overlays, and lends the record until the
 *  codec next encodes. Encode it after the chunks of a save, and commit it with them, since it also
 *  lists the material ids that this codec and its clones have written, and which chunks are saved.
 *  In a world that streams those are the chunks that were ever edited; in any other, all that
 * differ from the backgrounds. */
ASHLAR_API ashlar_status ashlar_codec_encode_state(ashlar_codec *codec,
                                                   const ashlar_snapshot *snapshot,
                                                   const void **out_bytes, size_t *out_size);

/** Hashes cells, channels and game bytes. Equal content has one hash on every machine and in every
 *  release, however it came about. It guards against accidents, not against forgery. Any thread;
 *  never allocates. */
ASHLAR_API ashlar_status ashlar_chunk_hash(const ashlar_chunk *chunk, uint64_t *out_hash);

/** A set of the parts of a snapshot. */
typedef uint32_t ashlar_hash_parts;
enum {
    /** What each known chunk holds, and where: the same from a background as from a load. */
    ASHLAR_HASH_CHUNKS = 1 << 0,
    ASHLAR_HASH_RULES = 1 << 1,   /**< The material table, the cell size and the up axis. */
    ASHLAR_HASH_OVERLAYS = 1 << 2 /**< In the order of their ids, without the ids themselves. */
};

/** For ashlar_snapshot_hash(). */
typedef struct ashlar_hash_options {
    uint32_t struct_size;
    ashlar_hash_parts parts; /**< 0 is all three. */
    /** Only these chunks, and the overlays that reach into them. NULL is everywhere. */
    const ashlar_box *chunks;
    const void *reserved_pointer;
} ashlar_hash_options;

/** Hashes a snapshot's content, with the promises of ashlar_chunk_hash(). Material ids count, so
 *  renumbering changes it. A uniform region costs as much as one chunk. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_hash(const ashlar_snapshot *snapshot,
                                              const ashlar_hash_options *options,
                                              uint64_t *out_hash);

#endif
