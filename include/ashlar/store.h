/** @file
 *  Saving and loading a world in a folder on disk.
 *
 *  For a single save or load, use ashlar_snapshot_save() and ashlar_world_open(). For incremental
 *  saves, keep a *store* open with ashlar_store_open(), and call ashlar_store_flush() to autosave.
 *  In a streaming world, ashlar_store_serve() also answers the requests to load and save chunks.
 *
 *  Saves are atomic: after a crash, the folder holds all of a save or none of it. A save is durable
 *  once its call has returned. Paths are UTF-8.
 *
 *  A call that reads or writes files may return ASHLAR_ERROR_IO, ASHLAR_ERROR_NOT_FOUND,
 *  ASHLAR_ERROR_DISK_FULL, or the errors of codec.h. Too many game bytes or pack files give
 *  ASHLAR_ERROR_LIMIT. Saving to a read-only store gives ASHLAR_ERROR_STATE, and so does a
 *  writer-only call while an edit is open.
 *
 *  In a build without ASHLAR_STORE, every call here returns ASHLAR_ERROR_UNSUPPORTED. */
#ifndef ASHLAR_STORE_H
#define ASHLAR_STORE_H

#include "chunk.h"
#include "world.h"

/** An open save folder. It belongs to one world, which it may outlive. It uses the world's
 *  allocator but does not count against the byte budget, so that a full world can still be
 *  saved. */
typedef struct ashlar_store ashlar_store;

/** Bits of ashlar_store_options::flags. */
enum {
    /** If there is no saved world, fail with ASHLAR_ERROR_NOT_FOUND instead of starting one. */
    ASHLAR_STORE_MUST_EXIST = 1 << 0,
    /** Change nothing on disk. Implies ASHLAR_STORE_MUST_EXIST. A writer may have the folder open
     *  too, but this store does not see its later saves. */
    ASHLAR_STORE_READ_ONLY = 1 << 1,
    /** Leave damaged chunks unknown, instead of failing with ASHLAR_ERROR_CORRUPT. They stay on
     *  disk until something is saved in their place. */
    ASHLAR_STORE_SKIP_DAMAGED = 1 << 2,
    /** Overwrite: load nothing, and let the first save replace the world in the folder, if any.
     *  While the new world has chunks that are saved but not loaded, the new save would lack them,
     *  so it fails with ASHLAR_ERROR_STATE. */
    ASHLAR_STORE_REPLACE = 1 << 3
};

/** Options for the calls that open or create a save folder. */
typedef struct ashlar_store_options {
    uint32_t struct_size;
    uint32_t flags;
    int32_t compression_level; /**< zstd's compression setting, from 1 to 19. 0 means 3. */
    uint32_t reserved;
} ashlar_store_options;

/** Saves all of `snapshot` to the folder `path` in one call. The folder is created if necessary,
 *  but its parent must exist.
 *
 *  Returns ASHLAR_ERROR_STATE if the folder already holds a world, unless you pass
 *  ASHLAR_STORE_REPLACE. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_save(const ashlar_snapshot *snapshot, const char *path,
                                              const ashlar_store_options *options,
                                              ashlar_error *error);

/** Loads a saved world: creates a world, and opens the save in it as ashlar_store_open() does.
 *
 *  The saved cell size and up axis override those in `world_options`. If `out_store` is NULL, the
 *  folder is only read, and the world cannot be a streaming one. This call never starts a new save:
 *  it returns ASHLAR_ERROR_NOT_FOUND if there is none. Any thread. */
ASHLAR_API ashlar_status ashlar_world_open(const char *path,
                                           const ashlar_world_options *world_options,
                                           const ashlar_store_options *options,
                                           ashlar_world **out_world, ashlar_store **out_store,
                                           ashlar_error *error);

/** Opens or creates the store at `path`, and loads its content into `world` as one edit.
 *
 *  Materials, backgrounds and overlays are loaded as in ashlar_codec_resume(), so define the game's
 *  materials first. A streaming world gets its chunks as it requests them; any other world gets
 *  them all now.
 *
 *  Returns ASHLAR_ERROR_STATE if the folder holds a saved world and `world` already has chunks, or
 *  if it holds none and `world` has chunks that are saved elsewhere but not loaded. Returns
 *  ASHLAR_ERROR_BUSY if another writer has the folder open, or `world` streams and has another
 *  store open for writing, and ASHLAR_ERROR_UNSUPPORTED for a newer format. Writer only. */
ASHLAR_API ashlar_status ashlar_store_open(ashlar_world *world, const char *path,
                                           const ashlar_store_options *options,
                                           ashlar_store **out_store, ashlar_error *error);

/** Closes the store without saving, so call ashlar_store_flush() first. No other call on the store
 *  may be running. Accepts NULL. */
ASHLAR_API void ashlar_store_close(ashlar_store *store);

/** Options for ashlar_store_save() and ashlar_store_flush(). */
typedef struct ashlar_save_options {
    uint32_t struct_size;
    uint32_t game_byte_count; /**< ASHLAR_MAX_GAME_BYTES at most. */
    /** User data, such as the seed and the players, to save atomically with the world. NULL keeps
     *  the bytes that were saved last. */
    const void *game_bytes;
    const void *reserved_pointer;
} ashlar_save_options;

