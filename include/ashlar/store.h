/** @file
 *  A world in a folder on disk. A save is whole or absent after any crash, and durable once its
 *  call has returned. Paths are UTF-8.
 *
 *  A call that reads or writes files may return ASHLAR_ERROR_IO, ASHLAR_ERROR_NOT_FOUND,
 *  ASHLAR_ERROR_DISK_FULL, and the errors of codec.h. Too many game bytes or packs are
 *  ASHLAR_ERROR_LIMIT. A save to a store that is read-only is ASHLAR_ERROR_STATE, as is a
 *  writer's call while an edit is open.
 *
 *  In a build without ASHLAR_STORE, everything here returns ASHLAR_ERROR_UNSUPPORTED. */
#ifndef ASHLAR_STORE_H
#define ASHLAR_STORE_H

#include "chunk.h"
#include "world.h"

/** An open folder, tied to one world, which it may outlive. It draws on the world's allocator but
 *  not on its byte budget, so that a full world can be saved. */
typedef struct ashlar_store ashlar_store;

/** Bits of ashlar_store_options::flags. */
enum {
    /** Without a saved world, fail with ASHLAR_ERROR_NOT_FOUND rather than start one. */
    ASHLAR_STORE_MUST_EXIST = 1 << 0,
    /** The same, and change nothing on disk. A writer may be at work: its later saves do not
     *  show. */
    ASHLAR_STORE_READ_ONLY = 1 << 1,
    /** Leave damaged chunks unknown, rather than fail with ASHLAR_ERROR_CORRUPT. They stay on disk
     *  until something is saved in their place. */
    ASHLAR_STORE_SKIP_DAMAGED = 1 << 2,
    /** Load nothing. The first save replaces the world that is in the folder. While the new world
     *  has saved chunks that are not loaded, that would lose them, and is ASHLAR_ERROR_STATE. */
    ASHLAR_STORE_REPLACE = 1 << 3
};

/** For the calls that open or create a folder. */
typedef struct ashlar_store_options {
    uint32_t struct_size;
    uint32_t flags;
    int32_t compression_level; /**< zstd's, from 1 to 19. 0 means 3. */
    uint32_t reserved;
} ashlar_store_options;

/** Writes all of `snapshot` to the folder `path`, which is created if its parent exists. If it
 *  holds a world already, this is ASHLAR_ERROR_STATE without ASHLAR_STORE_REPLACE. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_save(const ashlar_snapshot *snapshot, const char *path,
                                              const ashlar_store_options *options,
                                              ashlar_error *error);

/** Creates a world with the saved cell size and up axis, whatever `world_options` say, and opens
 *  the save in it as ashlar_store_open() does. With a NULL `out_store` the folder is only read, and
 *  the world cannot be one that streams. It never starts a new save: with none there, it is
 *  ASHLAR_ERROR_NOT_FOUND. Any thread. */
ASHLAR_API ashlar_status ashlar_world_open(const char *path,
                                           const ashlar_world_options *world_options,
                                           const ashlar_store_options *options,
                                           ashlar_world **out_world, ashlar_store **out_store,
                                           ashlar_error *error);

/** Opens or creates the store at `path`, and loads what it holds into `world` as one edit.
 *
 *  Materials, backgrounds and overlays arrive as in ashlar_codec_resume(), so define the game's
 *  materials first. A world that streams gets its chunks when it asks, and any other all at once.
 *  To take a saved world, `world` must hold no chunks (else ASHLAR_ERROR_STATE). A second writer
 *  gets ASHLAR_ERROR_BUSY, and a newer format ASHLAR_ERROR_UNSUPPORTED. Writer only. */
ASHLAR_API ashlar_status ashlar_store_open(ashlar_world *world, const char *path,
                                           const ashlar_store_options *options,
                                           ashlar_store **out_store, ashlar_error *error);

/** Closes the folder and saves nothing: flush first. No other call on the store may be running.
 *  Accepts NULL. */
ASHLAR_API void ashlar_store_close(ashlar_store *store);

/** For ashlar_store_save() and ashlar_store_flush(). */
typedef struct ashlar_save_options {
    uint32_t struct_size;
    uint32_t game_byte_count; /**< ASHLAR_MAX_GAME_BYTES at most. */
    /** The game's own, such as its seed and players, to be committed with the rest. NULL keeps the
     *  ones that were saved last. */
    const void *game_bytes;
    const void *reserved_pointer;
} ashlar_save_options;

