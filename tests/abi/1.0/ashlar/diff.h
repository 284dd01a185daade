/** @file
 *  The difference between two snapshots. It costs what changed, not what exists. */
#ifndef ASHLAR_DIFF_H
#define ASHLAR_DIFF_H

#include "space.h"

/** A list of changes. It does not keep the snapshots alive. */
typedef struct ashlar_diff ashlar_diff;

/** What to compare. */
typedef uint32_t ashlar_subject;
enum {
    ASHLAR_SUBJECT_CHUNKS = 0, /**< Cells, channels and game bytes. */
    ASHLAR_SUBJECT_MESHES = 1,
    ASHLAR_SUBJECT_COLLIDERS = 2,
    ASHLAR_SUBJECT_SAFETY_OVERLAYS = 3, /**< Those of colliders. A change may span many chunks. */
    /** The doors and objects of each chunk, as if they were derived data. */
    ASHLAR_SUBJECT_OVERLAYS = 4
};

/** What happened to the chunks of an ::ashlar_change. */
typedef uint32_t ashlar_change_kind;
enum {
    ASHLAR_CHANGE_EDITED = 1,   /**< Chunks known in both, with different versions. */
    ASHLAR_CHANGE_LOADED = 2,   /**< Chunks that were unknown. */
    ASHLAR_CHANGE_UNLOADED = 3, /**< Chunks that are unknown now. They were not deleted. */
    ASHLAR_CHANGE_ADDED = 4,    /**< Derived data where there was none. */
    ASHLAR_CHANGE_REPLACED = 5, /**< Derived data that was rebuilt. */
    ASHLAR_CHANGE_REMOVED = 6   /**< Derived data that was withdrawn. */
};

/** One entry of a diff. */
typedef struct ashlar_change {
    /** One chunk, or many that are uniform in both snapshots. Derived data is at `chunks.min`. */
    ashlar_box chunks;
    ashlar_change_kind kind;
    uint32_t reserved;
} ashlar_change;

/** Lists what differs from `before` to `after`, two snapshots of one world in either order. A NULL
 *  `before` is a world with nothing in it, so that everything is listed. The boxes do not overlap,
 *  and cover changes of background too. Any thread. */
ASHLAR_API ashlar_status ashlar_diff_create(const ashlar_snapshot *before,
                                            const ashlar_snapshot *after, ashlar_subject subject,
                                            ashlar_diff **out_diff);

/** Frees the list. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_diff_destroy(ashlar_diff *diff);

/** Lends the changes for as long as `diff` lives. Any thread. */
ASHLAR_API ashlar_status ashlar_diff_get_changes(const ashlar_diff *diff,
                                                 const ashlar_change **out_changes,
                                                 size_t *out_count);

#endif