/** Saves a snapshot incrementally, for example on a background thread. It writes what the store
 *  does not have yet, as one atomic commit. Chunks that are unknown in `snapshot` stay as they were
 *  saved.
 *
 *  The snapshot must be of the store's world. It must not be older than the last snapshot that was
 *  saved, or than the opening of the store (else ASHLAR_ERROR_STATE). After a failure, the folder
 *  holds either the previous save or this one, and you may retry. In a streaming world, call
 *  ashlar_world_confirm_saved() afterwards.
 *
 *  Any thread, even while chunks are being loaded. Returns ASHLAR_ERROR_BUSY if another save is
 *  running. */
ASHLAR_API ashlar_status ashlar_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                           const ashlar_save_options *options, ashlar_error *error);

/** Saves the world's current state: for an autosave, or before quitting.
 *
 *  In a streaming world, it writes only the edited chunks, and confirms them as saved. Writer only,
 *  and not while an edit is open. */
ASHLAR_API ashlar_status ashlar_store_flush(ashlar_store *store, ashlar_world *world,
                                            const ashlar_save_options *options,
                                            ashlar_error *error);

/** Reads one chunk as it was last saved, or NULL if it was never saved. The caller releases it.
 *
 *  Returns ASHLAR_ERROR_CORRUPT if the chunk is damaged. Any thread, even during other loads and a
 *  save. */
ASHLAR_API ashlar_status ashlar_store_load_chunk(ashlar_store *store, const int32_t chunk[3],
                                                 ashlar_chunk **out_chunk, ashlar_error *error);

/** Bits of ashlar_serve_options::flags. */
enum {
    /** For a loading screen: keep calling ashlar_world_stream() and answering its requests, until
     *  there are no more or something fails. Every wanted chunk is then loaded, as far as memory
     *  allows. */
    ASHLAR_SERVE_UNTIL_LOADED = 1 << 0
};

/** Options for ashlar_store_serve(). */
typedef struct ashlar_serve_options {
    uint32_t struct_size;
    uint32_t max_loads; /**< The most loads to answer in this call. 0 means all that can start. */
    /** A time budget: start no request after this long, but always answer at least one. 0 means no
     *  limit. Requires ashlar_world_options::clock. */
    double max_seconds;
    uint32_t flags;
    uint32_t reserved;
    /** The terrain generator, called for chunks that the store does not hold. Create the chunk with
     *  ashlar_chunk_create(); the store takes over the reference. If it leaves `*out_chunk` NULL,
     *  or if there is no generator, the chunk is air. */
    ashlar_status (*generate)(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk);
    void *user;                      /**< Passed to `generate` and `count_air`. */
    const ashlar_save_options *save; /**< The options for any save that is needed. May be NULL. */
    const void *reserved_pointer;
    /** For a tall world with light: how many chunks `generate` leaves as air, from `chunk` straight
     *  up. It is asked first, and answers as with ashlar_world_complete_with_air() unless
     *  it returns 0. May be NULL. */
    uint32_t (*count_air)(void *user, const ashlar_world *world, const int32_t chunk[3]);
    const void *reserved_pointer_2;
} ashlar_serve_options;

/** Answers a streaming world's load and save requests from the store. Call it after
 *  ashlar_world_stream().
 *
 *  A save request is answered with ashlar_store_flush(), so the folder never holds half of an edit.
 *  If a request fails, it is retried later, the others are still answered, and the call returns the
 *  first failure. `out_answered` gets the number that succeeded, and may be NULL.
 *
 *  Returns ASHLAR_ERROR_STATE if the world does not stream. Writer only. */
ASHLAR_API ashlar_status ashlar_store_serve(ashlar_store *store, ashlar_world *world,
                                            const ashlar_serve_options *options,
                                            uint32_t *out_answered, ashlar_error *error);

/** Copies out the game bytes (user data) of the last save.
 *
 *  `out_size` gets their size. If that exceeds `capacity`, nothing is copied and the call returns
 *  ASHLAR_ERROR_LIMIT. Any thread. */
ASHLAR_API ashlar_status ashlar_store_read_game_bytes(const ashlar_store *store, void *out_bytes,
                                                      size_t capacity, size_t *out_size);

/** A store's size, and the damage that was found in it. */
typedef struct ashlar_store_info {
    uint32_t struct_size;
    uint32_t pack_count; /**< The number of pack files, which hold the chunks. Each stays open. */
    uint64_t save_count; /**< The total of saves that changed anything. 0 for a new world. */
    uint64_t pack_bytes; /**< The size of the pack files. */
    uint64_t dead_bytes; /**< The part of `pack_bytes` that is obsolete, and not yet reclaimed. */
    uint64_t written_bytes;  /**< Bytes written since the store was opened, including manifests. */
    uint32_t lost_packs;     /**< Whole pack files that ASHLAR_STORE_SKIP_DAMAGED skipped. */
    uint32_t damaged_chunks; /**< Single chunks that it skipped while the store was opened. */
} ashlar_store_info;

/** Gets a store's size and damage counts. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_store_get_info(const ashlar_store *store,
                                               ashlar_store_info *out_info);

#endif