/** Saves what `snapshot` knows and the store lacks, as one commit. Chunks that it does not know
 *  stay as they were saved.
 *
 *  The snapshot is of the store's world, and no older than the last that was saved or than the
 *  opening (else ASHLAR_ERROR_STATE). After a failure the folder holds the save before or this one,
 *  and the call may be repeated. A world that streams needs ashlar_world_confirm_saved()
 *  afterwards. Any thread, beside loads; one save at a time (else ASHLAR_ERROR_BUSY). */
ASHLAR_API ashlar_status ashlar_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                           const ashlar_save_options *options, ashlar_error *error);

/** Saves the world as it is now: for an autosave, or before quitting. Of a world that streams, it
 *  writes the edited chunks alone, and confirms them. Writer only, and not while an edit is
 *  open. */
ASHLAR_API ashlar_status ashlar_store_flush(ashlar_store *store, ashlar_world *world,
                                            const ashlar_save_options *options,
                                            ashlar_error *error);

/** Reads a chunk as it was last saved, for the caller to release, or NULL if it never was. A
 *  damaged one is ASHLAR_ERROR_CORRUPT. Any thread, beside other loads and a save. */
ASHLAR_API ashlar_status ashlar_store_load_chunk(ashlar_store *store, const int32_t chunk[3],
                                                 ashlar_chunk **out_chunk, ashlar_error *error);

/** Bits of ashlar_serve_options::flags. */
enum {
    /** Call ashlar_world_stream() and answer by turns, until nothing more is asked or something
     *  fails: for a loading screen. All that is wanted is then loaded, as far as memory allows. */
    ASHLAR_SERVE_UNTIL_LOADED = 1 << 0
};

/** For ashlar_store_serve(). */
typedef struct ashlar_serve_options {
    uint32_t struct_size;
    uint32_t max_loads; /**< The most to answer in this call. 0 is all that can start. */
    /** Take no request after this long, but one at least. 0: no limit. Needs a clock. */
    double max_seconds;
    uint32_t flags;
    uint32_t reserved;
    /** Makes a chunk that the store does not hold, with ashlar_chunk_create(), and hands over its
     *  reference. Leaving `*out_chunk` NULL, or having no generator, gives air. */
    ashlar_status (*generate)(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk);
    void *user;
    const ashlar_save_options *save; /**< For a save, should one be needed. May be NULL. */
    const void *reserved_pointer;
} ashlar_serve_options;

/** Takes and answers the requests of a world that streams (else ASHLAR_ERROR_STATE). Call it after
 *  ashlar_world_stream().
 *
 *  A request to save is answered with ashlar_store_flush(), so the folder never holds half of an
 *  edit. A request that fails is repeated later; the others are still answered, and the first
 *  failure is returned. `out_answered` counts the successes, and may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_store_serve(ashlar_store *store, ashlar_world *world,
                                            const ashlar_serve_options *options,
                                            uint32_t *out_answered, ashlar_error *error);

/** Copies the game bytes of the last save. `out_size` gets their number; if that is more than
 *  `capacity`, none are copied and the status is ASHLAR_ERROR_LIMIT. Any thread. */
ASHLAR_API ashlar_status ashlar_store_read_game_bytes(const ashlar_store *store, void *out_bytes,
                                                      size_t capacity, size_t *out_size);

/** A store's size, and the damage that was found in it. */
typedef struct ashlar_store_info {
    uint32_t struct_size;
    uint32_t pack_count;     /**< Files of chunks, each of which is kept open. */
    uint64_t save_count;     /**< Saves that changed anything, ever. 0 for a new world. */
    uint64_t pack_bytes;     /**< The size of those files. */
    uint64_t dead_bytes;     /**< What of that has been replaced, and is yet to be reclaimed. */
    uint64_t written_bytes;  /**< By the saves since it was opened, manifests included. */
    uint32_t lost_packs;     /**< Those that ASHLAR_STORE_SKIP_DAMAGED passed over whole. */
    uint32_t damaged_chunks; /**< Single ones that it passed over in opening. */
} ashlar_store_info;

/** Describes the store. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_store_get_info(const ashlar_store *store,
                                               ashlar_store_info *out_info);

#endif
