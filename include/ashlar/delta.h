/** @file
 *  Deltas: the difference between two snapshots as bytes, for another world to apply.
 *
 *  A delta carries cells, channels, game bytes, loads, unloads, backgrounds, materials and
 *  overlays, under the sender's ids. It names what each change starts from by a hash of its
 *  content, and a world that holds something else there refuses it whole. */
#ifndef ASHLAR_DELTA_H
#define ASHLAR_DELTA_H

#include "edit.h"

/** An encoded delta. It does not keep the snapshots alive. It draws on their world's allocator, but
 *  not on its byte budget. */
typedef struct ashlar_delta ashlar_delta;

/** For ashlar_delta_create(). */
typedef struct ashlar_delta_options {
    uint32_t struct_size;
    int32_t compression_level; /**< zstd's, from 1 to 19. 0 means 3. */
    /** The receiver's window: it is to hold only these chunks, the overlays that reach into them,
     *  and no backgrounds, whose chunks it gets as loaded ones. NULL is the whole world. */
    const ashlar_box *chunks;
    /** Where the window was for `before`, if it has moved. Needs `chunks`. */
    const ashlar_box *chunks_before;
} ashlar_delta_options;

/** Encodes what differs from `before` to `after`, two snapshots of one world in either order. A
 *  NULL `before` is a new world, so that everything is sent. It costs what changed, not what
 *  exists. More changes than ASHLAR_MAX_EDIT_CHUNKS, or than 256 MiB hold, are ASHLAR_ERROR_LIMIT.
 *  `options` may be NULL. Any thread. */
ASHLAR_API ashlar_status ashlar_delta_create(const ashlar_snapshot *before,
                                             const ashlar_snapshot *after,
                                             const ashlar_delta_options *options,
                                             ashlar_delta **out_delta, ashlar_error *error);

/** Frees the delta and its bytes. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_delta_destroy(ashlar_delta *delta);

/** Lends the bytes for as long as `delta` lives. Any thread. */
ASHLAR_API ashlar_status ashlar_delta_get_bytes(const ashlar_delta *delta, const void **out_bytes,
                                                size_t *out_size);

/** The size of a delta that changes nothing, and need not be sent. */
enum { ASHLAR_EMPTY_DELTA_SIZE = 6 };

/** Bits of ashlar_apply_options::flags. */
enum {
    /** The world chooses for itself which chunks it holds. Those that it holds are changed or
     *  unloaded; none is loaded, and its backgrounds stay. Materials and overlays all apply. */
    ASHLAR_APPLY_PARTIAL = 1 << 0
};

/** For ashlar_edit_apply_delta(). */
typedef struct ashlar_apply_options {
    uint32_t struct_size;
    uint32_t flags;
} ashlar_apply_options;

/** What ashlar_edit_apply_delta() did. */
typedef struct ashlar_apply_result {
    uint32_t struct_size;
    uint32_t changes_applied; /**< To one chunk, or to a uniform box of them. */
    uint32_t changes_skipped; /**< Those of which a partial world holds no chunk. */
    uint32_t reserved;
    /** After ASHLAR_ERROR_WRONG_BASE, the first chunks that differed, if it was chunks. Otherwise
     *  empty. */
    ashlar_box wrong_chunks;
} ashlar_apply_result;

/** Applies a delta to the world as the edit has left it so far. A failure spoils the edit, whose
 *  commit names the cause: ASHLAR_ERROR_WRONG_BASE if the world is not what the delta starts from,
 *  ASHLAR_ERROR_CORRUPT for damaged bytes, and ASHLAR_ERROR_UNSUPPORTED for a newer format.
 *
 *  It first takes back all predictions, as ashlar_edit_undo_predictions() does. From then on the
 *  world's own new overlays get ids above 2^48, clear of the sender's, even if that is a relay.
 *  `options` and `out_result` may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_apply_delta(ashlar_edit *edit, const void *bytes, size_t size,
                                                 const ashlar_apply_options *options,
                                                 ashlar_apply_result *out_result);

/** Takes back every edit that was made with ASHLAR_EDIT_PREDICTED: for when the server rejects one
 *  and so sends no delta. Chunks that were loaded or unloaded since stay as they are. Writer
 *  only. */
ASHLAR_API ashlar_status ashlar_edit_undo_predictions(ashlar_edit *edit);

#endif
