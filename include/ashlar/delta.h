/** @file
 *  Network replication: the difference between two snapshots as bytes, for another world to apply.
 *
 *  The server calls ashlar_delta_create() with the last snapshot that it sent and the current one,
 *  and sends the result of ashlar_delta_get_bytes(). The client passes those bytes to
 *  ashlar_edit_apply_delta(). For client-side prediction, see ASHLAR_EDIT_PREDICTED. To let a
 *  client join a large world in small messages, see ashlar_delta_options::max_bytes.
 *
 *  A delta carries cells, channels, game bytes, loads, unloads, backgrounds, materials and
 *  overlays, with the sender's ids. Each change includes a hash of the content that it replaces. If
 *  the receiver holds something else there, it rejects the whole delta.
 *
 *  Light is not sent. If the sender has light, a delta says where the sun passes the chunks that
 *  the receiver lacks, so that a receiver with the same sky height works out the same light. */
#ifndef ASHLAR_DELTA_H
#define ASHLAR_DELTA_H

#include "codec.h"
#include "edit.h"

/** An encoded delta. It uses its world's allocator, but does not count against the byte budget.
 *  A capped delta keeps its snapshot alive, and any other keeps none. */
typedef struct ashlar_delta ashlar_delta;

enum {
    ASHLAR_MIN_DELTA_CAP = 1024 /**< The smallest ashlar_delta_options::max_bytes. */
};

/** Options for ashlar_delta_create(). */
typedef struct ashlar_delta_options {
    uint32_t struct_size;
    int32_t compression_level; /**< zstd's compression setting, from 1 to 19. 0 means 3. */
    /** The receiver's area of interest. It will hold only these chunks and the overlays that reach
     *  into them. It gets no backgrounds: their chunks arrive as loaded chunks. NULL means the
     *  whole world. */
    const ashlar_box *chunks;
    /** The area of interest at the time of `before`, if it has moved since. Requires `chunks`. */
    const ashlar_box *chunks_before;
    /** With `max_bytes`: the delta that was made for this receiver last, or NULL for the first. It
     *  records what the receiver holds and what it lacks, and is not changed. */
    const ashlar_delta *previous;
    /** With `max_bytes`: the x, y and z of the chunk to send first, usually the player's. NULL
     *  means the middle of `chunks`. */
    const int32_t *center;
    /** Caps the size of the delta, at ASHLAR_MIN_DELTA_CAP or more. 0 means no cap.
     *
     *  Capped deltas form a series, which a new world applies in order. Each has the changes to
     *  the chunks that the receiver holds, and then chunks that it lacks, nearest first. After
     *  each, every chunk of the receiver is either as it is in `after`, or unknown.
     *
     *  Requires `chunks`, of at most ASHLAR_MAX_EDIT_CHUNKS. `previous` takes the place of `before`
     *  and `chunks_before`, which must be NULL. */
    uint32_t max_bytes;
    /** Content that is neither sent nor checked, so that the receiver may keep its own. Use the
     *  same value in all deltas for one receiver. */
    ashlar_omit_flags omit;
} ashlar_delta_options;

/** Encodes the changes that turn `before` into `after`.
 *
 *  Both are snapshots of one world, and either may be the older. A NULL `before` stands for a new
 *  world, so that everything is sent. The cost depends on how much changed, and not on the size of
 *  the world.
 *
 *  Returns ASHLAR_ERROR_LIMIT for more than ASHLAR_MAX_EDIT_CHUNKS changes, or more than fit in 256
 *  MiB. `options` may be NULL. Any thread. */
ASHLAR_API ashlar_status ashlar_delta_create(const ashlar_snapshot *before,
                                             const ashlar_snapshot *after,
                                             const ashlar_delta_options *options,
                                             ashlar_delta **out_delta, ashlar_error *error);

/** Frees the delta and its bytes. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_delta_destroy(ashlar_delta *delta);

/** Gets the bytes to send, which are valid for as long as `delta` lives. Any thread. */
ASHLAR_API ashlar_status ashlar_delta_get_bytes(const ashlar_delta *delta, const void **out_bytes,
                                                size_t *out_size);

/** How far the receiver will have come once it has applied a delta. */
typedef struct ashlar_delta_info {
    uint32_t struct_size;
    /** 1 if the receiver then has all that there is to send, and else 0. Always 1 without a cap. */
    uint32_t caught_up;
    /** It then has every chunk of its window that the sender has, and that is nearer to the center
     *  than this, in chunks. UINT32_MAX once it has caught up. */
    uint32_t ready_radius;
} ashlar_delta_info;

/** Tells whether more deltas are needed, and whether the player can start. Any thread. */
ASHLAR_API ashlar_status ashlar_delta_get_info(const ashlar_delta *delta,
                                               ashlar_delta_info *out_info);

/** The size in bytes of a delta that changes nothing. Such a delta need not be sent. */
enum { ASHLAR_EMPTY_DELTA_SIZE = 6 };

/** Bits of ashlar_apply_options::flags. */
enum {
    /** For a receiver that decides for itself which chunks to hold. The delta changes or unloads
     *  the chunks that the world has, but loads none, and leaves the backgrounds alone. All changes
     *  to materials and overlays still apply. It refuses a capped delta. */
    ASHLAR_APPLY_PARTIAL = 1 << 0
};

/** Options for ashlar_edit_apply_delta(). */
typedef struct ashlar_apply_options {
    uint32_t struct_size;
    uint32_t flags;
} ashlar_apply_options;

/** What ashlar_edit_apply_delta() did. */
typedef struct ashlar_apply_result {
    uint32_t struct_size;
    uint32_t changes_applied; /**< Each change is to one chunk, or to a uniform box of chunks. */
    /** With ASHLAR_APPLY_PARTIAL, the changes that touch no chunk that the world holds. */
    uint32_t changes_skipped;
    uint32_t reserved;
    /** After ASHLAR_ERROR_WRONG_BASE, the first chunks that did not match. Empty in any other case,
     *  or if the mismatch was not in chunks. */
    ashlar_box wrong_chunks;
} ashlar_apply_result;

/** Applies a received delta, on top of whatever the edit has changed so far.
 *
 *  It first rolls back all predicted edits, as ashlar_edit_undo_predictions() does. From then on,
 *  overlays that this world adds get ids above 2^48, which do not collide with the sender's, even
 *  if the sender is itself a relay. With a capped delta, the chunks that the edit loads are
 *  published as with ASHLAR_EDIT_PIECEMEAL, and its other changes do not wait for them.
 *
 *  A failure makes the whole edit fail, and the commit reports the cause: ASHLAR_ERROR_WRONG_BASE
 *  if the world is not in the state that the delta starts from or a capped delta is out of turn,
 *  ASHLAR_ERROR_CORRUPT for damaged bytes, or ASHLAR_ERROR_UNSUPPORTED for a newer format.
 *  `options` and `out_result` may be NULL. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_apply_delta(ashlar_edit *edit, const void *bytes, size_t size,
                                                 const ashlar_apply_options *options,
                                                 ashlar_apply_result *out_result);

/** Rolls back every edit that was made with ASHLAR_EDIT_PREDICTED. Use it when the server rejects a
 *  prediction, and so sends no delta.
 *
 *  Chunks that were loaded or unloaded since the prediction stay as they are. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_undo_predictions(ashlar_edit *edit);

#endif
