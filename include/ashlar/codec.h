/** @file
 *  Serialization to memory, for a game's own save format or database, and hashes of content. To
 *  save to a folder on disk instead, see store.h.
 *
 *  A saved world is one record for each chunk, plus one *state record* with the material table and
 *  the world's other settings. To save, encode the chunks and then the state. To load, pass the
 *  state record to ashlar_codec_resume(), and decode the chunks with the codec that it creates.
 *
 *  Records are versioned and checksummed, and every later release can read them. Equal content may
 *  encode to different bytes, so compare hashes and not records.
 *
 *  A damaged record gives ASHLAR_ERROR_CORRUPT, and one in a newer format ASHLAR_ERROR_UNSUPPORTED.
 *  A state of over 256 MiB, or with more materials than there are ids, gives ASHLAR_ERROR_LIMIT. */
#ifndef ASHLAR_CODEC_H
#define ASHLAR_CODEC_H

#include "chunk.h"

/** An encoder and decoder for one save. It holds working memory, and the mapping between the
 *  world's material ids and those in the records.
 *
 *  Only one thread at a time may use it. It may outlive its world. It uses the world's allocator
 *  but does not count against the byte budget, so that a full world can still be saved. */
typedef struct ashlar_codec ashlar_codec;

/** Options for ashlar_codec_create() and ashlar_codec_resume(). */
typedef struct ashlar_codec_options {
    uint32_t struct_size;
    int32_t compression_level; /**< zstd's compression setting, from 1 to 19. 0 means 3. */
} ashlar_codec_options;

/** Creates a codec for a new save, or for a network peer that uses the same material ids. Any
 *  thread. */
ASHLAR_API ashlar_status ashlar_codec_create(const ashlar_world *world,
                                             const ashlar_codec_options *options,
                                             ashlar_codec **out_codec);

/** Creates a codec for an existing save, and applies the save's state record to `world` as one
 *  edit.
 *
 *  Define the game's materials first. Each saved material is mapped to the world's material with
 *  the same name or, if it has no name, with the same id. If the world has no such material, it is
 *  defined as it was saved, at its old id if that is free.
 *
 *  The saved backgrounds replace the world's, and overlays return with their old ids. Saved chunks
 *  are unknown until you load them, even inside a background.
 *
 *  Returns ASHLAR_ERROR_STATE if the world has ever had overlays or has an edit open, and
 *  ASHLAR_ERROR_ARGUMENT if its cell size or up axis differs from the save's. Writer only. */
ASHLAR_API ashlar_status ashlar_codec_resume(ashlar_world *world, const void *state,
                                             size_t state_size, const ashlar_codec_options *options,
                                             ashlar_codec **out_codec, ashlar_error *error);

/** Creates another codec for the same save, for use on another thread. Any thread. */
ASHLAR_API ashlar_status ashlar_codec_clone(const ashlar_codec *codec, ashlar_codec **out_codec);

/** Frees the codec, and the last record that it encoded. Accepts NULL. */
ASHLAR_API void ashlar_codec_destroy(ashlar_codec *codec);

/** Serializes a chunk's cells, channels and game bytes. The codec owns the record, which is valid
 *  until the codec next encodes. */
ASHLAR_API ashlar_status ashlar_codec_encode_chunk(ashlar_codec *codec, const ashlar_chunk *chunk,
                                                   const void **out_bytes, size_t *out_size);

/** Deserializes a chunk for the codec's world. The caller releases it. */
ASHLAR_API ashlar_status ashlar_codec_decode_chunk(ashlar_codec *codec, const void *bytes,
                                                   size_t size, ashlar_chunk **out_chunk,
                                                   ashlar_error *error);

/** Serializes the state record: cell size, up axis, materials, backgrounds and overlays. The codec
 *  owns the record, which is valid until the codec next encodes.
 *
 *  Encode it after the chunks of a save, and write it in the same transaction. That is because it
 *  also lists the material ids that this codec and its clones have written, and which chunks are
 *  saved. In a streaming world, it lists every chunk that was ever edited as saved. In any other
 *  world, it lists every chunk that differs from the backgrounds. */
ASHLAR_API ashlar_status ashlar_codec_encode_state(ashlar_codec *codec,
                                                   const ashlar_snapshot *snapshot,
                                                   const void **out_bytes, size_t *out_size);

/** Hashes a chunk's cells, channels and game bytes.
 *
 *  The hash is deterministic: equal content has the same hash on every machine and in every
 *  release, whatever edits produced it. It is not cryptographic, so it detects accidents but not
 *  forgery. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_chunk_hash(const ashlar_chunk *chunk, uint64_t *out_hash);

/** A bit mask of the parts of a snapshot to hash. */
typedef uint32_t ashlar_hash_parts;
enum {
    /** The content and position of each known chunk, whether loaded or part of a background. */
    ASHLAR_HASH_CHUNKS = 1 << 0,
    ASHLAR_HASH_RULES = 1 << 1, /**< The material table, the cell size and the up axis. */
    /** The overlays, in order of id. The ids themselves are not hashed. */
    ASHLAR_HASH_OVERLAYS = 1 << 2
};

/** A bit mask of the content of chunks to leave out of a delta or a hash. */
typedef uint32_t ashlar_omit_flags;
enum {
    ASHLAR_OMIT_LIGHT = 1 << 0,     /**< The channel ASHLAR_CHANNEL_LIGHT. */
    ASHLAR_OMIT_DENSITY = 1 << 1,   /**< The channel ASHLAR_CHANNEL_DENSITY. */
    ASHLAR_OMIT_GAME_BYTES = 1 << 2 /**< Each chunk's game bytes. */
};

/** Options for ashlar_snapshot_hash(). */
typedef struct ashlar_hash_options {
    uint32_t struct_size;
    ashlar_hash_parts parts; /**< 0 means all three. */
    /** Hash only these chunks, and the overlays that reach into them. NULL means everywhere. */
    const ashlar_box *chunks;
    const void *reserved_pointer;
    ashlar_omit_flags omit; /**< Hash as if no chunk had this content. */
    uint32_t reserved;
} ashlar_hash_options;

/** Hashes a snapshot's content, for example to detect a desync between two machines.
 *
 *  It has the same guarantees as ashlar_chunk_hash(). Material ids are hashed, so renumbering the
 *  materials changes the result. A uniform region takes as long as one chunk. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_hash(const ashlar_snapshot *snapshot,
                                              const ashlar_hash_options *options,
                                              uint64_t *out_hash);

#endif
