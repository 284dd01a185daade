/** @file
 *  Finding what changed between two snapshots, such as the meshes to upload in this frame.
 *
 *  Keep the snapshot that you last used, compare it with the current one in ashlar_diff_create(),
 *  and loop over ashlar_diff_get_changes(). The cost depends on how much changed, and not on the
 *  size of the world. To send changes to another machine, see delta.h. */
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
    /** The safety overlays of colliders (safety.h). One change may span many chunks. */
    ASHLAR_SUBJECT_SAFETY_OVERLAYS = 3,
    /** The doors and objects in each chunk. Changes are reported as for derived data. */
    ASHLAR_SUBJECT_OVERLAYS = 4,
    /** The light that is stored (light.h). One change may span many chunks. None is stored for a
     *  chunk of solid rock, or of the same one material as all its neighbours. */
    ASHLAR_SUBJECT_LIGHT = 5
};

/** What happened to the chunks of an ::ashlar_change. */
typedef uint32_t ashlar_change_kind;
enum {
    ASHLAR_CHANGE_EDITED = 1,   /**< Chunks known in both, with different versions. */
    ASHLAR_CHANGE_LOADED = 2,   /**< Chunks that were unknown, and now are known. */
    ASHLAR_CHANGE_UNLOADED = 3, /**< Chunks that are unknown now. They were not deleted. */
    ASHLAR_CHANGE_ADDED = 4,    /**< Derived data where there was none. */
    ASHLAR_CHANGE_REPLACED = 5, /**< Derived data that was rebuilt. */
    ASHLAR_CHANGE_REMOVED = 6   /**< Derived data that is no longer there. */
};

/** One entry of a diff. */
typedef struct ashlar_change {
    /** The chunks that changed: one, or a box of them that is uniform in both snapshots. Look up
     *  derived data at `chunks.min`. */
    ashlar_box chunks;
    ashlar_change_kind kind;
    uint32_t reserved;
} ashlar_change;

/** Lists the changes to `subject` from `before` to `after`.
 *
 *  Both are snapshots of one world, and either may be the older. A NULL `before` stands for an
 *  empty world, so that everything is listed. The boxes of the changes do not overlap, and include
 *  changes of background. Any thread. */
ASHLAR_API ashlar_status ashlar_diff_create(const ashlar_snapshot *before,
                                            const ashlar_snapshot *after, ashlar_subject subject,
                                            ashlar_diff **out_diff);

/** Frees the list. Accepts NULL. Any thread. */
ASHLAR_API void ashlar_diff_destroy(ashlar_diff *diff);

/** Gets the list of changes, which is valid for as long as `diff` lives. Any thread. */
ASHLAR_API ashlar_status ashlar_diff_get_changes(const ashlar_diff *diff,
                                                 const ashlar_change **out_changes,
                                                 size_t *out_count);

#endif
